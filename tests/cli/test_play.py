"""`play`, in the terminal."""

import os
import pty
import subprocess

import pytest

DRAWN = "455714637617614767242476316455122212535333"


def keys(typed):
    return "".join(f"{key}\n" for key in typed)


def test_best_answers_each_move_and_wins(lab):
    game = lab.json("play", stdin=keys("1234567" * 8))
    assert game["status"] == "second_won"
    turns = [game["position"][:ply] for ply in range(1, len(game["position"]), 2)]
    answers = lab.json("move", "best", *turns)["positions"]
    assert "".join(str(answer["column"]) for answer in answers) == game["position"][1::2]


def test_a_win_is_marked_and_reviewed(lab):
    screen = lab.run("play", "human", stdin=keys("112233h45")).stdout
    assert "Hint: column 4 wins" in screen
    assert "| [X] | [X] | [X] | [X] |     |" in screen
    assert "Red wins.\nYellow lost the game at move 6, in column 3. Column 4 would" in screen
    assert "The game is over." in screen
    assert "\x1b" not in screen


@pytest.mark.parametrize(
    ("arguments", "typed", "position"),
    [
        (["human"], "", "-"),
        (["human"], "44q5", "44"),
        (["human"], ["0", "8", "", "44", "é", "\x1b[A", " 3 \r", "4\r", "U"], "3"),
        (["human"], "11111112", "1111112"),
        (["human"], "u1122334u5", "1122335"),
        (["human"], DRAWN + "h", DRAWN),
        (["human", "--position", "445"], "12n3", "4453"),
        (["random", "--position", "445"], "u1uu", "445"),
        (["random"], "44uuu", "-"),
        (["perfect", "--second"], "u1u", "4"),
        (["negamax", "--position", "112233", "--second"], "", "1122334"),
    ],
)
def test_keys_lead_to_a_position(lab, arguments, typed, position):
    assert lab.json("play", *arguments, stdin=keys(typed))["position"] == position


def test_a_wrong_key_says_why_and_asks_again(lab):
    screen = lab.run("play", "human", "--position", "111111", stdin=keys("91")).stdout
    assert '"9" is not a key here. Type 1-7' in screen
    assert "Column 1 is full.\nRed to move> " in screen


def test_games_differ_unless_a_seed_is_given(lab):
    def games(*seed):
        typed = keys("1234567" * 8)
        return {lab.json("play", "random", *seed, stdin=typed)["position"] for _ in range(4)}

    assert len(games("--seed", 5)) == 1 < len(games())


def scores_on(screen):
    line = screen.split("--7--+\n")[-1].split("\n")[0]
    return [line[6 * column : 6 * column + 6].strip() for column in range(7)]


@pytest.mark.parametrize("position", ["-", "44", "4453", "1723"])
@pytest.mark.parametrize("player", ["lookahead:depth=4", "lookahead:depth=6"])
def test_tiny_scores_keep_their_size(lab, player, position):
    screen = lab.run("play", player, "--position", position, "--scores", stdin="").stdout
    [answer] = lab.json("move", player, position, "--scores")["positions"]
    shown = [float(score) for score in scores_on(screen)]
    assert shown == pytest.approx(answer["scores"], rel=0.5, abs=0)


def test_scores_stand_under_their_columns(lab):
    screen = lab.run("play", "perfect", "--position", "44444455", stdin="s").stdout
    [solved] = lab.json("solve", "--all-moves", "44444455")["positions"]
    assert scores_on(screen) == ["x" if score is None else str(score) for score in solved["scores"]]


@pytest.mark.parametrize(("variables", "in_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour(lab, variables, in_colour):
    screen, terminal = pty.openpty()
    subprocess.run([lab.binary, "play"], input=b"", stdout=terminal, env=variables, check=True)
    assert (b"\x1b[" in os.read(screen, 4096)) == in_colour


def test_bad_input_is_refused(lab):
    assert "is full" in lab.refusal("play", "--position", "1111111")
    assert "game is over" in lab.refusal("play", "--position", "1122334")
    assert "no such player" in lab.refusal("play", "nobody")
    assert "4096 bytes" in lab.run("play", stdin="4" * 5000, status=2).stderr
