#!/usr/bin/env python3
"""Compares the moves per CPU second of `c4lab train normal` with a PyTorch script's.

They take turns on one thread, so that all meet the same machine. The baseline is called as
`SCRIPT batched|loop --seconds N`, and prints JSON with `moves` and `cpu_seconds`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"


def moves_per_cpu_second(command: list[str]) -> float:
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return float(result["moves"] / result["cpu_seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the PyTorch script")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--c4lab", default=str(C4LAB), help="another build to measure")
    arguments = parser.parse_args()

    ratios: dict[str, list[float]] = {"batched": [], "loop": []}
    for _ in range(arguments.turns):
        with tempfile.TemporaryDirectory() as folder:
            train = [arguments.c4lab, "train", "normal", "--json", "--out", folder]
            sets = ["--set", "threads=1", "--set", f"budget.cpu={arguments.seconds}s"]
            sets += ["--set", "learner.explore=0.1"]  # as in the baseline: random moves are cheap
            ours = moves_per_cpu_second(train + sets)
        line = f"moves per CPU second: c4lab {ours:,.0f}"
        for style, found in ratios.items():
            theirs = moves_per_cpu_second(
                [sys.executable, arguments.baseline, style, "--seconds", str(arguments.seconds)]
            )
            found.append(ours / theirs)
            line += f", {style} {theirs:,.0f} ({found[-1]:.1f}x)"
        print(line, flush=True)
    for style, found in ratios.items():
        print(f"median against {style}: {statistics.median(found):.1f}x")


if __name__ == "__main__":
    main()
