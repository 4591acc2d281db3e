"""Measures what docs/python.md says of speed. Run it with scripts/python, on an idle machine.

The baseline is the PyTorch script of scripts/figures/training_speed.py. Its `train_on_games`
trains any network from 85 inputs. All take turns on one thread, and each figure is a median.
"""

import argparse
import functools
import runpy
import statistics
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from speed_networks import NETWORKS
from torch import nn

import c4lab


class OnTheBaselinesInputs(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: torch.Tensor) -> Any:
        return self.network(inputs[:, :84].reshape(-1, 2, 6, 7))


def last_move_rule(games: c4lab.Games) -> np.ndarray:
    moves_left = games.lengths[:, None] - 1 - np.arange(42)
    is_earlier = (games.results > 0) & (moves_left > 0)
    draws = np.where(is_earlier, games.rng.random(is_earlier.shape), 2)
    is_picked = is_earlier & (draws <= np.partition(draws, 4)[:, 4:5])
    return np.asarray(games.results * (is_picked | (moves_left <= 1)))


def train(settings: dict[str, Any], **functions: Any) -> c4lab.Run:
    usual = {"threads": 1, "budget.time": None, "compare.every": "never", "learner.explore": 0.1}
    with tempfile.TemporaryDirectory() as folder:
        return c4lab.train("normal", folder, usual | settings, progress=False, **functions)


def own_speed(seconds: float, network: Callable[[], nn.Module], backend: str) -> float:
    settings = {"budget.cpu": f"{seconds}s", "learner.rate": 0.001, "backend": backend}
    run = train(settings | {"compare.games": 2}, network=network)
    return float(run.moves / run.cpu_seconds)


def baseline_speed(
    baseline: dict[str, Any], make: Callable[[], nn.Module], seconds: float
) -> float:
    network = OnTheBaselinesInputs(make())
    optimiser = torch.optim.Adam(network.parameters(), lr=1e-3, fused=True)
    rng, moves, start = np.random.default_rng(1), 0, time.process_time()
    while time.process_time() - start < seconds:
        moves += baseline["train_on_games"](network, optimiser, 100, rng)
    return moves / (time.process_time() - start)


def environment_speed(games: int) -> float:
    """Only its steps are timed, and not the choice of their random moves."""
    environment, rng, seconds = c4lab.Environment(games), np.random.default_rng(1), 0.0
    seen, steps = environment.reset(), 4_000_000 // games
    for _ in range(steps):
        actions = (rng.random((games, 7)) + seen["action_mask"]).argmax(axis=1)
        start = time.perf_counter()
        seen, _, _ = environment.step(actions)
        seconds += time.perf_counter() - start
    return games * steps / seconds


def report(name: str, ours: Callable[[], float], theirs: Callable[[], float], turns: int) -> None:
    pairs = [(ours(), theirs()) for _ in range(turns)]
    ratios = sorted(one / other for one, other in pairs)
    one, other = (statistics.median(side) for side in zip(*pairs, strict=True))
    spread = f"{statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"{name}: {one:,.0f} against {other:,.0f} moves a second, {spread}", flush=True)


def compare_rules(seeds: int) -> None:
    costs, ratings = [], []
    for seed in range(1, seeds + 1):
        settings = {"budget.games": 200_000, "seed": seed}
        runs = train(settings, reward=last_move_rule), train(settings)
        own, built_in = (run.cpu_seconds / run.moves for run in runs)
        costs.append(own / built_in)
        ratings.append([run.diagnosis.rating for run in runs])
    print(
        f"reward: a move costs {np.median(costs):.2f} times ({min(costs):.2f} to {max(costs):.2f})"
    )
    means, errors = np.mean(ratings, 0), np.std(ratings, 0, ddof=1) / seeds**0.5
    print(f"mean ratings, own and built in: {means.round()}, with standard errors {errors.round()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", help="the PyTorch script")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    baseline, seconds, turns = (
        runpy.run_path(arguments.baseline),
        arguments.seconds,
        arguments.turns,
    )
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    for name, backend in [
        ("relu", "auto"),
        ("gelu", "auto"),
        ("gelu", "torch"),
        ("convolutions", "auto"),
        ("transformer", "auto"),
    ]:
        report(
            f"{name}, backend {backend}",
            functools.partial(own_speed, seconds, NETWORKS[name], backend),
            functools.partial(baseline_speed, baseline, NETWORKS[name], seconds),
            turns,
        )
    compare_rules(2 * turns)
    for games in (256, 4096):
        speed = statistics.median(environment_speed(games) for _ in range(turns))
        print(f"an environment of {games} games: {speed:,.0f} moves a second")


if __name__ == "__main__":
    main()
