"""A user's module, in training and afterwards."""

import json
import os
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
import torch
from samples import (
    POSITIONS,
    SHORT,
    assert_plays_as,
    loaded,
    normalised,
    perceptron,
    planes,
    same_weights,
    weights,
)
from torch import nn

import c4lab
from c4lab._tracing import as_perceptron

GENETIC = SHORT | {"trainer": "genetic", "genetic.population": 4}


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.discs, self.value = nn.Embedding(3, 8), nn.Parameter(torch.randn(42, 8))
        self.mix = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.norm, self.out = nn.RMSNorm(8), nn.Linear(8, 1)

    def forward(self, boards):
        cells = self.discs((boards[:, 0] + 2 * boards[:, 1]).long().flatten(1)) + self.value
        return self.out(self.norm(self.mix(cells))).view(-1, 6, 7).mean(1)


class Oddities(nn.Module):
    """Shared, frozen and unused layers, buffers of all types, and a batch tied to one size."""

    def __init__(self):
        super().__init__()
        self.look = nn.Sequential(
            nn.Conv2d(2, 4, 3, 2, 1, groups=2), nn.GroupNorm(2, 4), nn.MaxPool2d(2, 1)
        )
        self.first = self.again = nn.Linear(24, 24)
        self.frozen, self.unused = nn.Linear(24, 7).requires_grad_(False), nn.Linear(1, 1)
        self.register_buffer("order", torch.randperm(24))
        self.register_buffer("floor", torch.tensor(-torch.inf))

    def forward(self, boards):
        seen = self.look(boards.flip(3)).reshape(len(boards), 24)[:, self.order]
        return self.frozen(self.again(self.first(seen).tanh())).maximum(self.floor)


@pytest.mark.parametrize("network", [perceptron, normalised, Attention, Oddities])
def test_a_module_evolves_and_its_model_plays_as_it_does_without_its_source(network, command):
    run = c4lab.train("normal", "run", GENETIC, network=network)
    assert run.generations > 0
    module = loaded(network(), "run")
    assert_plays_as(run, module)
    command("export", "run", "--out", "model.onnx")
    assert_plays_as("model.onnx", module)
    assert "samples.py" not in str(Path("model.onnx").read_bytes())
    command("export", "run:search=1", "--out", "agent.py")
    assert command("move", "agent.py", *POSITIONS) == command("move", "run:search=1", *POSITIONS)
    assert len(json.loads(command("play", "run", "--json", stdin="4\n"))["position"]) == 2


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.rows, self.out = nn.LSTM(12, 8, batch_first=True), nn.Linear(8, 1)

    def forward(self, boards):
        return self.out(self.rows(boards.permute(0, 3, 1, 2).flatten(2))[0]).squeeze()


def lazy():
    with warnings.catch_warnings(action="ignore"):
        old_style = nn.utils.weight_norm(nn.Linear(8, 7))
    return nn.Sequential(nn.LazyBatchNorm2d(), nn.Flatten(), nn.LazyLinear(8), nn.Tanh(), old_style)


@pytest.mark.parametrize("network", [Recurrent, lazy])
def test_modules_that_are_hard_to_copy_or_export_train_too(network):
    c4lab.train("normal", "run", GENETIC, network=network)
    module = network()
    module(planes(*POSITIONS))
    assert_plays_as("run", loaded(module, "run"))


def test_a_normalised_network_learns():
    settings = SHORT | {"budget.games": 6000, "series.games": 100, "compare.games": 400}
    assert c4lab.train("normal", "run", settings, network=normalised).diagnosis.beats_random > 0.8


