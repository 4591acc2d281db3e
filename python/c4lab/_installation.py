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


def build(command: list[str], what: str) -> bytes:
    """Runs a script that prints a folder. A wheel tells it which Python and PyTorch that is for."""
    variables = dict(os.environ)
    if _BUILDER.exists():
        libtorch = str(pytorch.libtorch) if (pytorch := _pytorch.find()) else "none"
        variables |= {"C4LAB_WHEEL_PYTHON": sys.executable, "C4LAB_TORCH": libtorch}
    built = subprocess.run(
        ["bash", *command], input=b"", stdout=subprocess.PIPE, env=variables, check=False
    )
    if built.returncode != 0:
        raise RuntimeError(
            f"c4lab could not be built for {what}; the cause is above. The first build needs the "
            "network. On a cluster, run `c4lab devices` once on a login node"
        )
    return built.stdout.removesuffix(b"\n")


def _modules_for(pytorch: _pytorch.PyTorch) -> bytes:
    if (shipped := _PACKAGE / "lib" / pytorch.name).exists():
        return os.fsencode(shipped)
    own = hashlib.sha256(Path(_core.__file__).read_bytes()).hexdigest()[:12]
    return build([str(_BUILDER), str(pytorch.libtorch), f"{own}-{pytorch.name}"], "this PyTorch")


def _prepare_libtorch(is_standard_board: bool) -> bytes:
    """Importing PyTorch also loads the CUDA or ROCm libraries that pip keeps beside it."""
    _settings.import_pytorch()
    pytorch = _pytorch.find()
    return _modules_for(pytorch) if pytorch and is_standard_board and _BUILDER.exists() else b""


def describe(extension: Any) -> None:
    # With -P, nothing is imported from the current folder.
    start = f"from c4lab.__main__ import main; raise SystemExit(main(*{extension.board}))"
    command = [os.fsencode(sys.executable), b"-P", b"-c", start.encode()]
    pytorch = _pytorch.find() if _BUILDER.exists() else None
    platform = pytorch.gpu_platform if pytorch else None
    prepare = functools.partial(_prepare_libtorch, extension is _core)
    extension.describe_installation(command, command[0], prepare, platform)
