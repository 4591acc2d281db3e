"""An installed c4lab, or with C4LAB_PACKAGE an unpacked archive, needs nothing of the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

PACKAGE = os.environ.get("C4LAB_PACKAGE")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, build_folder):
    first = tmp_path_factory.mktemp("prefix")
    if PACKAGE:
        subprocess.run(["tar", "-xf", PACKAGE, "-C", first, "--strip-components=1"], check=True)
    else:
        subprocess.run(["cmake", "--install", build_folder, "--prefix", first], check=True)
    return first.rename(first.with_name("moved elsewhere"))


@pytest.fixture
def installed(lab, prefix, root, tmp_path_factory):
    """Afterwards, checks where the loader found each library."""
    log = tmp_path_factory.mktemp("loader")
    lab.binary = prefix / "bin/c4lab"
    lab.variables |= {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(log / "log")}
    yield lab
    text = "".join(file.read_text() for file in log.iterdir())
    loaded = {Path(path).resolve() for path in re.findall("calling init: (.*)", text)}
    assert loaded
    assert not [path for path in loaded if path.is_relative_to(root / "build")]
    assert all(path.is_relative_to(prefix) for path in loaded if "libc4lab" in path.name)
    assert not (PACKAGE and [path for path in loaded if path.is_relative_to(sys.prefix)])


def test_it_runs_an_experiment_and_plays_and_exports_its_models(installed):
    sets = installed.sets("budget.games=400", "compare.every=never", "compare.games=20")
    assert installed.json("experiment", "quick", *sets, "--out", "run")["status"] == "finished"
    assert (installed.folder / "run/report.html").exists()
    assert len(installed.json("play", stdin="4\nq\n")["position"]) == 2
    assert installed.run("solve", "-").stdout == "- 1\n"
    for file in ("play.html", "model.onnx", "model.safetensors"):
        assert installed.json("export", "run/normal", "--out", file)["bytes"] > 100_000


def test_it_has_libtorch_and_opencv(installed):
    shape = ("backend=torch", "series.games=4", "budget.games=4")
    sets = installed.sets(*shape, "compare.games=2")
    assert installed.json("train", "normal", *sets)["backend"] == "torch"
    Image.new("RGB", (400, 300)).save(installed.folder / "dark.png")
    assert "board" in installed.refusal("photo", "dark.png")


def test_no_library_is_taken_from_the_current_folder(installed, build_folder):
    (installed.folder / "libm.so.6").write_text("not a library")
    assert installed.run("solve", "-").stdout == "- 1\n"
    if not PACKAGE:
        subprocess.run([build_folder / "c4lab", "--version"], cwd=installed.folder, check=True)


def test_each_shell_finds_its_completion(installed, prefix):
    places = {
        "bash": "bash-completion/completions/c4lab",
        "zsh": "zsh/site-functions/_c4lab",
        "fish": "fish/vendor_completions.d/c4lab.fish",
    }
    for shell, place in places.items():
        assert (prefix / "share" / place).read_text() == installed.run("completion", shell).stdout
