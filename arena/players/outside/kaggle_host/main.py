"""Runs a Kaggle ConnectX agent for c4lab, in the user's Python.

The arguments are the agent's file, the most seconds for one move, and the board's columns, rows and
discs in a row. It prints `ready` and digests of its code and data, or why it does not load. Then
each line is a position, and its answer a column from 1, or what went wrong. A game's first line
also has a seed, and first gets `ready`.

Each game gets a fresh copy of the agent, in the cheapest way that is safe. A copy that its last
game left unchanged plays on. Otherwise a process that has only loaded the agent is forked, or if
that cannot be, the file is run again.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import mmap
import os
import pickle
import sys

from .agent import Agent
from .files import open_files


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
        files = [n for n, link in open_files().items() if n > 2 and os.path.isfile(link)]
        places = {n: os.lseek(n, 0, os.SEEK_CUR) for n in files}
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
            for file, place in places.items():  # which forks share
                os.lseek(file, place, os.SEEK_SET)
            if not handover[0]:
                self.say("it ended without an answer")


def main() -> None:
    path, seconds, size = sys.argv[1], float(sys.argv[2]), [int(x) for x in sys.argv[3:]]
    sys.argv = [path]
    # There is a host for each core, and a library's threads would not survive a fork.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    host = Host()
    try:
        agent = Agent(path, seconds, size)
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
