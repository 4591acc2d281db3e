"""Networks, rules and positions that several tests share."""

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import nn

import c4lab

SHORT = {
    "budget.time": None,
    "budget.games": 200,
    "compare.games": 20,
    "compare.every": "never",
    "series.games": 20,
}
POSITIONS = ["-", "4", "4453", "1122336", "44444433", "7654321123"]


def planes(*positions):
    boards = np.zeros((len(positions), 2, 6, 7), np.float32)
    for board, moves in zip(boards, positions, strict=True):
        moves = moves.strip("-")
        for ply, digit in enumerate(moves):
            column = int(digit) - 1
            board[(len(moves) - ply) % 2, 5 - int(board[:, :, column].sum()), column] = 1
    return torch.from_numpy(boards)


def scores(player):
    """With NaN for a full column."""
    answers = c4lab.move(player, POSITIONS, scores=True).positions
    return np.array([answer.scores for answer in answers], float)


def assert_plays_as(player, module):
    found, wanted = scores(player), module.eval()(planes(*POSITIONS)).detach().numpy()
    np.testing.assert_allclose(found, np.where(np.isnan(found), np.nan, wanted), atol=1e-4)


def weights(folder):
    return load_file(f"{folder}/model.safetensors")


def same_weights(one, other):
    one, other = weights(one), weights(other)
    return one.keys() == other.keys() and all((one[name] == other[name]).all() for name in one)


def loaded(module, folder):
    saved = {name.removeprefix("buffer:"): torch.tensor(x) for name, x in weights(folder).items()}
    assert not module.load_state_dict(saved, strict=False).unexpected_keys
    return module


def perceptron():
    return nn.Sequential(nn.Flatten(), nn.Linear(84, 32), nn.ReLU(), nn.Linear(32, 7))


def normalised():
    return nn.Sequential(
        nn.Conv2d(2, 8, 4),
        nn.BatchNorm2d(8),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.2),
        nn.Linear(96, 16),
        nn.BatchNorm1d(16),
        nn.GELU(),
        nn.Linear(16, 7),
    )
