"""`compare.against` with players that are no arms."""

import shutil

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


def test_a_model_that_has_gone_stops_a_resume_but_not_a_look(lab, root):
    shutil.copy(root / "tests/stored/model-v1.safetensors", lab.folder / "my old.safetensors")
    sets = lab.sets(*SMALL, "budget.games=100", "seeds=2", "compare.against=my old.safetensors")
    lab.run("experiment", "original", *sets, "--out", "run")
    (lab.folder / "my old.safetensors").unlink()
    assert lab.json("status", "run")["comparisons"][-1]["b"] == "my old.safetensors"
    assert "no such player" in lab.refusal("resume", "run", *lab.sets("budget.games=200"))
    assert "no such player" in lab.refusal("train", "normal", "--set=compare.against=nobody")
    without = lab.json("resume", "run", "--set=compare.against=[]")
    assert "against" not in without["arms"]["normal"]["diagnosis"]
