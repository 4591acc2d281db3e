"""Programs and Kaggle agents as players, and c4lab's own exports of both kinds."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest

LEFTMOST = "return next(c for c in range(7) if not observation.board[c])"


@pytest.fixture(autouse=True)
def python(lab):
    lab.variables |= {"C4LAB_PYTHON": sys.executable, "PATH": f"{lab.binary.parent}:/usr/bin:/bin"}


def write_agent(lab, *lines, name="agent.py"):
    head = "import os, random, subprocess, time\ndef agent(observation, configuration):\n"
    (lab.folder / name).write_text(head + "".join(f"    {line}\n" for line in lines))
    return name


def processes_in(folder):
    """Those that are alive, with it as their current folder."""
    deadline = time.monotonic() + 10
    while True:
        found = [p for p in Path("/proc").glob("[0-9]*/cwd") if current_folder(p) == folder]
        if not found or time.monotonic() > deadline:
            return found
        time.sleep(0.05)


def current_folder(link):
    try:
        return link.readlink()
    except OSError:
        return None


def games_of(lab, player):
    lab.run("compare", player, "minimax:depth=2", "--games", 200, "--save-games", "games.txt")
    return [line.split()[0] for line in (lab.folder / "games.txt").read_text().splitlines()]


@pytest.mark.parametrize("outsider", ["gauge.onnx", "cmd:c4lab move gauge"])
def test_a_model_plays_the_same_games_from_outside_but_for_ties(lab, outsider):
    lab.run("export", "gauge", "--out", "gauge.onnx")
    for own, other in zip(games_of(lab, "gauge"), games_of(lab, outsider), strict=True):
        if own != other:
            same = os.path.commonprefix([own, other])
            scores = lab.json("move", "gauge", same, "--scores")["positions"][0]["scores"]
            one, two = (scores[int(game[len(same)]) - 1] for game in (own, other))
            assert one == pytest.approx(two, abs=1e-6)


def test_an_agent_sees_what_kaggle_shows_and_may_print(lab):
    agent = write_agent(
        lab,
        "print('thinking')",
        "assert observation.board[35:] == [0, 0, 2, 1, 1, 0, 0] == observation['board'][35:]",
        "assert observation.board[31] == 2 and (observation.mark, observation.step) == (1, 4)",
        "assert (configuration.rows, configuration['columns'], configuration.inarow) == (6, 7, 4)",
        "return configuration.actTimeout + 4",
    )
    (lab.folder / "random.py").write_text("raise SystemExit")
    assert lab.run("move", agent, "4453").stdout == "4453 7\n"


def test_a_random_agent_repeats_with_the_seed_on_any_threads_and_is_rated_and_graded(lab):
    agent = write_agent(
        lab,
        "import numpy",
        "free = [c for c in range(7) if not observation.board[c]]",
        "return int(random.choice([random.choice(free), numpy.random.choice(free)]))",
    )
    one, three = (
        lab.json("compare", agent, "random", "--games", 100, "--threads", n) for n in (1, 3)
    )
    assert one == three
    assert one["faults"] == []
    [rated] = lab.json("rate", agent, "--games", 400)["players"]
    assert abs(rated["rating"]) < 100
    mistakes = lab.json("grade", agent, "--no-habits")["overall"]["of_all"]
    assert mistakes["low"] < mistakes["random"] < mistakes["high"]


@pytest.mark.parametrize(
    ("deed", "count", "words"),
    [
        ("time.sleep(100)", "hangs", "gave no answer in 1s"),
        ("raise KeyError('oops')", "crashes", "raised KeyError('oops')"),
        ("os._exit(3)", "crashes", "ended without an answer"),
        ("return 7", "illegal_moves", "outside the board"),
        ("return -1", "illegal_moves", "outside the board"),
        ("return 10**30", "illegal_moves", "ends in no column"),
        ("return 3.0", "illegal_moves", "returned 3.0"),
        ("return True", "illegal_moves", "of type bool"),
        ("import numpy; return numpy.int64(3)", "illegal_moves", "of type int64"),
    ],
)
def test_a_misplay_loses_that_game_alone_and_leaves_nothing_behind(lab, deed, count, words):
    agent = write_agent(
        lab,
        "if observation.step == 0:",
        "    subprocess.Popen(['sleep', '100'])",
        f"    {deed}",
        LEFTMOST,
    )
    arguments = ["--games", 4, "--opening-plies", 0, "--save-games", "games.txt"]
    match = lab.json("compare", f"{agent}:timeout=1s", "random", *arguments)
    [fault] = match["faults"]
    assert (fault["player"], fault[count]) == (f"{agent}:timeout=1s", 2)
    assert words in fault["example"]
    assert words in match["caveats"][-1]
    assert (
        match["forfeited"]["games"]
        == match["forfeited"]["losses"]
        == match["as_first"]["losses"]
        == 2
    )
    assert (lab.folder / "games.txt").read_text().count("- first_forfeited") == 2
    assert not processes_in(lab.folder)


@pytest.mark.parametrize(
    ("program", "count"),
    [
        ("cmd:sh -c 'while read -r line; do echo 1; done'", "illegal_moves"),
        ("cmd:sh -c 'while read -r line; do echo pass; done'", "illegal_moves"),
        ("cmd:timeout=0.2s sleep 1000", "hangs"),
    ],
)
def test_a_broken_program_loses_a_whole_match_quickly(lab, program, count):
    match = lab.json("compare", "minimax:depth=2", program, "--games", 200)
    assert match["wins"] == 200
    assert match["faults"][0][count] == match["forfeited"]["wins"] > 0
    assert not processes_in(lab.folder)


def test_a_forfeit_is_a_mistake_in_a_grade_and_an_error_where_no_game_is_played(lab):
    agent = write_agent(lab, "return 'four'")
    graded = lab.json("grade", agent)
    assert graded["overall"]["of_all"]["rate"] == 1
    assert graded["habits"]["takes"] == 0
    assert "returned 'four'" in lab.run("move", agent, "4", status=1).stderr
    assert "returned 'four'" in lab.run("play", agent, stdin="4\n", status=1).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_signal(lab, number):
    agent = write_agent(
        lab, "subprocess.Popen(['sleep', '100'])", "open('asked', 'w')", "time.sleep(100)"
    )
    process = lab.start("compare", agent, "random")
    while not (lab.folder / "asked").exists():
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(number)
    process.wait(60)
    assert not processes_in(lab.folder)


@pytest.mark.parametrize("command", ["rate", "grade", "compare", "tournament", "train"])
@pytest.mark.parametrize(
    ("player", "words"),
    [("agent.py", "KeyError('oops') at agent.py, line 3"), ("cmd:true", "ended")],
)
def test_a_player_that_only_crashes_gets_no_result(lab, command, player, words):
    write_agent(lab, "raise KeyError('oops')")
    arguments = {
        "rate": [player, "--games", 20],
        "grade": [player, "few.txt", "--no-habits"],
        "train": ["normal", "--out", "run", "--set", f"compare.against={player}"],
    }.get(command, [player, "random", "--games", 10])
    (lab.folder / "few.txt").write_text("4455\n")
    done = lab.run(command, *arguments, status=1)
    assert words in done.stderr
    assert (done.stdout, (lab.folder / "run").exists()) == ("", False)


def write_program(lab, before, answer):
    (lab.folder / "engine.py").write_text(
        f"import sys, time\n{before}\nfor line in sys.stdin: {answer}"
    )
    return f"cmd:{sys.executable} engine.py"


@pytest.mark.parametrize("pause", [0, 0.3])
def test_a_greeting_is_no_move(lab, pause):
    greeting = f"time.sleep({pause}); print('Engine, version 2', flush=True); time.sleep({pause})"
    program = write_program(lab, greeting, "print(4, flush=True)")
    assert lab.run("move", program, "11", "22", "33").stdout == "11 4\n22 4\n33 4\n"


@pytest.mark.parametrize(
    ("before", "answer", "extra"),
    [
        ("print('version 2')", "print(4, flush=True)", "version 2"),
        ("", "print('depth 3', flush=True); time.sleep(0.2); print(4, flush=True)", "depth 3"),
        ("", "print(4, flush=True); time.sleep(0.2); print('nodes 5', flush=True)", "nodes 5"),
        ("while True: print('busy 1')", "pass", "busy 1"),
    ],
)
def test_any_other_extra_line_is_an_error_that_quotes_it(lab, before, answer, extra):
    done = lab.run("move", write_program(lab, before, answer), "11", status=1)
    assert (done.stdout, extra in done.stderr) == ("", True)


def test_a_prompt_is_no_line(lab):
    program = write_program(lab, "while input('> '): print(4)", "pass")
    assert lab.run("move", program, "11", "22").stdout == "11 4\n22 4\n"


SLOW_ANSWER = "time.sleep(0.3); print(line.strip()[-1], flush=True)"


@pytest.mark.parametrize("stall", [0, 0.2])
def test_a_late_greeting_is_no_move_even_if_c4lab_stalls(lab, stall):
    greeting = f"""import itertools, os, signal
