"""The users' networks that speed.py times."""

from collections.abc import Callable

import torch
from torch import nn


def perceptron(*between: Callable[[int], nn.Module], width: int = 128) -> nn.Sequential:
    """Each of `between` makes a layer to go after each hidden product, from its width."""
    layers: list[nn.Module] = [nn.Flatten()]
    for inputs in (84, width):
        layers += [nn.Linear(inputs, width), *(make(width) for make in between)]
    return nn.Sequential(*layers, nn.Linear(width, 7))


def convolutions(channels: int = 32, count: int = 2) -> nn.Module:
    layers: list[nn.Module] = []
    for inputs in [2] + [channels] * (count - 1):
        layers += [nn.Conv2d(inputs, channels, 3, padding=1), nn.BatchNorm2d(channels), nn.ReLU()]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels * 42, 7))


class Transformer(nn.Module):
    """A token for each cell."""

    def __init__(self, width: int = 32, layers: int = 2) -> None:
        super().__init__()
        self.embed, self.head = nn.Linear(2, width), nn.Linear(width, 7)
        self.places = nn.Parameter(0.02 * torch.randn(42, width))
        layer = nn.TransformerEncoderLayer(width, 4, 2 * width, 0, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, layers)

    def forward(self, boards: torch.Tensor) -> torch.Tensor:
        tokens = self.encoder(self.embed(boards.flatten(2).mT) + self.places)
        scores: torch.Tensor = self.head(tokens.mean(1))
        return scores


NETWORKS: dict[str, Callable[[], nn.Module]] = {
    "relu": lambda: perceptron(lambda _: nn.ReLU()),
    "gelu": lambda: perceptron(lambda _: nn.GELU()),
    "layer norm": lambda: perceptron(nn.LayerNorm, lambda _: nn.SiLU()),
    "batch norm": lambda: perceptron(nn.BatchNorm1d, lambda _: nn.Tanh()),
    "wide gelu": lambda: perceptron(lambda _: nn.GELU(), width=512),
    "gelu value": lambda: nn.Sequential(
        perceptron(lambda _: nn.GELU())[:-1], nn.Linear(128, 1), nn.Tanh()
    ),
    "convolutions": convolutions,
    "deep convolutions": lambda: convolutions(64, 4),
    "transformer": Transformer,
}
