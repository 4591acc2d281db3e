"""What every trainer gets, for one that is written in Python."""

import collections
import functools
import json
import multiprocessing
import os
import random
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from samples import SHORT, assert_plays_as, normalised, perceptron, planes, same_weights, weights
from torch import nn

import c4lab

TINY = SHORT | {"network.hidden": [16]}


class Duel(c4lab.Trainer):
    """It draws from every generator that a user might, and leaves its state to the default."""

    members = 4

    def __init__(self, noise=0.01, rival="lookahead", sizes=(1, 2)):
        self.noise, self.rival, self.sizes = noise, rival, sizes
        self.wins = np.zeros(self.members, np.int64)
        self.recent = collections.deque(maxlen=3)
        self.own = np.random.default_rng()
        self.player = c4lab.player("random")

    def step(self, population, rng):
        scores = population.play([(0, 1), (2, self.rival), (3, 3), (1, 2)])
        self.wins += scores.wins
        self.recent.append(int(self.player([""])[0]))
        draws = rng.random(), self.own.random(), random.random(), np.random.rand(), torch.rand(1)
        shift = self.noise * (sum(map(float, draws)) + sum(self.recent))
        best = self.champion(population)
        population.copy(best, (best + 1) % 4)
        population.set_weights(
            best, {k: x + shift / 99 for k, x in population.weights(best).items()}
        )
        self.log(noise=self.noise, size=sum(self.sizes))

    def champion(self, population):
        return self.wins.argmax()


class Widening(c4lab.Trainer):
    """A module of its own, which has another shape after each step."""

    def __init__(self):
        self.make(4)

    def make(self, width):
        self.net = nn.Sequential(nn.Flatten(), nn.Linear(84, width), nn.ReLU(), nn.Linear(width, 7))

    def step(self, population, rng):
        self.make(self.net[1].out_features + 1)
        return 50

    def champion(self, population):
        return self.net

    def state_dict(self):
        return {"width": self.net[1].out_features, "net": self.net.state_dict()}

    def load_state_dict(self, state):
        self.make(state["width"])
        self.net.load_state_dict(state["net"])


def train(trainer, out="run", **settings):
    keys = {key.replace("__", "."): value for key, value in settings.items()}
    return c4lab.train(TINY | keys, out, trainer=trainer, progress=False)


def one_step(step, members=4, **settings):
    """What the function returns when it is a trainer's only step."""
    found = []

    class Once(c4lab.Trainer):
        def step(self, population, rng):
            found.append(step(population))
            return 1000

        def champion(self, population):
            return 0

    Once.members = members
    train(Once, f"once-{len(os.listdir())}", **settings)
    return found[0]


@pytest.mark.parametrize("learner", ["last-move", "td", "alphazero"])
def test_members_learn_against_an_outside_player(learner):
    class Pupil(c4lab.Trainer):
        members = 1

        def step(self, population, rng):
            population.play([(0, "random")])

        def champion(self, population):
            return 0

    games = {"last-move": 30_000, "td": 6000, "alphazero": 3000}[learner]
    settings = {"learner__kind": learner, "network__hidden": [64], "learner__rate": 0.005}
    train(Pupil, "before", **settings | {"budget__games": 20, "learner__rate": 0})
    train(Pupil, "after", **settings, budget__games=games)
    assert c4lab.compare("after", "before", games=1000).elo_low > 0


@pytest.mark.parametrize("trainer", [Duel, Widening])
def test_a_resume_gives_the_weights_of_an_unbroken_run(trainer):
    often = {"compare__every": "160 games", "learner__decay__to": 1}
    train(trainer, "whole", budget__games=800, **often)
    train(trainer, "parts", budget__games=300, **often)
    assert str(weights("whole")) != str(weights("parts"))
    c4lab.resume("parts", {"budget.games": 800}, trainer=trainer, progress=False)
    assert same_weights("whole", "parts")


def test_it_resumes_exactly_after_kills():
    keys = TINY | {"budget.games": 16_000, "checkpoint.every": "400 games"}
    script = (
        "import c4lab, test_trainers as own\n"
        f"c4lab.train({keys}, 'killed', trainer=own.Duel, resume=True, progress=False)"
    )
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    log, size = Path("killed/metrics.jsonl"), 0
    for _ in range(2):
        child = subprocess.Popen(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": paths}
        )
        while child.poll() is None and not (log.exists() and log.stat().st_size > size + 4000):
            time.sleep(0.003)
        child.kill()
        assert child.wait() == -9
        size = log.stat().st_size
    c4lab.resume("killed", trainer=Duel, progress=False)
    c4lab.train(keys, "whole", trainer=Duel, progress=False)
    assert same_weights("killed", "whole")