sys.stdin = itertools.chain([sys.stdin.readline()], sys.stdin)
os.kill(int(sys.argv[1]), signal.SIGSTOP)
print('version 2', flush=True)
os.system(f'(sleep {stall}; kill -CONT {{sys.argv[1]}}) &')"""
    direct = write_program(lab, greeting, SLOW_ANSWER)
    relayed = f"cmd:sh -c 'cat | {direct.removeprefix('cmd:')} $PPID'"
    assert "version 2" in lab.run("move", relayed, "11", status=1).stderr


def test_a_slow_program_cannot_stay_an_answer_behind(lab):
    extra = "line == '33\\n' and print('depth 2', flush=True); "
    program = write_program(lab, "", extra + SLOW_ANSWER)
    assert (
        "more than one line"
        in lab.run("move", program, "11", "33", "55", "--threads", 1, status=1).stderr
    )


def test_a_program_gets_a_games_moves_in_their_order(lab):
    program = write_program(
        lab,
        "",
        "print(line.strip(), file=sys.stderr);"
        "print(min(c for c in '1234567' if line.count(c) < 6), flush=True)",
    )
    asked = lab.run(
        "compare", program, "random", "--games", 10, "--save-games", "g.txt"
    ).stderr.split()
    games = [line.split()[0] for line in (lab.folder / "g.txt").read_text().splitlines()]
    assert len(asked) > 20
    assert all(any(game.startswith(moves) for game in games) for moves in asked)
    assert "7154" in lab.run("move", program, "7154").stderr


def test_a_child_that_escapes_does_not_hold_the_output_open(lab):
    child = "subprocess.Popen(['sleep', '60'], start_new_session=True).pid"
    agent = write_agent(lab, f"print({child})", "return 0")
    errors = lab.start("move", agent, "4").communicate(timeout=30)[1]
    os.kill(int(errors), signal.SIGKILL)


def test_no_shell_reads_a_command(lab):
    (lab.folder / "my bot.py").write_text(
        "import sys\nassert sys.argv[1:] == ['$HOME', ';', 'a b', '>x', 'k=v:w']\n"
        "for line in sys.stdin: print('\\nbest move: 5\\r', flush=True)"
    )
    player = f"cmd:{sys.executable} 'my bot.py' $HOME ; \"a b\" >x k=v:w"
    assert lab.run("move", player, "4", "44").stdout == "4 5\n44 5\n"


def test_a_player_that_cannot_start_is_refused_before_anything_is_written(lab):
    (lab.folder / "broken.py").write_text("def agent(:")
    (lab.folder / "empty.py").write_text("depth = 3")
    (lab.folder / "text.onnx").write_text("hello")
    for player, cause in {
        "broken.py": "SyntaxError",
        "empty.py": "defines no function",
        "empty.py:timeout=soon": "timeout",
        "text.onnx": "not an ONNX file",
        "cmd:no-such-program": "cannot start",
        "cmd: ": "name a program",
        "cmd:echo 'a": "does not close",
        "python:mine": "only a call from Python",
    }.items():
        assert cause in lab.refusal("compare", player, "random")
        assert cause in lab.refusal("train", "normal", "--set", f'compare.against="{player}"')
    assert "a page cannot run" in lab.refusal("export", "empty.py", "--out", "page.html")


def test_a_model_file_is_never_code_whatever_its_name(lab):
    lab.run("export", "gauge", "--out", "model.safetensors")
    for name in ("model.py", "model.pt", "model.onnx"):
        (lab.folder / name).write_bytes((lab.folder / "model.safetensors").read_bytes())
        assert lab.run("evaluate", name, "4").stdout == lab.run("evaluate", "gauge", "4").stdout


def test_a_run_meets_an_agent_but_its_folder_cannot_start_one(lab):
    agent = write_agent(lab, "open('ran', 'w')", "return 0")
    sets = lab.sets("budget.games=100", "compare.games=20", f"compare.against={agent}")
    run = lab.json("train", "normal", "--out", "run", *sets)
    assert any(caveat.startswith("agent.py lost") for caveat in run["caveats"])
    (lab.folder / "ran").unlink()
    lab.run("status", "run")
    lab.run("report", "run")
    assert "--trust" in lab.refusal("resume", "run", "--set", "budget.games=200")
    assert not (lab.folder / "ran").exists()
    lab.run("resume", "run", "--set", "budget.games=200", "--trust", agent)
    lab.run("resume", "run", *lab.sets("budget.games=300", f"compare.against=[{agent}]"))
    lab.run("train", "normal", "--out", "run", "--resume", *sets)
    assert (lab.folder / "ran").exists()


def test_an_exported_agent_imports_only_numpy_and_searches_as_the_lab_does(lab):
    lab.run("export", "gauge:search=20", "--out", "agent.py")
    source = (lab.folder / "agent.py").read_text()
    imported = {
        line.split()[1].split(".")[0]
        for line in source.splitlines()
        if line.startswith(("import ", "from "))
    }
    assert imported - sys.stdlib_module_names == {"numpy"}
    positions = lab.json("sample", "minimax:depth=2,blunder=0.2", "--count", 150)["positions"]
    own = lab.json("move", "gauge:search=20", "--scores", *positions)["positions"]
    agents = lab.json("move", "agent.py", *positions)["positions"]
    # It does not merge mirror images, and breaks ties in its own way.
    losses = [
        one["scores"][one["column"] - 1] - one["scores"][other["column"] - 1]
        for one, other in zip(own, agents, strict=True)
    ]
    assert sum(loss > 0 for loss in losses) <= 5
    assert "an agent is a model" in lab.refusal("export", "perfect", "--out", "other.py")
