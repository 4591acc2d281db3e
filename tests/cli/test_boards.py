"""Other boards. scripts/test builds these two beforehand; tests/boards has more of the engine."""

import runpy
import shutil
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
from conftest import BINARY, HAS_BOARDS

pytestmark = pytest.mark.skipif(not HAS_BOARDS, reason="this build cannot make other boards")

SMALL = ("--board", "5x4")
# It has more than 64 bits, more than 8 columns, an odd height and an odd length of line.
LARGE = ("--board", "9x7", "--connect", "5")
SHORT = ("budget.games=64", "compare.games=2", "compare.every=never", "series.games=16")


@pytest.fixture(scope="module")
def models(shared_lab):
    recipes = {
        "small": ("strong", *SMALL),
        "patterns": ("strong", *LARGE, "--set", "network.patterns.cells=5"),
        "residual": (
            "normal",
            *LARGE,
            *shared_lab.sets("network.kind=residual", "network.channels=16"),
        ),
        "threats": ("normal", *LARGE, "--set", "network.inputs=threats"),
    }
    for name, recipe in recipes.items():
        shared_lab.run("train", *recipe, *shared_lab.sets(*SHORT), "--out", name)
    return {name: shared_lab.folder / name for name in recipes}


@pytest.fixture(scope="module")
def positions(shared_lab):
    sample = ("sample", "minimax:depth=2,blunder=0.1", "--count", 60, "--last-ply", 58)
    return shared_lab.json(*sample, *LARGE)["positions"]


def marks_of(position, rows=7, columns=9):
    """As Kaggle has them: 1 for the first player, top row first."""
    marks = np.zeros((rows, columns), int)
    for ply, move in enumerate(position):
        marks[rows - 1 - np.count_nonzero(marks[:, int(move) - 1]), int(move) - 1] = 1 + ply % 2
    return marks


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("show", "-", "--board", "10x7"), '--board: "10x7" is not a board'),
        (("show", "-", "--board", "7x3"), "from 4x4 to 9x9"),
        (("show", "-", "--connect", "7"), "from 3 to 6"),
        (("train", "normal", "--set", "board=9"), "columns by rows"),
        (("train", "normal", "--connect", "2"), "from 3 to 6"),
        (("experiment", "quick", "--set", "arms.normal.board=5x4"), "board"),
        (("book", "a.bin", "--board", "5x4"), "`book` is for the board 7x6"),
        (("move", "best", "-", "--board", "6x9"), "7x6, 4 in a row, and cannot be used on 6x9"),
    ],
)
def test_a_board_that_cannot_be_is_refused_before_any_build(lab, words, message):
    assert message in lab.refusal(*words)


def test_a_mix_of_boards_is_refused_by_name(lab, models):
    small, large = models["small"], models["threats"]
    both = "5x4, 4 in a row", "9x7, 5 in a row"
    shutil.copytree(large, lab.folder / "copy")
    for words in (
        ("compare", small, large),
        ("report", small, large),
        ("rate", large / "model.safetensors", *SMALL, "--connect", 4),
        ("train", "normal", *SMALL, "--set", f"network.from={large}"),
        ("train", "normal", *SMALL, "--set", f"compare.against={large}"),
        ("train", "normal", *SMALL, "--out", "copy", "--resume"),
    ):
        message = lab.refusal(*words)
        assert all(board in message for board in both), message
    assert "7x6" in lab.refusal("compare", "best", small)
    (lab.folder / "scored.txt").write_text("11223 0 0 0 0 0\n")
    assert "not those of the board 5x4" in lab.refusal("grade", small, "scored.txt")
    assert "with `photo` on 7x6" in lab.refusal("photo", "a.jpg", "--player", small)
    assert "9x7, 4 in a row" in lab.refusal("resume", "copy", "--set", "connect=4")


def test_a_stored_model_of_another_board_gives_the_same_values(lab, root):
    answers = lab.json("evaluate", root / "tests/stored/5x4-v2.safetensors", "-", "332")
    assert [each["value"] for each in answers["positions"]] == pytest.approx(
        [0.157121, 0.173413], abs=1e-5
    )


def test_a_search_stays_on_its_board(lab):
    (lab.folder / "search.yaml").write_text("tune: {trials: 2, learner.rate: [0.001, 0.01]}")
    lab.run("tune", "search.yaml", *SMALL, *lab.sets(*SHORT), "--out", "search")
    lab.run("resume", "search")
    assert "board: 5x4" in (lab.folder / "search/best.yaml").read_text()


def test_the_rules_and_the_solver_follow_the_board(lab):
    assert lab.json("show", "1122334", *LARGE)["status"] == "playing"
    assert "X has five" in lab.run("show", "556677889", *LARGE).stdout
    assert "not a column from 1 to 5" in lab.refusal("show", "6", *SMALL)
    assert lab.run("solve", "-", *SMALL).stdout == "- 0\n"
    assert lab.json("perft", 3, "--positions", *LARGE)["count"] == 9 * 9 * 9 - 9 * 8 * 7 // 2
    assert len(lab.json("play", *LARGE, stdin="9\nq\n")["position"]) == 2


def test_a_small_board_is_graded_in_all_its_positions(lab):
    overall = lab.json("grade", "random", *SMALL, "--no-habits")["overall"]
    assert lab.json("grade", "perfect", *SMALL, "--no-habits")["overall"]["mistakes"] == 0
    assert overall["positions"] == 3_100_379
    assert overall["of_all"]["rate"] == pytest.approx(overall["of_all"]["random"], abs=0.002)


