"""An agent's random numbers."""

from __future__ import annotations

import contextlib
import gc
import importlib
import random
import sys
import time
from collections.abc import Iterator
from typing import Any


class Chance:
    """Gives the game's seed to each generator that the agent does not seed itself."""

    def __init__(self) -> None:
        self._seeds = random.Random(0)
        self._seed_own = random.Random.seed
        # random and numpy.random, each with the means to seed, read and set it.
        self._shared: dict[Any, Any] = {}
        self.pinned: dict[Any, Any] = {}  # those that the agent seeded, and how it left them
        self._unseeded: list[Any] = []
        self._entropies: set[int] = set()  # that NumPy's unseeded generators were given
        self._is_loading = False
        self._generators: list[Any] = [random.random.__self__]  # type: ignore[attr-defined]
        self._watch(random, random.getstate, random.setstate)

        def seed(generator: Any, a: Any = None, version: int = 2) -> None:
            if is_no_seed(a):
                a = self._seeds.getrandbits(64)
                self._unseeded += [generator] * self._is_loading
            self._seed_own(generator, a, version)

        def entropy(bits: int) -> int:
            drawn = self._seeds.getrandbits(bits)
            self._entropies.update([drawn] * self._is_loading)
            return drawn

        random.Random.seed = seed  # type: ignore[assignment]
        with contextlib.suppress(ImportError):
            self._numpys: Any = importlib.import_module("numpy.random")
            self._numpys.bit_generator.randbits = entropy
            self._generators.append(self._numpys.mtrand._rand)
            self._watch(self._numpys, self._numpys.get_state, self._numpys.set_state)

    def _watch(self, module: Any, get_state: Any, set_state: Any) -> None:
        self._shared[module] = module.seed, get_state, set_state

        def seed(*given: Any, **named: Any) -> None:
            if is_no_seed(next(iter((*given, *named.values())), None)):
                given, named = (self._seeds.getrandbits(32),), {}
            elif self._is_loading:
                self.pinned[module] = None
            self._shared[module][0](*given, **named)

        module.seed = seed

    def is_seeded_here(self, thing: object) -> bool:
        return any(thing is generator for generator in (*self._generators, *self._unseeded))

    @contextlib.contextmanager
    def loading(self, seed: int) -> Iterator[None]:
        self.pinned, self._unseeded, self._entropies = {}, [], set()
        self.begin(seed + 1)
        self._is_loading = True
        try:
            yield
        finally:
            self._is_loading = False
        self.pinned = {module: self._shared[module][1]() for module in self.pinned}
        for thing in gc.get_objects() if self._entropies else ():
            if issubclass(type(thing), self._numpys.BitGenerator):
                entropy = getattr(thing._seed_seq, "entropy", None)
                self._unseeded += [thing] * (
                    isinstance(entropy, int) and entropy in self._entropies
                )

    def begin(self, seed: int) -> None:
        self._seed_own(self._seeds, seed)
        for module, (set_seed, _, set_state) in self._shared.items():
            if module in self.pinned:
                set_state(self.pinned[module])
            else:
                set_seed(self._seeds.getrandbits(32))
        for generator in self._unseeded:
            if isinstance(generator, random.Random):
                self._seed_own(generator, self._seeds.getrandbits(64))
            else:
                generator.state = type(generator)(self._seeds.getrandbits(64)).state
        if "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(seed >> 1)


def is_no_seed(seed: object) -> bool:
    """The time of day, in any unit, asks for chance as None does."""
    if isinstance(seed, (int, float)) and 0 < seed < 1e20:
        return any(abs(seed / 1000**unit - time.time()) < 1000 for unit in range(4))
    return seed is None
