"""Trains Connect Four networks by self-play and by evolution, and says which is stronger.

Columns count from 0 here. A position is its moves, as a string of columns that count from 1.
Shapes are given for the standard board. `board="9x7"` and `connect=5` choose another.
"""

import numpy  # noqa: F401  (first, since it may need a newer libstdc++ than _core would load)

from . import _core, _installation
from ._core import InputError
from .arena import (
    bench,
    compare,
    devices,
    evaluate,
    exploit,
    export,
    grade,
    harden,
    move,
    rate,
    replay,
    sample,
    solve,
    tournament,
)
from .environment import Environment
from .loaded_player import play_games, player
from .models import load
from .players import Player
from .population import Population
from .results import Result
from .rewards import Games
from .runs import Run, experiment, init, keys, open_run, report, resume, train, tune
from .trainer import Trainer

__version__ = _core.version
__all__ = [
    "Environment",
    "Games",
    "InputError",
    "Player",
    "Population",
    "Result",
    "Run",
    "Trainer",
    "bench",
    "compare",
    "devices",
    "evaluate",
    "experiment",
    "exploit",
    "export",
    "grade",
    "harden",
    "init",
    "keys",
    "load",
    "move",
    "open_run",
    "play_games",
    "player",
    "rate",
    "replay",
    "report",
    "resume",
    "sample",
    "solve",
    "tournament",
    "train",
    "tune",
]

_installation.describe(_core)
