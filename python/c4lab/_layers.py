"""A built-in network as a torch.nn.Module. nn/architecture.hpp defines what its layers compute."""

import torch
from torch import Tensor, nn

from . import _core
from ._boards import core


class Patterns(nn.Module):
    """Sums the rows of its weight that a position picks, and those that its mirror image picks."""

    terms: Tensor

    def __init__(self, layer: _core.Layer) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(layer.inputs, layer.outputs // 2))
        self.bias = nn.Parameter(torch.zeros(layer.outputs))
        self.register_buffer("terms", torch.from_numpy(layer.terms()), persistent=False)
        self.ply_start = layer.ply_start()

    def _rows(self, planes: Tensor) -> Tensor:
        """The first player's planes come first here."""
        taken = planes[:, 0] + planes[:, 1]
        height, width = planes.shape[2:]
        columns = torch.arange(width, device=planes.device)
        bits = 2 ** torch.arange(height, device=planes.device)[:, None]
        states = ((planes[:, 0] + taken) * bits).sum(1)
        rows = [self.terms[columns, states].sum(1), self.ply_start + taken.sum((1, 2))[:, None]]
        if planes.shape[1] > 2:
            levels = height + 1
            firsts, seconds = (planes[:, 2:4].cumsum(2) == 0).sum(2).unbind(1)
            place = ((columns * levels + taken.sum(1)) * levels + firsts) * levels + seconds
            rows.append(self.ply_start + height * width + 1 + place)
        return torch.cat(rows, 1)

    def forward(self, planes: Tensor, turn: Tensor) -> Tensor:
        is_seconds = turn > 0
        planes = planes[:, :4].long()
        swapped = planes[:, [1, 0, 3, 2][: planes.shape[1]]]
        planes = torch.where(is_seconds[:, :, None, None], swapped, planes)
        sums = [self.weight[self._rows(side)].sum(1) for side in (planes, planes.flip(3))]
        half = self.weight.shape[1] // 2
        return torch.cat([torch.where(is_seconds, x.roll(half, 1), x) for x in sums], 1) + self.bias


def _module_of(layer: _core.Layer) -> nn.Module:
    if layer.kind() == "patterns":
        return Patterns(layer)
    if layer.kind() == "convolution":
        return nn.Conv2d(layer.inputs, layer.outputs, layer.kernel, padding=layer.kernel // 2)
    return nn.Linear(layer.inputs, layer.outputs)


class Network(nn.Module):
    """From boards of shape (N, 2, 6, 7) to scores, a value, or both."""

    lines: Tensor  # [line, cell]: 1 for the cells of each line that wins

    def __init__(self, architecture: _core.Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        self._encoding, self._connect = architecture.encoding(), core.board[1]
        self._heads = architecture.policy, architecture.value
        self._wiring = [
            (x.name, x.kind(), x.activation(), x.source, x.skip) for x in architecture.layers
        ]
        self.register_buffer("lines", torch.from_numpy(core.lines()), persistent=False)
        for layer in architecture.layers:
            *outer, name = layer.name.split(".")
            holder: nn.Module = self
            for part in outer:
                if not hasattr(holder, part):
                    holder.add_module(part, nn.Module())
                holder = holder.get_submodule(part)
            holder.add_module(name, _module_of(layer))

    def _planes(self, boards: Tensor) -> Tensor:
        planes = boards if self._encoding.startswith("discs") else boards.flip(2)
        if self._encoding != "threats":
            return planes
        empty = 1 - planes.sum(1, keepdim=True)
        ones_short = (planes.flatten(2) @ self.lines.T == self._connect - 1).to(planes.dtype)
        threats = (ones_short @ self.lines).clamp(max=1).reshape(planes.shape) * empty
        return torch.cat([planes, threats, empty * (empty.cumsum(2) == 1)], 1)

    def forward(self, boards: Tensor) -> Tensor | tuple[Tensor, Tensor]:
        planes = self._planes(boards)
        turn = boards.detach().sum((1, 2, 3))[:, None] % 2
        outputs: list[Tensor] = []
        for name, kind, activation, source, skip in self._wiring:
            layer = self.get_submodule(name)
            if source is not None:
                out = layer(outputs[source].flatten(1) if kind == "dense" else outputs[source])
            elif kind == "patterns":
                out = layer(planes, turn)
            elif self._encoding == "discs":
                out = layer(planes.flatten(1) if kind == "dense" else planes)
            elif kind == "dense":
                out = layer(torch.cat([planes.flatten(1), turn], 1))
            else:
                plane = turn[:, :, None, None].expand(-1, 1, *planes.shape[2:])
                out = layer(torch.cat([planes, plane], 1))
            out = out if skip is None else out + outputs[skip]
            outputs.append(out if activation == "none" else getattr(out, activation)())
        policy, value = self._heads
        if value is None:
            return outputs[policy or 0]
        return outputs[value][:, 0] if policy is None else (outputs[policy], outputs[value][:, 0])
