#!/usr/bin/env python3
"""Counts a first player's moves that throw the win away, early in every game that it can meet.

It suits a player that thinks too long for `c4lab exploit` to follow all its games to their end.
"""

import argparse
import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

C4LAB = os.environ.get("C4LAB", str(Path(__file__).resolve().parents[2] / "build/c4lab"))
COLUMNS = "1234567"
ROWS = 6


def answers(positions: Iterable[str], *command: str) -> Any:
    lines = "".join(f"{position or '-'}\n" for position in positions)
    output = subprocess.check_output([C4LAB, *command, "--json"], input=lines, text=True)
    return json.loads(output)["positions"]


def discs(game: str) -> tuple[int, int]:
    """Each side's, with a bit for each cell and a spare one above each column."""
    sides = [0, 0]
    for ply, column in enumerate(game):
        sides[ply % 2] |= 1 << (COLUMNS.index(column) * (ROWS + 1) + game.count(column, 0, ply))
    return sides[0], sides[1]


def first_has_won(game: str) -> bool:
    own = discs(game)[0]
    steps = (1, ROWS, ROWS + 1, ROWS + 2)
    return any(own & own >> step & own >> 2 * step & own >> 3 * step for step in steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("--discs", type=int, default=14, choices=range(0, 40, 2), metavar="EVEN")
    arguments = parser.parse_args()
    games = [""]
    for ply in range(0, arguments.discs + 1, 2):
        positions = list({discs(game): game for game in games}.values())
        moves = answers(positions, "move", arguments.player)
        played = [game + str(move["column"]) for game, move in zip(positions, moves, strict=True)]
        going_on = [game for game in played if not first_has_won(game)]
        scores = [each["score"] for each in answers(going_on, "solve", "--outcome")]
        mistakes = {game for game, score in zip(going_on, scores, strict=True) if score >= 0}
        print(
            f"{ply} discs: {len(positions):,} positions, {scores.count(0)} moves that draw,",
            f"{scores.count(1)} that lose",
            *sorted(mistakes)[:3],
            flush=True,
        )
        games = [
            game + reply
            for game in going_on
            for reply in COLUMNS
            if game not in mistakes and game.count(reply) < ROWS
        ]


if __name__ == "__main__":
    main()
