from __future__ import annotations

# ONNX's operators in NumPy. Each takes a node's inputs, and then its attributes by name.
import base64
import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Array = Any  # Kaggle's NumPy may be too old for its own types
TYPES = {1: "f4", 2: "u1", 3: "i1", 5: "i2", 6: "i4", 7: "i8", 9: "?", 10: "f2", 11: "f8"}


def tensor(entry: dict[str, Any]) -> Array:
    kind = TYPES[entry["type"]]
    if "numbers" in entry:
        return np.array(entry["numbers"]).astype(kind).reshape(entry["shape"])
    return np.frombuffer(base64.b64decode(entry["bytes"]), kind).reshape(entry["shape"])


def constant(**given: Any) -> Array:
    [(key, value)] = given.items()
    return value if key == "value" else np.array(value, "f4" if "float" in key else "i8")


def gemm(a: Array, b: Array, c: Array = None, **given: float) -> Array:
    product = (a.T if given.get("transA") else a) @ (b.T if given.get("transB") else b)
    product *= given.get("alpha", 1)
    return product if c is None else product + given.get("beta", 1) * c


def windows(x: Array, kernel: Sequence[int], fill: float, given: dict[str, Any]) -> Array:
    """[batch, channel, place..., window...], for a convolution or a pooling."""
    axes = len(kernel)
    strides, dilations = given.get("strides", [1] * axes), given.get("dilations", [1] * axes)
    pads, mode = given.get("pads", [0] * 2 * axes), given.get("auto_pad", "")
    spans = [(kernel[i] - 1) * dilations[i] + 1 for i in range(axes)]
    margins = [(0, 0), (0, 0)]
    for i, size in enumerate(x.shape[2:]):
        before, after = pads[i], pads[i + axes]
        if mode.startswith("SAME"):
            total = max(0, (size - 1) // strides[i] * strides[i] + spans[i] - size)
            before = (total + (mode == "SAME_LOWER")) // 2
            after = total - before
        elif given.get("ceil_mode"):
            after += -(size + before + after - spans[i]) % strides[i]
        margins.append((before, after))
    padded = np.pad(x, margins, constant_values=fill)
    view: Array = np.lib.stride_tricks.sliding_window_view(padded, spans, tuple(range(2, 2 + axes)))
    return view[(..., *(slice(None, None, step) for step in [*strides, *dilations]))]


def by_channel(values: Array, like: Array) -> Array:
    return values.reshape(-1, *[1] * (like.ndim - 2))


def convolve(x: Array, weight: Array, bias: Array = None, group: int = 1, **given: Any) -> Array:
    seen = np.moveaxis(windows(x, weight.shape[2:], 0, given), 1, x.ndim - 1)
    rows = seen.reshape(-1, group, weight[0].size).transpose(1, 0, 2)
    sums = rows @ weight.reshape(group, -1, weight[0].size).transpose(0, 2, 1)
    out = np.moveaxis(sums.transpose(1, 0, 2).reshape(*seen.shape[: x.ndim - 1], -1), -1, 1)
    return out if bias is None else out + by_channel(bias, x)


def pool(reduce: Callable[..., Array], x: Array, **given: Any) -> Array:
    kernel = given["kernel_shape"]
    seen = windows(x, kernel, 0 if given.get("count_include_pad") else np.nan, given)
    return reduce(seen, axis=tuple(range(-len(kernel), 0)))


def normalised(x: Array, first_axis: int, epsilon: float) -> Array:
    axes = tuple(range(first_axis % x.ndim, x.ndim))
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + epsilon)


def batch_norm(x: Array, *rows: Array, epsilon: float = 1e-5, **_: Any) -> Array:
    scale, shift, mean, variance = (by_channel(row, x) for row in rows)
    return (x - mean) * (scale / np.sqrt(variance + epsilon)) + shift


def reduction(function: Callable[..., Array]) -> Callable[..., Array]:
    def reduce(x: Array, axes: Array = (), keepdims: int = 1, **_: Any) -> Array:
        return function(x, axis=tuple(axes) or None, keepdims=bool(keepdims))

    return reduce


