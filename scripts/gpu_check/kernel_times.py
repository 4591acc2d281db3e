"""Profiles a few rounds of each kind of network on the device that is given."""

import sys
from typing import Any

from torch._C._profiler import _ExperimentalConfig
from torch.profiler import ProfilerActivity, profile

import c4lab

PERCEPTRON = {"network.inputs": "threats", "network.hidden": [256, 256]}
# A preset, its changes, and the games of one series and of one round.
WORKLOADS: dict[str, tuple[str, dict[str, Any], int, int]] = {
    "normal": ("normal", PERCEPTRON, 20_000, 20_000),
    "genetic": ("genetic", PERCEPTRON | {"genetic.population": 40}, 1000, 20_000),
    "td": ("gpu-strong", {}, 4096, 4096),
    "residual": ("genetic", {"network.kind": "residual", "genetic.population": 8}, 250, 1000),
}


def show(name: str, device: str) -> None:
    preset, changes, series, round_games = WORKLOADS[name]
    is_card = device != "cpu"
    shrink, rounds = (1, 20) if is_card else (250, 1)
    settings = changes | {"device": device, "backend": "stacked", "series.games": series // shrink}
    settings |= {"budget.time": None, "compare.every": "never", "compare.games": 2}
    if is_card:  # the libraries start, and the kernels are checked
        c4lab.train(preset, settings=settings | {"budget.games": 1}, progress=False)
    with profile(
        activities=[ProfilerActivity.CUDA if is_card else ProfilerActivity.CPU],
        experimental_config=None if is_card else _ExperimentalConfig(profile_all_threads=True),
    ) as profiler:
        settings["budget.games"] = rounds * round_games // shrink
        run = c4lab.train(preset, settings=settings, progress=False)
    times = [
        (each.self_device_time_total if is_card else each.self_cpu_time_total, each.count, each.key)
        for each in profiler.key_averages()
    ]
    total = sum(microseconds for microseconds, _, _ in times)
    if not total:
        sys.exit("the profiler saw no kernel")
    print(
        f"{name}: a round takes {1e3 * run.train_seconds / rounds:.2f} ms, "
        f"and its kernels {total / 1e3 / rounds:.2f}"
    )
    for microseconds, count, kernel in sorted(times, reverse=True)[: 12 if is_card else 3]:
        print(f"{microseconds / total:8.1%} {count / rounds:7.1f} times  {kernel[:90]}")


if __name__ == "__main__":
    for workload in WORKLOADS:
        show(workload, sys.argv[1])
