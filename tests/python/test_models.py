"""Models as modules, and modules handed back."""

import copy
import pickle

import numpy as np
import pytest
import torch
from samples import SHORT, assert_plays_as, normalised, perceptron, planes
from torch import nn

import c4lab

GAMES = c4lab.play_games("lookahead", "lookahead", games=60, seed=1)
POSITIONS = [
    "".join(str(column + 1) for column in moves[:ply])
    for moves, length in zip(GAMES.moves, GAMES.lengths, strict=True)
    for ply in (length // 2, length - 1)
]


class BothHeads(nn.Module):
    def __init__(self, activation=nn.Tanh):
        super().__init__()
        self.trunk = nn.Sequential(nn.Flatten(), nn.Linear(84, 8), activation())
        self.scores, self.value = nn.Linear(8, 7), nn.Linear(8, 1)

    def forward(self, boards):
        hidden = self.trunk(boards)
        return self.scores(hidden), self.value(hidden).tanh()


def assert_evaluates_as(model, module):
    answers = c4lab.evaluate(model, POSITIONS).positions
    outputs = module(planes(*POSITIONS))
    heads = [key for key in ("scores", "value") if answers[0].get(key) is not None]
    for head, found in zip(
        heads, outputs if isinstance(outputs, tuple) else [outputs], strict=True
    ):
        wanted = np.array([answer[head] for answer in answers])
        np.testing.assert_allclose(found.detach().numpy(), wanted, rtol=0, atol=1e-5)


@pytest.mark.parametrize("learner", ["last-move", "td", "alphazero"])
@pytest.mark.parametrize("inputs", ["plain", "threats"])
@pytest.mark.parametrize("kind", ["perceptron", "residual", "patterns"])
def test_load_gives_the_outputs_of_evaluate(kind, inputs, learner):
    network = {"kind": kind, "inputs": inputs} | ({"channels": 4} if kind == "residual" else {})
    keys = SHORT | {"budget.games": 20, "learner.kind": learner, "network": network}
    c4lab.train(keys, "run", progress=False)
    module = c4lab.load("run")
    assert not module.training
    assert_evaluates_as("run", module)


def test_best_can_be_fine_tuned_and_handed_back():
    module = c4lab.load("best")
    assert_evaluates_as("best", module)
    optimiser = torch.optim.SGD(module.parameters(), 0.001)
    before = module(planes("4")).item()
    module(planes("4")).sum().backward()
    optimiser.step()
    assert module(planes("4")).item() < before
    c4lab.export(copy.deepcopy(module), "tuned.safetensors")
    assert_evaluates_as("tuned.safetensors", pickle.loads(pickle.dumps(module)))
    assert c4lab.compare(module, "lookahead", games=100).wins > 90


def test_a_loaded_model_trains_on_as_a_network():
    c4lab.train(SHORT, "first", progress=False)
    module = c4lab.load("first")
    c4lab.train(SHORT | {"learner.rate": 0}, "second", network=module, progress=False)
    assert_plays_as("second", module)


def test_an_edited_module_plays_as_it_now_is():
    c4lab.train(SHORT | {"network.inputs": "threats"}, "run", progress=False)
    edited = nn.Sequential(c4lab.load("run"), nn.Linear(7, 7))
    c4lab.export(edited, "edited.safetensors")
    assert_plays_as("edited.safetensors", edited)


def test_a_users_model_loads_into_its_class_and_no_other():
    c4lab.train(SHORT, "run", network=normalised, progress=False)
    module = c4lab.load("run", network=normalised)
    assert module[1].num_batches_tracked > 0
    assert_evaluates_as("run", module)

    def lookalike():
        other = normalised()
        other[7] = nn.Tanh()
        return other

    for network, words in [(None, "network=Net"), (perceptron, "absent"), (lookalike, "outputs")]:
        with pytest.raises(c4lab.InputError, match=words):
            c4lab.load("run", network=network)


def test_a_users_perceptron_loads_without_its_class():
    c4lab.train(SHORT, "run", network=perceptron, progress=False)
    assert_evaluates_as("run", c4lab.load("run"))


@pytest.mark.parametrize(("learner", "head"), [("last-move", 0), ("td", 1)])
def test_a_model_keeps_only_the_head_that_its_learner_trained(learner, head):
    c4lab.train(SHORT | {"learner.kind": learner}, "run", network=BothHeads, progress=False)
    c4lab.export("run", "run.onnx")
    module = c4lab.load("run", network=BothHeads)
    for model in ("run", "run.onnx"):
        assert_evaluates_as(model, lambda boards: module(boards)[head].squeeze(1))


def test_a_module_can_guide_a_search():
    module = c4lab.load("gauge")
    games = [
        c4lab.play_games(player, "lookahead", games=6, seed=2).moves
        for player in (c4lab.Player(module, search=30), "gauge:search=30", "gauge")
    ]
    assert (games[0] == games[1]).all()
    assert (games[0] != games[2]).any()


def test_a_network_of_three_planes_is_shown_its_wrapper():
    module = nn.Sequential(nn.Conv2d(3, 1, 1), nn.Flatten(), nn.Linear(42, 7))
    for use in (lambda: c4lab.rate(module), lambda: c4lab.train(SHORT, network=module)):
        with pytest.raises(c4lab.InputError, match="three planes"):
            use()


def test_a_layer_that_kaggle_lacks_is_named_before_training():
    run = c4lab.train(SHORT, network=lambda: BothHeads(nn.Mish), dry_run=True)
    assert any("Kaggle" in warning and "Mish" in warning for warning in run.warnings)
