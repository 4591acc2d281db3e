from __future__ import annotations

import json
import math
import time
from typing import Any

import numpy as np

from .operators import Graph
from .search import CELL_BITS, Search, planes_of

SHARE_OF_THE_CLOCK = 0.4  # the rest is for a machine that stalls
CONTENTS = ""


def load(contents: dict[str, Any]) -> tuple[Graph, float]:
    graph, known = Graph(contents["graph"]), contents["check"]
    for head, found in graph.run(planes_of([known["position"]])).items():
        if not np.allclose(found[0], known[head], atol=1e-3 * max(1, np.abs(known[head]).max())):
            raise ValueError(f"in NumPy, the network's {head} differ from c4lab's")
    return graph, contents["expansions"] or math.inf


GRAPH, EXPANSIONS = load(json.loads(CONTENTS))


# Kaggle takes the file's last function for the agent.
def agent(observation: Any, configuration: Any) -> int:
    start = time.perf_counter()

    def read(source: Any, key: str, usual: Any = None) -> Any:
        return source.get(key, usual) if isinstance(source, dict) else getattr(source, key, usual)

    usual_game = {"rows": 6, "columns": 7, "inarow": 4}
    if any(read(configuration, key, size) != size for key, size in usual_game.items()):
        raise ValueError("this agent plays four in a row on 6 rows and 7 columns")
    marks = np.reshape(read(observation, "board"), (6, 7))[::-1]
    mine = int((1 << CELL_BITS)[marks == read(observation, "mark")].sum())
    taken = int((1 << CELL_BITS)[marks != 0].sum())
    deadline = start + SHARE_OF_THE_CLOCK * read(configuration, "actTimeout", 2)
    return Search(GRAPH).choose(mine, taken, deadline, EXPANSIONS)
