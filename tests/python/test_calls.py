"""What all calls share, and the environment."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import c4lab

TINY = {"budget.cpu": None, "budget.games": 600, "compare.games": 20, "genetic.population": 3}


def test_results_are_the_commands_json_but_for_columns_from_zero(command):
    assert c4lab.compare("gauge", "random", 20, seed=3) == json.loads(
        command("compare", "gauge", "random", "--games", 20, "--seed", 3, "--json")
    )
    assert [answer.score for answer in c4lab.solve("", ["4", "1212123"[:6]]).positions] == [
        1,
        -1,
        18,
    ]
    assert c4lab.move("lookahead", "121212").positions[0].column == 0
    with pytest.raises(AttributeError, match="only: positions"):
        _ = c4lab.solve("4").score


def test_a_run_has_its_verdict_its_metrics_and_its_progress(capsys):
    run = c4lab.experiment("quick", Path("my run"), TINY | {"name": "it's: [odd] #1 é"})
    assert "Experiment it's: [odd] #1 é in my run" in capsys.readouterr().err
    assert run.verdict in ("normal", "genetic", "inconclusive")
    checks = run.metrics("diagnosis")
    assert checks.groupby("arm").rating.last().to_dict() == {
        name: arm.diagnosis.rating for name, arm in run.arms.items()
    }
    assert set(run.metrics().event) == {"training", "generation", "diagnosis", "comparison"}
    assert c4lab.open_run("my run").metrics().equals(run.metrics())
    assert c4lab.resume(run, {"budget.games": 900}, progress=False).arms.normal.games == 900
    assert c4lab.open_run("my run/normal").metrics("training").arm.unique().tolist() == ["normal"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: c4lab.train("normal", "run", {"learner.lr": 1}), "learner.rate"),
        (lambda: c4lab.train("normal", "run", {"seed": object()}), "seed cannot be"),
        (lambda: c4lab.train("normal", "run", ["seed=1"]), "is a dictionary"),
        (lambda: c4lab.experiment(3), "a name or a path"),
        (lambda: c4lab.experiment("--help"), "there is no config"),
        (lambda: c4lab.resume("nowhere"), "not a run's folder"),
        (lambda: c4lab.compare("best", "random", games=3), "is odd"),
        (lambda: c4lab.compare("best", 4), "a player is a name"),
        (lambda: c4lab.compare("best\0", "random"), "null character"),
        (lambda: c4lab.solve("48"), "not a column"),
        (lambda: c4lab.solve(4453), "a string of columns"),
        (lambda: c4lab.solve([]), "one or more positions"),
        (lambda: c4lab.export(len, "play.html"), "a page cannot run"),
        (lambda: c4lab.Environment(0), "from 1 to"),
    ],
)
def test_bad_input_raises_one_kind_of_error_and_writes_nothing(call, cause):
    with pytest.raises(c4lab.InputError, match=cause):
        call()
    assert not os.listdir()


@pytest.mark.parametrize(
    "call",
    [
        lambda: c4lab.train("normal", "run", {"budget.time": "1h"}),
        lambda: c4lab.compare("minimax", "negamax", 1_000_000),
    ],
)
def test_another_thread_runs_meanwhile_and_ctrl_c_stops_the_call(call):
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    for thread in threading.enumerate():
        if thread.name == "c4lab":
            thread.join(60)
            assert not thread.is_alive()
    assert not os.path.exists("run") or c4lab.open_run("run").status == "stopped"
    assert c4lab.compare("best", "random", 2).games == 2


def test_the_lab_needs_no_pytorch_until_it_is_given_some():
    script = "import c4lab, sys; c4lab.solve('4'); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def has_line(discs):
    padded = np.pad(discs, 3)
    return any(
        all(padded[3 + row + i * down, 3 + column + i * right] for i in range(4))
        for row, column in np.argwhere(discs)
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
    )


def test_the_environment_follows_the_rules_in_pettingzoos_layout():
    environment, rng = c4lab.Environment(12), np.random.default_rng(1)
    seen, boards, ends = environment.reset(), np.zeros((12, 6, 7, 2), np.int8), 0
    for _ in range(120):
        assert seen["observation"].dtype == seen["action_mask"].dtype == np.int8
        assert np.array_equal(seen["observation"], boards)
        assert np.array_equal(seen["action_mask"], 1 - boards[:, 0].sum(axis=2))
        assert [len(p.strip("-")) for p in environment.positions] == list(boards.sum((1, 2, 3)))
        actions = (rng.random((12, 7)) + seen["action_mask"]).argmax(axis=1)
        seen, rewards, have_ended = environment.step(actions)
        for board, column, reward, has_ended in zip(
            boards, actions, rewards, have_ended, strict=True
        ):
            board[5 - board[:, column].sum(), column, 0] = 1
            assert reward == has_line(board[..., 0])
            assert has_ended == (reward or board.sum() == 42)
            board[:] = 0 if has_ended else board[..., ::-1]
        ends += have_ended.sum()
    assert ends > 30


@pytest.mark.parametrize("actions", [[1, 0], [1, 7], [1, -1], [1], [1.0, 1.0], [[1, 1]]])
def test_an_illegal_action_moves_no_game(actions):
    environment = c4lab.Environment(2)
    for _ in range(6):
        environment.step([2, 0])
    with pytest.raises(c4lab.InputError):
        environment.step(actions)
    assert environment.positions == ["333333", "111111"]


def test_tune_takes_ranges_and_gives_a_config_to_train():
    config = {"budget.games": 400, "compare.games": 20, "tune": {"learner.rate": [0.001, 0.01]}}
    search = c4lab.tune(config, "search", {"tune.trials": 2}, progress=False)
    assert [trial.is_best for trial in search.trials].count(True) == 1
    assert c4lab.train(Path(search.folder, search.best.config), progress=False).games == 400


def test_a_run_finds_its_folder_from_anywhere(monkeypatch):
    runs = [c4lab.train("normal", "-run", TINY), c4lab.open_run("-run")]
    rows = len(runs[0].metrics())
    os.mkdir("elsewhere")
    monkeypatch.chdir("elsewhere")
    for run in runs:
        assert len(run.metrics()) == rows > 0
        assert c4lab.resume(run).status == "finished"
