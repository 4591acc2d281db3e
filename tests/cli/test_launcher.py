"""The set-up's logic, against stand-ins for the installers and a server on this machine."""

import hashlib
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

TOOLS = """bash dirname readlink uname getconf flock mkdir rm touch sed sha256sum realpath tail
chmod mv"""
INSTALLER = """echo "$@" >> "$C4LAB_HOME/calls"
for line in {1..800}; do echo "Linking package $line"; done
while [[ $1 != --prefix ]]; do shift; done
mkdir -p "$2" && [[ ! -e $C4LAB_HOME/interrupt ]]"""


def script(text):
    return f"#!{shutil.which('bash')}\n{text}\n"


@pytest.fixture
def machine(tmp_path, root):
    class Machine:
        home = tmp_path / "a home"
        bin = tmp_path / "bin"
        checkout = tmp_path / "a checkout"

        def install(self, name, text):
            (self.bin / name).unlink(missing_ok=True)
            (self.bin / name).write_text(script(text))
            (self.bin / name).chmod(0o755)

        def set_up(self, then="", parts="core", **variables):
            commands = f'set -euo pipefail; source "$0"; enter_environment {parts}; {then}'
            return subprocess.run(
                [self.bin / "bash", "-c", commands, self.checkout / "scripts/setup.sh"],
                env={"PATH": str(self.bin), "C4LAB_HOME": str(self.home)} | variables,
                capture_output=True,
                text=True,
                check=False,
            )

        def calls(self):
            return (self.home / "calls").read_text().splitlines()

    shutil.copytree(root / "scripts", Machine.checkout / "scripts")
    shutil.copy(root / "environment.yml", Machine.checkout)
    Machine.bin.mkdir()
    for tool in TOOLS.split():
        (Machine.bin / tool).symlink_to(shutil.which(tool))
    return Machine()


@pytest.mark.parametrize("installer", ["micromamba", "mamba", "conda"])
def test_any_installer_makes_the_environment_once(machine, installer):
    machine.install(installer, INSTALLER)
    first = machine.set_up()
    assert (first.returncode, first.stdout, first.stderr.count("\n")) == (0, "", 1)
    again = machine.set_up()
    assert (again.returncode, again.stdout, again.stderr) == (0, "", "")
    [call] = machine.calls()
    assert "--channel conda-forge eigen=" in call


def test_the_environment_grows_by_the_parts_that_are_asked_for(machine):
    machine.install("micromamba", INSTALLER)
    for parts in ("core", "vision", "vision", "torch torch mpi", "core mpi", ""):
        assert machine.set_up(parts=parts).returncode == 0
    marks = ("eigen=", "libopencv=", "libtorch=", "openmpi=", "nodejs=", "pytest=", "ruff=")
    calls = machine.calls()
    assert [call.split()[0] for call in calls] == ["create", "install", "install", "install"]
    assert [[mark for mark in marks if mark in call] for call in calls] == [
        list(marks[:count]) for count in (1, 2, 4, 7)
    ]


def test_an_arm_machine_gets_packages_for_arm(machine):
    machine.install("micromamba", INSTALLER)
    machine.install("uname", "[[ $1 == -s ]] && echo Linux || echo aarch64")
    assert machine.set_up(parts="").returncode == 0
    [call] = machine.calls()
    assert " sysroot_linux-aarch64=" in call
    assert "linux-64" not in call
    assert "mkl" not in call


def test_one_variable_chooses_the_libtorch(machine, tmp_path):
    machine.install("micromamba", INSTALLER)
    assert "found no LibTorch" in machine.set_up(C4LAB_TORCH=str(tmp_path)).stderr
    torch = tmp_path / "lib/python3.12/site-packages/torch"
    for folder in ("include/torch", "lib/libtorch.so"):
        (torch / folder).mkdir(parents=True)
    for choice, parts in (("cuda", "core"), ("cuda", ""), (str(tmp_path), ""), (str(torch), "")):
        assert machine.set_up(parts=parts, C4LAB_TORCH=choice).returncode == 0
    cuda, with_python, own = machine.calls()
    assert " libtorch=2.10.0=cuda129_mkl* " in cuda
    assert "pytorch=" not in with_python
    assert "torch=" not in own


