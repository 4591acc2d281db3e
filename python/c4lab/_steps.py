"""The steps for each of PyTorch's basic operators. All tensors here are tags; see _program.py."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from . import _core
from ._boards import core
from ._program import Builder, Source, Step, UnsupportedError, is_shared, with_positions

_TURNED = {"add": "add", "mul": "mul", "eq": "eq", "gt": "lt", "lt": "gt"}


class Steps(Builder):
    def board(self) -> Tensor:
        width = math.prod(core.board_shape)
        self._board_start = self.add(Step("board_inputs", [], width, [_core.discs_encoding]))
        return self.for_each_position(self._board_start, width)

    def head(self, tags: Tensor) -> Source:
        rows = self.rows(tags.reshape(self.positions, -1))
        return self.source(rows.places[0])

    def chance(self, like: Tensor, share: float) -> Tensor:
        """A draw for each of its numbers."""
        if is_shared(like):
            raise UnsupportedError("it draws random numbers for a whole batch")
        rows = self.rows(like.reshape(-1, 1))
        start = self.add(Step("chance", [], rows.count, [], [share, 1, 0]))
        return rows.tags(start, 1).reshape(like.shape)

    def function(self, name: str, x: Tensor, *numbers: float) -> Tensor:
        rows = self.rows(x.reshape(-1, 1))
        step = Step(name, [self.source(rows.places[0])], rows.count, [], list(map(float, numbers)))
        return rows.tags(self.add(step), 1).reshape(x.shape)

    def pair(
        self, name: str, one: Tensor | float, other: Tensor | float, keeps_order: bool = False
    ) -> Tensor:
        x, y = self.broadcast(one, other)
        if name in _TURNED and (is_shared(x), -len(np.unique(x))) > (
            is_shared(y),
            -len(np.unique(y)),
        ):
            name, x, y = _TURNED[name], y, x
        rows = self.rows(x.reshape(-1, 1), y.reshape(-1, 1), keeps_order=keeps_order)
        xs, ys = (places.reshape(-1) for places in rows.places)
        periods = (n for n in range(1, len(ys) + 1) if len(ys) % n == 0)
        period = next(n for n in periods if (ys.reshape(-1, n) == ys[:n]).all())
        inputs = [self.source(xs), self.source(ys[:period], may_be_array=True)]
        return rows.tags(self.add(Step(name, inputs, rows.count)), 1).reshape(x.shape)

    def tags_of(self, x: Tensor | float) -> Tensor:
        return x if isinstance(x, Tensor) else self.constant(x)

    def broadcast(self, one: Tensor | float, other: Tensor | float) -> tuple[Tensor, Tensor]:
        x, y = self.tags_of(one), self.tags_of(other)
        shape = np.broadcast_shapes(x.shape, y.shape)
        return x.expand(shape), y.expand(shape)

    def negated(self, holds: Tensor) -> Tensor:
        return self.pair("eq", holds, 0)

    def where(self, holds: Tensor, x: Tensor | float, y: Tensor | float) -> Tensor:
        return self.pair(
            "add", self.pair("keep", x, holds), self.pair("keep", y, self.negated(holds))
        )

    def scaled(self, x: Tensor | float, factor: float) -> Tensor | float:
        return x if factor == 1 else self.pair("mul", x, factor)

    def power(self, x: Tensor, exponent: float) -> Tensor:
        if exponent < 0:
            return self.pair("div", 1, self.power(x, -exponent))
        if exponent == 0.5:
            return self.function("sqrt", x)
        if exponent not in range(1, 9):
            return self.function("exp", self.pair("mul", self.function("log", x), exponent))
        return x if exponent == 1 else self.pair("mul", x, self.power(x, exponent - 1))

    def converted(self, x: Tensor, old: torch.dtype, new: torch.dtype) -> Tensor:
        """Truth values and whole numbers are kept as floats."""
        if new == old or old == torch.bool or new == torch.float32:
            return x
        if new == torch.bool:
            return self.negated(self.negated(x))
        if new.is_floating_point or new.is_complex:
            raise UnsupportedError(f"it computes in {new}")
        if not old.is_floating_point:
            return x
        down = self.function("floor", self.function("abs", x))
        return self.where(self.pair("lt", x, 0), self.pair("mul", down, -1), down)

    def reduced(self, name: str, x: Tensor, dims: Any) -> Tensor:
        """Over these dimensions, or over all if there are none."""
        matrix, _ = self._in_rows(x, dims)
        rows = self.rows(matrix)
        places = rows.places[0]
        interleaves = rows.count > 1 and places[1, 0] == places[0, 0] + 1
        source = self.source(places.T if interleaves else places)
        step = Step(name, [source], rows.count, [matrix.shape[1], int(interleaves)])
        return rows.tags(self.add(step), 1)

    def softmax(self, x: Tensor, dim: int) -> Tensor:
        turned = x.movedim(dim, -1)
        rows = self.rows(turned.reshape(-1, turned.shape[-1]))
        places = rows.places[0]
        start = self.add(Step("softmax", [self.source(places)], places.size, [places.shape[1]]))
        return rows.tags(start, places.shape[1]).reshape(turned.shape).movedim(-1, dim)

    def layer_norm(
        self, x: Tensor, dims: int, gain: Tensor | None, bias: Tensor | None, epsilon: float
    ) -> Tensor:
        """Over the last dimensions."""
        matrix, order = self._in_rows(x, range(-dims, 0))
        rows, length = self.rows(matrix), len(order)
        arrays = [self._vector(gain, order, 1), self._vector(bias, order, 0)]
        step = Step("layer_norm", [self.source(rows.places[0]), *arrays], rows.count * length)
        step.numbers = [epsilon]
        return rows.tags(self.add(step), length)[:, order.argsort()].reshape(x.shape)

    def batch_norm(
        self, x: Tensor, arrays: Sequence[Tensor | None], learns: bool, *numbers: float
    ) -> Tensor:
        """`arrays` are the running mean, variance and count, the gain and the bias."""
        turned = x.movedim(1, -1)
        rows = self.rows(turned.reshape(-1, x.shape[1]))
        if learns and (is_shared(x) or arrays[0] is None or arrays[2] is None):
            raise UnsupportedError("its batch norm is not that of torch.nn")
        order = torch.arange(x.shape[1])
        inputs = [self.source(rows.places[0])]
        inputs += [self._vector(one, order, float(i == 3)) for i, one in enumerate(arrays)]
        name = "batch_norm" if learns else "frozen_batch_norm"
        start = self.add(Step(name, inputs, rows.places[0].size, [], list(numbers)))
        return rows.tags(start, x.shape[1]).reshape(turned.shape).movedim(-1, 1)

    def product(self, x: Tensor, y: Tensor, bias: Tensor | None = None) -> Tensor:
        """Of two matrices, one of which is a weight. A bias is one row."""
        if not is_shared(y) and bias is None:
            if not is_shared(x):
                raise UnsupportedError("it mixes the boards of a batch")
            return self.product(y.T, x.T).T
        # The terms go in the order of the weight if that has its array, and else in that of x.
        settled = self.settled(y[:, 0].numpy())
        is_settled = not np.array_equal(settled, y[:, 0].numpy())
        order = torch.from_numpy((settled if is_settled else x[0].numpy()).argsort(kind="stable"))
        return self._dense(x[:, order], y[order], bias)

    def products(self, x: Tensor, y: Tensor) -> Tensor:
        """Of stacks of matrices."""
        if is_shared(y) and (y == y[:1]).all():
            return self.product(x.flatten(0, 1), y[0])
        rows = self.rows(x.flatten(1), y.flatten(1))
        length = x.shape[1] * y.shape[2]
        inputs = [self.source(places) for places in rows.places]
        step = Step("matrix_products", inputs, rows.count * length, [*x.shape[1:], y.shape[2]])
        return rows.tags(self.add(step), length)

    def convolution(self, x: Tensor, weight: Tensor, bias: Tensor | None, **window: Any) -> Tensor:
        """`window` has the stride, padding and dilation. The result's cells are in a row."""
        count, outputs = len(x), len(weight)
        columns = weight.permute(2, 3, 1, 0).reshape(-1, outputs)
        is_usual = weight.shape[2:] == (3, 3) and all(set(v) == {1} for v in window.values())
        channels_fit = all(map(core.fills_registers, weight.shape[:2]))
        if is_usual and channels_fit and x.shape[2:] == core.board_shape[1:]:
            rows = self.rows(x.permute(0, 2, 3, 1).flatten(1))
            if rows.count == 1:
                inputs = [self.source(rows.places[0]), self.array(columns)]
                inputs.append(self._vector(bias, torch.arange(outputs), 0))
                width = outputs * math.prod(x.shape[2:])
                out = rows.tags(self.add(Step("convolution", inputs, width)), width)
                return out.reshape(count, -1, outputs).mT
        windows = self.windows(x, weight.shape[2:], **window).permute(0, 3, 2, 1)
        out = self._dense(windows.reshape(-1, len(columns)), columns, bias, keeps_order=True)
        return out.reshape(count, -1, outputs).mT

    def windows(self, x: Tensor, size: Sequence[int], **window: Any) -> Tensor:
        """[board, channel, tap, cell]. Beyond the edge are zeros."""
        columns = functional.unfold(x.double(), tuple(size), **window).long()
        return with_positions(columns).reshape(*x.shape[:2], math.prod(size), -1)

    def _dense(
        self, x: Tensor, weight: Tensor, bias: Tensor | None, keeps_order: bool = False
    ) -> Tensor:
        rows, outputs = self.rows(x, keeps_order=keeps_order), weight.shape[1]
        if not is_shared(weight) or (bias is not None and not is_shared(bias)):
            raise UnsupportedError("its weights depend on the board")
        is_narrow = outputs <= core.most_narrow
        arrays = [self.array(weight.T if is_narrow else weight)]
        arrays.append(self._vector(bias, torch.arange(outputs), 0))
        board = self._board_start + np.arange(math.prod(core.board_shape))
        if outputs >= _core.least_input_layer and np.array_equal(rows.places[0], board[None]):
            step = Step("input_layer", arrays, outputs, [_core.discs_encoding])
        else:
            inputs = [self.source(rows.places[0]), *arrays]
            step = Step("narrow_dense" if is_narrow else "dense", inputs, rows.count * outputs)
        return rows.tags(self.add(step), outputs)

    def _vector(self, tags: Tensor | None, order: Tensor, default: float) -> Source:
        if tags is None:
            return self.array(self.constant(default).expand(len(order)))
        return self.array(tags.reshape(-1) if tags.numel() == 1 else tags.reshape(-1)[order])

    def _in_rows(self, x: Tensor, dims: Any) -> tuple[Tensor, Tensor]:
        """A row for each run over these dimensions, in the order of its places; and that order."""
        dims = [dims] if isinstance(dims, int) else list(dims or range(x.dim()))
        turned = x.movedim(dims, list(range(-len(dims), 0)))
        matrix = turned.reshape(-1, math.prod(turned.shape[x.dim() - len(dims) :]))
        order = matrix[0].argsort(stable=True)
        return matrix[:, order], order
