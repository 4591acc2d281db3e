import json
import shutil
import signal

import pytest
from test_resume import wait_until, without_clocks

BASE = """
budget: {games: 4000}
series: {games: 20}
network: {inputs: threats, hidden: [16]}
compare: {games: 200}
"""
TWO_ARMS = f"""{BASE}
seeds: 2
tune:
  trials: 5
  learner.rate: [0.00001, 0.03]
  genetic.population: [2, 6]
arms:
  normal:
    tune:
      network.hidden: [[8], [8, 8]]
  genetic:
"""


def write(lab, text):
    (lab.folder / "mine.yaml").write_text(text)
    return "mine.yaml"


@pytest.fixture(scope="module")
def search(shared_lab):
    return shared_lab.json("tune", write(shared_lab, TWO_ARMS), "--out", "search")


def test_the_better_half_goes_on_with_twice_the_budget(search):
    for arm in ("normal", "genetic"):
        trials = [trial for trial in search["trials"] if trial["arm"] == arm]
        assert sorted(len(trial["rounds"]) for trial in trials) == [1, 1, 2, 3, 3]
        for number, share in enumerate((0.25, 0.5, 1)):
            ratings = {False: [], True: []}
            for trial in (each for each in trials if len(each["rounds"]) > number):
                played = trial["rounds"][number]
                assert played["games"] == pytest.approx(4000 * share, abs=60)
                goes_on = trial["is_best"] or len(trial["rounds"]) > number + 1
                ratings[goes_on].append(played["rating"])
            assert min(ratings[True]) >= max(ratings[False])


def test_values_cover_their_ranges_in_the_arms_that_use_them(search):
    normal, genetic = (
        [trial["settings"] for trial in search["trials"] if trial["arm"] == arm]
        for arm in ("normal", "genetic")
    )
    assert all(set(each) == {"learner.rate", "network.hidden"} for each in normal)
    assert {tuple(each["network.hidden"]) for each in normal} == {(8,), (8, 8)}
    assert {each["genetic.population"] for each in genetic} <= {2, 3, 4, 5, 6}
    rates = sorted(each["learner.rate"] for each in genetic)
    for fifth, rate in enumerate(rates):
        assert 0.99e-5 * 3000 ** (fifth / 5) <= rate <= 1.01e-5 * 3000 ** ((fifth + 1) / 5)
    assert search["best"]["settings"]["normal"]["learner.rate"] > rates[1]


def test_the_cost_is_that_of_the_runs_which_had_seeds_of_their_own(shared_lab, search):
    folder = shared_lab.folder / "search"
    jobs = [json.loads(file.read_text()) for file in folder.glob("round-*/seed-*/*/summary.json")]
    assert len(jobs) == 2 * (5 + 3 + 2)
    assert search["cpu_seconds"] == pytest.approx(sum(job["cpu_seconds"] for job in jobs))
    assert search["arms"]["normal"]["games"] == pytest.approx(search["games"] / 2, rel=0.02)
    seeds = {shared_lab.json("status", each)["seeds"][0]["seed"] for each in folder.glob("round-*")}
    assert len(seeds) == 3
    assert min(seeds) > 1e12


def test_the_best_config_runs_with_the_best_values(shared_lab, search):
    best = shared_lab.folder / "search" / search["best"]["config"]
    result = shared_lab.run("experiment", best, "--set=budget.games=100", "--out", "check")
    assert "tune" not in result.stderr
    for arm, settings in search["best"]["settings"].items():
        config = (shared_lab.folder / "check/seed-2" / arm / "config.yaml").read_text()
        assert f"  rate: {settings['learner.rate']}\n" in config


def test_a_stopped_search_goes_on_to_the_same_answer(lab, search):
    for command, until, sign in (
        (("tune", write(lab, TWO_ARMS), "--out", "search"), "round-1/seed-1", signal.SIGINT),
        (("resume", "search"), "round-2/seed-1", signal.SIGKILL),
    ):
        process = lab.start(*command)
        wait_until((lab.folder / "search" / until).exists)
        process.send_signal(sign)
        process.communicate()
        assert process.returncode in (130, -signal.SIGKILL)
    assert not (lab.folder / "search/best.yaml").exists()

    resumed = lab.json("tune", "mine.yaml", "--out", "search", "--set=threads=1")
    assert resumed["best"] == search["best"]
    for trial, unbroken in zip(resumed["trials"], search["trials"], strict=True):
        assert list(map(without_clocks, trial["rounds"])) == list(
            map(without_clocks, unbroken["rounds"])
        )
    assert lab.json("resume", "search") | {"warnings": []} == resumed | {"warnings": []}
    assert "another config" in lab.refusal("tune", "mine.yaml", "--out", "search", "--set=seed=2")


