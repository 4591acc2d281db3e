"""network.from."""

import shutil

import pytest
from safetensors.numpy import load_file

SHORT = ("compare.games=20", "compare.every=never", "series.games=20", "budget.games=40")


def same_weights(one, other):
    one, other = load_file(one), load_file(other)
    return one.keys() == other.keys() and all((one[name] == other[name]).all() for name in one)


@pytest.fixture
def start(lab):
    sets = lab.sets(*SHORT, "network.hidden=[9]", "network.inputs=threats")
    lab.run("train", "normal", "--out", "first", *sets)
    return lab.folder / "first/model.safetensors"


@pytest.mark.parametrize("backend", ["eigen", "torch", "stacked"])
def test_every_member_starts_as_the_model(lab, start, backend):
    still = (
        "learner.rate=0",
        "genetic.mutation.rate=0",
        "genetic.population=2",
        f"backend={backend}",
    )
    lab.run("experiment", "quick", "--out", "run", *lab.sets(*SHORT, *still, "network.from=first"))
    for arm in ("normal", "genetic"):
        assert same_weights(lab.folder / "run" / arm / "model.safetensors", start)
    assert max(row["diversity"] for row in lab.metrics("run/genetic") if "diversity" in row) < 1e-6


def test_a_study_goes_on_and_gains_seeds_after_the_model_has_gone(lab, start):
    sets = lab.sets(*SHORT, "genetic.population=2", "learner.decay.to=1", "network.from=first")
    more = lab.sets("seeds=3", "budget.games=80")
    lab.run("experiment", "quick", "--out", "whole", *sets, *more)
    lab.run("experiment", "quick", "--out", "parts", *sets, "--set", "seeds=2")
    shutil.rmtree(start.parent)
    lab.run("resume", "parts", *more)
    for model in ("seed-1/genetic/model.safetensors", "seed-3/normal/model.safetensors"):
        assert same_weights(lab.folder / "parts" / model, lab.folder / "whole" / model)


def test_keys_that_the_model_overrides_get_a_warning(lab, start):
    sets = lab.sets(*SHORT, "network.from=first", "network.hidden=[5]")
    assert (
        "network.hidden does nothing, since network.from"
        in lab.run("train", "normal", *sets).stderr
    )


def test_a_start_that_cannot_learn_here_is_refused_with_the_remedy(lab):
    lab.run("export", "gauge", "--out", "gauge.onnx")
    for player, cause in {
        "gauge": "gives a value of shape (N,), but this learner needs scores",
        "gauge.onnx": "can play but not learn",
        "minimax": "has no network",
        "nowhere": "there is no such player",
    }.items():
        assert cause in lab.refusal("train", "normal", "--set", f"network.from={player}")
    lab.run("train", "normal", *lab.sets(*SHORT, "network.from=gauge", "learner.kind=td"))


@pytest.mark.parametrize("trainer", ["normal", "genetic", "es", "pbt", "climbing"])
@pytest.mark.parametrize(("start", "learner"), [("plateau", "last-move"), ("gauge", "td")])
def test_no_default_wrecks_a_trained_model(lab, trainer, start, learner):
    games = 200_000 if start == "plateau" else 25_000
    (lab.folder / "c.yaml").write_text(
        f"{{trainer: {trainer}, network.from: {start}, learner.kind: {learner}, threads: 1,"
        f" budget.games: {games}, compare: {{every: never, games: 2}}}}"
    )
    lab.run("train", "c.yaml", "--out", "run")
    assert lab.json("compare", "run", start)["elo"] > -40


def test_a_presets_values_give_way_to_those_for_a_model_and_the_users_do_not(lab):
    def config(command, preset, *sets):
        sets = lab.sets("network.from=plateau", "budget.games=64", *sets)
        return lab.json(command, preset, "--dry-run", *sets)["config"]

    assert "  noise: 0.04\n  rate: 0.3\n" in config("train", "es", "es.rate=0.3")
    assert "noise: 0.0348" in config("experiment", "polish")


def test_so_do_those_that_are_left_in_a_copy_of_the_preset(lab):
    lab.run("init", "es")
    file = lab.folder / "es.yaml"
    file.write_text(file.read_text().replace("rate: 0.2", "rate: 0.3") + "network.from: plateau\n")
    done = lab.run("train", "es.yaml", "--dry-run", "--set", "budget.games=64")
    assert "  noise: 0.04\n  rate: 0.3\n" in done.stdout
    assert "es.noise has the preset's value" in done.stderr
