"""Calls on several threads at once. Each has its own functions, and sees no other's."""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch
from samples import SHORT, normalised, same_weights
from torch import nn

import c4lab


class Reward:
    def __init__(self, sign):
        self.sign, self.calls = sign, 0

    def __call__(self, games):
        self.calls += 1
        return self.sign * games.results


def at_once(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))


def test_two_threads_resume_with_their_own_objects_of_one_class():
    def train(name, sign, games):
        settings = SHORT | {"budget.games": games}
        c4lab.train("normal", f"{name}{sign}", settings, reward=Reward(sign), progress=False)

    def resume(reward):
        c4lab.resume(f"run{reward.sign}", {"budget.games": 6000}, reward=reward, progress=False)
        return reward.calls

    for sign in (1, -1):
        train("run", sign, 200)
        train("unbroken", sign, 6000)
    first, second = at_once(resume, [Reward(1), Reward(-1)])
    assert first == second > 200
    assert same_weights("run1", "unbroken1")
    assert same_weights("run-1", "unbroken-1")
    assert not same_weights("run1", "run-1")


def own_functions(number):
    """All have the same names, and all draw from the generators that threads share."""

    def network():
        if number % 4 == 3:
            return normalised()
        middle = [nn.ReLU()] if number % 4 else [nn.Tanh(), nn.Dropout(0.1)]
        return nn.Sequential(
            nn.Flatten(), nn.Linear(84, 8 + number), *middle, nn.Linear(8 + number, 7)
        )

    def reward(games):
        return games.results * (np.random.random(games.results.shape) < (number + 1) / 9)

    def mutate(tensors, _generator):
        return {name: x + torch.randn_like(x) / (20 + number) for name, x in tensors.items()}

    return {"network": network, "reward": reward, "mutate": mutate}


def test_eight_threads_give_the_weights_that_they_give_one_at_a_time():
    def train(name, number):
        settings = SHORT | {"budget.games": 1200, "genetic.population": 3, "genetic.cull": 1}
        c4lab.train("genetic", f"{name}{number}", settings, progress=False, **own_functions(number))

    errors = sys.stderr
    at_once(functools.partial(train, "together"), range(8))
    assert sys.stderr is errors
    for number in range(8):
        train("alone", number)
        assert same_weights(f"together{number}", f"alone{number}"), number


def test_exporting_a_module_changes_nothing_for_a_thread_that_trains_one():
    def train(name):
        c4lab.train(
            "normal", name, SHORT | {"budget.games": 1000}, network=normalised, progress=False
        )

    module = normalised()  # making one draws from the generator that the dropout uses
    train("alone")
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(train, "disturbed")
        while not training.done():
            c4lab.export(module, "model.onnx")
    assert same_weights("alone", "disturbed")
