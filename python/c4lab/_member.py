"""One copy of a user's module and its optimiser, as python/binding/networks.cpp drives them."""

import contextlib
import copy
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from . import _core
from ._boards import core
from ._chance import Chance

Floats = NDArray[np.float32]
Weights = dict[str, Floats]
Heads = tuple[torch.Tensor | None, torch.Tensor | None]


def copy_of(module: torch.nn.Module) -> torch.nn.Module:
    """Also of what deepcopy refuses: a weight that a hook works out, or a lazy layer's buffer."""
    stand_ins: dict[int, Any] = {}
    for layer in module.modules():
        for held in (*vars(layer).values(), *layer.buffers(recurse=False)):
            if isinstance(held, torch.nn.UninitializedBuffer):
                stand_ins[id(held)] = torch.nn.UninitializedBuffer()
            elif isinstance(held, torch.Tensor) and not held.is_leaf:
                stand_ins[id(held)] = held.detach().clone()
    return copy.deepcopy(module, stand_ins)


def heads_of(module: torch.nn.Module, planes: torch.Tensor) -> Heads:
    """The scores and the value that it gives, of which it may lack one."""
    boards, columns, returned = len(planes), planes.shape[-1], module(planes)
    parts = list(returned) if isinstance(returned, tuple | list) and returned else [returned]
    shapes = [tuple(p.shape) if torch.is_tensor(p) else type(p).__name__ for p in parts]
    squeezed = [(columns,), ()] if boards == 1 else [None, None]
    has_scores = shapes[0] in ((boards, columns), squeezed[0])
    scores = parts.pop(0).reshape(boards, columns) if has_scores else None
    is_value = shapes[-1] in ((boards,), (boards, 1), squeezed[1])
    value = parts.pop().reshape(boards) if is_value else None
    if parts:
        raise _core.InputError(
            f"for {boards} boards, the network returned {', '.join(map(str, shapes))}. It must "
            f"return scores of shape ({boards}, {columns}), a value of shape ({boards},), or both"
        )
    return scores, value


def refusal_of_boards(module: torch.nn.Module, error: Exception) -> _core.InputError:
    """With the wrapper that it needs, if it reads a third plane."""
    _, rows, columns = core.board_shape
    sides = f"{rows}, {columns}"
    text = f"the network must take float32 boards of shape (N, 2, {sides}), but raised {error!r}"
    with contextlib.suppress(Exception):
        copy_of(module).cpu().float().eval()(torch.zeros(2, 3, rows, columns))
        text += (
            ". It takes three planes. If the third is 1 when the second player is to move, wrap it:"
            "\n    def forward(self, boards):"
            "\n        turn = boards.sum((1, 2, 3), keepdim=True) % 2"
            f"\n        return self.net(torch.cat([boards, turn.expand(-1, 1, {sides})], 1))"
        )
    return _core.InputError(text)


def tensors_of(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    """All that a model file keeps. A frozen parameter counts as a buffer."""
    kept = module.state_dict().keys()
    return {
        ("" if tensor.requires_grad else _core.buffer_prefix) + name: tensor
        for name, tensor in [*module.named_parameters(), *module.named_buffers()]
        if name in kept and tensor.numel()
    }


def as_array(tensor: torch.Tensor) -> Floats:
    return tensor.float().numpy(force=True)


def weights_of(module: torch.nn.Module) -> Weights:
    return {name: as_array(tensor).copy() for name, tensor in tensors_of(module).items()}


class Member:
    """It plays in eval mode, and learns in train mode."""

    def __init__(
        self, model: torch.nn.Module, chance: Chance | None, gpu: int | None, bfloat16: bool
    ):
        self._gpu, self._chance, self._bfloat16 = gpu, chance, bfloat16
        self._device = torch.device("cpu" if gpu is None else f"cuda:{gpu}")
        self._module = copy_of(model).to(self._device).eval()
        self._parameters = {n: x for n, x in tensors_of(self._module).items() if x.requires_grad}
        self._adam = torch.optim.Adam(self._parameters.values(), fused=True)
        self._outputs: Heads = None, None
        # With a gradient each, all parameters take every step, as a checkpoint assumes.
        for parameter in self._parameters.values():
            parameter.grad = torch.zeros_like(parameter)

    def _heads(self, planes: Floats) -> Heads:
        boards = torch.from_numpy(planes)
        if self._gpu is None and not self._bfloat16:
            return heads_of(self._module, boards)
        with torch.autocast(self._device.type, torch.bfloat16, self._bfloat16):
            return heads_of(self._module, boards.to(self._device))

    def play(self, planes: Floats) -> list[Floats | None]:
        with torch.no_grad():
            return [None if head is None else as_array(head) for head in self._heads(planes)]

    def forward(self, planes: Floats, seed: int) -> list[Floats | None]:
        self._module.train()
        if len(planes) == 1:  # one board has no spread to normalise by
            for layer in self._module.modules():
                if isinstance(layer, torch.nn.modules.batchnorm._BatchNorm):
                    layer.eval()
        try:
            with self._chance.seeded(seed, self._gpu) if self._chance else contextlib.nullcontext():
                self._outputs = self._heads(planes)
        finally:
            self._module.eval()
        return [None if head is None else as_array(head) for head in self._outputs]

    def backward(self, *gradients: Floats) -> None:
        """Those of the loss, by the scores and by the value that `forward` gave."""
        pairs = zip(self._outputs, map(torch.from_numpy, gradients), strict=True)
        used = {head: by.to(head) for head, by in pairs if head is not None and head.requires_grad}
        self._outputs = None, None
        torch.autograd.backward(list(used), list(used.values()))

    def clear_gradients(self) -> None:
        self._adam.zero_grad(set_to_none=False)

    def gradients(self) -> Weights:
        return {
            name: as_array(x.grad) for name, x in self._parameters.items() if x.grad is not None
        }

    def update(self, rate: float, beta1: float, beta2: float, epsilon: float) -> None:
        self._adam.param_groups[0].update(lr=rate, betas=(beta1, beta2), eps=epsilon)
        self._adam.step()

    def save(self) -> tuple[Weights, ...]:
        """The weights, and both of Adam's moments, which are zero for a buffer."""
        tensors = tensors_of(self._module)  # a module may have replaced a buffer

        def moments(key: str) -> Weights:
            return {
                name: as_array(self._adam.state[x][key] if x.requires_grad else torch.zeros_like(x))
                for name, x in tensors.items()
            }

        return weights_of(self._module), moments("exp_avg"), moments("exp_avg_sq")

    def load(self, weights: Weights, steps: int, first: Weights, second: Weights) -> None:
        with torch.no_grad():
            for name, tensor in tensors_of(self._module).items():
                tensor.copy_(torch.from_numpy(weights[name]))
        for name, parameter in self._parameters.items():
            self._adam.state[parameter] = {"step": torch.tensor(float(steps), device=self._device)}
            for key, saved in (("exp_avg", first), ("exp_avg_sq", second)):
                moment = self._adam.state[parameter][key] = torch.zeros_like(parameter)
                if steps:
                    moment.copy_(torch.from_numpy(saved[name]))
