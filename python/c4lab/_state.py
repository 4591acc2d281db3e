"""A trainer's state as bytes, and back. Nothing is pickled, so loading runs no code."""

import collections
import dataclasses
import functools
import inspect
import io
import json
import os
import random
import sys
import types
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core

_PLAIN = bool | int | float | str | None
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_NOTES = "_c4lab"


@dataclasses.dataclass
class Notes:
    """What the lab keeps about one trainer."""

    logged: dict[str, float | None] = dataclasses.field(default_factory=dict)
    at_first: dict[str, Any] = dataclasses.field(default_factory=dict)  # its attributes
    unsaved: set[str] = dataclasses.field(default_factory=set)


def notes_of(trainer: object) -> Notes:
    notes: Notes = vars(trainer).setdefault(_NOTES, Notes())
    return notes


def _is_tensor(thing: object) -> bool:
    return "torch" in sys.modules and isinstance(thing, sys.modules["torch"].Tensor)


@dataclasses.dataclass
class _Inner:
    """The state of an object, which only a like object can take."""

    state: Any


def _packed(thing: Any, arrays: dict[str, Any], path: str) -> Any:
    """JSON, in which all but plain values are a list that begins with their type."""

    def keep(array: Any) -> str:
        arrays[name := str(len(arrays))] = array
        return name

    if isinstance(thing, np.ndarray | np.generic) and not thing.dtype.hasobject:
        return ["array" if isinstance(thing, np.ndarray) else "scalar", keep(thing)]
    if isinstance(thing, _PLAIN):
        return thing
    if isinstance(thing, bytes):
        return ["bytes", keep(np.frombuffer(thing, np.uint8))]
    if _is_tensor(thing):
        raw = thing.detach().cpu().contiguous().flatten().view(sys.modules["torch"].uint8)
        kind = str(thing.dtype).removeprefix("torch.")
        return ["tensor", keep(raw.numpy()), kind, list(thing.shape), str(thing.device)]
    if isinstance(thing, _Inner):
        return ["inner", _packed(thing.state, arrays, path)]
    if isinstance(thing, Mapping):
        items = [
            [_packed(key, arrays, path), _packed(value, arrays, f"{path}[{key!r}]")]
            for key, value in thing.items()
        ]
        return ["dict", items]
    for name, collection in _COLLECTIONS.items():
        if isinstance(thing, collection):
            held: Any = thing
            return [name, [_packed(x, arrays, f"{path}[{i}]") for i, x in enumerate(held)]]
    raise _core.InputError(
        f"a checkpoint holds arrays, tensors and JSON values, but {path} is of the type "
        f"{type(thing).__name__}. Have `state_dict` give its contents instead"
    )


def _unpacked(packed: Any, arrays: Mapping[str, Any]) -> Any:
    if not isinstance(packed, list):
        return packed
    kind, contents, *more = packed
    if kind == "inner":
        return _Inner(_unpacked(contents, arrays))
    if kind == "dict":
        return {_unpacked(key, arrays): _unpacked(value, arrays) for key, value in contents}
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](_unpacked(item, arrays) for item in contents)
    array = arrays[contents]
    if kind == "tensor":
        import torch

        dtype, shape, device = more
        tensor = torch.empty(shape, dtype=getattr(torch, dtype))
        tensor.flatten().view(torch.uint8).copy_(torch.from_numpy(array))
        return tensor.to(device) if torch.cuda.is_available() else tensor
    return array[()] if kind == "scalar" else array.tobytes() if kind == "bytes" else array


def to_bytes(state: Any, logged: Mapping[str, float | None]) -> bytes:
    """NumPy's .npz, with the JSON as one more array."""
    arrays: dict[str, Any] = {}
    text = json.dumps([_packed(state, arrays, "state"), logged])
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, json=np.frombuffer(text.encode(), np.uint8), **arrays)
    return file.getvalue()


