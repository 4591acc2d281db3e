"""A user's module as a program of the lab's own back end, held to PyTorch."""

import random

import numpy as np
import pytest
import torch
from samples import SHORT, same_weights, weights
from torch import nn
from zoo import NETWORKS, WITH_DROPOUT, Of, alphazero, perceptron

import c4lab
from c4lab import networks
from c4lab._member import Member, weights_of
from c4lab._recording import as_program


@pytest.mark.parametrize("name", NETWORKS)
def test_a_program_gives_pytorchs_gradients_buffers_and_outputs(name):
    """From large weights, which reach the flat ends of activations."""
    module = networks.build(NETWORKS[name], 0)
    program, objection = as_program(module)
    assert objection == ""
    rng, start = np.random.default_rng(1), weights_of(module)
    for key, array in start.items():
        if not key.startswith("buffer:"):
            array += rng.normal(0, 0.15, array.shape).astype(np.float32)
    found, wanted = program.trials(Member(module, None, None, False), start)
    largest = max(np.abs(gradient).max() for gradient in wanted[0].values())
    assert largest > 1e-3
    for ours, theirs, size in ((found[0], wanted[0], largest), (found[1], wanted[1], 1)):
        assert ours.keys() == theirs.keys()
        for key in theirs:
            np.testing.assert_allclose(ours[key], theirs[key], 1e-4, 1e-4 * size, err_msg=key)
    np.testing.assert_allclose(found[2], wanted[2], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("learner", ["last-move", "td"])
def test_a_run_learns_what_the_module_does_on_pytorch(tmp_path, learner):
    """Batch norm must see a lesson's shards as one. One of the heads stays untrained."""
    settings = SHORT | {"learner.kind": learner, "precision": "float32", "learner.rate": 0.01}
    settings |= {"learner.adam.epsilon": 0.1, "series.games": 60, "budget.games": 120}
    for backend in ("eigen", "torch"):
        c4lab.train(
            "normal", tmp_path / backend, settings | {"backend": backend}, network=alphazero
        )
    ours, theirs = weights(tmp_path / "eigen"), weights(tmp_path / "torch")
    assert ours["buffer:stem.1.num_batches_tracked"] == 2
    assert np.abs(ours["stem.1.bias"]).max() > 3e-5
    for name in theirs:
        np.testing.assert_allclose(ours[name], theirs[name], rtol=1e-4, atol=3e-6, err_msg=name)


@pytest.mark.parametrize("name", ["counting discs", "shared by two kinds of step"])
def test_an_update_in_whole_numbers_is_close_to_one_in_floats(tmp_path, name):
    torch.manual_seed(0)
    module = NETWORKS[name]()
    settings = SHORT | {"series.games": 200, "learner.explore": 1, "learner.adam.epsilon": 1}
    for precision in ("int16", "float32"):
        own = settings | {"precision": precision, "learner.rate": 1}
        c4lab.train("normal", tmp_path / precision, own, network=module)
    rounded, exact = weights(tmp_path / "int16"), weights(tmp_path / "float32")
    for key, first in weights_of(module).items():
        gap, change = (np.linalg.norm(exact[key] - x) for x in (rounded[key], first))
        assert gap < 0.02 * change, key


def test_any_threads_and_a_resume_give_the_same_weights(tmp_path):
    def network():
        return perceptron(nn.BatchNorm1d, lambda _: nn.GELU(), lambda _: nn.Dropout(), width=72)

    settings = SHORT | {"series.games": 100, "budget.games": 600}
    run = c4lab.train("normal", tmp_path / "one", settings | {"threads": 1}, network=network)
    assert (run.backend, run.precision) == ("eigen", "int16")
    c4lab.train(
        "normal",
        tmp_path / "three",
        settings | {"threads": 3, "budget.games": 300},
        network=network,
    )
    c4lab.resume(tmp_path / "three", {"budget.games": 600}, network=network)
    assert same_weights(tmp_path / "one", tmp_path / "three")


@pytest.mark.parametrize("name", WITH_DROPOUT)
def test_a_module_with_dropout_becomes_a_program(name):
    assert as_program(networks.build(WITH_DROPOUT[name], 0))[1] == ""


def test_dropout_drops_its_share_and_scales_the_rest():
    """Each gain's gradient is the mean of its masks over the boards, times one common number."""

    def network(share):
        def forward(m, x):
            ones = 1 + 0 * x.flatten(1)[:, :1].expand(-1, 4000)
            return (m.drop(ones) * m.gains).sum(1).tanh()

        return Of(forward, drop=nn.Dropout(share), gains=nn.Parameter(torch.zeros(4000)))

    def gradient(share):
        module = networks.build(network(share), 0)
        member = Member(module, None, None, False)
        return as_program(module)[0].trials(member, weights_of(module))[0][0]["gains"]

    whole, fifth, half = gradient(0), gradient(0.2), gradient(0.5)
    for found in (fifth, half):
        assert found.mean() == pytest.approx(whole.mean(), abs=4 * found.std() / 4000**0.5)
    # A mask's variance is share / (1 - share).
    assert half.var() / fifth.var() == pytest.approx(4, rel=0.15)


class Counting(nn.Linear):
    calls = 0

    def forward(self, x):
        self.calls += 1
        return super().forward(x) * (2 if self.calls > 1000 else 1)


class StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(_, x):
        return x.clamp(-0.01, 0.01)

    @staticmethod
    def backward(_, gradient):
        return gradient


def noting(notes):
    class Noting(nn.Module):
        def forward(self, x):
            if len(x) > 200:
                notes.append(len(x))
            return x

    return Noting()


def hooked(width):
    layer = nn.Linear(width, width)
    layer.register_forward_hook(lambda *_: None)
    return layer


def between(forward):
    return lambda _: Of(forward)


@pytest.mark.parametrize(
    ("layer", "words"),
    [
        (lambda n: Counting(n, n), "changes Python's variables"),
        (lambda _: noting([]), "notes outside itself"),
        (between(lambda m, x: nn.functional.dropout(x)), "random numbers in play"),
        (hooked, "has hooks"),
        (between(lambda m, x: x if random.random() < 0.999 else -x), "Python's random numbers"),
        (between(lambda m, x: x + torch.randn_like(x) if m.training else x), "randn_like"),
        (between(lambda m, x: x - x.mean(0) if m.training else x), "mixes the boards"),
        (between(lambda m, x: x / len(x) if m.training else x), "from one call to the next"),
        (between(lambda m, x: x / x.max().item() if m.training else x), "mixes the boards"),
        (between(lambda m, x: StraightThrough.apply(x)), "outputs and gradients"),
        (between(lambda m, x: x + x.detach()), "outputs and gradients"),
        (between(lambda m, x: x.sort(1).values), "operator sort"),
        (lambda n: nn.utils.parametrizations.weight_norm(nn.Linear(n, n)), "weight"),
    ],
)
def test_what_a_program_cannot_do_is_named(layer, words):
    program, objection = as_program(networks.build(perceptron(layer), 0))
    assert program is None
    assert words in objection


def test_such_a_module_trains_on_pytorch_and_the_run_says_why(tmp_path, capsys):
    network = perceptron(between(lambda m, x: x + x.detach()))
    assert c4lab.train("normal", tmp_path / "run", SHORT, network=network).backend == "torch"
    assert "eigen cannot train this network, because its operators" in capsys.readouterr().err
    with pytest.raises(c4lab.InputError, match="eigen cannot train this network"):
        c4lab.train("normal", tmp_path / "other", SHORT | {"backend": "eigen"}, network=network)