def test_it_learns_in_train_mode_alone_and_even_from_one_board():
    modes = set()

    class Watched(nn.Sequential):
        def forward(self, boards):
            if not torch.compiler.is_compiling() and os.path.exists("run"):
                modes.add((self.training, torch.is_grad_enabled(), len(boards) == 1))
            return super().forward(boards)

    module = Watched(*normalised())
    settings = GENETIC | {"learner.update": "game", "budget.games": 80}
    c4lab.train("normal", "run", settings, network=module)
    # Each member is tried once on two boards, before it plays.
    assert modes - {(False, True, False)} == {
        (False, False, True),
        (False, False, False),
        (True, True, True),
        (True, True, False),
    }
    # A lost game is a lesson of one board, which leaves the statistics as they are.
    assert c4lab.train("normal", "program", settings, network=normalised).backend == "eigen"
    for folder in ("run", "program"):
        assert 0 < weights(folder)["buffer:1.num_batches_tracked"] < 40


def test_dropout_and_statistics_repeat_on_any_threads_and_after_a_resume(command):
    torch.manual_seed(5)
    before = torch.get_rng_state(), torch.get_num_threads()
    c4lab.train(
        "normal", "whole", GENETIC | {"budget.games": 400, "threads": 1}, network=normalised
    )
    assert torch.equal(before[0], torch.get_rng_state())
    assert before[1] == torch.get_num_threads()
    c4lab.train("normal", "parts", GENETIC | {"threads": 3}, network=normalised)
    assert not same_weights("whole", "parts")
    assert '"normalised" for network.module' in command("resume", "parts", status=2)
    c4lab.resume("parts", {"budget.games": 400}, network=normalised)
    assert same_weights("whole", "parts")


def test_evolution_leaves_buffers_alone():
    module = normalised().train()
    module(planes(*POSITIONS))
    settings = GENETIC | {
        "genetic.learn": False,
        "genetic.selection": "random",
        "budget.games": 1200,
    }
    settings |= {"genetic.mutation.kind": "gaussian", "genetic.mutation.rate": 1}
    settings |= {"genetic.crossover.rate": 0.5, "genetic.cull": 3}
    c4lab.train("normal", "run", settings, network=module)
    for name, tensor in loaded(normalised(), "run").state_dict().items():
        assert torch.equal(tensor, module.state_dict()[name]) == (
            name in dict(module.named_buffers())
        )


