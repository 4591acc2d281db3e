"""A user's reward: which moves of finished games are good, and which bad."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _settings
from ._boards import core, on
from ._calls import Call
from ._chance import Chance
from ._names import name_of, name_with_digest


class Games:
    """A batch of N finished games. Ply 0 is the first player's first move.

    moves:    (N, 42), the columns from 0 to 6, and -1 after a game's end
    outcomes: (N,), 1 if the first player won, -1 if the second did, and 0 for a draw
    """

    def __init__(self, moves: NDArray[np.int64], outcomes: NDArray[np.int64], seed: int) -> None:
        self.moves, self.outcomes, self._seed = moves, outcomes, seed
        self._shape = core.board_shape

    def __len__(self) -> int:
        return len(self.moves)

    @functools.cached_property
    def rng(self) -> np.random.Generator:
        """It is seeded, so that runs repeat."""
        return np.random.default_rng(self._seed)

    @functools.cached_property
    def lengths(self) -> NDArray[np.int64]:
        """(N,), the number of moves."""
        return np.asarray((self.moves >= 0).sum(axis=1))

    @functools.cached_property
    def results(self) -> NDArray[np.int64]:
        """(N, 42), 1 for the winner's moves, -1 for the loser's, and otherwise 0."""
        plies = np.arange(self.moves.shape[1])
        return np.asarray(self.outcomes[:, None] * (1 - 2 * (plies % 2)) * (self.moves >= 0))

    @functools.cached_property
    def boards(self) -> NDArray[np.float32]:
        """(N, 42, 2, 6, 7), what the mover saw before each move, as a network sees it."""
        _, height, width = self._shape
        played = self.moves[:, :, None] == np.arange(width)
        rows = height - played.cumsum(axis=1)
        game, ply, column = np.nonzero(played)
        placed = np.zeros((len(self), height * width + 1, *self._shape), np.float32)
        placed[game, ply + 1, ply % 2, rows[game, ply, column], column] = 1
        boards = placed.cumsum(axis=1)[:, :-1]
        boards[:, 1::2] = boards[:, 1::2, ::-1]
        boards[self.moves < 0] = 0
        return boards


Reward = Callable[[Games], ArrayLike]


def add_reward(call: Call, reward: Reward) -> str:
    chance = Chance()

    @on(core.board)
    def weigh(moves: Any, outcomes: Any, seed: int) -> NDArray[np.float32]:
        is_played = moves >= 0
        with chance.seeded(seed), _settings.on_this_thread_alone():
            returned = reward(Games(moves, outcomes, seed))
        try:
            weights = np.asarray(returned, np.float32)
        except (TypeError, ValueError):
            weights = np.empty(0, np.float32)
        if weights.shape != is_played.shape:
            found = f"shape {weights.shape}" if weights.size > 1 else f"{returned!r:.60}"
            raise _core.InputError(
                f"the reward {name_of(reward)} returned {found}. For {len(moves)} games it must "
                f"return an array of shape {is_played.shape}, with a number for each move"
            )
        if not np.isfinite(weights[is_played]).all():
            raise _core.InputError(f"the reward {name_of(reward)} gave a move a NaN or infinity")
        return weights

    games, results = core.sample_games()
    # So that a mistake shows before there is a run's folder.
    weigh(games[:2].copy(), results[:2].copy(), 0)
    name = name_with_digest(
        "reward", reward, lambda: [weigh(games.copy(), results.copy(), 0)[games >= 0]]
    )
    return call.context.add_reward(name, weigh)
