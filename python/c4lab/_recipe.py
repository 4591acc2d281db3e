"""A user's trainer class: checked, named, and built with an arm's arguments."""

import contextlib
import functools
import inspect
import json
import sys
import types
import zlib
from typing import Any

import numpy as np

from . import _attributes, _core
from ._boards import core, flat, on
from ._calls import Call
from ._driver import Driver
from ._names import label_of, substance_of
from ._step_thread import StepThread
from .trainer import Trainer

_LIBRARIES = {"c4lab", "torch", "gymnasium", *sys.stdlib_module_names}


def _like(value: Any, default: Any) -> Any:
    """A config is text, so the default's type says whether 2 means 2.0, or a list a tuple."""
    is_endless = value in ("inf", "-inf") and not isinstance(default, str)
    if is_endless or (isinstance(default, float) and type(value) is int):
        return float(value)
    if isinstance(default, tuple | list) and value is not None:
        return type(default)(value if isinstance(value, list) else [value])
    return value


def _names_in(code: types.CodeType) -> list[str]:
    inner = (part for part in code.co_consts if isinstance(part, types.CodeType))
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]


def _substance_of_class(made: type) -> list[Any]:
    """Its methods and settings, and the functions, classes and CONSTANTS beside it that they use.

    It leaves out what a user may have to mend before a resume, and switches.
    """
    found: list[Any] = []
    waiting: list[Any] = [made]
    seen: set[Any] = set()
    while waiting:
        part = waiting.pop()
        part = getattr(part, "__func__", getattr(part, "fget", part))
        if isinstance(part, int | float | str | tuple) and not isinstance(part, bool):
            found += [substance_of(item) for item in flat(part)]
        elif isinstance(part, type) and part not in seen:
            seen.add(part)
            bases = [x for x in part.__mro__ if x.__module__.partition(".")[0] not in _LIBRARIES]
            held = [item for base in bases for item in vars(base).items()]
            waiting += [
                value
                for name, value in held
                if name not in ("load_state_dict", "timeout")
                and (callable(value) or name[0] != "_")
            ]
        elif isinstance(part, types.FunctionType) and part not in seen:
            seen.add(part)
            found.append(substance_of(part))
            for name in _names_in(part.__code__):
                used = part.__globals__.get(name)
                if name.isupper() or getattr(used, "__module__", "") == part.__module__:
                    waiting.append(used)
    return found


class Recipe:
    """As python/binding/trainers.cpp drives it."""

    def __init__(self, given: Any, context: _core.Call) -> None:
        self._given = functools.partial(given) if callable(given) else given
        self._class: Any = getattr(self._given, "func", object)
        if Trainer not in getattr(self._class, "__mro__", ()):
            raise _core.InputError(
                "a trainer is a class that derives from c4lab.Trainer, or a functools.partial of "
                f"one, not {given!r:.60}"
            )
        self.name, self._context, self._board = self._class.__name__, context, core.board
        for method in ("step", "champion"):
            if getattr(self._class, method) is getattr(Trainer, method):
                raise _core.InputError(f"{self.name} needs a method `{method}`")
        if (
            self._class.state_dict is not Trainer.state_dict
            and self._class.load_state_dict is Trainer.load_state_dict
        ):
            raise _core.InputError(f"{self.name} has `state_dict`, so it needs `load_state_dict`")
        self._parameters = {
            name: parameter
            for name, parameter in inspect.signature(self._given).parameters.items()
            if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
        }
        self.arguments = list(dict.fromkeys([*self._parameters, "members"]))

    def digest(self) -> str:
        given = [*self._given.args, *(x.default for x in self._parameters.values())]
        parts = [substance_of(part) for part in flat(given)]
        substance = _substance_of_class(self._class), parts
        return f"py{sys.version_info.minor}-{zlib.crc32(repr(substance).encode()):08x}"

    def build(self, arguments: str) -> Trainer:
        """`arguments` is JSON, and may hold some that are for another arm's trainer."""
        given = json.loads(arguments)
        own = {n: _like(given[n], x.default) for n, x in self._parameters.items() if n in given}
        for name, parameter in self._parameters.items():
            if name not in own and parameter.default is parameter.empty:
                raise _core.InputError(f"{self.name} needs its argument; set trainer.{name}")
        trainer: Trainer = self._class.__new__(self._class)
        if "members" in given:
            trainer.members = given["members"]
        elif "members" in self._parameters:
            trainer.members = self._parameters["members"].default
        self._class.__init__(trainer, *self._given.args, **self._given.keywords | own)
        members = trainer.members
        if not isinstance(members, int | np.integer) or not 0 <= members <= _core.most_members:
            raise _core.InputError(
                f"{self.name}.members must be from 0 to {_core.most_members:,}, not {members!r:.60}"
            )
        if members != given.get("members", members):
            raise _core.InputError(
                f"trainer.members is {given['members']}, but {self.name} makes it {members}"
            )
        _attributes.note_originals(trainer)
        return trainer

    def thread(self, budget: float | None) -> StepThread:
        """A call may outlast the arm's `budget` of seconds only a little."""
        usual = 60 if budget is None else min(budget + 10, 3600)
        with on(self._board):
            return StepThread(self.name, self._class.timeout or usual, self._context)

    def members(self, arguments: str) -> int:
        with contextlib.closing(self.thread(None)) as thread:
            return int(thread.call("__init__", lambda: self.build(arguments), 0).members)

    def start(
        self, arguments: str, members: _core.Members, seed: int, *budget: float | None
    ) -> Driver:
        """`budget` is the arm's seconds of time and of the processor."""
        build = functools.partial(self.build, arguments)
        seconds = min((limit for limit in budget if limit is not None), default=None)
        return Driver(build, functools.partial(self.thread, seconds), members, seed, *budget)


def add_trainer(call: Call, given: Any) -> str:
    recipe = Recipe(given, call.context)
    return call.context.add_trainer(f"{label_of(given)}#trainer#{recipe.digest()}", recipe)
