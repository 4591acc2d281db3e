"""What is shown says which model it is of, and from when."""

import json
import shlex
import time

import pytest
from test_resume import SMALL, wait_until


def test_a_live_runs_player_is_recent_and_says_how_recent(lab):
    run = lab.start("experiment", "original", "--out", "run")
    try:
        wait_until((lab.folder / "run/summary.json").exists)
        deadline = time.monotonic() + 20
        untrained = lab.run("evaluate", "run/normal/model.safetensors", "4").stdout
        while lab.run("evaluate", "run/normal", "4").stdout == untrained:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        [note] = lab.json("rate", "run/normal", "--games", 20)["notes"]
        assert "has not finished training" in note
        assert note.endswith("s ago.")
    finally:
        run.terminate()
        run.communicate()
    assert not list((lab.folder / "run").rglob("latest.safetensors"))


def test_a_status_says_when_its_rating_was_measured(lab):
    sets = lab.sets(*SMALL, "compare.every=never", "budget.games=400")
    lab.run("train", "normal", "--out", "run", *sets)
    assert "last measured" not in lab.run("status", "run").stdout
    run = lab.start("resume", "run", "--set", "budget.games=100_000_000")
    try:
        wait_until(lambda: lab.json("status", "run")["games"] > 400)
        assert (
            "was last measured at 0% of the budget, after 400 games"
            in lab.run("status", "run").stdout
        )
        assert lab.json("status", "run")["diagnosed_after"]["games"] == 400
    finally:
        run.kill()
        run.communicate()


def test_a_studys_arm_says_which_seed_it_is(lab):
    lab.run("experiment", "original", "--out", "s", *lab.sets(*SMALL, "budget.games=40", "seeds=2"))
    for name in ("s/normal", "s/normal/", "s/normal@100%", "s/normal/model.safetensors:search=2"):
        assert "the model of seed 1 alone" in lab.run("rate", name, "--games", 2).stderr
    assert lab.run("rate", "s/seed-2/normal", "--games", 2).stderr == ""


def test_a_warning_reaches_the_screen_and_the_result(lab):
    done = lab.run(
        "train", "genetic", *lab.sets(*SMALL, "budget.games=40", "learner.lambda=0.5"), "--json"
    )
    warnings = json.loads(done.stdout)["warnings"]
    assert any("learner.lambda does nothing" in warning for warning in warnings)
    assert all(warning in done.stderr for warning in warnings)


@pytest.mark.parametrize(
    "name", ["2026-12-27T09:30:00", "-run", "a@b", "rate=1:size=2", "minimax", "cmd:x", "python:x"]
)
def test_any_folder_name_works_as_a_player_and_in_suggested_commands(lab, name):
    sets = lab.sets(*SMALL, "budget.games=40", "compare.every=50%")
    printed = lab.run("train", "normal", f"--out={name}", *sets).stdout
    [suggested] = [
        line.partition(": c4lab ")[2] for line in printed.splitlines() if "c4lab play" in line
    ]
    path = shlex.split(suggested)[1]
    own = lab.run("evaluate", f"./{name}/model.safetensors", "44").stdout
    for player in (
        path,
        f"{path}@40games",
        f"{path}@100%:search=0",
        f"{path}:search=0",
        f"{path}@member0",
    ):
        assert lab.run("evaluate", player, "44").stdout == own
