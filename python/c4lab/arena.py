"""Matches, ratings, grades and exports. Each takes its command's flags, and returns its JSON."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._calls import Call, File, call, encoded, flat, with_flags
from .players import AnyPlayer, network_name, player_name
from .results import Result

Players = AnyPlayer | Sequence[AnyPlayer]
Positions = str | Iterable[str]


def _play(
    command: str, flags: dict[str, Any], name_of: Any = player_name, **players: Any
) -> Result:
    """Each of `players` is one player or several, which the call must give names first."""
    with Call(flags.get("progress", True)) as own:
        names = {key: [name_of(one, own) for one in flat(given)] for key, given in players.items()}
        return own.run(command, flags | names)


def _positions(given: Iterable[Positions]) -> dict[str, list[str]]:
    lists = [x if isinstance(x, Iterable) and not isinstance(x, str) else [x] for x in given]
    positions = [position for some in lists for position in some]
    if not positions or not all(isinstance(position, str) for position in positions):
        raise _core.InputError('give one or more positions, each a string of columns like "4453"')
    return {"position": [position or "-" for position in positions]}


@with_flags
def compare(a: AnyPlayer, b: AnyPlayer, games: int | None = None, **flags: Any) -> Result:
    """Plays a paired match. `wins`, `draws`, `losses` and `elo` are a's."""
    return _play("compare", flags | {"games": games}, a=a, b=b)


@with_flags
def tournament(*players: Players, **flags: Any) -> Result:
    """Plays a round robin. `players` has their ratings, best first."""
    return _play("tournament", flags, player=players)


@with_flags
def rate(*players: Players, **flags: Any) -> Result:
    """Rates each on the fixed scale, where random is 0: `.players[0].rating`."""
    return _play("rate", flags, player=players)


@with_flags
def grade(player: AnyPlayer, *files: File, habits: bool = True, **flags: Any) -> Result:
    """Counts mistakes against perfect play: `.overall.of_all.rate`."""
    return _play("grade", {"file": files, "no_habits": not habits} | flags, player=player)


@with_flags
def exploit(player: AnyPlayer, side: str | None = None, **flags: Any) -> Result:
    """Looks for a game that beats the player as "first" or "second": `.result` and `.game`."""
    return _play(
        "exploit", flags | {"side": side, "start": flags.get("start") or None}, player=player
    )


@with_flags
def harden(model: File, out: File, **flags: Any) -> Result:
    """Corrects a strong model until it wins every game as first player: `.mistakes` are left."""
    return call("harden", flags | {"model": model, "out": out, "start": flags.get("start") or None})


@with_flags
def move(player: AnyPlayer, *positions: Positions, **flags: Any) -> Result:
    """Gives the player's move in each position: `.positions[0].column`. In a loop, use `player`."""
    return _play("move", flags | _positions(positions), player=player)


def player(name: AnyPlayer, seed: int | None = None) -> Callable[[ArrayLike], NDArray[np.int64]]:
    """Loads a player once, as a function from N boards or N positions to N columns.

    Each call has new luck, which a `seed` makes repeatable.
    """
    with Call() as own:
        loaded = _core.LoadedPlayer(encoded(player_name(name, own)), own.context)
        own.show_events()
    luck = np.random.default_rng(seed).bit_generator

    def moves(boards: ArrayLike) -> NDArray[np.int64]:
        planes = np.asarray(boards)
        if not planes.size:
            return np.zeros(0, np.int64)
        if planes.dtype.kind in "UO":
            planes = _core.planes_of(_positions(planes.ravel())["position"])
        if planes.shape[1:] != _core.board_shape or planes.dtype.kind not in "biuf":
            raise _core.InputError(f"boards have the shape (N, 2, 6, 7), not {planes.shape}")
        return loaded.moves(planes, int(luck.random_raw()))

    moves.__name__ = name if isinstance(name, str) else "player"
    return moves


@with_flags
def evaluate(model: AnyPlayer, *positions: Positions, **flags: Any) -> Result:
    """Gives a network's own outputs: `.positions[0].scores`, `.value`, or both."""
    return _play("evaluate", flags | _positions(positions), network_name, model=model)


@with_flags
def solve(*positions: Positions, **flags: Any) -> Result:
    """Gives exact scores: `.positions[0].score`, or `.scores` with `all_moves`."""
    return call("solve", flags | _positions(positions))


@with_flags
def sample(player: AnyPlayer, count: int | None = None, **flags: Any) -> Result:
    """Lists different `.positions` from the player's games against itself."""
    return _play("sample", flags | {"count": count}, player=player)


def replay(file: File, game: int | None = None) -> Result:
    """Gives the `.positions` of a game that `save_games` kept. The first is game 1."""
    return call("replay", {"file": file, "game": game})


@with_flags
def export(player: Players, out: File, **flags: Any) -> Result:
    """Writes a page (.html), a Kaggle agent (.py), or a model (.onnx or .safetensors)."""
    return _play("export", flags | {"out": out}, network_name, player=player)


def devices() -> Result:
    """Lists the GPUs, and checks each device against the CPU: `.passed`."""
    return call("devices", {})


@with_flags
def bench(*parts: str, **flags: Any) -> Result:
    """Measures this CPU's speed: `.measurements`."""
    return call("bench", flags | {"part": parts})
