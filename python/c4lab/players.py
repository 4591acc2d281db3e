"""Players as Python gives them: by name, as a function, or as a torch.nn.Module."""

import dataclasses
import os
import re
import sys
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _settings
from ._loans import Loans, name_of


@dataclasses.dataclass(frozen=True)
class Player:
    """A function or a module, with a name for results and a limit in seconds for each call."""

    moves: Callable[..., Any]
    name: str | None = None
    timeout: float = 10


Moves = Callable[[NDArray[np.float32]], ArrayLike]
AnyPlayer = str | os.PathLike[str] | Player | Callable[..., Any]


def is_module(thing: object) -> bool:
    return "torch" in sys.modules and isinstance(thing, sys.modules["torch"].nn.Module)


def _moves_of_module(original: Any) -> Moves:
    """Its highest legal score. It plays as a copy, so the original stays in its mode."""
    import torch

    from ._member import copy_of, heads_of

    module = copy_of(original).float().eval()
    device = next(module.parameters(), torch.empty(0)).device

    def moves(boards: NDArray[np.float32]) -> ArrayLike:
        with torch.no_grad():
            scores, _ = heads_of(module(torch.from_numpy(boards).to(device)), len(boards))
        assert scores is not None
        is_full = boards[:, :, 0].any(axis=1)
        legal = np.where(is_full, -np.inf, np.nan_to_num(scores.float().numpy(force=True)))
        return np.asarray(legal.argmax(axis=1))

    return moves


def _has_scores(module: Any) -> bool:
    import torch

    from ._member import copy_of, heads_of

    try:
        returned = copy_of(module).cpu().float().eval()(torch.zeros(2, 2, 6, 7))
    except RuntimeError as error:
        raise _core.InputError(
            f"a module must take boards of shape (N, 2, 6, 7): {error}"
        ) from error
    return heads_of(returned, 2)[0] is not None


def model_name(module: Any, loans: Loans) -> str:
    """What a command calls the module's network as a model."""
    from .networks import lend_model

    loans.enter_context(_settings.for_modules())
    return loans.name(module, lend_model)


def _lend_player(given: Any) -> _core.Loan:
    player = given if isinstance(given, Player) else Player(given)
    function = _moves_of_module(player.moves) if is_module(player.moves) else player.moves
    running: set[int] = set()

    def moves(boards: NDArray[np.float32]) -> list[int] | tuple[bool, str]:
        try:
            running.add(threading.get_ident())
            returned: Any = function(boards)
            columns = np.asarray(returned.tolist() if hasattr(returned, "tolist") else returned)
        except BaseException as error:
            return True, f"it raised {error!r:.200}"
        finally:
            running.discard(threading.get_ident())
        if columns.shape != (len(boards),) or columns.dtype.kind != "i":
            return False, f"it returned {returned!r:.60}, not a whole number for each board"
        return [int(column) for column in columns]

    def abandon() -> None:
        while running:
            _core.raise_in_thread(running.pop())

    name = re.sub(r"[:#=\0]", "_", player.name or name_of(player.moves))
    return _core.lend_player(f"python:{name}", moves, abandon)


def player_name(player: AnyPlayer, loans: Loans) -> str:
    """What a command calls it."""
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    if isinstance(player, type):
        raise _core.InputError(f"{player.__name__} is a class; a player is one of its instances")
    moves = player.moves if isinstance(player, Player) else player
    if not callable(moves):
        raise _core.InputError(
            f"a player is a name, a path, a function or a module, not {player!r:.60}"
        )
    if is_module(moves):
        loans.enter_context(_settings.for_modules())
        if not _has_scores(moves):
            return model_name(moves, loans)  # which looks one move ahead
    name = loans.name(player, _lend_player)
    seconds = player.timeout if isinstance(player, Player) else Player.timeout
    return name if seconds == Player.timeout else f"{name}:timeout={min(seconds, 10**8)}s"
