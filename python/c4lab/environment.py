"""The engine as an environment, for learning methods of one's own."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Observation = dict[str, NDArray[np.int8]]

_MOST_GAMES = 10_000_000


class Environment:
    """N games that step together. Each observation is the mover's, as in PettingZoo:

    "observation": int8 (N, 6, 7, 2), top row first, with the mover's discs in plane 0
    "action_mask": int8 (N, 7), 1 for each column that is not full
    """

    def __init__(self, games: int) -> None:
        if not isinstance(games, int | np.integer) or not 1 <= games <= _MOST_GAMES:
            raise _core.InputError(
                f"an environment has from 1 to {_MOST_GAMES:,} games, not {games!r}"
            )
        self._count = int(games)
        self._boards = _core.Boards(self._count)

    def __len__(self) -> int:
        return self._count

    def reset(self) -> Observation:
        self._boards.reset()
        return self.observe()

    def observe(self) -> Observation:
        observation, action_mask = self._boards.observe()
        return {"observation": observation, "action_mask": action_mask}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], NDArray[np.bool_]]:
        """Plays a column in each game. Returns the next observation, rewards and which games ended.

        A reward is 1 for a move that wins, and otherwise 0. A game that ends begins again at once.
        An illegal action raises InputError, and then no game has moved.
        """
        columns = np.asarray(actions)
        if columns.shape != (self._count,) or columns.dtype.kind not in "iu":
            raise _core.InputError(
                f"actions are {self._count} whole numbers, "
                f"not {columns.dtype} of shape {columns.shape}"
            )
        rewards, have_ended = self._boards.step(columns)
        return self.observe(), rewards, have_ended

    @property
    def positions(self) -> list[str]:
        """Each game's moves so far, as `solve` and `move` take them."""
        return self._boards.positions()
