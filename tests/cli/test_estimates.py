"""`--dry-run` against what the run then takes. scripts/figures/estimates.py checks its time."""

import shutil

import pytest

RUNS = [
    ("train", "genetic", "budget.games=20000"),
    ("train", "alphazero", "budget.games=1280", "compare.every=25%"),
    ("experiment", "quick", "budget.games=4000", "compare.games=20"),
    ("experiment", "original", "budget.games=800", "seeds=3", "compare={every: 25%, games: 20}"),
    (
        "experiment",
        "original",
        "budget.games=800",
        "compare={every: 50%, games: 20}",
        "sweep.genetic.population=[4, 20]",
        "seeds=2",
    ),
    ("train", "normal", "budget.games=100", "compare.games=300000", "network.hidden=[8]"),
]


@pytest.mark.parametrize("run", RUNS)
def test_disk_and_memory_are_near_their_estimates(lab, run):
    command = (*run[:2], *lab.sets("threads=2", *run[2:]), "--out=run")
    estimate = lab.json(*command, "--dry-run")
    assert lab.files() == {}
    memory = lab.peak_memory(*command)
    disk = sum(len(data) for data in lab.files().values() if data)
    assert 1 / 1.2 < estimate["disk_bytes"] / disk < 1.2
    assert 1 / 1.5 < estimate["memory_bytes"] / memory < 1.5
    assert estimate["peak_disk_bytes"] > disk


def test_a_study_says_beforehand_that_it_takes_300_days(lab):
    sets = lab.sets("budget.time=20d", "seeds=5", "sweep.genetic.population=[4, 8]", "threads=1")
    command = ("experiment", "original", *sets, "--dry-run")
    assert lab.json(*command)["seconds"] == pytest.approx(300 * 86400, rel=0.01)
    assert "# On this machine it takes about 300d" in lab.run(*command).stdout


def test_a_run_that_the_disk_cannot_hold_is_warned_of_before_it_starts(lab):
    sets = lab.sets("budget.time=20d", "seeds=1000", "checkpoint.keep=1000", "checkpoint.every=1h")
    command = ("experiment", "quick", *sets, "--out=deep/run")
    assert shutil.disk_usage(lab.folder).free < 2e13
    assert "TB, but the disk of deep/run has only" in lab.run(*command, "--dry-run").stderr
    process = lab.start(*command)
    first_line = process.stderr.readline()
    process.kill()
    process.communicate()
    assert "but the disk of deep/run has only" in first_line
    assert lab.run("experiment", "quick", "--dry-run").stderr == ""
