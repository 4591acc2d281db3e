"""The thread on which a user's trainer runs: seeded, on the clock, and possible to give up on."""

import atexit
import contextlib
import multiprocessing
import multiprocessing.forkserver
import os
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _core, _settings
from ._boards import Board, core, on
from ._chance import Chance

_T = TypeVar("_T")
_PATIENCE_AFTER_A_STOP = 5


def _forkservers_ended_children() -> float:
    """Their time goes to the server that started them, and not to this process."""
    server = vars(vars(multiprocessing.forkserver)["_forkserver"])["_forkserver_pid"]
    if server is None:
        return 0
    fields = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


class _OutsideClock:
    """Processor seconds of threads and processes that the lab has not started.

    Each second goes to the trainer whose turn ends next, or to none if no trainer was at work.
    """

    def __init__(self) -> None:
        self.at_work: set[threading.Thread] = set()
        self._last: dict[Board, float] = {}  # each board's extension knows only its own threads

    def take(self) -> float:
        pools = (_core.process_clock(child.pid or 0) for child in multiprocessing.active_children())
        now = sum(pools) + _forkservers_ended_children() + core.outside_clock()
        last, self._last[core.board] = self._last.get(core.board, now), now
        return now - last


_OUTSIDE = _OutsideClock()


def in_a_trainer() -> bool:
    return isinstance(threading.current_thread(), StepThread)


class StepThread(threading.Thread):
    """Trainers take turns at Python's side of their work, since they share its generators."""

    def __init__(self, trainer: str, limit: float, context: _core.Call) -> None:
        super().__init__(name="c4lab trainer", daemon=True)
        self.trainer, self._limit, self._context = trainer, limit, context
        self.board = core.board
        self.cpu_seconds = 0.0  # of all its calls
        self.seconds_waited = 0.0  # in those: for a turn, or while the process was suspended
        self.is_closed = False
        self.on_giving_up: Callable[[], None] = lambda: None
        self._work: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._chance, self._turn = Chance(is_used=True), contextlib.ExitStack()
        self._seeds = np.random.PCG64(0)
        self._is_waiting = False
        self._in_the_lab = threading.Lock()  # while this is held, it cannot be given up on
        self.start()

    def run(self) -> None:
        with on(self.board), contextlib.suppress(_core.Interrupted):
            core.count_thread_as_the_labs()
            while work := self._work.get():
                work()

    def close(self) -> None:
        self.is_closed = True
        self._work.put(None)

    def new_seed(self) -> int:
        return int(self._seeds.random_raw())

    def _take_turn(self) -> None:
        start, self._is_waiting = time.monotonic(), True
        self._turn.enter_context(self._chance.seeded(self.new_seed()))
        self.seconds_waited += time.monotonic() - start
        self._is_waiting = False
        self._turn.enter_context(_settings.on_this_thread_alone())

    def _end_turn(self) -> None:
        self.cpu_seconds += _OUTSIDE.take()
        self._turn.close()

    @contextlib.contextmanager
    def in_the_lab(self, *, is_long: bool = False) -> Iterator[None]:
        """For the lab's work on a trainer's behalf. Other trainers may go on if it `is_long`."""
        if threading.current_thread() is not self:
            raise _core.InputError("only `step` and `champion` themselves can use the population")
        with self._in_the_lab:
            if self.is_closed:
                raise _core.Interrupted
            if not is_long:
                yield
                return
            self._end_turn()
            try:
                yield
            finally:
                self._take_turn()

    def call(self, method: str, function: Callable[[], _T], seed: int) -> _T:
        answer: Future[_T] = Future()

        def work() -> None:
            start = _core.thread_clock()
            self._seeds = np.random.PCG64(seed)
            with self._in_the_lab:
                self._take_turn()
                if not _OUTSIDE.at_work:
                    _OUTSIDE.take()
                _OUTSIDE.at_work.add(self)
            result: Any = None
            failure: BaseException | None = None
            try:
                result = function()
            except BaseException as error:
                failure = error
            with self._in_the_lab:
                if self.is_closed:
                    return
                _OUTSIDE.at_work.discard(self)
                self._end_turn()
            self.cpu_seconds += _core.thread_clock() - start
            answer.set_exception(failure) if failure else answer.set_result(result)

        self._work.put(work)
        self._watch(method, answer)
        return answer.result()

    def _watch(self, method: str, answer: Future[Any]) -> None:
        taken = since_the_stop = 0.0
        before, cpu_before = time.monotonic(), time.process_time()
        while True:
            is_done = bool(wait([answer], 0.1).done)
            now, cpu = time.monotonic(), time.process_time()
            if now - before > 1 + 20 * (cpu - cpu_before):  # the process was suspended
                self.seconds_waited += 0 if self._is_waiting else now - before
            elif not self._is_waiting:
                taken += now - before
                since_the_stop += (now - before) * self._context.is_stopped()
            before, cpu_before = now, cpu
            if is_done:
                return
            if since_the_stop > _PATIENCE_AFTER_A_STOP * (1 if method == "step" else 4):
                self._give_up()
                raise _core.Interrupted
            if taken > self._limit:
                place = self._give_up()
                raise _core.InputError(
                    f"{self.trainer}.{method} has not returned after {self._limit:g} s{place}. "
                    "A run can save and stop only between two calls, so do less in each, or give "
                    "the class a longer `timeout`"
                )

    def _give_up(self) -> str:
        """Returns where the user's code is. Code that sleeps ends when it wakes."""
        frames = traceback.extract_stack(sys._current_frames().get(self.ident or 0))
        ours = os.path.dirname(__file__), os.path.dirname(os.__file__)
        own = [frame for frame in frames if not frame.filename.startswith(ours)]
        self.close()
        self.on_giving_up()
        atexit.register(self._wait_while_it_computes)
        with self._in_the_lab:
            _core.raise_in_thread(self.ident or 0, _core.Interrupted)
            _OUTSIDE.at_work.discard(self)
            self._turn.close()
        return (
            f", and is at {os.path.basename(own[-1].filename)}, line {own[-1].lineno}"
            if own
            else ""
        )

    def _wait_while_it_computes(self) -> None:
        """A thread that comes back from PyTorch while Python shuts down aborts the process."""
        for _ in range(300):
            before = time.process_time()
            self.join(0.2)
            if time.process_time() - before < 0.01 or not self.is_alive():
                return
