#!/usr/bin/env python3
"""Kills runs at random moments, and checks that each ends as the unbroken run does."""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path

C4LAB = Path(__file__).resolve().parents[2] / "build/c4lab"

SHARED = """
compare: {every: 20%, games: 20}
checkpoint.every: 7%
series.games: 16
network: {hidden: [16], patterns: {groups: 8, cells: 4}}
"""
LEARNERS = {
    "last-move": "learner.kind: last-move\nbudget.games: 40000",
    "td": "learner.kind: td\nbudget.games: 16000",
    "alphazero": "learner: {kind: alphazero, replay: {positions: 2000, batch: 64}}\n"
    "budget.games: 4000",
}
TRAINERS = {"normal": "trainer: normal", "genetic": "trainer: genetic\ngenetic.population: 4"}
EXPERIMENTS = {
    "two arms": """
budget.games: 9600
genetic.population: 4
arms: {normal: , genetic: }""",
    "a study of two arms": """
seeds: 3
budget.games: 3200
genetic.population: 4
arms: {normal: , genetic: }""",
    "a study of three arms": """
seeds: 2
budget.games: 1600
arms:
  normal: {budget.times: 2}
  genetic: {learner.kind: td, genetic.population: 4}
  search: {learner: {kind: alphazero, replay: {positions: 2000, batch: 64}}, budget.times: 0.5}""",
}
CASES = {
    f"{trainer}, {learner}": ("train", f"{trainer_keys}\n{learner_keys}")
    for trainer, trainer_keys in TRAINERS.items()
    for learner, learner_keys in LEARNERS.items()
} | {name: ("experiment", keys) for name, keys in EXPERIMENTS.items()}


def outcome(run: Path) -> dict[str, object]:
    """Every model, with the milestones, and the results. A milestone's name ends in its time."""
    found: dict[str, object] = {
        str(file.relative_to(run)).split("games-")[0]: file.read_bytes()
        for file in run.rglob("*.safetensors")
    }
    summary = json.loads((run / "summary.json").read_text())
    found["results"] = [summary.get(key) for key in ("status", "diagnosis", "comparisons")]
    found["drafts"] = list(run.rglob("*draft"))
    return found


def is_killed(command: list[str], seconds: float) -> bool:
    try:
        subprocess.run(command, capture_output=True, text=True, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        return True
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{' '.join(command)} failed:\n{error.stderr}") from error
    return False


def check(kind: str, keys: str, wanted: int, rng: random.Random, folder: Path) -> tuple[int, int]:
    """Returns how many kills it made, in how many runs."""
    config = folder / "config.yaml"
    config.write_text(SHARED + keys)
    command = [str(C4LAB), kind, str(config), "--resume", "--out"]
    start = time.monotonic()
    is_killed([*command, str(folder / "whole")], 3600)
    seconds = time.monotonic() - start
    whole = outcome(folder / "whole")
    kills = runs = 0
    while kills < wanted:
        runs += 1
        run = folder / f"broken-{runs}"
        while is_killed([*command, str(run)], rng.uniform(0, seconds / 3)):
            kills += 1
        broken = outcome(run)
        if broken != whole:
            names = [name for name in whole | broken if whole.get(name) != broken.get(name)]
            raise SystemExit(f"A killed run differs from the unbroken one in {names}")
    return kills, runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="at least, over all cases")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    total = 0
    for name, (kind, keys) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            wanted = -(-arguments.kills // len(CASES))
            kills, runs = check(kind, keys, wanted, rng, Path(folder))
        print(f"{name}: {kills} kills in {runs} runs", flush=True)
        total += kills
    print(f"After {total} kills, every run ended with the unbroken run's models and results.")


if __name__ == "__main__":
    main()
