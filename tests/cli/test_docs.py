"""Each page's commands run in order in one folder, as written but for their size.

They must work, write the files that they name, and print what the page says that they print.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
from conftest import BINARY, HAS_BOARDS, ROOT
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
# A command runs as its page has it, but with these flags, which only make it smaller.
SMALLER = {
    "experiment": f"{TINY} --set device=cpu --set series.games=10 --set seeds=1",
    "train": f"{TINY} --set device=cpu --set series.games=10",
    "tune": f"{TINY} --set tune.trials=2",
    "compare": "--games 2",
    "rate": "--games 2",
    "tournament": "--games 2",
    "exploit": "--time 0.5s",
    "harden": "--from 444444333333222222",
    "bench": "--seconds 0.01",
    "book": "--plies 0 --nodes 2e9 --memory 64",
}
# Words that the reader fills in, and what the pages take to be there or not.
STAND_INS = {
    "PLAYER": "lookahead",
    "POSITION": "4453",
    "PRESET": "quick",
    "COMMAND": "solve",
    "ARGS": "--version",
    "N": "2",
    "FILE": "graded.txt",
    "photo FILE": "photo board.jpg",
    "@5d": "@200games",
    "runs/long --resume": "runs/again --resume",
    "train large": "train large --connect 5",  # which the other tests have built
    "--discs 16": "--discs 2",
}
OUTPUT_FLAGS = "--out", "--csv", "--save-games", "--lessons", "--checkpoint", ">"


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


def runnable(command):
    for word in sorted(STAND_INS, key=len, reverse=True):
        command = re.sub(rf"(?<![A-Z]){word}\b", STAND_INS[word], command)
    command = re.sub(r"(scripts|build)/c4lab\b", "c4lab", command)
    _, name, *rest = *command[command.find("c4lab ") :].split(), "", ""
    if command.startswith("scripts/"):
        return f"python {ROOT}/{command}"
    if name in {*SMALLER, "report", "export"} - {"bench", "rate"} and rest[0] in ("", "…"):
        return f"c4lab {name} --help"  # the page only names it
    if name == "resume" and "runs/search" not in command:
        command += " --set budget.games=400"
    if command.startswith("mpirun"):
        isolation = shlex.join([*UNSHARE, sys.executable, "-c", LOOPBACK_UP])
        command = f"{isolation} mpirun --allow-run-as-root --oversubscribe {command[7:]}"
    smaller = SMALLER.get(name, "")
    for flag in set(re.findall(r"--\w+", smaller)) - {"--set"}:
        command = re.sub(rf" {flag} \S+", "", command)
    return f"{command} {smaller}"


@pytest.fixture(scope="module")
def earlier_files(shared_lab):
    """What the pages take their reader to have."""
    folder = shared_lab.folder
    shared_lab.run("experiment", "quick", *TINY.split(), "--out", "runs/first")
    board([*["......."] * 3, "...Y...", "..RR...", ".YRY..."]).save(folder / "board.jpg")
    (folder / "graded.txt").write_text(shared_lab.run("solve", "--all-moves", "44556").stdout)
    (folder / "mine.yaml").write_text("{}")
    for name in ("configs", "examples", "results"):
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
    variables = os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    shown = dict(re.findall(r"^\$ (.*)\n((?:[^$`\n].*\n|\n)*)", text, re.MULTILINE))
    for command in commands:
        script = runnable(command)
        if script.startswith("c4lab bench") and script in measured:
            continue
        if re.search("--board|small|large", script) and not HAS_BOARDS:
            continue
        measured.add(script)
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=folder,
            env=variables,
            input="",
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (script, done.stderr)
        assert "does nothing" not in done.stderr, script
        assert done.stdout == shown.get(command, done.stdout)
        words = shlex.split(script)
        outputs = [folder / name for flag, name in pairwise(words) if flag in OUTPUT_FLAGS]
        assert all(path.stat().st_size > 0 for path in outputs), script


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
