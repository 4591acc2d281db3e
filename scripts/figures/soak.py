#!/usr/bin/env python3
"""Runs an experiment that saves often, and prints its memory for each minute."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"


def megabytes(process: subprocess.Popen[bytes], field: str) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=30)
    arguments = parser.parse_args()

    sets = ["threads=1", "budget.time=20d", "checkpoint.every=10s", "compare.every=30s"]
    sets += [
        "learner={moves: sampled, update: series, rate: 0.005, explore: 0.2, learn_from: both}"
    ]
    with tempfile.TemporaryDirectory() as folder:
        command = [str(C4LAB), "experiment", "original", "--out", folder]
        command += [word for each in sets for word in ("--set", each)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            print("minute  median MB  peak MB")
            for minute in range(1, arguments.minutes + 1):
                samples = []
                for _ in range(60):
                    time.sleep(1)
                    samples.append(megabytes(process, "VmRSS"))
                peak = megabytes(process, "VmHWM")
                print(f"{minute:6}  {median(samples):9.1f}  {peak:7.1f}", flush=True)
        finally:
            process.terminate()
            process.wait()


if __name__ == "__main__":
    main()
