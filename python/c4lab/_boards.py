"""Each board has an extension of its own. `core` is that of the board that is being worked on."""

import contextlib
import contextvars
import importlib.util
import os
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, _installation

Board = tuple[str, int]
"""Its sides, as in "9x7", and the discs in a row that win."""

_loaded: dict[Board, Any] = {_core.board: _core}
_loading = threading.Lock()
_current: contextvars.ContextVar[Any] = contextvars.ContextVar("c4lab's board", default=_core)


class _Current:
    def __getattr__(self, name: str) -> Any:
        return getattr(_current.get(), name)


if TYPE_CHECKING:
    from . import _core as core
else:
    core = _Current()

__all__ = ["Board", "board_for", "core", "flat", "on", "require_current"]


def _load(board: Board) -> Any:
    sides, connect = board
    command = [os.fsdecode(_core.board_builder()), "--board", sides, "--connect", str(connect)]
    folder = _installation.build([*command, "python"], f"the board {_text(board)}")
    file = Path(os.fsdecode(folder)) / Path(_core.__file__).name
    spec = importlib.util.spec_from_file_location(f"c4lab._{sides}_{connect}._core", file)
    assert spec is not None
    assert spec.loader is not None
    extension = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(extension)
    _installation.describe(extension)
    return extension


@contextlib.contextmanager
def on(board: Board) -> Iterator[None]:
    """The first use of a board builds it. This also decorates what another thread will call."""
    if board not in _loaded:
        with _loading:
            _loaded[board] = _loaded.get(board) or _load(board)
    token = _current.set(_loaded[board])
    try:
        yield
    finally:
        _current.reset(token)


def _text(board: Board) -> str:
    return f"{board[0]}, {board[1]} in a row"


def _board_of(thing: object) -> Board | None:
    """A loaded player and a loaded model know theirs."""
    return getattr(getattr(thing, "moves", thing), "c4lab_board", None)


def require_current(player: object, board: Board | None = None) -> None:
    own, board = _board_of(player), board or core.board
    if own and own != board:
        name = getattr(player, "__name__", "the loaded model")
        raise _core.InputError(
            f"{name} is for the board {_text(own)}, and cannot be used on {_text(board)}"
        )


def flat(given: Any) -> list[Any]:
    return [x for item in given for x in flat(item)] if isinstance(given, list | tuple) else [given]


def board_for(command: str, arguments: Mapping[str, Any]) -> Board:
    """What they name or bring. Inside a run the default is the run's board, and elsewhere 7x6."""
    values = {
        key: [x for x in flat(given) if x is not None]
        for key, given in arguments.items()
        if key != "position"  # of which there may be millions
    }
    objects = [x for some in values.values() for x in some if _board_of(x)]
    if objects and (brought := _board_of(objects[0])):
        values["board"] = values.get("board") or [brought[0]]
        values["connect"] = values.get("connect") or [brought[1]]
    texts = {
        key: [
            os.fsencode(x if isinstance(x, str | os.PathLike) else str(x))
            for x in some
            if key in ("board", "connect") or isinstance(x, str | os.PathLike)
        ]
        for key, some in values.items()
    }
    is_plain = not any(texts.values()) and "settings" not in texts
    board: Board = core.board if is_plain else core.board_for(command, texts)
    for player in objects:
        require_current(player, board)
    return board
