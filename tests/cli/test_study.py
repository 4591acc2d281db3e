import re
import signal
from xml.etree import ElementTree

import pytest
from test_resume import wait_until

CONFIG = """
budget.games: 6000
compare: {every: never, games: 200}
network: {hidden: [16], inputs: threats}
learner: {rate: 0.02, explore: 0.3}
series.games: 20
arms:
  learns: {}
  frozen: {learner.rate: 0}
  genetic:
    learner.rate: 0.00001
    budget.times: 0.25
    genetic:
      {population: 5, pairing: swiss, rounds: 2, hall_of_fame: 2, shared_series: 1, elite: 1,
       selection: tournament, crossover.rate: 0.5, mutation: {kind: gaussian, learning_rate: 0.1}}
"""


@pytest.fixture
def config(lab):
    (lab.folder / "three.yaml").write_text(CONFIG)
    return "three.yaml"


def models(lab, folder):
    files = sorted((lab.folder / folder).glob("seed-*/*/model.safetensors"))
    return [file.read_bytes() for file in files]


def assert_bars_are_whole(lab, comparisons):
    lab.run("report", "run", "--out", "all.svg")
    bars = re.findall(r'd="M([\d.]+) \d+H([\d.]+)M', (lab.folder / "all.svg").read_text())
    scales = [
        (float(right) - float(left)) / (each["elo_high"] - each["elo_low"])
        for (left, right), each in zip(bars, comparisons, strict=True)
    ]
    assert max(scales) < 1.05 * min(scales)


def test_a_study_names_its_strongest_arm_with_the_numbers_behind_it(lab, config):
    summary = lab.json(
        "experiment", config, *lab.sets("arms.learns.budget.times=8", "seeds=8"), "--out", "run"
    )
    assert (summary["status"], summary["verdict"]) == ("finished", "learns")
    verdicts = {(each["a"], each["b"]): each["verdict"] for each in summary["comparisons"]}
    assert verdicts == {
        ("frozen", "learns"): "learns",
        ("genetic", "learns"): "learns",
        ("genetic", "frozen"): "inconclusive",
    }
    first = summary["comparisons"][0]
    assert first["elo"] == pytest.approx(sum(seed["elo"] for seed in first["by_seed"]) / 8)
    match = ["run/seed-2/frozen", "run/seed-2/learns", "--games", "200", "--seed", "2"]
    assert lab.json("compare", *match)["wins"] == first["by_seed"][1]["wins"]

    arm = lab.json("status", "run/seed-1")["arms"]["learns"]
    assert lab.json("compare", "run/learns", f"run/seed-1/{arm['model']}")["score"] == 0.5
    # Random moves need no network, and each won game gives 5 to 7 positions to learn from.
    assert 4.5 < (arm["evaluations"] - 0.7 * arm["moves"]) / arm["games"] < 7.2
    assert summary["means"]["learns"]["games"] == 8 * 6000

    text = lab.run("status", "run").stdout
    assert "All 3 intervals" in text
    assert summary["verdict_text"] in text
    assert '"a":"genetic","b":"frozen"' in (lab.folder / "run/report.html").read_text()
    lab.run("report", "run", "--out", "plot.svg", "--arm", "frozen")
    labels = "|".join(ElementTree.parse(lab.folder / "plot.svg").getroot().itertext())
    assert "frozen against learns" in labels
    assert "genetic" not in labels
    assert_bars_are_whole(lab, summary["comparisons"])
    assert "first arm" in lab.refusal("report", "run", "--out", "plot.svg", "--arm", "nobody")
    assert "several seeds" in lab.refusal("report", "run/learns", "--out", "plot.svg")

    lab.run("train", "run/seed-4/genetic/config.yaml", "--out", "again")
    again = (lab.folder / "again/model.safetensors").read_bytes()
    assert again == (lab.folder / "run/seed-4/genetic/model.safetensors").read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_jobs_resume_one_by_one_and_extend(lab, config, stop):
    job = ["experiment", config, *lab.sets("seeds=3", "checkpoint.every=2000 games")]
    whole = lab.json(*job, *lab.sets("threads=1", "budget.games=24000"), "--out", "whole")
    process = lab.start(*job, *lab.sets("threads=3", "budget.games=20000"), "--out", "broken")
    wait_until(lambda: (lab.folder / "broken/seed-2/genetic/checkpoints").exists())
    process.send_signal(stop)
    process.communicate()
    status = lab.json("status", "broken")
    assert status["status"] == ("interrupted" if stop == signal.SIGKILL else "stopped")
    done = lab.folder / "broken/seed-1/learns/summary.json"
    written = done.stat().st_mtime_ns
    assert lab.json("resume", "broken")["status"] == "finished"
    assert done.stat().st_mtime_ns == written

    (lab.folder / "broken/seed-3/matches.json").write_text("{")
    extended = lab.json("resume", "broken", *lab.sets("budget.games=24000"))
    assert models(lab, "broken") == models(lab, "whole")
    assert extended["comparisons"] == whole["comparisons"]


def test_a_job_that_fails_leaves_the_others_their_verdict(lab, config):
    sets = lab.sets("seeds=2", "arms.frozen.learner.rate=1e30")
    failure = lab.run("experiment", config, *sets, "--out", "run", status=1)
    assert "seed-2/frozen has diverged" in failure.stderr
    assert "2 jobs failed" in failure.stderr
    assert "at least 0 of 2 seeds" in failure.stdout
    assert "one arm of" in lab.refusal("resume", "run/learns")
    status = lab.json("status", "run")
    assert status["status"] == "failed"
    assert [each["seeds"] for each in status["comparisons"]] == [0, 2, 0]


def test_a_blocked_report_does_not_stop_a_study(lab, config):
    lab.run("experiment", config, *lab.sets("budget.games=100"), "--out", "run")
    (lab.folder / "run/report.html").unlink()
    (lab.folder / "run/report.html").mkdir()
    log = lab.run("resume", "run", *lab.sets("budget.games=200")).stderr
    assert log.count("report.html is not up to date") == 1


def test_one_seed_of_a_sweep_is_about_those_models(lab):
    sets = lab.sets("budget.games=200", "compare.games=20", "sweep.genetic.population=[2, 4]")
    text = lab.run("experiment", "quick", *sets, "--out", "run").stdout
    assert "genetic-population-4" in text
    assert "needs more seeds" in text
    more = lab.json("resume", "run", *lab.sets("seeds=2"))
    assert [each["seeds"] for each in more["comparisons"]] == [2, 2, 2]


def test_an_arm_that_is_added_to_the_file_gets_the_defaults_of_its_keys(lab):
    sets = lab.sets(
        "budget.games=8", "seeds=2", "series.games=8", "compare.games=2", "genetic.population=2"
    )
    lab.run("experiment", "original", "--out", "s", *sets)
    with open(lab.folder / "s/config.yaml", "a") as config:
        config.write("  late: {learner.kind: td}\n")
    for _ in range(2):
        lab.run("resume", "s")
        assert "  kind: patterns\n" in (lab.folder / "s/seed-2/late/config.yaml").read_text()
