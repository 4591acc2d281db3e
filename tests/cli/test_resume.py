import json
import os
import random
import signal
import subprocess
import time

import pytest

SMALL = ("genetic.population=5", "series.games=20", "network.hidden=[32]", "compare.games=20")


def without_clocks(json_value):
    if not isinstance(json_value, dict):
        return json_value
    return {key: without_clocks(inner) for key, inner in json_value.items() if "seconds" not in key}


def outcome(lab, name):
    """All that a run leaves which does not depend on its speed."""
    run = lab.folder / name
    files = {}
    for file in run.rglob("*"):
        key = str(file.relative_to(run))
        if file.suffix == ".safetensors" or file.name == "lineage.json":
            files[key.split("games-")[0]] = file.read_bytes()
        elif file.name == "metrics.jsonl":
            files[key] = [without_clocks(row) for row in lab.metrics(file.parent)]
    return files


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.parametrize(("preset", "kills"), [("normal", 6), ("genetic", 6), ("quick", 20)])
def test_kills_change_nothing(lab, preset, kills):
    command = ["experiment" if preset == "quick" else "train", preset]
    games = 60_000
    sets = lab.sets(*SMALL, f"budget.games={games}", "checkpoint.every=700", "compare.every=10%")
    sets += lab.sets("checkpoint.keep=3", "network.kind=perceptron")
    lab.run(*command, *sets, "--out", "whole")

    # Each kill comes a random while after the log has grown to a random length.
    log = "genetic/metrics.jsonl" if preset == "quick" else "metrics.jsonl"
    rng = random.Random(preset)
    length = (lab.folder / "whole" / log).stat().st_size
    marks = [0, *sorted(rng.uniform(0, 0.9) * length for _ in range(kills - 1))]
    arguments = [*command, *sets, "--out", "broken"]
    file = lab.folder / "broken" / log
    for mark in marks:
        process = lab.start(*arguments, stderr=subprocess.DEVNULL)
        wait_until(lambda mark=mark: file.exists() and file.stat().st_size >= mark)
        time.sleep(rng.uniform(0, 0.03))
        process.kill()
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        arguments = ["resume", "broken", *lab.sets(f"threads={rng.randint(1, 4)}")]
    assert lab.json("status", "broken")["status"] == "interrupted"
    assert lab.json(*arguments)["status"] == "finished"
    assert outcome(lab, "broken") == outcome(lab, "whole")
    assert len(list((file.parent / "checkpoints").iterdir())) == 3
    assert not list((lab.folder / "broken").rglob("*draft*"))


def test_a_run_keeps_as_many_checkpoints_as_it_is_told(lab):
    sets = lab.sets(*SMALL, "budget.games=400", "compare.every=10%", "checkpoint.keep=5")
    lab.run("train", "normal", *sets, "--out", "run")
    assert len(list((lab.folder / "run/checkpoints").iterdir())) == 5
    summary = lab.json("resume", "run", *lab.sets("budget.games=500", "checkpoint.keep=1"))
    assert list((lab.folder / "run/checkpoints").iterdir()) == [
        lab.folder / "run" / summary["checkpoint"]
    ]


def test_a_kill_before_the_first_checkpoint_resumes(lab):
    sets = lab.sets(*SMALL, "budget.games=100000", "compare.every=never")
    lab.run("train", "genetic", *sets, "--out", "whole")
    process = lab.start("train", "genetic", *sets, "--out", "broken")
    wait_until(lambda: (lab.folder / "broken/summary.json").exists())
    process.kill()
    process.communicate()
    assert not (lab.folder / "broken/checkpoints").exists()
    lab.run("resume", "broken")
    assert outcome(lab, "broken") == outcome(lab, "whole")


@pytest.mark.parametrize("backend", ["eigen", "torch", "stacked"])
def test_extending_a_run_equals_having_asked_for_more(lab, backend):
    sets = lab.sets(*SMALL, f"backend={backend}", "compare.every=520 games")
    sets += lab.sets("network.kind=perceptron", "learner.decay.games=1040")
    lab.run("experiment", "quick", *sets, *lab.sets("budget.games=1040"), "--out", "whole")
    lab.run("experiment", "quick", *sets, *lab.sets("budget.games=520"), "--out", "extended")
    lab.run("resume", "extended", *lab.sets("budget.games=1040"))
    assert outcome(lab, "extended") == outcome(lab, "whole")
    assert "is used up" in lab.run("resume", "extended").stderr
    assert outcome(lab, "extended") == outcome(lab, "whole")


