"""The trainer of tests/stored/trainer-v2. Its attributes must stay as they are."""

import copy

import numpy as np
import torch
from torch import nn

import c4lab


class Stored(c4lab.Trainer):
    members = 2

    def __init__(self, name):
        self.name, self.wins, self.hall = name, np.zeros(1, np.int64), []
        self.net = nn.Sequential(nn.Flatten(), nn.Linear(84, 1), nn.ReLU(), nn.Linear(1, 7))
        self.optimiser = torch.optim.Adam(self.net.parameters())

    def step(self, population, rng):
        self.wins += population.play([(0, 1)]).wins
        self.hall.append(copy.deepcopy(self.net))
        self.net(torch.ones(1, 2, 6, 7)).sum().backward()
        self.optimiser.step()
        updates = self.optimiser.state[self.net[3].bias]["step"]
        self.log(wins=self.wins[0], hall=len(self.hall), updates=updates, letters=len(self.name))

    def champion(self, population):
        return self.net
