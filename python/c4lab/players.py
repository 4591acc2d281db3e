"""Players as Python gives them: by name, as a function, or as a torch.nn.Module."""

import contextlib
import dataclasses
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _chance, _core, _settings
from ._boards import core, on, require_current
from ._calls import Call
from ._names import checksum_of_code, name_of


@dataclasses.dataclass(frozen=True)
class Player:
    """A function or a module, with a name for results and a limit in seconds for each call.

    With `search`, a module guides a tree search of so many expansions for each move.
    """

    moves: Callable[..., Any]
    name: str | None = None
    timeout: float = 10
    search: int | None = None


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
            scores, _ = heads_of(module, torch.from_numpy(boards).to(device))
        assert scores is not None
        is_full = boards[:, :, 0].any(axis=1)
        found = scores.float().numpy(force=True)
        if np.isnan(found[~is_full]).any():
            raise _NotANumberError
        legal = np.where(is_full, -np.inf, np.nan_to_num(found))
        return np.asarray(legal.argmax(axis=1))

    return moves


def _has_scores(module: Any) -> bool:
    import torch

    from ._member import copy_of, heads_of, refusal_of_boards

    try:
        scores, _ = heads_of(
            copy_of(module).cpu().float().eval(), torch.zeros(2, *core.board_shape)
        )
    except RuntimeError as error:
        raise refusal_of_boards(module, error) from error
    return scores is not None


def add_network(call: Call, network: Any) -> str:
    from .networks import add_trainable

    call.enter_context(_settings.for_modules())
    return add_trainable(call.context, network)


def _add_model(call: Call, given: Any) -> str:
    from .networks import as_model

    call.enter_context(_settings.for_modules())
    player = given if isinstance(given, Player) else Player(given)
    return call.context.add_model(_name_of(player), *as_model(player.moves))


def _name_of(player: Player) -> str:
    return "python:" + re.sub(r"[:#=\0]", "_", player.name or name_of(player.moves))


class _NotANumberError(Exception):
    pass


class _Function:
    """As python/binding/functions.cpp drives it."""

    def __init__(self, moves: Callable[..., Any]) -> None:
        self.is_network, self.code = is_module(moves), checksum_of_code(moves)
        self._function = on(core.board)(_moves_of_module(moves) if self.is_network else moves)
        self._chance = _chance.Chance()
        self._running: set[int] = set()

    def take_turn(self, seed: int) -> contextlib.ExitStack[Any]:
        turn = contextlib.ExitStack()
        turn.enter_context(self._chance.seeded(seed))
        return turn

    def moves(self, boards: NDArray[np.float32]) -> list[int] | str:
        """The columns, or else what it did wrong."""
        try:
            self._running.add(threading.get_ident())
            with _chance.InnerTurns():
                returned: Any = self._function(boards)
        except _NotANumberError:
            return "its network gave NaN"
        finally:
            self._running.discard(threading.get_ident())
        columns = np.asarray(returned.tolist() if hasattr(returned, "tolist") else returned)
        if columns.shape != (len(boards),) or columns.dtype.kind != "i":
            return f"it returned {returned!r:.60}, not a whole number for each board"
        return [int(column) for column in columns]

    def describe(self, error: BaseException, trace: TracebackType) -> str:
        place = traceback.extract_tb(trace)[-1]
        return (
            f"it raised {error!r:.200} at {os.path.basename(place.filename)}, line {place.lineno}"
        )

    def abandon(self) -> None:
        while self._running:
            _core.raise_in_thread(self._running.pop(), TimeoutError)


def _add_player(call: Call, given: Any) -> str:
    player = given if isinstance(given, Player) else Player(given)
    return call.context.add_player(_name_of(player), _Function(player.moves))


def player_name(player: AnyPlayer, call: Call) -> str:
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
    require_current(player)
    if isinstance(player, Player) and player.search is not None:
        if not is_module(moves):
            raise _core.InputError("only a torch.nn.Module can guide a search")
        return f"{call.name(player, _add_model)}:search={player.search}"
    if is_module(moves):
        call.enter_context(_settings.for_modules())
        if not _has_scores(moves):
            return call.name(player, _add_model)  # which looks one move ahead
    name = call.name(player, _add_player)
    seconds = player.timeout if isinstance(player, Player) else Player.timeout
    return name if seconds == Player.timeout else f"{name}:timeout={min(seconds, 10**8)}s"


def network_name(player: AnyPlayer, call: Call) -> str:
    """For a command that needs a module's whole network, and not only its moves."""
    return call.name(player, _add_model) if is_module(player) else player_name(player, call)
