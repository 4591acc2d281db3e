"""Trains on the device that is given, as a user of Python would who has turned TF32 on."""

import sys

import torch
from torch import nn

import c4lab


def network() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(2, 32, kernel_size=4),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Flatten(),
        nn.Dropout(0.05),
        nn.Linear(32 * 3 * 4, 7),
    )


def check(holds: bool, claim: str) -> bool:
    print(f"{'ok' if holds else 'FAILED'}: {claim}")
    return holds


def main(device: str) -> bool:
    torch.set_float32_matmul_precision("high")
    common = {"device": device, "budget.time": None, "compare.every": "never"}
    sampled = common | {"budget.games": 6000, "learner.moves": "sampled", "series.games": 100}
    own = c4lab.train("normal", settings=sampled, network=network)
    wins = own.diagnosis.beats_random
    few = common | {"budget.games": 400, "genetic.population": 4, "compare.games": 2}
    evolved = c4lab.train("genetic", settings=few | {"budget.games": 1600}, network=network)
    built_in = c4lab.train("normal", settings=few | {"backend": "stacked", "precision": "float32"})
    return all(
        [
            check(
                wins > 0.75,
                f"a module on {own.device}, in {own.precision}, beats random in {wins:.0%}",
            ),
            check(evolved.generations > 0, f"it evolves for {evolved.generations} generations"),
            check(built_in.backend == "stacked", f"a perceptron trains with {built_in.backend}"),
            check(torch.get_float32_matmul_precision() == "high", "TF32 is still on afterwards"),
        ]
    )


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