@pytest.mark.parametrize(("board", "name"), [(SMALL, "5x4-4"), (LARGE, "9x7-5")])
def test_each_board_has_a_ladder_that_any_machine_would_find(lab, board, name):
    ladder = {each["name"]: each["rating"] for each in lab.json("rate", *board)["players"]}
    assert ladder["random"] == 0
    assert ladder["minimax:depth=4"] == {"5x4-4": 434, "9x7-5": 938}[name]
    assert ("perfect" in ladder) == (board == SMALL)
    [between] = lab.json("rate", "minimax:depth=2,blunder=0.5", *board)["players"]
    assert ladder["minimax:depth=2,blunder=0.6"] < between["rating"]
    assert between["rating"] < ladder["minimax:depth=2,blunder=0.4"]


def test_what_is_too_hard_is_left_out(lab):
    assert "too hard" in lab.refusal("train", "normal", *LARGE, "--set", "compare.against=perfect")
    assert "too hard" in lab.refusal("export", "perfect", *LARGE, "--out", "a.html")
    talk = lab.run("play", "human", *LARGE, stdin="h\n" + "\n".join("112233445")).stdout
    assert "There is no hint" in talk
    assert "too hard to solve" in talk.split("Red wins")[1]


@pytest.mark.parametrize("board", [SMALL, LARGE])
@pytest.mark.parametrize("preset", ["quick", "original", "alphazero", "es"])
def test_the_presets_run_as_they_are(lab, board, preset):
    command = "experiment" if preset in ("quick", "original") else "train"
    lab.run(command, preset, *board, *lab.sets(*SHORT[:3]), "--out", "run")
    assert lab.json("status", "run")["status"] == "finished"
    assert f"on {board[1]}" in (lab.folder / "run/report.html").read_text()


def test_a_resumed_run_reaches_the_same_weights_on_any_threads(lab):
    def train(games, *more):
        sets = lab.sets(*SHORT, f"budget.games={games}", "learner.decay.to=1", "name=run")
        lab.run("train", "alphazero", *LARGE, *sets, *more)

    train(96, "--out", "whole", "--set", "threads=1")
    train(48, "--out", "halves", "--set", "threads=2")
    lab.run("resume", "halves", "--set", "budget.games=96")
    whole, halves = (lab.folder / x / "model.safetensors" for x in ("whole", "halves"))
    assert whole.read_bytes() == halves.read_bytes()


def test_the_back_ends_and_the_kernels_agree(lab):
    assert lab.json("devices", *LARGE)["passed"]


@pytest.mark.parametrize("name", ["patterns", "residual", "threats"])
def test_an_onnx_file_gives_the_models_outputs_and_knows_its_board(lab, models, positions, name):
    lab.run("export", models[name], "--out", "model.onnx")
    marks = np.array([marks_of(position)[::-1] for position in positions])
    movers = 1 + np.array([len(position) % 2 for position in positions])[:, None, None]
    planes = np.stack([marks == movers, marks == 3 - movers], 1).astype(np.float32)
    [found] = onnxruntime.InferenceSession(lab.folder / "model.onnx").run(None, {"board": planes})
    for model in (models[name], "model.onnx"):
        answers = lab.json("evaluate", model, *positions)["positions"]
        wanted = [each.get("scores", each.get("value")) for each in answers]
        assert np.allclose(found, wanted, atol=1e-4)
    assert "5 in a row" in lab.refusal("move", "model.onnx", "-", "--connect", 4)


def test_an_exported_agent_finds_wins_and_plays_in_the_lab(lab, models):
    lab.run("export", f"{models['patterns']}:search=20", "--out", "agent.py")
    agent = runpy.run_path(lab.folder / "agent.py")["agent"]
    game = {"rows": 7, "columns": 9, "inarow": 5}
    for position, column in (("91919192", 8), ("9191919", 8), ("11226677883349", 4)):
        board = marks_of(position).ravel().tolist()
        assert agent({"board": board, "mark": 1 + len(position) % 2}, game) == column
    with pytest.raises(ValueError, match="5 in a row on 7 rows and 9 columns"):
        agent({"board": [0] * 42, "mark": 1}, {"rows": 6, "columns": 7, "inarow": 4})
    lab.variables["C4LAB_PYTHON"] = sys.executable
    assert lab.json("compare", "agent.py", "random", *LARGE, "--games", 10)["wins"] >= 9


def test_a_program_plays_and_its_saved_games_know_their_board(lab, models):
    program = f"cmd:{BINARY} move {models['threats']}"
    outside = lab.json("compare", program, "lookahead:depth=2", *LARGE, "--games", 20)
    inside = lab.json(
        "compare",
        models["threats"],
        "lookahead:depth=2",
        "--games",
        20,
        "--save-games",
        "games.txt",
    )
    assert outside["pairs"] == inside["pairs"]
    assert "1 2 3 4 5 6 7 8 9" in lab.run("replay", "games.txt").stdout


def test_exploit_finds_a_game_that_the_player_loses(lab, models):
    for model, board in ((models["small"], SMALL), (models["patterns"], LARGE)):
        hunt = lab.json("exploit", model, "--as", "second")
        assert lab.json("show", hunt["game"], *board)["status"] == "first_won"
        replies = [hunt["game"][:ply] for ply in range(1, len(hunt["game"]), 2)]
        moves = lab.json("move", model, *replies)["positions"]
        assert "".join(str(each["column"]) for each in moves) == hunt["game"][1::2]


def test_the_engines_of_odd_boards_agree_with_plain_versions(root):
    boards = ["4x4-6", "8x7-4", "9x9-6", "5x9-3"]
    subprocess.run(
        [sys.executable, root / "tests/boards/check.py", "--games=10000", *boards], check=True
    )
