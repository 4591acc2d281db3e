"""Matches, ratings, grades and exports. Each takes its command's flags, and returns its JSON."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._calls import DEFAULT, Call, File, call, encoded
from .players import AnyPlayer, network_name, player_name
from .results import Result

Players = AnyPlayer | Sequence[AnyPlayer]
Positions = str | Iterable[str]


def _play(
    command: str, arguments: dict[str, Any], name_of: Any = player_name, **players: Any
) -> Result:
    """Each of `players` is one player or several, which the call must give names first."""
    with Call(arguments.get("progress", False)) as own:
        names = {key: [name_of(one, own) for one in _flat(given)] for key, given in players.items()}
        return own.run(command, arguments | names)


def _flat(given: Any) -> list[Any]:
    return (
        [x for item in given for x in _flat(item)] if isinstance(given, list | tuple) else [given]
    )


def _positions(given: Iterable[Positions]) -> dict[str, list[str]]:
    lists = [x if isinstance(x, Iterable) and not isinstance(x, str) else [x] for x in given]
    positions = [position for some in lists for position in some]
    if not positions or not all(isinstance(position, str) for position in positions):
        raise _core.InputError('give one or more positions, each a string of columns like "4453"')
    return {"position": [position or "-" for position in positions]}


def compare(
    a: AnyPlayer,
    b: AnyPlayer,
    games: int = DEFAULT["compare.games"],
    *,
    seed: int = DEFAULT["compare.seed"],
    opening_plies: int | None = None,
    save_games: File | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Plays a paired match. `wins`, `draws`, `losses` and `elo` are a's."""
    return _play("compare", locals(), a=a, b=b)


def tournament(
    *players: Players,
    games: int = DEFAULT["tournament.games"],
    anchor: str | None = None,
    seed: int = DEFAULT["tournament.seed"],
    opening_plies: int | None = None,
    save_games: File | None = None,
    csv: File | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Plays a round robin. `players` has their ratings, best first."""
    return _play("tournament", locals(), player=players)


def rate(
    *players: Players,
    games: int = DEFAULT["rate.games"],
    seed: int = DEFAULT["rate.seed"],
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Rates each on the fixed scale, where random is 0: `.players[0].rating`."""
    return _play("rate", locals(), player=players)


def grade(
    player: AnyPlayer,
    *files: File,
    habits: bool = True,
    seed: int = DEFAULT["grade.seed"],
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Counts mistakes against perfect play: `.overall.of_all.rate`."""
    return _play("grade", locals() | {"file": files, "no_habits": not habits}, player=player)


def exploit(
    player: AnyPlayer,
    side: str | None = None,
    *,
    time: str | None = None,
    start: str | None = None,
    checkpoint: File | None = None,
    save_games: File | None = None,
    memory: int | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Looks for a game that beats the player as "first" or "second": `.result` and `.game`."""
    return _play("exploit", locals() | {"start": start or None}, player=player)


def harden(
    model: File,
    out: File,
    *,
    rounds: int = DEFAULT["harden.rounds"],
    start: str | None = None,
    lessons: File | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Corrects a strong model until it wins every game as first player: `.mistakes` are left."""
    return call("harden", locals() | {"start": start or None})


def move(
    player: AnyPlayer,
    *positions: Positions,
    scores: bool = False,
    seed: int = DEFAULT["move.seed"],
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Gives the player's move in each position: `.positions[0].column`. In a loop, use `player`."""
    return _play("move", locals() | _positions(positions), player=player)


def player(name: AnyPlayer, seed: int | None = None) -> Callable[[ArrayLike], NDArray[np.int64]]:
    """Loads a player once, as a function from N boards or N positions to N columns.

    Each call has new luck, which a `seed` makes repeatable.
    """
    with Call() as own:
        loaded = _core.LoadedPlayer(encoded(player_name(name, own)), own.context)
        own.show_events()
    luck = np.random.default_rng(secrets.randbits(64) if seed is None else seed).bit_generator

    def moves(boards: ArrayLike) -> NDArray[np.int64]:
        planes = np.asarray(boards)
        if planes.dtype.kind == "U":
            planes = _core.planes_of(_positions(planes.ravel())["position"])
        if planes.shape[1:] != _core.board_shape or planes.dtype.kind not in "biuf":
            raise _core.InputError(f"boards have the shape (N, 2, 6, 7), not {planes.shape}")
        return loaded.moves(planes, int(luck.random_raw()))

    moves.__name__ = str(name) if isinstance(name, str) else "player"
    return moves


def evaluate(model: AnyPlayer, *positions: Positions, progress: bool = True) -> Result:
    """Gives a network's own outputs: `.positions[0].scores`, `.value`, or both."""
    return _play("evaluate", locals() | _positions(positions), network_name, model=model)


def solve(
    *positions: Positions,
    all_moves: bool = False,
    outcome: bool = False,
    no_book: bool = False,
    memory: int | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Gives exact scores: `.positions[0].score`, or `.scores` with `all_moves`."""
    return call("solve", locals() | _positions(positions))


def sample(
    player: AnyPlayer,
    count: int = DEFAULT["sample.count"],
    *,
    first_ply: int = DEFAULT["sample.first_ply"],
    last_ply: int | None = None,
    seed: int = DEFAULT["sample.seed"],
    progress: bool = True,
) -> Result:
    """Lists different `.positions` from the player's games against itself."""
    return _play("sample", locals(), player=player)


def replay(file: File, game: int = DEFAULT["replay.game"]) -> Result:
    """Gives the `.positions` of a game that `save_games` kept. The first is game 1."""
    return call("replay", locals())


def export(
    player: Players, out: File, *, names: Sequence[str] = (), progress: bool = True
) -> Result:
    """Writes a page (.html), a Kaggle agent (.py), or a model (.onnx or .safetensors)."""
    return _play("export", locals() | {"names": list(names)}, network_name, player=player)


def devices() -> Result:
    """Lists the GPUs, and checks each device against the CPU: `.passed`."""
    return call("devices", {})


def bench(*parts: str, seconds: float | None = None, threads: int = 0) -> Result:
    """Measures this CPU's speed: `.measurements`."""
    return call("bench", locals() | {"part": parts})
