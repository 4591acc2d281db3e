#!/usr/bin/env python3
"""Compares what --dry-run estimates with what some runs then take."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"

RUNS = [
    "experiment quick",
    "train genetic budget.games=5e6",
    "train strong budget.games=2e6",
    "train alphazero budget.games=300000",
    "experiment original budget.cpu=8s seeds=3 sweep.genetic.population=[8,40]",
    "experiment quick budget.games=500000 seeds=4",
]


def measure(command: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        process = subprocess.Popen(
            [*command, "--out", folder], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"{' '.join(command)} failed")
        files = [file for file in Path(folder).rglob("*") if file.is_file()]
        return {
            "seconds": time.monotonic() - start,
            "disk_bytes": sum(file.stat().st_size for file in files),
            "memory_bytes": usage.ru_maxrss * 1024,
        }


def main() -> None:
    print("| Run | Seconds | MB of disk | MB of memory |\n|---|---|---|---|")
    for run in RUNS:
        kind, preset, *sets = run.split()
        command = [str(C4LAB), kind, preset, *(f"--set={each}" for each in sets)]
        estimate = json.loads(subprocess.check_output([*command, "--dry-run", "--json"]))
        cells = []
        for key, used in measure(command).items():
            unit = 1 if key == "seconds" else 1e6
            cells.append(f"{estimate[key] / unit:.0f} / {used / unit:.0f}")
        print(f"| `{run}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
