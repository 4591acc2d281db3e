import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("C4LAB", ROOT / "build/c4lab"))
HAS_BOARDS = (BINARY.parent / "build-module").exists()  # only the launcher's build has
SANITIZER_OPTIONS = {key: text for key, text in os.environ.items() if key.endswith("SAN_OPTIONS")}


class Lab:
    """Runs the built binary in an empty folder, with no environment activated."""

    def __init__(self, folder):
        self.folder = folder
        self.binary = BINARY
        self.variables = dict(SANITIZER_OPTIONS)

    def start(self, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.binary, *map(str, arguments)]
        options = pipes | {"cwd": self.folder, "env": self.variables} | options
        return subprocess.Popen(command, text=True, **options)

    def run(self, *arguments, stdin="", status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(stdin, timeout=600)
        assert process.returncode == status, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def peak_memory(self, *arguments, stdin=""):
        """In bytes. A small process starts it, since a child's peak begins at its parent's size."""
        script = (
            "import resource, subprocess, sys;"
            "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        if SANITIZER_OPTIONS:
            pytest.skip("a sanitizer takes memory of its own")
        command = [sys.executable, "-c", script, self.binary, *map(str, arguments)]
        # From a pipe, its batches would be as large as the writer happens to be ahead.
        with tempfile.TemporaryFile("w+") as source:
            source.write(stdin)
            source.seek(0)
            return 1024 * int(subprocess.check_output(command, stdin=source, cwd=self.folder))

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def refusal(self, *arguments, stdin=""):
        """The one message of a command that must exit 2 and write nothing."""
        before = self.files()
        result = self.run(*arguments, stdin=stdin, status=2)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1), result.stderr
        assert self.files() == before
        return result.stderr

    def metrics(self, folder):
        lines = (self.folder / folder / "metrics.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def with_fault(self, fault):
        """Variables under which c4lab meets a fault that tests/support/faulty_files.cpp names."""
        if SANITIZER_OPTIONS:
            pytest.skip("a sanitizer must be the first library to load")
        [library] = BINARY.parent.rglob("libc4lab_faulty_files.so")
        return {"LD_PRELOAD": str(library), "FAULT": fault}

    @staticmethod
    def sets(*assignments):
        return [word for assignment in assignments for word in ("--set", assignment)]


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


@pytest.fixture(scope="module")
def shared_lab(tmp_path_factory):
    """For a run that several tests copy or compare with."""
    return Lab(tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="session")
def build_folder():
    return BINARY.parent


@pytest.fixture
def root():
    return ROOT
