"""Experiments and training runs."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from . import _core
from ._calls import Call, File, call
from ._config import function_keys, keys_of
from .mutations import Mutation
from .results import Result
from .rewards import Reward

if TYPE_CHECKING:
    import pandas as pd
    import torch

Config = File | Mapping[str, Any]
Network = Callable[[], "torch.nn.Module"]
Trust = bool | str | list[str] | None


class Run(Result):
    """A run's summary.json, and its `folder`. An arm's folder in that is a player."""

    def __init__(self, fields: Mapping[str, Any], **more: Any) -> None:
        super().__init__(fields, **more)
        self._place = Path(self["folder"]).absolute()  # whatever the current folder becomes

    def metrics(self, event: str | None = None) -> pd.DataFrame:
        """A row for each line that the run has logged, with its `arm` and a study's `seed`.

        `event` keeps one kind: "training", "diagnosis", "generation" or "comparison".
        """
        import pandas as pd

        if not self._place.is_dir():
            raise _core.InputError(f"the run's folder {self._place} is not there any more")
        rows = _core.metric_rows(os.fsencode(self._place))
        events = {"training", "diagnosis", "generation", "comparison", *(r["event"] for r in rows)}
        if event is not None and event not in events:
            raise _core.InputError(f"{event!r} is not one of: {', '.join(sorted(events))}")
        rows = [row for row in rows if event in (None, row["event"])]
        return pd.json_normalize(rows) if rows else pd.DataFrame(columns=["arm", "event"])

    def __fspath__(self) -> str:
        is_as_named = Path(self["folder"]).absolute() == self._place
        return str(self["folder"] if is_as_named else self._place)


def _start(command: str, arguments: dict[str, Any]) -> Result:
    with Call(arguments["progress"]) as own:
        keys = function_keys(arguments, own) + keys_of(arguments["settings"], "settings", own)
        config = arguments["config"]
        config = keys_of(config, "config", own) if isinstance(config, Mapping) else _path(config)
        return own.run(command, arguments | {"config": config, "settings": keys})


def _run(command: str, arguments: dict[str, Any]) -> Any:
    result = _start(command, arguments | _trusted(arguments["trust"]))
    return result if arguments["dry_run"] else Run(result)


def _trusted(trust: Trust) -> dict[str, Any]:
    return {"trust": _core.everything if trust is True else trust}


def _path(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise _core.InputError(f"expected a name or a path, not {given!r:.60}")
    return str(os.fspath(given))


def experiment(
    config: Config = "quick",
    out: File | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    network: Network | None = None,
    reward: Reward | None = None,
    mutate: Mutation | None = None,
    resume: bool = False,
    trust: Trust = False,
    dry_run: bool = False,
    progress: bool = True,
) -> Run:
    """Trains several arms on the same budget, and compares them.

    `config` is a preset, a YAML file or a dictionary, and `settings` changes its keys. With
    `resume`, it goes on with the run that is in `out` already. A file's opponents that are
    programs, scripts or TorchScript run only if `trust` names them, or is True. A `dry_run`
    gives only the resolved `.config`, and the `.seconds`, disk and memory that it needs.
    """
    return cast(Run, _run("experiment", locals()))


def train(
    config: Config = "normal",
    out: File | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    network: Network | None = None,
    reward: Reward | None = None,
    mutate: Mutation | None = None,
    resume: bool = False,
    trust: Trust = False,
    dry_run: bool = False,
    progress: bool = True,
) -> Run:
    """Trains one arm. Its arguments are those of `experiment`."""
    return cast(Run, _run("train", locals()))


def tune(
    config: Config,
    out: File | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    network: Network | None = None,
    reward: Reward | None = None,
    mutate: Mutation | None = None,
    progress: bool = True,
) -> Result:
    """Searches the ranges under the config's `tune` key, or goes on with the search in `out`."""
    return _start("tune", locals())


def resume(
    folder: File,
    settings: Mapping[str, Any] | None = None,
    *,
    network: Network | None = None,
    reward: Reward | None = None,
    mutate: Mutation | None = None,
    trust: Trust = False,
    allow_changes: bool = False,
    progress: bool = True,
) -> Run:
    """Goes on with a run, or extends it. It needs the functions that the run began with.

    `trust` is as for `experiment`. A function that now gives other answers is refused, unless you
    `allow_changes`.
    """
    arguments = locals() | _trusted(trust) | {"folder": _path(folder)}
    with Call(progress) as own:
        keys = {
            "functions": function_keys(arguments, own),
            "settings": keys_of(settings, "settings", own),
        }
        return Run(own.run("resume", arguments | keys))


def open_run(folder: File) -> Run:
    """Reads where a run stands, also while it goes on. This runs none of its code."""
    return Run(call("status", {"folder": _path(folder)}), folder=_path(folder))


def report(*folders: File, out: File | None = None, arms: Sequence[str] = ()) -> Result:
    """Writes the runs' `.report`: a page (.html), their numbers (.csv), or a plot (.svg)."""
    return call("report", {"folder": folders, "out": out, "arms": list(arms)})


def init(preset: str, out: File | None = None) -> Result:
    """Writes a preset as a commented `.file` to edit."""
    return call("init", locals())


def keys() -> Result:
    """Gives each config key's `default`, what it `accepts`, and its `help`."""
    return call("keys", {})
