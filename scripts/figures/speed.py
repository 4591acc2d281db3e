"""Times each feature from the command line and from Python, and prints docs/speed.md's tables.

Run it with scripts/python, on an idle machine. `--against` names the folder of another build, with
its Python package. All that a row compares takes turns, and each figure is a median over the turns.
"""

import argparse
import contextlib
import dataclasses
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Measures = dict[str, float]


@dataclasses.dataclass
class Training:
    """So many games take about a second. `preset/arm` is one arm of an experiment."""

    name: str
    preset: str
    games: int
    settings: dict[str, Any] = dataclasses.field(default_factory=dict)
    network: str | None = None  # in speed_networks.py


SLOWLY = {"learner.rate": 0.001}
TRAININGS = [
    Training("`normal`", "normal", 150_000),
    Training("`normal`, 512 wide", "normal", 15_000, {"network.hidden": [512, 512]}),
    Training("`normal`, residual", "normal", 1500, {"network.kind": "residual"} | SLOWLY),
    Training("`genetic`", "genetic", 78_000),
    Training(
        "`genetic`, 400 in Swiss rounds",
        "genetic",
        60_000,
        {"genetic.population": 400, "genetic.pairing": "swiss"},
    ),
    Training("`original`, normal arm", "original/normal", 40_000),
    Training("`original`, genetic arm", "original/genetic", 20_000),
    Training("`quick`, normal arm", "quick/normal", 150_000),
    Training("`quick`, genetic arm", "quick/genetic", 78_000),
    Training("`strong`", "strong", 30_000),
    Training("`alphazero`", "alphazero", 6000),
    Training("`es`", "es", 300_000),
    Training("`pbt`", "normal", 60_000, {"trainer": "pbt"}),
    Training("`climbing`", "normal", 60_000, {"trainer": "climbing"}),
    Training("Perceptron with ReLU", "normal", 100_000, network="relu"),
    Training("With GELU", "normal", 50_000, network="gelu"),
    Training("The same, `genetic`", "genetic", 40_000, network="gelu"),
    Training("The same, by `td`", "normal", 8000, {"learner.kind": "td"}, "gelu value"),
    Training("The same, 512 wide", "normal", 6000, SLOWLY, "wide gelu"),
    Training("With layer norm and SiLU", "normal", 40_000, network="layer norm"),
    Training("With batch norm and tanh", "normal", 40_000, network="batch norm"),
    Training("2 convolutions of 32, batch norm", "normal", 4000, SLOWLY, "convolutions"),
    Training("4 convolutions of 64, batch norm", "normal", 600, SLOWLY, "deep convolutions"),
    Training("Transformer, 2 layers of 32", "normal", 600, SLOWLY, "transformer"),
]

# A command, its players, and its flags. They run in a folder that prepare() has filled.
COMMANDS: dict[str, tuple[str, list[str], dict[str, Any]]] = {
    "A match of 2,000": ("compare", ["normal", "genetic"], {"games": 2000}),
    "A match of 200,000": ("compare", ["normal", "genetic"], {"games": 200_000}),
    "`best` against itself, 20,000": ("compare", ["best", "best"], {"games": 20_000}),
    "With `search=200`, 100": ("compare", ["best:search=200", "best"], {"games": 100}),
    "A tournament of 4": ("tournament", ["normal", "genetic", "best", "lookahead"], {}),
    "A rating": ("rate", ["normal"], {}),
    "A grade": ("grade", ["best"], {}),
    "An ONNX file, 20,000": ("compare", ["model.onnx", "random"], {"games": 20_000}),
    "A Kaggle agent, 200": ("compare", ["agent.py", "random"], {"games": 200}),
    "A program, 200": ("compare", ["cmd:c4lab move best", "random"], {"games": 200}),
    "A Python function, 2,000": ("compare", ["function", "random"], {"games": 2000}),
    "Export to ONNX": ("export", ["best"], {"out": "out.onnx"}),
    "Export for Kaggle": ("export", ["normal"], {"out": "out.py"}),
    "A report": ("report", ["genetic"], {}),
}


