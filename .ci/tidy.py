"""Runs clang-tidy on each of the build's batches that has changed since it last passed."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

BUILD = Path("build").resolve()
# Ninja runs it again when the command, a source file or any header changes.
RULE = """
rule tidy
  command = clang-tidy --quiet -p $database $flags --extra-arg=-Wp,-MD,$out.d $in && touch $out
  depfile = $out.d
  deps = gcc
  description = $in
"""


def escaped(path: Path | str) -> str:
    return str(path).replace("$", "$$").replace(" ", "$ ").replace(":", "$:")


def main() -> int:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    batches = {each["file"]: each["command"] for each in entries if "UnifiedSource" in each["file"]}
    if not batches:
        sys.exit("the build has no batches to lint")
    settings = b"".join(Path(each).read_bytes() for each in (".clang-tidy", "tests/.clang-tidy"))
    headers = shlex.quote(f"--extra-arg=-isystem{os.environ['CONDA_PREFIX']}/include")
    lines = [f"database = {escaped(shlex.quote(str(BUILD)))}", f"flags = {escaped(headers)}", RULE]
    for file in sorted(
        batches, key=lambda each: Path(each).read_text().count("#include"), reverse=True
    ):
        stamp = hashlib.sha256(batches[file].encode() + settings).hexdigest()[:16]
        lines.append(f"build {escaped(BUILD / 'tidy' / stamp)}: tidy {escaped(file)}")
    (BUILD / "tidy").mkdir(exist_ok=True)
    (BUILD / "tidy/build.ninja").write_text("\n".join([*lines, ""]))
    jobs = len(os.sched_getaffinity(0))
    return subprocess.run(
        ["ninja", "-C", BUILD / "tidy", f"-j{jobs}", "-k0"], check=False
    ).returncode


if __name__ == "__main__":
    sys.exit(main())
