"""A player that is loaded once, and then answers boards as fast as it can."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._boards import Board, board_for, core, on, require_current
from ._calls import Call, encoded
from .players import AnyPlayer, is_module, player_name
from .rewards import Games

Positions = str | Iterable[str]


def position_names(given: Iterable[Positions]) -> list[str]:
    """As commands take them."""
    lists = [x if isinstance(x, Iterable) and not isinstance(x, str) else [x] for x in given]
    positions = [position for some in lists for position in some]
    if not positions or not all(isinstance(position, str) for position in positions):
        raise _core.InputError('give one or more positions, each a string of columns like "4453"')
    return [position or "-" for position in positions]


def planes_of(boards: ArrayLike) -> NDArray[Any]:
    """From N boards or N positions."""
    planes = np.asarray(boards)
    if not planes.size:
        return np.zeros((0, *core.board_shape), np.float32)
    if planes.dtype.kind in "UO":
        return core.planes_of(position_names(planes.ravel()))
    if planes.shape[1:] != core.board_shape or planes.dtype.kind not in "biuf":
        sides = ", ".join(map(str, core.board_shape))
        raise _core.InputError(f"boards have the shape (N, {sides}), not {planes.shape}")
    return planes


class LoadedPlayer:
    """What `c4lab.player` gives. Its only state is its luck."""

    def __init__(self, given: AnyPlayer, seed: int | None, board: Board) -> None:
        self.c4lab_board = board
        with on(board), Call() as own:
            self.core = core.LoadedPlayer(encoded(player_name(given, own)), own.context)
            own.show_events()
            self._shape = core.board_shape
        self.__name__ = given if isinstance(given, str) else "player"
        self._given = given
        self._luck = np.random.default_rng(seed).bit_generator

    def __call__(self, boards: ArrayLike) -> NDArray[np.int64]:
        if (
            not isinstance(boards, np.ndarray)
            or boards.shape[1:] != self._shape
            or boards.dtype != "f4"
        ):
            with on(self.c4lab_board):
                boards = planes_of(boards)
        return self.core.moves(boards, int(self._luck.random_raw()))

    def state_dict(self) -> Mapping[str, Any]:
        return {"name": self.safe_name(), "luck": self._luck.state}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        name = state["name"]
        if name is not None and name != self.safe_name() and not _core.is_code(encoded(name)):
            vars(self).update(vars(LoadedPlayer(name, None, self.c4lab_board)))
        self._luck.state = state["luck"]

    def safe_name(self) -> str | None:
        """By which a checkpoint can load it again, and run no code."""
        is_named = isinstance(self._given, str) and not _core.is_code(encoded(self._given))
        return str(self._given) if is_named else None

    def __deepcopy__(self, _memo: object) -> LoadedPlayer:
        twin = object.__new__(LoadedPlayer)
        vars(twin).update(vars(self), _luck=copy.deepcopy(self._luck))
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadedPlayer, (self._given, None, self.c4lab_board), {"_luck": self._luck}


def player(
    name: AnyPlayer,
    seed: int | None = None,
    *,
    board: str | None = None,
    connect: int | None = None,
) -> LoadedPlayer:
    """Loads a player once, as a function from N boards or N positions to N columns.

    Each call has new luck, which a `seed` makes repeatable.
    """
    return LoadedPlayer(
        name, seed, board_for("move", {"player": name, "board": board, "connect": connect})
    )


def loaded(given: AnyPlayer) -> LoadedPlayer:
    """For the board that is being worked on."""
    require_current(given)
    return given if isinstance(given, LoadedPlayer) else LoadedPlayer(given, None, core.board)


def _require_whole(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int | np.integer) or not low <= value <= high:
        raise _core.InputError(
            f"{name} is a whole number from {low} to {high:,}, not {value!r:.60}"
        )


def play_games(
    a: AnyPlayer,
    b: AnyPlayer,
    games: int = 1000,
    seed: int | None = None,
    opening_plies: int | None = None,
    *,
    board: str | None = None,
    connect: int | None = None,
) -> Games:
    """Plays games and gives them as arrays. `a` is the first player in games 0, 2, 4 and so on.

    Each two games share an opening of random moves, which are among their `moves`. By default it
    has the fewest plies that give each two their own.
    """
    _require_whole("games", games, 1, 1_000_000)
    with on(board_for("compare", {"a": a, "b": b, "board": board, "connect": connect})):
        _require_whole("opening_plies", opening_plies or 0, 0, core.most_opening_plies)
        seed = int(np.random.default_rng(seed).integers(2**63))
        first, second = loaded(a), loaded(b)
        # A function has a limit on the time for each call, however many boards it gets.
        moves = [getattr(x, "moves", x) for x in (a, b)]
        are_quick = all(
            is_module(x) or isinstance(x, LoadedPlayer) or not callable(x) for x in moves
        )
        played = first.core.games(
            second.core, games, opening_plies, seed, 1024 if are_quick else 32
        )
        return Games(*played, seed)
