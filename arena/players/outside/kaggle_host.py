"""Runs a Kaggle ConnectX agent for c4lab, which passes this text to the user's Python.

The arguments are the agent's file and the most seconds for one move. It prints `ready` and a digest
of the code, or why it does not load. Then each line is a position, and its answer a column from 1,
or what went wrong. A game's first line also has a seed, and is first answered with `ready`.

Each game gets a fresh copy of the agent, in the cheapest way that is safe. A copy that its last
game left unchanged plays on. Otherwise a process that has only loaded the agent is forked, or if
that cannot be, the file is run again.
"""

from __future__ import annotations

import sys

# ruff: noqa: E402
# Without the current folder, where a random.py would hide the standard library's.
sys.path[:] = filter(None, sys.path)

import contextlib
import gc
import importlib
import mmap
import os
import pickle
import random
import time
import types
import zlib
from collections.abc import Callable, Iterator
from typing import Any

ROWS, COLUMNS, ACT_TIMEOUT = 6, 7, 2.0
SECONDS_TO_FORK = 0.003


class Struct(dict):  # type: ignore[type-arg]
    """Kaggle's objects take both `observation.board` and `observation["board"]`."""

    def __init__(self, **entries: object) -> None:
        super().__init__(entries)
        vars(self).update(entries)

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = vars(self)[name] = value


