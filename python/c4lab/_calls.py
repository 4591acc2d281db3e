"""Runs one of the lab's commands on a thread, while this one shows its events and hears Ctrl-C."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any

from . import _core, _settings
from .results import Result

File = str | os.PathLike[str]
Add = Callable[["Call", Any], str]

DEFAULT = _core.defaults
"""The command line's, such as DEFAULT["compare.games"]."""


def encoded(value: object) -> bytes:
    text = os.fsencode(value if isinstance(value, str | os.PathLike) else str(value))
    if b"\0" in text:
        raise _core.InputError("a name or a value holds a null character")
    return text


def _values(given: Any) -> list[Any]:
    """As a command takes them: any number of texts, or of config keys."""
    if isinstance(given, list | tuple):
        return [x if isinstance(x, _core.Setting) else encoded(x) for x in given]
    return [] if given is None or given is False else [encoded(given)]


class Call(contextlib.ExitStack[Any]):
    """It holds the functions that it is given, and no other call can see them."""

    def __init__(self, progress: bool = False) -> None:
        super().__init__()
        # A notebook knows the carriage return, and no way to erase.
        erase = "\r" + " " * 79 + "\r" if "ipykernel" in sys.modules else ""
        self.context = _core.Call(
            "\r\x1b[K" if sys.stderr and sys.stderr.isatty() else erase, progress
        )
        self._names: dict[tuple[Add, int], str] = {}

    def name(self, thing: Any, add: Add) -> str:
        """What configs and commands call it. An object that is given twice is added once."""
        if (add, id(thing)) not in self._names:
            self._names[add, id(thing)] = add(self, thing)
        return self._names[add, id(thing)]

    def show_events(self) -> None:
        if (text := self.context.take_text()) and sys.stderr:
            print(text.encode(errors="replace").decode(), end="", file=sys.stderr, flush=True)

    def run(self, command: str, arguments: Mapping[str, Any]) -> Result:
        """Takes those of the arguments that the command has. On Ctrl-C, it waits for a save."""
        values = {
            key: _values(arguments[key]) for key in _core.keywords[command] if key in arguments
        }
        answer: Future[Result] = Future()

        def work() -> None:
            try:
                with _settings.for_a_command():
                    result = self.context.run(command, values, Result)
                answer.set_result(result)
            except BaseException as error:
                answer.set_exception(error)

        try:
            threading.Thread(target=work, name="c4lab", daemon=True).start()
            while not wait([answer], 0.1).done:
                self.show_events()
        except BaseException as interruption:
            self.context.stop()
            # One move can take minutes, and its thread then ends by itself.
            if not wait([answer], 1).done and self.context.saves():
                wait([answer])
            if isinstance(interruption, KeyboardInterrupt):
                with contextlib.suppress(Exception):
                    folder = answer.result(0)["folder"]
                    interruption.args = (f"the run is saved, and c4lab.resume({folder!r}) goes on",)
            raise
        finally:
            self.context.clear_progress()
            self.show_events()
        return answer.result()


def call(command: str, arguments: Mapping[str, Any]) -> Result:
    """For a command that is given no function."""
    return Call(arguments.get("progress", False)).run(command, arguments)
