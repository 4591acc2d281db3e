"""Builds c4lab, and checks and times it on a GPU. A row that fails does not stop the others."""

import argparse
import dataclasses
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from . import build, checks, timings
from .lab import BUILD, CORES, Failure, Lab


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    part: str
    seconds: float
    """Its time limit."""
    work: Callable[[Lab], None]
    needs: tuple[str, ...] = ("build",)


SLOWNESS = max(1, 16 / CORES)
WITH_PYTHON = ("build", "package")
ROWS = [
    Row("build", "first", 180 * SLOWNESS, build.program, needs=()),
    Row("devices", "first", 90, checks.devices),
    Row("experiment", "first", 60, checks.experiment),
    Row("speed", "first", 60, timings.speed),
    Row("sanitizer", "first", 120, checks.sanitizer),
    Row("resume", "second", 60, checks.resume),
    Row("sharing", "second", 60, timings.sharing),
    Row("package", "second", 120 * SLOWNESS, build.package),
    Row("module", "second", 90, checks.module, WITH_PYTHON),
    Row("profile", "second", 90, timings.profile, WITH_PYTHON),
    Row("td", "second", 240 * SLOWNESS, timings.td),
]


def chosen(names: list[str]) -> list[Row]:
    """With the rows that they need, in the usual order."""
    asked = [row for row in ROWS if row.name in names or row.part in names]
    return [row for row in ROWS if row in asked or any(row.name in one.needs for one in asked)]


def run(row: Row, lab: Lab, seconds: float) -> bool:
    def give_up(*_: object) -> NoReturn:
        raise Failure(f"it took over {seconds:.0f} s")

    signal.signal(signal.SIGALRM, give_up)
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            row.work(lab)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except Failure as failure:
        lab.check(False, str(failure))
    except Exception:
        lab.check(False, traceback.format_exc())
    finally:
        lab.stop_all()
    return lab.has_passed


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/gpu-check",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(f"{r.part:<8}{r.name:<12}{r.work.__doc__}" for r in ROWS),
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a row or a part (default: first)")
    parser.add_argument("--device", default="cuda", help="as the config key; cpu shrinks each row")
    parser.add_argument("--out", type=Path, default=BUILD, help="for results.txt and log.txt")
    parser.add_argument(
        "--limit", type=float, help="seconds for each row, in place of its own limit"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {word for r in ROWS for word in (r.name, r.part)}:
        parser.error(f"there is no row {min(unknown)}; see --help")
    return arguments


def main() -> int:
    arguments = read_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arguments.out.mkdir(parents=True, exist_ok=True)
    passed: dict[str, bool] = {}
    table = []
    with (
        (arguments.out / "results.txt").open("a", buffering=1) as results,
        (arguments.out / "log.txt").open("a", buffering=1) as log,
    ):

        def say(text: str) -> None:
            for file in (sys.stdout, results):
                print(text, file=file, flush=True)

        say(f"{time.strftime('%Y-%m-%d %H:%M')}, on {arguments.device} and {CORES} cores")
        for row in chosen(arguments.rows or ["first"]):
            say(f"\n== {row.name}")
            start = time.monotonic()
            if all(passed[name] for name in row.needs):
                with tempfile.TemporaryDirectory() as folder:
                    lab = Lab(arguments.device, Path(folder), say, log)
                    passed[row.name] = run(row, lab, arguments.limit or row.seconds)
                outcome = "ok" if passed[row.name] else "FAILED"
            else:
                passed[row.name], outcome = False, "not run, since its build failed"
            table.append(f"{row.name:<12}{time.monotonic() - start:>6.1f} s  {outcome}")
            say(table[-1])
            os.fsync(results.fileno())
        say("\n".join(["\n== all", *table]))
    return 0 if all(passed.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
