import re
import shlex

import pytest


@pytest.fixture
def commands(lab):
    listed = lab.run("--help").stdout.split("SUBCOMMANDS:")[1].split("Examples:")[0]
    return re.findall(r"^  (\w+) ", listed, re.MULTILINE)


def test_the_version_is_the_projects(lab, root):
    version = re.search(r"project\(c4lab VERSION (\S+)", (root / "CMakeLists.txt").read_text())[1]
    assert lab.run("--version").stdout == f"c4lab {version}\n"


def test_every_command_has_an_example_that_uses_its_own_flags(lab, commands):
    assert len(commands) > 20
    for command in commands:
        usage, examples = re.split("Examples?:\n", lab.run(command, "--help").stdout)
        assert examples.strip()
        for example in examples.strip().splitlines():
            words = shlex.split(example)
            assert words[:2] == ["c4lab", command]
            assert all(f" {word} " in usage for word in words if word.startswith("--"))


def test_every_command_is_in_the_manual(commands, root):
    manual = (root / "docs/commands.md").read_text()
    assert set(re.findall(r"^\| `([a-z]+)", manual, re.MULTILINE)) == set(commands)
