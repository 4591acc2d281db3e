"""These tests import c4lab from the build, or from wherever it is installed."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def command():
    """Runs the command line in a process that has none of the test's functions."""

    def run(*words, status=0, stdin=""):
        line = [sys.executable, "-m", "c4lab", *map(str, words)]
        done = subprocess.run(line, capture_output=True, text=True, input=stdin, timeout=600)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run