class WithTurn(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden, self.out = nn.Linear(85, 16), nn.Linear(16, 7)

    def forward(self, boards):
        turn = boards.sum((1, 2, 3))[:, None] % 2
        return self.out(self.hidden(torch.cat([boards.flatten(1), turn], 1)).relu())


@pytest.mark.parametrize("network", [perceptron, WithTurn])
def test_a_plain_perceptron_trains_on_eigen_as_it_would_on_pytorch(network):
    def reward(games):
        return games.results * games.rng.random((len(games), 42))

    for backend in ("auto", "torch"):
        settings = SHORT | {"backend": backend, "precision": "float32", "budget.games": 60}
        run = c4lab.train("normal", backend, settings, network=network, reward=reward)
        assert run.backend == backend.replace("auto", "eigen")
    for name, tensor in weights("auto").items():
        np.testing.assert_allclose(tensor, weights("torch")[name], atol=2e-4)
    c4lab.export("auto", "model.onnx")
    assert_plays_as("model.onnx", loaded(network(), "auto"))


@pytest.mark.parametrize("twist", [nn.ReLU6(), nn.Sequential(nn.ReLU(), nn.Dropout(0.01))])
def test_what_only_looks_like_a_perceptron_is_not_taken_for_one(twist):
    module = perceptron()
    module[2] = twist
    assert as_perceptron(module) is None
    c4lab.train("normal", "run", SHORT, network=module)
    assert_plays_as("run", loaded(module, "run"))


class Valued(nn.Module):
    def __init__(self, has_scores):
        super().__init__()
        self.has_scores = has_scores
        self.layers = nn.Sequential(nn.Flatten(), nn.Linear(84, 64), nn.ELU(), nn.Linear(64, 8))

    def forward(self, boards):
        outputs = self.layers(boards)
        return (
            (outputs[:, :7], outputs[:, 7:].tanh())
            if self.has_scores
            else outputs[:, 7:].tanh().squeeze()
        )


@pytest.mark.parametrize("learner", ["td", "alphazero"])
def test_a_module_with_a_value_learns_by_the_other_learners(learner):
    settings = SHORT | {"learner.kind": learner, "budget.games": 3000, "compare.games": 600}
    settings |= {"learner.search.simulations": 4} if learner == "alphazero" else {}
    run = c4lab.train("normal", "run", settings, network=lambda: Valued(learner == "alphazero"))
    assert run.diagnosis.against_earlier_self.elo_low > 30
    if learner == "td":
        assert c4lab.compare(run, loaded(Valued(False), "run"), 20).score == 0.5


def test_a_study_sets_a_module_against_a_built_in_network_and_reports(command):
    arms = {"mine": {"network.module": normalised}, "plain": {"network.hidden": [8]}}
    run = c4lab.experiment(SHORT | {"seeds": 2, "arms": arms}, "run")
    assert run.comparisons[0].seeds == 2
    assert "1.weight" in weights("run/mine")
    assert "hidden1.weight" in weights("run/plain")
    last = run.metrics("diagnosis").groupby(["seed", "arm"]).games.max()
    assert last.to_dict() == {(seed, arm): 200 for seed in (1, 2) for arm in arms}
    assert "mine" in command("status", "run")
    command("report", "run")


def test_a_run_starts_from_a_modules_model_only_with_that_module(command):
    c4lab.train("normal", "first", SHORT, network=normalised)
    still = GENETIC | {"network.from": "first", "genetic.learn": False, "genetic.mutation.rate": 0}
    c4lab.train("normal", "second", still, network=normalised)
    assert same_weights("first", "second")
    assert "pass it too" in command("train", "normal", "--set", "network.from=first", status=2)
    with pytest.raises(c4lab.InputError, match="not those of the network perceptron"):
        c4lab.train("normal", "third", still, network=perceptron)


def test_a_stored_run_of_a_module_goes_on(root):
    shutil.copytree(root / "tests/stored/module-v2", "run")
    before = weights("run")
    assert c4lab.resume("run", {"budget.games": 220}, network=normalised).games == 220
    assert weights("run")["buffer:1.num_batches_tracked"] == 11
    assert 0 < abs(weights("run")["8.weight"] - before["8.weight"]).max() < 0.02


class Branching(nn.Linear):
    def forward(self, boards):
        scores = super().forward(boards.flatten(1))
        return scores if boards.max() >= 0 else -scores


def test_with_an_onnxscript_that_does_not_fit_pytorch_the_older_exporter_serves(monkeypatch, capfd):
    export = torch.onnx.export

    def mismatched(*arguments, dynamo, **options):
        if dynamo:
            raise AttributeError("module 'onnx_ir' has no attribute 'schemas'")
        return export(*arguments, dynamo=False, **options)

    monkeypatch.setattr(torch.onnx, "export", mismatched)
    c4lab.train("normal", "run", SHORT, network=normalised)
    assert_plays_as("run", loaded(normalised(), "run"))
    with pytest.raises(c4lab.InputError, match="pip install --upgrade onnxscript"):
        c4lab.export(Attention(), "model.onnx")
    assert not capfd.readouterr().out
    with pytest.raises(c4lab.InputError, match=r"use torch\.where"):
        c4lab.export(Branching(84, 7), "model.onnx")


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (lambda: nn.Linear(84, 7), r"must take float32 boards of shape \(N, 2, 6, 7\)"),
        (lambda: perceptron()[:2], r"returned \(2, 32\)"),
        (lambda: "network", "not a torch.nn.Module"),
        (3, "must be callable"),
        (Valued, "use a lambda"),
        (lambda: perceptron().requires_grad_(False), "no parameters to learn"),
        (lambda: Valued(False), "this learner needs scores"),
        (lambda: Branching(84, 7), "use torch.where"),
        (
            lambda: nn.Sequential(perceptron(), nn.BatchNorm1d(7, track_running_stats=False)),
            "on that board alone",
        ),
    ],
)
def test_a_network_that_does_not_fit_is_refused_before_a_folder_is_made(network, cause):
    with pytest.raises(c4lab.InputError, match=cause):
        c4lab.train("normal", "run", SHORT, network=network)
    assert not os.listdir()
