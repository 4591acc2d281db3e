"""What CI is made of: its copy of the checkout, and its check of the layers."""

import os
import shutil
import subprocess
import sys


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def test_the_copy_follows_any_clone_by_content(root, tmp_path):
    first, second, copy = (tmp_path / name for name in ("a checkout", "a clone", "the copy"))

    def mirror(checkout):
        script = 'set -euo pipefail; source "$0"; mirror "$1" "$2"'
        subprocess.run(["bash", "-c", script, root / ".ci/mirror.sh", checkout, copy], check=True)

    subprocess.run(["git", "init", "--quiet", first], check=True)
    texts = {".gitignore": "built\n", ".gitattributes": "* text=auto\n", "built": "ignored"}
    texts |= {"same": "a\r\n", "changed": "one", "deleted": "x", "spoilt": "good"}
    for name, text in texts.items():
        (first / name).write_text(text)
    subprocess.run(["git", "-C", first, "add", "deleted", "changed"], check=True)
    mirror(first)
    assert files_in(copy).keys() == texts.keys() - {"built"}

    shutil.copytree(first, second, copy_function=shutil.copy)
    (second / "changed").write_text("two")
    (second / "deleted").unlink()
    (second / "new").write_text("new")
    for name in ("built", "spoilt", "stray"):
        (copy / name).write_text("by a check")
    for name in ("same", "changed"):
        os.utime(copy / name, (1000, 1000))
    mirror(second)
    assert files_in(copy) == files_in(second) | {"built": b"by a check"}
    assert (copy / "same").stat().st_mtime == 1000 < (copy / "changed").stat().st_mtime


def test_an_include_that_points_upwards_is_named(root, tmp_path):
    def faults(file, included):
        shutil.rmtree(tmp_path)
        (tmp_path / file).parent.mkdir(parents=True)
        (tmp_path / file).write_text(f'#include "{included}"\n')
        command = [sys.executable, root / ".ci/layers.py", tmp_path]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == bool(done.stderr)
        return done.stderr

    assert not faults("lab/output/report/a.cpp", "lab/job/b.hpp")
    assert "a.cpp includes lab/output/report/b" in faults(
        "lab/job/a.cpp", "lab/output/report/b.hpp"
    )
    assert "later layer" in faults("nn/eigen/a.hpp", "lab/context.hpp")
    assert "not among the LAYERS" in faults("lab/new/a.cpp", "base/b.hpp")
