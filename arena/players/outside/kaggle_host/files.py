"""What an agent has opened or started."""

from __future__ import annotations

import contextlib
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from typing import Any


def open_files() -> dict[int, str]:
    return {int(n): os.path.realpath(f"/proc/self/fd/{n}") for n in os.listdir("/proc/self/fd")}


def threads_and_pipes() -> int:
    """A forked process would lack the first, and share the second."""
    pipes = sum(link.endswith("]") for link in open_files().values())
    return len(os.listdir("/proc/self/task")) + pipes


@contextlib.contextmanager
def files_only_read() -> Iterator[set[str]]:
    """Afterwards, it has those that are no library's."""
    opened: list[Any] = []
    found: set[str] = set()
    is_listening = True

    def listen(event: str, given: Any) -> None:
        if event == "open" and is_listening:
            opened.append(given)

    sys.addaudithook(listen)
    yield found
    is_listening = False
    libraries = sys.prefix, sys.base_prefix, "/proc", "/sys", "/etc"
    for is_written, change in ((False, found.add), (True, found.discard)):
        for name, _, flags in opened:
            if not isinstance(name, int) and bool(flags & (os.O_WRONLY | os.O_RDWR)) == is_written:
                path = os.path.abspath(os.fsdecode(name))
                is_own = not path.startswith(libraries) and "-packages/" not in path
                if is_own and os.path.isfile(path) and not path.endswith((".py", ".pyc")):
                    change(path)


def checksum_of(paths: Iterable[str]) -> str:
    checksum = 0
    for path in sorted(paths):
        with open(path, "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"
