"""Matches, ratings, grades and exports. Each takes its command's flags, and returns its JSON."""

import os
from collections.abc import Iterable, Sequence

from . import _core
from ._calls import File, flags, run_command
from ._loans import Loans
from .players import AnyPlayer, is_module, model_name, player_name
from .results import Result


def _play(
    command: str,
    players: Sequence[AnyPlayer],
    options: list[str],
    progress: bool,
    more: Iterable[str] = (),
    saves: bool = False,
) -> Result:
    with Loans() as loans:
        names = [player_name(player, loans) for player in players]
        return run_command(command, [*names, *more], options, progress, saves)


def _positions(given: Sequence[str | Iterable[str]]) -> list[str]:
    positions = [p for item in given for p in (item if _is_list(item) else [item])]
    if not positions or not all(isinstance(position, str) for position in positions):
        raise _core.InputError('give one or more positions, each a string of columns like "4453"')
    return [str(position) or "-" for position in positions]


def _is_list(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str)


def _players(given: Sequence[AnyPlayer | Sequence[AnyPlayer]]) -> list[AnyPlayer]:
    return [p for item in given for p in (item if isinstance(item, list | tuple) else [item])]  # type: ignore[misc]


def compare(
    a: AnyPlayer,
    b: AnyPlayer,
    games: int = 2000,
    *,
    seed: int = 1,
    opening_plies: int | None = None,
    save_games: File | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Plays a paired match. `wins`, `draws`, `losses` and `elo` are a's."""
    options = flags(
        games=games, seed=seed, opening_plies=opening_plies, save_games=save_games, threads=threads
    )
    return _play("compare", [a, b], options, progress)


def tournament(
    *players: AnyPlayer | Sequence[AnyPlayer],
    games: int = 200,
    anchor: str | None = None,
    seed: int = 1,
    opening_plies: int | None = None,
    save_games: File | None = None,
    csv: File | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Plays a round robin. `players` has their ratings, best first."""
    options = flags(games=games, anchor=anchor, seed=seed, opening_plies=opening_plies)
    options += flags(save_games=save_games, csv=csv, threads=threads)
    return _play("tournament", _players(players), options, progress)


def rate(
    *players: AnyPlayer | Sequence[AnyPlayer],
    games: int = 4000,
    seed: int = 1,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Rates each on the fixed scale, where random is 0: `.players[0].rating`."""
    return _play(
        "rate", _players(players), flags(games=games, seed=seed, threads=threads), progress
    )


def grade(
    player: AnyPlayer,
    *files: File,
    habits: bool = True,
    seed: int = 1,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Counts mistakes against perfect play: `.overall.of_all.rate`."""
    options = flags(no_habits=not habits, seed=seed, threads=threads)
    return _play("grade", [player], options, progress, [os.fspath(file) for file in files])


def exploit(
    player: AnyPlayer,
    side: str = "first",
    *,
    time: str | None = None,
    start: str | None = None,
    checkpoint: File | None = None,
    save_games: File | None = None,
    memory: int | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Looks for a game that beats a player who has that side: `.result` and `.game`."""
    options = flags(**{"as": side, "from": start or None}, time=time, checkpoint=checkpoint)
    options += flags(save_games=save_games, memory=memory, threads=threads)
    return _play("exploit", [player], options, progress, saves=checkpoint is not None)


def move(
    player: AnyPlayer,
    *positions: str | Iterable[str],
    scores: bool = False,
    seed: int = 1,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Gives the player's move in each position: `.positions[0].column`."""
    options = flags(scores=scores, seed=seed, threads=threads)
    return _play("move", [player], options, progress, _positions(positions))


def solve(
    *positions: str | Iterable[str],
    all_moves: bool = False,
    outcome: bool = False,
    memory: int | None = None,
    threads: int = 0,
    progress: bool = True,
) -> Result:
    """Gives exact scores: `.positions[0].score`, or `.scores` with `all_moves`."""
    options = flags(all_moves=all_moves, outcome=outcome, memory=memory, threads=threads)
    return run_command("solve", _positions(positions), options, progress)


def export(
    player: AnyPlayer | Sequence[AnyPlayer],
    out: File,
    *,
    names: Sequence[str] = (),
    progress: bool = True,
) -> Result:
    """Writes a page (.html), a Kaggle agent (.py), or a model (.onnx or .safetensors)."""
    with Loans() as loans:
        names_of_players = [
            model_name(one, loans) if is_module(one) else player_name(one, loans)
            for one in _players([player])
        ]
        options = flags(out=out, name=list(names))
        return run_command("export", names_of_players, options, progress)
