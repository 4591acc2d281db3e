"""Gives Python's objects names that commands and configs can use, for the length of one call."""

import contextlib
import functools
import re
import types
import zlib
from collections.abc import Callable
from typing import Any

from . import _core


def name_of(thing: Any) -> str:
    if isinstance(thing, functools.partial):
        return name_of(thing.func)
    return re.sub(r"\W", "", getattr(thing, "__name__", type(thing).__name__))


def _substance(thing: Any) -> Any:
    """What a function does, without its comments and its place in a file."""
    if isinstance(thing, functools.partial):
        return [_substance(part) for part in (thing.func, *thing.args, *thing.keywords.values())]
    if isinstance(thing, types.CodeType):
        return thing.co_code, thing.co_names, [_substance(part) for part in thing.co_consts]
    if isinstance(thing, types.FunctionType):
        held = list(thing.__defaults__ or ())
        for cell in thing.__closure__ or ():
            with contextlib.suppress(ValueError):  # it has no value yet
                held.append(cell.cell_contents)
        return _substance(thing.__code__), [part for part in held if isinstance(part, int | float)]
    if isinstance(thing, types.MethodType):
        return _substance(thing.__func__)
    return thing if isinstance(thing, int | float | str) else None


def name_with_digest(role: str, function: Any, *more: Any) -> str:
    """A resume warns if the digest differs."""
    digest = zlib.crc32(repr([_substance(part) for part in (function, *more)]).encode())
    return f"{name_of(function)}#{role}#{digest:08x}"


class Loans(contextlib.ExitStack[Any]):
    def __init__(self) -> None:
        super().__init__()
        self._names: dict[tuple[object, int], str] = {}

    def name(self, thing: Any, lend: Callable[[Any], _core.Loan]) -> str:
        """An object that is given twice is lent once."""
        key = lend, id(thing)
        if key not in self._names:
            self._names[key] = self.enter_context(contextlib.closing(lend(thing))).name
        return self._names[key]
