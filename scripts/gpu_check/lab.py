"""What a row has to work with: programs to run, and somewhere to say what it found."""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build-gpu"
LIBRARIES = BUILD / "kit"
CORES = len(os.sched_getaffinity(0))

Command = Iterable[str | Path]


class Failure(Exception):
    """A row cannot go on."""


class Job:
    """A running program. What it prints goes to files, so that none is lost if it is killed."""

    def __init__(self, words: list[str], stem: Path, variables: Mapping[str, str]) -> None:
        self.name = shlex.join(words)
        self._out, self._errors = stem.with_suffix(".out"), stem.with_suffix(".errors")
        with self._out.open("w") as out, self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                words,
                cwd=stem.parent,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                process_group=0,
            )

    def printed(self) -> str:
        return self._out.read_text(errors="replace")

    def transcript(self, lines: int = sys.maxsize) -> str:
        """The command, and the last lines of its output and of its errors."""
        texts = self.printed(), self._errors.read_text(errors="replace")
        ends = [line for text in texts for line in text.splitlines()[-lines:]]
        return "\n".join([f"$ {self.name}", *ends])

    def output(self) -> str:
        if (status := self.process.wait()) != 0:
            raise Failure(f"exit status {status} from\n{self.transcript(40)}")
        return self.printed()

    def json(self) -> Any:
        try:
            return json.loads(self.output())
        except json.JSONDecodeError:
            raise Failure(f"no JSON from\n{self.transcript(40)}") from None

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Lab:
    def __init__(self, device: str, folder: Path, say: Callable[[str], None], log: TextIO) -> None:
        self.device, self.folder, self.say = device, folder, say
        self.is_on_a_card = device != "cpu"
        self.on_device = [f"device={device}", "backend=stacked"]
        self.has_passed = True
        self._log = log
        self._jobs: list[Job] = []

    def check(self, holds: bool, claim: str) -> None:
        self.say(f"{'ok' if holds else 'FAILED'}: {claim}")
        self.has_passed &= holds

    def start(self, command: Command, **variables: str) -> Job:
        stem = self.folder / f"job-{len(self._jobs)}"
        self._jobs.append(Job([str(word) for word in command], stem, variables))
        return self._jobs[-1]

    def command(self, *words: str, sets: Iterable[str] = ()) -> list[str | Path]:
        return [BUILD / "c4lab", *words, "--json", *(f"--set={each}" for each in sets)]

    def c4lab(self, *words: str, sets: Iterable[str] = ()) -> Job:
        return self.start(self.command(*words, sets=sets))

    def train(self, command: str, preset: str, sets: Iterable[str]) -> Job:
        """In a new folder, with one short comparison at the end unless `sets` says otherwise."""
        brief = ["compare.every=never", "compare.games=2"]
        return self.c4lab(command, preset, "--out", f"run-{len(self._jobs)}", sets=[*brief, *sets])

    def python(self, script: str) -> Job:
        """The kit's libraries need its libstdc++, and PyTorch would load the system's first."""
        return self.start(
            [sys.executable, "-u", "-P", Path(__file__).with_name(script), self.device],
            PYTHONPATH=os.pathsep.join([str(BUILD / "python"), os.environ["PYTHONPATH"]]),
            LD_PRELOAD=str(LIBRARIES / "lib/libstdc++.so.6"),
        )

    def stop_all(self) -> None:
        for job in self._jobs:
            was_running = job.process.poll() is None
            job.kill()
            if was_running and not self.has_passed:
                self.say(f"still running:\n{job.transcript(40)}")
            print(job.transcript(), file=self._log)
