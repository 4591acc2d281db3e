"""Commands that answer each line as it comes, and Kaggle's boards among those lines."""

import json
import random
import select
import signal

import pytest


def kaggle_board(moves):
    board = [0] * 42
    for ply, digit in enumerate(moves):
        board[max(i for i in range(int(digit) - 1, 42, 7) if not board[i])] = 1 + ply % 2
    return board


def ask(process, line):
    process.stdin.write(line)
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 60)[0], "no answer while the input is open"
    return process.stdout.readline()


@pytest.mark.parametrize("command", [["move", "random"], ["evaluate", "gauge"], ["solve"]])
def test_each_line_is_answered_before_the_next_and_as_in_a_batch(lab, command):
    lines = ["4453\n", "44444\r\n\n# then a pause\n", "1212\n", "4453\n", "-\n"]
    process = lab.start(*command)
    answers = [ask(process, line) for line in lines]
    assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 0
    assert "".join(answers) == lab.run(*command, stdin="".join(lines)).stdout


def test_show_draws_a_board_before_the_input_ends_and_ctrl_c_ends_a_wait(lab):
    shows, moves = lab.start("show"), lab.start("move", "random")
    assert ask(shows, "111111\n") == "O . . . . . .\n"
    assert ask(moves, "4\n").startswith("4 ")
    moves.send_signal(signal.SIGINT)
    assert moves.wait(60) == 130
    shows.communicate()


def test_a_bad_line_ends_the_conversation_with_its_number(lab):
    process = lab.start("solve")
    assert ask(process, "-\n") == "- 1\n"
    assert "standard input, line 2" in process.communicate("48\n", timeout=60)[1]
    assert process.returncode == 2


def test_kaggles_boards_are_the_positions_that_they_show(lab):
    games = lab.json("sample", "random", "--count", "60", "--first-ply", "1")["positions"]
    rng, lines = random.Random(1), []
    for moves in games:
        board, mark = kaggle_board(moves), 1 + len(moves) % 2
        swapped = {"board": [cell and 3 - cell for cell in board], "mark": 3 - mark}
        reference = {"board": board, "score": 0, "move score": [-99] * 7, "note": "a # sign"}
        forms = [board, swapped, reference, {"observation": {"board": board, "mark": mark}}]
        lines.append(json.dumps(rng.choice(forms)))
    drawn = lab.run("show", stdin="\n".join(lines)).stdout
    assert drawn == lab.run("show", *games).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{'board': []}", "is not JSON"),
        ('{"board": [0, 1]}', "a list of 42 numbers"),
        (json.dumps([3] * 42), "each 0, 1 or 2"),
        (json.dumps(kaggle_board("44")[::-1]), "its top row comes first"),
        (json.dumps({"board": kaggle_board("4"), "mark": 1}), "with 1 to move"),
        (json.dumps({"board": kaggle_board("4"), "mark": "X"}), "mark is 1 or 2"),
        ("[" * 4000, "is not JSON"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(lab, line, cause):
    assert cause in lab.refusal("move", "random", stdin=line)
