"""PyTorch's global settings change nothing that c4lab does, and c4lab changes none of them."""

import contextlib
import inspect
import subprocess
import sys
import threading

import pytest
import torch
from samples import SHORT, perceptron, same_weights
from torch import nn

import c4lab


def settings():
    import torch

    def read(getter, *arguments):
        try:
            return getter(*arguments)
        except RuntimeError:
            return "the old and the new switches disagree"

    backends = torch.backends
    precisions = [backends, backends.cuda.matmul, backends.cudnn, backends.cudnn.conv]
    precisions += [backends.cudnn.rnn, backends.mkldnn.matmul, backends.mkldnn.conv]
    return [
        *(each.fp32_precision for each in precisions),
        read(torch.get_float32_matmul_precision),
        read(getattr, backends.cudnn, "allow_tf32"),
        backends.cuda.matmul.allow_bf16_reduced_precision_reduction,
        torch.get_default_dtype(),
        torch.get_default_device(),
        torch.get_deterministic_debug_mode(),
        torch.get_num_threads(),
        torch.is_anomaly_enabled(),
        torch.is_grad_enabled(),
    ]


class WithAConstant(nn.Module):
    """Its products are large enough for PyTorch to round them, if it may."""

    def __init__(self):
        super().__init__()
        self.look, self.out = nn.Conv2d(2, 16, 3), nn.Linear(320, 7)

    def forward(self, boards):
        return self.out(self.look(boards + torch.ones(7) / 3).flatten(1).tanh())


def train_in_every_way(folder):
    small = SHORT | {"budget.games": 80, "compare.games": 2, "network.hidden": [64]}
    evolved = {"trainer": "genetic", "genetic.population": 4, "backend": "stacked"}
    searching = {"learner.kind": "alphazero", "learner.search.simulations": 2, "backend": "torch"}
    c4lab.train("normal", f"{folder}/stacked", small | evolved, progress=False)
    c4lab.train("normal", f"{folder}/torch", small | searching, progress=False)
    del small["network.hidden"]
    c4lab.train("normal", f"{folder}/module", small, network=WithAConstant, progress=False)


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    folder = tmp_path_factory.mktemp("usual")
    train_in_every_way(folder)
    return folder


@pytest.fixture
def _undone_afterwards():
    threads = torch.get_num_threads()
    yield
    torch.backends.fp32_precision = "none"
    torch.backends.cudnn.allow_tf32 = True
    torch.set_float32_matmul_precision("highest")
    torch.set_default_dtype(torch.float32)
    torch.use_deterministic_algorithms(False)
    torch.autograd.set_detect_anomaly(False)
    torch.set_num_threads(threads)


def the_old_way():
    torch.set_float32_matmul_precision("medium")
    torch.set_default_dtype(torch.float64)
    torch.use_deterministic_algorithms(True)
    torch.set_num_threads(3)
    return [torch.inference_mode(), torch.autocast("cpu")]


def the_new_way():
    torch.backends.fp32_precision = "bf16"
    torch.backends.cuda.matmul.fp32_precision = "tf32"
    torch.backends.cudnn.conv.fp32_precision = "ieee"
    torch.set_default_dtype(torch.bfloat16)
    torch.autograd.set_detect_anomaly(True)
    return [torch.no_grad(), torch.device("meta")]


@pytest.mark.usefixtures("_undone_afterwards")
@pytest.mark.parametrize("change", [the_old_way, the_new_way])
def test_any_settings_give_the_same_weights_and_are_left_as_they_were(change, usual):
    with contextlib.ExitStack() as modes:
        for mode in change():
            modes.enter_context(mode)
        before = settings()
        train_in_every_way("changed")
        assert settings() == before
    for way in ("stacked", "torch", "module"):
        assert same_weights(f"changed/{way}", usual / way), way


@pytest.mark.usefixtures("_undone_afterwards")
def test_players_work_in_the_users_default_type():
    torch.set_default_dtype(torch.float64)
    module = perceptron()

    def function(boards):
        is_full = torch.Tensor(boards)[:, :, 0].any(1)
        return module(torch.Tensor(boards)).masked_fill(is_full, -torch.inf).argmax(1)

    results = [c4lab.compare(player, "random", 50) for player in (module, function)]
    assert results[0].wins == results[1].wins > 0
    assert module[1].weight.dtype == torch.float64


@pytest.mark.usefixtures("_undone_afterwards")
def test_calls_that_overlap_hold_the_settings_until_the_last_has_ended():
    torch.set_float32_matmul_precision("high")
    torch.set_num_threads(3)
    before, seen = settings(), set()
    has_begun, may_end = threading.Event(), threading.Event()

    def waits(boards):
        has_begun.set()
        may_end.wait()
        seen.add(torch.get_float32_matmul_precision())
        return boards[:, :, 0].any(1).argmin(1)

    other = threading.Thread(
        target=c4lab.compare, args=(c4lab.Player(waits, timeout=600), "random", 2)
    )

    def starts_the_other(boards):
        if not has_begun.is_set():
            other.start()
            has_begun.wait()
        return boards[:, :, 0].any(1).argmin(1)

    c4lab.compare(c4lab.Player(starts_the_other, timeout=600), "random", 2, threads=1)
    may_end.set()
    other.join()
    assert seen == {"highest"}
    assert settings() == before


def test_a_pytorch_that_is_imported_after_a_call_is_as_new():
    def settings_after(first):
        script = f"{first}\n{inspect.getsource(settings)}\nprint(settings())"
        return subprocess.check_output([sys.executable, "-c", script], text=True)

    call = f"import c4lab; c4lab.train('normal', 'run', {SHORT | {'backend': 'stacked'}})"
    assert settings_after(call) == settings_after("")
