#!/usr/bin/env python3
"""Runs the experiments of results/study, and writes their numbers and the plot there."""

import argparse
import json
import math
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median, stdev
from typing import Any

from study_plot import plot_compute

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "results/study"
CONFIGS = RESULTS / "configs"
NUMBERS = RESULTS / "numbers"
BUDGETS = ("1s", "4s", "15s", "1m", "6m", "20m")
STUDENTS_T_FOR_10 = 2.262


class Lab:
    """Runs c4lab in one folder, where finished runs are kept and the others go on."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary = binary
        self.folder = folder

    def text(self, *arguments: str | Path) -> str:
        return subprocess.check_output([self.binary, *arguments], cwd=self.folder, text=True)

    def run(self, command: str, config: str | Path, out: str, *keys: str) -> Any:
        options = [f"--set={key}" for key in keys] + ([] if command == "tune" else ["--resume"])
        return json.loads(self.text(command, config, "--out", out, "--json", *options))

    def publish(self, name: str, runs: Sequence[str], tables: str | None = None) -> None:
        self.text("report", *runs, "--out", NUMBERS / f"{name}.csv")
        tables = tables or "\n".join(f"== {run}\n{self.text('status', run)}" for run in runs)
        (NUMBERS / f"{name}.txt").write_text(tables)

    def study(self, name: str, config: str | Path, *keys: str) -> None:
        self.run("experiment", config, name, *keys)
        self.publish(name, [name])


def over_seeds(first_seed: int, lead_of: Callable[[int], float]) -> str:
    """For ten seeds that each need several commands, and so are no study."""
    with ThreadPoolExecutor(2) as pool:
        leads = list(pool.map(lead_of, range(first_seed, first_seed + 10)))
    centre, margin = mean(leads), STUDENTS_T_FOR_10 * stdev(leads) / math.sqrt(len(leads))
    return (
        f"{centre:+.0f} Elo (95% interval {centre - margin:+.0f} to {centre + margin:+.0f})\n"
        f"By seed: {' '.join(f'{lead:+.0f}' for lead in leads)}\n"
    )


def tuning(lab: Lab) -> None:
    trained_start(lab, 1)
    for name in ("tune-polish", "tune-strongest"):
        tables = lab.text("tune", CONFIGS / f"{name}.yaml", "--out", name)
        (NUMBERS / f"{name}.txt").write_text(tables)


def polish_each(lab: Lab, name: str, first_seed: int, start_of: Callable[[int], str]) -> None:
    def lead_of(seed: int) -> float:
        keys = (f"seed={seed}", "seeds=1", f"network.from={start_of(seed)}", "threads=1")
        return float(lab.run("experiment", "polish", f"polish-{seed}", *keys)["comparison"]["elo"])

    tables = "es against normal: " + over_seeds(first_seed, lead_of)
    lab.publish(name, [f"polish-{first_seed + i}" for i in range(10)], tables)


def trained_start(lab: Lab, seed: int) -> str:
    lab.run("train", CONFIGS / "start.yaml", f"start-{seed}", f"seed={seed}", "threads=1")
    return f"start-{seed}"


def first_start(lab: Lab) -> None:
    """Its first seed's self-play arm became the built-in model `plateau`."""
    lab.study("first-start", "polish", "seed=101", f"network.from={trained_start(lab, 1)}")


def other_starts(lab: Lab) -> None:
    polish_each(lab, "other-starts", 201, lambda seed: trained_start(lab, seed))


def later_starts(lab: Lab) -> None:
    """These are the self-play arms of other_starts()."""
    polish_each(lab, "later-starts", 701, lambda seed: f"polish-{seed - 500}/normal")


def unknown_rate(lab: Lab) -> None:
    config, seconds = CONFIGS / "unknown-rate.yaml", 12

    def lead_of(seed: int) -> float:
        keys = (f"seed={seed}", "threads=1")
        search = lab.run("tune", config, f"search-{seed}", *keys, "budget.cpu=1s")
        rest = f"budget.cpu={seconds - search['cpu_seconds']:.3f}s"
        lab.run("train", f"search-{seed}/{search['best']['config']}", f"tuned-{seed}", rest)
        lab.run("train", config, f"pbt-{seed}", *keys, "trainer=pbt", f"budget.cpu={seconds}s")
        match = lab.text("compare", f"pbt-{seed}", f"tuned-{seed}", "--json")
        return float(json.loads(match)["elo"])

    tables = "pbt against self-play that was tuned first: " + over_seeds(401, lead_of)
    runs = [f"{way}-{seed}" for way in ("pbt", "tuned") for seed in range(401, 411)]
    lab.publish("unknown-rate", runs, tables)


