"""A user's mutation: from a parent's parameters to its child's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _core, _settings
from ._boards import core, on
from ._calls import Call
from ._chance import Chance
from ._names import checksum_of_code, label_of, name_of

if TYPE_CHECKING:
    import torch

Mutation = Callable[["dict[str, torch.Tensor]", "torch.Generator"], "Mapping[str, torch.Tensor]"]


def add_mutation(call: Call, mutate: Mutation) -> str:
    import torch

    chance = Chance()

    @on(core.board)
    def child_of(parent: dict[str, Any], seed: int) -> dict[str, Any]:
        tensors = {name: torch.tensor(array) for name, array in parent.items()}
        with chance.seeded(seed ^ 1), _settings.on_this_thread_alone():
            child = mutate(tensors, torch.Generator().manual_seed(seed))
        who = f"the mutation {name_of(mutate)}"
        if not isinstance(child, Mapping):
            raise _core.InputError(f"{who} returned {child!r:.60}, not the child's tensors by name")
        for name, tensor in child.items():
            if name not in parent:
                raise _core.InputError(f"{who} returned {name!r}, which is none of {list(parent)}")
            if getattr(tensor, "shape", None) != parent[name].shape:
                raise _core.InputError(
                    f"{who} must keep {name} a tensor of shape {parent[name].shape}"
                )
        return {name: torch.as_tensor(x).float().numpy(force=True) for name, x in child.items()}

    # Its answers depend on the network, so the C++ adds its digest.
    return call.context.add_mutation(
        f"{label_of(mutate)}#mutation#{checksum_of_code(mutate)}", child_of
    )
