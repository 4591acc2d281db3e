"""The original experiment, with a network and a reward of one's own."""

import numpy as np
from torch import nn

import c4lab


def network() -> nn.Module:
    """From boards of shape (N, 2, 6, 7) to a score for each of the 7 columns."""
    return nn.Sequential(
        nn.Conv2d(2, 32, kernel_size=4),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(32 * 3 * 4, 7),
    )


def reward(games: c4lab.Games) -> np.ndarray:
    """The winner's moves are good and the loser's bad, and the later ones count for more."""
    moves_left = games.lengths[:, None] - np.arange(42)
    return games.results * 0.8**moves_left


settings = {
    "budget.time": "30s",
    "compare.every": "50%",
    "genetic.population": 8,
    "learner.moves": "sampled",
    "learner.update": "series",
}
run = c4lab.experiment("original", settings=settings, network=network, reward=reward)
print(run.verdict_text)
print(c4lab.compare(f"{run.folder}/normal", "random").wins, "wins in 2,000 games against random")
