"""What each of PyTorch's operators means to a program, by its name.

An operator gets its arguments as attributes, under the names of its schema.
"""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ._program import UnsupportedError
from ._steps import Steps

MOVES = {
    *("cat", "clone", "constant_pad_nd", "embedding", "flip", "gather", "im2col", "index"),
    *("index_select", "repeat", "roll", "stack", "rev"),
    *("reflection_pad2d", "replication_pad2d", "tril", "triu"),
}
"""These only move numbers, so they can be applied to tags."""

INDICES = {"index", "indices"}
"""Arguments that say where to, which must be constants."""


def _function(name: str, *numbers: str) -> Callable[[Steps, Any], Tensor]:
    return lambda s, a: s.function(name, a.self, *(getattr(a, number) for number in numbers))


def _pair(name: str) -> Callable[[Steps, Any], Tensor]:
    return lambda s, a: s.pair(name, a.self, s.scaled(a.other, getattr(a, "alpha", 1)))


def _divided(s: Steps, a: Any) -> Tensor:
    quotient, rounding = s.pair("div", a.self, a.other), getattr(a, "rounding_mode", None)
    if rounding == "trunc":
        return s.converted(quotient, torch.float32, torch.int64)
    return s.function("floor", quotient) if rounding else quotient


def _floor_divided(s: Steps, a: Any) -> Tensor:
    return s.function("floor", s.pair("div", a.self, a.other))


def _clamped(s: Steps, x: Tensor, low: Any, high: Any) -> Tensor:
    if isinstance(low, Tensor) or isinstance(high, Tensor):
        raise UnsupportedError("it clamps to a tensor")
    return s.function(
        "clamp", x, -math.inf if low is None else low, math.inf if high is None else high
    )


def _power(s: Steps, a: Any) -> Tensor:
    if isinstance(a.exponent, Tensor):
        raise UnsupportedError("it has a tensor as an exponent")
    return s.power(a.self, a.exponent)


def _largest(s: Steps, a: Any) -> Tensor:
    if hasattr(a, "other"):
        return s.reduced("amax", torch.stack(s.broadcast(a.self, a.other), -1), -1)
    return s.reduced("amax", a.self, getattr(a, "dim", None))


def _mean(s: Steps, a: Any) -> Tensor:
    sums = s.reduced("sum", a.self, getattr(a, "dim", None))
    return s.pair("mul", sums, sums.numel() / a.self.numel())


def _affine(s: Steps, a: Any) -> Tensor:
    if a.alpha == a.beta == 1 and a.self.shape == a.mat2.shape[1:]:
        return s.product(a.mat1, a.mat2, a.self)
    return s.pair("add", s.scaled(s.product(a.mat1, a.mat2), a.alpha), s.scaled(a.self, a.beta))


def _convolution(s: Steps, a: Any) -> Tensor:
    if a.transposed or a.input.dim() > 4:
        raise UnsupportedError("it has a transposed convolution, or one in three dimensions")
    x, weight = a.input, a.weight
    window = {"stride": a.stride, "padding": a.padding, "dilation": a.dilation}
    if x.dim() == 3:
        x, weight = x[:, :, None], weight[:, :, None]
        window = {name: [int(name != "padding"), *sizes] for name, sizes in window.items()}
    window = {name: [*sizes, *sizes][:2] for name, sizes in window.items()}
    if a.groups == len(weight) == x.shape[1] > 1:
        windows = s.windows(x, weight.shape[2:], **window).permute(0, 3, 2, 1)
        terms = s.pair("mul", windows, weight.flatten(1).T, keeps_order=True)
        sums = s.reduced("sum", terms, 2).reshape(len(x), -1, len(weight))
        return (sums if a.bias is None else s.pair("add", sums, a.bias)).mT
    biases = [None] * a.groups if a.bias is None else a.bias.chunk(a.groups)
    groups = zip(x.chunk(a.groups, 1), weight.chunk(a.groups), biases, strict=True)
    return torch.cat([s.convolution(*group, **window) for group in groups], 1)


def _pooled(s: Steps, a: Any, name: str, beyond: float) -> Tensor:
    up, across = [*a.padding, *a.padding][:2]
    padded = functional.pad(a.self, (across, across, up, up), value=int(s.constant(beyond)))
    size, stride = ([*x, *x][:2] for x in (a.kernel_size, a.stride or a.kernel_size))
    dilation = [*getattr(a, "dilation", [1])] * 2
    return s.reduced(name, s.windows(padded, size, stride=stride, dilation=dilation[:2]), 2)


