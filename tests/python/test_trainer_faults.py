"""Mistakes in a user's trainer."""

import os
import signal
import threading
import time
import traceback
from pathlib import Path

import pytest
from samples import perceptron, same_weights
from test_trainers import TINY, Duel, train
from torch import nn

import c4lab


def with_methods(**methods):
    return type("Mine", (Duel,), methods)


def stepping(step):
    return with_methods(step=lambda self, population, rng: step(population))


def diverged():
    module = perceptron()
    nn.init.constant_(module[1].bias, float("nan"))
    return module


@pytest.mark.parametrize(
    ("trainer", "words"),
    [
        (Duel.step, "derives from c4lab.Trainer"),
        (type("Mine", (c4lab.Trainer,), {}), "Mine needs a method `step`"),
        (with_methods(members=-1, __init__=lambda self: None), "members must be from 0"),
        (with_methods(__init__=lambda self, depth: None), "set trainer.depth"),
        (with_methods(state_dict=lambda self: {}), "needs `load_state_dict`"),
        (
            with_methods(state_dict=lambda self: {"f": print}, load_state_dict=print),
            r"state\['f'\]",
        ),
        (with_methods(champion=lambda self, population: 4), "champion is 4, .* 0 to 3"),
        (with_methods(champion=lambda self, population: None), "champion is None"),
        (with_methods(champion=lambda self, population: diverged()), "has diverged"),
        (with_methods(champion=lambda self, population: population.copy(0, 1)), "cannot copy"),
        (with_methods(step=lambda self, *_: self.log(games=1)), "logs 'games' itself"),
        (stepping(lambda population: 0.5), "step returned 0.5"),
        (stepping(lambda population: population.play([0, 1])), "a list of pairs"),
        (stepping(lambda population: population.play([(0, -1)])), "second of a pair is -1"),
        (stepping(lambda population: population.play([("random", 0)])), "first of a pair"),
        (stepping(lambda population: population.play([(0, "nobody")])), "nobody"),
        (stepping(lambda population: population.set_weights(0, {"w": [1]})), 'no weights "w"'),
        (stepping(lambda population: c4lab.train()), "cannot call c4lab.train"),
    ],
)
def test_a_mistake_gets_one_clear_error(trainer, words):
    with pytest.raises(c4lab.InputError, match=words):
        train(trainer)


def test_an_unknown_argument_is_refused_before_there_is_a_folder():
    with pytest.raises(c4lab.InputError, match="Duel has no such argument, only noise, rival"):
        train(Duel, trainer__nois=1)
    with pytest.raises(c4lab.InputError, match="trainer from Python, and there is none"):
        c4lab.train(TINY | {"trainer.noise": 1}, "run")
    assert not Path("run").exists()


def test_an_exception_keeps_its_traceback_and_the_run_its_checkpoint():
    is_broken = True

    class Fragile(Duel):
        def step(self, population, rng):
            super().step(population, rng)
            if is_broken and self.wins.sum() > 150:
                raise KeyError("mine")

    keys = {"budget__games": 800, "checkpoint__every": "160 games"}
    with pytest.raises(KeyError, match="mine") as caught:
        train(Fragile, **keys)
    assert traceback.extract_tb(caught.tb)[-1].name == "step"
    assert c4lab.open_run("run").status == "failed"
    is_broken = False
    c4lab.resume("run", trainer=Fragile, progress=False)
    train(Fragile, "whole", **keys)
    assert same_weights("run", "whole")


def test_a_resume_needs_the_same_class():
    train(Duel)
    edited = type("Duel", (Duel,), {"champion": lambda self, population: 0})
    more = {"budget.games": 400}
    for trainer, words in [(None, '"Duel" for trainer'), (with_methods(), "not this run's")]:
        with pytest.raises(c4lab.InputError, match=words):
            c4lab.resume("run", more, trainer=trainer)
    for changed in (edited, type("Duel", (Duel,), {"batch": 64})):
        with pytest.raises(c4lab.InputError, match="has changed"):
            c4lab.resume("run", more, trainer=changed)
    assert c4lab.resume("run", more, trainer=edited, allow_changes=True).status == "finished"


def spin(population):
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


def play_on(population):
    while True:
        population.play([(0, 1)])


def play_long(population):
    population.play([(0, "minimax:depth=4")] * 100_000)


def wait(population):
    threading.Event().wait()


@pytest.mark.parametrize("step", [spin, play_on, play_long, wait])
def test_a_step_that_never_returns_is_given_up_on(step):
    trainer = stepping(step)
    trainer.timeout = 0.5
    with pytest.raises(
        c4lab.InputError, match=r"step has not returned .*test_trainer_faults.py, line"
    ):
        train(trainer)
    assert train(Duel, "next").status == "finished"


@pytest.mark.parametrize("budget", [{}, {"budget__games": None, "budget__cpu": "1h"}])
def test_a_step_that_never_plays_cannot_hold_the_budget(budget):
    trainer = stepping(lambda population: time.sleep(0.1))
    trainer.timeout = 1
    with pytest.raises(c4lab.InputError, match="has played no game"):
        train(trainer, **budget)


def test_a_slow_step_that_sleeps_uses_up_a_budget_of_time():
    run = train(stepping(lambda population: time.sleep(1.2)), budget__games=None, budget__time="1s")
    assert run.table().steps.tolist() == [1]


@pytest.mark.parametrize(("step", "sound_steps"), [(play_on, 0), (wait, 3)])
def test_ctrl_c_ends_a_step_that_never_returns(step, sound_steps):
    steps = []

    class Stuck(Duel):
        def step(self, population, rng):
            steps.append(super().step(population, rng))
            if len(steps) == sound_steps + 1:
                os.kill(os.getpid(), signal.SIGINT)
                step(population)

    with pytest.raises(KeyboardInterrupt):
        train(Stuck, budget__games=800)
    c4lab.resume("run", trainer=Stuck, progress=False)
    train(Stuck, "whole", budget__games=800)
    assert same_weights("run", "whole")


def test_it_warns_of_an_attribute_that_no_checkpoint_can_keep():
    def make(self):
        Duel.__init__(self)
        self.counter = iter(range(9))

    assert "cannot keep self.counter" in " ".join(train(with_methods(__init__=make)).warnings)
