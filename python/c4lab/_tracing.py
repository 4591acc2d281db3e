"""From a torch.nn.Module to an architecture that plays without it."""

import contextlib
import io
import itertools
import logging
import math
import shlex
import sys
import threading
import warnings
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np
import torch

from . import _core
from ._boards import core
from ._chance import seeded
from ._member import Floats, as_array, copy_of, heads_of, tensors_of, weights_of


def samples() -> torch.Tensor:
    """A new copy of some fixed boards."""
    return torch.from_numpy(core.sample_planes())


def outputs_of(module: torch.nn.Module, given: torch.Tensor | None = None) -> Floats:
    """The scores and then a value for each board, with zeros for a head that it lacks."""
    boards = samples() if given is None else given.clone()
    scores, value = heads_of(module, boards)
    outputs = np.zeros((len(boards), core.board_shape[-1] + 1), np.float32)
    outputs[:, :-1] = 0 if scores is None else as_array(scores)
    outputs[:, -1] = 0 if value is None else as_array(value)
    return outputs


def are_close(found: Floats, wanted: Floats) -> bool:
    size = np.abs(wanted[np.abs(wanted) < 1e8]).max(initial=1e-3)  # but for masked columns
    return np.allclose(found, wanted, rtol=1e-3, atol=1e-3 * size)


def _is_relu_chain(module: torch.nn.Module, names: list[str], scale: float) -> bool:
    """Whether its outputs and gradients are a chain's. Large weights would show a clamp."""
    trial = copy_of(module)
    parameters = list(trial.parameters())
    for parameter in parameters:
        torch.nn.init.normal_(parameter, std=scale)
    layers = [trial.get_submodule(name) for name in names]
    turn = samples().sum((1, 2, 3))[:, None] % 2
    chain = torch.cat([samples().flatten(1), turn], 1)[
        :, : layers[0].get_parameter("weight").shape[1]
    ]
    for i, layer in enumerate(layers):
        weight, bias = layer.get_parameter("weight"), layer.get_parameter("bias")
        chain = torch.nn.functional.linear(chain.relu() if i else chain, weight, bias)

    def with_gradients(scores: torch.Tensor) -> list[torch.Tensor]:
        return [scores, *torch.autograd.grad(scores.square().sum(), parameters)]

    wanted = with_gradients(chain)
    for is_learning in (True, False):
        scores, value = heads_of(trial.train(is_learning), samples())
        if (
            scores is None
            or value is not None
            or not all(map(torch.equal, with_gradients(scores), wanted))
        ):
            return False
    return True


def as_perceptron(module: torch.nn.Module) -> _core.Architecture | None:
    """Linear layers with ReLU between them can train on the lab's own back end, which is faster."""
    layers = {name: x for name, x in module.named_modules() if type(x) is torch.nn.Linear}
    expected = {f"{name}.{part}" for name in layers for part in ("weight", "bias")}
    if len(layers) < 2 or tensors_of(module).keys() != expected:
        return None
    has_turn = next(iter(layers.values())).in_features == math.prod(core.board_shape) + 1
    # These errors say that the layers do not fit together as a chain.
    with contextlib.suppress(RuntimeError, _core.InputError), seeded(0):
        if all(_is_relu_chain(module, list(layers), scale) for scale in (0.1, 10)):
            widths = [(name, layer.out_features) for name, layer in layers.items()]
            architecture = core.Architecture.perceptron(widths, has_turn)
            return architecture if plays_as(architecture, module) else None
    return None


class _MutedForThisThread:
    def __init__(self, stream: Any) -> None:
        self._streams = {threading.get_ident(): io.StringIO(), None: stream}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._streams.get(threading.get_ident(), self._streams[None]), name)


@contextlib.contextmanager
def _exporting() -> Iterator[None]:
    """Quietly, and with no effect on what other threads train.

    An exporter resets the shared generators, and would switch off the fast convolutions.
    """
    with (
        seeded(0),
        mock.patch.object(torch.backends.mkldnn, "set_flags"),
        mock.patch.object(torch.backends.nnpack, "set_flags"),
        _quietly(),
    ):
        yield


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    log = logging.getLogger("torch")
    children = [logging.getLogger(name) for name in ("torch.onnx", "torch.export", "torch.fx")]
    levels = {logger: logger.level for logger in (log, *children)}
    try:
        for logger in levels:
            logger.setLevel(logging.CRITICAL)
        with warnings.catch_warnings(), mock.patch("sys.stderr", _MutedForThisThread(sys.stderr)):
            warnings.simplefilter("ignore")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _example(takes_batches: bool) -> torch.Tensor:
    return samples()[10 : 13 if takes_batches else 11].clone()