def test_its_weights_depend_on_its_seed_and_not_on_threads_or_other_arms():
    arms = {"a": {"trainer": Duel}, "b": {"trainer": Duel}}
    keys = TINY | {"budget.games": 800}
    c4lab.experiment(keys | {"arms": arms, "threads": 2}, "two", progress=False)
    c4lab.experiment(keys | {"arms": arms | {"b": {}}, "threads": 1}, "one", progress=False)
    assert same_weights("two/a", "one/a")
    assert not same_weights("two/a", "two/b")


def burn():
    start = time.thread_time()
    while time.thread_time() < start + 0.05:
        pass


def in_a_thread():
    (thread := threading.Thread(target=burn)).start()
    thread.join()


LOOP = "import time\nwhile time.process_time() < 0.05: pass"


def in_a_process():
    subprocess.run([sys.executable, "-c", LOOP], check=True)


def from_a_forkserver():
    (child := multiprocessing.get_context("forkserver").Process(target=exec, args=[LOOP])).start()
    child.join()


@pytest.mark.parametrize("where", ["step", "thread", "process", "pool", "opponent", "champion"])
def test_it_is_charged_for_processor_time_wherever_it_spends_it(where):
    class Busy(c4lab.Trainer):
        members = 1

        def step(self, population, rng):
            work = {"step": burn, "thread": in_a_thread, "process": in_a_process}
            (work | {"pool": lambda: pool.apply(burn)}).get(where, int)()
            if where == "opponent":
                c4lab.player(lambda boards: burn() or [0])(["4"])
            return 20

        def champion(self, population):
            if where == "champion":
                burn()
            return 0

    with multiprocessing.get_context("fork").Pool(1) as pool:
        run = train(Busy, checkpoint__every="20 games")
    assert 0.48 < run.table().cpu_seconds.max() < 0.8


def test_it_is_charged_for_the_children_of_a_forkserver():
    class Busy(Widening):
        def step(self, population, rng):
            from_a_forkserver()
            return 20

    assert train(Busy).cpu_seconds > 0.4


def test_it_is_not_charged_for_another_arm_or_its_opponents():
    class Resting(Duel):
        def step(self, population, rng):
            time.sleep(0.02)

    def slow(boards):
        sum(range(500_000))
        return boards[:, :, 0].sum(1).argmin(1)

    arms = {"resting": {"trainer": Resting}, "normal": {"compare.against": slow}}
    keys = TINY | {"budget.time": "1s", "budget.games": None, "threads": 2, "arms": arms}
    keys["compare.every"] = "10%"
    spent = c4lab.experiment(keys, progress=False).table().groupby("arm").cpu_seconds.max()
    assert spent["resting"] < spent["normal"] / 3


def test_a_sweep_sets_its_arguments_and_the_table_and_report_show_them():
    sweep = {"trainer.noise": [0, 0.5]}
    arms = {"duel": {"trainer": Duel, "trainer.sizes": [3, 4]}, "normal": {}}
    run = c4lab.experiment(TINY | {"seeds": 2, "sweep": sweep, "arms": arms}, progress=False)
    assert list(run.means) == ["duel-noise-0", "duel-noise-0_5", "normal"]
    logged = run.metrics("training").groupby("arm")[["noise", "size"]].last().dropna()
    assert logged.to_numpy().tolist() == [[0, 7], [0.5, 7]]
    table = run.table().groupby("arm").last()
    assert table["trainer.noise"].dropna().tolist() == [0, 0.5]
    assert table.trainer.tolist() == ["Duel", "Duel", "normal"]
    assert '"title":"noise"' in Path(run, "report.html").read_text()
    assert c4lab.open_run(run).status == "finished"


def test_partials_are_arms_of_their_own():
    sweep = {"trainer": [functools.partial(Duel, noise=x) for x in (0.1, 0.2)] + ["normal"]}
    run = c4lab.experiment(TINY | {"sweep": sweep}, progress=False)
    assert sorted(run.metrics("training").noise.dropna().unique()) == [0.1, 0.2]


def test_tune_searches_its_arguments():
    seen = set()

    class Tuned(Duel):
        def __init__(self, noise=0.1, depth=1):
            super().__init__(noise)
            seen.add((noise, depth))

    ranges = {"trainer.noise": [0.0, 2.0], "trainer.depth": [2, 30]}
    arms = {"mine": {"trainer": Tuned, "tune": ranges}, "normal": {}}
    c4lab.tune(TINY | {"arms": arms}, "search", progress=False)
    drawn = seen - {(0.1, 1)}
    assert len(drawn) > 4
    assert all(type(x) is float and 0 < x < 2 and type(n) is int and 2 <= n <= 30 for x, n in drawn)


