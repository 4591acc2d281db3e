"""A trainer's state as bytes, and back. Nothing is pickled, so loading runs no code."""

import dataclasses
import io
import json
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core

PLAIN = bool | int | float | str | None
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}


def is_tensor(thing: object) -> bool:
    return "torch" in sys.modules and isinstance(thing, sys.modules["torch"].Tensor)


@dataclasses.dataclass
class Part:
    """What _attributes.py has noted of an object that is no plain data."""

    fields: dict[str, Any]


def _packed(thing: Any, arrays: dict[str, Any], path: str) -> Any:
    """JSON, in which all but plain values are a list that begins with their type."""

    def keep(array: Any) -> str:
        arrays[name := str(len(arrays))] = array
        return name

    if isinstance(thing, np.ndarray | np.generic) and not thing.dtype.hasobject:
        return ["array" if isinstance(thing, np.ndarray) else "scalar", keep(thing)]
    if isinstance(thing, PLAIN):
        return thing
    if isinstance(thing, bytes):
        return ["bytes", keep(np.frombuffer(thing, np.uint8))]
    if is_tensor(thing):
        raw = thing.detach().cpu().contiguous().flatten().view(sys.modules["torch"].uint8)
        kind = str(thing.dtype).removeprefix("torch.")
        return ["tensor", keep(raw.numpy()), kind, list(thing.shape), str(thing.device)]
    if isinstance(thing, Part):
        return ["part", _packed(thing.fields, arrays, path)]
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
    if kind == "part":
        return Part(_unpacked(contents, arrays))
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


def is_data(thing: Any) -> bool:
    try:
        _packed(thing, {}, "")
    except _core.InputError:
        return False
    return True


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
