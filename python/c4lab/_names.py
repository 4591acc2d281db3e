"""What commands and configs call Python's functions, and how a resume knows them again."""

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


def name_of(thing: Any) -> str:
    if isinstance(thing, functools.partial):
        return name_of(thing.func)
    return re.sub(r"\W", "", getattr(thing, "__name__", type(thing).__name__))


def _word_for(argument: Any) -> str:
    is_plain = isinstance(argument, int | float | str | tuple | list | np.generic | None)
    return re.sub(r"[^\w.,+-]", "", str(argument) if is_plain else name_of(argument))[:40]


def label_of(function: Any) -> str:
    """Its name, with the arguments that `functools.partial` gave it: `mlp(8,depth=2)`."""
    if not isinstance(function, functools.partial):
        return name_of(function)
    named = [f"{key}={_word_for(value)}" for key, value in function.keywords.items()]
    return f"{name_of(function)}({','.join([*map(_word_for, function.args), *named])})"


def substance_of(thing: Any) -> Any:
    """What a function does, without its comments and its place in a file."""
    if isinstance(thing, functools.partial):
        return [substance_of(part) for part in (thing.func, *thing.args, *thing.keywords.values())]
    if isinstance(thing, types.CodeType):
        return thing.co_code, thing.co_names, [substance_of(part) for part in thing.co_consts]
    if isinstance(thing, types.FunctionType):
        held = list(thing.__defaults__ or ())
        for cell in thing.__closure__ or ():
            with contextlib.suppress(ValueError):  # it has no value yet
                held.append(cell.cell_contents)
        held += [thing.__globals__.get(name) for name in thing.__code__.co_names]
        return substance_of(thing.__code__), [part for part in held if isinstance(part, float)]
    if isinstance(thing, types.MethodType):
        return substance_of(thing.__func__)
    if isinstance(inspect.getattr_static(type(thing), "__call__", None), types.FunctionType):
        settings = [x for x in getattr(thing, "__dict__", {}).values() if isinstance(x, float)]
        return substance_of(type(thing).__call__), settings
    return thing if isinstance(thing, int | float | str) else None


def checksum_of_code(function: Any) -> str:
    """For one whose answers vary. It leaves out whole numbers, which may be counters."""
    return f"{zlib.crc32(repr(substance_of(function)).encode()):08x}"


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
    return f"{label_of(function)}#{role}#{steady}"
