"""Open MPI listens on every interface, so each job gets a network of its own with only loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from test_resume import SMALL, outcome, wait_until

LOOPBACK_UP = """import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x49))
os.execvp(sys.argv[1], sys.argv[1:])"""
UNSHARE = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--net", "--map-root-user"]

pytestmark = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], check=False).returncode != 0,
    reason="this machine gives no private network",
)


def start(lab, ranks, *arguments):
    mpirun = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", ranks]
    command = [*UNSHARE, sys.executable, "-c", LOOPBACK_UP, *mpirun, lab.binary, *arguments]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*map(str, command), "--json"], cwd=lab.folder, text=True, **pipes)


def finish(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return json.loads(out)


@pytest.mark.parametrize(
    ("job", "counts"),
    [
        (("train", "genetic"), (2, 3)),
        (("train", "genetic", "--set=learner={kind: alphazero, search.simulations: 2}"), (3,)),
        (("train", "normal", "--set=trainer=climbing"), (3,)),
        (("train", "normal", "--set=trainer=es", "--set=es.pairs=5"), (3,)),
        (
            (
                "train",
                "normal",
                "--set=trainer=es",
                "--set=es={pairs: 2, opponents: pool, pool.every: 2}",
            ),
            (3,),
        ),
        (
            ("train", "normal", "--set=trainer=pbt", "--set=pbt={pool_games: false, rounds: 3}"),
            (3,),
        ),
        (("experiment", "quick"), (3,)),
        (("experiment", "quick", "--set=seeds=2"), (2, 3)),
        (
            ("train", "genetic", "--set=genetic={hall_of_fame: 3, mutation.learning_rate: 0.3}"),
            (3,),
        ),
        (("experiment", "quick", "--set=genetic.shared_series=2"), (3,)),
    ],
)
def test_any_number_of_ranks_gives_the_same_run(lab, job, counts):
    sets = lab.sets(*SMALL, "genetic.population=9", "budget.games=3000", "threads=1")
    lab.run(*job, *sets, "--out", "1")
    for ranks in counts:
        assert finish(start(lab, ranks, *job, *sets, "--out", ranks))["status"] == "finished"
        assert outcome(lab, str(ranks)) == outcome(lab, "1")


def test_an_arm_on_another_rank_pays_for_its_time_there(lab):
    sets = lab.sets("genetic.population=4", "budget.cpu=0.5s", "compare.every=never", "threads=1")
    arms = finish(start(lab, 2, "experiment", "quick", *sets))["arms"]
    assert arms["genetic"]["games"] < 2 * arms["normal"]["games"]


def test_a_job_that_fails_on_another_rank_leaves_the_others_their_verdict(lab):
    sets = lab.sets("compare.games=20", "budget.games=400", "sweep.learner.rate=[0.01, 1e30, 0.02]")
    (lab.folder / "empty.yaml").write_text("threads: 1")
    process = start(lab, 3, "experiment", "empty.yaml", *sets, "--out", "run")
    assert "1 job failed" in process.communicate(timeout=300)[1]
    assert process.returncode == 1
    assert [each["seeds"] for each in lab.json("status", "run")["comparisons"]] == [0, 1, 0]


@pytest.fixture(scope="module")
def long_job(shared_lab):
    """Its arguments, and its outcome when nothing goes wrong."""
    sets = shared_lab.sets(*SMALL, "genetic.population=9", "budget.games=60000", "threads=1")
    shared_lab.run("train", "genetic", *sets, "--out", "whole")
    return ["train", "genetic", *sets], outcome(shared_lab, "whole")


@pytest.mark.parametrize("victim", [0, 2])
def test_a_lost_rank_ends_the_job_and_another_number_resumes_it(lab, long_job, victim):
    job, whole = long_job
    process = start(lab, 3, *job, *lab.sets("checkpoint.every=1000"), "--out", "broken")
    wait_until(lambda: (lab.folder / "broken/checkpoints/00000003.checkpoint").exists())
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    mark = f"OMPI_COMM_WORLD_RANK={victim}\0".encode()
    [pid] = [pid for pid in children if mark in Path(f"/proc/{pid}/environ").read_bytes()]
    os.kill(int(pid), signal.SIGKILL)
    process.communicate(timeout=120)
    assert process.returncode != 0
    assert lab.json("status", "broken")["games"] < 60000
    finish(start(lab, 2, "resume", "broken", *lab.sets("checkpoint.every=never")))
    assert outcome(lab, "broken") == whole


def test_ranks_add_an_arm_to_a_staged_study_and_leave_a_finished_one_alone(lab):
    sets = lab.sets(*SMALL, "seeds=2", "budget.games=800", "compare.every=25%")
    job = ("experiment", "quick", *sets, "--resume", "--out")
    more = "--set=arms.more.learner.rate=0.01"
    lab.run(*job, "alone")
    alone = lab.json("resume", "alone", more)
    finish(start(lab, 2, *job, "spread"))
    assert finish(start(lab, 3, "resume", "spread", more))["comparisons"] == alone["comparisons"]
    assert finish(start(lab, 2, *job, "spread"))["status"] == "finished"


def test_a_rank_with_another_build_is_refused(lab):
    other = lab.folder / "c4lab"
    other.write_bytes(lab.binary.read_bytes() + b" ")
    other.chmod(0o755)
    (lab.folder / "start").write_text(
        f'#!/bin/sh\n[ "$OMPI_COMM_WORLD_RANK" = 0 ] && exec {lab.binary} "$@"\nexec {other} "$@"'
    )
    (lab.folder / "start").chmod(0o755)
    for module in lab.binary.parent.glob("*mpi*.so"):
        shutil.copy(module, lab.folder)
    lab.binary = lab.folder / "start"
    process = start(lab, 2, "train", "genetic", *lab.sets(*SMALL, "budget.games=400"))
    assert "another build" in process.communicate(timeout=300)[1]
    assert process.returncode != 0
