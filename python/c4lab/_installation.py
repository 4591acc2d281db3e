"""Tells the C++ how to start c4lab again, and how to reach LibTorch."""

import os
import sys

from . import _core, _settings


def _prepare_libtorch() -> bytes:
    """Importing PyTorch also loads the CUDA or ROCm libraries that pip keeps beside it."""
    _settings.import_pytorch()
    return b""


def describe() -> None:
    # With -P, nothing is imported from the current folder.
    command = [os.fsencode(sys.executable), b"-P", b"-m", b"c4lab"]
    _core.describe_installation(command, _prepare_libtorch)
    _core.run_agents_with(os.environ.get("C4LAB_PYTHON", sys.executable))
