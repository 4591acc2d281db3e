#!/usr/bin/env python3
"""Runs the tuning and the preset `study`, and writes their numbers and plots to results/study."""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
RESULTS = ROOT / "results/study"
PLOTS = {
    "headline": "original-genetic genetic tuned-genetic td-genetic td-tuned-genetic normal-again",
    "controls": "no-cull no-mutation random-selection no-learning series-10-no-mutation"
    " series-10-random original-no-cull",
    "doubts": "small-population-4 small-population-12 series-10 mutation-10pc"
    " shape-genetic-hidden-32 shape-genetic-hidden-64x64x64 longer-normal longer-genetic",
    "cures": "cure-sampled cure-explore cure-series cure-rate cure-threats",
}
Row = dict[str, Any]


def c4lab(*arguments: str | Path) -> str:
    return subprocess.check_output([ROOT / "build/c4lab", *arguments], text=True)


def finished(config: str | Path, folder: Path) -> Any:
    start = ["resume", folder] if folder.exists() else ["experiment", config, "--out", folder]
    return json.loads(c4lab(*map(str, start), "--json"))


def write_csv(name: str, rows: list[Row]) -> None:
    with (RESULTS / name).open("w") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        for row in rows:
            writer.writerow({k: round(v, 4) if isinstance(v, float) else v for k, v in row.items()})


def match_rows(summary: Any) -> list[Row]:
    return [
        {"arm": comparison["a"], "against": comparison["b"], **match}
        for comparison in summary["comparisons"]
        for match in comparison["by_seed"]
    ]


def training_games(run: Path) -> Row:
    """Its favourite column in games against itself, with the original's 10% of random moves."""
    column = str(json.loads((run / "summary.json").read_text())["diagnosis"]["top_column"])
    player = f"{run}:blunder=0.1"
    with tempfile.NamedTemporaryFile("r") as file:
        c4lab("compare", player, player, "--opening-plies", "0", "--save-games", file.name)
        won = [line.split()[0] for line in file if line.split()[1] != "draw"]
    open_at_the_end = [game for game in won if game[:-2].count(column) < 6]
    return {
        "full_after_10_moves": mean(game[:10].count(column) == 6 for game in won),
        "full_at_the_losers_last_move": 1 - len(open_at_the_end) / len(won),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the runs; finished jobs in it are kept")
    folder = parser.parse_args().folder

    tuning = [
        {"config": config.name, **row}
        for config in sorted(RESULTS.glob("tuning/*.yaml"))
        for row in match_rows(finished(config, folder / config.stem))
    ]
    write_csv("tuning/matches.csv", tuning)

    study = folder / "study"
    summary = finished("study", study)
    write_csv("matches.csv", match_rows(summary))
    write_csv(
        "arms.csv",
        [
            {"arm": arm, "seed": seed["seed"], **seed["arms"][arm]}
            for arm in summary["means"]
            for seed in summary["seeds"]
        ],
    )
    write_csv(
        "collapse.csv",
        [
            {"arm": arm, "seed": seed["seed"], **training_games(study / seed["folder"] / arm)}
            for arm in ("uncured", "original-normal", "cure-sampled", "cure-explore")
            for seed in summary["seeds"]
        ],
    )
    (RESULTS / "tables.txt").write_text(c4lab("status", study))
    for name, arms in PLOTS.items():
        c4lab(
            "report", study, "--out", RESULTS / f"{name}.svg", *(f"--arm={a}" for a in arms.split())
        )


if __name__ == "__main__":
    main()