def test_a_trial_that_diverges_has_lost(lab):
    config = write(lab, BASE + "tune: {trials: 2, learner.rate: [0.000000001, 1e29]}")
    trials = lab.json("tune", config, "--set=seed=3")["trials"]
    low, high = sorted(trials, key=lambda trial: trial["settings"]["learner.rate"])
    assert (low["is_best"], high["rating"]) == (True, None)
    failure = lab.run("tune", config, "--set=tune.learner.rate=[1e20, 1e29]", status=1)
    assert "every trial of normal in round 1 has diverged" in failure.stderr


def test_an_arm_with_no_ranges_makes_the_effort_unequal(lab):
    config = write(lab, BASE + "tune.trials: 2\narms.normal.tune.learner.explore: [0, 50%]")
    assert "did not get the same processor time" in lab.run("tune", config).stdout


def test_arms_keep_their_order_however_they_were_named(lab):
    ranges = [f"arms.{arm}.tune.learner.rate=[0.001, 0.01]" for arm in ("genetic", "normal")]
    keys = lab.sets(
        "tune.trials=2", "budget.games=100", *ranges, "arms.genetic.genetic.population=2"
    )
    lab.run("tune", write(lab, BASE), *keys, "--out", "search")
    (lab.folder / "search/best.yaml").unlink()
    lab.run("resume", "search")
    assert "holds a search" in lab.refusal("experiment", "search/best.yaml", "--out", "search")
    assert list(lab.json("experiment", "search/best.yaml")["arms"]) == ["normal", "genetic"]


def test_a_search_keeps_its_starting_model(lab):
    lab.run("export", "plateau", "--out", "start.safetensors")
    text = "budget.games: 100\nnetwork.from: start.safetensors\n"
    text += "tune: {trials: 4, learner.rate: [0.0001, 0.0002]}"
    lab.run("tune", write(lab, text), "--out", "search")
    for name in ("start.safetensors", "search/best.yaml"):
        (lab.folder / name).unlink()
    shutil.rmtree(lab.folder / "search/round-2")
    assert all(trial["rating"] > 450 for trial in lab.json("resume", "search")["trials"])


@pytest.mark.parametrize(
    ("key", "low", "high"), [("genetic.cull", 0.25, 0.75), ("learner.adam.beta2", 0.999, 0.99999)]
)
def test_any_numeric_key_has_values_between_its_ends(lab, key, low, high):
    keys = ("trainer=genetic", "genetic.population=4", "budget.games=8", "tune.trials=4")
    search = lab.json("tune", write(lab, BASE), *lab.sets(*keys, f"tune.{key}=[{low}, {high}]"))
    values = {trial["settings"][key] for trial in search["trials"]}
    assert len(values) == 4
    assert low <= min(values) < max(values) <= high


def test_keys_that_would_do_nothing_are_named(lab):
    config = write(lab, BASE + "tune: {trials: 2, learner.rate: [0.001, 0.01]}")
    assert "is being tuned" in lab.refusal("tune", config, "--set=learner.rate=0.5")
    result = lab.run("tune", config, *lab.sets("learner.lambda=0.5", "budget.games=20"))
    assert "learner.lambda does nothing" in result.stderr


def test_other_commands_say_that_they_do_not_tune(lab):
    result = lab.run("experiment", write(lab, TWO_ARMS), "--dry-run")
    assert "the keys under tune do nothing here" in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "nothing to tune"),
        ("tune:", "is a section"),
        ("tune.learner.rate: 0.1", "line 6: tune.learner.rate needs the two ends"),
        ("tune.learner.rate: [0.1, 0.01]", "from a lower value"),
        ("tune.learner.explore: [0, 7]", "line 6: learner.explore"),
        ("tune.learner.rat: [1, 2]", 'the nearest key is "learner.rate"'),
        ("tune.learner.lambda: [0, 1]", "does nothing, since learner.kind"),
        ("tune.seed: [1, 9]", "no part of a method"),
        ("tune.trails: 4", 'the nearest key is "tune.trials"'),
        ("tune.trials: 1000", "line 6: tune.trials"),
        ("arms.normal.tune.trials: 4", "the same effort"),
        ("sweep.learner.rate: [0.1, 0.2]", "no sweep"),
    ],
)
def test_a_bad_search_is_refused(lab, text, cause):
    assert cause in lab.refusal("tune", write(lab, BASE + text), "--out", "search")
