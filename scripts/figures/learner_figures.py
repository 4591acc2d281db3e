#!/usr/bin/env python3
"""Grades models on Pascal Pons's sets and against `perfect`, and prints a Markdown table."""

import argparse
import json
import subprocess
from pathlib import Path
from statistics import mean
from typing import Any

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"
SETS = ("L1_R1", "L2_R1", "L3_R1", "L1_R2", "L2_R2", "L1_R3")


def c4lab(*arguments: str | Path) -> Any:
    return json.loads(subprocess.check_output([C4LAB, *arguments, "--json"]))


def row(model: str, search: int, pons: Path) -> list[str]:
    player = f"{model}:search={search}"
    graded = c4lab("grade", player, *(pons / f"Test_{name}.txt" for name in SETS), "--no-habits")
    rates = [100 * each["of_all"]["rate"] for each in graded["sets"]]
    match = c4lab("compare", player, "perfect", "--games", "400", "--opening-plies", "0")
    effort = graded.get("per_move")
    return [
        model,
        str(search),
        *(f"{rate:.1f}" for rate in rates),
        f"{mean(rates):.2f}",
        str(match["as_first"]["wins"]),
        f"{effort['evaluations']:,.0f} in {effort['milliseconds']:.1f} ms" if effort else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pons", type=Path, help="the folder of Pascal Pons's test sets")
    parser.add_argument("models", nargs="+", help="model files, run folders or `best`")
    arguments = parser.parse_args()
    head = ["Model", "Search", *SETS, "Mean", "Wins of 200", "Evaluations a move"]
    print(f"| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for search in (600, 0):
        for model in arguments.models:
            print(f"| {' | '.join(row(model, search, arguments.pons))} |", flush=True)


if __name__ == "__main__":
    main()