def gain_from_two_threads(lab: Lab, arm: str) -> float:
    def seconds(turn: int, threads: int) -> float:
        keys = ("budget.games=60000", "compare.games=2", f"threads={threads}")
        config = f"arms-of-many-cores/{arm}/config.yaml"
        run = lab.run("train", config, f"speed-{arm}-{turn}-{threads}", *keys, "compare.against=[]")
        return float(run["train_seconds"])

    return median(seconds(turn, 1) / seconds(turn, 2) for turn in range(5))


def many_cores(lab: Lab) -> None:
    """By Amdahl's law. The machine must be idle while this measures."""
    config = CONFIGS / "many-cores.yaml"
    lab.run("experiment", config, "arms-of-many-cores", "seeds=1", "budget.games=1")
    keys, lines = [], []
    for arm, threads in {"normal": 8, "large-series": 16, "genetic": 16, "pbt": 16}.items():
        gain = min(2, gain_from_two_threads(lab, arm))
        serial_share = 2 / gain - 1
        speed_up = 1 / (serial_share + (1 - serial_share) / threads)
        keys.append(f"arms.{arm}.budget.times={speed_up:.1f}")
        lines.append(
            f"{arm}: {gain:.2f} times as fast on 2 threads, so {speed_up:.1f} on {threads}\n"
        )
    lab.run("experiment", config, "many-cores", *keys)
    lab.publish("many-cores", ["many-cores"], "".join(lines) + lab.text("status", "many-cores"))


def es_from_nothing(lab: Lab) -> None:
    name = "es-from-nothing"
    lab.run("experiment", CONFIGS / f"{name}.yaml", name)
    matches = [
        lab.text(
            "compare", f"{name}/seed-{i}/es", "random", "--games=10000", f"--opening-plies={n}"
        )
        for n in (4, 0)
        for i in (1, 2, 3)
    ]
    lab.publish(name, [name], "\n".join([lab.text("status", name), *matches]))


def compute(lab: Lab, last_budget: str) -> None:
    """Each budget is a run of its own, since a falling rate must fit its budget."""
    runs = []
    for budget in BUDGETS[: BUDGETS.index(last_budget) + 1]:
        for config in ("original", "quick", CONFIGS / "strongest.yaml"):
            runs.append(f"{Path(config).stem}-{budget}")
            keys = ("seeds=5", f"budget.cpu={budget}", "compare.every=never", "checkpoint.keep=1")
            lab.run("experiment", config, runs[-1], *keys)
            lab.publish("compute", runs)
            plot_compute(NUMBERS / "compute.csv", RESULTS / "compute.svg")


def main() -> None:
    parts: dict[str, Callable[[Lab], None]] = {
        "tuning": tuning,
        "first-start": first_start,
        "polish": lambda lab: lab.study("polish", "polish"),
        "other-starts": other_starts,
        "later-starts": later_starts,
        "pbt": lambda lab: lab.study("pbt", CONFIGS / "pbt.yaml"),
        "unknown-rate": unknown_rate,
        "many-cores": many_cores,
        "es-from-nothing": es_from_nothing,
        "controls": lambda lab: lab.study("controls", "study"),
        "compute": lambda lab: compute(lab, options.up_to),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", default=ROOT / "runs/study-figures", help="for the runs"
    )
    parser.add_argument("--part", action="append", choices=parts, help="by default, all")
    parser.add_argument("--up-to", choices=BUDGETS, default=BUDGETS[-1], help="for `compute`")
    parser.add_argument(
        "--binary",
        type=Path,
        default=ROOT / "build/c4lab",
        help="such as a copy that no build replaces",
    )
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    NUMBERS.mkdir(exist_ok=True)
    for part in options.part or parts:
        parts[part](Lab(options.binary.resolve(), options.folder))


if __name__ == "__main__":
    main()
