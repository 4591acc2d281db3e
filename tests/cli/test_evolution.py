"""The trainers es and pbt, and what a run shows of evolution."""

import json

import pytest
from safetensors.numpy import load_file
from test_resume import SMALL, outcome

TINY = ("series.games=10", "network.hidden=[8]", "compare.games=20", "compare.every=never")
ES = (*TINY, "trainer=es", "es.pairs=3")
PBT = (*TINY, "trainer=pbt", "pbt.population=3", "pbt.rounds=2")


def train(lab, out, *keys):
    return lab.json("train", "normal", *lab.sets(*keys), "--out", out)


def lineage(lab, run):
    return json.loads((lab.folder / run / "lineage.json").read_text())


@pytest.mark.parametrize(
    "keys",
    [
        (*ES, "es.opponents=pool", "es.pool={size: 2, every: 3}"),
        (*ES, "backend=stacked", "device=cpu"),
        (*PBT, "pbt.evolve=[learner.rate, learner.explore, learner.good_moves]"),
        (*PBT, "pbt.average=2", "pbt.pool_games=false"),
        (
            *PBT,
            "learner={kind: alphazero, search.simulations: 2, replay.positions: 40, decay.to: 1}",
            "pbt={spread: 2, evolve: [learner.search.simulations, learner.replay.positions]}",
            "network.kind=perceptron",
        ),
        (*TINY, "normal.average=40"),
    ],
    ids=["pool", "stacked", "keys", "average", "alphazero", "normal"],
)
def test_any_variant_resumes_exactly(lab, keys):
    train(lab, "whole", *keys, "budget.games=1500")
    train(lab, "parts", *keys, "budget.games=130")
    for games in (710, 1500):
        lab.run("resume", "parts", *lab.sets(f"budget.games={games}"))
    whole, parts = outcome(lab, "whole"), outcome(lab, "parts")
    for name in ("model.safetensors", "lineage.json"):
        assert parts.get(name) == whole.get(name)


def test_es_starts_from_a_trained_model_and_keeps_no_copies(lab):
    train(lab, "first", *TINY, "budget.games=500")
    keys = (*ES, "es.pairs=200", "network.from=first", "es.layer=policy", "budget.games=1")
    run = train(lab, "next", *keys)
    first, after = (
        load_file(lab.folder / name / "model.safetensors") for name in ("first", "next")
    )
    assert {name for name in first if (first[name] != after[name]).any()} == {
        "policy.weight",
        "policy.bias",
    }
    model_size = (lab.folder / "next/model.safetensors").stat().st_size
    assert (lab.folder / "next" / run["checkpoint"]).stat().st_size < 20 * model_size


def test_es_resumes_with_a_layer_that_only_its_starting_model_has(lab):
    train(lab, "first", *TINY, "network.hidden=[8, 8, 8]", "budget.games=10")
    train(lab, "next", *ES, "network.from=first", "es.layer=hidden3", "budget.games=1")
    assert lab.json("resume", "next", "--set=budget.games=100")["games"] >= 100


def test_pbt_leaves_a_rate_that_is_far_too_low(lab):
    keys = ("trainer=pbt", "pbt={spread: 2, factor: 2, rounds: 10}", "learner.rate=0.00005")
    train(
        lab,
        "run",
        *TINY,
        *keys,
        "network.inputs=threats",
        "series.games=100",
        "budget.games=150000",
    )
    line = lineage(lab, "run")["ancestry"]
    assert line[0]["parent"] is None
    assert [each["parent"] for each in line[1:]] == [each["id"] for each in line[:-1]]
    assert line[-1]["values"]["learner.rate"] > 0.001


def test_the_mean_of_self_play_changes_the_champion_and_not_the_training(lab):
    train(lab, "plain", *TINY, "budget.games=500")
    train(lab, "mean", *TINY, "budget.games=500", "normal.average=20")
    plain, member, mean = (
        lab.json("move", player, "44", "--scores")["positions"][0]["scores"]
        for player in ("plain", "mean@member0", "mean")
    )
    assert plain == member != mean


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ((*ES, "es.layer=head"), 'no layer "head"; it has hidden1, policy'),
        ((*PBT, "pbt.evolve=learner.moves"), "these can: learner.rate"),
        ((*PBT, "pbt.evolve=learner.lambda"), "does nothing, since learner.kind is last-move"),
        ((*PBT, "pbt.evolve=[learner.rate, learner.rate]"), "listed twice"),
        ((*PBT, "learner.rate=0"), "cannot start at 0"),
        ((*PBT, "pbt.average=4"), "a population of 3 has no best 4"),
        ((*PBT, "pbt.replace=60%"), "at most half"),
    ],
)
def test_keys_that_cannot_work_are_refused(lab, keys, cause):
    assert cause in lab.refusal("train", "normal", *lab.sets(*keys))


def test_es_says_which_learner_keys_it_ignores(lab):
    keys = (*ES, "learner.explore=0.3", "learner.rate=0.1", "learner.decay.to=0.5")
    warnings = lab.run("train", "normal", *lab.sets(*keys, "budget.games=1")).stderr
    assert "learner.explore does nothing" in warnings
    assert "learner.rate does nothing" in warnings
    assert "learner.decay" not in warnings


def test_any_living_member_is_a_player(lab):
    # A generation of 5 members is 10 series, so this ends just after the third cull.
    keys = (*SMALL, "budget.games=600", "compare.every=never")
    lab.run("experiment", "quick", *lab.sets(*keys), "--out", "run")
    tree = lineage(lab, "run/genetic")
    winner = tree["ancestry"][-1]["id"]

    def scores(player):
        return lab.json("move", player, "44", "--scores")["positions"][0]["scores"]

    members = {member: scores(f"run/genetic@member{member}") for member in tree["members"]}
    assert members[winner] == scores("run/genetic")
    assert len({tuple(each) for each in members.values()}) == 5
    culled = tree["generations"][-1]["ranking"][-1]["id"]
    assert f"member{winner}" in lab.refusal("move", f"run/genetic@member{culled}", "44")


def test_champions_meet_a_bounded_set_of_earlier_ones_that_have_all_met(lab):
    train(lab, "run", *TINY, "budget.games=3000", "compare.every=100 games")
    met = {
        row["games"]: {
            match["after_games"]: match for match in row.get("against_earlier_champions", [])
        }
        for row in lab.metrics("run")
        if row["event"] == "diagnosis"
    }
    assert max(map(len, met.values())) == 11
    assert list(met[3000]) == list(range(400, 3000, 400))
    for later in met[3000]:
        assert {each for each in met[3000] if each < later} <= set(met[later])
    again = lab.json("compare", "run", "run@800games", "--games", 20)
    assert again["wins"] == met[3000][800]["wins"]
