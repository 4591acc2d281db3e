"""Tells whether a game has changed an agent."""

from __future__ import annotations

import functools
import gc
import pickle
import time
import types
import zlib
from typing import Any

from .chance import Chance

CACHED = type(functools.lru_cache(len))
PYTHONS_NOTES = {  # on a module or a class
    "__annotations__", "__builtins__", "__dataclass_fields__", "__dataclass_params__", "__dict__",
    "__loader__", "__orig_bases__", "__parameters__", "__slotnames__", "__spec__",
    "__warningregistry__", "__weakref__", "_abc_impl",
}  # fmt: skip


class Fingerprint(pickle.Pickler):
    """A checksum of all that the agent can reach but libraries. It raises if it cannot see that."""

    def __init__(self, own_modules: dict[str, Any], chance: Chance, seconds: float) -> None:
        super().__init__(self, 5, buffer_callback=self.write)
        self._own_modules, self._chance = own_modules, chance
        self._deadline = time.thread_time() + seconds
        self.value = 0

    def write(self, data: Any) -> None:
        if time.thread_time() > self._deadline:
            raise TimeoutError
        self.value = zlib.crc32(data.raw() if hasattr(data, "raw") else data, self.value)

    def reducer_override(self, thing: Any) -> Any:
        held: Any = None
        if thing is tuple:
            return NotImplemented
        if isinstance(thing, types.FunctionType):
            cells = [gc.get_referents(cell) for cell in thing.__closure__ or ()]
            held = thing.__defaults__, thing.__kwdefaults__, vars(thing), cells
        elif isinstance(thing, (staticmethod, classmethod, property, CACHED)):
            held = gc.get_referents(thing)
        elif isinstance(thing, types.ModuleType):
            held = members(vars(thing)) if thing.__name__ in self._own_modules else None
        elif isinstance(thing, type):
            is_made_in_python = thing.__flags__ & 1 << 9
            if is_made_in_python and thing.__module__ in ("builtins", *self._own_modules):
                held = members(vars(thing)), thing.__bases__
        elif not self._chance.is_seeded_here(thing):
            return NotImplemented
        code = getattr(thing, "__code__", None)
        return tuple, (getattr(thing, "__name__", ""), code and code.co_firstlineno), held


def members(names: Any) -> dict[str, Any]:
    return {name: value for name, value in names.items() if name not in PYTHONS_NOTES}
