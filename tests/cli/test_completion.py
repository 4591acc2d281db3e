import shlex
import subprocess

import pytest


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("ex", ["experiment", "exploit", "export"]),
        ("train s", ["strong"]),
        ("experiment s", ["small", "study"]),
        ("experiment --out x m", ["my run.yaml"]),
        ("experiment quick --d", ["--dry-run"]),
        ("train normal --set genetic.pop", ["genetic.population="]),
        ("train normal --set seed =", []),
        ("train --set seed = 2 no", ["normal"]),
        ("compare minimax : depth = 2 m", ["minimax", "my run.yaml"]),
        ("compare random b", ["best"]),
        ("compare random random --games ''", []),
        ("photo --to-move ''", ["red", "yellow"]),
        ("bench engine s", ["solver", "scaling"]),
        ("nothing ''", []),
    ],
)
def test_bash_completes(lab, typed, offers):
    (lab.folder / "my run.yaml").touch()
    script = lab.run("completion", "bash").stdout
    script += f"""COMP_WORDS=({shlex.quote(str(lab.binary))} {typed})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _c4lab
        for word in "${{COMPREPLY[@]}}"; do echo "$word"; done"""
    result = subprocess.run(["bash", "-c", script], cwd=lab.folder, capture_output=True, check=True)
    assert result.stdout.decode().splitlines() == offers


def test_an_unknown_shell_is_refused(lab):
    assert "bash, zsh, fish" in lab.refusal("completion", "csh")
