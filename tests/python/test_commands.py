"""Python has the commands themselves, and speaks of them in its own terms."""

import functools
import inspect
import json
import os
from pathlib import Path

import numpy as np
import pytest
from samples import POSITIONS, SHORT, planes
from torch import nn

import c4lab

ARMS = {"trainer": "normal", "budget.games": 200, "series.games": 20, "compare.games": 20}


def refusal(call, *arguments, **keywords):
    with pytest.raises(c4lab.InputError) as caught:
        call(*arguments, **keywords)
    message = str(caught.value)
    assert "--" not in message
    return message


def test_errors_name_pythons_arguments():
    bad = refusal(c4lab.train, "normal", "run", {"budget.cpu": "soon"})
    assert bad.startswith("settings: budget.cpu: ")
    assert refusal(c4lab.train, {"learner": {"rate": -1}}).startswith("config: learner.rate: ")
    assert refusal(c4lab.compare, "best", "random", opening_plies=99).startswith("opening_plies: ")
    assert "out=" in refusal(c4lab.train, "normal", resume=True)
    assert "last_ply=" in refusal(c4lab.sample, "random", first_ply=9, last_ply=3)
    assert not os.listdir()

    c4lab.train("normal", "run", SHORT)
    assert "resume=True" in refusal(c4lab.train, "normal", "run", SHORT)
    assert c4lab.train("normal", "run", SHORT, resume=True).status == "finished"
    with pytest.raises(TypeError, match="gmaes"):
        c4lab.compare("best", "random", gmaes=2)


def test_a_signature_shows_the_defaults_that_its_command_uses():
    for function, players, count in (
        (c4lab.compare, ["random", "random"], lambda result: result.games),
        (c4lab.tournament, ["random", "minimax:depth=1"], lambda result: result.players[0].games),
    ):
        assert inspect.signature(function).parameters["games"].default == count(function(*players))
    assert "opening_plies: Moves in each opening" in c4lab.compare.__doc__


@pytest.mark.parametrize("value", [0, 1, None, False, np.False_, np.True_])
def test_a_switch_takes_any_truth_value(value):
    assert ("scores" in c4lab.solve("4453", all_moves=value).positions[0]) == bool(value)


def test_the_other_commands_give_the_command_lines_json(command):
    c4lab.compare("gauge", "random", 2, save_games="games.txt")
    for result, words in (
        (c4lab.evaluate("gauge", "4453", ""), "evaluate gauge 4453 -"),
        (c4lab.sample("gauge", 5, seed=2), "sample gauge --count 5 --seed 2"),
        (c4lab.replay("games.txt", 2), "replay games.txt 2"),
        (c4lab.keys(), "keys"),
    ):
        assert result == json.loads(command(*words.split(), "--json"))


def test_a_dry_run_writes_nothing_and_its_config_runs():
    cost = c4lab.train("normal", "run", SHORT, dry_run=True)
    assert cost.seconds > 0 < cost.disk_bytes
    assert not os.listdir()
    Path("resolved.yaml").write_text(cost.config)
    run = c4lab.train("resolved.yaml", "run")
    assert c4lab.report([run], out="numbers.csv").report == "numbers.csv"
    assert ",200," in Path("numbers.csv").read_text()
    assert c4lab.init("quick").file == "quick.yaml" in os.listdir()


def test_a_loaded_player_outlives_its_file_and_takes_boards_or_positions():
    c4lab.export("gauge", "model.safetensors")
    wanted = [each.column for each in c4lab.move("model.safetensors", POSITIONS).positions]
    play = c4lab.player("model.safetensors")
    os.remove("model.safetensors")
    boards = planes(*POSITIONS).numpy()
    assert play(boards).tolist() == play(POSITIONS).tolist() == wanted
    assert play(np.array(POSITIONS, object)).tolist() == wanted
    assert play([]).shape == (0,)
    assert c4lab.compare(play, "gauge", 20).pairs == [0, 0, 10, 0, 0]


def test_a_loaded_player_has_new_luck_at_each_call_and_repeats_for_a_seed():
    first, again = (c4lab.player("random", seed=3) for _ in range(2))
    boards = planes("444444").repeat(600, 1, 1, 1)
    moves = first(boards)
    assert set(moves) == {0, 1, 2, 4, 5, 6}
    assert (moves == again(boards)).all()
    assert (moves != first(boards)).any()


@pytest.mark.parametrize(
    "boards",
    [
        planes("44").flip(2),
        planes("443").flip(1),
        planes("44") * 2,
        planes("1212121"),
        planes("44")[0],
        np.ones((1, 2, 6, 7)),
        ["1212121"],
        ["48"],
    ],
)
def test_a_loaded_player_refuses_what_is_no_board_of_a_game_that_goes_on(boards):
    refusal(c4lab.player("random"), boards)


def mlp(width):
    return nn.Sequential(nn.Flatten(), nn.Linear(84, width), nn.ReLU(), nn.Linear(width, 7))


def test_a_sweep_over_partial_functions_is_named_by_their_arguments():
    networks = [functools.partial(mlp, 8), functools.partial(mlp, width=16)]
    run = c4lab.experiment(ARMS | {"sweep": {"network.module": networks}}, "run")
    assert list(run.arms) == ["module-mlp-8", "module-mlp-width-16"]
    assert "mlp(8)" in Path("run/module-mlp-8/config.yaml").read_text()


def test_three_arms_log_the_comparisons_that_two_do():
    def rows(names):
        run = c4lab.experiment(ARMS | {"arms": {name: {} for name in names}}, names)
        table = run.metrics("comparison").query("a == 'b' and b == 'a'")
        return table[["wins", "draws", "losses", "elo", "arms.a.games"]].to_numpy().tolist()

    assert rows("abc") == rows("ab") != []
