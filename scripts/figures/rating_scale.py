#!/usr/bin/env python3
"""Measures the reference players anew, beside their ratings in arena/ratings/scale.cpp."""

import argparse
import json
import subprocess
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
ELO_PER_LOGIT = 400 / np.log(10)
FARTHEST = 600  # a match across a wider gap would have no weight
STRONGEST = "best:search=600"
Numbers = NDArray[np.float64]


def c4lab(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([ROOT / "build/c4lab", *arguments, "--json"]))


def match(a: str, b: str, games: int) -> Any:
    return c4lab("compare", a, b, f"--games={games}", "--opening-plies=4")


def play(players: list[Any], games: int) -> Numbers:
    """[a, b, i]: the pairs of games in which a took i half points from b."""
    pairs = np.zeros((len(players), len(players), 5))
    for (i, a), (j, b) in combinations(enumerate(players), 2):
        if b["rating"] - a["rating"] < FARTHEST and (a["is_rung"] or b["is_rung"]):
            pairs[i, j] = match(a["name"], b["name"], games)["pairs"]
    return pairs


def fit(pairs: Numbers, is_rung: Numbers) -> Numbers:
    """The ratings that `rate` would give each player against the rungs, with the first at 0."""
    pairs = pairs + pairs.transpose(1, 0, 2)[..., ::-1]
    counts = pairs.sum(2)
    scores = pairs @ np.linspace(0, 1, 5) / np.maximum(counts, 1)
    strengths = np.zeros(len(pairs))
    for _ in range(3000):
        expected = 1 / (1 + np.exp(strengths - strengths[:, None]))
        variance = expected * (1 - expected)
        weights = (counts > 0) * is_rung * variance**3
        strengths += (weights * (scores - expected)).sum(1) / (weights * variance).sum(1) / 2
    ratings: Numbers = ELO_PER_LOGIT * (strengths - strengths[0])
    return ratings


def rate_perfect(games: int) -> tuple[float, float]:
    """By its lead over the strongest model: it sets no traps, so weaker opponents understate it."""
    [model] = c4lab("rate", STRONGEST, "--games=10000")["players"]
    lead = match("perfect", STRONGEST, games)
    widths = (model["rating_high"] - model["rating_low"], lead["elo_high"] - lead["elo_low"])
    return model["rating"] + lead["elo"], float(np.hypot(*widths)) / 2


def show(player: Any, rating: float, margin: float) -> None:
    print(f"{player['name']:30} {rating:5.0f} ± {margin:2.0f}   fixed: {player['rating']:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=22_400, help="in each match")
    parser.add_argument("--perfect-games", type=int, default=1120, help="in the perfect player's")
    options = parser.parse_args()

    *players, perfect = c4lab("rate")["players"]
    is_rung = np.array([player["is_rung"] for player in players], float)
    pairs = play(players, options.games)
    counts = pairs.sum(2)
    shares = pairs / np.maximum(counts, 1)[..., None]
    random = np.random.default_rng(1)
    redraws = [random.multinomial(counts.astype(int), shares).astype(float) for _ in range(200)]
    margins = 1.96 * np.std([fit(redraw, is_rung) for redraw in redraws], axis=0)
    for player, rating, margin in zip(players, fit(pairs, is_rung), margins, strict=True):
        show(player, rating, margin)
    show(perfect, *rate_perfect(options.perfect_games))


if __name__ == "__main__":
    main()
