import time

import pytest
from test_resume import outcome, wait_until

TINY = (
    "network.patterns={groups: 9, cells: 4}",
    "network.hidden=[8]",
    "series.games=80",
    "learner.search.simulations=4",
    "learner.replay.positions=1500",
    "compare.games=20",
    "compare.every=never",
)


def mistakes(lab, player):
    return lab.json("grade", player, "--no-habits")["overall"]["of_all"]["rate"]


@pytest.mark.parametrize(
    ("preset", "games", "changes"),
    [
        ("strong", 30_000, ()),
        ("strong", 30_000, ("network.kind=perceptron", "network.hidden=[64]")),
        ("alphazero", 8000, ("learner.search.kind=gumbel",)),
        ("alphazero", 8000, ("learner.search.kind=puct",)),
    ],
)
def test_each_learner_learns(lab, preset, games, changes):
    sets = ("network.patterns={groups: 24, cells: 4, width: 16}", "series.games=64", *changes)
    sets = lab.sets(*sets, "compare.every=never", "compare.games=20")
    lab.run("train", preset, *sets, *lab.sets(f"budget.games={games}"), "--out", "trained")
    lab.run("train", preset, *sets, *lab.sets("budget.games=1", "learner.rate=0"), "--out", "raw")
    assert mistakes(lab, "trained") < 0.7 * mistakes(lab, "raw")
    assert mistakes(lab, "trained:search=50") < 0.85 * mistakes(lab, "raw:search=50")


@pytest.mark.parametrize("trainer", ["normal", "genetic"])
@pytest.mark.parametrize("preset", ["strong", "alphazero"])
def test_threads_and_a_break_change_nothing(lab, preset, trainer):
    sets = lab.sets(*TINY, f"trainer={trainer}", "genetic.population=4", "learner.decay.games=1600")
    lab.run("train", preset, *sets, *lab.sets("budget.games=1600", "threads=1"), "--out", "whole")
    lab.run("train", preset, *sets, *lab.sets("budget.games=640", "threads=3"), "--out", "parts")
    summary = lab.json("resume", "parts", *lab.sets("budget.games=1600", "threads=2"))
    assert summary["learner"] == {"strong": "td", "alphazero": "alphazero"}[preset]
    assert outcome(lab, "parts")["model.safetensors"] == outcome(lab, "whole")["model.safetensors"]


@pytest.mark.parametrize(
    "network",
    [
        "{kind: perceptron, hidden: [128, 128]}",
        "{kind: patterns, patterns.cells: 4}",
        "{kind: residual, blocks: 1}",
    ],
)
def test_threads_share_a_last_move_series_and_change_nothing(lab, network):
    sets = lab.sets(f"network={network}", "series.games=150", "budget.games=450")
    sets += lab.sets("compare.games=2", "compare.every=never")
    for threads in (1, 3):
        log = lab.run("train", "normal", *sets, "--set", f"threads={threads}", "--out", threads)
        assert f"({threads} thread" in log.stderr
    assert outcome(lab, "1") == outcome(lab, "3")


@pytest.mark.parametrize(
    ("opening_share", "main_line", "handicapped"), [(0, 0.1, False), (0.5, 0.1, True), (0, 0, True)]
)
def test_only_main_lines_escape_the_handicap(lab, opening_share, main_line, handicapped):
    kind = (f"learner.opening.share={opening_share}", f"learner.main_line.explore={main_line}")
    for lead in ("-1", "1"):
        sets = lab.sets(*TINY, *kind, "budget.games=240", f"learner.handicap.lead={lead}")
        lab.run("train", "strong", *sets, "--out", f"lead{lead}")
    always, never = (lab.run("move", f"lead{n}", "4453", "--scores").stdout for n in ("-1", "1"))
    assert (always != never) == handicapped


@pytest.mark.parametrize("network", ["patterns", "perceptron", "residual"])
@pytest.mark.parametrize("preset", ["strong", "alphazero"])
def test_libtorch_trains_each_network_with_each_learner(lab, preset, network):
    shape = (f"network.kind={network}", "network.blocks=1", "network.channels=2")
    sets = lab.sets(*TINY, *shape, "backend=torch", "series.games=8", "budget.games=16")
    assert lab.json("train", preset, *sets, "--out", "run")["backend"] == "torch"
    losses = [row["loss"] for row in lab.metrics("run") if row["event"] == "training"]
    assert len(losses) == 2
    assert min(losses) > 0
    assert abs(lab.json("evaluate", "run", "4455")["positions"][0]["value"]) < 1


def test_a_learner_brings_its_own_defaults_which_yield_to_the_config(lab):
    (lab.folder / "two.yaml").write_text(
        "trainer: genetic\narms:\n  a: {learner.kind: td}\n"
        "  b: {learner.kind: alphazero, network.kind: perceptron, genetic.population: 6}\n"
    )
    lab.run("experiment", "two.yaml", *lab.sets("budget.games=1", "compare.games=2"), "--out", "x")
    a, b = ((lab.folder / "x" / arm / "config.yaml").read_text() for arm in "ab")
    assert all(line in a for line in ("population: 8", "kind: patterns", "hidden: [32]"))
    assert all(line in b for line in ("population: 6", "kind: perceptron", "hidden: [128, 128]"))


@pytest.mark.parametrize("preset", ["strong", "alphazero"])
def test_divergence_is_named(lab, preset):
    sets = lab.sets(*TINY, "learner.rate=1e30", "budget.games=2000")
    assert "has diverged" in lab.run("train", preset, *sets, status=1).stderr


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("precision=float16", "auto, float32, bfloat16"),
        ("network.patterns.width=20", "multiple of 16"),
        ("learner.kind=q", "last-move, td, alphazero"),
        ("network.patterns={groups: 256, cells: 8, width: 1024}", "the limit is"),
    ],
)
def test_bad_settings_are_refused(lab, setting, cause):
    assert cause in lab.refusal("train", "strong", *lab.sets(setting))


def test_a_signal_interrupts_a_population_while_it_learns(lab):
    slow = ("series.games=32", "learner.replay.reuse=1000", "learner.replay.batch=1")
    sets = lab.sets(*TINY, "trainer=genetic", "threads=1", *slow)
    process = lab.start("train", "alphazero", *sets, "--out", "run")
    wait_until(lambda: (lab.folder / "run/summary.json").exists())
    time.sleep(0.5)
    process.terminate()
    process.communicate()
    assert process.returncode == 143
    assert lab.json("status", "run")["games"] == 0
