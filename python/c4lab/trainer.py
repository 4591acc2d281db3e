"""The class that a user's trainer derives from."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from . import _attributes, _core

if TYPE_CHECKING:
    import numpy as np
    import torch

    from .population import Population

_LABS_OWN = {"event", "arm", "seed", "share", "steps", "games", "moves", "evaluations"}


class Trainer:
    """A way to train, which is an arm like any other: `{"trainer": Mine}`.

    Write `step` and `champion`. The key `trainer.NAME` sets the argument NAME of `__init__`.
    """

    members: int = 0
    """The networks that the lab holds for it, built from the arm's keys."""

    timeout: float | None = None
    """The most seconds that one call may take, in place of a limit that follows the budget."""

    def step(self, population: Population, rng: np.random.Generator) -> int | None:
        """One short round of training. It may return how many games it played by other means."""
        raise NotImplementedError

    def champion(self, population: Population) -> SupportsIndex | torch.nn.Module:
        """A member's number, or any module. It is also asked before the first step."""
        raise NotImplementedError

    def log(self, **numbers: SupportsFloat) -> None:
        """Puts these in the log and the report. Each stands until it is logged again."""
        for name, number in numbers.items():
            if name in _LABS_OWN or name.endswith("_seconds"):
                raise _core.InputError(f"the lab logs {name!r} itself; choose another name")
            try:
                value = float(number.item() if hasattr(number, "item") else number)
            except (TypeError, ValueError, RuntimeError):
                raise _core.InputError(f"{name} must be one number, not {number!r:.60}") from None
            _attributes.notes_of(self).logged[name] = value if math.isfinite(value) else None

    def state_dict(self) -> Any:
        """What a checkpoint keeps: arrays, tensors and JSON values, nested.

        By default it is the attributes, with modules and optimisers by their own `state_dict`.
        """
        return _attributes.gathered(self, type(self).load_state_dict is Trainer.load_state_dict)

    def load_state_dict(self, state: Any) -> None:
        """Goes on from that state. It is called on a trainer that has just been made."""
        _attributes.restore(self, state)