class Chance:
    """Gives the game's seed to each generator that the agent does not seed itself."""

    def __init__(self) -> None:
        self._seeds = random.Random(0)
        self._seed_own = random.Random.seed
        # random and numpy.random, each with the means to seed, read and set it.
        self._shared: dict[Any, Any] = {random: (random.seed, random.getstate, random.setstate)}
        self._pinned: dict[Any, Any] = {}  # those that the agent seeded, and how it left them
        self._unseeded: list[Any] = []
        self._is_loading = False
        self.generators: list[Any] = [random.random.__self__]  # type: ignore[attr-defined]
        self._watch(random)

        def seed(generator: Any, a: Any = None, version: int = 2) -> None:
            self._seed_own(generator, self._adopt(generator) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[assignment]
        with contextlib.suppress(ImportError):
            self._watch_numpy(importlib.import_module("numpy.random"))

    def _watch(self, module: Any) -> None:
        def seed(*given: Any, **named: Any) -> None:
            if not any(value is not None for value in (*given, *named.values())):
                given, named = (self._seeds.getrandbits(32),), {}
            elif self._is_loading:
                self._pinned[module] = None
            self._shared[module][0](*given, **named)

        module.seed = seed

    def _watch_numpy(self, module: Any) -> None:
        self._shared[module] = module.seed, module.get_state, module.set_state
        self._make_numpys = module.default_rng
        self.generators.append(module.mtrand._rand)
        self._watch(module)

        def default_rng(seed: Any = None) -> Any:
            generator = self._make_numpys(self._seeds.getrandbits(64) if seed is None else seed)
            if seed is None:
                self._adopt(generator)
            return generator

        module.default_rng = default_rng

    def _adopt(self, generator: Any) -> int:
        if self._is_loading:
            self._unseeded.append(generator)
        return self._seeds.getrandbits(64)

    def is_seeded_here(self, thing: object) -> bool:
        return any(thing is generator for generator in (*self.generators, *self._unseeded))

    @contextlib.contextmanager
    def loading(self, seed: int) -> Iterator[None]:
        """Afterwards, `was_used` says whether another seed might have loaded another agent."""
        self._pinned, self._unseeded = {}, []
        self.begin(seed + 1)
        before = {module: pickle.dumps(means[1]()) for module, means in self._shared.items()}
        self._is_loading = True
        try:
            yield
        finally:
            self._is_loading = False
        after = {module: means[1]() for module, means in self._shared.items()}
        self._pinned = {module: after[module] for module in self._pinned}
        self.was_used = bool(self._unseeded) or any(
            pickle.dumps(after[module]) != before[module] for module in after.keys() - self._pinned
        )

    def begin(self, seed: int) -> None:
        self._seed_own(self._seeds, seed)
        for module, (set_seed, _, set_state) in self._shared.items():
            if module in self._pinned:
                set_state(self._pinned[module])
            else:
                set_seed(self._seeds.getrandbits(32))
        for generator in self._unseeded:
            if isinstance(generator, random.Random):
                self._seed_own(generator, self._seeds.getrandbits(64))
            else:
                fresh = self._make_numpys(self._seeds.getrandbits(64))
                generator.bit_generator.state = fresh.bit_generator.state
        if "torch" in sys.modules:
            sys.modules["torch"].default_generator.manual_seed(seed >> 1)


class Fingerprint(pickle.Pickler):
    """A checksum of all that the agent can reach but libraries. It raises if it cannot see that."""

    def __init__(self, own_modules: dict[str, Any], chance: Chance, seconds: float) -> None:
        super().__init__(self, 5, buffer_callback=self.write)
        self._own_modules, self._chance = own_modules, chance
        self._deadline = time.thread_time() + seconds
        self.value = 0

    def write(self, data: Any) -> None:
        if time.thread_time() > self._deadline:
            raise TimeoutError
        self.value = zlib.crc32(data.raw() if hasattr(data, "raw") else data, self.value)

    def reducer_override(self, thing: Any) -> Any:
        held: Any = None
        if thing is tuple:
            return NotImplemented
        if isinstance(thing, types.FunctionType):
            cells = [gc.get_referents(cell) for cell in thing.__closure__ or ()]
            held = thing.__defaults__, thing.__kwdefaults__, vars(thing), cells
        elif isinstance(thing, (staticmethod, classmethod, property)):
            held = gc.get_referents(thing)
        elif isinstance(thing, types.ModuleType):
            held = members(vars(thing)) if thing.__name__ in self._own_modules else None
        elif isinstance(thing, type):
            is_made_in_python = thing.__flags__ & 1 << 9
            if is_made_in_python and thing.__module__ in ("builtins", *self._own_modules):
                held = members(vars(thing)), thing.__bases__
        elif not self._chance.is_seeded_here(thing):
            return NotImplemented
        return tuple, (id(thing),), held


def members(names: Any) -> dict[str, Any]:
    """Without Python's own notes on a module or a class."""
    return {
        name: value
        for name, value in names.items()
        if isinstance(value, types.FunctionType)
        or not (name.startswith("_abc_") or name[:2] == name[-2:] == "__")
    }


def threads_and_pipes() -> int:
    """A forked process would lack the first, and share the second."""
    links = [os.path.realpath(f"/proc/self/fd/{name}") for name in os.listdir("/proc/self/fd")]
    return len(os.listdir("/proc/self/task")) + sum(link.endswith("]") for link in links)


class Agent:
    """A copy of the agent, which is loaded and asked as Kaggle's engine does it."""

    def __init__(self, path: str, seconds: float) -> None:
        self._path, self._chance = path, Chance()
        self._act_timeout = min(ACT_TIMEOUT, seconds)
        self._overage_at_first = seconds - self._act_timeout
        with open(path, encoding="utf-8") as file:
            self._source = file.read()
        self._code = compile(self._source, path, "exec", dont_inherit=True)
        self._names: dict[str, Any] = {}
        self._own_modules: dict[str, Any] = {}

        before, start = threads_and_pipes(), time.perf_counter()
        self.load(0)
        self._seconds_to_load = time.perf_counter() - start
        # What it draws as it loads would be the same in every fork.
        is_drawn_anew = self._chance.was_used and self._seconds_to_load < 0.1
        self.can_fork = threads_and_pipes() <= before and not is_drawn_anew
        self._patience = SECONDS_TO_FORK if self.can_fork else self._seconds_to_load
        self._is_reusable = not is_drawn_anew
        self.note_state()
        self.is_fresh = not is_drawn_anew

    def load(self, seed: int) -> None:
        self._names.clear()
        for name in self._own_modules:
            del sys.modules[name]
        self._own_modules = {}
        sys.path.append(os.path.dirname(self._path))
        try:
            with self._chance.loading(seed):
                exec(self._code, self._names)
        finally:
            sys.path.pop()
        callables = [value for value in self._names.values() if callable(value)]
        if not callables:
            raise ValueError("the file defines no function; its last one is the agent")
        self._function: Callable[..., Any] = callables[-1]

    def note_state(self) -> None:
        folder = os.path.dirname(self._path)
        self._own_modules = {
            name: module
            for name, module in list(sys.modules.items())
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(
                tuple(os.path.join(folder, name.partition(".")[0]) + end for end in "./")
            )
        }
        self._state = self._fingerprint() if self._is_reusable else None

    def _fingerprint(self) -> object:
        fingerprint = Fingerprint(self._own_modules, self._chance, self._patience)
        try:
            fingerprint.dump((members(self._names), self._own_modules))
        except Exception:
            return None
        return fingerprint.value, len(sys.modules)

    def is_unchanged(self) -> bool:
        return self.is_fresh or (self._state is not None and self._fingerprint() == self._state)

    def digest(self) -> str:
        checksum = zlib.crc32(self._source.encode())
        for _, module in sorted(self._own_modules.items()):
            with open(module.__file__, "rb") as file:
                checksum = zlib.crc32(file.read(), checksum)
        return f"{checksum:08x}"

    def begin(self, seed: int) -> None:
        self._chance.begin(seed)
        self.is_fresh = False
        self._overage = self._overage_at_first
        # Kaggle loads an agent within its first move.
        self._seconds_owed = min(self._seconds_to_load, self._overage)

    def answer(self, moves: str) -> str:
        board = [0] * (ROWS * COLUMNS)
        lowest_free = list(range(len(board) - COLUMNS, len(board)))
        for ply, digit in enumerate(moves):
            board[lowest_free[int(digit) - 1]] = 1 + ply % 2
            lowest_free[int(digit) - 1] -= COLUMNS
        overage, limit = tidy(self._overage), tidy(self._act_timeout)
        observation = Struct(
            remainingOverageTime=overage, step=len(moves), board=board, mark=1 + len(moves) % 2
        )
        configuration = Struct(
            episodeSteps=1000, actTimeout=limit, runTimeout=1200, columns=COLUMNS, rows=ROWS,
            inarow=4, agentTimeout=60, timeout=limit,
        )  # fmt: skip
        configuration["__raw_path__"] = self._path
        taken = getattr(getattr(self._function, "__code__", None), "co_argcount", 2)

        start = time.perf_counter()
        action = self._function(*(observation, configuration)[:taken])
        seconds = time.perf_counter() - start + self._seconds_owed
        self._seconds_owed = 0
        self._overage -= max(0, seconds - self._act_timeout)
        if self._overage < 0:
            return f"it took {seconds:.1f}s, with only {overage:.1f}s of its overage left"
        if isinstance(action, bool) or not isinstance(action, (int, type(None))):
            return f"it returned {action!r:.200} of type {type(action).__name__}, and not an int"
        return str((action or 0) + 1)  # Kaggle reads None as column 0


def tidy(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds


def in_words(error: BaseException) -> str:
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    file = place.tb_frame.f_code.co_filename if place else "<string>"
    line = f" at {os.path.basename(file)}, line {place.tb_lineno}" if place else ""
    return f"{error!r:.200}{line * (file != '<string>')}"


class Host:
    def __init__(self) -> None:
        # What the agent prints or reads must not mix with the conversation.
        self._questions = os.fdopen(os.dup(0))
        self._answers = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def say(self, text: str) -> None:
        sys.stdout.flush()
        os.write(self._answers, " ".join(text.split()).encode(errors="replace") + b"\n")

    def play(self, agent: Agent, line: str) -> str:
        """Answers this line and the next ones. Returns the first that needs a new fork."""
        while line := line or self._questions.readline():
            position, *seed = line.split()
            try:
                if seed and not agent.is_unchanged():
                    if agent.can_fork:
                        break
                    agent.load(int(seed[0]))
                    agent.note_state()
                if seed:
                    agent.begin(int(seed[0]))
                    self.say("ready")
                self.say(agent.answer(position.strip("-")))
            except Exception as error:
                self.say(f"it raised {in_words(error)}")
            line = ""
        return line

    def play_in_forks(self, agent: Agent) -> None:
        gc.freeze()  # or each fork's collections would copy all of the memory
        known = set(sys.modules)
        # A fork leaves the line that it cannot answer here, and the modules that it has imported.
        handover = mmap.mmap(-1, 1 << 22)
        while True:
            line, imported = pickle.loads(handover) if handover[0] else ("", [])
            handover[0] = 0
            for name in imported:  # once, so that the later forks need not
                with contextlib.suppress(Exception):
                    importlib.import_module(name)
            if imported:
                known = set(sys.modules)
                agent.note_state()
            if not (line := line or self._questions.readline()):
                return
            if (child := os.fork()) == 0:
                try:
                    line = self.play(agent, line)
                    handover.write(pickle.dumps((line, [n for n in sys.modules if n not in known])))
                finally:
                    os._exit(0)
            os.waitpid(child, 0)
            if not handover[0]:
                self.say("it ended without an answer")


def main() -> None:
    path, seconds = sys.argv[1], float(sys.argv[2])
    sys.argv = [path]
    # There is a host for each core, and a library's threads would not survive a fork.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    host = Host()
    try:
        agent = Agent(path, seconds)
    except Exception as error:
        host.say(f"{in_words(error)} (in {sys.executable})")
        return
    host.say(f"ready {agent.digest()}")
    if agent.can_fork:
        host.play_in_forks(agent)
    else:
        host.play(agent, "")


if __name__ == "__main__":
    main()
