#!/usr/bin/env python3
"""Times jobs on one rank and on two, each rank with one thread, on this machine."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"
JOBS = [
    "experiment original seeds=2 budget.games=780000 learner.moves=sampled learner.update=series"
    " learner.rate=0.005 learner.explore=0.2 learner.learn_from=both",
    "train genetic budget.games=780000",
    "train genetic budget.games=312000 series.games=10",
    "train genetic budget.games=156000 series.games=2",
]


def seconds(job: str, ranks: int) -> float:
    kind, preset, *sets = job.split()
    mpirun = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
    mpirun += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    flags = [f"--set={each}" for each in (*sets, "threads=1", "compare.every=never")]
    with tempfile.TemporaryDirectory() as folder:
        command = [*mpirun, str(C4LAB), kind, preset, *flags, "--json", "--out", folder]
        start = time.monotonic()
        summary = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        # An experiment is timed from start to end; one arm, by its own clock.
        return float(summary.get("train_seconds", time.monotonic() - start))


def main() -> None:
    print("| Job | 1 rank | 2 ranks | Speed-up |\n|---|---|---|---|")
    for job in JOBS:
        one, two = seconds(job, 1), seconds(job, 2)
        print(f"| `{job}` | {one:.1f} s | {two:.1f} s | {one / two:.2f} |", flush=True)


if __name__ == "__main__":
    main()