def cut(x: Array, starts: Array, ends: Array, axes: Array = None, steps: Array = None) -> Array:
    index = [slice(None)] * x.ndim
    for i, axis in enumerate(range(len(starts)) if axes is None else axes):
        index[axis] = slice(int(starts[i]), int(ends[i]), 1 if steps is None else int(steps[i]))
    return x[tuple(index)]


def split(x: Array, split: Array = None, axis: int = 0, num_outputs: int = 2) -> list[Array]:
    sizes = [math.ceil(x.shape[axis] / num_outputs)] * num_outputs if split is None else split
    return np.split(x, np.cumsum(sizes)[:-1], axis)


def split_to_sequence(x: Array, sizes: Array = 1, axis: int = 0, keepdims: int = 1) -> Array:
    cuts = np.cumsum(sizes)[:-1] if np.ndim(sizes) else np.arange(sizes, x.shape[axis], sizes)
    return tuple(part if keepdims else part.squeeze(axis) for part in np.split(x, cuts, axis))


def pad(x: Array, pads: Array, value: Array = None, mode: str = "constant") -> Array:
    fill: Any = {"constant_values": 0 if value is None else value} if mode == "constant" else {}
    return np.pad(x, np.reshape(pads, (2, -1)).T, mode, **fill)  # type: ignore[call-overload]


def log_softmax(x: Array, axis: int = -1) -> Array:
    shifted = x - x.max(axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis, keepdims=True))


def erf(x: Array) -> Array:
    """Formula 7.1.26 of Abramowitz and Stegun, which is as exact as float32."""
    terms = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592, 0]
    tail = np.polyval(terms, 1 / (1 + 0.3275911 * abs(x))) * np.exp(-x * x)
    return (np.sign(x) * (1 - tail)).astype(x.dtype)


def gelu(x: Array, approximate: str = "none") -> Array:
    if approximate == "tanh":
        return x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
    return x * (1 + erf(x / math.sqrt(2))) / 2


def elu(x: Array, alpha: float = 1) -> Array:
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


def one_hot(indices: Array, depth: Array, values: Array, axis: int = -1) -> Array:
    return np.moveaxis(values[np.eye(int(depth.item()), dtype=int)[indices.astype(int)]], -1, axis)


