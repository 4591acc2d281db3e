"""Runs one of the lab's commands on a thread, while this one shows its events and hears Ctrl-C."""

import contextlib
import functools
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar, cast

import numpy as np

from . import _core, _settings
from ._boards import board_for, core, flat, on
from ._step_thread import in_a_trainer
from .results import Result

File = str | os.PathLike[str]
Add = Callable[["Call", Any], str]
_F = TypeVar("_F", bound=Callable[..., Any])


def with_flags(function: _F) -> _F:
    """Spells out its `**flags`: those of the command of its name, with their defaults and help."""
    flags = _core.flags_of(function.__name__) | {"progress": (True, "Show how it goes")}
    if "settings" in flags:
        flags["trainer"] = None, "A class of your own that derives from c4lab.Trainer"
        flags |= dict.fromkeys(("network", "reward", "mutate"), (None, "A function of your own"))
    if "trust" in flags:
        flags["callback"] = (
            None,
            "Gets the Run at each comparison; if it returns True, the run stops",
        )
    own = [p for p in signature(function).parameters.values() if p.kind != p.VAR_KEYWORD]
    own = [
        p.replace(default=flags.pop(p.name)[0]) if p.name in flags and p.default is None else p
        for p in own
    ]
    flags = {key: flag for key, flag in flags.items() if all(p.name != key for p in own)}
    more = [Parameter(key, Parameter.KEYWORD_ONLY, default=flag[0]) for key, flag in flags.items()]
    whole = signature(function).replace(parameters=own + more)

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        whole.bind(*arguments, **keywords)
        switches = {
            key: bool(x) for key, x in keywords.items() if key in flags and flags[key][0] is False
        }
        return function(*arguments, **keywords | switches)

    vars(checked)["__signature__"] = whole
    checked.__doc__ = (
        cleandoc(function.__doc__ or "")
        + "\n"
        + "".join(f"\n{key}: {flag[1]}" for key, flag in flags.items() if flag[1])
    )
    return cast(_F, checked)


def encoded(value: object) -> bytes:
    text = os.fsencode(value if isinstance(value, str | os.PathLike) else str(value))
    if b"\0" in text:
        raise _core.InputError("a name or a value holds a null character")
    return text


def _values(given: Any) -> list[Any]:
    """As a command takes them: any number of texts, or of config keys."""
    if isinstance(given, list | tuple):
        return [x if isinstance(x, core.Setting) else encoded(x) for x in flat(given)]
    return [] if given is None or given is False else [encoded(given)]


class Call(contextlib.ExitStack[Any]):
    """It holds the functions that it is given, and no other call can see them."""

    def __init__(self, progress: bool = True) -> None:
        super().__init__()
        if callable(progress):
            raise _core.InputError("progress is True or False; a run calls a function as callback=")
        # A notebook knows the carriage return, and no way to erase.
        erase = "\r" + " " * 79 + "\r" if "ipykernel" in sys.modules else ""
        self.context = core.Call(
            "\r\x1b[K" if sys.stderr and sys.stderr.isatty() else erase, progress
        )
        self._names: dict[tuple[Add, int], str] = {}
        self._errands: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()

    def call_back(self, callback: Callable[[Result], object]) -> None:
        """On the caller's thread, where plots and notebooks expect to be, while the run waits."""

        def hand_over(summary: Result, text: str) -> None:
            is_done = threading.Event()

            def errand() -> None:
                self.context.clear_progress()
                self.show_events()
                answer = callback(summary.told_as(text))
                if isinstance(answer, bool | np.bool_) and answer:
                    self.context.stop()
                is_done.set()

            self._errands.put(errand)
            while not is_done.wait(0.1) and not self.context.is_stopped():
                pass

        self.context.call_back(hand_over, Result)
        self.callback(self.context.forget_callback)

    def name(self, thing: Any, add: Add) -> str:
        """What configs and commands call it. An object that is given twice is added once."""
        if (add, id(thing)) not in self._names:
            self._names[add, id(thing)] = add(self, thing)
        return self._names[add, id(thing)]

    def show_events(self) -> None:
        if (text := self.context.take_text()) and sys.stderr:
            print(text.encode(errors="replace").decode(), end="", file=sys.stderr, flush=True)

    def run(self, command: str, arguments: Mapping[str, Any]) -> Result:
        """On Ctrl-C it waits for a command that saves, and for any other only briefly."""
        values = {key: _values(given) for key, given in arguments.items()}
        trains = "settings" in values
        if in_a_trainer():  # whose clock would not see the lab's other threads
            if trains:
                raise _core.InputError(f"a trainer cannot call c4lab.{command}")
            values["threads"] = _values(1)
        answer: Future[Result] = Future()

        def work() -> None:
            if trains:
                core.count_thread_as_the_labs()
            try:
                with _settings.for_a_command():
                    result, text = self.context.run(command, values, Result)
                # Its text would number the columns from 1.
                answer.set_result(result if "positions" in result else result.told_as(text))
            except BaseException as error:
                answer.set_exception(error)
            self._errands.put(self.show_events)

        if trains:
            core.count_thread_as_the_labs()
        try:
            threading.Thread(target=on(core.board)(work), name="c4lab", daemon=True).start()
            while not answer.done():
                try:
                    errand = self._errands.get(timeout=0.1)
                except queue.Empty:
                    errand = self.show_events
                errand()
        except BaseException as interruption:
            self.context.stop()
            # One move can take minutes, and its thread then ends by itself.
            if not wait([answer], 1).done and self.context.saves():
                wait([answer])
            if isinstance(interruption, KeyboardInterrupt):
                with contextlib.suppress(Exception, _core.Interrupted):
                    folder = answer.result(0)["folder"]
                    interruption.args = (f"the run is saved, and c4lab.resume({folder!r}) goes on",)
            raise
        finally:
            self.context.clear_progress()
            self.show_events()
        return answer.result()


def call(command: str, arguments: Mapping[str, Any]) -> Result:
    """For a command that is given no function."""
    with on(board_for(command, arguments)):
        return Call(arguments.get("progress", True)).run(command, arguments)
