"""Builds a program for the lab's own back end. nn/eigen/operations.hpp says what its steps do.

A tensor of a module is stood in for by its *tags*: whole numbers in the same shape, each of which
says where the program keeps that number, and which position it belongs to. PyTorch reshapes, cuts
and joins tags as it would the tensor, so only arithmetic needs steps.
"""

import bisect
import dataclasses
import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import _core
from ._boards import core

Places = NDArray[np.int64]

# A tag is a position, counted from 1, times _POSITION, plus a place. Position 0 is all of them.
# Places begin with the constants, of which the first is zero. The module's tensors follow.
_POSITION = 2**32
_MOST_CONSTANTS = 2**22
_WIDEST = 2**22


class UnsupportedError(Exception):
    """Its text follows "because"."""


@dataclasses.dataclass
class Array:
    tensor: str
    rows: list[int]
    columns: list[int]
    constants: list[float] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(frozen=True)
class Source:
    index: int
    is_array: bool = False


@dataclasses.dataclass
class Step:
    operation: str
    inputs: list[Source]
    width: int
    sizes: list[int] = dataclasses.field(default_factory=list)
    numbers: list[float] = dataclasses.field(default_factory=list)
    has_relu: bool = False


def is_constant(tags: Tensor) -> bool:
    return bool((tags % _POSITION < _MOST_CONSTANTS).all())


def is_shared(tags: Tensor) -> bool:
    """Whether it is the same for all positions."""
    return bool((tags < _POSITION).all())


def with_positions(tags: Tensor) -> Tensor:
    """Shared numbers that were joined to a position's, as a class token is, become its own too."""
    positions = tags // _POSITION
    for dim in range(tags.dim() if tags.numel() and positions.any() else 0):
        owners = positions.amax(dim, keepdim=True)
        if ((positions == owners) | (positions == 0)).all():
            positions = owners.expand(tags.shape)
    return positions * _POSITION + tags % _POSITION


