"""A trainer's default state: its attributes as data, and back into a new trainer.

A checkpoint can make only containers. Any other object gets its state back in an *original*, which
is one that __init__ has made: in itself if it is one, or else in a like one or a copy of that.
"""

import collections
import copy
import dataclasses
import functools
import types
from typing import Any

import numpy as np

from . import _core
from ._objects import (
    has_state,
    is_constant,
    is_record,
    likeness_of,
    parameters_of,
    set_state,
    state_of,
)
from ._state import PLAIN, Part, is_data

_NOTES = "_c4lab"
_FACTORIES = {kind.__name__: kind for kind in (int, float, list, dict, set)}
_DICTS = {kind.__name__: kind for kind in (dict, collections.OrderedDict, collections.Counter)}


@dataclasses.dataclass
class Notes:
    """What the lab keeps about one trainer."""

    logged: dict[str, float | None] = dataclasses.field(default_factory=dict)
    at_first: dict[str, Any] = dataclasses.field(default_factory=dict)  # its attributes
    originals: dict[str, Any] = dataclasses.field(default_factory=dict)  # by their paths
    warning: str = ""


def notes_of(trainer: object) -> Notes:
    notes: Notes = vars(trainer).setdefault(_NOTES, Notes())
    return notes


def _items(thing: Any) -> list[tuple[Any, Any]]:
    if has_state(thing) or is_constant(thing):
        return []
    if isinstance(thing, list | tuple | collections.deque):
        return list(enumerate(thing))
    held = thing if isinstance(thing, dict) else vars(thing) if is_record(thing) else {}
    return [(key, x) for key, x in held.items() if key != _NOTES]


def _objects_in(trainer: object) -> dict[str, Any]:
    """All but plain values, each under the first path that leads to it."""
    found, seen, waiting = {}, set(), collections.deque([("self", trainer)])
    while waiting:
        path, thing = waiting.popleft()
        if not isinstance(thing, PLAIN) and id(thing) not in seen:
            seen.add(id(thing))
            found[path] = thing
            held = vars(trainer) if thing is trainer else thing
            waiting += [(f"{path}.{key}", x) for key, x in _items(held)]
    return found


def note_originals(trainer: object) -> None:
    notes = notes_of(trainer)
    notes.at_first, notes.originals = dict(vars(trainer)), _objects_in(trainer)


class _Match:
    """Which original can take the state of an object that came later."""

    def __init__(self, trainer: object, originals: dict[str, Any]) -> None:
        self.originals, self._trainer = originals, trainer
        self._likeness = functools.cache(lambda path: likeness_of(originals[path]))

    def own_class(self, name: str) -> Any:
        """One that is written beside the trainer."""
        found = type(self._trainer).step.__globals__.get(name)  # type: ignore[attr-defined]
        is_own = isinstance(found, type) and found.__module__ == type(self._trainer).__module__
        return found if is_own else None

    def like(self, likeness: str, path: str, taken: set[str]) -> str | None:
        """The one in its place if that is free, or else any that can be copied."""
        if path in self.originals and path not in taken and self._likeness(path) == likeness != "":
            return path
        for other, thing in self.originals.items():
            is_tied = hasattr(thing, "optimizer")  # as a schedule is
            if has_state(thing) and not is_tied and self._likeness(other) == likeness != "":
                return other
        return None


