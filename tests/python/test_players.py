"""Functions, modules and their files as players."""

import itertools
import json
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


class Diverged(nn.Module):
    """It gives NaN once there are more than so many discs."""

    def __init__(self, discs, outputs=7):
        super().__init__()
        self.discs, self.layer = discs, nn.Linear(84, outputs)

    def forward(self, boards):
        cells = boards.flatten(1)
        return (self.layer(cells) + 0 * (self.discs - cells.sum(1, keepdim=True)).sqrt()).tanh()


@pytest.mark.parametrize("form", ["module", "n.pt", "n.onnx", "n.onnx:search=3", "value.onnx"])
@pytest.mark.parametrize("discs", [-1, 9])
def test_a_nan_is_a_fault_of_its_player(form, discs):
    module = Diverged(discs, 1 if form == "value.onnx" else 7).eval()
    if form == "n.pt":
        torch.jit.script(module).save(form)
    elif form != "module":
        torch.onnx.export(module, (planes("4"),), form.partition(":")[0], dynamo=False)
    player = module if form == "module" else form
    match = c4lab.compare(player, "random", 100)
    [fault] = match.faults
    assert "NaN" in fault.example
    assert fault.illegal_moves == match.forfeited.losses > 50
    if discs < 0:
        with pytest.raises(RuntimeError, match="NaN"):
            c4lab.move(player, "4")
        with pytest.raises(RuntimeError, match="never made a move"):
            c4lab.rate(player, games=20)
    if form == "n.onnx":
        with pytest.raises(c4lab.InputError, match="NaN"):
            c4lab.export(player, "agent.py")


def test_a_function_that_always_raises_gets_its_exception_and_no_result():
    def broken(boards):
        raise KeyError("oops")

    for call in (
        lambda: c4lab.rate(broken, games=20),
        lambda: c4lab.compare("random", broken, 20),
        lambda: c4lab.grade(broken, habits=False),
        lambda: c4lab.move(broken, "4"),
        lambda: c4lab.train("normal", "run", SHORT | {"compare.against": broken}),
    ):
        with pytest.raises(KeyError, match="oops") as raised:
            call()
        assert raised.traceback[-1].name == "broken"
    assert not os.listdir()


class Chatty(nn.Module):
    def forward(self, boards):
        print("thinking")
        return boards[:, 0, 0]


def test_what_torchscript_prints_goes_to_standard_error(command):
    torch.jit.script(Chatty()).save("chatty.pt")
    assert json.loads(command("move", "chatty.pt", "4", "--json"))["positions"][0]["column"] == 1


def test_a_module_is_unaided_beside_a_model_that_looks_ahead():
    assert "but not python:" in c4lab.rate(perceptron(), "gauge", games=20).caveats[0]


def test_a_function_that_plays_otherwise_is_not_the_runs_opponent():
    def rival(shift):
        return lambda boards: (leftmost(boards[..., ::shift]) * shift - (shift < 0)) % 7

    c4lab.train("normal", "run", SHORT | {"compare.against": rival(1)})
    c4lab.resume("run", {"compare.against": rival(1), "budget.games": 200})
    with pytest.raises(c4lab.InputError, match="has changed"):
        c4lab.resume("run", {"compare.against": rival(-1), "budget.games": 300})


def test_a_call_trusts_the_code_that_it_names_and_not_a_files():
    Path("agent.py").write_text("def agent(): return 3")
    config = SHORT | {"compare.against": ["agent.py"]}
    c4lab.train(config, "named")
    Path("sent.yaml").write_text(json.dumps(config))
    with pytest.raises(c4lab.InputError, match="trust="):
        c4lab.train("sent.yaml")
    for trust in (True, "agent.py", ["agent.py"]):
        assert c4lab.train("sent.yaml", trust=trust).status == "finished"
