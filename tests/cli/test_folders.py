"""A run keeps to its own folder, whatever happens to its name."""

import json
import os
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from test_resume import SMALL, outcome, wait_until

RUNS = [
    ("train", "normal"),
    ("experiment", "original", "--set=learner.update=series"),
    (
        "experiment",
        "original",
        "--set=learner.update=series",
        "--set=sweep.learner.rate=[0.1, 0.2]",
    ),
]


def ticks_used(process):
    """Of processor time, in hundredths of a second. On a busy machine the clock says little."""
    return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))


@contextmanager
def paused(lab, *arguments, **options):
    """A run in `a`, held still in the middle of a long step."""
    sets = lab.sets(*SMALL, "budget.games=40000", "compare.every=50%", "series.games=20000")
    process = lab.start(*arguments, *sets, "--out", "a", "--json", **options)
    try:
        wait_until(lambda: any((lab.folder / "a").glob("**/progress.json")))
        begun = ticks_used(process)
        wait_until(lambda: ticks_used(process) >= begun + 3)  # past the writes at its start
        process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED)
        yield process
    finally:
        process.kill()


def carry_on(process):
    process.send_signal(signal.SIGCONT)
    return process.communicate(timeout=120)


def another_run(lab):
    lab.run("train", "normal", "--out", "a", *lab.sets("seed=9", "budget.games=200"))
    return {file: data for file, data in lab.files().items() if lab.folder / "a" in file.parents}


def is_untouched(lab, files):
    return files == {
        file: file.is_file() and file.read_bytes() for file in lab.folder.glob("a/**/*")
    }


@pytest.mark.parametrize("command", RUNS)
def test_a_run_follows_its_folder(lab, command):
    with paused(lab, *command) as process:
        (lab.folder / "a").rename(lab.folder / "a-old")
        files = another_run(lab)
        summary = json.loads(carry_on(process)[0])
    assert (process.returncode, summary["folder"]) == (0, "a-old")
    assert lab.json("status", "a-old")["status"] == "finished"
    assert "/proc/self" not in (lab.folder / "a-old/report.html").read_text()
    assert is_untouched(lab, files)


@pytest.mark.parametrize("command", RUNS)
@pytest.mark.parametrize("keeps_the_folder", [False, True])
def test_a_run_whose_files_are_deleted_stops(lab, command, keeps_the_folder):
    with paused(lab, *command) as process:
        if keeps_the_folder:
            (lab.folder / "bin").mkdir()
            for file in list((lab.folder / "a").iterdir()):
                file.rename(lab.folder / "bin" / file.name)
        shutil.rmtree(lab.folder / ("bin" if keeps_the_folder else "a"))
        files = another_run(lab)
        log = carry_on(process)[1]
    assert process.returncode == 1
    assert "c4lab: the folder a was deleted" in log
    assert is_untouched(lab, files)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_experiment_writes_in_no_run_that_takes_an_arms_name(lab, is_deleted):
    arm = lab.folder / "a/normal"
    with paused(lab, *RUNS[1]) as process:
        shutil.rmtree(arm) if is_deleted else arm.rename(lab.folder / "moved")
        lab.run("train", "normal", "--out", arm, "--set=budget.games=200")
        other = outcome(lab, arm)
        log = carry_on(process)[1]
    assert process.returncode == 1
    assert is_deleted or lab.json("status", "moved")["games"] == 40_000
    assert "a/normal was deleted" in log or not is_deleted
    assert "a/normal/checkpoints" in lab.refusal("resume", "a")
    assert outcome(lab, arm) == other


def test_without_locks_a_run_goes_ahead_and_the_later_process_wins(lab):
    no_locks = {"env": lab.with_fault("no-locks")}
    with paused(lab, "train", "normal", **no_locks) as process:
        assert lab.json("status", "a", **no_locks)["status"] != "interrupted"
        assert "no locks" in lab.run("resume", "a", **no_locks).stderr
        finished = outcome(lab, "a")
        assert "taken it over" in carry_on(process)[1]
    assert outcome(lab, "a") == finished


def test_a_copy_of_a_study_that_followed_its_links_serves_no_stale_model(lab):
    lab.run("experiment", "original", "--out", "a", *lab.sets(*SMALL, "seeds=2", "budget.games=80"))
    copy = shutil.copytree(lab.folder / "a", lab.folder / "copy", symlinks=False)
    old = (copy / "normal/model.safetensors").read_bytes()
    assert "copy/normal was a copy" in lab.run("resume", "copy", "--set=budget.games=160").stderr
    new = (copy / "seed-1/normal/model.safetensors").read_bytes()
    assert (copy / "normal/model.safetensors").read_bytes() == new != old
    assert (copy / "normal.old/model.safetensors").read_bytes() == old


def test_a_run_outlives_its_lock_file(lab):
    with paused(lab, "train", "normal") as process:
        (lab.folder / "a/.lock").unlink()
        carry_on(process)
    assert process.returncode == 0