class _Gathering:
    def __init__(self, trainer: object) -> None:
        self.match = _Match(trainer, notes_of(trainer).originals)
        self._origins = {id(thing): path for path, thing in self.match.originals.items()}
        in_use = map(id, _objects_in(trainer).values())
        self.taken = {self._origins[one] for one in in_use if one in self._origins}
        self._seen = {id(trainer): "self"}
        self._places: dict[int, tuple[str, int]] = {}  # of parameters, in their modules
        self._optimisers: list[tuple[Any, Part]] = []
        self.lost: list[str] = []
        self.unmade: list[str] = []

    def of(self, thing: Any, path: str) -> Any:
        if isinstance(thing, PLAIN | np.generic | bytes):
            return thing
        if id(thing) in self._seen:
            return Part({"same": self._seen[id(thing)]})
        if not isinstance(thing, tuple):
            self._seen[id(thing)] = path
        origin = self._origins.get(id(thing))
        if has_state(thing) and is_data(state := state_of(thing)):
            likeness = "" if origin else likeness_of(thing)
            is_makeable = isinstance(thing, np.random.Generator) or origin
            if not is_makeable and not self.match.like(likeness, path, self.taken):
                self.unmade.append(path)
            part = Part({"origin": origin, "likeness": likeness, "state": state})
            self._places |= {id(x): (path, i) for i, x in enumerate(parameters_of(thing))}
            if hasattr(thing, "param_groups"):
                self._optimisers.append((thing, part))
            return part
        name = type(thing).__name__
        if isinstance(thing, dict | list | tuple | collections.deque) or is_record(thing):
            items = {key: self.of(x, f"{path}.{key}") for key, x in _items(thing)}
            if type(thing) in (list, tuple):
                return type(thing)(items.values())
            factory = getattr(getattr(thing, "default_factory", None), "__name__", None)
            is_known = name in (*_DICTS, "deque", "defaultdict", "SimpleNamespace", "Size")
            has_a_class = is_known or origin or self.match.own_class(name) is type(thing)
            if has_a_class and is_data(list(items)) and not has_state(thing):
                more = {"factory": factory, "maxlen": getattr(thing, "maxlen", None)}
                fields = {"origin": origin, "class": name, "items": items} | more
                return items if type(thing) is dict else Part(fields)
        elif is_data(thing):
            return thing
        if not origin or not is_constant(thing):
            self.lost.append(path)
        return Part({"origin": origin})

    def tie_optimisers(self) -> None:
        """Notes whose parameters each one trains."""
        for optimiser, part in self._optimisers:
            groups = optimiser.param_groups
            part.fields["trains"] = [[self._places.get(id(x)) for x in g["params"]] for g in groups]


def gathered(trainer: object, restores_by_default: bool) -> dict[str, Any]:
    """Leaves out plain values that are as __init__ set them, so that an edit of those counts."""
    notes, gathering = notes_of(trainer), _Gathering(trainer)
    state = {
        name: gathering.of(value, f"self.{name}")
        for name, value in _items(vars(trainer))
        if not (isinstance(value, PLAIN) and notes.at_first.get(name, notes) is value)
    }
    gathering.tie_optimisers()
    if gathering.unmade and restores_by_default:
        notes.warning = f"cannot be resumed yet: {_not_made(gathering.unmade[0])}."
    elif gathering.lost:
        notes.warning = (
            f"cannot keep {gathering.lost[0]} in a checkpoint, so a resume starts that anew. If it "
            "changes, write `state_dict` and `load_state_dict`."
        )
    return state


def _not_made(path: str) -> str:
    return (
        f"__init__ makes nothing like {path}. Add a `load_state_dict` that makes it, and then "
        "calls the inherited one"
    )


def _origins_in(saved: Any) -> set[str]:
    if isinstance(saved, Part):
        return {saved.fields.get("origin") or ""} | _origins_in(saved.fields.get("items"))
    inner = saved.values() if isinstance(saved, dict) else saved
    return (
        set().union(*map(_origins_in, inner)) if isinstance(saved, dict | list | tuple) else set()
    )