def fold(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda *inputs: functools.reduce(function, inputs)


# c4lab looks here for a network's operators before it exports an agent.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": np.abs,
    "Add": np.add,
    "And": np.logical_and,
    "AveragePool": functools.partial(pool, np.nanmean),
    "BatchNormalization": batch_norm,
    "Cast": lambda x, to, **_: x.astype(TYPES[to]),
    "CastLike": lambda x, like, **_: x.astype(like.dtype),
    "Clip": lambda x, min=None, max=None: np.clip(x, min, np.inf if max is None else max),
    "Concat": lambda *inputs, axis: np.concatenate(inputs, axis),
    "Constant": constant,
    "ConstantOfShape": lambda shape, value=None: np.full(shape, 0.0 if value is None else value),
    "Conv": convolve,
    "Cos": np.cos,
    "CumSum": lambda x, axis: np.cumsum(x, int(axis.item())),
    "Div": lambda a, b: (a / b).astype(a.dtype),
    "Einsum": lambda *inputs, equation: np.einsum(equation, *inputs),
    "Elu": elu,
    "Equal": np.equal,
    "Erf": erf,
    "Exp": np.exp,
    "Expand": lambda x, shape: x * np.ones(shape, x.dtype),
    "Flatten": lambda x, axis=1: x.reshape(int(np.prod(x.shape[:axis])), -1),
    "Floor": np.floor,
    "Gather": lambda x, indices, axis=0: np.take(x, indices, axis),
    "GatherElements": lambda x, indices, axis=0: np.take_along_axis(x, indices, axis),
    "GatherND": lambda x, indices, **_: x[tuple(np.moveaxis(indices, -1, 0))],
    "Gelu": gelu,
    "Gemm": gemm,
    "GlobalAveragePool": lambda x: x.mean(tuple(range(2, x.ndim)), keepdims=True),
    "GlobalMaxPool": lambda x: x.max(tuple(range(2, x.ndim)), keepdims=True),
    "Greater": np.greater,
    "GreaterOrEqual": np.greater_equal,
    "HardSigmoid": lambda x, alpha=0.2, beta=0.5: np.clip(alpha * x + beta, 0, 1),
    "HardSwish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "Identity": lambda x: x,
    "InstanceNormalization": lambda x, scale, shift, epsilon=1e-5: (
        normalised(x, 2, epsilon) * by_channel(scale, x) + by_channel(shift, x)
    ),
    "LayerNormalization": lambda x, scale, shift=0, axis=-1, epsilon=1e-5, **_: (
        normalised(x, axis, epsilon) * scale + shift
    ),
    "LeakyRelu": lambda x, alpha=0.01: np.where(x > 0, x, alpha * x),
    "Less": np.less,
    "LessOrEqual": np.less_equal,
    "Log": np.log,
    "LogSoftmax": log_softmax,
    "MatMul": np.matmul,
    "Max": fold(np.maximum),
    "MaxPool": functools.partial(pool, np.nanmax),
    "Min": fold(np.minimum),
    "Mod": lambda a, b, fmod=0: np.fmod(a, b) if fmod else np.mod(a, b),
    "Mul": np.multiply,
    "Neg": np.negative,
    "Not": np.logical_not,
    "OneHot": one_hot,
    "Or": np.logical_or,
    "PRelu": lambda x, slope: np.where(x > 0, x, slope * x),
    "Pad": pad,
    "Pow": lambda x, power: np.power(x, power).astype(x.dtype),
    "Range": np.arange,
    "Reciprocal": np.reciprocal,
    "ReduceL2": reduction(lambda x, **over: np.sqrt(np.sum(x * x, **over))),
    "ReduceMax": reduction(np.max),
    "ReduceMean": reduction(np.mean),
    "ReduceMin": reduction(np.min),
    "ReduceProd": reduction(np.prod),
    "ReduceSum": reduction(np.sum),
    "Relu": lambda x: np.maximum(x, 0),
    "Reshape": lambda x, shape, **_: x.reshape([n or x.shape[i] for i, n in enumerate(shape)]),
    "Selu": lambda x, alpha=1.6732632, gamma=1.050701: gamma * elu(x, alpha),
    "SequenceAt": lambda sequence, place: sequence[int(place)],
    "Shape": lambda x, start=0, end=None: np.array(x.shape[start:end], np.int64),
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "Sign": np.sign,
    "Sin": np.sin,
    "Slice": cut,
    "Softmax": lambda x, axis=-1: np.exp(log_softmax(x, axis)),
    "Softplus": lambda x: np.logaddexp(x, 0),
    "Split": split,
    "SplitToSequence": split_to_sequence,
    "Sqrt": np.sqrt,
    "Squeeze": lambda x, axes=(): np.squeeze(x, tuple(axes) or None),
    "Sub": np.subtract,
    "Sum": fold(np.add),
    "Tanh": np.tanh,
    "Tile": np.tile,
    "Transpose": lambda x, perm=None: np.transpose(x, perm),
    "Unsqueeze": lambda x, axes: np.expand_dims(x, tuple(np.ravel(axes))),
    "Where": np.where,
}


class Graph:
    """From `board` to `scores`, `value` or both."""

    def __init__(self, description: dict[str, Any]) -> None:
        self.takes_batches = description["takes_batches"]
        self.constants = {name: tensor(entry) for name, entry in description["constants"].items()}
        self.constants[""] = None  # an input that is left out
        self.nodes = []
        for operator, inputs, outputs, given in description["nodes"]:
            attributes = {key: tensor(v) if isinstance(v, dict) else v for key, v in given.items()}
            self.nodes.append(
                (functools.partial(OPERATORS[operator], **attributes), inputs, outputs)
            )

    def run(self, planes: Array) -> dict[str, Array]:
        if len(planes) > 1 and not self.takes_batches:
            parts = [self.run(board[None]) for board in planes]
            return {head: np.concatenate([part[head] for part in parts]) for head in parts[0]}
        values = {**self.constants, "board": planes}
        for operator, inputs, outputs in self.nodes:
            result = operator(*[values[name] for name in inputs])
            for i, part in enumerate(result if isinstance(result, list) else [result]):
                values[outputs[i]] = part
        return {head: values[head] for head in ("scores", "value") if head in values}
