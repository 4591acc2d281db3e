#!/usr/bin/env python3
"""Times the solver and the searching players on one thread, and prints Markdown tables."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"
Answer = dict[str, Any]


def c4lab(*arguments: str, lines: list[str] | None = None) -> str:
    text = "\n".join(lines or [])
    return subprocess.check_output([C4LAB, *arguments], input=text, text=True)


def answers(*arguments: str, lines: list[str]) -> list[Answer]:
    output = c4lab(*arguments, "--threads", "1", "--json", lines=lines)
    return list(json.loads(output)["positions"])


def solver_table(pons: Path) -> None:
    print("| Set | Nodes | Time |\n|---|---|---|")
    for name, count, megabytes in (("L2_R2", 1000, 32), ("L1_R2", 100, 256), ("L1_R3", 10, 256)):
        lines = (pons / f"Test_{name}.txt").read_text().splitlines()[:count]
        flags = ("--no-book", "--clear-table", "--memory", str(megabytes))
        solved = answers("solve", *flags, lines=lines)
        nodes, seconds = (mean(each[key] for each in solved) for key in ("nodes", "seconds"))
        print(f"| {name}, first {count} | {nodes:,.0f} | {1000 * seconds:.1f} ms |", flush=True)


def print_move_times(title: str, moves: list[Answer]) -> None:
    average = 1000 * mean(move["seconds"] for move in moves)
    worst = max(moves, key=lambda move: move["seconds"])
    slowest = f"{1000 * worst['seconds']:,.0f} ms, at {worst['position']}"
    print(f"| {title} | {len(moves):,} | {average:.1f} ms | {slowest} |", flush=True)


def cold_moves(positions: list[str]) -> list[Answer]:
    """Each move in a process of its own, so that no earlier search helps."""
    known = {key: answers("move", "perfect", lines=[key])[0] for key in set(positions)}
    return [known[position] for position in positions]


def player_table(samples: int) -> None:
    print("\n| Player | Moves | Mean | Slowest |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "games.txt"
        match = ("perfect", "minimax:depth=8,blunder=0.1", "--games", "400", "--opening-plies", "0")
        c4lab("compare", *match, "--save-games", str(saved))
        games = [line.split() for line in saved.read_text().splitlines()]
    positions = []
    for side, word in enumerate(("first", "second")):
        own = [game for game in games if game[2 + side] == '"perfect"']
        wins = sum(game[1] == f"{word}_won" for game in own)
        turns = [moves[:ply] or "-" for moves, *_ in own for ply in range(side, len(moves), 2)]
        print_move_times(f"`perfect` as {word} player, {wins} of {len(own)} won", cold_moves(turns))
        positions += turns
    print_move_times("`negamax` in those positions", answers("move", "negamax", lines=positions))
    early = c4lab(
        "sample", "random", "--count", str(samples), "--first-ply", "3", "--last-ply", "12"
    )
    print_move_times("`perfect` after 3 to 12 random moves", cold_moves(early.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pons", type=Path, help="the folder of Pascal Pons's test sets")
    parser.add_argument("--samples", type=int, default=100, help="random early positions")
    arguments = parser.parse_args()
    solver_table(arguments.pons)
    player_table(arguments.samples)


if __name__ == "__main__":
    main()
