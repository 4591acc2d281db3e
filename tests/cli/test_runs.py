import json
import os
import pty
import re

import numpy as np
import pytest
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator


def test_an_experiment_leaves_models_that_compare_agrees_with(lab):
    sets = lab.sets("budget.games=6000", "genetic.population=3")
    printed = lab.json("experiment", *sets, "quick", "--out", "run")
    summary = json.loads((lab.folder / "run/summary.json").read_text())
    assert printed == summary | {"folder": "run"}
    for arm in summary["arms"].values():
        assert (arm["games"], arm["device"]) == (6000, "cpu")
        assert 7 * 6000 < arm["moves"] < 42 * 6000
        assert min(arm["train_seconds"], arm["cpu_seconds"]) > 0
    match = lab.json("compare", "run/genetic", f"run/{summary['arms']['normal']['model']}")
    assert match["pairs"] == summary["comparison"]["pairs"]
    assert match["verdict"].split("/")[:2][-1] == summary["verdict"]
    assert "name one of" in lab.refusal("compare", "run", "random")

    lab.run("experiment", "run/config.yaml", "--out", "again")
    lab.run("train", "run/genetic/config.yaml", "--out", "alone")
    folders = ("run/genetic", "again/genetic", "alone")
    assert len({(lab.folder / name / "model.safetensors").read_bytes() for name in folders}) == 1


def test_a_folder_with_a_run_and_a_cut_model_are_refused(lab):
    lab.run("train", "normal", "--out", "run", *lab.sets("budget.games=100"))
    assert "already holds a run" in lab.refusal("train", "normal", "--out", "run")
    assert "already holds a run" in lab.refusal("experiment", "quick", "--out", "run")
    (lab.folder / "cut").write_bytes((lab.folder / "run/model.safetensors").read_bytes()[:-9])
    assert "cut short" in lab.refusal("compare", "cut", "random")


def test_python_reads_a_model_file(lab):
    folder = lab.json("train", "normal", *lab.sets("budget.games=100", "name=../up"))["folder"]
    assert (lab.folder / folder).parent == lab.folder / "runs"
    with safe_open(lab.folder / folder / "model.safetensors", "np") as model:
        weight = model.get_tensor("hidden1.weight")
        metadata = model.metadata()
    assert (weight.shape, weight.dtype) == ((128, 85), np.float32)
    assert (metadata["format_version"], metadata["encoding"]) == ("2", "plain")
    assert json.loads(metadata["origin"])["games"] == 100


def test_a_log_says_when_the_run_ends_and_that_the_budget_is_short(lab):
    log = lab.run("train", "genetic", *lab.sets("budget.games=4000")).stderr
    assert "The run ends in" in log
    assert "cannot finish one generation" in log
    assert "\r" not in log


@pytest.mark.parametrize(
    ("changes", "threads"),
    [
        (("budget.time=0.01s",), [1, 1]),
        (("budget.time=0.01s", "learner.update=series", "series.games=50"), [4, 4]),
        (("budget.time=0.01s", "learner.update=series", "series.games=400"), [8, 8]),
        (("budget.cpu=0.01s",), [1, 8]),
    ],
)
def test_under_a_time_budget_no_arm_gets_threads_that_the_other_cannot_use(lab, changes, threads):
    sets = lab.sets("threads=16", "network.hidden=[4]", "compare.every=never", *changes)
    log = lab.run("experiment", "original", *sets).stderr
    assert [int(count) for count in re.findall(r"cpu \((\d+) thread", log)] == threads


def test_a_terminal_gets_a_live_line(lab):
    reader, terminal = pty.openpty()
    process = lab.start("train", "normal", *lab.sets("budget.time=1h"), stderr=terminal)
    os.close(terminal)
    shown = b""
    while shown.count(b"games/s") < 2:
        shown += os.read(reader, 4096)
    process.kill()
    process.communicate()
    assert b"games/s\r\x1b[K" in shown
    assert b" left | " in shown


def test_init_writes_a_preset_and_a_dry_run_writes_nothing(lab, root):
    lab.run("init", "genetic")
    assert (lab.folder / "genetic.yaml").read_text() == (root / "configs/genetic.yaml").read_text()
    assert "exists already" in lab.refusal("init", "genetic")
    before = lab.files()
    small = lab.json("train", "genetic.yaml", "--dry-run")
    large = lab.json("train", "genetic.yaml", "--dry-run", *lab.sets("genetic.population=400"))
    assert "  population: 400\n" in large["config"]
    assert large["memory_bytes"] - small["memory_bytes"] > 360 * 28423 * 16
    assert lab.files() == before


def test_tensorboard_reads_the_metrics_once_each_after_a_resume(lab):
    sets = lab.sets("budget.games=1200", "genetic.population=3", "compare.games=20")
    lab.run("experiment", "quick", "--out", "run", *sets)
    lab.run("resume", "run", *lab.sets("budget.games=2400"))
    for folder, event, key in [
        ("run/normal", "training", "loss"),
        ("run/genetic", "generation", "diversity"),
        ("run/genetic", "diagnosis", "blocks"),
        ("run", "comparison", "elo"),
    ]:
        scalars = EventAccumulator(str(lab.folder / folder)).Reload().Scalars(f"{event}/{key}")
        rows = [row for row in lab.metrics(folder) if row["event"] == event]
        assert [scalar.value for scalar in scalars] == [np.float32(row[key]) for row in rows]
        assert scalars[-1].step == 2400


def test_a_report_over_very_long_metrics_keeps_a_sample_and_the_last_row(lab):
    lab.run("train", "normal", "--out", "run", *lab.sets("budget.games=100"))
    row = lab.metrics("run")[0]
    with (lab.folder / "run/metrics.jsonl").open("a") as metrics:
        metrics.writelines(json.dumps(row | {"steps": step}) + "\n" for step in range(2, 100_000))
        metrics.write('{"event": "train')
    page = (lab.folder / lab.json("report", "run")["report"]).read_text()
    [run] = json.loads(page.split('id="runs">')[1].split("</script>")[0])
    steps = [row["steps"] for row in run["arms"][0]["seeds"][0] if row["event"] == "training"]
    assert (steps[0], steps[-1], steps) == (1, 99_999, sorted(steps))
    assert 2000 < len(steps) < 4100