def _average_pooled(s: Steps, a: Any) -> Tensor:
    taps = math.prod([*a.kernel_size, *a.kernel_size][:2])
    return s.pair("mul", _pooled(s, a, "sum", 0), 1 / taps)


def _group_norm(s: Steps, a: Any) -> Tensor:
    groups = a.input.reshape(a.N, a.group, -1)
    out = s.layer_norm(groups, 1, None, None, a.eps).reshape(a.N, a.C, -1).mT
    out = out if a.weight is None else s.pair("mul", out, a.weight, keeps_order=True)
    return (out if a.bias is None else s.pair("add", out, a.bias)).mT


def _gelu(s: Steps, a: Any) -> Tensor:
    return s.function("gelu" if a.approximate == "none" else "gelu_tanh", a.self)


def _softplus(s: Steps, a: Any) -> Tensor:
    if a.threshold < 15:  # from there on, floats cannot tell it from the straight line
        raise UnsupportedError("its softplus has a low threshold")
    scaled = s.tags_of(s.scaled(a.self, a.beta))
    return s.tags_of(s.scaled(s.function("softplus", scaled), 1 / a.beta))


RULES: dict[str, Callable[[Steps, Any], Tensor]] = {
    **{name: _function(name) for name in ("relu", "tanh", "sigmoid", "silu", "mish", "hardswish")},
    **{
        name: _function(name)
        for name in ("abs", "exp", "log", "sqrt", "erf", "sin", "cos", "floor")
    },
    **{name: _pair(name) for name in ("add", "sub", "mul", "gt", "lt", "eq")},
    "leaky_relu": _function("leaky_relu", "negative_slope"),
    "elu": _function("elu", "alpha", "scale", "input_scale"),
    "celu": lambda s, a: s.function("elu", a.self, a.alpha, 1, 1 / a.alpha),
    "gelu": _gelu,
    "softplus": _softplus,
    "_prelu_kernel": lambda s, a: s.pair("prelu", a.self, a.weight),
    "hardtanh": _function("clamp", "min_val", "max_val"),
    "clamp": lambda s, a: _clamped(s, a.self, a.min, a.max),
    "clamp_min": lambda s, a: _clamped(s, a.self, a.min, None),
    "clamp_max": lambda s, a: _clamped(s, a.self, None, a.max),
    "sign": lambda s, a: s.pair("sub", s.pair("gt", a.self, 0), s.pair("lt", a.self, 0)),
    "neg": lambda s, a: s.pair("mul", a.self, -1),
    "rsub": lambda s, a: s.pair("add", s.pair("mul", a.self, -a.alpha), a.other),
    "div": _divided,
    "floor_divide": _floor_divided,
    "remainder": lambda s, a: s.pair("sub", a.self, s.pair("mul", _floor_divided(s, a), a.other)),
    "pow": _power,
    "reciprocal": lambda s, a: s.power(a.self, -1),
    "rsqrt": lambda s, a: s.power(a.self, -0.5),
    "log1p": lambda s, a: s.function("log", s.pair("add", a.self, 1)),
    "expm1": lambda s, a: s.pair("sub", s.function("exp", a.self), 1),
    "ne": lambda s, a: s.negated(s.pair("eq", a.self, a.other)),
    "ge": lambda s, a: s.negated(s.pair("lt", a.self, a.other)),
    "le": lambda s, a: s.negated(s.pair("gt", a.self, a.other)),
    "logical_not": lambda s, a: s.negated(a.self),
    "where": lambda s, a: s.where(a.condition, a.self, a.other),
    "masked_fill": lambda s, a: s.where(a.mask, a.value, a.self),
    "sum": lambda s, a: s.reduced("sum", a.self, getattr(a, "dim", None)),
    "mean": _mean,
    **dict.fromkeys(("amax", "max", "maximum"), _largest),
    **dict.fromkeys(("_softmax", "_safe_softmax"), lambda s, a: s.softmax(a.self, a.dim)),
    "native_layer_norm": lambda s, a: s.layer_norm(
        a.input, len(a.normalized_shape), a.weight, a.bias, a.eps
    ),
    "native_group_norm": _group_norm,
    "mm": lambda s, a: s.product(a.self, a.mat2),
    "addmm": _affine,
    "bmm": lambda s, a: s.products(a.self, a.mat2),
    "convolution": _convolution,
    "max_pool2d_with_indices": lambda s, a: _pooled(s, a, "amax", -math.inf),
    "avg_pool2d": _average_pooled,
}
"""From tags to the tags of the first result, in any shape. Further results cannot be used."""


