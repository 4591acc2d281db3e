"""Checks that includes point one way. Usage: python .ci/layers.py [CHECKOUT]"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include its own layer and those before it. It is in the longest that its path has.
LAYERS = [
    *("base", "engine", "nn", "arena", "train", "genetic", "vision", "web"),
    *("lab", "lab/config", "lab/store", "lab/job", "lab/experiment", "lab/estimate", "lab/tune"),
    *("lab/output", "lab/bench", "lab/commands", "cli", "python"),
]


def layer_of(path: Path) -> int | None:
    """None for a folder of lab/ that has no place yet, and for what is not ours."""
    folder = "/".join(path.parent.parts[: 2 if path.parts[0] == "lab" else 1])
    return LAYERS.index(folder) if folder in LAYERS else None


def faults_in(root: Path) -> Iterator[str]:
    for top in (layer for layer in LAYERS if "/" not in layer):
        for file in sorted((root / top).rglob("*")):
            if file.suffix not in (".cpp", ".hpp", ".cu", ".in"):
                continue
            name = file.relative_to(root)
            if (own := layer_of(name)) is None:
                yield f"{name}: its folder is not among the LAYERS of .ci/layers.py"
                continue
            for included in re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE):
                if (layer_of(Path(included)) or 0) > own:
                    yield f"{name} includes {included}, which is in a later layer"


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(Path(sys.argv[1] if sys.argv[1:] else "."))) or None)
