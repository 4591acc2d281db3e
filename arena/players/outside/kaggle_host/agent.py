"""An agent under Kaggle's rules."""

from __future__ import annotations

import builtins
import os
import pickle
import sys
import time
from collections.abc import Callable
from typing import Any

from .chance import Chance
from .files import checksum_of, files_only_read, threads_and_pipes
from .fingerprint import Fingerprint, members

ACT_TIMEOUT = 2.0
SECONDS_TO_FORK = 0.003
QUICK_LOAD = 0.25


class Struct(dict):  # type: ignore[type-arg]
    """Kaggle's objects take both `observation.board` and `observation["board"]`."""

    def __init__(self, **entries: object) -> None:
        super().__init__(entries)
        vars(self).update(entries)

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = vars(self)[name] = value


class Agent:
    """A copy of the agent, which is loaded and asked as Kaggle's engine does it."""

    def __init__(self, path: str, seconds: float, size: list[int]) -> None:
        self._path, self._size, self._chance = path, size, Chance()
        self._act_timeout = min(ACT_TIMEOUT, seconds)
        self._overage_at_first = seconds - self._act_timeout
        with open(path, encoding="utf-8") as file:
            self._code = compile(file.read(), path, "exec", dont_inherit=True)
        self._names: dict[str, Any] = {}
        self._own_modules: dict[str, Any] = {}

        before, start = threads_and_pipes(), time.perf_counter()
        with files_only_read() as self._data:
            self.load(0)
        self._seconds_to_load = time.perf_counter() - start
        self._is_reusable = True
        self.can_fork = threads_and_pipes() <= before
        if self._seconds_to_load < QUICK_LOAD:
            # What it draws or reads from the clock as it loads would be the same in every fork.
            first = self._as_loaded()
            self.load(1)
            self._is_reusable = self._as_loaded() == first
            self.can_fork &= self._is_reusable
        self._patience = SECONDS_TO_FORK + (0 if self.can_fork else self._seconds_to_load)
        self.note_state()
        self.is_fresh = self._is_reusable

    def _as_loaded(self) -> object:
        self._patience = QUICK_LOAD
        self.note_state()
        return self._state, pickle.dumps(list(self._chance.pinned.values()))

    def load(self, seed: int) -> None:
        self._names.clear()
        for name in self._own_modules:
            del sys.modules[name]
        self._own_modules = {}
        sys.path.append(os.path.dirname(self._path))
        try:
            with self._chance.loading(seed):
                exec(self._code, self._names)
        finally:
            sys.path.pop()
        callables = [value for value in self._names.values() if callable(value)]
        if not callables:
            raise ValueError("the file defines no function; its last one is the agent")
        self._function: Callable[..., Any] = callables[-1]

    def note_state(self) -> None:
        folder = os.path.dirname(self._path)
        self._own_modules = {
            name: module
            for name, module in list(sys.modules.items())
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(
                tuple(os.path.join(folder, name.partition(".")[0]) + end for end in "./")
            )
        }
        self._state = self._fingerprint() if self._is_reusable else None

    def _fingerprint(self) -> object:
        fingerprint = Fingerprint(self._own_modules, self._chance, self._patience)
        try:
            fingerprint.dump((members(self._names), self._own_modules))
        except Exception:
            return None
        return (
            fingerprint.value,
            len(sys.modules),
            len(vars(builtins)),
            vars(os.environ)["_data"].copy(),
        )

    def is_unchanged(self) -> bool:
        return self.is_fresh or (self._state is not None and self._fingerprint() == self._state)

    def digest(self) -> str:
        code = [self._path, *(module.__file__ for module in self._own_modules.values())]
        return f"{checksum_of(code)} {checksum_of(self._data)}"

    def begin(self, seed: int) -> None:
        self._chance.begin(seed)
        self.is_fresh = False
        self._overage = self._overage_at_first
        # Kaggle loads an agent within its first move.
        self._seconds_owed = min(self._seconds_to_load, self._overage)

    def answer(self, moves: str) -> str:
        columns, rows, connect = self._size
        board = [0] * (rows * columns)
        lowest_free = list(range(len(board) - columns, len(board)))
        for ply, digit in enumerate(moves):
            board[lowest_free[int(digit) - 1]] = 1 + ply % 2
            lowest_free[int(digit) - 1] -= columns
        overage, limit = tidy(self._overage), tidy(self._act_timeout)
        observation = Struct(
            remainingOverageTime=overage, step=len(moves), board=board, mark=1 + len(moves) % 2
        )
        configuration = Struct(
            episodeSteps=1000, actTimeout=limit, runTimeout=1200, columns=columns, rows=rows,
            inarow=connect, agentTimeout=60, timeout=limit,
        )  # fmt: skip
        configuration["__raw_path__"] = self._path
        taken = getattr(getattr(self._function, "__code__", None), "co_argcount", 2)

        start = time.perf_counter()
        action = self._function(*(observation, configuration)[:taken])
        seconds = time.perf_counter() - start + self._seconds_owed
        self._seconds_owed = 0
        self._overage -= max(0, seconds - self._act_timeout)
        if self._overage < 0:
            return f"it took {seconds:.1f}s, with only {overage:.1f}s of its overage left"
        if isinstance(action, bool) or not isinstance(action, (int, type(None))):
            return f"it returned {action!r:.200} of type {type(action).__name__}, and not an int"
        return str((action or 0) + 1)  # Kaggle reads None as column 0


def tidy(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds
