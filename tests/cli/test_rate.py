import shutil
from itertools import pairwise

import pytest


def test_rate_orders_players_on_a_scale_where_random_is_zero(lab):
    names = ["random", "minimax:depth=3,blunder=0.5", "lookahead:depth=4", "best", "perfect"]
    answer = lab.json("rate", *names)
    players = answer["players"]
    assert (answer["scale"], [player["name"] for player in players]) == (1, names)
    assert (players[0]["rating"], players[0]["rating_low"], players[0]["rating_high"]) == (0, 0, 0)
    for weaker, stronger in pairwise(players):
        assert weaker["rating_high"] < stronger["rating_low"] < stronger["rating"]
    assert [player["games"] for player in players] == [0, 4000, 0, 4000, 0]
    assert "stronger than minimax at depth 8, weaker than perfect" in lab.run("rate", "best").stdout


def test_a_rating_depends_on_the_seed_alone(lab, root):
    command = ["rate", "best:blunder=0.02", "--games", 400]
    usual = lab.json(*command, "--threads", 1)
    shutil.copy(root / "tests/stored/model-v1.safetensors", lab.folder / "gauge")
    assert lab.json(*command, "minimax", "--threads", 3)["players"][0] == usual["players"][0]
    assert lab.json(*command, "--seed", 2) != usual
    assert lab.json("rate", "gauge")["players"][0]["rating"] < 400  # the user's own file


def test_version_1_of_the_scale_stays_as_it_is(lab):
    listed = {player["name"]: player["rating"] for player in lab.json("rate")["players"]}
    assert (listed["lookahead"], listed["minimax:depth=4"], listed["gauge"]) == (627, 770, 1017)


def test_an_open_end_is_null_and_bad_input_is_refused(lab):
    [swept] = lab.json("rate", "best:search=20", "--games", 2)["players"]
    assert (swept["rating_high"], swept["rating_low"] < swept["rating"]) == (None, True)
    assert "no such player" in lab.refusal("rate", "best", "nobody")
    assert "odd" in lab.refusal("rate", "best", "--games", 3)


@pytest.mark.parametrize("games", [10, 200])
def test_an_unbeaten_player_has_no_upper_limit(lab, games):
    field = ["best:search=20", "random", "minimax:depth=1,blunder=0.5", "--games", games]
    players = lab.json("tournament", *field)["players"]
    assert players[0]["elo_high"] is None
    match = lab.json("compare", *field[:2], "--games", games)
    assert match["elo_high"] is None
    assert match["elo_low"] < match["elo"]
    assert sum(player["elo"] for player in players) == pytest.approx(0, abs=1e-6)
    assert "at least +" in lab.run("tournament", *field).stdout.splitlines()[1]


def test_an_anchor_is_zero_and_joins_the_field(lab):
    free = lab.json("tournament", "lookahead", "minimax:depth=1", "random")["players"]
    anchored = lab.json("tournament", "lookahead", "minimax:depth=1", "--anchor", "random")
    assert anchored["anchor"] == "random"
    assert [player["elo"] for player in anchored["players"]] == pytest.approx(
        [player["elo"] - free[-1]["elo"] for player in free]
    )


def test_ratings_say_when_look_ahead_helps_only_one(lab):
    assert "Look-ahead helps gauge but not plateau" in lab.run("rate", "gauge", "plateau").stdout
