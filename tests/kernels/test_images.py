"""The kernels as they are compiled for cards. scripts/checks/kernel-check sets the variables."""

import os
import re
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["C4LAB_BUILD"])
LIST = (Path(__file__).parents[2] / "train/kernels/all.hpp").read_text()
ENTRIES = {"c4_" + name for name in re.findall(r"DO\((\w+)\)", LIST)}


@pytest.mark.parametrize("card", ["sm_50", "sm_75", "sm_90", "sm_120"])
def test_nvidias_assembler_takes_them_without_spills(card, tmp_path):
    command = [os.environ["PTXAS"], "-v", "-arch", card, "-o", tmp_path / "out", "-"]
    with (BUILD / "kernels.cuda").open() as code:
        log = subprocess.run(command, stdin=code, capture_output=True, text=True, check=True).stderr
    spills = re.findall(r"properties for (\w+)\n.* (\d+) bytes spill stores", log)
    assert dict(spills) == dict.fromkeys(ENTRIES, "0")


@pytest.mark.parametrize("card", ["gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"])
def test_amds_code_has_them_without_spills(card, tmp_path):
    target = f"--targets=hipv4-amdgcn-amd-amdhsa--{card}"
    files = [f"--input={BUILD / 'kernels.rocm'}", f"--output={tmp_path / 'out'}"]
    subprocess.run(["clang-offload-bundler", "--unbundle", "--type=o", target, *files], check=True)
    code = (tmp_path / "out").read_bytes()
    # The notes are MessagePack, in which a small number is one byte.
    assert {
        name.decode() for name in re.findall(rb"\.symbol.(\w+)\.kd", code, re.DOTALL)
    } == ENTRIES
    assert re.findall(rb"\.[sv]gpr_spill_count(.)", code, re.DOTALL) == [b"\0"] * 2 * len(ENTRIES)
