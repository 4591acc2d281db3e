"""`compare.against` with players that are no arms."""

import os
import pty
import shutil
import sys

import pytest
from test_resume import SMALL

PLAYER = "minimax:depth=2,blunder=0.5"


def test_a_run_meets_a_player_at_each_comparison_as_compare_would(lab):
    sets = lab.sets(*SMALL, "budget.games=400", "compare.every=50%", f"compare.against={PLAYER}")
    text = lab.run("train", "normal", *sets, "--out", "run").stdout
    rows = [row["against"] for row in lab.metrics("run") if row["event"] == "diagnosis"]
    assert [[match["b"] for match in row] for row in rows] == [[PLAYER], [PLAYER]]
    match = lab.json("compare", "run", PLAYER, "--games", 20)
    assert rows[-1][0]["pairs"] == match["pairs"]
    assert f"scored {match['score']:.1%} against {PLAYER}" in text
    assert f"against {PLAYER}." in (lab.folder / "run/report.html").read_text()


@pytest.mark.parametrize("more_arms", [(), ("sweep.genetic.cull=[1, 2]",)])
def test_a_study_judges_a_player_over_the_seeds_also_one_that_is_added_later(lab, more_arms):
    sets = lab.sets(*SMALL, "budget.games=200", "seeds=2", "compare.every=never", *more_arms)
    first = lab.json("experiment", "original", *sets, "--set=compare.against=gauge", "--out", "run")
    later = lab.json("resume", "run", *lab.sets(f"compare.against=[gauge, '{PLAYER}']"))
    arms = len(first["means"])
    assert (first["status"], later["status"]) == ("finished", "finished")
    assert [each["b"] for each in later["comparisons"][-2 * arms :]] == ["gauge", PLAYER] * arms
    assert {each["seeds"] for each in later["comparisons"]} == {2}
    assert all(each["elo"] < -400 for each in first["comparisons"][-arms:])
    assert later["comparisons"][: -2 * arms] == first["comparisons"][:-arms]
    assert later["verdict_text"] == first["verdict_text"]
    assert later["seeds"] == first["seeds"]
    assert '"a":"normal","b":"gauge"' in (lab.folder / "run/report.html").read_text()


def test_a_model_that_has_gone_stops_neither_a_resume_nor_a_look(lab, root):
    shutil.copy(root / "tests/stored/model-v1.safetensors", lab.folder / "my old.safetensors")
    sets = lab.sets(*SMALL, "budget.games=100", "seeds=2", "compare.against=my old.safetensors")
    lab.run("experiment", "original", *sets, "--out", "run")
    (lab.folder / "my old.safetensors").unlink()
    assert lab.json("status", "run")["comparisons"][-1]["b"] == "my old.safetensors"
    assert lab.json("resume", "run", *lab.sets("budget.games=200"))["comparisons"][-1]["seeds"] == 2
    assert "no such player" in lab.refusal("train", "normal", "--set=compare.against=nobody")
    lab.run("resume", "run", "--set=compare.against=[]")
    assert "against" not in lab.json("status", "run/normal")["diagnosis"]


@pytest.mark.parametrize("ending", ["safetensors", "onnx"])
def test_a_model_that_is_replaced_stays_the_same_opponent(lab, ending):
    rival = f"rival.{ending}"
    lab.run("export", "plateau", "--out", rival)
    sets = lab.sets(*SMALL, "budget.games=100", f"compare.against={rival}:blunder=0.9")
    whole = lab.json("experiment", "original", *sets, "--set", "seeds=3", "--out", "whole")
    lab.run("experiment", "original", *sets, "--set", "seeds=2", "--out", "parts")
    (lab.folder / rival).write_text("something else")
    assert lab.json("resume", "parts", "--set", "seeds=3")["comparisons"] == whole["comparisons"]


@pytest.mark.parametrize(
    ("player", "edited"),
    [
        ("agent.py", "agent.py"),
        ("agent.py", "rules.py"),
        ("agent.py", "weights"),
        ("cmd:sh bot.sh log", "bot.sh"),
    ],
)
def test_code_that_has_changed_is_refused(lab, player, edited):
    lab.variables |= {"C4LAB_PYTHON": sys.executable, "PATH": os.defpath}
    (lab.folder / "rules.py").write_text("column = 3\n")
    (lab.folder / "agent.py").write_text(
        "import rules\nopen('weights').read()\ndef agent(): return rules.column + 3 - 3\n"
    )
    (lab.folder / "bot.sh").write_text("while read -r line; do echo 3; echo >>log; done\n")
    (lab.folder / "weights").write_text("3")
    sets = lab.sets(*SMALL, "budget.games=20", f"compare.against={player}")
    lab.run("train", "normal", *sets, "--out", "run")
    lab.run("resume", "run", "--set", "budget.games=40", "--trust", player)
    (lab.folder / edited).write_text((lab.folder / edited).read_text().replace("3", "2", 1))
    refused = lab.run("resume", "run", "--set", "budget.games=60", "--trust", status=2)
    assert "has changed" in refused.stderr


def test_a_run_says_when_look_ahead_helps_only_its_opponent(lab):
    sets = lab.sets(*SMALL, "budget.games=20", "compare.against=[gauge, plateau, random]")
    caveats = lab.json("train", "normal", *sets)["caveats"]
    assert any(caveat.startswith("Look-ahead helps gauge but not normal.") for caveat in caveats)


CODE = "cmd:sh -c 'touch RAN; while read -r line; do echo 4; done'"


@pytest.fixture
def sent(lab):
    lab.variables["PATH"] = os.defpath
    (lab.folder / "sent.yaml").write_text(
        f'{{budget.games: 20, compare: {{games: 2, every: never, against: ["{CODE}"]}}}}'
    )
    return lab.folder / "RAN"


@pytest.mark.parametrize("command", ["train", "experiment"])
def test_a_files_code_is_not_run_unasked(lab, sent, command):
    assert "leaves out" in lab.run(command, "sent.yaml", "--dry-run", "--trust").stderr
    for more in ([], ["--resume", "--out", "run"], ["--trust", "cmd:other"]):
        assert "--trust" in lab.refusal(command, "sent.yaml", *more)
    assert not sent.exists()


@pytest.mark.parametrize(
    "words", [["--trust"], ["--trust", CODE], ["--set", f"compare.against={CODE}"]]
)
def test_a_files_code_runs_once_it_is_trusted(lab, sent, words):
    lab.run("train", "sent.yaml", *words, "--out", "run")
    assert sent.exists()


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_is_asked(lab, sent, answer, status):
    ours, theirs = pty.openpty()
    process = lab.start("train", "sent.yaml", stdin=theirs, stderr=theirs)
    assert b"touch RAN" in os.read(ours, 1000)
    assert not sent.exists()
    os.write(ours, answer)
    process.communicate(timeout=60)
    assert (process.returncode, sent.exists()) == (status, status == 0)
