"""pip's way into the build: scikit-build-core, in an environment that the launcher's steps set up.

So it needs nothing of the user's but Python, and is the same with or without pip's isolation.
"""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Settings = dict[str, str | list[str]] | None

SET_UP = """set -euo pipefail
source scripts/setup.sh
enter_wheel_environment onnx page python
emscripten_folder >/dev/null
headers=$(python_headers "$1" "$2")
C4LAB_PYTHON_HEADERS=$headers env -0"""


def _users_pytorch() -> list[str]:
    """Its folder, version and name, if there is one. With -E, Python looks past pip's isolation."""
    for flags in (["-P"], ["-P", "-E"]):
        command = [sys.executable, *flags, str(ROOT / "python/c4lab/_pytorch.py")]
        if found := subprocess.check_output(command, text=True).splitlines():
            return found
    return ["", "", ""]


def _scikit_build_core() -> Any:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    command = ["bash", "-c", SET_UP, "set-up", version, sys.abiflags]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(done.returncode)
    variables = dict(each.split("=", 1) for each in os.fsdecode(done.stdout).split("\0")[:-1])
    os.environ.clear()
    os.environ.update(variables)
    prefix = Path(variables["CONDA_PREFIX"])
    os.environ["CMAKE_EXECUTABLE"] = str(prefix / "bin/cmake")
    sys.path.insert(0, str(prefix / "lib/python3.11/site-packages"))
    return importlib.import_module("scikit_build_core.build")


def prepare_metadata_for_build_wheel(folder: str, config_settings: Settings = None) -> str:
    return str(_scikit_build_core().prepare_metadata_for_build_wheel(folder, config_settings))


def build_wheel(
    folder: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    libtorch, version, name = _users_pytorch()
    # pip would replace it with its usual PyTorch, which may not be for the user's card.
    if version and [int(part) for part in version.split(".")[:2]] < [2, 10]:
        sys.exit(
            f"c4lab needs PyTorch 2.10 or later, and this is {version}. Upgrade it first, with the "
            "pip command for your card from pytorch.org/get-started"
        )
    backend = _scikit_build_core()
    defines = {
        "C4LAB_LIBTORCH": "ON" if libtorch else "OFF",
        "C4LAB_TORCH": libtorch,
        "C4LAB_TORCH_NAME": name,
        "Python_INCLUDE_DIR": os.environ["C4LAB_PYTHON_HEADERS"],
    }
    settings = {f"cmake.define.{key}": value for key, value in defines.items()}
    return str(backend.build_wheel(folder, settings | (config_settings or {}), metadata_directory))


def build_sdist(folder: str, config_settings: Settings = None) -> str:
    return str(_scikit_build_core().build_sdist(folder, config_settings))
