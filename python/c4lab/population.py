"""The networks that the lab holds for a user's trainer."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._boards import require_current
from ._step_thread import StepThread
from .loaded_player import LoadedPlayer, loaded, planes_of
from .players import AnyPlayer, is_module

if TYPE_CHECKING:
    import torch

Counts = NDArray[np.int64]


class Scores(NamedTuple):
    """Games of each series, for the first of its pair."""

    wins: Counts
    draws: Counts
    losses: Counts

    @property
    def score(self) -> NDArray[np.float64]:
        """The share of the points, where a draw counts half."""
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)


class Population:
    """Members are numbered from 0. They play and learn in C++, by the arm's `learner` keys."""

    def __init__(self, members: _core.Members, thread: StepThread) -> None:
        self._members, self._thread, self._size = members, thread, len(members)
        thread.on_giving_up = members.give_up
        self._named: dict[str, LoadedPlayer] = {}
        self.series_played = 0
        self.may_change = True

    def __len__(self) -> int:
        return self._size

    def number_of(self, member: Any, role: str = "a member") -> int:
        try:
            if not isinstance(member, bool) and 0 <= operator.index(member) < self._size:
                return operator.index(member)
        except TypeError:
            pass
        wanted = f"a number from 0 to {self._size - 1}" if self._size else "none: `members` is 0"
        raise _core.InputError(f"{role} is {member!r:.60}, but a member is {wanted}")

    def _require_a_step(self, what: str) -> None:
        if not self.may_change:
            raise _core.InputError(
                f"`champion` cannot {what}: how often it is asked depends on the clock"
            )

    def _pair(self, pair: Any, met: dict[int, LoadedPlayer]) -> tuple[int, int, Any]:
        try:
            first, second = pair
        except (TypeError, ValueError):
            raise _core.InputError(
                f"play takes a list of pairs, and {pair!r:.60} is none"
            ) from None
        first = self.number_of(first, "the first of a pair")
        if isinstance(second, str | os.PathLike):
            if (name := os.fspath(second)) not in self._named:
                self._named[name] = loaded(name)
            return first, first, self._named[name].core
        if not callable(getattr(second, "moves", second)):
            return first, self.number_of(second, "the second of a pair"), None
        if id(second) not in met:
            met[id(second)] = loaded(second)
        return first, first, met[id(second)].core

    def play(
        self,
        pairs: Iterable[tuple[SupportsIndex, SupportsIndex | AnyPlayer]],
        learn: bool | tuple[bool, bool] = True,
    ) -> Scores:
        """Each pair plays `series.games` games: a member, and a member or any player.

        With `learn=(True, False)` only the first of each learns. With `learn=False` it is a match:
        they play their best from random openings, which are the same for all pairs.
        """
        first, second = learn if isinstance(learn, tuple) else (learn, learn)
        if first or second:
            self._require_a_step("play with learn=True")
        pairs = list(pairs.tolist() if isinstance(pairs, np.ndarray) else pairs)
        with self._thread.in_the_lab(is_long=True):
            met: dict[int, LoadedPlayer] = {}
            seats = [self._pair(pair, met) for pair in pairs]
            counts = self._members.play(seats, bool(first), bool(second), self._thread.new_seed())
        self.series_played += len(seats)
        return Scores(*counts)

    def weights(self, member: SupportsIndex) -> dict[str, NDArray[np.float32]]:
        """Copies of its parameters, by name. A network's buffers are not among them."""
        with self._thread.in_the_lab():
            weights = self._members.weights(self.number_of(member))
        return {name: x for name, x in weights.items() if not name.startswith(_core.buffer_prefix)}

    def set_weights(
        self, member: SupportsIndex, weights: Mapping[str, ArrayLike] | torch.nn.Module
    ) -> None:
        """Any that are left out stay as they are, and so does the optimiser's state."""
        self._require_a_step("set weights")
        if is_module(weights):
            from ._member import weights_of

            require_current(weights)
            weights = weights_of(cast("torch.nn.Module", weights))
        if not isinstance(weights, Mapping):
            raise _core.InputError(f"weights are a dictionary of arrays, not {weights!r:.60}")
        arrays = {
            name: np.asarray(x.detach().cpu() if hasattr(x, "detach") else x, np.float32)
            for name, x in weights.items()
        }
        with self._thread.in_the_lab():
            self._members.set_weights(self.number_of(member), arrays)

    def copy(self, source: SupportsIndex, target: SupportsIndex) -> None:
        """Gives the target the source's weights, and the state of its optimiser."""
        self._require_a_step("copy a member")
        with self._thread.in_the_lab():
            self._members.copy(self.number_of(source), self.number_of(target))

    def moves(self, member: SupportsIndex, boards: ArrayLike) -> NDArray[np.int64]:
        """The column that it thinks best, for each board or position."""
        planes = planes_of(boards)
        with self._thread.in_the_lab():
            return np.array(self._members.moves(self.number_of(member), planes), np.int64)

    def module(self, member: SupportsIndex, network: Any = None) -> torch.nn.Module:
        """A copy of it, as `c4lab.load` would give, and with the same need for its `network`."""
        with self._thread.in_the_lab():
            model = self._members.architecture(), self._members.weights(self.number_of(member))
        from .models import as_module

        return as_module(*model, network)