class Rows:
    """Rows of tags that a step takes one at a time, sorted by their positions.

    Each position must have the same rows. If no row belongs to any, each position computes all.
    """

    def __init__(self, *matrices: Tensor, positions: int, keeps_order: bool = False) -> None:
        both = np.concatenate([matrix.numpy() for matrix in matrices], 1)
        found, places = np.divmod(both, _POSITION)
        self._owners = found.max(1)
        if ((found != 0) & (found != self._owners[:, None])).any():
            raise UnsupportedError("it mixes the boards of a batch")
        if not self._owners.any():
            own, self._ranks = np.unique(places, axis=0, return_inverse=True)
        else:
            # In the order of their places, rows seldom need to be moved.
            keys = np.zeros(len(places)) if keeps_order else places[:, 0]
            order = np.lexsort((keys, self._owners))
            own = places[order[: len(order) // positions]]
            counts = np.bincount(self._owners, minlength=positions + 1)[1:]
            if (counts != len(own)).any() or (places[order] != np.tile(own, (positions, 1))).any():
                raise UnsupportedError("it treats the boards of a batch differently")
            self._ranks = np.argsort(order) % len(own)
        self.count = len(own)
        self.places = np.split(own, np.cumsum([m.shape[1] for m in matrices])[:-1], 1)

    def tags(self, start: int, length: int) -> Tensor:
        """Of a step's output that begins at this place, and has so many numbers for each row."""
        firsts = self._owners * _POSITION + start + self._ranks.reshape(-1) * length
        return torch.from_numpy(firsts[:, None] + np.arange(length))


class Builder:
    """A tensor's numbers are laid out in arrays as its first use wants them."""

    def __init__(self, tensors: dict[str, Tensor], positions: int) -> None:
        self.positions = positions
        self.arrays: list[Array] = []
        self.steps: list[Step] = []
        self._constants = {0.0: 0}
        self._names = list(tensors)
        self._tensor_starts = np.cumsum([0, *(x.numel() for x in tensors.values())])
        self._homes = np.full(self._tensor_starts[-1], -1)  # the place in an array of each number
        self._end = _MOST_CONSTANTS + len(self._homes)
        self._starts: list[int] = []  # of arrays and of steps' outputs
        self._sources: list[Source] = []

    def of_tensor(self, name: str) -> Tensor:
        index = self._names.index(name)
        return torch.arange(*self._tensor_starts[index : index + 2]) + _MOST_CONSTANTS

    def constant(self, values: Tensor | float) -> Tensor:
        numbers = torch.as_tensor(values, dtype=torch.float64).numpy(force=True)
        distinct, inverse = np.unique(numbers, return_inverse=True)
        known = self._constants
        if len(known) + len(distinct) > _MOST_CONSTANTS:
            raise UnsupportedError("it has too many constants")
        tags = np.array([known.setdefault(x, len(known)) for x in distinct.tolist()], np.int64)
        return torch.tensor(tags[inverse]).reshape(numbers.shape)

    def for_each_position(self, start: int, width: int) -> Tensor:
        return (
            torch.arange(1, self.positions + 1)[:, None] * _POSITION + torch.arange(width) + start
        )

    def rows(self, *matrices: Tensor, keeps_order: bool = False) -> Rows:
        return Rows(*matrices, positions=self.positions, keeps_order=keeps_order)

    def add(self, step: Step) -> int:
        """Returns the place of its output. A step that is there already is not repeated."""
        if step.width > _WIDEST:
            raise UnsupportedError("it works out too many numbers for each board")
        if step.operation not in ("chance", "batch_norm") and step in self.steps:
            return self.start_of(Source(self.steps.index(step)))
        self.steps.append(step)
        return self._make_room(Source(len(self.steps) - 1), step.width)

    def start_of(self, source: Source) -> int:
        return self._starts[self._sources.index(source)]

    def settled(self, places: Places) -> Places:
        """Where a tensor's numbers are now, if they have an array."""
        is_raw, raw = self._raw(places)
        found = places.copy()
        found[is_raw] = np.where(self._homes[raw] < 0, places[is_raw], self._homes[raw])
        return found

    def source(self, places: Places, may_be_array: bool = False) -> Source:
        """What holds just these numbers, in this order. If need be, a new step moves them."""
        places = self._housed(places.reshape(-1))
        first = self._source_at(places[0])
        is_whole = np.array_equal(places, self.start_of(first) + np.arange(self._width(first)))
        if is_whole and (may_be_array or not first.is_array):
            return first
        return self._source_at(self.add(self._gather(places)))

    def array(self, tags: Tensor) -> Source:
        """The tags' rows become its columns."""
        places = np.atleast_2d((tags % _POSITION).numpy())
        is_raw, raw = self._raw(places)
        if is_raw.all() and (self._homes[raw] < 0).all() and len(np.unique(raw)) == raw.size:
            self._house(raw.reshape(places.shape))
        elif is_constant(tags):
            return self._source_at(self._add_constants(places))
        source = self.source(places, may_be_array=True)
        if not source.is_array or len(self.arrays[source.index].columns) != len(places):
            raise UnsupportedError("it computes with a weight that is not a parameter as it stands")
        return source

    def house_the_rest(self) -> None:
        self._housed(np.flatnonzero(self._homes < 0) + _MOST_CONSTANTS)

    def _raw(self, places: Places) -> tuple[NDArray[np.bool_], Places]:
        is_raw = (places >= _MOST_CONSTANTS) & (places < _MOST_CONSTANTS + len(self._homes))
        return is_raw, places[is_raw] - _MOST_CONSTANTS

    def _house(self, raw: Places) -> None:
        """Gives numbers an array, with a column for each row of theirs."""
        tensor = int(np.searchsorted(self._tensor_starts, raw[0, 0], "right")) - 1
        rows, columns = raw[0] - raw[0, 0], raw[:, 0] - self._tensor_starts[tensor]
        is_regular = (raw == raw[:, :1] + rows).all()
        start, end = self._tensor_starts[tensor : tensor + 2]
        if is_regular and start <= raw.min() and raw.max() < end:
            array = Array(self._names[tensor], rows.tolist(), columns.tolist())
            self._homes[raw] = self._add_array(array) + np.arange(raw.size).reshape(raw.shape)

    def _housed(self, places: Places) -> Places:
        """All in arrays or outputs, but for zeros among others."""
        _, raw = self._raw(self.settled(places))
        raw = raw[np.sort(np.unique(raw, return_index=True)[1])]
        tensors = np.searchsorted(self._tensor_starts, raw, "right")
        for tensor in np.unique(tensors):
            self._house(raw[None, tensors == tensor])
        places = self.settled(places)
        wanted = places < _MOST_CONSTANTS
        wanted &= (places != 0) | wanted.all()
        if wanted.any():
            places[wanted] = self._add_constants(places[None, wanted]) + np.arange(wanted.sum())
        return places

    def _add_constants(self, places: Places) -> int:
        values = np.array(list(self._constants))[places.reshape(-1)].tolist()
        height = places.shape[1]
        return self._add_array(
            Array("", list(range(height)), list(range(0, places.size, height)), values)
        )

    def _gather(self, places: Places) -> Step:
        starts = np.array(self._starts)
        holders = np.searchsorted(starts, places, "right") - 1
        inputs = [self._sources[i] for i in np.unique(holders[places != 0])]
        offsets = np.zeros(len(starts), np.int64)
        offsets[[self._sources.index(x) for x in inputs]] = np.cumsum(
            [0, *map(self._width, inputs[:-1])]
        )
        goes_on = np.where(places[1:] == 0, places[:-1] == 0, np.diff(places) == 1)
        stretch = math.gcd(len(places), *(np.flatnonzero(~goes_on) + 1).tolist())
        joined = np.where(places == 0, -1, places - starts[holders] + offsets[holders])
        return Step("gather", inputs, len(places), [stretch, *joined[::stretch].tolist()])

    def _add_array(self, array: Array) -> int:
        if array in self.arrays:
            return self.start_of(Source(self.arrays.index(array), True))
        self.arrays.append(array)
        source = Source(len(self.arrays) - 1, True)
        return self._make_room(source, self._width(source))

    def _make_room(self, source: Source, width: int) -> int:
        """With a gap, so that no stretch runs from one into the next."""
        self._starts.append(self._end + 1)
        self._sources.append(source)
        self._end += 1 + width
        if self._end >= _POSITION:
            raise UnsupportedError("it works out too many numbers for each board")
        return self._starts[-1]

    def _source_at(self, place: int) -> Source:
        return self._sources[max(0, bisect.bisect(self._starts, place) - 1)]

    def _width(self, source: Source) -> int:
        if not source.is_array:
            return self.steps[source.index].width
        return len(self.arrays[source.index].rows) * len(self.arrays[source.index].columns)


@dataclasses.dataclass
class Route:
    steps: list[Step]
    policy: int | None
    value: int | None


def route_to(steps: Sequence[Step], policy: Source | None, value: Source | None) -> Route:
    """Only the steps that lead to the heads, with each ReLU joined to the step before it."""
    readers = [0] * len(steps)
    for head in filter(None, (policy, value)):
        readers[head.index] += 2
    for index in reversed(range(len(steps))):
        for source in steps[index].inputs if readers[index] else []:
            if not source.is_array:
                readers[source.index] += 1
    kept: list[Step] = []
    moved: dict[int, int] = {}
    for index, step in enumerate(steps):
        if not readers[index]:
            continue
        inputs = [x if x.is_array else Source(moved[x.index]) for x in step.inputs]
        if step.operation == "relu" and readers[step.inputs[0].index] == 1:
            before = kept[inputs[0].index]
            if (
                core.takes_relu(before.operation)
                and steps[step.inputs[0].index].operation != "relu"
            ):
                before.has_relu, moved[index] = True, inputs[0].index
                continue
        moved[index] = len(kept)
        kept.append(dataclasses.replace(step, inputs=inputs))
    return Route(kept, *(None if head is None else moved[head.index] for head in (policy, value)))


def _in_core(route: Route) -> _core.Route:
    steps = [
        core.Step(
            step.operation,
            [(source.index, source.is_array) for source in step.inputs],
            step.width,
            step.sizes,
            step.numbers,
            step.has_relu,
        )
        for step in route.steps
    ]
    last = None if route.value is None else route.steps[route.value]
    before_tanh = last.inputs[0].index if last and last.operation == "tanh" else None
    return core.Route(steps, route.policy, route.value, before_tanh)


def program_of(
    tensors: dict[str, Tensor], arrays: list[Array], playing: Route, learning: Route
) -> _core.Program:
    return core.Program(
        {name: list(tensor.shape) for name, tensor in tensors.items()},
        [core.Array(x.tensor, x.rows, x.columns, x.constants) for x in arrays],
        _in_core(playing),
        _in_core(learning),
    )
