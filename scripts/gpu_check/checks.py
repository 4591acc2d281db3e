"""The rows that pass or fail."""

import json
import os
import re
import shutil
import time

from .lab import BUILD, Command, Failure, Lab

# Every kernel and each kind of layer, with breeding and with batches that two seeds share.
SMALL_STUDY = """
seeds: 2
budget: {games: 40}
compare: {every: never, games: 2}
trainer: genetic
series: {games: 5}
genetic: {population: 3, shared_series: 1, crossover: {rate: 0.5}}
arms:
  dense: {genetic: {population: 4}}
  tables: {learner: {kind: td}}
  planes: {network: {kind: residual, blocks: 1, channels: 8}}
"""


def gpu_preset(lab: Lab) -> list[str]:
    """Four seconds for each arm. On the CPU it is much less, in small batches."""
    small = ["budget.time=0.2s", "series.games=10", "arms.normal.series.games=200"]
    return ["budget.time=4s"] if lab.is_on_a_card else small


def devices(lab: Lab) -> None:
    """Holds each device to the CPU, as `c4lab devices` does."""
    printed = lab.start([BUILD / "c4lab", "devices"]).output()
    lab.say(printed.rstrip())
    if lab.is_on_a_card:
        lab.check(bool(re.search(r"^(cuda|rocm):", printed, re.MULTILINE)), "a GPU is found")


def experiment(lab: Lab) -> None:
    """Runs a short `experiment gpu` to its verdict."""
    sets = [*gpu_preset(lab), *lab.on_device, "compare.games=200"]
    run = lab.train("experiment", "gpu", sets).json()
    lab.check(run["status"] == "finished", run["verdict_text"])
    for name, arm in run["arms"].items():
        where = f"{arm['device']} with {arm['backend']}, in {arm['precision']}"
        lab.check(arm["backend"] == "stacked", f"{name} trained on {where}")
        if lab.is_on_a_card:
            wins = arm["diagnosis"]["beats_random"]
            lab.check(wins > 0.85, f"{name} beats random in {wins:.0%} of games")


def sanitizer(lab: Lab) -> None:
    """Runs every kernel under compute-sanitizer."""
    folders = [os.environ["PATH"], "/usr/local/cuda/bin"]
    program = shutil.which("compute-sanitizer", path=os.pathsep.join(folders))
    if not program:
        if os.path.exists(f"{os.environ['C4LAB_TORCH']}/lib/libtorch_hip.so"):
            return lab.say("skipped: compute-sanitizer is for NVIDIA's cards")
        raise Failure("there is no compute-sanitizer; it comes with the CUDA toolkit")
    (lab.folder / "small.yaml").write_text(SMALL_STUDY)
    # Watching LibTorch's own kernels too would take minutes.
    flags = ["--kernel-name=kns=c4_", "--target-processes=application-only"]
    flags += ["--error-exitcode=1", "--report-api-errors=no", "--print-limit=3"]
    flags += ["--launch-timeout=0"]  # loading LibTorch can take longer than it would wait
    gpu = (lab.device.partition(":")[2] or "0") if lab.is_on_a_card else "cpu"
    # `devices` would start this probe as a child, which is not watched.
    probe: Command = [
        BUILD / "c4lab",
        "__probe",
        "checks" if lab.is_on_a_card else "kernels",
        gpu,
        "float32",
    ]
    commands: dict[str, Command] = {
        "the device's checks": probe,
        "a small study": lab.command("experiment", "small.yaml", sets=lab.on_device),
    }
    # Within LibTorch's cache of memory, a write past a tensor's end would go unseen.
    jobs = {
        name: lab.start([program, *flags, *command], PYTORCH_NO_CUDA_MEMORY_CACHING="1")
        for name, command in commands.items()
    }
    for name, job in jobs.items():
        status = job.process.wait()
        summary = re.search(r"ERROR SUMMARY: 0 errors.*", job.printed())
        if status == 0 and summary:
            lab.check(True, f"{name}: {summary[0]}")
        else:
            lab.check(False, f"{name}, with exit status {status}:\n{job.transcript(80)}")
    # Had the kernels failed the check before a run, the study would have used none.
    arms = [
        json.loads(file.read_text()) for file in lab.folder.glob("runs/*/seed-*/*/summary.json")
    ]
    lab.check({arm["backend"] for arm in arms} == {"stacked"}, "the study ran on the kernels")


def resume(lab: Lab) -> None:
    """Kills a run, resumes it, and moves it to the CPU."""
    sets = ["budget.time=1h", "checkpoint.every=0.5s", "compare.every=never", "compare.games=2"]
    job = lab.c4lab("train", "genetic", "--out", "run", sets=[*sets, *lab.on_device])
    while len(list(lab.folder.glob("run/*/*.checkpoint"))) < 2:
        if job.process.poll() is not None:
            raise Failure(f"the run ended by itself:\n{job.transcript(40)}")
        time.sleep(0.1)
    job.kill()
    games = lab.c4lab("status", "run").json()["games"]
    for sets, backend in ((lab.on_device, "stacked"), (["device=cpu", "backend=auto"], "eigen")):
        run = lab.c4lab("resume", "run", sets=[*sets, f"budget.games={games + 6000}"]).json()
        lab.check(
            (run["status"], run["backend"]) == ("finished", backend) and run["games"] > games > 0,
            f"it went on from {games:,} to {run['games']:,} games, with {run['backend']}",
        )
        games = run["games"]


def module(lab: Lab) -> None:
    """Trains a user's module from Python, with TF32 turned on."""
    lab.say(lab.python("users_module.py").output().rstrip())
