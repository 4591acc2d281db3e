"""Each page's commands run in order in one folder, as written but for their size."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from conftest import BINARY, ROOT
from test_photo import board
from test_ranks import LOOPBACK_UP, UNSHARE

PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("results/*/*.md")),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))

# Runs that a page takes its reader to have, besides runs/first.
EARLIER_RUNS = {
    "exploits.md": {"strong-1": ROOT / "results/best"},
    "playing.md": {"quick-1": "first"},
    "report.md": {"second": "first", "long": "first"},
}

# What cannot run from inside a test, and where it is run instead.
ELSEWHERE = {
    r"scripts/(test|(checks/kernel|gpu)-check)|build/c4lab_\w*tests|python -m pytest": "CI",
    r"C4LAB_(DATA|SCENES)": "CI",
    r"scripts/(install|package|prepare)|source |export C4LAB_TORCH|C4LAB_TORCH=": "test_install.py"
    " and test_launcher.py test their steps, since they download and build",
    r"scripts/python examples/": "test_examples.py",
    r"#!/bin/bash\n#SBATCH --ntasks=1": "test_resume.py, with stand-ins for Slurm",
    r"c4lab completion fish": "test_completion.py",
    r"(scripts/)?c4lab devices$": "test_devices.py",
    r"pip |python -c|python3 -m http|loginctl |systemctl |journalctl ": "not c4lab's",
    r"scripts/(checks/|fuzz|study|python |figures/(?!opening_m))": (
        "by hand: they need other machines or outside files, or take minutes at their smallest"
    ),
}

TINY = "--set budget.games=200 --set compare.games=2 --set compare.every=never"
SHRINKING = {
    r"^(scripts|build)/c4lab": "c4lab",
    r" --set (budget\.\w+|seeds|genetic.population)=\S+": "",
    r"\bPLAYER\b": "lookahead",
    r"\bPOSITION\b": "4453",
    r"\bPRESET\b": "quick",
    r"\bCOMMAND\b": "solve",
    r"\bARGS\b": "--version",
    r"\bN\b": "2",
    r"(?<=photo )FILE": "board.jpg",
    r"\bFILE\b": "graded.txt",
    r"^(c4lab (train|experiment|report|compare|harden|export))( …)?$": r"\1 --help",
    r"(c4lab (experiment|train) [^-].*)": rf"\1 {TINY}",
    r"(c4lab tune .*)": rf"\1 {TINY} --set tune.trials=2",
    r"(c4lab resume (?!runs/search).*)": r"\1 --set budget.games=400",
    r"(c4lab \w+ (gpu|gpu-strong) .*)": r"\1 --set device=cpu --set series.games=10",
    r"(c4lab \w+ (mine.yaml|threats.yaml|study|polish|\S*five-arms.yaml) .*)": r"\1 --set seeds=1",
    r"(c4lab compare [^-].*)": r"\1 --games 2",
    r"(c4lab (rate|tournament) \S.*)": r"\1 --games 2",
    r"(c4lab exploit .*)": r"\1 --time 0.5s",
    r"(c4lab harden [^-].*)": r"\1 --from 444444333333222222",
    r"(c4lab bench( [a-z]+)?).*": r"\1 --seconds 0.01",
    r"--plies 5 --memory 9000": "--plies 0 --nodes 2e9 --memory 64",
    r"runs/long --resume": "runs/again --resume",
    r"@5d": "@2000games",
    r"--discs 16": "--discs 2",
    r"^scripts/(\S+\.py)": rf"python {ROOT}/scripts/\1",
    r"^mpirun (.*)build/c4lab": r"isolated mpirun --allow-run-as-root --oversubscribe \1c4lab",
}


def without_blocks(text):
    return re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL)


def commands_of(text):
    """From shell blocks, and then from within sentences and tables."""
    found = []
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if kind == "console":
            found += re.findall(r"^\$ (.*)", block, re.MULTILINE)
        elif kind == "sh" and is_run_elsewhere(block) and block.startswith("#!"):
            found.append(block)
        elif kind == "sh":
            lines = re.sub(r"(^|\s)#.*", "", block.replace("\\\n", ""), flags=re.MULTILINE)
            found += filter(None, map(str.strip, lines.splitlines()))
    spans = re.findall(r"`([^`]*)`", without_blocks(text))
    inline = [span for span in spans if re.match(r"(c4lab|build/c4lab\w*|scripts/\S+) ", span)]
    return list(dict.fromkeys(found + inline))


def is_run_elsewhere(command):
    return any(re.match(pattern, command) for pattern in ELSEWHERE)


def shrunken(command):
    for pattern, replacement in SHRINKING.items():
        command = re.sub(pattern, replacement, command)
    return command


@pytest.fixture(scope="module")
def earlier_files(shared_lab):
    """What the pages take their reader to have."""
    folder = shared_lab.folder
    shared_lab.run("experiment", "quick", *TINY.split(), "--out", "runs/first")
    board().save(folder / "board.jpg")
    (folder / "graded.txt").write_text(shared_lab.run("solve", "--all-moves", "44556").stdout)
    (folder / "mine.yaml").write_text("{}")
    for name in ("configs", "results"):
        (folder / name).symlink_to(ROOT / name)
    for name in ("data", "docs"):
        (folder / name).mkdir()
    return folder


@pytest.fixture(scope="module")
def measured():
    """The slow commands that several pages show, and that need to run only once."""
    return set()


@each_page
def test_the_commands_of_a_page_work(page, earlier_files, measured, tmp_path):
    text = page.read_text()
    commands = [command for command in commands_of(text) if not is_run_elsewhere(command)]
    folder = shutil.copytree(earlier_files, tmp_path / "work", symlinks=True)
    for name, config in re.findall(r"`(\w+\.yaml)`:\s+```yaml\n(.*?)```", text, re.DOTALL):
        (folder / name).write_text(config)
    for name, target in EARLIER_RUNS.get(page.name, {}).items():
        (folder / "runs" / name).symlink_to(target)
    if page.name == "guide.md":
        shutil.rmtree(folder / "runs")
    isolation = shlex.join([*UNSHARE, sys.executable, "-c", LOOPBACK_UP])
    variables = os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    for command in commands:
        if re.match("c4lab bench", shrunken(command)):
            if shrunken(command) in measured:
                continue
            measured.add(shrunken(command))
        script = f'isolated() {{ {isolation} "$@"; }}; {shrunken(command)}'
        result = subprocess.run(
            ["bash", "-c", script], cwd=folder, env=variables, input=b"", capture_output=True
        )
        assert result.returncode == 0, (command, script, result.stderr.decode())


@each_page
def test_links_lead_to_files_and_headings(page):
    prose = without_blocks(page.read_text())
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, f"{file}#{anchor}"
