"""From a torch.nn.Module to a program that trains without it, and so without the interpreter.

The module runs on a few boards while its operators are recorded. The program is used only if it
then gives the module's own gradients, buffers and outputs.
"""

import dataclasses
import inspect
import pickle
import random
import types
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from . import _core
from ._chance import seeded
from ._member import Member, copy_of, heads_of, tensors_of, weights_of
from ._operators import COMPOSITES, INDICES, MOVES, RULES
from ._program import (
    Array,
    Route,
    UnsupportedError,
    is_constant,
    program_of,
    route_to,
    with_positions,
)
from ._steps import Steps
from ._tracing import are_close, samples

_UNKNOWN = -1  # the tag of a result that no step computes
_MOST_STEPS = 5000
_HOOKS = ("_forward_hooks", "_forward_pre_hooks", "_backward_hooks", "_backward_pre_hooks")
_FACTORIES = ("empty", "full", "new_", "ones", "zero", "fill")


def _name_of(operator: Any) -> str:
    return str(operator.overloadpacket.__name__)


def _arguments(operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    schema = operator._schema.arguments
    given = dict(zip((x.name for x in schema), args, strict=False))
    return {x.name: x.default_value for x in schema} | given | kwargs


class _WithoutChance(TorchDispatchMode):
    """Dropout's draws become their mean, so that two ways to compute can be compared."""

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if _name_of(func) == "bernoulli_":
            return args[0].fill_(_arguments(func, args, kwargs or {})["p"])
        if torch.Tag.nondeterministic_seeded in func.tags and "attention" not in _name_of(func):
            raise UnsupportedError(f"it draws random numbers with {_name_of(func)}")
        return func(*args, **kwargs or {})


class _WithoutRangeChecks(torch.overrides.TorchFunctionMode):
    """`one_hot` would look at the whole batch for its largest number."""

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if func is nn.functional.one_hot:
            given = dict(zip(("input", "num_classes"), args, strict=False)) | (kwargs or {})
            if given.get("num_classes", -1) > 0:
                return (given["input"][..., None] == torch.arange(given["num_classes"])).long()
        return func(*args, **kwargs or {})


class _Recorder(TorchDispatchMode):
    """Each tensor's memory has a shadow that holds its tags, so views need no attention."""

    def __init__(self, steps: Steps) -> None:
        super().__init__()
        self._steps = steps
        self._shadows: dict[int, tuple[Tensor, Tensor]] = {}  # a tensor keeps its address in use
        self._likes: dict[int, Tensor] = {}  # the tags that an empty tensor was modelled on
        self._counter: Tensor | None = None
        self._kept: set[int] = set()  # the module's own tensors

    def keep(self, tensor: Tensor, tags: Tensor) -> None:
        self.tag(tensor, tags)
        self._kept.add(tensor.untyped_storage().data_ptr())

    def tag(self, tensor: Tensor, tags: Tensor) -> None:
        is_broadcast = tags.numel() != tensor.numel()
        if is_broadcast and tags.dim() and tags.dim() != tensor.dim():
            raise UnsupportedError("one of its operators has an unusual setting")
        self._shadow(tensor).copy_(
            tags.clone() if is_broadcast else tags.reshape(tensor.shape).clone()
        )

    def tags(self, tensor: Tensor) -> Tensor:
        tags = self._shadow(tensor)
        if (tags == _UNKNOWN).any():
            raise UnsupportedError("it uses the places of maxima, or the like")
        return with_positions(tags)

    def _is_known(self, tensor: Tensor) -> bool:
        return tensor.untyped_storage().data_ptr() in self._shadows

    def _shadow(self, tensor: Tensor) -> Tensor:
        memory = tensor.untyped_storage()
        if not self._is_known(tensor):
            size = memory.nbytes() // tensor.element_size()
            self._shadows[memory.data_ptr()] = tensor, torch.zeros(size, dtype=torch.int64)
        shadow = self._shadows[memory.data_ptr()][1]
        return shadow.as_strided(tensor.shape, tensor.stride(), tensor.storage_offset())

    def _meet(self, tensor: Tensor) -> None:
        """One that was not computed here is a constant."""
        if not self._is_known(tensor):
            whole = torch.empty(0, dtype=tensor.dtype).set_(tensor.untyped_storage())
            self.tag(whole, self._steps.constant(whole))

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        name = _name_of(func)
        with self:  # some that may give a view, or else a copy, are made of simpler ones
            if func.is_view and (result := func.decompose(*args, **kwargs)) is not NotImplemented:
                return result
        inputs = [x for x in tree_leaves((args, kwargs)) if isinstance(x, Tensor)]
        for tensor in inputs:
            self._meet(tensor)
        if (
            func.is_view
            or torch.Tag.inplace_view in func.tags
            or name.startswith(("_unsafe_view", "unsafe_"))
        ):
            return func(*args, **kwargs)
        if len(self._steps.steps) > _MOST_STEPS:
            raise UnsupportedError(f"it takes over {_MOST_STEPS:,} steps")
        named = _arguments(func, args, kwargs)
        if func._schema.is_mutable and args[0].untyped_storage().data_ptr() in self._kept:
            return self._count(func, named)
        is_made = name.startswith(_FACTORIES) and not torch.is_tensor(named.get("value"))
        if name != "bernoulli_" and (is_made or all(is_constant(self._shadow(x)) for x in inputs)):
            return self._constants(func, args, kwargs)
        tags = self._tags_of(func, args, kwargs, named)
        result = func(*args, **kwargs)
        outputs = [x for x in tree_leaves(result) if isinstance(x, Tensor)]
        if not outputs:
            raise UnsupportedError("it turns a tensor into a Python value")
        for i, output in enumerate(outputs):
            self.tag(output, tags[i] if i < len(tags) else torch.tensor(_UNKNOWN))
        return result

    def _constants(self, func: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        result = func(*args, **kwargs)
        for output in (x for x in tree_leaves(result) if isinstance(x, Tensor)):
            if "empty" in _name_of(func):
                output.zero_()
                if args and isinstance(args[0], Tensor):
                    self._likes[output.untyped_storage().data_ptr()] = self.tags(args[0])
            self.tag(output, self._steps.constant(output))
        return result

    def _count(self, func: Any, named: dict[str, Any]) -> Tensor:
        """Batch norm counts its lessons just before it runs."""
        counter: Tensor = named.get("self")  # type: ignore[assignment]
        if _name_of(func) != "add_" or counter.dtype != torch.int64 or self._counter is not None:
            raise UnsupportedError("it changes its own tensors")
        self._counter = self.tags(counter)
        return counter

    def _chance(self, out: Tensor, share: float) -> Tensor:
        """Dropout draws for each number of its input, or for each of the first two dimensions."""
        like = self._likes.get(out.untyped_storage().data_ptr())
        if like is None or like.dim() != out.dim() or isinstance(share, Tensor):
            raise UnsupportedError("it draws random numbers other than dropout's")
        return self._steps.chance(like[tuple(map(slice, out.shape))], share)

    def _tags_of(
        self, func: Any, args: Sequence[Any], kwargs: dict[str, Any], named: dict[str, Any]
    ) -> list[Tensor]:
        """Of its results, before it has run."""
        name, steps = _name_of(func).removesuffix("_"), self._steps
        indices = [x for key in INDICES for x in tree_leaves(named.get(key)) if torch.is_tensor(x)]
        is_move = name in MOVES and all(is_constant(self.tags(x)) for x in indices)
        tagged = {
            key: x if is_move and key in INDICES else tree_map_only(Tensor, self.tags, x)
            for key, x in named.items()
        }
        a = types.SimpleNamespace(**tagged)
        if is_move:
            if name == "constant_pad_nd":
                tagged["value"] = int(steps.constant(a.value))
            return [with_positions(func(**tagged))]
        if name == "bernoulli":
            return [self._chance(named["self"], a.p)]
        if name == "copy":
            return [steps.converted(a.src, named["src"].dtype, args[0].dtype).expand(a.self.shape)]
        if name in ("_to_copy", "convert_element_type"):
            old = args[0].dtype
            return [steps.converted(self.tags(args[0]), old, a.dtype or old)]
        if name == "native_batch_norm":
            counter, self._counter = self._counter, None
            arrays = a.running_mean, a.running_var, counter, a.weight, a.bias
            if a.running_mean is not None or not a.training:
                return [steps.batch_norm(a.input, arrays, a.training, a.eps, a.momentum)]
        if name in RULES and func.namespace == "aten":
            return [RULES[name](steps, a)]
        return [self.tags(x) for x in tree_leaves(self._by_others(func, args, kwargs, named))]

    def _by_others(
        self, func: Any, args: Sequence[Any], kwargs: dict[str, Any], named: dict[str, Any]
    ) -> Any:
        name = _name_of(func).removesuffix("_")
        with self:
            if name in COMPOSITES:
                return COMPOSITES[name](types.SimpleNamespace(**named))
            if func.namespace == "prims" and hasattr(torch.ops.aten, name):
                return getattr(torch.ops.aten, name)(*args, **kwargs)
            if name == "native_batch_norm":  # with no running statistics, as instance norm has it
                return _instance_norm(types.SimpleNamespace(**named))
            if name != _name_of(func):
                return getattr(torch.ops.aten, name)(*args, **kwargs)
            if (result := func.decompose(*args, **kwargs)) is not NotImplemented:
                return result
            if func in decomposition_table:
                return decomposition_table[func](*args, **kwargs)
        raise UnsupportedError(f"it has the operator {name}")


def _instance_norm(a: Any) -> Tensor:
    turned = a.input.transpose(0, 1)
    out = nn.functional.layer_norm(turned, turned.shape[1:], eps=a.eps).movedim(0, -1)
    out = out if a.weight is None else out * a.weight
    return (out if a.bias is None else out + a.bias).movedim(-1, 1)


def _python_state(module: nn.Module) -> list[Any]:
    """What a program could not go on changing: attributes, and variables that `forward` names."""
    state: list[Any] = [random.getstate(), pickle.dumps(np.random.get_state())]
    for layer in module.modules():
        held = [x for name, x in vars(layer).items() if name != "training"]
        if inspect.ismethod(layer.forward) and not type(layer).__module__.startswith("torch."):
            variables = inspect.getclosurevars(layer.forward)
            outer = [*variables.nonlocals.values(), *variables.globals.values()]
            if any(isinstance(x, list | dict | set) and not x for x in outer):
                raise UnsupportedError("it keeps notes outside itself")
            held += outer
        state += [len(x) for x in held if isinstance(x, list | dict | set)]
        state += [repr(x) for x in held if isinstance(x, int | float | str)]
    return state


def _record(module: nn.Module, positions: int) -> tuple[list[Array], Route, Route]:
    """For learning first, since only that shows a batch norm's count."""
    tensors = tensors_of(module)
    steps, routes = Steps(tensors, positions), []
    for is_learning in (True, False):
        recorder = _Recorder(steps)
        boards = samples()[10 * positions :][:positions].clone()
        recorder.tag(boards, steps.board())
        for name, tensor in tensors.items():
            recorder.keep(tensor, steps.of_tensor(name))
        module.train(is_learning)
        with _WithoutRangeChecks(), _WithoutChance(), recorder:
            heads = heads_of(module, boards)
        sources = [None if x is None else steps.head(recorder.tags(x)) for x in heads]
        routes.append(route_to(steps.steps, *sources))
    steps.house_the_rest()
    return steps.arrays, routes[1], routes[0]


def _without_chance(route: Route) -> Route:
    steps = [
        dataclasses.replace(x, numbers=[x.numbers[0]] * 3) if x.operation == "chance" else x
        for x in route.steps
    ]
    return dataclasses.replace(route, steps=steps)


def _learns_as(program: _core.Program, module: nn.Module) -> bool:
    """From other weights than its own, among which a zero would hide a mistake."""
    weights, rng = weights_of(module), np.random.default_rng(0)
    for name, array in weights.items():
        if not name.startswith(_core.buffer_prefix):
            array += rng.normal(0, 0.02, array.shape).astype(np.float32)
    with _WithoutChance():
        found, wanted = program.trials(Member(module, None, None, False), weights)
    sizes = {name: np.linalg.norm(array) for name, array in wanted[0].items()}
    return (
        all(
            np.linalg.norm(found[0][name] - array)
            <= 5e-3 * sizes[name] + 1e-5 * max(sizes.values())
            for name, array in wanted[0].items()
        )
        and all(are_close(found[1][name], array) for name, array in wanted[1].items())
        and are_close(found[2], wanted[2])
    )


def _checked_program(module: nn.Module) -> _core.Program:
    trial = copy_of(module)
    if any(vars(layer)[kind] for layer in trial.modules() for kind in _HOOKS):
        raise UnsupportedError("it has hooks")
    before = _python_state(trial)
    recorded = [_record(trial, positions) for positions in (3, 5)]
    if _python_state(trial) != before:
        raise UnsupportedError("it changes Python's variables, or draws Python's random numbers")
    if any(step.operation == "chance" for step in recorded[0][1].steps):
        raise UnsupportedError("it draws random numbers in play")
    if recorded[0] != recorded[1]:
        raise UnsupportedError("what it computes changes from one call to the next")
    tensors, (arrays, playing, learning) = tensors_of(module), recorded[0]
    if not _learns_as(
        program_of(tensors, arrays, *map(_without_chance, (playing, learning))), module
    ):
        raise UnsupportedError("its operators alone do not give its outputs and gradients")
    return program_of(tensors, arrays, playing, learning)


def as_program(module: nn.Module) -> tuple[_core.Program | None, str]:
    """Or else what stands in the way, as words that follow "because"."""
    try:
        with seeded(0):
            return _checked_program(module), ""
    except UnsupportedError as error:
        return None, str(error)
    except Exception as error:  # PyTorch can still run it
        return None, f"its operators cannot be recorded ({type(error).__name__})"
