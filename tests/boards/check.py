"""Holds other boards' engines to plain versions, and to published counts and solutions.

Usage: scripts/python tests/boards/check.py [--data FOLDER] [BOARD...]
A board is written as 9x7-4. With none, it takes 20 at random, and those that the data has.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [
    *("base/text", "base/workers", "base/outside_clock", "engine/board_size", "engine/perft"),
    *(f"engine/solver/{name}" for name in ("book", "search", "solver", "table")),
    "tests/boards/engine_check",
]
Check = tuple[str, int, list[str]]  # engine_check's two arguments, and what it must print


def build(board: str, program: Path) -> None:
    prefix = Path(sys.prefix)
    source = "".join(f'#include "{name}.cpp"\n' for name in SOURCES)
    command = [
        *(prefix / "bin/clang++-22", "-std=gnu++20", "-O2", "-march=native", "-Wno-psabi"),
        *(f"-DC4LAB_COLUMNS={board[0]}", f"-DC4LAB_ROWS={board[2]}", f"-DC4LAB_CONNECT={board[4]}"),
        *(f"-I{ROOT}", f"-isystem{prefix}/include", "-x", "c++", "-", "-o", program),
        *(f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lfmt", "-ltbb", "-pthread"),
    ]
    subprocess.run(list(map(str, command)), input=source, text=True, check=True)


def passes(board: str, checks: list[Check]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        build(board, program := Path(folder) / "engine_check")
        results = []
        for name, count, wanted in checks:
            start = time.monotonic()
            done = subprocess.run(
                [str(program), name, str(count)], stdout=subprocess.PIPE, text=True, check=False
            )
            results.append(done.returncode == 0 and done.stdout.split() == wanted)
            outcome = "passed" if results[-1] else f"FAILED, with {done.stdout.split()}"
            print(f"{board} {name:6} {outcome} in {time.monotonic() - start:.1f} s", flush=True)
    return all(results)


def published(data: Path) -> dict[str, list[Check]]:
    def rows(name: str) -> list[tuple[str, dict[str, str]]]:
        table = csv.DictReader((data / "boards" / name).read_text().splitlines())
        return [(f"{row['width']}x{row['height']}-4", row) for row in table]

    checks: dict[str, list[Check]] = {}
    for board, row in rows("values.csv"):
        sides = int(row["width"]), int(row["height"])
        if max(sides) <= 9 and sides[0] * sides[1] <= 36:
            checks[board] = [("solve", 1024, [row["winner"], row["last_move"]])]
    by_ply = [each for each in rows("positions-by-ply.csv") if 1 <= int(each[1]["ply"]) <= 12]
    for board in dict(by_ply):
        checks[board].append(("plies", 12, [row["positions"] for b, row in by_ply if b == board]))
    return checks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*")
    parser.add_argument("--data", type=Path, help="the folder that holds boards/values.csv")
    parser.add_argument("--games", type=int, default=100_000)
    options = parser.parse_args()
    every = [f"{c}x{r}-{n}" for c in range(4, 10) for r in range(4, 10) for n in range(3, 7)]
    known = published(options.data) if options.data else {}
    plain: list[Check] = [("rules", options.games, []), ("solver", options.games // 200, [])]
    chosen = options.boards or random.Random(1).sample(every, 20)
    checks = {board: plain + known.get(board, []) for board in chosen}
    checks = checks if options.boards else known | checks
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(0 if all(list(pool.map(passes, checks, checks.values()))) else "A check FAILED.")


if __name__ == "__main__":
    main()
