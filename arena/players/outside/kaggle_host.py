"""Runs a Kaggle ConnectX agent for c4lab, which passes this text to the user's Python.

The arguments are the agent's file and the seconds allowed for a move. It prints `ready`, or why
not. Then each line is a position and a seed, and its answer a column from 1, or what went wrong.
"""

from __future__ import annotations

import sys

# ruff: noqa: E402
# Without the current folder, where a random.py would hide the standard library's.
sys.path[:] = filter(None, sys.path)

import contextlib
import operator
import os
import random
from collections.abc import Callable
from typing import Any

ROWS, COLUMNS, ACT_TIMEOUT = 6, 7, 2


class Struct(dict):  # type: ignore[type-arg]
    """Kaggle's objects take both `observation.board` and `observation["board"]`."""

    def __init__(self, **entries: object) -> None:
        super().__init__(entries)
        self.__dict__ = self


def load(path: str) -> Callable[..., Any]:
    with contextlib.suppress(ImportError):
        __import__("numpy")  # to seed it, even if the agent imports it only in its first move
    sys.path.append(os.path.dirname(path))
    names: dict[str, Any] = {"__file__": path}
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), names)
    callables: list[Callable[..., Any]] = [value for value in names.values() if callable(value)]
    if not callables:
        raise ValueError("the file defines no function; its last one is the agent")
    return callables[-1]


def ask(agent: Callable[..., Any], moves: str, seconds: float) -> object:
    board = [0] * (ROWS * COLUMNS)
    for ply, digit in enumerate(moves):
        column = range(int(digit) - 1, len(board), COLUMNS)
        board[max(cell for cell in column if not board[cell])] = 1 + ply % 2
    observation = Struct(
        board=board,
        mark=1 + len(moves) % 2,
        step=len(moves),
        remainingOverageTime=max(0, seconds - ACT_TIMEOUT),
    )
    limit = min(ACT_TIMEOUT, seconds)
    configuration = Struct(rows=ROWS, columns=COLUMNS, inarow=4, actTimeout=limit, timeout=limit)
    taken = agent.__code__.co_argcount if hasattr(agent, "__code__") else 2
    return agent(*(observation, configuration)[:taken])


def answer(agent: Callable[..., Any], line: str, seconds: float) -> str:
    position, seed = line.split()
    random.seed(int(seed))
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(int(seed))
    try:
        column: Any = ask(agent, position.strip("-"), seconds)
    except Exception as error:
        return f"it raised {error!r:.200}"
    try:
        return str(operator.index(column) + 1)
    except TypeError:
        return f"it returned {column!r:.200}, which is no whole number"


def main() -> None:
    path, seconds = sys.argv[1], float(sys.argv[2])
    sys.argv = [path]
    # What the agent prints or reads must not mix with the conversation.
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def say(text: str) -> None:
        sys.stdout.flush()
        print(*text.split(), file=answers, flush=True)

    try:
        agent = load(path)
    except Exception as error:
        say(f"{type(error).__name__}: {error} (in {sys.executable})")
        return
    say("ready")
    for line in questions:
        say(answer(agent, line, seconds))


if __name__ == "__main__":
    main()
