import csv
import shutil

FULL_FIRST_COLUMN = "111111436254625"


def test_solve_prints_a_line_for_each_position(lab):
    assert lab.run("solve", "-", "121212", "4455").stdout == "- 1\n121212 18\n4455 18\n"
    position, *scores = lab.run("solve", "--all-moves", FULL_FIRST_COLUMN).stdout.split()
    assert (position, scores[0], len(scores)) == (FULL_FIRST_COLUMN, "x", 7)
    outcome = lab.json("solve", "--outcome", "--no-book", "--memory", 1, "4455")["positions"]
    assert outcome[0]["score"] == 1


def test_answers_keep_their_order_on_any_number_of_threads(lab):
    positions = lab.run("sample", "lookahead", "--count", 60, "--first-ply", 16).stdout
    for command in (["solve", "--all-moves"], ["move", "minimax:blunder=0.5"]):
        one, three = (lab.run(*command, "--threads", n, stdin=positions).stdout for n in (1, 3))
        assert one == three
        assert [line.split()[0] for line in one.splitlines()] == positions.split()


def test_position_files_as_people_save_them(lab):
    clean = lab.run("move", "negamax", stdin="121212\n4455\n").stdout
    assert clean.startswith("121212 1\n4455 ")
    assert lab.run("move", "negamax", stdin="\ufeff121212 a\r\n\r\n# b\r\n4455#c").stdout == clean
    assert "line 3" in lab.refusal("solve", stdin="4455\n\n448\n")
    assert "line 2: position 1212121: the game is over" in lab.refusal(
        "move", "perfect", stdin="44\n1212121\n"
    )


def test_each_player_gives_its_scores(lab):
    for player in ("minimax", "minimax:heuristic=weighted", "negamax", "lookahead", "perfect"):
        [answer] = lab.json("move", player, FULL_FIRST_COLUMN, "--scores")["positions"]
        assert answer["scores"][0] is None
        assert answer["scores"][answer["column"] - 1] == max(answer["scores"][1:])


def test_grade_takes_labelled_and_bare_positions_alike(lab):
    positions = lab.run("sample", "lookahead", "--count", 100, "--first-ply", 18).stdout
    (lab.folder / "bare.txt").write_text(positions)
    labelled = lab.run("solve", "--all-moves", stdin=positions).stdout
    (lab.folder / "labelled.txt").write_text(labelled)
    bare, labelled = lab.json("grade", "random", "bare.txt", "labelled.txt")["sets"]
    assert (bare["name"], bare["positions"]) == ("bare", 100)
    assert bare["mistakes"] > 0
    assert bare | {"name": "labelled"} == labelled


def test_a_run_logs_the_grade_that_grade_gives(lab):
    summary = lab.json(
        "train", "normal", "--out", "run", *lab.sets("budget.games=500", "compare.games=2")
    )
    graded = lab.json("grade", "run")
    assert graded["sets"] == [{"name": "built-in"} | summary["diagnosis"]["grade"]]
    assert graded["habits"]["blocks"] == summary["diagnosis"]["blocks"]


def test_a_tournament_writes_csv_and_games_that_replay(lab):
    lab.run("train", "normal", "--out", "run", *lab.sets("budget.games=100", "compare.games=2"))
    shutil.copy(lab.folder / "run/model.safetensors", lab.folder / '=1+1,"a:b"')
    players = ["random", '=1+1,"a:b"', "lookahead:depth=2,blunder=5%"]
    files = ["--csv", "table.csv", "--save-games", "games.txt"]
    result = lab.json("tournament", *players, "--games", 40, *files)
    assert result["players"][0]["name"] == players[2]
    with (lab.folder / "table.csv").open() as table:
        wins = {row["player"]: int(row["wins"]) for row in csv.DictReader(table)}
    assert list(wins.values()) == [player["wins"] for player in result["players"]]
    assert "'" + players[1] in wins

    games = (lab.folder / "games.txt").read_text().splitlines()
    replay = lab.json("replay", "games.txt", 120)
    assert [replay["positions"][-1], replay["status"]] == games[119].split()[:2]
    assert "cannot write" in lab.refusal("tournament", *players, "--csv", "nowhere/table.csv")


def test_book_leaves_other_files_alone(lab):
    arguments = ["--from", "547125662261", "--plies", 0, "--nodes", 1000, "--memory", 16]
    assert lab.json("book", "small.bin", *arguments)["positions"] > 0
    (lab.folder / "notes.txt").write_text("not a book")
    assert "not an opening book" in lab.refusal("book", "notes.txt", *arguments)
