"""Gives Python's objects names that commands and configs can use, for the length of one call."""

import contextlib
import functools
import inspect
import re
import types
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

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
        held += [thing.__globals__.get(name) for name in thing.__code__.co_names]
        return _substance(thing.__code__), [part for part in held if isinstance(part, float)]
    if isinstance(thing, types.MethodType):
        return _substance(thing.__func__)
    if isinstance(inspect.getattr_static(type(thing), "__call__", None), types.FunctionType):
        settings = [x for x in getattr(thing, "__dict__", {}).values() if isinstance(x, float)]
        return _substance(type(thing).__call__), settings
    return thing if isinstance(thing, int | float | str) else None


def checksum_of_code(function: Any) -> str:
    """For one whose answers vary. It leaves out whole numbers, which may be counters."""
    return f"{zlib.crc32(repr(_substance(function)).encode()):08x}"


def name_with_digest(
    role: str, function: Any, sample_answers: Callable[[], Iterable[ArrayLike]]
) -> str:
    """The digest is a weighted sum of what the function answers to fixed samples.

    It has too few digits for another processor's rounding to show.
    """

    def digest() -> str:
        answers = np.concatenate([np.ravel(part) for part in sample_answers()]).astype(float)
        finite = np.where(np.abs(answers) < 1e8, answers, 0)  # not a mask's
        return f"{finite @ np.random.default_rng(0).standard_normal(len(finite)):.4e}"

    first = digest()
    steady = first if first == digest() else "varies-" + checksum_of_code(function)
    return f"{name_of(function)}#{role}#{steady}"


class Loans(contextlib.ExitStack[Any]):
    def __init__(self) -> None:
        super().__init__()
        self._names: dict[tuple[object, int], str] = {}
        self.opponents: list[str] = []
        """Those that the call itself names, and so trusts."""

    def name(self, thing: Any, lend: Callable[[Any], _core.Loan]) -> str:
        """An object that is given twice is lent once."""
        key = lend, id(thing)
        if key not in self._names:
            self._names[key] = self.enter_context(contextlib.closing(lend(thing))).name
        return self._names[key]
