"""A user's torch.nn.Module: checked, and handed to a call."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from . import _core
from ._boards import core, on, require_current
from ._chance import Chance, seeded
from ._member import Floats, Member, Weights, copy_of, refusal_of_boards, tensors_of, weights_of
from ._names import name_of, name_with_digest
from ._recording import as_program
from ._tracing import are_close, as_graph, as_perceptron, outputs_of, plays_as, samples


def build(
    network: Callable[[], torch.nn.Module], seed: int, chance: Chance | None = None
) -> torch.nn.Module:
    """On the CPU, in float32 and in eval mode, having run once, which a lazy layer needs."""
    with chance.seeded(seed) if chance else seeded(seed):
        try:
            made = network if isinstance(network, torch.nn.Module) else network()
        except TypeError as error:
            raise _core.InputError(
                f"{error}. The network is called with no arguments; to give some, use a lambda"
            ) from error
        if not isinstance(made, torch.nn.Module):
            raise _core.InputError(f"{name_of(network)} made {made!r:.60}, not a torch.nn.Module")
        for part in made.modules():
            require_current(part)
        module = copy_of(made).cpu().float().eval()
        try:
            outputs_of(module, torch.zeros(2, *core.board_shape))
        except _core.InputError:
            raise
        except Exception as error:
            raise refusal_of_boards(module, error) from error
    return module


def _describe(
    module: torch.nn.Module, known: _core.Architecture | None = None
) -> _core.Architecture:
    """Tracing takes seconds, so it tries first what is `known`, and what a loaded model was."""
    outputs = outputs_of(module)
    if np.isnan(outputs).any() or np.abs(outputs[:, -1]).max() > 1:
        raise _core.InputError(
            "the network's scores must be numbers, and its value from -1 to 1, as after tanh"
        )
    if not all(are_close(outputs_of(module, samples()[5:end]), outputs[5:end]) for end in (8, 6)):
        raise _core.InputError(
            "in eval mode, the network's output for a board must depend on that board alone. Look "
            "for dropout that ignores `self.training`, or batch norm without running statistics"
        )
    for architecture in (getattr(module, "architecture", None), known):
        if isinstance(architecture, core.Architecture) and plays_as(architecture, module):
            return architecture
    return as_perceptron(module) or as_graph(module)


def _uses_chance(module: torch.nn.Module) -> bool:
    with seeded(0), (chance := Chance()).seeded(0):
        outputs_of(copy_of(module).train())
    return chance.is_used


def _sample_answers(module: torch.nn.Module) -> list[Floats]:
    """In play and in learning. Its own weights do not count, since a checkpoint replaces them."""
    trial, rng = copy_of(module), np.random.default_rng(0)
    with seeded(0), torch.no_grad():
        for tensor in tensors_of(trial).values():
            if tensor.requires_grad:
                size = tensor[0].numel() if tensor.dim() > 1 else 10
                tensor.copy_(torch.tensor(rng.normal(0, size**-0.5, tuple(tensor.shape))))
            else:
                tensor.fill_(1)
        return [outputs_of(trial.train(is_learning)) for is_learning in (False, True)]


def _rehearse(member: Member, weights: Weights) -> None:
    """One update, so that no arm's clock pays for what PyTorch sets up on first use."""
    planes = core.sample_planes()
    member.load(weights, 0, {}, {})
    member.forward(planes, 0)
    member.backward(np.ones(planes.shape[::3], np.float32), np.ones(len(planes), np.float32))
    member.update(0, 0.9, 0.999, 1e-8)


def add_trainable(context: _core.Context, network: Callable[[], torch.nn.Module]) -> str:
    module, chance = build(network, 0), Chance(is_used=True)
    if not any(parameter.requires_grad for parameter in module.parameters()):
        raise _core.InputError(f"the network {name_of(network)} has no parameters to learn")
    architecture = _describe(module)
    make_member = functools.partial(Member, module, chance if _uses_chance(module) else None)
    own_weights = weights_of(module)
    _rehearse(make_member(None, False), own_weights)
    if objection := architecture.objection_of_an_agent(own_weights):
        context.warn(f"{name_of(network)} can train, but not be exported for Kaggle: {objection}.")
    shapes = {name: array.shape for name, array in own_weights.items()}

    @on(core.board)
    def first_weights(seed: int) -> Weights:
        weights = weights_of(build(network, seed, chance))
        if {name: array.shape for name, array in weights.items()} != shapes:
            raise _core.InputError(f"{name_of(network)} must make the same layers each time")
        return weights

    name = name_with_digest("network", network, lambda: _sample_answers(module))
    program, objection = (None, "") if architecture.layers else as_program(module)
    return context.add_network(name, architecture, first_weights, make_member, program, objection)


def as_model(
    trained: Any, known: _core.Architecture | None = None
) -> tuple[_core.Architecture, Weights]:
    """What plays as the module does now, without its code."""
    module = build(trained, 0)
    weights = weights_of(module)
    if not all(
        np.isfinite(weights[name]).all()
        for name, x in tensors_of(module).items()
        if x.requires_grad
    ):
        raise _core.InputError(f"{name_of(trained)} has diverged: some weights are not finite")
    return _describe(module, known), weights
