"""Experiments and training runs."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core, _settings
from ._calls import File, flags, run_command
from ._loans import Loans, name_of
from .mutations import Mutation, lend_mutation
from .players import Player, player_name
from .results import Result, from_json
from .rewards import Reward, lend_reward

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

        rows = list(self._logged_rows())
        events = {"training", "diagnosis", "generation", "comparison", *(r["event"] for r in rows)}
        if event is not None and event not in events:
            raise _core.InputError(f"{event!r} is not one of: {', '.join(sorted(events))}")
        rows = [row for row in rows if event in (None, row["event"])]
        return pd.json_normalize(rows) if rows else pd.DataFrame(columns=["arm", "event"])

    def _logged_rows(self) -> Iterator[dict[str, Any]]:
        folder = self._place
        if not folder.is_dir():
            raise _core.InputError(f"the run's folder {folder} is not there any more")
        seeds = {folder / each.folder: {"seed": each.seed} for each in self.get("seeds", ())}
        for place, seed in (seeds or {folder: {}}).items():
            for log in [*place.glob("metrics.jsonl"), *sorted(place.glob("*/metrics.jsonl"))]:
                arm = (
                    log.parent.name if log.parent != place else self.get("arm", self.get("trainer"))
                )
                # The last line may be in the middle of being written.
                for line in log.read_bytes().split(b"\n")[:-1]:
                    yield {"arm": arm, **seed, **json.loads(line, object_hook=from_json)}

    def __fspath__(self) -> str:
        is_as_named = Path(self["folder"]).absolute() == self._place
        return str(self["folder"] if is_as_named else self._place)


def _lend_network(network: Network) -> _core.Loan:
    from .networks import lend_network

    return lend_network(network)


_LENDERS: dict[str, Callable[[Any], _core.Loan]] = {
    "network.module": _lend_network,
    "learner.reward": lend_reward,
    "genetic.mutation.function": lend_mutation,
}


def _lend(key: str, function: Any, loans: Loans) -> str:
    if key == "network.module":
        loans.enter_context(_settings.for_modules())
    return loans.name(function, _LENDERS[key])


def _plain(key: str, value: Any, loans: Loans) -> Any:
    """The value as JSON can hold it, which is YAML too."""
    if isinstance(value, Mapping):
        return {str(inner): _plain(f"{key}.{inner}", x, loans) for inner, x in value.items()}
    if isinstance(value, list | tuple | range | np.ndarray):
        return [_plain(key, item, loans) for item in value]
    if key.endswith("compare.against") and isinstance(value, str | os.PathLike):
        loans.opponents.append(os.fspath(value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return "none" if value is None else value
    if key.endswith("compare.against") or isinstance(value, Player):
        return player_name(value, loans)
    for ending in _LENDERS:
        if key.endswith(ending) and callable(value):
            return _lend(ending, value, loans)
    raise _core.InputError(f"settings: {key} cannot be {value!r:.60}")


def _assignments(settings: Mapping[str, Any] | None, loans: Loans) -> list[str]:
    if not isinstance(settings, Mapping | None):
        raise _core.InputError('settings is a dictionary, such as {"budget.time": "20s"}')
    plain = _plain("", settings or {}, loans)
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in plain.items()]


def _functions(network: Any, reward: Any, mutate: Any) -> dict[str, Any]:
    """By their keys."""
    for name, function in {"network": network, "reward": reward, "mutate": mutate}.items():
        if function is not None and not callable(function):
            raise _core.InputError(f"{name} must be callable, and {function!r:.60} is not")
    given = zip(_LENDERS, (network, reward, mutate), strict=True)
    return {key: function for key, function in given if function is not None}


def _start(
    command: str,
    config: Config,
    options: list[str],
    functions: dict[str, Any],
    settings: Mapping[str, Any] | None,
    progress: bool,
) -> Result:
    with Loans() as loans:
        options += flags(set=_assignments(functions, loans) + _assignments(settings, loans))
        if isinstance(config, Mapping):
            text = json.dumps(_plain("", config, loans), ensure_ascii=False, indent=2)
            config = Path(loans.enter_context(tempfile.TemporaryDirectory()), "run.yaml")
            config.write_text(text, encoding="utf-8")
        options += flags(trust=loans.opponents) if command != "tune" else []
        return Result(run_command(command, [_path(config)], options, progress, saves=True))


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
    progress: bool = True,
) -> Run:
    """Trains several arms on the same budget, and compares them.

    `config` is a preset, a YAML file or a dictionary, and `settings` changes its keys. With
    `resume`, it goes on with the run that is in `out` already. A file's opponents that are
    programs, scripts or TorchScript run only if `trust` names them, or is True.
    """
    functions = _functions(network, reward, mutate)
    options = flags(out=out, resume=resume, trust=trust)
    return Run(_start("experiment", config, options, functions, settings, progress))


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
    progress: bool = True,
) -> Run:
    """Trains one arm. Its arguments are those of `experiment`."""
    functions = _functions(network, reward, mutate)
    options = flags(out=out, resume=resume, trust=trust)
    return Run(_start("train", config, options, functions, settings, progress))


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
    functions = _functions(network, reward, mutate)
    return _start("tune", config, flags(out=out), functions, settings, progress)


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
    config = Path(_path(folder), "config.yaml")
    with Loans() as loans:
        for key, function in _functions(network, reward, mutate).items():
            name = _lend(key, function, loans).rpartition("#")[0]
            if config.is_file() and f'"{name}#'.encode() not in config.read_bytes():
                raise _core.InputError(
                    f"{name_of(function)} is not this run's {key}. Resuming needs the same "
                    f"functions that the run began with, and {config} names them"
                )
        options = flags(set=_assignments(settings, loans), trust=trust, allow_changes=allow_changes)
        return Run(run_command("resume", [_path(folder)], options, progress, saves=True))


def open_run(folder: File) -> Run:
    """Reads where a run stands, also while it goes on. This runs none of its code."""
    return Run(run_command("status", [_path(folder)], [], False), folder=_path(folder))
