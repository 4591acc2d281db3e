"""Finds the user's PyTorch without importing it, which takes seconds.

pip's build runs this file alone, and reads the three lines that it prints.
"""

import dataclasses
import hashlib
import importlib.util
import re
from pathlib import Path


@dataclasses.dataclass(frozen=True)
class PyTorch:
    libtorch: Path
    """The folder with LibTorch's `lib` and `include`."""
    version: str
    name: str
    """It differs between versions, and between the builds for each kind of device."""

    @property
    def gpu_platform(self) -> str:
        for platform, library in (("rocm", "libtorch_hip.so"), ("cuda", "libtorch_cuda.so")):
            if (self.libtorch / "lib" / library).exists():
                return platform
        return ""


def find() -> PyTorch | None:
    spec = importlib.util.find_spec("torch")
    version = Path(spec.origin).with_name("version.py") if spec and spec.origin else None
    if version is None or not version.exists():
        return None
    # Under conda, PyTorch's folder only links to the libraries, and their headers are beside those.
    libtorch = (version.parent / "lib/libtorch.so").resolve().parents[1]
    text = version.read_bytes()
    number = re.findall(rb"__version__ = .([\w.+]+)", text)[0].decode()
    return PyTorch(libtorch, number, f"torch-{number}-{hashlib.sha256(text).hexdigest()[:8]}")


if __name__ == "__main__" and (found := find()):
    print(found.libtorch, found.version, found.name, sep="\n")
