import json

from test_resume import SMALL, outcome, wait_until


def test_each_seed_is_the_experiment_with_that_seed_and_the_verdict_is_over_all(lab):
    sets = lab.sets(*SMALL, "budget.games=20000", "compare.games=400", "compare.every=never")
    sets += lab.sets("arms.genetic.learner.rate=0", "network.inputs=threats", "learner.explore=0.5")
    summary = lab.json("experiment", "quick", *sets, *lab.sets("seeds=6"), "--out", "all")
    lab.run("experiment", "quick", *sets, *lab.sets("seed=3"), "--out", "third")
    assert outcome(lab, "all/seed-3") == outcome(lab, "third")

    elos = [seed["comparison"]["elo"] for seed in summary["seeds"]]
    assert abs(summary["comparisons"][0]["elo"] - sum(elos) / 6) < 1e-9
    assert (summary["status"], summary["verdict"]) == ("finished", "normal")
    assert summary["verdict_text"] in (lab.folder / "all/report.html").read_text()
    match = lab.json("compare", "all/normal", "all/seed-1/normal/model.safetensors")
    assert match["score"] == 0.5
    assert "seeds cannot change" in lab.refusal("resume", "all", *lab.sets("seeds=2"))
    assert "repeats" in lab.refusal("resume", "all", *lab.sets("learner.rate=0.1"))
    (lab.folder / "all/seed-2/normal/summary.json").write_text("{")
    assert lab.json("status", "all")["status"] == "interrupted"
    assert lab.json("resume", "all")["comparisons"] == summary["comparisons"]
    assert "for an experiment" in lab.refusal("train", "normal", *lab.sets("seeds=2"))


def test_seeds_resume_after_a_kill_and_extend(lab):
    job = [
        "experiment",
        "quick",
        *lab.sets(*SMALL, "seeds=3", "threads=2", "compare.every=4000 games"),
        *lab.sets("learner.decay.games=12000"),
    ]
    lab.run(*job, *lab.sets("budget.games=12000"), "--out", "whole")
    process = lab.start(*job, *lab.sets("budget.games=8000"), "--out", "broken")
    wait_until(lambda: (lab.folder / "broken/seed-2/normal/checkpoints").exists())
    process.kill()
    process.communicate()
    status = lab.json("status", "broken")
    assert (status["status"], status["verdict"]) == ("interrupted", "inconclusive")
    assert "interrupted" in [seed["status"] for seed in status["seeds"]]
    lab.run("resume", "broken", *lab.sets("budget.games=12000"))
    assert json.loads((lab.folder / "broken/summary.json").read_text())["status"] == "finished"
    assert outcome(lab, "broken") == outcome(lab, "whole")


def test_many_seeds_share_one_report(lab):
    lab.run("experiment", "original", *lab.sets(*SMALL, "seeds=4", "budget.games=400"), "--out=a")
    assert list(lab.folder.rglob("*.html")) == [lab.folder / "a/report.html"]
    assert len(list(lab.folder.rglob("*.checkpoint"))) == 8
