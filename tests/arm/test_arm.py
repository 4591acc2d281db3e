"""The build for aarch64, under qemu, against the native one. scripts/checks/arm-check runs it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def answers(*program):
    return lambda *words: json.loads(subprocess.check_output([*program, *words, "--json"]))


arm = answers("qemu-aarch64", os.environ["C4LAB_ARM"])
native = answers(ROOT / "build/c4lab")
POSITIONS = ("4455", "44536217", "3442155367712")


@pytest.mark.parametrize(
    ("command", "key"), [(("solve", "--all-moves"), "scores"), (("evaluate", "best"), "value")]
)
def test_it_gives_the_same_answers(command, key):
    found, wanted = (lab(*command, *POSITIONS)["positions"] for lab in (arm, native))
    for one, other in zip(found, wanted, strict=True):
        assert one[key] == pytest.approx(other[key], abs=1e-4)


@pytest.mark.parametrize(
    ("preset", "games"), [("quick", 20_000), ("normal", 20_000), ("strong", 3_000)]
)
def test_it_trains_a_model_that_plays_well_on_the_other_processor(tmp_path, preset, games):
    command = "experiment" if preset == "quick" else "train"
    sets = (f"--set=budget.games={games}", "--set=compare.every=never")
    assert arm(command, preset, *sets, "--out", tmp_path / "run")["status"] == "finished"
    model = tmp_path / "run" / ("normal" if preset == "quick" else "")
    assert native("compare", model, "random", "--games", "1000")["wins"] > 750


def test_it_resumes_a_run_from_the_other_processor(tmp_path):
    native("train", "genetic", "--set=budget.games=400", "--out", tmp_path / "run")
    assert arm("resume", tmp_path / "run", "--set=budget.games=800")["status"] == "finished"
