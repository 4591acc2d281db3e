"""A study advances in stages, answers early, and can grow."""

import shutil
import signal

import pytest
from test_resume import SMALL, wait_until

BASE = ("experiment", "original", *(f"--set={key}" for key in (*SMALL, "learner.update=series")))
PAIR = (*BASE, "--set=seeds=3", "--set=compare.every=25%")
THREE = (*PAIR, "--set=arms.normal.sweep.learner.rate=[0.001, 0.01]")
STUDIES = pytest.mark.parametrize("study", [PAIR, THREE], ids=["pair", "three"])


def models(folder):
    files = folder.glob("seed-*/*/model.safetensors")
    return {file.relative_to(folder): file.read_bytes() for file in files}


@STUDIES
def test_a_curve_is_the_matches_of_the_champions_at_each_share(lab, study):
    summary = lab.json(*study, "--set=budget.games=3200", "--out=run")
    for comparison in summary["comparisons"]:
        curve = comparison["curve"]
        assert [point["share"] for point in curve] == [0.25, 0.5, 0.75, 1]
        assert all(point["elo_low"] < point["elo"] < point["elo_high"] for point in curve)
        assert (curve[-1]["elo"], comparison["share"]) == (comparison["elo"], 1)
    elos = []
    for seed in (1, 2, 3):
        players = [f"run/seed-{seed}/{comparison[side]}@50%" for side in "ab"]
        elos.append(lab.json("compare", *players, "--games=20", "--seed", seed)["elo"])
    assert curve[1]["elo"] == pytest.approx(sum(elos) / 3)


