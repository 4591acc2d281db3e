"""The command `devices`, and runs on the back end for cards, with the CPU in a card's place."""

import json
import os
import signal
from pathlib import Path

import pytest


def test_devices_holds_libtorch_and_the_kernels_to_the_tuned_path(lab):
    checks = {check["name"]: check for check in lab.json("devices")["devices"][0]["checks"]}
    assert checks["the rules in 100,000 random games"]["error"] == 0
    assert checks["a stacked update of 40 members"]["error"] < 1e-5
    assert checks["perceptron gradients"]["passed"]
    assert 0 < checks["bfloat16 gradients of 8 members"]["error"] < 0.05
    assert checks["waits in a round of td"]["error"] == 1


def test_a_device_that_aborts_is_named_after_what_it_had_passed(lab):
    process = lab.start("devices")
    assert "cpu" in process.stdout.readline()
    assert "ok" in process.stdout.readline()
    _watchdog, probe = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(int(probe), signal.SIGABRT)
    out, _ = process.communicate(timeout=60)
    assert "FAILED: its process died (Aborted)" in out
    assert process.returncode == 1


def test_a_probe_of_the_kernels_says_whether_it_reached_the_device(lab):
    assert json.loads(lab.run("__probe", "kernels", "cpu", "bfloat16").stdout)["passed"]
    missing = lab.run("__probe", "kernels", "99", "float32", status=1)
    assert list(json.loads(missing.stdout)) == ["failure"]


def test_the_gpu_presets_arms_play_equal_batches(lab):
    arms = lab.json("experiment", "gpu", *lab.sets("budget.games=1", "compare.games=2"))["arms"]
    assert arms["normal"]["games"] == arms["genetic"]["games"] == 20_000


@pytest.mark.parametrize("trainer", ["normal", "genetic"])
def test_td_in_bfloat16_resumes_exactly_and_moves_to_eigen(lab, trainer):
    sets = lab.sets("device=cpu", "backend=stacked", "precision=bfloat16", f"trainer={trainer}")
    sets += lab.sets("series.games=8", "learner.decay.games=600", "compare.games=2")
    sets += lab.sets("compare.every=never", "genetic.population=4")
    whole = lab.json("train", "strong", *sets, "--set", "budget.games=512", "--out", "whole")
    assert (whole["backend"], whole["precision"]) == ("stacked", "bfloat16")
    lab.run("train", "strong", *sets, "--set", "budget.games=288", "--out", "parts")
    lab.run("resume", "parts", "--set", "budget.games=512")
    models = [(lab.folder / run / "model.safetensors").read_bytes() for run in ("whole", "parts")]
    assert models[0] == models[1]

    sets = lab.sets("budget.games=600", "backend=auto", "precision=auto")
    moved = lab.json("resume", "parts", *sets)
    assert (moved["backend"], moved["precision"]) == ("eigen", "int16")
