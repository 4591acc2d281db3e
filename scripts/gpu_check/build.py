"""The rows that build, with the machine's own compiler and the kit's libraries."""

import os
import shutil
import sys

from .lab import BUILD, CORES, LIBRARIES, ROOT, Lab

KIT = ROOT / "gpu-kit"


def _unpack(lab: Lab) -> None:
    [archive] = KIT.glob("libraries-*.tar.zst")
    if not (stamp := LIBRARIES / archive.name).exists():
        shutil.rmtree(LIBRARIES, ignore_errors=True)
        LIBRARIES.mkdir(parents=True)
        lab.start(
            ["cmake", "-E", "chdir", LIBRARIES, "cmake", "-E", "tar", "xf", archive, "--touch"]
        ).output()
        stamp.touch()


def _build(lab: Lab, targets: list[str], with_python: bool) -> None:
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        # g++ is a fifth quicker if it seldom collects garbage. Only its first errors tell.
        "CMAKE_CXX_FLAGS": "--param=ggc-min-heapsize=1500000 -fmax-errors=2",
        "CMAKE_UNITY_BUILD": "ON",
        "CMAKE_UNITY_BUILD_BATCH_SIZE": 36,
        "CMAKE_PREFIX_PATH": LIBRARIES,
        "CMAKE_FIND_USE_CMAKE_SYSTEM_PATH": "OFF",
        "CMAKE_BUILD_RPATH": LIBRARIES / "lib",
        "Python_EXECUTABLE": sys.executable,
        "C4LAB_KERNELS": KIT,
        "C4LAB_TORCH": os.environ["C4LAB_TORCH"],
    }
    settings |= {f"CMAKE_{kind}_LINKER_FLAGS": f'"-L{LIBRARIES}/lib"' for kind in ("EXE", "MODULE")}
    settings |= {f"C4LAB_{part}": "OFF" for part in ("MPI", "PAGE", "TESTS", "VISION")}
    settings |= {f"C4LAB_{part}": with_python for part in ("ONNX", "PYTHON")}
    generator = "Ninja" if shutil.which("ninja") else "Unix Makefiles"
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    lab.start(["cmake", "-S", ROOT, "-B", BUILD, "-G", generator, *defines]).output()
    lab.start(["cmake", "--build", BUILD, "--parallel", str(CORES), "--target", *targets]).output()


def program(lab: Lab) -> None:
    """Builds the program against this machine's PyTorch."""
    _unpack(lab)
    _build(lab, ["c4lab", "c4lab_torch"], with_python=False)


def package(lab: Lab) -> None:
    """Builds the Python package, which needs Python's headers."""
    _build(lab, ["c4lab_python", "c4lab_onnx"], with_python=True)
