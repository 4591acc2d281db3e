"""What c4lab makes of the keys that people write."""

import pytest
from conftest import ROOT

TINY = ("budget.games=48", "compare.games=2", "series.games=4", "compare.every=never")


def resolved(lab, text, *sets):
    (lab.folder / "mine.yaml").write_text(text + "\nbudget.games: 1\ncompare.games: 2\n")
    return lab.json("experiment", "mine.yaml", *lab.sets(*sets), "--dry-run")["config"]


def arm_names(config):
    return [line.strip(' ":') for line in config.splitlines() if line.startswith('  "')]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("learning_rate", "learner.rate"),
        ("mutation_rate", "genetic.mutation.rate"),
        ("network.layers", "network.hidden"),
        ("lr", "learner.rate"),
        ("learner.learning-rate", "learner.rate"),
        ("optimizer.lr", "learner.rate"),
        ("genetic.mutation_rate", "genetic.mutation.rate"),
        ("genetic.crossoverRate", "genetic.crossover.rate"),
        ("genetic.population_size", "genetic.population"),
        ("genetic.inherit_optimizer", "genetic.inherit_optimiser"),
        ("genetic.mutation.lerning_rate", "genetic.mutation.learning_rate"),
        ("learner.adam.epsilom", "learner.adam.epsilon"),
        ("learner.epsilon", "learner.explore"),
        ("compare.game", "compare.games"),
        ("hidden", "network.hidden"),
        ("epochs", "budget.games"),
    ],
)
def test_a_hint_names_the_key_that_was_meant(lab, typed, meant):
    assert f'nearest key is "{meant}"' in lab.refusal("train", "normal", "--set", f"{typed}=1")


@pytest.mark.parametrize(
    "arm",
    [
        "{<<: *nested, learner.rate: 0.07}",
        "{learner: {rate: 0.07}, <<: *dotted}",
        "{learner: {<<: {rate: 0.02}}, learner.rate: 0.07}",
        "{<<: [{learner.rate: 0.07}, *nested]}",
    ],
)
def test_two_spellings_of_a_key_merge(lab, arm):
    anchors = "x-a: &nested {learner: {rate: 0.02}}\nx-b: &dotted {learner.rate: 0.02}\n"
    config = resolved(lab, anchors + f"arms: {{one: {arm}, two: {{}}}}")
    assert " rate: 0.07" in config.split("arms:")[1]


def test_two_spellings_in_one_place_are_still_a_duplicate(lab):
    (lab.folder / "mine.yaml").write_text("<<: {learner: {rate: 0.1}, learner.rate: 0.2}")
    assert "duplicate key" in lab.refusal("train", "mine.yaml")


@pytest.mark.parametrize(
    ("sweep", "count", "last"),
    [
        (
            "arms: {normal: {}, genetic: {}}\nsweep.genetic: {population: [8, 40], "
            "selection: [best, tournament], inherit_optimiser: [true, false]}",
            9,
            "genetic-40-tournament-false",
        ),
        (f"arms: {{{'x' * 64}: {{sweep.learner.rate: [0.1, 0.2]}}}}", 2, "x" * 62 + "-2"),
        ("sweep.seed: [5, 6]", 2, "with-seed-6"),
    ],
)
def test_a_sweep_makes_names_that_it_accepts(lab, sweep, count, last):
    config = resolved(lab, sweep)
    assert (len(set(arm_names(config))), arm_names(config)[-1]) == (count, last)
    (lab.folder / "again.yaml").write_text(config)
    assert lab.json("experiment", "again.yaml", "--dry-run")["config"] == config


# A config, a key that it leaves idle, and the key that disables it.
IDLE = [
    ("genetic.population: 4", "genetic.mutation.sigma=0.5", "genetic.mutation.kind"),
    ("genetic.population: 4", "network.channels=8", "network.kind"),
    ("genetic.population: 4", "learner.lambda=0.5", "learner.kind"),
    ("genetic.population: 4", "genetic.elite=1", "genetic.selection"),
    ("genetic.population: 4", "genetic.rounds=2", "genetic.pairing"),
    ("genetic.population: 4", "learner.decay.games=10", "learner.decay.to"),
    ("genetic.population: 3", "genetic.shared_series=1", "genetic.population"),
    ("genetic: {population: 4, cull: 0}", "genetic.mutation.rate=0.5", "genetic.cull"),
    ("genetic: {population: 4, learn: no}", "learner.rate=0.1", "genetic.learn"),
    ("learner.kind: td\ngenetic.population: 2", "learner.good_moves=1", "learner.kind"),
    ("learner.kind: td\ngenetic.population: 2", "learner.moves=highest", "learner.kind"),
    (
        "learner.kind: alphazero\ngenetic.population: 2",
        "learner.search.noise=0.9",
        "learner.search.kind",
    ),
]


@pytest.mark.parametrize(("config", "setting", "cause"), IDLE)
def test_a_key_that_changes_no_weight_gets_a_warning(lab, config, setting, cause):
    (lab.folder / "mine.yaml").write_text("trainer: genetic\n" + config)
    train = ["train", "mine.yaml", *lab.sets(*TINY)]
    assert "does nothing" not in lab.run(*train, "--out", "a").stderr
    log = lab.run(*train, "--set", setting, "--out", "b").stderr
    assert f"{setting.split('=')[0]} does nothing, since {cause} is" in log
    models = [(lab.folder / run / "model.safetensors").read_bytes() for run in "ab"]
    assert models[0] == models[1]


def test_a_sweep_over_an_idle_key_says_so_first_and_a_resume_warns_too(lab):
    sets = lab.sets(*TINY, "sweep.genetic.mutation.sigma=[0.1, 0.2]", "genetic.population=2")
    (lab.folder / "mine.yaml").write_text("arms: {normal: {}, genetic: {}}")
    result = lab.run("experiment", "mine.yaml", *sets, "--out", "study")
    cause = "genetic.mutation.sigma does nothing, since genetic.mutation.kind is scale"
    assert cause in result.stderr
    assert result.stdout.startswith(f"Caveat: {cause}")
    assert cause in lab.json("status", "study")["caveats"][0]

    lab.run("train", "normal", *lab.sets(*TINY), "--out", "run")
    log = lab.run("resume", "run", "--set", "learner.lambda=0.1").stderr
    assert "learner.lambda does nothing" in log


@pytest.mark.parametrize(
    "file", [*sorted(ROOT.glob("configs/*.yaml")), *ROOT.glob("tests/stored/*-v1/config.yaml")]
)
def test_presets_and_resolved_configs_stay_quiet(lab, file):
    command = "experiment" if "\narms:" in file.read_text() else "train"
    lab.run("export", "plateau", "--out", "rival.safetensors")  # one stored run's opponent
    sets = lab.sets("device=cpu", "budget.games=1", "compare.games=2")
    assert "does nothing" not in lab.run(command, file, *sets, "--dry-run").stderr
