"""The engine as an environment, for learning methods and searches of one's own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._boards import board_for, core, on
from .loaded_player import position_names

Observation = dict[str, NDArray[np.int8]]

_MOST_GAMES = 10_000_000


class Environment:
    """N games that step together. Each observation is the mover's, as in PettingZoo:

    "observation": int8 (N, 6, 7, 2), top row first, with the mover's discs in plane 0
    "action_mask": int8 (N, 7), 1 for each column that can be played

    `games` is their number, or the positions that they start from. With `restart`, a game that
    ends begins again at once. `env[indices]` is a copy of those games.
    """

    def __init__(
        self,
        games: int | Iterable[str],
        restart: bool = True,
        *,
        board: str | None = None,
        connect: int | None = None,
    ) -> None:
        self._board = board_for("show", {"board": board, "connect": connect})
        if isinstance(games, Iterable) and not isinstance(games, str):
            self._starts = self._boards(position_names(games))
        elif isinstance(games, int | np.integer) and 1 <= games <= _MOST_GAMES:
            self._starts = self._boards(int(games))
        else:
            raise _core.InputError(
                f"an environment has from 1 to {_MOST_GAMES:,} games, or a list of positions, "
                f"not {games!r:.60}"
            )
        self._restart = restart
        self._games = self._starts.select(np.arange(len(self._starts)))
        self._last = self._boards(len(self._starts))

    def _boards(self, games: int | list[str]) -> _core.Boards:
        with on(self._board):
            return core.Boards(games)

    def __len__(self) -> int:
        return len(self._games)

    def _mask(self, where: ArrayLike | None) -> NDArray[np.bool_]:
        mask = np.ones(len(self), bool) if where is None else np.asarray(where)
        if mask.shape != (len(self),) or mask.dtype != bool:
            raise _core.InputError(
                f"where is {len(self)} booleans, not {mask.dtype} of shape {mask.shape}"
            )
        return mask

    def reset(self, where: ArrayLike | None = None) -> Observation:
        """Takes all games back to their starts, or only those for which `where` is true."""
        self._games.assign(self._mask(where), self._starts)
        return self.observe()

    def observe(self) -> Observation:
        observation, action_mask = self._games.observe()
        return {"observation": observation, "action_mask": action_mask}

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_]]:
        """Plays a column in each game. Returns the next observation, rewards and which games ended.

        A reward is 1 for a move that wins, and otherwise 0. With `where`, only those games move.
        An illegal action raises InputError, and then no game has moved.
        """
        columns = np.asarray(actions)
        if columns.shape != (len(self),) or columns.dtype.kind not in "iu":
            raise _core.InputError(
                f"actions are {len(self)} whole numbers, "
                f"not {columns.dtype} of shape {columns.shape}"
            )
        mask = None if where is None else self._mask(where)
        starts = self._starts if self._restart else None
        rewards, have_ended = self._games.step(columns, mask, self._last, starts)
        return self.observe(), rewards, have_ended

    @property
    def positions(self) -> list[str]:
        """Each game's moves so far, as `solve` and `move` take them."""
        return self._games.positions()

    @property
    def boards(self) -> NDArray[np.float32]:
        """(N, 2, 6, 7), as networks and players take them."""
        return self._games.planes()

    @property
    def over(self) -> NDArray[np.bool_]:
        """Which games have ended, and not begun again."""
        return self._games.are_over()

    @property
    def finished(self) -> Environment:
        """The game that last ended in each place, or the empty board if none has."""
        return self._of((self._last, self._last, self._boards(len(self))), slice(None), False)

    def _of(self, parts: Iterable[_core.Boards], chosen: Any, restart: bool) -> Environment:
        indices = np.ravel(np.arange(len(self))[chosen])
        made = object.__new__(Environment)
        made._starts, made._games, made._last = (x.select(indices) for x in parts)
        made._restart, made._board = restart, self._board
        return made

    def __getitem__(self, chosen: Any) -> Environment:
        return self._of((self._starts, self._games, self._last), chosen, self._restart)

    def copy(self) -> Environment:
        return self[:]

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Environment:
        return self[:]

    def state_dict(self) -> dict[str, Any]:
        boards = {"starts": self._starts, "games": self._games, "last": self._last}
        positions = {name: x.positions() for name, x in boards.items()}
        return positions | {"restart": self._restart, "board": list(self._board)}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        sides, connect = state.get("board", _core.board)
        self._board = board_for("show", {"board": sides, "connect": connect})
        boards = [self._boards(state[name]) for name in ("starts", "games", "last")]
        if len({len(part) for part in boards}) != 1:
            raise _core.InputError("this is not the state of an environment")
        self._starts, self._games, self._last = boards
        self._restart = state["restart"]

    __getstate__ = state_dict
    __setstate__ = load_state_dict
