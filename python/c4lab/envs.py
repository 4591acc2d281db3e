"""Gymnasium environments. Importing this registers `c4lab/ConnectFour-v0`."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._boards import board_for, core, on
from .environment import Environment
from .loaded_player import loaded
from .players import AnyPlayer

Boards = NDArray[np.float32]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

_METADATA = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}


class _Games:
    """N games between the agent and one opponent. Between two calls the agent is to move."""

    def __init__(self, count: int, opponent: AnyPlayer, side: str | None, **size: Any) -> None:
        if side not in (None, "first", "second"):
            raise _core.InputError(f'side is "first", "second" or None, not {side!r:.60}')
        self._board = board_for("move", {"player": opponent, **size})
        with on(self._board):
            self._opponent, self._shape = loaded(opponent), core.board_shape
            self._games = Environment(count, restart=False)
        self._side = side
        self._start_plies = 0
        self._is_second = np.zeros(count, bool)  # the agent
        self.have_ended = np.ones(count, bool)

    def _reply(self, where: Flags, rng: np.random.Generator) -> NDArray[np.float32]:
        """Returns the opponent's rewards."""
        columns = np.zeros(len(where), np.int64)
        seed = int(rng.integers(2**63))
        columns[where] = self._opponent.core.moves(self._games.boards[where], seed)
        return self._games.step(columns, where)[1]

    def reset(self, rng: np.random.Generator, options: Info | None) -> None:
        if unknown := (options or {}).keys() - {"position"}:
            raise _core.InputError(f'the only option is "position", not {unknown.pop()!r}')
        with on(self._board):
            games = Environment([(options or {}).get("position", "")] * len(self._games), False)
        if games.over.any():
            raise _core.InputError("the game in that position is over")
        self._games, self._start_plies = games, len(games.positions[0].strip("-"))
        self.restart(np.ones(len(games), bool), rng)

    def restart(self, where: Flags, rng: np.random.Generator) -> None:
        """From a position, the agent is whoever is to move there."""
        self._games.reset(where)
        self.have_ended &= ~where
        if self._start_plies:
            self._is_second[where] = self._start_plies % 2
            return
        lots = rng.random(where.sum()) < 0.5
        self._is_second[where] = lots if self._side is None else self._side == "second"
        self._reply(where & self._is_second, rng)

    def step(self, actions: ArrayLike, rng: np.random.Generator) -> tuple[NDArray[Any], Flags]:
        """In the games that go on. Returns the rewards, and which moves were illegal."""
        columns, live = np.asarray(actions), ~self.have_ended
        if (
            columns.shape != live.shape
            or columns.dtype.kind not in "iu"
            or ((columns < 0) | (columns >= self._shape[-1])).any()
        ):
            raise _core.InputError(
                f"an action is a column from 0 to {self._shape[-1] - 1}, not {actions!r:.60}"
            )
        are_illegal = live & ~self.masks()[np.arange(len(live)), columns]
        _, rewards, have_ended = self._games.step(columns, live & ~are_illegal)
        rewards -= self._reply(live & ~are_illegal & ~have_ended, rng) + are_illegal
        self.have_ended |= are_illegal | self._games.over
        return rewards, are_illegal

    def spaces(self) -> tuple[gym.spaces.Box, gym.spaces.Discrete[Any]]:
        return gym.spaces.Box(0, 1, self._shape, np.float32), gym.spaces.Discrete(self._shape[-1])

    def masks(self) -> Flags:
        return self._games.observe()["action_mask"].astype(bool)

    def boards(self) -> Boards:
        """The agent's discs come first, also once it has made the last move."""
        boards = self._games.boards
        have_turned = (boards.sum((1, 2, 3)) % 2 == 1) != self._is_second
        boards[have_turned] = boards[have_turned, ::-1]
        return boards

    def render(self, mode: str | None) -> list[Any] | None:
        """The first player is X, or red."""
        boards = self.boards().astype(int)
        boards[self._is_second] = boards[self._is_second, ::-1]
        grids = boards[:, 0] + 2 * boards[:, 1]
        if mode == "rgb_array":
            return [_picture(grid) for grid in grids]
        texts = [_text(grid) for grid in grids]
        if mode == "human":
            print(*texts, sep="\n")
        return texts if mode == "ansi" else None


def _text(grid: NDArray[Any]) -> str:
    rows = [*([".XO"[cell] for cell in row] for row in grid), map(str, range(grid.shape[1]))]
    return "".join(" ".join(row) + "\n" for row in rows)


