"""A long command shows its progress, and on Ctrl-C hands over what it has."""

import json
import re
import signal

import pytest

SLOW = "best:search=200"


def stopped(lab, *arguments, stdin="", stop=signal.SIGINT):
    """Its output, if it is stopped once it has shown how much time is left."""
    (lab.folder / "input").write_text(stdin)
    with (lab.folder / "input").open() as source, (lab.folder / "output").open("w") as sink:
        process = lab.start(*arguments, stdin=source, stdout=sink)
        try:
            assert any(re.match(r" *\d+%, .* left", line) for line in process.stderr)
            process.send_signal(stop)
            assert "Stopped after" in process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert process.returncode == 128 + stop
    return (lab.folder / "output").read_text()


def stopped_json(lab, *arguments, **options):
    result = json.loads(stopped(lab, *arguments, "--json", **options))
    assert result["stopped"] is True
    return result


def saved_games(lab):
    return (lab.folder / "games.txt").read_text().splitlines()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_match_keeps_its_whole_pairs(lab, stop):
    match = ("compare", SLOW, "random", "--games=100000", "--save-games=games.txt")
    result = stopped_json(lab, *match, stop=stop)
    games = saved_games(lab)
    assert 0 < result["games"] == len(games) == 2 * sum(result["pairs"]) < 100_000
    plies = result["opening_plies"]
    assert [game[:plies] for game in games[::2]] == [game[:plies] for game in games[1::2]]
    lab.run("replay", "games.txt", len(games))


def test_a_tournament_keeps_its_matches_and_leaves_an_old_table_alone(lab):
    (lab.folder / "old.csv").write_text("old")
    files = ("--save-games=games.txt", "--csv=old.csv")
    result = stopped_json(lab, "tournament", "random", "gauge", SLOW, "--games=20000", *files)
    first, second = result["matches"]
    assert (first["games"], second["a"], second["b"]) == (20_000, "random", SLOW)
    assert len(saved_games(lab)) == 20_000 + second["games"]
    assert (lab.folder / "old.csv").read_text() == "old"
    assert not list(lab.folder.glob("*draft*"))


@pytest.mark.parametrize("command", ["compare", "tournament"])
def test_games_are_saved_though_ctrl_c_has_ended_the_reader_of_the_log(lab, command):
    process = lab.start(command, SLOW, "random", "--games=100000", "--save-games=games.txt")
    assert any("left" in line for line in process.stderr)
    process.stdout.close()
    process.stderr.close()
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=30) == 130
    assert saved_games(lab)


def test_a_grade_keeps_the_positions_that_it_has_judged(lab):
    overall = stopped_json(lab, "grade", "best:search=20000")["overall"]
    assert 0 < overall["positions"] < 3000


def test_a_rating_keeps_the_players_that_it_has_rated(lab):
    players = stopped_json(lab, "rate", "best", "best:search=5000", "--games=4000")["players"]
    assert players[0] == lab.json("rate", "best", "--games=4000")["players"][0]
    assert all(player["games"] < 4000 for player in players[1:])


def test_a_position_that_takes_minutes_holds_up_neither_the_others_nor_the_end(lab):
    easy = "2252576253462244111563365343671351441"
    command = ("solve", "--no-book", "--threads=2")
    positions = "".join(f"{line}\n" for line in ["-", *[easy] * 9])
    answers = stopped_json(lab, *command, stdin=positions)["positions"]
    assert [answer["position"] for answer in answers] == [easy] * 9


def test_moves_and_samples_are_kept(lab):
    assert set(stopped(lab, "move", SLOW, stdin="4453\n" * 500_000).splitlines()) == set(
        lab.run("move", SLOW, "4453").stdout.splitlines()
    )
    assert stopped_json(lab, "sample", f"{SLOW},blunder=0.3", "--count=100000")["positions"]
    assert stopped(lab, "perft", "14") == ""


def test_a_reader_that_goes_away_ends_the_command(lab):
    process = lab.start("move", "random", *["4"] * 50_000)
    process.stdout.close()
    assert process.wait(timeout=60) == -signal.SIGPIPE


def test_answers_as_json_take_no_more_memory_than_as_lines(lab):
    def peak(*flags):
        command = ("move", "random", "--scores", "--threads=1", *flags)
        return lab.peak_memory(*command, stdin="4453\n" * 200_000)

    assert peak("--json") < 1.5 * peak()
