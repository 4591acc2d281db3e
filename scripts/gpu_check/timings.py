"""The rows that measure. They fail only if they cannot."""

import time
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from .checks import gpu_preset
from .lab import CORES, Job, Lab

FEW_MISTAKES = 0.01


def speed(lab: Lab) -> None:
    """Times each trainer of the preset `gpu` against two cores."""
    card = lab.train("experiment", "gpu", [*gpu_preset(lab), *lab.on_device]).json()["arms"]
    # On the CPU the two arms train side by side.
    each = max(1, min(2, CORES // 2))
    on_cpu = [*gpu_preset(lab), "device=cpu", f"threads={2 * each}"]
    cpu = lab.train("experiment", "gpu", on_cpu).json()["arms"]
    for name in card:
        fast, slow = (arms[name]["moves"] / arms[name]["train_seconds"] for arms in (card, cpu))
        lab.say(
            f"{name} with {card[name]['backend']}: {fast:,.0f} moves/s, {fast / slow:.1f} times "
            f"the {slow:,.0f} of {'two cores' if each == 2 else 'one core'}"
        )


def sharing(lab: Lab) -> None:
    """Times 8 seeds that share their batches against one alone."""

    def games_and_time(seeds: int) -> tuple[int, float]:
        sets = [*lab.on_device, f"seeds={seeds}", "budget.time=3s", "arms.normal.series.games=2000"]
        if not lab.is_on_a_card:
            sets += [*gpu_preset(lab), "budget.time=0.02s", "genetic.population=4"]
        start = time.monotonic()
        run = lab.train("experiment", "genetic", sets).json()
        arms = [arm for seed in run["seeds"] for arm in seed["arms"].values()]
        return sum(arm["games"] for arm in arms), time.monotonic() - start

    (one, its_time), (eight, their_time) = games_and_time(1), games_and_time(8)
    lab.say(
        f"{eight / one:.1f} times one seed's games, in {their_time / its_time:.1f} times as long"
    )


def profile(lab: Lab) -> None:
    """Lists the kernels that take the most time, for each kind of network."""
    lab.say(lab.python("kernel_times.py").output().rstrip())


def _ladder(lab: Lab, preset: str, sets: list[str], budgets: list[float]) -> Iterator[Job]:
    """A run for each budget, since the learning rate falls over a run's whole budget."""
    return (lab.train("train", preset, [*sets, f"budget.time={each}s"]) for each in budgets)


def _seconds_to_few_mistakes(lab: Lab, where: str, jobs: Iterator[Job]) -> float | None:
    for job in jobs:
        run: Any = job.json()
        player = f"{run['folder']}:search={600 if lab.is_on_a_card else 2}"
        grade = lab.c4lab("grade", player, "--no-habits", "--threads=2").json()
        mistakes = grade["sets"][0]["of_all"]["rate"]
        lab.say(
            f"{where}: {mistakes:.2%} mistakes with a search, after {run['train_seconds']:.1f} s "
            f"and {run['games']:,} games"
        )
        if mistakes <= FEW_MISTAKES:
            return float(run["train_seconds"])
    return None


def td(lab: Lab) -> None:
    """Times `td` to 1% of mistakes, against two cores."""
    on_device = lab.on_device if lab.is_on_a_card else [*lab.on_device, "series.games=32"]
    short, long = [2, 3, 4.5, 7, 10, 15, 25.0], [35, 55, 85, 130.0]
    if not lab.is_on_a_card:
        short, long = [0.1], [0.1]
    on_cpu = _ladder(lab, "strong", ["device=cpu", "threads=2"], long)
    # Some start now, while the card's runs keep two cores. Half of the cores may be hyperthreads.
    on_cpu = chain(list(islice(on_cpu, max(0, (CORES // 2 - 2) // 2))), on_cpu)
    fast = _seconds_to_few_mistakes(lab, lab.device, _ladder(lab, "gpu-strong", on_device, short))
    slow = _seconds_to_few_mistakes(lab, "two cores", on_cpu)
    if fast and slow:
        lab.say(f"1% comes {slow / fast:.1f} times sooner")
    elif fast:
        lab.say(f"1% comes over {long[-1] / fast:.1f} times sooner")
    else:
        lab.say(f"{lab.device} did not reach 1%")