class _Restoring:
    def __init__(self, trainer: object, state: dict[str, Any]) -> None:
        self._originals = notes_of(trainer).originals
        # The user's own `load_state_dict` may have made more.
        self._match = _Match(trainer, self._originals | _objects_in(trainer))
        reserved = {id(self._originals.get(path)) for path in _origins_in(state)}
        self._taken = {path for path, x in self._match.originals.items() if id(x) in reserved}
        self._made: dict[str, Any] = {"self": trainer}
        self._optimisers: list[tuple[Any, dict[str, Any]]] = []

    def load_optimisers(self) -> None:
        """Last, when the modules that they train are there."""
        for optimiser, fields in self._optimisers:
            for group, places in zip(optimiser.param_groups, fields["trains"], strict=True):
                group["params"] = [
                    parameters_of(self._made[place[0]])[place[1]] if place else own
                    for own, place in zip(group["params"], places, strict=True)
                ]
            optimiser.load_state_dict(fields["state"])

    def of(self, saved: Any, path: str, holder: Any = None) -> Any:
        if isinstance(saved, tuple):
            return tuple(self.of(x, f"{path}.{i}") for i, x in enumerate(saved))
        if isinstance(saved, list | dict):
            return self._filled(type(saved)(), dict(_items(saved)), path)
        if isinstance(saved, Part) and "same" in saved.fields:
            return self._made.get(saved.fields["same"])
        if not isinstance(saved, Part):
            made = saved
        elif "items" in saved.fields:
            return self._container(saved.fields, path, holder)
        elif "trains" in saved.fields:
            self._optimisers.append((made := self._taker(saved.fields, path), saved.fields))
        elif "state" in saved.fields:
            set_state(made := self._taker(saved.fields, path), saved.fields["state"])
        else:
            made = self._originals.get(saved.fields["origin"] or path)
        self._made[path] = made
        return made

    def _taker(self, fields: dict[str, Any], path: str) -> Any:
        if fields["origin"] in self._originals:
            return self._originals[fields["origin"]]
        like = self._match.like(fields["likeness"], path, self._taken)
        if like == path and path not in self._taken:
            self._taken.add(path)
            return self._match.originals[path]
        if fields["likeness"].startswith("Generator ") and "bit_generator" in fields["state"]:
            kinds = {kind.__name__: kind for kind in np.random.BitGenerator.__subclasses__()}
            return np.random.Generator(kinds[fields["state"]["bit_generator"]](0))
        if like is None:
            raise _core.InputError(f"the checkpoint cannot be loaded: {_not_made(path)}")
        return copy.deepcopy(self._match.originals[like])

    def _container(self, fields: dict[str, Any], path: str, holder: Any) -> Any:
        name, items = fields["class"], fields["items"]
        made = self._originals.get(fields["origin"])
        kind: Any = self._match.own_class(name) if made is None else type(made)
        if name == "Size" or (kind is not None and issubclass(kind, tuple)):
            return tuple.__new__(kind or tuple, self.of(tuple(items.values()), path))
        if made is None and kind is not None:
            made = kind.__new__(kind)
        elif made is None and name == "defaultdict":
            factory = _FACTORIES.get(fields["factory"])
            made = collections.defaultdict(factory or self._factory(holder, path))
        elif made is None and name == "deque":
            made = collections.deque(maxlen=fields["maxlen"])
        elif made is None:
            made = _DICTS.get(name, types.SimpleNamespace)()
        return self._filled(made, items, path)

    def _factory(self, holder: Any, path: str) -> Any:
        """That of a new defaultdict in the same place."""
        make = getattr(holder, "default_factory", None)
        return getattr(make() if make else self._originals.get(path), "default_factory", None)

    def _filled(self, made: Any, items: dict[Any, Any], path: str) -> Any:
        self._made[path] = made
        parts = {key: self.of(x, f"{path}.{key}", made) for key, x in items.items()}
        if isinstance(made, list | collections.deque):
            made.clear()
            made.extend(parts.values())
        else:
            held = made if isinstance(made, dict) else vars(made)
            held.clear()
            held.update(parts)
        return made


def restore(trainer: object, state: dict[str, Any]) -> None:
    restoring = _Restoring(trainer, state)
    vars(trainer).update({name: restoring.of(x, f"self.{name}") for name, x in state.items()})
    restoring.load_optimisers()