@pytest.mark.parametrize(
    "value", ["4453", "none", "", 'a "b": #c', None, 1e-7, float("inf"), True, [1, "2"]]
)
def test_an_argument_arrives_as_it_was_given_and_stays(value):
    seen = []

    class Given(Duel):
        def __init__(self, given=0):
            super().__init__()
            seen.append(repr(given))

    train(Given, trainer__given=value)
    c4lab.resume("run", {"budget.games": 400}, trainer=Given, progress=False)
    assert set(seen) == {repr(value)}
    with pytest.raises(c4lab.InputError, match=r"trainer\.given cannot change"):
        c4lab.resume("run", {"trainer.given": 6}, trainer=Given)


def test_a_trainer_that_plays_no_game_has_all_its_comparisons():
    class Thinker(Widening):
        def step(self, population, rng):
            burn()
            super().step(population, rng)

    run = train(Thinker, budget__games=None, budget__cpu="1s", compare__every="25%")
    steps = run.table().steps.tolist()
    assert len(steps) == 4
    widths = [len(c4lab.load(f"run@{share}%").state_dict()["1.bias"]) for share in (50, 100)]
    assert widths == [4 + steps[1], 4 + steps[3]]


def test_a_champion_with_batch_norm_plays_without_its_code_and_members_stay_readable():
    own = normalised()

    class Other(Duel):
        def champion(self, population):
            return own

        def step(self, population, rng):
            own.train()(planes("4", "4453"))
            population.play([(0, 1)])

    train(Other)
    assert_plays_as("run", own)
    assert c4lab.load("run@member1")(planes("4")).shape == (1, 7)
    program = Path(c4lab.__file__).parents[2] / "c4lab"
    answer = subprocess.run(
        [program, "move", "run", "4", "--json"], capture_output=True, check=True
    )
    assert json.loads(answer.stdout)["positions"][0]["column"] == own(planes("4")).argmax() + 1


def test_each_pair_is_scored_for_its_first_and_only_learners_change():
    def step(population):
        before = [population.weights(i) for i in range(4)]
        scores = population.play([(0, "minimax:depth=4"), (0, 1), (0, 2)], learn=(True, False))
        population.play([(3, 1), (3, lambda boards: boards[:, :, 0].sum(1).argmin(1))], learn=False)
        return scores, [str(population.weights(i)) != str(before[i]) for i in range(4)]

    scores, have_changed = one_step(step)
    assert (scores.wins + scores.draws + scores.losses).tolist() == [20] * 3
    assert scores.losses[0] >= 18
    assert have_changed == [True, False, False, False]


def test_a_copy_has_the_optimiser_too():
    def step(population):
        population.play([(0, 0)] * 3)
        population.copy(0, 1)
        population.set_weights(2, population.weights(0))
        same = (
            population.moves(0, ["4", "44"]).tolist() == population.moves(2, ["4", "44"]).tolist()
        )
        start = population.weights(0)
        population.play([(1, 1), (2, 2)])
        steps = [np.abs(population.weights(i)[k] - start[k]).max() for i in (1, 2) for k in start]
        return same, steps, population.module(0), start

    same, steps, module, start = one_step(step, learner__rate=0.01)
    assert same
    # Adam's very first step moves a weight by just the rate.
    assert np.isclose(steps, 0.01, rtol=1e-3).tolist() == [False] * 4 + [True] * 4
    assert all((x.numpy() == start[name]).all() for name, x in module.state_dict().items())


def test_members_can_be_a_network_of_ones_own():
    c4lab.train(TINY, "run", trainer=Duel, network=perceptron, progress=False)
    assert weights("run").keys() == perceptron().state_dict().keys()


def test_any_state_comes_back_as_it_was():
    state = {
        "arrays": [np.arange(3, dtype=np.uint64) + 2**63, np.zeros((0, 2)), np.float32(0.1)],
        7: (torch.tensor([1.5, -0.0]).bfloat16(), torch.tensor(True), torch.zeros(0, 3)),
        (1, 2): {"big": 2**100, "nan": float("nan"), "text": "é\ud800", "none": None, "set": {3}},
    }
    loaded = []

    class Keeper(Duel):
        def state_dict(self):
            return state

        def load_state_dict(self, saved):
            loaded.append(saved)

    train(Keeper)
    c4lab.resume("run", {"budget.games": 300}, trainer=Keeper, progress=False)
    assert repr(loaded) == repr([state])


def test_a_dry_run_tries_it_and_writes_nothing():
    assert c4lab.train(TINY, "run", trainer=Widening, dry_run=True).seconds > 0
    assert not Path("run").exists()
