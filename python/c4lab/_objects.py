"""The kinds of object that a trainer may hold, and how each gives and takes its state."""

import enum
import functools
import inspect
import os
import random
import sys
import types
from typing import Any

import numpy as np

from ._state import PLAIN, is_tensor
from .loaded_player import LoadedPlayer
from .players import is_module


def is_constant(thing: Any) -> bool:
    torch = sys.modules.get("torch")
    kinds = os.PathLike, range, type, functools.partial, enum.Enum, np.dtype, types.ModuleType
    is_torchs = torch is not None and isinstance(thing, torch.device | torch.dtype)
    return isinstance(thing, kinds) or is_torchs or inspect.isroutine(thing)


def _is_parameter(thing: Any) -> bool:
    return is_tensor(thing) and thing.requires_grad and thing.is_leaf


def has_state(thing: Any) -> bool:
    is_generator = isinstance(thing, np.random.Generator | random.Random)
    has_methods = hasattr(thing, "load_state_dict") or hasattr(thing, "set_state")
    return not is_constant(thing) and (is_generator or has_methods or _is_parameter(thing))


def state_of(thing: Any) -> Any:
    if is_module(thing):  # whose `state_dict` lacks its mode, its settings and its gradients
        settings = {
            name: {key: x for key, x in vars(layer).items() if isinstance(x, PLAIN)}
            for name, layer in thing.named_modules()
        }
        gradients = [(x.requires_grad, x.grad) for x in thing.parameters()]
        return thing.state_dict(), settings, gradients
    if _is_parameter(thing):
        return thing.detach(), thing.grad
    if isinstance(thing, np.random.Generator):
        return thing.bit_generator.state
    return _method(thing, "state_dict", "get_state", "getstate")()


def _method(thing: Any, *names: str) -> Any:
    return next(getattr(thing, name) for name in names if hasattr(thing, name))


def parameters_of(thing: Any) -> list[Any]:
    return list(thing.parameters()) if is_module(thing) else [thing] * _is_parameter(thing)


def set_state(thing: Any, state: Any) -> None:
    if is_module(thing):
        thing.load_state_dict(state[0])
        for name, layer in thing.named_modules():
            vars(layer).update(state[1].get(name, {}))
        for parameter, (learns, gradient) in zip(thing.parameters(), state[2], strict=True):
            parameter.requires_grad, parameter.grad = learns, gradient
    elif _is_parameter(thing):
        thing.detach().copy_(state[0])
        thing.grad = state[1]
    elif isinstance(thing, np.random.Generator):
        thing.bit_generator.state = state
    else:
        _method(thing, "load_state_dict", "set_state", "setstate")(state)


def is_record(thing: Any) -> bool:
    """Whether its attributes are all there is to it, as with a class written in Python."""
    make: Any = type(thing).__new__
    is_plain = make is object.__new__ or isinstance(thing, types.SimpleNamespace)
    return is_plain and hasattr(thing, "__dict__")


def likeness_of(thing: Any) -> str:
    """Equal for two objects of which either can take the other's state."""
    if is_module(thing):
        return f"{thing!r} {[tuple(x.shape) for x in thing.state_dict().values()]}"
    if hasattr(thing, "param_groups"):
        shapes = [[tuple(x.shape) for x in group["params"]] for group in thing.param_groups]
        return f"{type(thing).__name__} {shapes}"
    if isinstance(thing, LoadedPlayer) and thing.safe_name() is None:
        return ""
    return f"{type(thing).__name__} {getattr(thing, 'shape', '')}"