def test_a_wheels_own_libraries_come_before_the_systems(machine, tmp_path):
    machine.install("micromamba", INSTALLER)
    packages = tmp_path / "my venv/lib/python3.12/site-packages"
    libraries = ["nvidia/cu13/lib", "nvidia/cudnn/lib", "_rocm_sdk_libraries_gfx120X_all/lib"]
    libraries += ["_rocm_sdk_core/lib", "_rocm_sdk_core/lib/rocm_sysdeps/lib"]
    for folder in ("torch/include/torch", "torch/lib/libtorch.so", "numpy/lib", *libraries):
        (packages / folder).mkdir(parents=True)
    then = 'use_wheel_libraries "$torch_folder"; echo "${LD_LIBRARY_PATH-unset}"'
    venv = str(tmp_path / "my venv")
    *found, last = machine.set_up(then, C4LAB_TORCH=venv, LD_LIBRARY_PATH="/x").stdout.split(":")
    assert (set(found), last) == ({str(packages / folder) for folder in libraries}, "/x\n")
    assert machine.set_up(then).stdout == "unset\n"


@pytest.mark.parametrize("earlier_parts", [[], ["core"]])
def test_a_failed_set_up_shows_why_and_recovers(machine, earlier_parts):
    machine.install("micromamba", INSTALLER)
    machine.home.mkdir()
    for parts in earlier_parts:
        machine.set_up(parts=parts)
    (machine.home / "interrupt").touch()
    failed = machine.set_up("echo went on", parts="mpi")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Linking package 800" in failed.stderr
    assert failed.stderr.count("\n") < 30
    (machine.home / "interrupt").unlink()
    assert machine.set_up(parts="mpi").returncode == 0
    assert sum("openmpi=" in call for call in machine.calls()) == 2


@pytest.fixture
def releases(machine, tmp_path):
    """The served file, whose checksum the checkout pins, and the variables that lead to it."""
    file = tmp_path / "served/1.0/micromamba-linux-64"
    file.parent.mkdir(parents=True)
    file.write_text(script(INSTALLER))
    pin = f"{hashlib.sha256(file.read_bytes()).hexdigest()}  1.0/{file.name}\n"
    (machine.checkout / "scripts/setup/micromamba.sha256").write_text(pin)
    machine.install("uname", "[[ $1 == -s ]] && echo Linux || echo x86_64")
    handler = partial(SimpleHTTPRequestHandler, directory=file.parents[1])
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield file, {"C4LAB_MICROMAMBA_RELEASES": f"http://127.0.0.1:{server.server_port}"}
        server.shutdown()


@pytest.fixture(params=["curl", "wget"])
def downloader(request, machine):
    path = shutil.which(request.param) or pytest.skip(f"there is no {request.param}")
    (machine.bin / request.param).symlink_to(path)


@pytest.mark.usefixtures("downloader")
def test_with_no_installer_micromamba_is_downloaded_once(machine, releases):
    file, variables = releases
    first = machine.set_up(**variables)
    assert (first.returncode, first.stdout) == (0, "")
    assert "downloading micromamba from http://127.0.0.1" in first.stderr
    file.unlink()
    assert machine.set_up(parts="mpi", **variables).returncode == 0
    assert len(machine.calls()) == 2


@pytest.mark.usefixtures("downloader")
def test_a_wrong_download_is_neither_run_nor_kept(machine, releases):
    file, variables = releases
    right = file.read_text()
    file.write_text(right + "# changed\n")
    changed = machine.set_up(**variables)
    file.unlink()
    missing = machine.set_up(**variables)
    assert (changed.returncode, missing.returncode) == (1, 1)
    assert "checksum" in changed.stderr
    assert "could not download" in missing.stderr
    assert [path.suffix for path in machine.home.rglob("*") if path.is_file()] == [".lock"]
    file.write_text(right)
    assert machine.set_up(**variables).returncode == 0


@pytest.mark.parametrize(("tool", "answer"), [("uname", "Darwin"), ("getconf", "glibc 2.17")])
def test_an_unsupported_system_is_told_before_any_download(machine, tool, answer):
    machine.install("micromamba", INSTALLER)
    machine.install(tool, f"echo {answer}")
    result = machine.set_up()
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "not supported" in result.stderr
    assert not machine.home.exists()


def test_the_program_asks_for_a_module_when_it_first_needs_it(lab, build_folder):
    """In a copy whose search path cannot reach the modules that are built."""
    lab.binary = shutil.copy(lab.binary, lab.folder)
    builder = lab.folder / "build-module"
    export = ("export", "best", "--out", "best.onnx")
    assert "cannot load c4lab's onnx module" in lab.run(*export, status=1).stderr
    builder.write_text(script("echo no network >&2; exit 1"))
    builder.chmod(0o755)
    assert "no network" in lab.run(*export, status=1).stderr
    builder.write_text(script(f'echo "$1" >> asked; cp "{build_folder}/libc4lab_$1.so" .'))
    lab.run("solve", "4455")
    for _ in range(2):
        assert lab.json(*export)["bytes"] > 100_000
    assert (lab.folder / "asked").read_text() == "onnx\n"
