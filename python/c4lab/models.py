"""Any model as an ordinary torch.nn.Module."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _core, _settings
from ._boards import board_for, core, on
from ._calls import Call, File, encoded
from ._names import name_of

if TYPE_CHECKING:
    import torch

Network = Callable[[], "torch.nn.Module"]


def load(
    model: File,
    network: Network | None = None,
    *,
    board: str | None = None,
    connect: int | None = None,
) -> torch.nn.Module:
    """Gives a model in eval mode, from boards of shape (N, 2, 6, 7) to scores, a value, or both.

    `model` is a name such as "best", a file, or an arm's folder. For a model of your own, pass the
    `network` that made it, since a file holds no code.
    """
    if not isinstance(model, str | os.PathLike):
        raise _core.InputError(f"a model is a name or a path, not {model!r:.60}")
    with on(board_for("evaluate", {"model": model, "board": board, "connect": connect})):
        with Call() as own:
            architecture, weights = own.context.read_model(encoded(model))
            own.show_events()
        return as_module(architecture, weights, network)


def as_module(
    architecture: _core.Architecture, weights: dict[str, Any], network: Network | None
) -> torch.nn.Module:
    import torch

    from . import _layers
    from ._member import tensors_of
    from ._tracing import are_close, outputs_of
    from .networks import build

    if network is None and not architecture.layers:
        raise _core.InputError(
            "this model is a graph, whose layers only its own class knows. Pass that too, as "
            "network=Net"
        )

    def by_name(tensors: dict[str, Any]) -> dict[str, Any]:
        """Whether a parameter is frozen makes no difference."""
        return {name.removeprefix(_core.buffer_prefix): x for name, x in tensors.items()}

    with _settings.for_modules():
        module = build(network or (lambda: _layers.Network(architecture)), 0)
        own, saved = by_name(tensors_of(module)), by_name(weights)
        for name in sorted(own.keys() | saved.keys()):
            has, wanted = (tuple(x[name].shape) if name in x else "absent" for x in (own, saved))
            if has != wanted:
                raise _core.InputError(
                    f"{name_of(network)} is not this model's network: its {name} is {has}, and "
                    f"the model's is {wanted}"
                )
            own[name].detach().copy_(torch.from_numpy(saved[name]))
        policy, value = architecture.heads()
        used = [policy] * core.board_shape[-1] + [value]
        if network is not None and not are_close(
            outputs_of(module)[:, used], architecture.outputs_for_samples(weights)[:, used]
        ):
            raise _core.InputError(
                f"{name_of(network)} is not this model's network: with its weights, it gives other "
                "outputs"
            )
    vars(module)["c4lab_board"] = core.board
    return module
