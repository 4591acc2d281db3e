"""Tells the C++ how to start c4lab again, and how to reach LibTorch.

Two of the modules must be compiled for one exact PyTorch. A wheel has them for the PyTorch that it
was built beside, if there was one. For any other, it builds them from the sources that it carries.
"""

import functools
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from . import _core, _pytorch, _settings

_PACKAGE = Path(__file__).parent
_BUILDER = _PACKAGE / "source/scripts/setup/libtorch-modules"


def _modules_for(pytorch: _pytorch.PyTorch) -> bytes:
    if (shipped := _PACKAGE / "lib" / pytorch.name).exists():
        return os.fsencode(shipped)
    own = hashlib.sha256(Path(_core.__file__).read_bytes()).hexdigest()[:12]
    command = ["bash", str(_BUILDER), str(pytorch.libtorch), f"{own}-{pytorch.name}"]
    built = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    if built.returncode != 0:
        raise RuntimeError(
            "c4lab could not be built for this PyTorch; the cause is above. The first build "
            "needs the network. On a cluster, run `c4lab devices` once on a login node"
        )
    return built.stdout.removesuffix(b"\n")


def _prepare_libtorch(is_standard_board: bool) -> bytes:
    """Importing PyTorch also loads the CUDA or ROCm libraries that pip keeps beside it."""
    _settings.import_pytorch()
    pytorch = _pytorch.find()
    return _modules_for(pytorch) if pytorch and is_standard_board and _BUILDER.exists() else b""


def variables_for_a_build() -> dict[str, str]:
    """A wheel has another board built for this Python and its PyTorch."""
    if not _BUILDER.exists():
        return {}
    pytorch = _pytorch.find()
    return {
        "C4LAB_WHEEL_PYTHON": sys.executable,
        "C4LAB_TORCH": str(pytorch.libtorch) if pytorch else "none",
    }


def describe(extension: Any) -> None:
    # With -P, nothing is imported from the current folder.
    start = f"from c4lab.__main__ import main; raise SystemExit(main(*{extension.board}))"
    command = [os.fsencode(sys.executable), b"-P", b"-c", start.encode()]
    pytorch = _pytorch.find() if _BUILDER.exists() else None
    platform = pytorch.gpu_platform if pytorch else None
    prepare = functools.partial(_prepare_libtorch, extension is _core)
    extension.describe_installation(command, command[0], prepare, platform)