@pytest.fixture(scope="module", params=[PAIR, THREE], ids=["pair", "three"])
def long_study(request, shared_lab):
    """Its command, and its summary and its models if it is never stopped."""
    command = (*request.param, "--set=budget.games=20000", "--set=compare.every=10%")
    whole = shared_lab.json(*command)
    return command, whole, models(shared_lab.folder / whole["folder"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_study_has_an_answer_over_all_its_seeds(lab, long_study, stop):
    command, whole, its_models = long_study
    process = lab.start(*command, "--out=run")
    # A job goes on to its second stage only after any match that its first stage made due.
    second_stages = "run/seed-*/*/milestones/4000games*.safetensors"
    wait_until(lambda: len(list(lab.folder.glob(second_stages))) == len(its_models))
    process.send_signal(stop)
    process.communicate()
    early = lab.json("status", "run")
    assert all(each["seeds"] == 3 and each["share"] < 1 for each in early["comparisons"])
    assert "% of the budget" in early["verdict_text"]
    assert all(means["seeds"] == 3 for means in early["means"].values())
    assert "An early lead may not last" in lab.run("status", "run").stdout

    assert lab.json("resume", "run")["comparisons"] == whole["comparisons"]
    assert early["comparisons"][0]["curve"][0] == whole["comparisons"][0]["curve"][0]
    assert models(lab.folder / "run") == its_models


def test_stages_change_no_weight(lab):
    lab.run(*THREE, "--set=budget.games=3000", "--out=staged")
    once = lab.json(*THREE, *lab.sets("budget.games=3000", "compare.every=never"), "--out=once")
    assert [point["share"] for point in once["comparisons"][0]["curve"]] == [1]
    assert models(lab.folder / "staged") == models(lab.folder / "once")


def test_a_larger_budget_moves_the_curve(lab):
    short = lab.json(*THREE, "--set=budget.games=1600", "--out=run")["comparisons"][0]["curve"]
    long = lab.json("resume", "run", "--set=budget.games=3200")["comparisons"][0]["curve"]
    assert [point["elo"] for point in long[:2]] == [short[1]["elo"], short[3]["elo"]]
    assert len(long) == 4


def test_a_live_study_shows_its_jobs_and_the_time_left(lab):
    process = lab.start(*THREE, *lab.sets("budget.time=1h", "threads=2"), "--out=run")
    try:
        wait_until(lambda: len(list(lab.folder.glob("run/**/progress.json"))) == 4)
        status, text = lab.json("status", "run"), lab.run("status", "run").stdout
    finally:
        process.kill()
        process.communicate()
    assert [job["folder"][:7] for job in status["running_jobs"]] == ["seed-1/"] * 3
    assert status["seconds_left"] > 4 * 3600
    assert "In hand: seed-1/normal-rate-0_001 at 0%" in text
    assert "first comparison comes when two seeds have used 25%" in text
    assert "0 of 0" not in text


@STUDIES
def test_a_finished_job_that_is_deleted_is_named_and_done_again(lab, study):
    sets = lab.sets("budget.games=40000", "compare.every=never", "threads=1")
    process = lab.start(*study, *sets, "--out=run")
    wait_until((lab.folder / "run/seed-1/summary.json").exists)
    wait_until(lambda: lab.json("status", "run/seed-1")["status"] == "finished")
    before = models(lab.folder / "run")
    shutil.rmtree(lab.folder / "run/seed-1/genetic")
    log = process.communicate()[1]
    assert process.returncode == 1
    assert "files of seed-1" in log
    assert lab.json("resume", "run")["status"] == "finished"
    first = {file: data for file, data in before.items() if file.parts[0] == "seed-1"}
    assert first.items() <= models(lab.folder / "run").items()


@STUDIES
def test_an_arm_can_be_added_to_a_finished_study(lab, study):
    before = lab.json(*study, "--set=budget.games=1600", "--out=run")
    kept = models(lab.folder / "run")
    after = lab.json("resume", "run", "--set=arms.fast.learner.rate=0.05")
    assert after["status"] == "finished"
    assert kept.items() < models(lab.folder / "run").items()
    old = len(before["comparisons"])
    assert [each["by_seed"] for each in after["comparisons"][:old]] == [
        each["by_seed"] for each in before["comparisons"]
    ]
    new = {(each["a"], each["b"], len(each["curve"])) for each in after["comparisons"][old:]}
    assert new == {("fast", arm, 4) for arm in before["means"]}
    lab.run("move", "run/fast", "4")
    assert "one arm of" in lab.refusal("resume", "run/seed-1/fast")
    grown = lab.json("resume", "run", *lab.sets("seeds=4", "budget.games=2000"))
    assert {(means["seeds"], means["games"]) for means in grown["means"].values()} == {(4, 2000)}


def test_an_added_arm_is_as_if_it_had_been_there_from_the_start(lab):
    config = "{budget.games: 256, seeds: 2, compare: {games: 20, every: 50%%}, arms: {%s}}"
    arms = "a: , b: {compare.against: a}, c: {compare.against: a}"
    (lab.folder / "few.yaml").write_text(config % arms)
    td = ", td: {learner.kind: td, budget.times: 2, compare.against: a}"
    (lab.folder / "all.yaml").write_text(config % (arms + td))
    lab.run("experiment", "few.yaml", "--set=name=x", "--out=grown")
    grown = lab.json(
        "resume", "grown", *lab.sets("arms.td.learner.kind=td", "arms.td.budget.times=2")
    )
    whole = lab.json("experiment", "all.yaml", "--set=name=x", "--out=whole")
    assert grown["comparisons"] == whole["comparisons"]
    assert models(lab.folder / "grown") == models(lab.folder / "whole")


def test_a_new_arm_that_names_its_opponent_takes_no_comparison_away(lab):
    lab.run(*PAIR, "--set=budget.games=400", "--out=run")
    after = lab.json("resume", "run", "--set=arms.third.compare.against=normal")
    pairs = [(each["a"], each["b"]) for each in after["comparisons"]]
    assert pairs == [("genetic", "normal"), ("third", "normal")]


def test_an_arm_can_be_added_by_editing_the_config(lab):
    lab.run(*PAIR, "--set=budget.games=400", "--out=run")
    config = lab.folder / "run/config.yaml"
    config.write_text(config.read_text().replace("\narms:\n", "\narms:\n  first: {seed: 7}\n"))
    assert list(lab.json("resume", "run")["means"]) == ["first", "normal", "genetic"]


def test_every_stage_meets_the_opponent_that_was_there_at_the_start(lab):
    lab.run("export", "gauge", "--out", "rival.safetensors")
    sets = lab.sets("budget.games=8000", "compare.against=rival.safetensors")
    process = lab.start(*THREE, *sets, "--out=run")
    wait_until(lambda: (lab.folder / "run/seed-1/genetic").exists())
    (lab.folder / "rival.safetensors").unlink()
    process.communicate()
    assert process.returncode == 0


@STUDIES
def test_a_damaged_model_is_written_again_and_a_damaged_milestone_is_left_out(lab, study):
    command = (*study, "--set=budget.games=1600", "--out=run", "--resume")
    lab.run(*command)
    whole = models(lab.folder / "run")
    arm = lab.folder / "run/seed-1/genetic"
    for file in (arm / "model.safetensors", *arm.glob("milestones/400games*")):
        file.write_bytes(file.read_bytes()[:500])
    lab.run(*command)
    assert models(lab.folder / "run") == whole
    added = lab.json("resume", "run", "--set=arms.more.seed=5")["comparisons"][-1]
    assert [point["seeds"] for point in added["curve"]] == [2, 3, 3, 3]


def test_slips_in_adding_an_arm_are_caught(lab):
    lab.run(*PAIR, "--set=budget.games=100", "--out=run")
    assert "but there is genetic" in lab.refusal("resume", "run", "--set=arms.genetc.threads=1")
    log = lab.run("resume", "run", "--set=arms.genetic2.genetic.population=8").stderr
    assert "arms.genetic2 is a new arm" in log
    assert "genetic.population does nothing" in log