def _attention(a: Any) -> Tensor:
    scale = a.query.shape[-1] ** -0.5 if a.scale is None else a.scale
    scores = (a.query * scale) @ a.key.mT
    if a.is_causal:
        scores = scores + torch.full(scores.shape[-2:], -math.inf).triu(1)
    scores = scores if a.attn_mask is None else scores + a.attn_mask
    result: Tensor = scores.softmax(-1) @ a.value
    return result


def _variance(a: Any) -> Tensor:
    dims = getattr(a, "dim", None)
    squares = (a.self - a.self.mean(dims, keepdim=True)).square().sum(dims)
    correction = 1 if a.correction is None else a.correction
    result: Tensor = squares / (a.self.numel() // squares.numel() - correction)
    return result


def _norm(a: Any) -> Tensor:
    if a.ord != 2:
        raise UnsupportedError("it takes a norm other than the Euclidean")
    result: Tensor = a.self.square().sum(a.dim).sqrt()
    return result


def _lstm(a: Any) -> tuple[Tensor, ...]:
    """One layer in one direction, with the time first."""
    gates = a.input @ a.weight0.T + (a.weight2 + a.weight3 if a.has_biases else 0)
    outputs, hidden, cell = [], a.hx_, a.cx_
    for given in gates.unbind()[:: -1 if a.reverse else 1]:
        enter, keep, new, leave = (given + hidden @ a.weight1.T).chunk(4, -1)
        cell = keep.sigmoid() * cell + enter.sigmoid() * new.tanh()
        outputs.append(hidden := leave.sigmoid() * cell.tanh())
    return torch.stack(outputs[:: -1 if a.reverse else 1]), hidden, cell


def _adaptive_max_pooled(a: Any) -> Tensor:
    rows, columns = a.output_size
    result: Tensor = a.self.unflatten(-1, (columns, -1)).unflatten(-3, (rows, -1)).amax((-3, -1))
    return result


def _put(a: Any) -> Tensor:
    """As in `scores[is_full] = -1e9`."""
    mask = a.indices[0]
    if len(a.indices) > 1 or mask.dtype != torch.bool or a.values.numel() > 1 or a.accumulate:
        raise UnsupportedError("it assigns to a list of places")
    return torch.where(mask[(..., *[None] * (a.self.dim() - mask.dim()))], a.values, a.self)


def _truths(x: Any) -> Any:
    if torch.is_tensor(x) and x.dtype != torch.bool:
        raise UnsupportedError("it works on the bits of whole numbers")
    return x * 1.0


COMPOSITES: dict[str, Callable[[Any], Tensor | tuple[Tensor, ...]]] = {
    "_scaled_dot_product_flash_attention_for_cpu": _attention,
    "mkldnn_rnn_layer": _lstm,
    "embedding": lambda a: (a.indices[..., None] == torch.arange(len(a.weight))).float() @ a.weight,
    "var": _variance,
    "std": lambda a: _variance(a).sqrt(),
    "linalg_vector_norm": _norm,
    "minimum": lambda a: -torch.maximum(-a.self, -a.other),
    **dict.fromkeys(("amin", "min"), lambda a: -(-a.self).amax(getattr(a, "dim", []))),
    "adaptive_max_pool2d": _adaptive_max_pooled,
    "index_put": _put,
    "log_sigmoid_forward": lambda a: -functional.softplus(-a.self),
    "bitwise_not": lambda a: _truths(a.self) == 0,
    "bitwise_and": lambda a: _truths(a.self) * _truths(a.other),
    "bitwise_or": lambda a: _truths(a.self) + _truths(a.other) > 0,
    "logical_and": lambda a: a.self.bool() & a.other.bool(),
    "logical_or": lambda a: a.self.bool() | a.other.bool(),
    "any": lambda a: a.self.bool().float().sum(getattr(a, "dim", None)) > 0,
}
"""The same from real tensors, by other operators. PyTorch's own decompositions cover more."""
