"""Runs one of the lab's commands on a thread, while this one shows progress and hears Ctrl-C."""

import contextlib
import json
import os
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import Future, wait
from typing import Any

from . import _core, _settings
from .results import Result, from_json

File = str | os.PathLike[str]

_ERASE_LINE = "\r\x1b[K"
_KEPT = "Warning:", "Note:"


def flags(**given: Any) -> list[str]:
    """`opening_plies=4` becomes `--opening-plies=4`. A list repeats its flag."""
    words = []
    for key, values in given.items():
        for value in values if isinstance(values, list) else [values]:
            flag = "--" + key.replace("_", "-")
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                words += [flag, os.fspath(value) if isinstance(value, os.PathLike) else str(value)]
    return words


def _show(call: _core.Call, progress: bool) -> None:
    text = call.take_progress().decode(errors="replace")
    if not progress:
        text = "".join(line for line in text.splitlines(True) if line.startswith(_KEPT))
    if text and sys.stderr:
        # A notebook knows the carriage return, and no way to erase.
        erase = _ERASE_LINE if sys.stderr.isatty() else "\r" + " " * 79 + "\r"
        print(text.replace(_ERASE_LINE, erase), end="", file=sys.stderr, flush=True)


def _can_redraw() -> bool:
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


def run_command(
    name: str, arguments: Iterable[str], options: list[str], progress: bool, saves: bool = False
) -> Result:
    """On Ctrl-C it waits for a command that `saves`, and for any other only briefly."""
    positional = list(arguments)
    words = [name, "--json", *options, *(["--", *positional] if positional else [])]
    if any("\0" in word for word in words):
        raise _core.InputError("a name or a value holds a null character")
    call = _core.Call(progress and _can_redraw())
    answer: Future[bytes] = Future()

    def work() -> None:
        try:
            with _settings.for_a_command():
                printed = call.run([os.fsencode(word) for word in words])
            answer.set_result(printed)
        except BaseException as error:
            answer.set_exception(error)

    try:
        threading.Thread(target=work, name="c4lab", daemon=True).start()
        while not wait([answer], 0.1).done:
            _show(call, progress)
    except BaseException as interruption:
        call.stop()
        # One move can take minutes, and its thread then ends by itself.
        wait([answer], None if saves else 1)
        if saves and isinstance(interruption, KeyboardInterrupt):
            with contextlib.suppress(Exception):
                folder = json.loads(answer.result())["folder"]
                interruption.args = (f"the run is saved, and c4lab.resume({folder!r}) goes on",)
        raise
    finally:
        _show(call, progress)
    result: Result = json.loads(answer.result(), object_hook=from_json)
    for caveat in result.get("caveats", ()) if name != "status" else ():
        print("Caveat:", caveat, file=sys.stderr)
    return result
