"""A user's reward and mutation."""

import functools
import os
from pathlib import Path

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
        settings = SHORT | {"budget.games": 40, "backend": backend, "precision": "float32"}
        c4lab.train("normal", folder, settings, reward=reward)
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


def test_a_resume_is_exact_and_needs_the_same_functions():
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


WEIGHT = 1


class Weighted:
    weight = 1

    def __call__(self, games):
        return games.results * self.weight


def by_a_global(games):
    return games.results * WEIGHT


def with_closure(weights):
    return lambda games: games.results * weights[0] + (games.outcomes == 0)[:, None] * weights[1]


def test_a_function_that_gives_other_answers_is_refused_unless_asked_for_and_then_listed(
    monkeypatch,
):
    def scaled(factor):
        return lambda tensors, _: {"policy.bias": tensors["policy.bias"] * factor[0]}

    def network(activation):
        return lambda: torch.nn.Sequential(
            torch.nn.Flatten(), torch.nn.Linear(84, 8), activation, torch.nn.Linear(8, 7)
        )

    def with_dice(size):
        dice = np.random.default_rng(0)
        return lambda games: games.results * dice.normal(size, 1, (len(games), 42))

    changes = [
        ("reward", with_dice(1.0), lambda: with_dice(-1.0)),
        ("reward", with_closure([1, 0]), lambda: with_closure([1, 0.1])),
        ("reward", by_a_global, lambda: monkeypatch.setitem(globals(), "WEIGHT", 2) or by_a_global),
        ("reward", Weighted(), lambda: monkeypatch.setattr(Weighted, "weight", -1) or Weighted()),
        ("mutate", scaled([0.9]), lambda: scaled([0.8])),
        ("network", network(torch.nn.Tanh()), lambda: network(torch.nn.Sigmoid())),
    ]
    for number, (role, first, change) in enumerate(changes):
        folder = f"run{number}"
        c4lab.train("normal", folder, GENETIC, **{role: first})
        assert c4lab.resume(folder, **{role: first}).changes == []
        changed = {role: change()}
        with pytest.raises(c4lab.InputError, match=r"has changed.*allow_changes=True"):
            c4lab.resume(folder, **changed)
        with pytest.raises(c4lab.InputError, match="has changed"):
            c4lab.train("normal", folder, GENETIC, resume=True, **changed)
        [listed] = c4lab.resume(folder, allow_changes=True, **changed).changes
        assert listed.key in Path(folder, "report.html").read_text()
        assert c4lab.resume(folder, **changed).changes == [listed]


def test_a_study_or_a_search_never_changes_its_functions():
    study = SHORT | {"seeds": 2, "arms": {"a": {}, "b": {}}}
    c4lab.experiment(study, "study", reward=with_closure([1, 0]))
    with pytest.raises(c4lab.InputError, match="must train alike"):
        c4lab.resume("study", {"seeds": 3}, reward=with_closure([2, 0]), allow_changes=True)
    search = SHORT | {"tune": {"trials": 2, "learner.rate": [0.001, 0.01]}}
    for _ in range(2):
        c4lab.tune(search, "search", reward=with_closure([1, 0]))
    with pytest.raises(c4lab.InputError, match="has changed"):
        c4lab.tune(search, "search", reward=with_closure([2, 0]))


def test_a_wider_network_is_not_the_runs():
    def network(width):
        return lambda: torch.nn.Sequential(
            torch.nn.Flatten(),
            torch.nn.Linear(84, width),
            torch.nn.ReLU(),
            torch.nn.Linear(width, 7),
        )

    c4lab.train("normal", "run", SHORT, network=network(8))
    with pytest.raises(c4lab.InputError, match="this is not the run's network"):
        c4lab.resume("run", network=network(9), allow_changes=True)
    assert c4lab.resume("run", {"budget.games": 300}, network=network(8)).status == "finished"


def test_children_that_diverge_are_on_the_screen_and_in_the_result(capsys):
    def ruin(tensors, _):
        return {name: x * np.nan for name, x in tensors.items()}

    run = c4lab.train("normal", "run", GENETIC | {"budget.games": 900}, mutate=ruin, progress=False)
    shown = capsys.readouterr().err
    assert any("not finite" in warning for warning in run.warnings)
    assert all(warning in shown for warning in run.warnings)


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
    run = c4lab.resume("pair", rewards | edited, allow_changes=True)
    assert calls.count(0.5) == calls.count(0.8) == len(calls) / 2
    assert [change.key for change in run.changes] == ["budget.games", "arms.b.learner.reward"]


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