def _exported(module: torch.nn.Module, takes_batches: bool) -> bytes:
    """Its tensors become inputs, so that one graph serves for all weights."""
    from onnx import helper

    example = _example(takes_batches)
    shapes = ({0: torch.export.Dim.DYNAMIC},) if takes_batches else None
    with _exporting():
        program = torch.onnx.export(
            module, (example,), dynamo=True, dynamic_shapes=shapes, optimize=False, verbose=False
        )
    assert program is not None
    file = program.model_proto
    graph = file.graph
    own_names = {id(x): n.removeprefix(_core.buffer_prefix) for n, x in tensors_of(module).items()}
    # A tensor that two layers share has two names.
    names = {alias: own_names.get(id(x)) for alias, x in module.state_dict(keep_vars=True).items()}
    for constant in list(graph.initializer):
        if name := names.get(constant.name):
            if all(given.name != name for given in graph.input):
                graph.input.append(
                    helper.make_tensor_value_info(name, constant.data_type, constant.dims)
                )
            if name != constant.name:
                graph.node.insert(0, helper.make_node("Identity", [name], [constant.name]))
            graph.initializer.remove(constant)
    del graph.value_info[:]
    # The exporter's notes quote the user's source and its paths.
    for part in (file, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del part.metadata_props[:]
    return bytes(file.SerializeToString())


def _traced(module: torch.nn.Module, takes_batches: bool) -> bytes:
    """By PyTorch's older exporter, which alone takes recurrent layers and TorchScript."""
    file: Any = io.BytesIO()
    # On a failure it would print the whole graph, whatever it is told.
    with _exporting(), mock.patch.object(torch._C, "_jit_onnx_log", create=True):
        torch.onnx.export(
            module,
            (_example(takes_batches),),
            file,
            dynamo=False,
            export_params=False,
            keep_initializers_as_inputs=True,  # or tensors that start equal would become one
            do_constant_folding=False,
            input_names=["boards.in"],
            dynamic_axes={"boards.in": {0: "batch"}} if takes_batches else None,
        )
    return bytes(file.getvalue())


def plays_as(architecture: _core.Architecture, module: torch.nn.Module) -> bool:
    """With other weights than it was traced with, too."""
    heads = tuple(head is not None for head in heads_of(module, samples()[:2]))
    if architecture.heads() != heads or not architecture.takes(weights_of(module)):
        return False
    nudged = copy_of(module)
    with seeded(0), torch.no_grad():
        for parameter in nudged.parameters():
            parameter.add_(0.02 * parameter.requires_grad * torch.randn_like(parameter))
    return all(
        are_close(architecture.outputs_for_samples(weights_of(one)), outputs_of(one))
        for one in (module, nudged)
    )


def _branches_on_a_value(module: torch.nn.Module) -> bool:
    try:
        with _exporting():
            torch.export.export(module, (_example(takes_batches=False),))
    except Exception as error:
        return "data-dependent" in str(error)
    return False


def _in_words(cause: BaseException) -> str:
    words = (str(cause).strip() or repr(cause)).splitlines()[0][:300]
    if isinstance(cause, AttributeError | ImportError):
        return (
            f"PyTorch's exporter does not work with this onnxscript ({words}). Run "
            f"`{shlex.quote(sys.executable)} -m pip install --upgrade onnxscript onnx-ir`"
        )
    return words


def as_graph(module: torch.nn.Module) -> _core.Architecture:
    causes: list[BaseException] = []
    # Code such as len(boards) ties a graph to one size of batch.
    for takes_batches, export in itertools.product((True, False), (_exported, _traced)):
        try:
            graph = core.Architecture.graph(export(module, takes_batches), weights_of(module))
            if plays_as(graph, module):
                return graph
            causes.append(ValueError("its graph gives other outputs than it does"))
        except Exception as error:
            causes.append(error.__cause__ or error)
        # The older exporter would keep only one branch.
        if len(causes) == 1 and _branches_on_a_value(module):
            causes = [ValueError("it has an `if` on a tensor's value; use torch.where for that")]
            break
    raise _core.InputError(
        "a saved model plays from an ONNX graph, and the network cannot be made into one: "
        + _in_words(causes[0])
    ) from causes[0]