def test_a_time_budget_is_a_total_and_a_suspension_is_free(lab):
    sets = lab.sets(*SMALL, "compare.every=never")
    first = lab.json("train", "normal", "--out", "run", *sets, *lab.sets("budget.time=0.2s"))
    process = lab.start("resume", "run", "--json", *lab.sets("budget.time=1s"))
    wait_until(lambda: (lab.folder / "run/progress.json").exists())
    time.sleep(0.05)
    process.send_signal(signal.SIGSTOP)
    time.sleep(2)
    process.send_signal(signal.SIGCONT)
    second = json.loads(process.communicate()[0])
    assert second["games"] > first["games"]
    assert 1 <= second["train_seconds"] < 2


def test_a_run_moves_between_back_ends_with_its_weights(lab):
    lab.run("train", "normal", "--out", "run", *lab.sets(*SMALL, "budget.games=200"))
    for games, backend in [(300, "stacked"), (400, "torch"), (500, "eigen")]:
        sets = lab.sets(f"backend={backend}", f"budget.games={games}", "learner.rate=0")
        assert lab.json("resume", "run", *sets)["backend"] == backend
        assert lab.json("compare", "run", "run@200games")["pairs"] == [0, 0, 1000, 0, 0]


def test_a_milestone_is_named_in_the_unit_of_the_budget(lab):
    sets = lab.sets(*SMALL, "budget.cpu=4s", "compare.every=20%", "threads=1")
    process = lab.start("train", "normal", "--out", "run", *sets)
    while process.poll() is None:  # as on a busy machine, it gets only a part of the time
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.01)
        process.send_signal(signal.SIGCONT)
        time.sleep(0.01)
    process.communicate()
    rows = [row for row in lab.metrics("run") if row["event"] == "diagnosis"]
    for when, row in [("4s", rows[4]), ("1.6s", rows[1]), ("40%", rows[1]), ("55%", rows[2])]:
        said = lab.run("evaluate", f"run@{when}", "4")
        assert f"processor time and {row['games']:,} games" in said.stderr
        [file] = (lab.folder / "run/milestones").glob(f"{row['games']}games-*")
        assert said.stdout == lab.run("evaluate", file, "4").stdout
    assert "100% of the budget" in lab.refusal("evaluate", "run@200%", "4")


def test_changes_take_effect_and_are_recorded_or_are_refused_by_name(lab):
    lab.run("train", "normal", "--out", "run", *lab.sets("budget.games=300"))
    for key in ("network.hidden=[8]", "seed=2", "trainer=genetic"):
        assert f"{key.split('=')[0]} cannot change" in lab.refusal("resume", "run", "--set", key)

    summary = lab.json("resume", "run", *lab.sets("budget.games=600", "learner.rate=0"))
    assert [(each["key"], each["from"], each["to"]) for each in summary["changes"]] == [
        ("budget.games", "300", "600"),
        ("learner.rate", "0.005", "0"),
    ]
    assert lab.json("compare", "run@300games", "run")["pairs"] == [0, 0, 1000, 0, 0]
    assert lab.json("compare", "run@100games", "run")["pairs"] != [0, 0, 1000, 0, 0]
    assert "the nearest is" in lab.refusal("compare", "run@5d", "random")

    config = lab.folder / "run/config.yaml"
    config.write_text(config.read_text().replace("games: 600", "games: 700"))
    assert len(lab.json("resume", "run")["changes"]) == 3
    config.write_text(config.read_text().replace("[128, 128]", "[64]"))
    assert "network.hidden cannot change" in lab.refusal("resume", "run")


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGUSR2, signal.SIGXCPU]
)
def test_a_live_run_has_a_status_and_a_lock_and_a_signal_saves_it(lab, stop):
    process = lab.start("experiment", "original", *lab.sets(*SMALL), "--out", "run", "--json")
    wait_until(lambda: (lab.folder / "run/progress.json").exists())
    wait_until(lambda: lab.json("status", "run")["arms"]["normal"]["games"] > 0)
    assert "running" in lab.run("status", "run/genetic").stdout
    assert "already running" in lab.run("resume", "run", status=2).stderr
    assert "no comparison yet" in (lab.folder / "run/report.html").read_text()
    process.send_signal(stop)
    summary = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, summary["status"]) == (128 + stop, "stopped")
    assert "one arm of an experiment" in lab.refusal("resume", "run/normal")
    resumed = lab.json("resume", "run", *lab.sets("budget.games=100"))
    assert resumed["arms"]["normal"]["games"] == summary["arms"]["normal"]["games"] > 0


