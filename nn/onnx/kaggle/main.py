from __future__ import annotations

import json
import math
import time
from typing import Any

import numpy as np

from .operators import Graph
from .search import CELL_BITS, COLUMNS, CONNECT, ROWS, Search, planes_of

SHARE_OF_THE_CLOCK = 0.4  # the rest is for a machine that stalls
CONTENTS = ""


def load(contents: dict[str, Any]) -> tuple[Graph, float]:
    graph, known = Graph(contents["graph"]), contents["check"]
    mine, taken = map(int, known["position"])
    for head, found in graph.run(planes_of([(mine, taken)])).items():
        if not np.allclose(found[0], known[head], atol=1e-3 * max(1, np.abs(known[head]).max())):
            raise ValueError(f"in NumPy, the network's {head} differ from c4lab's")
    return graph, contents["expansions"] or math.inf


GRAPH, EXPANSIONS = load(json.loads(CONTENTS))


# Kaggle takes the file's last function for the agent.
def agent(observation: Any, configuration: Any) -> int:
    start = time.perf_counter()

    def read(source: Any, key: str, usual: Any = None) -> Any:
        return source.get(key, usual) if isinstance(source, dict) else getattr(source, key, usual)

    own_game = {"rows": ROWS, "columns": COLUMNS, "inarow": CONNECT}
    if any(read(configuration, key, size) != size for key, size in own_game.items()):
        raise ValueError(
            f"this agent plays {CONNECT} in a row on {ROWS} rows and {COLUMNS} columns"
        )
    marks = np.reshape(read(observation, "board"), (ROWS, COLUMNS))[::-1]
    mine = sum(1 << int(bit) for bit in CELL_BITS[marks == read(observation, "mark")])
    taken = sum(1 << int(bit) for bit in CELL_BITS[marks != 0])
    deadline = start + SHARE_OF_THE_CLOCK * read(configuration, "actTimeout", 2)
    return Search(GRAPH).choose(mine, taken, deadline, EXPANSIONS)
