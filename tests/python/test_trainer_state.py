"""What a checkpoint keeps of a trainer that has no `state_dict`."""

import collections
import copy
import dataclasses
import functools
import shutil

import gymnasium as gym
import numpy as np
import pytest
import torch
from samples import perceptron, planes
from stored_trainer import Stored
from test_trainers import train
from torch import nn

import c4lab
import c4lab.envs

Move = collections.namedtuple("Move", "board column")
BOARDS = planes("4", "4453", "11")


@dataclasses.dataclass
class Individual:
    genes: np.ndarray


def nudge(module):
    for parameter in module.parameters():
        parameter.data += torch.randn_like(parameter)
    return module(BOARDS).sum().item()


def winner(own, rng):
    own.best = own.nets[rng.integers(3)]
    own.nets.reverse()
    return nudge(own.best), [net(BOARDS).sum().item() for net in own.nets]


def hall_of_fame(own, rng):
    own.best = copy.deepcopy(own.nets[0])
    own.list.append(own.best)
    return nudge(own.nets[0]), nudge(own.best), [net(BOARDS).sum().item() for net in own.list]


def replay(own, rng):
    own.recent.append(Move(BOARDS[0], rng.integers(7)))
    own.list.append(Individual(rng.random(2)))
    own.table[rng.integers(2)][rng.integers(9)] += 1
    counts = {key: dict(row) for key, row in own.table.items()}
    return [x.column for x in own.recent], [x.genes.sum() for x in own.list], counts


def mode_and_gradients(own, rng):
    outputs = own.normalised(BOARDS.to(own.device))
    own.normalised.eval()
    outputs.square().sum().backward()
    own.optimiser.step()
    return outputs.sum().item()


def optimisers(own, rng):
    if len(own.list) < 5:
        net = copy.deepcopy(own.normalised)
        own.list.append((net, torch.optim.Adam(net.parameters(), 0.1)))
    for net, optimiser in own.list:
        net(BOARDS).square().sum().backward()
        optimiser.step()
    return [net(BOARDS).sum().item() for net, _ in own.list]


def curriculum(own, rng):
    columns = own.opponent(["4455"] * 9).tolist()
    own.opponent = own.opponent if own.list else c4lab.player("minimax:depth=1")
    own.list = [1]
    return columns


def environment(own, rng):
    if not own.list:
        own.list.append(own.env.reset(seed=1)[0])
    return own.env.step(rng.integers(7, size=3))[0].tolist()


class Keeper(c4lab.Trainer):
    members = 1

    def __init__(self, work, note):
        self.work, self.note, self.device = work, note, torch.device("cpu")
        self.nets = [perceptron() for _ in range(3)]
        self.best, self.list, self.recent = self.nets[0], [], collections.deque(maxlen=3)
        self.table = collections.defaultdict(lambda: collections.defaultdict(lambda: 5))
        self.normalised = nn.Sequential(nn.BatchNorm2d(2), perceptron())
        self.optimiser = torch.optim.Adam(self.normalised.parameters())
        self.opponent = c4lab.player("random")
        self.env = gym.make_vec("c4lab/ConnectFour-v0", 3)

    def step(self, population, rng):
        self.note(self.work(self, rng))
        return 10

    def champion(self, population):
        return 0


@pytest.mark.parametrize(
    "work", [winner, hall_of_fame, replay, mode_and_gradients, optimisers, curriculum, environment]
)
def test_a_resumed_trainer_goes_on_as_an_unbroken_one(work):
    whole, parts = [], []
    run = train(functools.partial(Keeper, work, whole.append), "whole", budget__games=100)
    trainer = functools.partial(Keeper, work, parts.append)
    train(trainer, "parts", budget__games=30)
    for games in (60, 100):
        c4lab.resume("parts", {"budget.games": games}, trainer=trainer, progress=False)
    assert parts == whole
    assert run.warnings == []


def test_a_network_that_has_grown_is_named_early_and_can_be_mended_later():
    def grow(own, rng):
        own.best = nn.Linear(3, 3)

    trainer = functools.partial(Keeper, grow, bool)
    assert "makes nothing like self.best" in train(trainer).warnings[0]
    with pytest.raises(c4lab.InputError, match=r"makes nothing like self\.best"):
        c4lab.resume("run", {"budget.games": 300}, trainer=trainer)

    def load_state_dict(self, state):
        grow(self, None)
        Keeper.load_state_dict(self, state)

    mended = type("Keeper", (Keeper,), {"load_state_dict": load_state_dict})
    run = c4lab.resume("run", {"budget.games": 300}, trainer=functools.partial(mended, grow, bool))
    assert run.status == "finished"


def test_a_stored_run_goes_on_with_its_whole_state(root):
    shutil.copytree(root / "tests/stored/trainer-v2", "run")
    wins = c4lab.open_run("run").metrics("training").wins.iloc[-1]
    run = c4lab.resume("run", {"budget.games": 60}, trainer=Stored, allow_changes=True)
    last = run.metrics("training").iloc[-1]
    assert last[["hall", "updates", "letters"]].tolist() == [3, 3, 4]
    assert last.wins > wins > 0
