"""A network that grows as it learns, with a loss and an optimiser of its own.

It starts with 16 hidden units, and doubles them now and then. Run it to race it against `normal`.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

import c4lab


def perceptron(width: int) -> nn.Sequential:
    return nn.Sequential(nn.Flatten(), nn.Linear(84, width), nn.ReLU(), nn.Linear(width, 7))


class Growing(c4lab.Trainer):
    def __init__(self, grow_every: int = 20, widest: int = 256, rate: float = 0.01) -> None:
        self.grow_every, self.widest, self.rate = grow_every, widest, rate
        self.steps = 0
        self.make_network(16)

    def make_network(self, width: int) -> None:
        self.width, self.network = width, perceptron(width)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), self.rate)

    def grow(self) -> None:
        """The new units start with no say in the output, so it plays as it did."""
        old, width = self.network.state_dict(), self.width
        self.make_network(2 * width)
        new = self.network.state_dict()
        new["1.weight"][:width], new["1.bias"][:width] = old["1.weight"], old["1.bias"]
        new["3.weight"][:, :width], new["3.weight"][:, width:] = old["3.weight"], 0
        new["3.bias"][:] = old["3.bias"]

    def step(self, population: c4lab.Population, rng: np.random.Generator) -> int:
        """It plays itself, and learns the column that won: to play it, and to block it before."""
        seed = int(rng.integers(2**32))
        games = c4lab.play_games(self.network, self.network, 1000, seed, opening_plies=6)
        won = np.flatnonzero(games.outcomes)
        last = games.lengths[won] - 1
        boards = torch.from_numpy(games.boards[np.tile(won, 2), np.concatenate([last, last - 1])])
        columns = torch.from_numpy(np.tile(games.moves[won, last], 2))
        for batch in torch.split(torch.randperm(len(boards)), 256):
            loss = nn.functional.cross_entropy(self.network(boards[batch]), columns[batch])
            self.optimiser.zero_grad()
            torch.autograd.backward(loss)
            self.optimiser.step()
        self.steps += 1
        if self.steps % self.grow_every == 0 and self.width < self.widest:
            self.grow()
        self.log(loss=loss, width=self.width)
        return len(games)

    def champion(self, population: c4lab.Population) -> nn.Module:
        return self.network

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """A checkpoint keeps the attributes, but can only fill a network of the right size."""
        self.make_network(state.get("width", self.width))
        super().load_state_dict(state)


if __name__ == "__main__":
    arms = {"growing": {"trainer": Growing}, "normal": {}}
    print(c4lab.experiment({"seeds": 5, "budget.cpu": "10s", "arms": arms}))
