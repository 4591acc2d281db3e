import resource
import shutil

import pytest
from conftest import SANITIZER_OPTIONS


@pytest.fixture(scope="module")
def trained(shared_lab):
    sets = shared_lab.sets("budget.games=900", "genetic.population=3", "compare.games=20")
    shared_lab.run("train", "genetic", "--out", "run", *sets)
    return shared_lab.folder / "run"


@pytest.fixture
def run(lab, trained):
    return shutil.copytree(trained, lab.folder / "run")


def checkpoints(run):
    return sorted((run / "checkpoints").iterdir())


def flip_a_bit(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: flip_a_bit(data, 1),
        lambda data: flip_a_bit(data, 300),
        lambda data: flip_a_bit(data, len(data) // 2),
    ],
)
def test_a_damaged_checkpoint_falls_back_to_the_one_before(lab, run, damage):
    model, rows = (run / "model.safetensors").read_bytes(), len(lab.metrics(run))
    *_, before, newest = checkpoints(run)
    newest.write_bytes(damage(newest.read_bytes()))
    log = lab.run("resume", "run").stderr
    assert f"{newest.name} is damaged" in log
    assert f"falling back to {before.name}" in log
    assert ((run / "model.safetensors").read_bytes(), len(lab.metrics(run))) == (model, rows)
    assert before.exists()
    assert newest.with_suffix(".checkpoint.damaged").exists()


def test_a_run_with_no_whole_checkpoint_is_not_started_over(lab, run):
    for file in checkpoints(run):
        file.write_bytes(b"lost")
    assert "no checkpoint before it is whole" in lab.refusal("resume", "run")
    shutil.rmtree(run / "checkpoints")
    (run / "summary.json").unlink()
    assert "are gone" in lab.refusal("resume", "run")


@pytest.mark.parametrize("difference", ["name=other", "learner.rate=0.1"])
@pytest.mark.parametrize("name", ["00000099.checkpoint", None])
def test_another_runs_checkpoint_is_named(lab, run, difference, name):
    lab.run("train", "run/config.yaml", "--out", "other", *lab.sets(difference))
    stray = run / "checkpoints" / (name or checkpoints(run)[-1].name)
    shutil.copy(checkpoints(lab.folder / "other")[-1], stray)
    assert f"run/checkpoints/{stray.name} is another run's" in lab.refusal("resume", "run")
    if difference == "name=other":
        (run / "summary.json").unlink()
        assert f"{stray.name} does not fit" in lab.refusal("resume", "run")
    stray.unlink()
    assert lab.json("resume", "run")["status"] == "finished"


def test_a_checkpoint_that_cannot_be_read_is_not_set_aside_as_damaged(lab, run):
    (run / "checkpoints/00000099.checkpoint").mkdir()
    assert "cannot read" in lab.refusal("resume", "run")


def test_edited_metrics_do_not_stop_a_resume(lab, run):
    file = run / "metrics.jsonl"
    file.write_text('{"event": "a", "arms": []}\n{"event": "b", "arms": {}}\n' + file.read_text())
    assert lab.json("resume", "run")["status"] == "finished"


def test_a_failed_write_stops_the_run_and_leaves_the_checkpoints_whole(lab, run):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    before = [file.read_bytes() for file in checkpoints(run)]
    more = lab.sets("budget.games=1800")
    log = lab.run("resume", "run", *more, status=1, preexec_fn=limit_files).stderr
    assert "cannot write" in log
    assert "File too large" in log
    assert [file.read_bytes() for file in checkpoints(run)] == before
    assert lab.json("status", "run")["status"] == "failed"
    assert lab.json("resume", "run")["games"] == 1800


@pytest.mark.parametrize("trainer", ["normal", "genetic"])
@pytest.mark.parametrize("more_games", [1, 100_000])
def test_divergence_stops_the_run_and_never_replaces_a_good_model(lab, trainer, more_games):
    sets = lab.sets("budget.games=600", "genetic.population=4", "compare.games=20")
    lab.run("train", trainer, "--out", "run", *sets)
    model = (lab.folder / "run/model.safetensors").read_bytes()
    ruinous = lab.sets("learner.rate=1e30", f"budget.games={600 + more_games}")
    log = lab.run("resume", "run", *ruinous, status=1).stderr
    assert "not finite" in log
    assert "learner.rate" in log
    assert (lab.folder / "run/model.safetensors").read_bytes() == model
    sane = lab.sets("learner.rate=0.001", "budget.games=1000")
    assert lab.json("resume", "run", *sane)["status"] == "finished"


@pytest.mark.parametrize(
    ("trainer", "rate", "setting"),
    [
        ("normal", "1e12", "backend=eigen"),
        ("normal", "1e6", "backend=stacked"),
        ("normal", "1e9", "learner.kind=td"),
        ("genetic", "1e9", "genetic.population=4"),
    ],
)
def test_a_ruined_state_is_not_saved_though_it_is_finite(lab, trainer, rate, setting):
    sets = lab.sets(setting, "budget.games=2000", "checkpoint.every=100", "compare.games=20")
    lab.run("train", trainer, "--out", "run", *sets)
    model = (lab.folder / "run/model.safetensors").read_bytes()
    lab.run("resume", "run", *lab.sets(f"learner.rate={rate}", "budget.games=6000"), status=1)
    assert (lab.folder / "run/model.safetensors").read_bytes() == model
    assert lab.json("resume", "run", *lab.sets("learner.rate=0.001"))["status"] == "finished"


def test_a_failed_experiment_reports_only_what_was_saved(lab):
    sets = lab.sets("budget.games=3e9", "genetic.population=4", "compare.every=never", "threads=1")
    ruinous = lab.sets("arms.genetic.learner.rate=1e30")
    lab.run("experiment", "quick", "--out", "run", *sets, *ruinous, status=1)
    status = lab.json("status", "run")
    assert (status["status"], status["arms"]["genetic"]["games"]) == ("failed", 0)
    assert status["arms"]["normal"]["status"] == "stopped"
    assert "genetic has diverged" in status["error"]


def test_a_damaged_summary_or_a_blocked_report_does_not_stop_a_resume(lab, run):
    before = checkpoints(run)
    (run / "summary.json").write_text("")
    assert "damaged" in lab.refusal("status", "run")
    (run / "report.html").unlink()
    (run / "report.html").mkdir()
    assert "report.html is not up to date" in lab.run("resume", "run").stderr
    assert lab.json("status", "run")["games"] == 900
    assert checkpoints(run) == before


@pytest.mark.skipif(bool(SANITIZER_OPTIONS), reason="a sanitizer cannot start under such a limit")
def test_running_out_of_device_memory_names_the_key_to_lower(lab):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))

    sets = lab.sets("backend=stacked", "device=cpu", "series.games=100000")
    sets += lab.sets("network.hidden=[2048]")
    sets += lab.sets("learner.good_moves=0", "budget.games=1", "threads=1")
    log = lab.run("train", "normal", *sets, status=1, preexec_fn=limit_memory).stderr
    assert "ran out of memory; lower series.games" in log


def test_other_folders_are_no_runs(lab):
    lab.run("init", "normal", "--out", "config.yaml")
    assert "no run was started" in lab.refusal("resume", ".")
    for command in ("resume", "status", "report"):
        assert "not a run's folder" in lab.refusal(command, "nowhere")
