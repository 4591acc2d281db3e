"""One arm's trainer, as python/binding/trainers.cpp drives it."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from . import _attributes, _core, _settings, _state
from ._boards import on
from ._step_thread import StepThread
from .players import is_module
from .population import Population
from .trainer import Trainer

_LEAST_IDLE_SECONDS = 10


class Driver:
    def __init__(
        self,
        build: Callable[[], Trainer],
        new_thread: Callable[[], StepThread],
        members: _core.Members,
        seed: int,
        time_budget: float | None,
        cpu_budget: float | None,
    ) -> None:
        self._build, self._new_thread, self._members, self._seed = build, new_thread, members, seed
        self._counts_time, self._counts_cpu = time_budget is not None, cpu_budget is not None
        self._thread = new_thread()
        self._population = Population(members, self._thread)
        self._architecture: _core.Architecture | None = None  # of the last module that it chose
        self._warning = ""
        self._cpu_owed = self._seconds_owed = 0.0  # by calls since the last step
        self._seconds_trained = self._seconds_idle = 0.0
        try:
            with self._charged():
                self._trainer = self._thread.call("__init__", build, seed)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._thread.close()

    @contextlib.contextmanager
    def _charged(self) -> Iterator[None]:
        thread, start = self._thread, time.monotonic()
        cpu, waited = thread.cpu_seconds, thread.seconds_waited
        yield
        self._cpu_owed += thread.cpu_seconds - cpu
        self._seconds_owed += time.monotonic() - start - (thread.seconds_waited - waited)

    def step(self, seed: int) -> tuple[int, float, float]:
        """Its own games, its processor seconds, and how much less it trained than the call took."""
        start, series = time.monotonic(), self._population.series_played
        rng = np.random.default_rng([seed, 1])
        with self._charged():
            games = self._thread.call(
                "step", lambda: self._trainer.step(self._population, rng), seed
            )
        games = 0 if games is None else games
        if (
            isinstance(games, bool)
            or not isinstance(games, int | np.integer)
            or not 0 <= games < 1e15
        ):
            raise _core.InputError(
                f"{self._thread.trainer}.step returned {games!r:.60}. It may return only how many "
                "games it played by other means than the population; use self.log for the rest"
            )
        # Clocks that are read one after another can make a little less than nothing.
        cpu, self._cpu_owed = max(self._cpu_owed, 0), min(self._cpu_owed, 0)
        seconds, self._seconds_owed = self._seconds_owed, 0
        taken = time.monotonic() - start
        self._require_progress(bool(games) or self._population.series_played > series, cpu, taken)
        return int(games), cpu, taken - seconds

    def _require_progress(self, has_played: bool, cpu: float, seconds: float) -> None:
        if has_played or self._counts_time or (self._counts_cpu and cpu > seconds / 20):
            self._seconds_trained += seconds
            self._seconds_idle = 0
            return
        self._seconds_idle += seconds
        patience = self._trainer.timeout or max(_LEAST_IDLE_SECONDS, self._seconds_trained)
        if self._seconds_idle > patience:
            raise _core.InputError(
                f"{self._thread.trainer}.step has played no game for {patience:.0f} s, so the "
                "budget would never end. Have it return how many games it plays by its own means, "
                "or set budget.time"
            )

    def champion(self, seed: int) -> int | tuple[_core.Architecture, dict[str, Any]]:
        self._population.may_change = False
        try:
            with self._charged():
                chosen: Any = self._thread.call(
                    "champion", lambda: self._trainer.champion(self._population), seed
                )
        finally:
            self._population.may_change = True
        if not is_module(chosen):
            return self._population.number_of(chosen, f"{self._thread.trainer}'s champion")
        from .networks import as_model

        try:
            with on(self._thread.board), _settings.for_modules():
                architecture, weights = as_model(chosen, self._architecture)
        except _core.InputError as error:
            raise _core.InputError(f"{self._thread.trainer}'s champion: {error}") from error
        if self._architecture is None:
            self._warning = _warning_of(architecture, weights)
        self._architecture = architecture
        return architecture, weights

    def metrics(self) -> str:
        return json.dumps(_attributes.notes_of(self._trainer).logged)

    def warning(self) -> str:
        return _attributes.notes_of(self._trainer).warning or self._warning

    def save(self) -> bytes:
        logged = _attributes.notes_of(self._trainer).logged
        return self._thread.call(
            "state_dict", lambda: _state.to_bytes(self._trainer.state_dict(), logged), self._seed
        )

    def load(self, saved: bytes) -> None:
        """Into a new trainer, since an abandoned step may have left the old one half changed."""
        try:
            state, logged = _state.from_bytes(saved)
        except Exception as error:
            raise _core.InputError("the checkpoint's state of the trainer is damaged") from error
        self.close()
        self._thread = self._new_thread()
        self._population = Population(self._members, self._thread)
        self._trainer = self._thread.call("__init__", self._build, self._seed)
        self._thread.call(
            "load_state_dict", lambda: self._trainer.load_state_dict(state), self._seed
        )
        _attributes.notes_of(self._trainer).logged = logged
        self._cpu_owed = self._seconds_owed = 0


def _warning_of(architecture: _core.Architecture, weights: dict[str, Any]) -> str:
    objection = architecture.objection_of_an_agent(weights)
    return objection and f"has a champion that cannot be exported for Kaggle: {objection}."