def measures_of(command: str, result: Any, seconds: float) -> Measures:
    if command != "train":
        return {"seconds": seconds}
    speed = result["moves"] / result["train_seconds"]
    return {"speed": speed, "rating": result["diagnosis"]["rating"]}


def serve() -> None:
    """Does what each line of input asks, in the Python package that is on the path."""
    from speed_networks import NETWORKS

    import c4lab

    for line in sys.stdin:
        command, arguments, flags = json.loads(line)
        if "network" in flags:
            flags["network"] = NETWORKS[flags["network"]]
        if arguments[0] == "function":
            arguments[0] = lambda boards: boards[:, :, 0].sum(1).argmin(1)  # the first open column
        start = time.perf_counter()
        with contextlib.redirect_stderr(io.StringIO()):  # caveats about such short runs
            result = getattr(c4lab, command)(*arguments, **flags)
        seconds = time.perf_counter() - start
        print(json.dumps(measures_of(command, result, seconds)), flush=True)


class Build:
    """Its command line and its Python package."""

    def __init__(self, folder: Path, work: Path) -> None:
        path = f"{folder}:{os.environ['PATH']}"
        environment = os.environ | {"PYTHONPATH": f"{folder}/python", "PATH": path}
        self._place: dict[str, Any] = {"cwd": work, "env": environment, "text": True}
        self._python = subprocess.Popen(
            [sys.executable, __file__, "--serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            **self._place,
        )
        self._work = work

    def by_terminal(self, command: str, arguments: list[str], flags: dict[str, Any]) -> Measures:
        words = ["c4lab", command, "--json", *arguments]
        for flag, value in flags.items():
            sets = [f"--set={key}={x}" for key, x in value.items()] if flag == "settings" else None
            words += [f"--{flag}={value}"] if sets is None else sets
        start = time.perf_counter()
        done = subprocess.run(words, capture_output=True, check=True, **self._place)
        seconds = time.perf_counter() - start
        return measures_of(command, json.loads(done.stdout), seconds)

    def by_python(self, command: str, arguments: list[str], flags: dict[str, Any]) -> Measures:
        assert self._python.stdin
        assert self._python.stdout
        quiet = {"progress": False} if command == "train" else {}
        print(json.dumps([command, arguments, flags | quiet]), file=self._python.stdin, flush=True)
        return dict(json.loads(self._python.stdout.readline()))

    def train(self, training: Training, threads: int, by_python: bool) -> Measures:
        preset, _, arm = training.preset.partition("/")
        if arm:
            shared = (ROOT / f"configs/{preset}.yaml").read_text().partition("\narms:")[0]
            preset = str(self._work / "arm.yaml")
            Path(preset).write_text(f"{shared}\ntrainer: {arm}\n")
        settings = {"threads": threads, "budget.games": training.games} | training.settings
        settings |= {"budget.time": "none", "budget.cpu": "none"}
        settings |= {"compare.every": "never", "compare.games": 2}
        network = {"network": training.network} if training.network else {}
        with tempfile.TemporaryDirectory(dir=self._work) as out:
            door = self.by_python if by_python else self.by_terminal
            return door("train", [preset], {"out": out, "settings": settings} | network)


def in_turns(key: str, works: list[Callable[[], Measures] | None], turns: int) -> list[list[float]]:
    found = [[work()[key] if work else None for work in works] for _ in range(turns)]
    return [[x for x in column if x is not None] for column in zip(*found, strict=True)]


def ratio(ones: list[float], others: list[float]) -> str:
    ratios = [one / other for one, other in zip(ones, others, strict=False)]
    return f"{statistics.median(ratios):.2f}" if ratios else ""


def figure(numbers: list[float], unit: str = "") -> str:
    if not numbers:
        return ""
    rounded = float(f"{statistics.median(numbers):.3g}")
    return f"{rounded:g} {unit}" if unit else f"{rounded:,.0f}"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def time_training(training: Training, own: Build, other: Build | None, turns: int) -> None:
    is_users = training.network is not None
    terminal, python, two, before = in_turns(
        "speed",
        [
            None if is_users else lambda: own.train(training, 1, False),
            lambda: own.train(training, 1, True),
            lambda: own.train(training, 2, is_users),
            (lambda: other.train(training, 1, is_users)) if other else None,
        ],
        turns,
    )
    one = terminal or python
    print_row(training.name, figure(terminal), figure(python), ratio(two, one), ratio(one, before))


def time_command(name: str, own: Build, other: Build | None, turns: int) -> None:
    call = COMMANDS[name]
    has_terminal = "function" not in call[1]
    terminal, python, before = in_turns(
        "seconds",
        [
            (lambda: own.by_terminal(*call)) if has_terminal else None,
            lambda: own.by_python(*call),
            (lambda: (other.by_terminal if has_terminal else other.by_python)(*call))
            if other
            else None,
        ],
        turns,
    )
    print_row(name, figure(terminal, "s"), figure(python, "s"), ratio(before, terminal or python))


def compare_ratings(training: Training, builds: list[Build], seeds: int) -> None:
    """After the same games, which are more than a timing takes."""
    games, cells = 3 * training.games, []
    for build in builds:
        ratings = []
        for seed in range(1, seeds + 1):
            own = dataclasses.replace(
                training, games=games, settings=training.settings | {"seed": seed}
            )
            ratings.append(build.train(own, 2, training.network is not None)["rating"])
        cells.append(
            f"{statistics.mean(ratings):.0f} ± {statistics.stdev(ratings) / seeds**0.5:.0f}"
        )
    print_row(training.name, f"{games:,}", *cells)


def prepare(oldest: Build, work: Path) -> None:
    for preset in ("normal", "genetic"):
        settings = {"budget.time": "none", "budget.games": 78_000}
        oldest.by_terminal("train", [preset], {"out": preset, "settings": settings})
    oldest.by_terminal("export", ["normal"], {"out": "model.onnx"})
    (work / "agent.py").write_text("def act(seen, _):\n    return seen.board.index(0)\n")


def print_shares(folder: Path, seconds: int) -> None:
    command = [f"{folder}/c4lab", "bench", "learners", "--json", f"--seconds={seconds}"]
    found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    print_head("Learner", "Limit, in billions of operations a second", "Share", "If dense")
    for x in found["measurements"]:
        shares = (f"{x[key]:.0%}" for key in ("matrix_share", "matrix_share_if_dense"))
        print_row(x["name"], f"{x['matrix_gflops']:.0f}", *shares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression for their names")
    parser.add_argument("--against", type=Path, help="the folder of another build")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--ratings", type=int, metavar="SEEDS", help="compare strength instead")
    arguments = parser.parse_args()
    is_wanted = re.compile(arguments.rows).search
    with tempfile.TemporaryDirectory() as work:
        own = Build(ROOT / "build", Path(work))
        other = arguments.against and Build(arguments.against.resolve(), Path(work))
        trainings = [training for training in TRAININGS if is_wanted(training.name)]
        if arguments.ratings:
            print_head("Rating", "Games", "This build", *["The other"] * bool(other))
            for training in trainings:
                compare_ratings(training, [own, other] if other else [own], arguments.ratings)
            return
        print_head("Moves a second", "Command line", "Python", "Two threads", "Gain")
        for training in trainings:
            time_training(training, own, other, arguments.turns)
        if names := list(filter(is_wanted, COMMANDS)):
            prepare(other or own, Path(work))
            print_head("Time", "Command line", "Python", "Gain")
        for name in names:
            time_command(name, own, other, arguments.turns)
    if is_wanted("shares"):
        print_shares(ROOT / "build", arguments.turns)


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
