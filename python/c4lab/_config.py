"""Dictionaries as the keys of a config. A function among the values gets a name."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _core
from ._boards import core
from ._calls import Add, Call, encoded
from ._recipe import add_trainer
from .mutations import add_mutation
from .players import Player, add_network, player_name
from .rewards import add_reward

FUNCTIONS: dict[str, tuple[str, Add]] = {
    "trainer": ("trainer", add_trainer),
    "network": ("network.module", add_network),
    "reward": ("learner.reward", add_reward),
    "mutate": ("genetic.mutation.function", add_mutation),
}
"""By the argument that gives one to all arms: its key, and what checks and names it."""

_LISTS = (list, tuple, range, np.ndarray)


def _text(key: str, value: Any, call: Call, is_in_a_list: bool = False) -> str:
    if isinstance(value, _LISTS) and (".sweep." in f".{key}" or ".tune." in f".{key}"):
        return f"[{', '.join(_text(key, item, call, True) for item in value)}]"
    if isinstance(value, str) and re.search(r"(^|(?<!^arms)\.)trainer\.\w+$", key):
        quoted = json.dumps(value, ensure_ascii=False)  # so that "4453" stays a text
        return json.dumps(quoted, ensure_ascii=False) if is_in_a_list else quoted
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if value is None or isinstance(value, int | float | np.generic):
        return str(value).lower()
    if key.endswith("compare.against") or isinstance(value, Player):
        return player_name(value, call)
    for ending, add in FUNCTIONS.values():
        if f".{key}".endswith(f".{ending}") and (callable(value) or ending == "trainer"):
            return call.name(value, add)
    raise _core.InputError(f"{key} cannot be {value!r:.60}")


def _dotted(keys: Mapping[Any, Any], section: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in keys.items():
        if isinstance(value, Mapping) and value:
            yield from _dotted(value, f"{section}{key}.")
        else:
            yield f"{section}{key}", value


def keys_of(given: object, argument: str, call: Call) -> list[_core.Setting]:
    """Errors name the `argument` that it came from."""
    if not isinstance(given, Mapping | None):
        raise _core.InputError(f'{argument} is a dictionary, such as {{"budget.time": "20s"}}')
    keys = {}
    for key, value in _dotted(given or {}):
        if key in keys:
            raise _core.InputError(f"{argument}: duplicate key {key}")
        is_list = isinstance(value, _LISTS)
        items = value if is_list or isinstance(value, Mapping) else [value]
        if not key.startswith("x-"):
            texts = [encoded(_text(key, item, call)) for item in items]
            keys[key] = core.Setting(encoded(key), texts, is_list, argument)
    return list(keys.values())


def function_keys(flags: dict[str, Any], call: Call) -> list[_core.Setting]:
    """Takes the functions out of the flags."""
    keys = []
    for argument, (key, _) in FUNCTIONS.items():
        if (function := flags.pop(argument, None)) is not None:
            if not callable(function) and key != "trainer":
                raise _core.InputError(f"{argument} must be callable, and {function!r:.60} is not")
            keys += keys_of({key: function}, argument, call)
    return keys
