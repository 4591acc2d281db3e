"""A user's reward and mutation."""

import functools
import os

import numpy as np
import pytest
import torch
from samples import SHORT, normalised, perceptron, planes, same_weights, weights

import c4lab

GENETIC = SHORT | {"trainer": "genetic", "genetic.population": 4, "network.hidden": [8]}


def last_two_moves(games):
    return games.results * (np.arange(42) >= games.lengths[:, None] - 2)


def noisy(games):
    return games.results * games.rng.random((len(games), 42))


def shake(tensors, generator):
    return {
        name: x + 0.01 * torch.randn(x.shape, generator=generator) for name, x in tensors.items()
    }


@pytest.mark.parametrize("trainer", ["normal", "genetic"])
def test_the_last_move_rule_as_a_reward_teaches_what_the_built_in_one_does(trainer):
    settings = GENETIC | {"trainer": trainer, "learner.good_moves": 0, "budget.games": 80}
    c4lab.train("normal", "own", settings, reward=last_two_moves)
    c4lab.train("normal", "built-in", settings)
    for name, tensor in weights("own").items():
        np.testing.assert_allclose(tensor, weights("built-in")[name], atol=1e-4)


def test_a_rewards_size_counts_on_both_back_ends():
    def by_sign(games):
        return np.sign(noisy(games))

    for folder, reward, backend in [
        ("a", noisy, "eigen"),
        ("b", noisy, "torch"),
        ("c", by_sign, "eigen"),
    ]:
        c4lab.train(
            "normal", folder, SHORT | {"budget.games": 40, "backend": backend}, reward=reward
        )
    a, b, c = (weights(folder)["policy.weight"] for folder in "abc")
    assert abs(a - b).max() < 1e-4 < 1e-3 < abs(a - c).max()


def test_games_show_what_was_played(command):
    batches = []

    def reward(games):
        batches.append(games)
        return np.zeros((len(games), 42))

    c4lab.train("normal", "run", SHORT | {"budget.games": 20}, reward=reward)
    games = batches[-1]
    assert len(games) == 20
    for i, length in enumerate(games.lengths):
        moves = "".join(str(column + 1) for column in games.moves[i, :length])
        assert (
            games.boards[i, :length] == planes(*(moves[:ply] for ply in range(length))).numpy()
        ).all()
        assert not games.boards[i, length:].any()
        status = {1: "first_won", -1: "second_won", 0: "draw"}[games.outcomes[i]]
        assert i > 3 or status in command("show", moves)
        assert list(games.results[i, length - 2 :]) == [
            -abs(games.outcomes[i]),
            abs(games.outcomes[i]),
        ] + [0] * (42 - length)


def test_a_mutation_gets_parameters_alone_and_makes_the_children():
    names = set()

    def mutate(tensors, generator):
        names.update(tensors)
        return {"8.bias": torch.full((7,), 0.25)}

    settings = SHORT | {"trainer": "genetic", "genetic.population": 2, "genetic.learn": False}
    settings |= {"genetic.selection": "random", "budget.games": 400}
    c4lab.train("normal", "run", settings, network=normalised, mutate=mutate)
    assert names == dict(normalised().named_parameters()).keys()
    assert (weights("run")["8.bias"] == 0.25).all()


def test_a_resume_is_exact_and_needs_the_same_functions(capsys):
    functions = {"reward": noisy, "mutate": shake}
    c4lab.train("normal", "whole", GENETIC | {"budget.games": 600}, **functions)
    c4lab.train("normal", "parts", GENETIC, **functions)
    more = {"budget.games": 600}
    with pytest.raises(c4lab.InputError, match=r'"shake" for genetic.mutation.function'):
        c4lab.resume("parts", more, reward=noisy)
    with pytest.raises(c4lab.InputError, match=r"last_two_moves is not this run's learner.reward"):
        c4lab.resume("parts", more, reward=last_two_moves, mutate=shake)
    c4lab.resume("parts", more, **functions)
    assert same_weights("whole", "parts")
    assert "has changed" not in capsys.readouterr().err

    def edited(games):
        return games.results

    edited.__name__ = "noisy"
    c4lab.resume("parts", reward=edited, mutate=shake, progress=False)
    assert capsys.readouterr().err.startswith(
        'Warning: the code of "noisy" for learner.reward has changed'
    )


def test_functions_of_one_name_cannot_pass_for_each_other():
    c4lab.train("normal", "run", SHORT, network=lambda: perceptron(), reward=lambda g: g.results)
    with pytest.raises(c4lab.InputError, match=r'"lambda" for learner.reward'):
        c4lab.resume("run", network=lambda: perceptron())

    calls = []

    def shaped(games, decay):
        calls.append(decay)
        return games.results * decay ** np.arange(42)

    rewards = {
        f"arms.{arm}.learner.reward": functools.partial(shaped, decay=decay)
        for arm, decay in (("a", 0.5), ("b", 0.9))
    }
    c4lab.experiment(SHORT | rewards, "pair")
    for one in rewards.values():
        with pytest.raises(c4lab.InputError, match="by their keys"):
            c4lab.resume("pair", reward=one)
    calls.clear()
    edited = {"arms.b.learner.reward": functools.partial(shaped, decay=0.8), "budget.games": 240}
    c4lab.resume("pair", rewards | edited)
    assert sorted(calls) == [0.5] * 3 + [0.8] * 3


@pytest.mark.parametrize(
    ("reward", "cause"),
    [
        (lambda games: None, "returned None"),
        (lambda games: games.outcomes, r"returned shape \(2,\)"),
        (lambda games: [[1], [1, 2]], r"shape \(2, 42\)"),
        (lambda games: games.results * np.nan, "NaN"),
    ],
)
def test_a_bad_reward_is_refused_before_a_folder_is_made(reward, cause):
    with pytest.raises(c4lab.InputError, match=cause):
        c4lab.train("normal", "run", SHORT, reward=reward)
    assert not os.listdir()


@pytest.mark.parametrize(
    ("mutate", "error", "cause"),
    [
        (lambda tensors, _: None, c4lab.InputError, "returned None"),
        (lambda tensors, _: {"other": 1}, c4lab.InputError, "none of"),
        (lambda tensors, _: {"policy.bias": torch.ones(3)}, c4lab.InputError, r"shape \(7,\)"),
        (lambda tensors, _: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_mutation_ends_the_run_and_a_mended_one_resumes_it(mutate, error, cause):
    with pytest.raises(error, match=cause):
        c4lab.train("normal", "run", GENETIC, mutate=mutate)
    assert c4lab.open_run("run").status == "failed"
    assert c4lab.resume("run", mutate=lambda tensors, _: tensors).status == "finished"