def from_bytes(saved: bytes) -> tuple[Any, dict[str, float | None]]:
    with np.load(io.BytesIO(saved), allow_pickle=False) as arrays:
        packed, logged = json.loads(arrays["json"].tobytes())
        return _unpacked(packed, arrays), logged


def _accessors(thing: Any) -> tuple[Any, Any] | None:
    """What gets and what sets an object's state."""
    if hasattr(thing, "load_state_dict") and not isinstance(thing, type):
        return thing.state_dict, thing.load_state_dict
    if isinstance(thing, np.random.Generator):
        bits = thing.bit_generator
        return lambda: bits.state, lambda state: setattr(bits, "state", state)
    if isinstance(thing, random.Random):
        return thing.getstate, thing.setstate
    if hasattr(thing, "get_state") and hasattr(thing, "set_state"):  # other generators
        return thing.get_state, thing.set_state
    if _is_tensor(thing) and thing.requires_grad and thing.is_leaf:  # an optimiser may hold it
        return thing.detach, thing.detach().copy_
    return None


def _is_record(thing: Any) -> bool:
    """Whether its attributes are all there is to it, as with a class written in Python."""
    is_plain = type(thing).__new__ is object.__new__ or isinstance(thing, types.SimpleNamespace)
    return is_plain and hasattr(thing, "__dict__")


def _gathered(thing: Any) -> Any:
    if accessors := _accessors(thing):
        return _Inner(accessors[0]())
    if isinstance(thing, Mapping):
        return {key: _gathered(value) for key, value in thing.items()}
    if isinstance(thing, list | tuple | collections.deque):
        return (tuple if isinstance(thing, tuple) else list)(map(_gathered, thing))
    if _is_record(thing):
        return _Inner(_gathered(vars(thing)))
    return thing


def _restored(fresh: Any, saved: Any, path: str) -> Any:
    """`fresh` is what a new trainer has in that place, or None."""
    if isinstance(saved, _Inner):
        if accessors := _accessors(fresh):
            accessors[1](saved.state)
        elif _is_record(fresh):
            vars(fresh).update(_restored(vars(fresh), saved.state, path))
        else:
            raise _core.InputError(
                f"the checkpoint has the state of {path}, which __init__ does not make. Write a "
                "`load_state_dict` that makes it first, and then calls the inherited one"
            )
        return fresh
    if isinstance(saved, dict):
        old = fresh if isinstance(fresh, dict) else {}
        items = {key: _restored(old.get(key), x, f"{path}[{key!r}]") for key, x in saved.items()}
        old.clear()
        old.update(items)
        return old
    if isinstance(saved, list | tuple):
        olds = dict(enumerate(fresh)) if isinstance(fresh, list | tuple | collections.deque) else {}
        parts = [_restored(olds.get(i), x, f"{path}[{i}]") for i, x in enumerate(saved)]
        if isinstance(fresh, collections.deque):
            return collections.deque(parts, fresh.maxlen)
        return fresh._make(parts) if hasattr(fresh, "_make") else type(saved)(parts)
    return saved


def attributes_of(trainer: object) -> dict[str, Any]:
    """Leaves out a constant that __init__ has set, so that a resume can change an argument."""
    notes, state = notes_of(trainer), {}
    for name, value in vars(trainer).items():
        is_constant = isinstance(value, _PLAIN | os.PathLike | range | type | functools.partial)
        is_as_made = name in notes.at_first and notes.at_first[name] is value
        if name == _NOTES or (is_as_made and (is_constant or inspect.isroutine(value))):
            continue
        try:
            _packed(gathered := _gathered(value), {}, name)
            state[name] = gathered
        except (_core.InputError, RecursionError):
            notes.unsaved.add(name)
    return state


def restore_attributes(trainer: object, state: Mapping[str, Any]) -> None:
    for name, saved in state.items():
        vars(trainer)[name] = _restored(vars(trainer).get(name), saved, f"self.{name}")
