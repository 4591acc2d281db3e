"""Matches, ratings, grades and exports. Each takes its command's flags, and returns its JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

from ._boards import board_for, flat, on
from ._calls import Call, File, call, with_flags
from .loaded_player import Positions, position_names
from .players import AnyPlayer, network_name, player_name
from .results import Result

Players = AnyPlayer | Sequence[AnyPlayer]


def _play(
    command: str, flags: dict[str, Any], name_of: Any = player_name, **players: Any
) -> Result:
    """Each of `players` is one player or several, which the call must give names first."""
    with on(board_for(command, flags | players)), Call(flags.get("progress", True)) as own:
        names = {key: [name_of(one, own) for one in flat(given)] for key, given in players.items()}
        return own.run(command, flags | names)


def _positions(given: Iterable[Positions]) -> dict[str, list[str]]:
    return {"position": position_names(given)}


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


@with_flags
def replay(file: File, game: int | None = None, **flags: Any) -> Result:
    """Gives the `.positions` of a game that `save_games` kept. The first is game 1."""
    return call("replay", flags | {"file": file, "game": game})


@with_flags
def export(player: Players, out: File, **flags: Any) -> Result:
    """Writes a page (.html), a Kaggle agent (.py), or a model (.onnx or .safetensors)."""
    return _play("export", flags | {"out": out}, network_name, player=player)


@with_flags
def devices(**flags: Any) -> Result:
    """Lists the GPUs, and checks each device against the CPU: `.passed`."""
    return call("devices", flags)


@with_flags
def bench(*parts: str, **flags: Any) -> Result:
    """Measures this CPU's speed: `.measurements`."""
    return call("bench", flags | {"part": parts})
