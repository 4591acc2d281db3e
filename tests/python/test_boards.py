"""Several boards in one process. scripts/test builds the large one beforehand."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import c4lab
import c4lab.envs

LARGE = {"board": "9x7", "connect": 5}
SHORT = {"budget.games": 64, "compare.games": 2, "compare.every": "never", "series.games": 16}


def network():
    layers = nn.Conv2d(2, 16, 3, padding=1), nn.GELU(), nn.Conv2d(16, 16, 3, padding=1)
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(16 * 63, 9))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = SHORT | {"network.patterns.cells": 5}
    return c4lab.train("strong", tmp_path_factory.mktemp("run"), settings, **LARGE)


def test_a_run_and_a_loaded_model_bring_their_board(run):
    games = c4lab.play_games(run, "random", 20, seed=1)
    assert games.boards.shape == (20, 63, 2, 7, 9)
    positions = [
        "".join(str(x + 1) for x in moves[: n - 1])
        for moves, n in zip(games.moves, games.lengths, strict=True)
    ]
    boards = games.boards[np.arange(20), games.lengths - 1]
    assert np.array_equal(c4lab.Environment(positions, **LARGE).boards, boards)
    module = c4lab.load(run)
    wanted = [each.value for each in c4lab.evaluate(run, positions).positions]
    assert np.allclose(module(torch.from_numpy(boards)).detach(), wanted, atol=1e-4)
    assert c4lab.compare(module, c4lab.player(run), 20).score == 0.5
    assert len(run.table()) == len(c4lab.open_run(run).metrics("diagnosis")) == 1
    assert c4lab.solve("-").positions[0].score == 1  # the standard board is still there


def test_a_mix_of_boards_is_refused_by_name(run):
    for call in (
        lambda: c4lab.compare(run, "best"),
        lambda: c4lab.play_games(c4lab.player("best"), c4lab.player(run)),
        lambda: c4lab.compare(c4lab.load("best"), "random", **LARGE),
        lambda: gym.make("c4lab/ConnectFour-v0", opponent="best", **LARGE),
        lambda: c4lab.train(network=lambda: nn.Sequential(c4lab.load("best")), **LARGE),
        lambda: c4lab.train(LARGE | {"network.from": "best"}),
    ):
        with pytest.raises(c4lab.InputError, match=r"(?=.*7x6, 4 in a row)(?=.*9x7, 5 in a row)"):
            call()
    with pytest.raises(c4lab.InputError, match=r"^board: .* from 4x4 to 9x9"):
        c4lab.Environment(1, board="3x3")
    with pytest.raises(c4lab.InputError, match=r"\(N, 2, 7, 9\)"):
        c4lab.player(run)(np.zeros((1, 2, 6, 7)))


def test_a_users_network_and_reward_train_alike_on_both_back_ends():
    def reward(games):
        assert games.boards.shape[1:] == (63, 2, 7, 9)
        return games.results

    settings = LARGE | SHORT | {"budget.games": 16, "precision": "float32"}
    weights = []
    for backend in ("eigen", "torch"):
        c4lab.train(
            "normal", backend, settings | {"backend": backend}, network=network, reward=reward
        )
        weights.append(nn.utils.parameters_to_vector(c4lab.load(backend, network).parameters()))
    assert (weights[0] - weights[1]).abs().gt(1e-4).float().mean() < 0.01


class Explorer(c4lab.Trainer):
    members = 2

    def __init__(self):
        self.games = c4lab.Environment(4)
        self.opponent = c4lab.player("lookahead:depth=2", seed=1)

    def step(self, population, _rng):
        self.games.step(self.opponent(self.games.boards))
        population.play([(0, 1), (1, self.opponent), (0, "random")])
        self.log(columns=self.games.boards.shape[-1])

    def champion(self, population):
        return population.module(0)


def test_inside_a_trainer_the_default_is_the_runs_board():
    c4lab.train(LARGE | SHORT, "run", trainer=Explorer)
    run = c4lab.resume("run", {"budget.games": 200}, trainer=Explorer)
    assert run.status == "finished"
    assert set(run.metrics("training").filter(like="columns").dropna().to_numpy().flat) == {9}


def test_the_environments_observe_the_whole_board():
    rng, games = np.random.default_rng(1), c4lab.Environment(50, **LARGE)
    seen = games.reset()
    for _ in range(60):
        seen, _, _ = games.step((rng.random((50, 9)) * seen["action_mask"]).argmax(1))
        assert np.array_equal(seen["observation"].transpose(0, 3, 1, 2), games.boards)
    for twin in (copy.deepcopy(games), pickle.loads(pickle.dumps(games))):
        assert np.array_equal(twin.boards, games.boards)
    against = gym.make_vec("c4lab/ConnectFour-v0", 3, side="first", **LARGE)
    against.reset(seed=1)
    assert against.single_action_space.n == 9
    assert against.step(np.full(3, 8))[0][:, 0, 6, 8].all()


def test_the_packages_command_finds_the_board(run, command):
    assert command("move", run.folder, "91919192") == "91919192 9\n"