def _picture(grid: NDArray[Any]) -> NDArray[np.uint8]:
    colours = np.array([(255, 255, 255), (213, 60, 40), (240, 200, 50), (0, 84, 166)], np.uint8)
    across = np.linspace(-1, 1, 48)
    holes = np.tile(np.hypot(across, across[:, None]) < 0.8, grid.shape)
    return colours[np.where(holes, grid.repeat(48, 0).repeat(48, 1), 3)]


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi", "human", "rgb_array"):
        raise _core.InputError(
            f'render_mode is "ansi", "human" or "rgb_array", not {render_mode!r}'
        )
    return render_mode


class ConnectFourEnv(gym.Env[Boards, Any]):
    """One game against `opponent`. An observation is a board as the lab's networks take it.

    A win gives 1 and a loss -1. A move into a full column loses, and `info["action_mask"]` and
    `action_masks()` say which are open. The agent's `side` is drawn anew for each game, unless set.
    """

    metadata: dict[str, Any] = _METADATA

    def __init__(
        self,
        opponent: AnyPlayer = "random",
        side: str | None = None,
        render_mode: str | None = None,
        board: str | None = None,
        connect: int | None = None,
    ) -> None:
        self.render_mode = _checked(render_mode)
        self._games = _Games(1, opponent, side, board=board, connect=connect)
        self.observation_space, self.action_space = self._games.spaces()

    def _observe(self, **more: Any) -> tuple[Boards, Info]:
        if self.render_mode == "human":
            self.render()
        return self._games.boards()[0], {"action_mask": self.action_masks().astype(np.int8), **more}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        """`options={"position": "4453"}` starts there, with the agent to move."""
        super().reset(seed=seed)
        self._games.reset(self.np_random, options)
        return self._observe()

    def step(self, action: Any) -> tuple[Boards, float, bool, bool, Info]:
        if self._games.have_ended[0]:
            raise gym.error.ResetNeeded("the game is over; call reset")
        rewards, are_illegal = self._games.step(np.reshape(action, -1), self.np_random)
        board, info = self._observe(illegal_move=bool(are_illegal[0]))
        return board, float(rewards[0]), bool(self._games.have_ended[0]), False, info

    def action_masks(self) -> Flags:
        return np.asarray(self._games.masks()[0])

    def render(self) -> Any:
        frames = self._games.render(self.render_mode)
        return frames and frames[0]


class ConnectFourVectorEnv(gym.vector.VectorEnv[Boards, Any, Any]):
    """Many of those in one batch. The step after a game's end only restarts that game."""

    metadata: dict[str, Any] = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponent: AnyPlayer = "random",
        side: str | None = None,
        render_mode: str | None = None,
        board: str | None = None,
        connect: int | None = None,
    ) -> None:
        self._games = _Games(num_envs, opponent, side, board=board, connect=connect)
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self.single_observation_space, self.single_action_space = spaces = self._games.spaces()
        self.observation_space, self.action_space = (batch_space(x, num_envs) for x in spaces)

    def _observe(self, **more: Any) -> tuple[Boards, Info]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().astype(np.int8), **more}
        return self._games.boards(), info | {
            f"_{key}": np.ones(self.num_envs, bool) for key in info
        }

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Boards, Info]:
        """A list of seeds makes one for all. `options={"reset_mask": …}` restarts only some."""
        if isinstance(seed, list | tuple):
            seed = None if None in seed else int(np.random.SeedSequence(seed).generate_state(1)[0])
        super().reset(seed=seed)
        if options and options.keys() == {"reset_mask"}:
            self._games.restart(options["reset_mask"], self.np_random)
        else:
            self._games.reset(self.np_random, options)
        return self._observe()

    def step(self, actions: Any) -> tuple[Boards, NDArray[np.float32], Flags, Flags, Info]:
        had_ended = self._games.have_ended.copy()
        rewards, are_illegal = self._games.step(actions, self.np_random)
        self._games.restart(had_ended, self.np_random)
        boards, info = self._observe(illegal_move=are_illegal)
        return boards, rewards, self._games.have_ended.copy(), np.zeros(self.num_envs, bool), info

    def action_masks(self) -> Flags:
        return self._games.masks()

    def render(self) -> Any:
        frames = self._games.render(self.render_mode)
        return frames and tuple(frames)


gym.register(
    "c4lab/ConnectFour-v0",
    entry_point=f"{__name__}:ConnectFourEnv",
    vector_entry_point=f"{__name__}:ConnectFourVectorEnv",
)
