"""What scripts/gpu-check does when a row goes wrong. Its rehearsal runs the real rows."""

import subprocess
import sys
from pathlib import Path

import pytest

ROWS = """
import sys
from gpu_check import __main__ as check

def shell(script):
    return lambda lab: lab.say(lab.start(["sh", "-c", script]).output())

HANG = f"sleep 600 & echo $! > {sys.argv[2]}/pid; echo stuck; wait"
check.ROWS[:] = [
    check.Row("build", "first", 60, shell("echo built"), needs=()),
    check.Row("crashes", "first", 60, shell("echo illegal address >&2; kill -SEGV $$")),
    check.Row("hangs", "first", 1, shell(HANG)),
    check.Row("misreads", "first", 60, lambda lab: lab.start(["echo", "no json"]).json()),
    check.Row("reads", "first", 60, shell(f"grep -c FAILED: {sys.argv[2]}/results.txt")),
    check.Row("package", "second", 60, shell("exit 3")),
    check.Row("module", "second", 60, shell("echo never"), needs=("build", "package")),
]
sys.exit(check.main())
"""


@pytest.fixture
def check(root, tmp_path):
    def run(*rows):
        command = [sys.executable, "-c", ROWS, "--out", tmp_path, *rows]
        done = subprocess.run(command, cwd=root / "scripts", capture_output=True, text=True)
        table = [line.split() for line in done.stdout.partition("== all\n")[2].splitlines()]
        return done, {words[0]: words[3] for words in table}

    return run


def test_a_row_that_goes_wrong_shows_why_and_stops_no_other(check, tmp_path):
    done, outcomes = check()
    assert done.returncode == 1
    assert list(outcomes.values()) == ["ok", "FAILED", "FAILED", "FAILED", "ok"]
    for words in ("\nillegal address\n", "it took over 1 s", "\nstuck\n", "\nno json\n"):
        assert words in done.stdout
    assert "== reads\n3\n" in done.stdout  # the earlier rows were in the file already
    assert (tmp_path / "results.txt").read_text() == done.stdout
    sleeper = Path(f"/proc/{(tmp_path / 'pid').read_text().strip()}/stat")
    assert not sleeper.exists() or sleeper.read_text().split()[2] == "Z"


def test_a_row_runs_alone_after_what_it_needs(check):
    done, outcomes = check("build")
    assert (done.returncode, outcomes) == (0, {"build": "ok"})
    done, outcomes = check("module")
    assert outcomes == {"build": "ok", "package": "FAILED", "module": "not"}
    assert "never" not in done.stdout
    assert "there is no row speeed" in check("speeed")[0].stderr
