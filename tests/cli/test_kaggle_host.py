"""An agent finds what Kaggle's engine gives it, and a fresh copy of itself in each game."""

import sys

import pytest

FREE = "[c for c in range(7) if not o.board[c]]"
# Each keeps the steps that it has seen, in its own way.
MEMORIES = {
    "global": "seen = []\ndef steps(): return seen",
    "default": "def steps(seen=[]): return seen",
    "closure": "def make():\n seen = []\n return lambda: seen\nsteps = make()",
    "class": "class Bot:\n __seen = []\n @classmethod\n def steps(cls): return cls.__seen\n"
    "steps = Bot.steps",
    "cache": "import functools\n@functools.cache\ndef steps(): return []",
    "dunder": "__seen__ = []\ndef steps(): return __seen__",
    "helper's cache": "from memory import steps",
    "neighbour": "import memory\ndef steps(): return memory.seen",
    "thread": "import threading, time, memory\n"
    "threading.Thread(target=time.sleep, args=[9], daemon=True).start()\n"
    "def steps(): return memory.seen",
}


@pytest.fixture(autouse=True)
def python(lab):
    lab.variables["C4LAB_PYTHON"] = sys.executable


def games(lab, source, *arguments, rival="plateau", player="agent.py"):
    (lab.folder / "agent.py").write_text(source)
    match = lab.json("compare", player, rival, "--save-games", "games.txt", *arguments)
    assert match["faults"] == []
    return [line.split()[0] for line in (lab.folder / "games.txt").read_text().splitlines()]


@pytest.mark.parametrize("memory", MEMORIES)
def test_each_game_and_side_has_a_copy_that_sees_it_in_order(lab, memory):
    (lab.folder / "memory.py").write_text("seen = []\n" + MEMORIES["cache"])
    source = f"""{MEMORIES[memory]}
def agent(o, c):
    steps().append(o.step)
    assert steps() == list(range(2 + (o.mark == 2), o.step + 1, 2))
    return {FREE}[len(steps()) % len({FREE})]
"""
    one, two = (
        games(lab, source, "--games", 20, "--opening-plies", 2, "--threads", n, rival="agent.py")
        for n in (1, 2)
    )
    assert one == two


def test_a_change_to_an_array_does_not_reach_the_next_game(lab):
    source = f"""import numpy
marks = numpy.zeros(3)
def agent(o, c):
    marks[o.mark] = 1
    assert marks.sum() == 1
    return {FREE}[0]
"""
    assert len(games(lab, source, "--games", 10, player="agent.py:blunder=0.2")) == 10
    assert lab.json("move", "agent.py", "4", "44", "444")["positions"][2]["column"] == 1
    assert len(lab.json("sample", "agent.py:blunder=0.5", "--count", 3)["positions"]) == 3
    lab.run("play", "agent.py", stdin="4\n4\nu\n5\nn\n3\n")


def test_a_slow_agent_is_loaded_and_its_libraries_are_imported_once(lab):
    (lab.folder / "lib").mkdir()
    (lab.folder / "lib/slow.py").write_text("print('imported', file=open('log', 'a'))")
    lab.variables["PYTHONPATH"] = str(lab.folder / "lib")
    source = f"""import time
time.sleep(0.3)
print('loaded', file=open('log', 'a'))
seen = []
def agent(o, c):
    import slow
    seen.append(o)
    return {FREE}[0]
"""
    games(lab, source, "--games", 40, "--threads", 1)
    # By the first game, and then by the process that the others are forked from.
    assert (lab.folder / "log").read_text().split() == ["loaded", "imported", "imported"]


def test_an_agent_observes_what_it_would_on_kaggle(lab):
    (lab.folder / "agent.py").write_text(
        """
def typed(x: int): pass
def agent(o, c):
    assert {**o, "board": 0} == {"remainingOverageTime": 60, "step": 1, "board": 0, "mark": 2}
    assert c.pop("__raw_path__").endswith("agent.py")
    assert c == vars(c) == {"episodeSteps": 1000, "actTimeout": 2, "runTimeout": 1200,
        "columns": 7, "rows": 6, "inarow": 4, "agentTimeout": 60, "timeout": 2}
    assert "__file__" not in globals() and typed.__annotations__ == {"x": int}
"""
    )
    assert lab.run("move", "agent.py", "4").stdout == "4 1\n"  # None is column 0


def test_overage_is_used_up_within_a_game(lab):
    (lab.folder / "agent.py").write_text(
        """import time
def agent(o, c):
    print(o.remainingOverageTime)
    time.sleep(2.6 * (o.step in (0, 2)))
    return 0
"""
    )
    arguments = ["--games", 2, "--opening-plies", 0]
    done = lab.run("compare", "agent.py:timeout=3s", "plateau", *arguments)
    first, second, next_game, *_ = map(float, [x for x in done.stderr.splitlines() if "|" not in x])
    assert (first, next_game) == (1, 1)
    assert 0 < second <= 0.4
    assert "hung 1 time" in done.stdout


@pytest.mark.parametrize(
    ("dice", "distinct"),
    [
        ("dice = random", True),
        ("import time; time.sleep(0.3); dice = numpy.random.Generator(numpy.random.PCG64())", True),
        ("dice = random.Random()", True),
        ("dice = numpy.random.default_rng()", True),
        ("dice = numpy.random.RandomState()", True),
        ("import time; dice = random; random.seed(time.time())", True),
        ("dice = random; random.seed(5)", False),
        ("dice = numpy.random; numpy.random.seed(5)", False),
        ("dice = random.Random(5)", False),
    ],
)
def test_chance_follows_the_seed_unless_the_agent_seeds_it(lab, dice, distinct):
    source = f"import random, numpy\n{dice}\ndef agent(o, c): return int(dice.choice({FREE}))"
    one, two = (
        games(lab, source, "--games", 20, "--opening-plies", 0, "--threads", n) for n in (1, 2)
    )
    assert one == two
    assert len(set(one)) > 10 if distinct else len(set(one)) == 2


def test_what_an_agent_draws_as_it_loads_differs_between_games(lab):
    source = f"""import random
own = random.randrange(99)
def agent(o, c): return {FREE}[own % len({FREE})]
"""
    assert len(set(games(lab, source, "--games", 40, "--opening-plies", 0))) > 6


@pytest.mark.parametrize(
    ("load", "check"),
    [
        ("import os, time; start = time.time_ns()", "os.mkdir(str(start))"),
        ("book = open('agent.py')", "assert book.read()"),
    ],
)
def test_a_clock_and_a_file_begin_anew_in_each_game(lab, load, check):
    source = f"{load}\ndef agent(o, c):\n if o.step < 2: {check}\n return {FREE}[0]"
    assert len(games(lab, source, "--games", 4, "--opening-plies", 0, "--threads", 1)) == 4
