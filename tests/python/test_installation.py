"""How an installed package meets the user's PyTorch. scripts/checks/pip-check installs one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import c4lab


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def install_pytorch(version, *libraries):
    """Only its files, which are all that c4lab looks at before it needs LibTorch."""
    shutil.rmtree("site/torch", ignore_errors=True)
    write(Path("site/torch/__init__.py"), "raise ImportError('it is only a stand-in')")
    write(Path("site/torch/version.py"), f"__version__ = '{version}'\n")
    for library in ("libtorch.so", *libraries):
        write(Path("site/torch/lib", library), "")


def python(*words):
    variables = os.environ | {"PYTHONPATH": str(Path("site").resolve())}
    command = [sys.executable, *words]
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)


@pytest.fixture
def builder():
    """The package as a wheel has it, but for the script that builds its modules."""
    shutil.copytree(Path(c4lab.__file__).parent, "site/c4lab")
    script = Path("site/c4lab/source/scripts/setup/libtorch-modules")
    write(script, 'echo "/built/$2"')
    return script


@pytest.mark.usefixtures("builder")
def test_a_card_is_refused_with_what_to_give_pip_and_the_cpu_needs_no_pytorch():
    def train(*sets):
        return python("-m", "c4lab", "train", "normal", "--set=budget.games=100", *sets)

    install_pytorch("2.10.0+cpu")
    assert "`pip install torch`" in train("--set=device=cuda").stderr
    install_pytorch("2.10.0+cu128", "libtorch_cuda.so")
    assert "your PyTorch is for cuda" in train("--set=device=rocm").stderr
    install_pytorch("2.10.0+rocm7.1", "libtorch_hip.so")
    assert train().returncode == 0
    assert "only a stand-in" in train("--set=device=rocm").stderr


def test_each_pytorch_gets_modules_of_its_own(builder):
    def modules():
        call = "print(i._modules_for(i._pytorch.find()).decode())"
        done = python("-c", f"from c4lab import _installation as i; {call}")
        return done.stdout.strip() or done.stderr

    folders = []
    for version in ("2.10.0+cu128", "2.10.0+cpu", "2.13.0+cu130", "2.10.0+cu128"):
        install_pytorch(version)
        folders.append(modules())
    assert len(set(folders)) == 3
    assert folders[0] == folders[3]

    write(builder, "exit 1")
    assert "could not be built for this PyTorch" in modules()
    name = python("site/c4lab/_pytorch.py").stdout.split()[-1]
    Path("site/c4lab/lib", name).mkdir(parents=True)
    assert modules().endswith(f"c4lab/lib/{name}")


def test_pip_is_stopped_before_it_replaces_an_old_pytorch(root):
    install_pytorch("2.9.1+rocm6.4")
    build = (
        f"import runpy; runpy.run_path('{root}/scripts/setup/pip_backend.py')['build_wheel']('.')"
    )
    assert python("-c", build).stderr.startswith("c4lab needs PyTorch 2.10 or later")
