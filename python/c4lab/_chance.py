"""The generators of `random`, NumPy and PyTorch, which all threads share.

A user's function may draw from them. So functions take turns, and each finds them seeded.
"""

import contextlib
import math
import pickle
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


class _Turns:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._since = math.inf  # when a user's function took it; the lab's own work is sure to end

    def take(self, patience: float, is_labs_own: bool) -> bool:
        """Gives up once it has waited so many seconds for one call of a user's function."""
        start = time.monotonic()
        while not self.lock.acquire(timeout=0.1):
            if time.monotonic() - max(start, self._since) > patience:
                return False
        self._since = math.inf if is_labs_own else time.monotonic()
        return True


_OUTERMOST_TURNS = _Turns()
_here = threading.local()


class InnerTurns:
    """While a function runs. If it calls c4lab, that call's functions must not wait for it."""

    def __enter__(self) -> None:
        self._outer = getattr(_here, "turns", _OUTERMOST_TURNS)
        _here.turns = _Turns()

    def __exit__(self, *_: object) -> None:
        _here.turns = self._outer


class Chance:
    """One function's share of those generators."""

    def __init__(self, is_used: bool = False, is_labs_own: bool = False) -> None:
        self.is_used, self._is_labs_own = is_used, is_labs_own
        self._turns = getattr(_here, "turns", _OUTERMOST_TURNS)
        self._numpys = np.random.MT19937(0)
        self._calls = 0
        self._slow_calls = 0  # in a row

    @contextlib.contextmanager
    def seeded(self, seed: int, gpu: int | None = None) -> Iterator[None]:
        """Afterwards, the user's own random numbers go on from where they were.

        A function that has never drawn takes no turn if it is slow, since it would hold up other
        arms. Nor does it wait for long, since the other function might be waiting for it.
        """
        torch = sys.modules.get("torch")
        torchs = torch and (
            torch.default_generator if gpu is None else torch.cuda.default_generators[gpu]
        )
        start = time.perf_counter()
        wants_a_turn = self.is_used or self._slow_calls < 3
        patience = math.inf if self.is_used else 1 if self._calls else 10
        has_turn = wants_a_turn and self._turns.take(patience, self._is_labs_own)
        give_back = self._borrow(torchs) if has_turn else None
        try:
            if has_turn:
                start = time.perf_counter()
                random.seed(seed)
                np.random.seed(seed % 2**32)
                if torchs:
                    torchs.manual_seed(seed)
            # Watching takes as long as a quick function does.
            is_watched = not self.is_used and (self._slow_calls or self._calls % 64 < 3)
            self._calls += 1
            before = self._states(torchs, has_turn) if is_watched else None
            with InnerTurns():
                yield
            if before and (after := self._states(torchs, has_turn)) and after != before:
                self.is_used = True
            self._slow_calls = self._slow_calls + 1 if time.perf_counter() - start > 0.005 else 0
        finally:
            if give_back:
                give_back()
                self._turns.lock.release()

    def _borrow(self, torchs: Any) -> Callable[[], None]:
        pythons, state = random.getstate(), torchs and torchs.get_state()
        # Swapping NumPy's generator takes far less time than copying its state.
        numpys = np.random.mtrand.get_bit_generator()
        np.random.mtrand.set_bit_generator(self._numpys)
        # From this, NumPy seeds a new generator that is given no seed.
        source = vars(np.random.bit_generator)
        entropy, source["randbits"] = source["randbits"], random.getrandbits

        def give_back() -> None:
            random.setstate(pythons)
            np.random.mtrand.set_bit_generator(numpys)
            source["randbits"] = entropy
            if torchs:
                torchs.set_state(state)

        return give_back

    def _states(self, torchs: Any, has_turn: bool) -> bytes:
        """Empty while another function has the turn."""
        if not has_turn and self._turns.lock.locked():
            return b""
        own = torchs and torchs.get_state().numpy()
        return pickle.dumps((random.getstate(), np.random.get_state(legacy=False), own))


def seeded(seed: int) -> contextlib.AbstractContextManager[None]:
    """For the lab's own work, which is sure to draw."""
    return Chance(is_used=True, is_labs_own=True).seeded(seed)
