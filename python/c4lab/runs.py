"""Experiments and training runs."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._boards import Board, board_for, core, on
from ._calls import Call, File, call, with_flags
from ._config import function_keys, keys_of
from ._plot import ratings_plot
from .results import Result

if TYPE_CHECKING:
    import pandas as pd

Config = File | Mapping[str, Any]
Settings = Mapping[str, Any] | None


class Run(Result):
    """A run's summary.json, and its `folder`. An arm's folder in that is a player."""

    def __init__(self, fields: Mapping[str, Any], **more: Any) -> None:
        super().__init__(fields, **more)
        self._place = Path(self["folder"]).absolute()  # whatever the current folder becomes
        self._text = getattr(fields, "_text", "")

    def _folder(self) -> bytes:
        if not self._place.is_dir():
            raise _core.InputError(f"the run's folder {self._place} is not there any more")
        return os.fsencode(self)

    def table(self) -> pd.DataFrame:
        """A row for each arm, seed and comparison, as `report` writes them to a .csv file.

        It has the `share` of the budget, the `rating`, and each key in which the arms differ.
        """
        import pandas as pd

        with on(board_for("status", {"folder": self})):
            text = io.StringIO(core.numbers_csv(self._folder()))
        return pd.read_csv(
            text, dtype={"run": str, "arm": str}, keep_default_na=False, na_values=[""]
        )

    def _repr_html_(self) -> str:
        plot = ratings_plot(self.table()) if self._place.is_dir() else ""
        return super()._repr_html_() + plot

    def metrics(self, event: str | None = None) -> pd.DataFrame:
        """A row for each line that the run has logged, with its `arm` and a study's `seed`.

        `event` keeps one kind: "training", "diagnosis", "generation" or "comparison".
        """
        import pandas as pd

        with on(board_for("status", {"folder": self})):
            rows = core.metric_rows(self._folder())
        events = {"training", "diagnosis", "generation", "comparison", *(r["event"] for r in rows)}
        if event is not None and event not in events:
            raise _core.InputError(f"{event!r} is not one of: {', '.join(sorted(events))}")
        rows = [row for row in rows if event in (None, row["event"])]
        return pd.json_normalize(rows) if rows else pd.DataFrame(columns=["arm", "event"])

    def __fspath__(self) -> str:
        is_as_named = Path(self["folder"]).absolute() == self._place
        return str(self["folder"] if is_as_named else self._place)


def _board_of(command: str, settings: Settings, arguments: dict[str, Any]) -> Board:
    dictionaries = [x for x in (arguments.get("config"), settings) if isinstance(x, Mapping)]
    keys = [f"{key}={x[key]}" for x in dictionaries for key in ("board", "connect") if key in x]
    return board_for(command, arguments | {"settings": keys})


def _start(command: str, settings: Settings, flags: dict[str, Any], **given: Any) -> Result:
    with on(_board_of(command, settings, flags | given)), Call(flags.get("progress", True)) as own:
        if (callback := flags.pop("callback", None)) is not None:
            if not callable(callback):
                raise _core.InputError(f"callback must be callable, and {callback!r:.60} is not")
            own.call_back(lambda summary: callback(Run(summary)))
        functions = function_keys(flags, own)
        keys = keys_of(settings, "settings", own)
        if isinstance(given.get("config"), Mapping):
            given["config"] = keys_of(given["config"], "config", own)
        elif command != "resume":
            given["config"] = _path(given["config"])
        if flags.get("trust") is True:
            given["trust"] = _core.everything
        # A resume takes each arm's functions by their names, and does not give them to all arms.
        given |= {
            "functions": functions,
            "settings": keys if command == "resume" else functions + keys,
        }
        return own.run(command, flags | given)


def _as_run(result: Result) -> Run:
    return Run(result) if "folder" in result else cast(Run, result)  # a dry run has none


def _path(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise _core.InputError(f"expected a name or a path, not {given!r:.60}")
    return str(os.fspath(given))


@with_flags
def experiment(
    config: Config = "quick", out: File | None = None, settings: Settings = None, **flags: Any
) -> Run:
    """Trains several arms on the same budget, compares them, and returns the `Run`.

    `config` is a preset, a YAML file or a dictionary, and `settings` changes its keys. A `dry_run`
    gives only the resolved `.config`, and the `.seconds`, disk and memory that it needs.
    """
    return _as_run(_start("experiment", settings, flags, config=config, out=out))


@with_flags
def train(
    config: Config = "normal", out: File | None = None, settings: Settings = None, **flags: Any
) -> Run:
    """Trains one arm. Its arguments are those of `experiment`."""
    return _as_run(_start("train", settings, flags, config=config, out=out))


@with_flags
def tune(
    config: Config, out: File | None = None, settings: Settings = None, **flags: Any
) -> Result:
    """Searches the ranges under the config's `tune` key, or goes on with the search in `out`."""
    return _start("tune", settings, flags, config=config, out=out)


@with_flags
def resume(folder: File, settings: Settings = None, **flags: Any) -> Run:
    """Goes on with a run, or extends it. It needs the functions that the run began with.

    A function or a trainer that has changed is refused, unless you `allow_changes`.
    """
    return Run(_start("resume", settings, flags, folder=_path(folder)))


def open_run(folder: File) -> Run:
    """Reads where a run stands, also while it goes on. This runs none of its code."""
    return Run(call("status", {"folder": _path(folder)}), folder=_path(folder))


@with_flags
def report(*folders: File, **flags: Any) -> Result:
    """Writes the runs' `.report`: a page (.html), their numbers (.csv), or a plot (.svg)."""
    return call("report", flags | {"folder": folders})


def init(preset: str, out: File | None = None) -> Result:
    """Writes a preset as a commented `.file` to edit."""
    return call("init", {"preset": preset, "out": out})


def keys() -> Result:
    """Gives each config key's `default`, what it `accepts`, and its `help`."""
    return call("keys", {})
