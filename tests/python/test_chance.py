"""All chance follows the seed, none is frozen, and no thread works uncounted."""

import random
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from samples import SHORT, same_weights

import c4lab

DRAWS = {
    "random": random.random,
    "numpy": np.random.random,
    "a new generator": lambda: np.random.default_rng().random(),
    "torch": lambda: torch.rand(1).item(),
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
@pytest.mark.parametrize("role", ["reward", "mutate"])
def test_a_function_that_draws_from_a_shared_generator_repeats(draw, role):
    functions = {
        "reward": lambda games: games.results * draw(),
        "mutate": lambda tensors, _: {name: x * draw() for name, x in tensors.items()},
    }
    settings = SHORT | {"genetic.population": 6, "network.hidden": [8], "budget.games": 1200}
    settings["genetic.selection"] = "random"
    for threads in (1, 3):
        c4lab.train(
            "genetic", f"run{threads}", settings | {"threads": threads}, **{role: functions[role]}
        )
    assert same_weights("run1", "run3")


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_players_that_draw_repeat_with_the_seed_and_leave_the_users_draws_alone(draw):
    def player(boards):
        noise = np.reshape([draw() for _ in range(7 * len(boards))], (-1, 7))
        return (noise - boards[:, :, 0].any(axis=1)).argmax(axis=1)

    def seed_all():
        random.seed(3), np.random.seed(3), torch.manual_seed(3)

    seed_all()
    expected = [draw() for draw in (random.random, np.random.random)], torch.rand(1)
    seed_all()
    rival = c4lab.Player(player, "rival")
    one, two, other = (
        c4lab.compare(
            player,
            rival,
            200,
            seed=seed,
            threads=threads,
            opening_plies=0,
            save_games=f"{seed}-{threads}.txt",
        )
        for seed, threads in ((1, 1), (1, 2), (2, 1))
    )
    assert one == two
    assert Path("1-1.txt").read_text() == Path("1-2.txt").read_text() != Path("2-1.txt").read_text()
    assert other.distinct_games > 90
    assert ([draw() for draw in (random.random, np.random.random)], torch.rand(1)) == expected


def test_games_that_are_stepped_by_a_random_player_differ():
    games = c4lab.Environment(200)
    for _ in range(6):
        games.step([answer.column for answer in c4lab.move("random", games.positions).positions])
    assert len(set(games.positions)) > 190


def test_a_rewards_products_are_counted():
    matrix, spent = np.ones((700, 700)), {"own": 0.0, "all": 0.0}

    def reward(games):
        own, whole = time.thread_time(), time.process_time()
        matrix @ matrix
        spent["own"] += time.thread_time() - own
        spent["all"] += time.process_time() - whole
        return games.results

    c4lab.train("normal", "run", SHORT | {"budget.games": 600, "threads": 1}, reward=reward)
    assert spent["all"] < 1.3 * spent["own"]


def test_a_slow_reward_does_not_hold_up_its_rival():
    inside, overlaps = threading.Event(), []

    def slow(games):
        inside.set()
        time.sleep(0.05)
        inside.clear()
        return games.results

    def quick(games):
        overlaps.append(inside.is_set())
        time.sleep(0.001)
        return games.results * np.random.random()

    arms = {"a": {"learner.reward": quick}, "b": {"learner.reward": slow}}
    c4lab.experiment(SHORT | {"arms": arms, "threads": 2, "budget.games": 1000})
    assert any(overlaps)
