"""Functions, modules and their files as players."""

import itertools
import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from samples import POSITIONS, SHORT, assert_plays_as, normalised, perceptron, planes
from torch import nn

import c4lab


def leftmost(boards):
    return boards[:, :, 0].any(axis=1).argmin(axis=1)


def games_of(player):
    c4lab.compare(player, "random", games=100, save_games="games.txt")
    return [line.split()[0] for line in Path("games.txt").read_text().splitlines()]


def test_exploit_beats_a_function():
    def leftmost(boards):
        return boards[:, :, 0].sum(axis=1).argmin(axis=1)

    found = c4lab.exploit(leftmost, "second", progress=False)
    assert (found.result, found.game[1::2], len(found.game)) == ("beaten", "111", 7)


def test_ctrl_c_waits_until_a_hunt_is_saved():
    pressed = []

    def leftmost(boards):
        if not pressed:
            pressed.append(True)
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(2)
        return boards[:, :, 0].sum(axis=1).argmin(axis=1)

    with pytest.raises(KeyboardInterrupt):
        c4lab.exploit(leftmost, checkpoint="hunt.bin", progress=False)
    assert Path("hunt.bin").exists()


def test_a_function_sees_the_movers_discs_first_and_the_top_row_first():
    seen = []

    def watcher(boards):
        seen.extend(boards)
        return [6] * len(boards)

    answers = c4lab.move(watcher, POSITIONS, threads=1).positions
    assert (np.array(seen) == planes(*POSITIONS).numpy()).all()
    assert {answer.column for answer in answers} == {6}


def test_a_module_plays_the_same_games_as_itself_as_torchscript_and_as_onnx():
    torch.manual_seed(1)
    module = normalised()
    own = games_of(module)
    assert module.training
    torch.jit.script(module).save("net.pt")
    torch.onnx.export(
        module.eval(), (planes("4"),), "one-board.onnx", input_names=["board"], verbose=False
    )
    c4lab.export(module, "model.safetensors")
    for file in ("net.pt", "one-board.onnx", "model.safetensors"):
        assert games_of(file) == own
    assert_plays_as("one-board.onnx", module)


def test_functions_go_wherever_players_go():
    both = c4lab.tournament(
        leftmost, lambda b: leftmost(b), lambda b: 6 - leftmost(b[..., ::-1]), "lookahead", games=20
    )
    assert both.players[0].name == "lookahead"
    assert {player.name for player in both.players} == {
        "lookahead",
        "python:leftmost",
        "python:lambda",
        "python:lambda (2)",
    }
    assert c4lab.rate(leftmost, games=200).players[0].rating < 400
    assert c4lab.grade(leftmost).habits.top_column == 0
    run = c4lab.train(
        "normal", "run", SHORT | {"compare.against": [c4lab.Player(leftmost, "left")]}
    )
    assert (run.diagnosis.against[0].b, run.diagnosis.against[0].games) == ("python:left", 20)


def test_a_function_may_call_the_lab_itself():
    def asks_the_lab(boards):
        return [c4lab.move("best", "-").positions[0].column] * len(boards)

    assert c4lab.move(asks_the_lab, "1").positions[0].column == 3


def spin():
    while True:
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("deed", "count"),
    [
        (spin, "hangs"),
        (lambda: 1 / 0, "crashes"),
        (exit, "crashes"),
        (lambda: 9, "illegal_moves"),
        (lambda: 0.5, "illegal_moves"),
    ],
)
def test_a_misplay_in_a_batch_loses_only_its_own_game(deed, count, capsys):
    def player(boards):
        return [
            column if board.any() else deed()
            for board, column in zip(boards, leftmost(boards), strict=True)
        ]

    match = c4lab.compare(c4lab.Player(player, timeout=0.5), "random", 4, opening_plies=0)
    assert "2 times, and each counts against it" in capsys.readouterr().err
    assert match.faults[0][count] == match.forfeited.losses == match.as_first.losses == 2


def test_a_crash_that_does_not_repeat_still_costs_a_game(capsys):
    calls = itertools.count()
    match = c4lab.compare(lambda boards: leftmost(boards) * (0 // next(calls) + 1), "random", 8)
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert match.faults[0].crashes == match.forfeited.losses == 1


class Fussy(nn.Module):
    def forward(self, boards):
        if bool(boards.sum((1, 2, 3)).max() > 3):
            raise ValueError("too many discs")
        return boards.sum((1, 2))


def test_torchscript_that_raises_loses(capsys):
    torch.jit.script(Fussy()).save("fussy.pt")
    assert c4lab.compare("fussy.pt", "random", 10).losses == 10
    assert "too many discs" in capsys.readouterr().err


class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")


def test_a_foreign_or_misshapen_file_is_told_what_was_expected():
    torch.save(Trap(), "pickled.pt")
    torch.save(Trap(), "pickled.pth")
    save_file(perceptron().state_dict(), "weights.safetensors")
    torch.jit.script(nn.Flatten()).save("wide.pt")
    torch.onnx.export(nn.Flatten().eval(), (planes("4"),), "wide.onnx", verbose=False)
    torch.onnx.export(nn.Linear(84, 7).eval(), (torch.ones(1, 84),), "flat.onnx", verbose=False)
    Path("cut.onnx").write_bytes(Path("flat.onnx").read_bytes()[:100])
    Path("moved").mkdir()
    Path("moved/flat.onnx").write_bytes(Path("flat.onnx").read_bytes())
    for file, cause in {
        "pickled.pt": "torch.jit.script",
        "pickled.pth": "ends in .onnx or .pt",
        "weights.safetensors": "export it to ONNX or TorchScript",
        "wide.pt": r"scores of shape \(N, 7\)",
        "wide.onnx": r"has the shape \(1, 84\). c4lab expects",
        "flat.onnx": r"input has the shape \(1, 84\). c4lab expects",
        "cut.onnx": "cut short",
        "moved/flat.onnx": "flat.onnx.data",
    }.items():
        with pytest.raises(c4lab.InputError, match=cause):
            c4lab.compare(file, "random")
    assert not Path("unpickled").exists()
