"""Every run is arms times seeds of jobs, and a job knows nothing of the others."""

import json
import shutil

import pytest
from safetensors.numpy import load_file
from test_resume import SMALL, wait_until

BRIEF = (*SMALL, "trainer=normal", "budget.games=400", "compare.every=50%")


def weights(file):
    return {name: tensor.tobytes() for name, tensor in load_file(file).items()}


def experiment(lab, folder, arms, *more):
    (lab.folder / "arms.yaml").write_text(f"arms: {{{arms}}}")
    return lab.json("experiment", "arms.yaml", "--out", folder, *lab.sets(*BRIEF, *more))


def test_an_arms_weights_depend_only_on_its_settings_its_name_and_its_seed(lab):
    experiment(lab, "pair", "a: , b: ", "seed=2")
    experiment(lab, "three", "c: {trainer: genetic}, b: , a: ", "seed=2")
    experiment(lab, "unequal", "a: , d: {budget.times: 2}", "seed=2")
    experiment(lab, "seeds", "a: , b: , c: ", "seeds=2")
    lab.run("train", "pair/a/config.yaml", "--out", "alone")
    first, *others = (
        weights(lab.folder / arm / "model.safetensors")
        for arm in ("pair/a", "three/a", "unequal/a", "seeds/seed-2/a", "alone")
    )
    assert others == [first] * 4
    for other in ("pair/b", "seeds/seed-1/a"):
        assert weights(lab.folder / other / "model.safetensors") != first
    assert "is for `train`" in lab.refusal("experiment", "quick", "--set=as_arm=a")


@pytest.mark.parametrize("growth", [["arms.c.seed=1"], ["seeds=2"], ["arms.c.seed=1", "seeds=2"]])
def test_a_pair_can_gain_arms_and_seeds_as_if_it_had_begun_with_them(lab, growth):
    experiment(lab, "grown", "a: , b: ")
    logged = lab.metrics("grown")
    grown = lab.json("resume", "grown", *lab.sets(*growth))
    arms = "a: , b: , c: " if "arms.c.seed=1" in growth else "a: , b: "
    whole = experiment(lab, "whole", arms, *growth)
    assert grown["status"] == "finished"
    assert grown["comparisons"] == whole["comparisons"]
    assert lab.metrics("grown/seed-1")[: len(logged)] == logged != []
    for arm in grown["means"]:
        file = f"{arm}/model.safetensors"
        assert weights(lab.folder / "grown" / file) == weights(lab.folder / "whole/seed-1" / file)


def test_a_pair_that_changed_how_it_learns_takes_no_more_seeds(lab):
    experiment(lab, "run", "a: , b: ")
    lab.run("resume", "run", *lab.sets("arms.b.learner.rate=0.1", "budget.games=500"))
    assert "arms.b.learner.rate has changed" in lab.refusal("resume", "run", "--set=seeds=2")
    config = lab.folder / "run/config.yaml"
    config.write_text(config.read_text().replace("seeds: 1", "seeds: 2"))
    assert "arms.b.learner.rate has changed" in lab.refusal("resume", "run")


def test_an_arm_that_has_finished_goes_on_meeting_a_slower_one(lab):
    arms = "quick: , slow: {network.hidden: [512, 512]}"
    experiment(lab, "run", arms, "compare.every=0.02s", "budget.games=4000", "series.games=100")
    met = [row["arms"] for row in lab.metrics("run")]
    assert any(arms["slow"]["games"] < arms["quick"]["games"] == 4000 for arms in met)


def test_a_deleted_arm_comes_back_from_a_shared_checkpoint_or_else_with_a_warning(lab, root):
    for run in ("whole", "run"):
        shutil.copytree(root / "tests/stored/stopped-pair-v1", lab.folder / run)
    shutil.rmtree(lab.folder / "run/plain")
    lab.run("resume", "whole")
    lab.run("resume", "run")
    assert lab.metrics("run/plain")[0]["games"] > 30_000
    model = "plain/model.safetensors"
    assert weights(lab.folder / "run" / model) == weights(lab.folder / "whole" / model)
    for gone in ("plain", "checkpoints"):
        shutil.rmtree(lab.folder / "run" / gone)
    assert "run/plain is not there" in lab.run("resume", "run").stderr


@pytest.mark.parametrize("more", [(), ("sweep.genetic.cull=[1, 2]",)], ids=["two", "three"])
def test_arms_keep_pace_on_one_thread(lab, more):
    process = lab.start("experiment", "original", "--out=run", *lab.sets("threads=1", *more))

    def seconds():
        return [arm["train_seconds"] for arm in lab.json("status", "run").get("arms", {}).values()]

    try:
        wait_until((lab.folder / "run/progress.json").exists)
        wait_until(lambda: max(seconds(), default=0) > 3)
        process.terminate()
        process.communicate(timeout=120)
    finally:
        process.kill()
    arms = lab.json("status", "run")["arms"].values()
    longest_step = max(arm["train_seconds"] / max(arm["steps"], 1) for arm in arms)
    assert len(arms) == 2 + len(more)
    assert max(seconds()) - min(seconds()) < 1 + 2 * longest_step


def test_each_comparison_is_logged_and_told_however_many_arms_there_are(lab):
    for folder, arms, pairs in (("two", "a: , b: ", 1), ("three/seed-1", "a: , b: , c: ", 3)):
        experiment(lab, folder.split("/")[0], arms, "compare.every=2.5%", "series.games=10")
        rows = lab.metrics(folder)
        assert len(rows) == 40 * pairs
        assert all(len({arm["games"] for arm in row["arms"].values()}) == 1 for row in rows)
    log = lab.run("experiment", "quick", *lab.sets("budget.cpu=2s", "compare.every=50%")).stderr
    assert "At 50% of the budget, normal rates" in log


def test_a_seed_of_a_study_reads_as_an_experiment_of_its_own(lab):
    study = experiment(lab, "run", "a: , b: ", "seeds=2")
    stored = json.loads((lab.folder / "run/seed-2/summary.json").read_text())
    assert stored == lab.json("status", "run/seed-2")
    assert stored["comparison"] == study["seeds"][1]["comparison"]
    assert "arms" not in study
    assert "resume the whole" in lab.refusal("resume", "run/seed-2")


@pytest.mark.parametrize("shape", ["pair", "pairs", "jobs", "grown"])
def test_each_shape_that_8380665_stopped_half_way_goes_on_and_loses_nothing(lab, root, shape):
    run = lab.folder / "run"
    shutil.copytree(root / f"tests/stored/stopped-{shape}-v1", run, symlinks=True)
    logs = {file: lab.metrics(file.parent) for file in run.rglob("metrics.jsonl")}
    kept = {file: file.read_bytes() for file in run.rglob("milestones/*")}
    before, files = lab.json("status", "run"), lab.files()
    assert (before["status"], lab.files()) == ("stopped", files)

    after = lab.json("resume", "run")
    assert after["status"] == "finished"
    assert {means["games"] for means in after["means"].values()} <= {60_000, 120_000}
    assert kept == {file: file.read_bytes() for file in kept} != {}
    for file, rows in logs.items():
        now = lab.metrics(file.parent)
        if "arms" in now[0]:  # an open end of an interval has become null
            rows, now = ([(row["pairs"], row["arms"]) for row in log] for log in (rows, now))
        assert now[: len(rows)] == rows
    for old, new in zip(before["comparisons"], after["comparisons"], strict=True):
        assert new["curve"][: len(old["curve"])] == old["curve"] != []
        assert len(new["curve"]) == 4
    assert lab.json("resume", "run", "--set=arms.more.seed=9")["status"] == "finished"