def test_a_signal_undoes_a_long_step(lab):
    sets = lab.sets("genetic.population=2", "series.games=20000", "learner.update=game")
    command = ["train", "genetic", *sets, *lab.sets("budget.games=1", "network.hidden=[64]")]
    lab.run(*command, "--out", "whole")
    process = lab.start(*command, "--out", "stopped", "--json")
    wait_until(lambda: (lab.folder / "stopped/progress.json").exists())
    time.sleep(0.05)
    process.terminate()
    assert json.loads(process.communicate(timeout=120)[0])["games"] == 0
    lab.run("resume", "stopped")
    assert outcome(lab, "stopped") == outcome(lab, "whole")


@pytest.mark.parametrize(
    "job", [("train", "normal"), ("experiment", "quick"), ("experiment", "quick", "--set=seeds=2")]
)
def test_one_command_starts_resumes_or_does_nothing(lab, job):
    job = (*job, *lab.sets(*SMALL, "budget.games=20000", "compare.every=50%"))
    lab.run(*job, "--out", "whole")
    command = (*job, "--out", "run", "--resume")
    process = lab.start(*command)
    wait_until(lambda: any(lab.folder.glob("run/**/*.checkpoint")))
    process.kill()
    process.communicate()
    assert lab.json(*command)["status"] == "finished"
    assert outcome(lab, "run") == outcome(lab, "whole")

    written = {file: file.stat().st_mtime_ns for file in lab.files()}
    assert lab.json(*command)["folder"] == "run"
    assert {file: file.stat().st_mtime_ns for file in lab.files()} == written
    assert "another config: seed cannot change" in lab.refusal(*command, "--set=seed=5")
    assert "needs --out" in lab.refusal(*job, "--resume")


def test_that_command_undoes_no_change_that_a_resume_has_made(lab):
    sets = lab.sets(*SMALL, "budget.games=200", "seeds=2")
    command = ("experiment", "original", *sets, "--out", "run", "--resume")
    lab.run(*command)
    lab.run("resume", "run", *lab.sets("seeds=3", "arms.more.seed=4"))
    config = lab.folder / "run/config.yaml"
    config.write_text(config.read_text().replace("games: 200\n", "games: 400\n", 1))
    result = lab.run(*command, "--json")
    assert "budget.games is 200 here but 400 in the run" in result.stderr
    means = json.loads(result.stdout)["means"]
    assert [(arm["seeds"], arm["games"]) for arm in means.values()] == [(3, 400)] * 3


def test_the_manuals_slurm_script_requeues_itself_until_the_run_has_finished(lab, root):
    manual = (root / "docs/long-runs.md").read_text()
    [script] = [block for block in manual.split("```sh\n") if block.startswith("#!/bin/bash")]
    (lab.folder / "mine.yaml").write_text("{budget.games: 60000, compare.games: 20}")
    stand_ins = f"""
        srun() {{ shift 2; "{lab.binary}" "$@" & echo $! > pid; wait $!; }}
        scontrol() {{ echo "$@" >> queue; }}
        SLURM_JOB_ID=7
    """
    job = ["bash", "-c", stand_ins + script.split("```")[0]]
    first = subprocess.Popen(job, cwd=lab.folder)
    wait_until(lambda: any(lab.folder.glob("runs/long/*/checkpoints/*.checkpoint")))
    os.kill(int((lab.folder / "pid").read_text()), signal.SIGUSR1)
    assert first.wait() == 0
    assert lab.json("status", "runs/long")["status"] == "stopped"
    subprocess.run(job, cwd=lab.folder, check=True)
    assert lab.json("status", "runs/long")["status"] == "finished"
    assert (lab.folder / "queue").read_text() == "requeue 7\n"
