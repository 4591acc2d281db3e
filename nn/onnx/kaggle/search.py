from __future__ import annotations

# c4lab's own search for models. A set of cells has bit STRIDE * column + row, with row 0 at the
# bottom, and a position is the mover's discs and all discs.
import math
import time

import numpy as np

from .operators import Array, Graph

COLUMNS, ROWS, CONNECT = 7, 6, 4  # an export sets these
STRIDE = ROWS + 1
FIRST_COLUMN = (1 << ROWS) - 1
BOTTOM_ROW = sum(1 << STRIDE * column for column in range(COLUMNS))
ALL_CELLS = BOTTOM_ROW * FIRST_COLUMN
CELL_BITS = STRIDE * np.arange(COLUMNS) + np.arange(ROWS)[:, None]


def winning_cells(discs: int, taken: int) -> int:
    cells = discs << 1
    for _ in range(CONNECT - 2):
        cells = (cells & discs) << 1
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        before, after = [-1], [-1]  # the cells with so many discs on that side
        for _ in range(CONNECT - 1):
            before.append((before[-1] & discs) << step)
            after.append((after[-1] & discs) >> step)
        for count, some in enumerate(before):
            cells |= some & after[~count]
    return cells & ALL_CELLS & ~taken


def playable(taken: int) -> int:
    return (taken + BOTTOM_ROW) & ALL_CELLS


def safe_moves(mine: int, taken: int) -> int:
    """Those that do not let the other side win at once."""
    threats = winning_cells(mine ^ taken, taken)
    blocks = playable(taken) & threats
    return 0 if blocks & (blocks - 1) else (blocks or playable(taken)) & ~(threats >> 1)


def column_of(cells: int) -> int:
    return (cells.bit_length() - 1) // STRIDE


def planes_of(positions: list[tuple[int, int]]) -> Array:
    sides = [(mine | (mine ^ taken) << 96).to_bytes(24, "little") for mine, taken in positions]
    bits = np.unpackbits(np.frombuffer(b"".join(sides), np.uint8), bitorder="little")
    return bits.reshape(-1, 2, 96)[:, :, CELL_BITS].astype(np.float32, order="C")


class Edge:
    def __init__(self, column: int, child: Node) -> None:
        self.column, self.child, self.visits, self.prior = column, child, 0, 0.0


class Node:
    """A position with no win at hand. Values and outcomes are for the side to move."""

    def __init__(self, mine: int, taken: int) -> None:
        self.mine, self.taken, self.moves = mine, taken, safe_moves(mine, taken)
        self.low, self.high = -1, 1  # the outcome is proven to lie between these
        self.value, self.visits = 0.0, 0
        self.logits: list[float] | None = None
        self.edges: list[Edge] = []
        if not self.moves:
            self.value = self.low = self.high = 0 if taken == ALL_CELLS else -1

    def open_edges(self) -> list[Edge]:
        """The moves whose search could still raise the outcome."""
        return [edge for edge in self.edges if -edge.child.low > self.low]

    def refresh(self) -> None:
        self.low = max(-edge.child.high for edge in self.edges)
        self.high = max(-edge.child.low for edge in self.edges)
        best = max(-edge.child.value for edge in self.edges)
        edges = self.open_edges()
        total = best - sum(edge.visits * edge.child.value for edge in edges)
        mean = total / (1 + sum(edge.visits for edge in edges))
        self.value = min(max((mean + best) / 2, self.low), self.high)

    def bonus(self, edge: Edge) -> float:
        return 0.3 * (edge.visits + edge.prior / 100) / (1 + self.visits)

    def score(self, edge: Edge) -> float:
        child = edge.child
        if child.high < 0:
            return 2
        if child.low > 0:
            return -2 + self.bonus(edge)
        if child.low == child.high:
            return max(map(self.bonus, self.edges))
        return self.bonus(edge) - child.value if -child.low > self.low else -1


class Search:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes: dict[int, Node] = {}
        self.unevaluated: list[Node] = []
        self.forced: list[Node] = []  # each after its child

    def choose(self, mine: int, taken: int, deadline: float, expansions: float) -> int:
        wins = winning_cells(mine, taken) & playable(taken)
        root = Node(mine, taken)
        if wins or not root.moves & (root.moves - 1):
            blocks = winning_cells(mine ^ taken, taken) & playable(taken)
            return column_of(wins or root.moves or blocks or playable(taken))
        self.unevaluated.append(root)
        self.evaluate()
        slowest = 0.0
        while expansions > 0 and root.low < root.high:
            start = time.perf_counter()
            if root.edges and start + slowest > deadline:
                break
            expansions -= self.grow(root)
            slowest = max(slowest, time.perf_counter() - start)
        return max(root.edges, key=root.score).column

    def grow(self, node: Node) -> bool:
        """Expands the most urgent node below this one. False if it found a proof instead."""
        if not node.edges:
            self.expand(node)
            return True
        node.refresh()
        if node.low == node.high:
            return False
        scale = math.sqrt(1 + node.visits)
        edge = max(
            node.open_edges(), key=lambda e: scale * e.prior / (1 + e.visits) - e.child.value
        )
        grew = self.grow(edge.child)
        edge.visits += grew
        node.visits += grew
        node.refresh()
        return grew

    def expand(self, node: Node) -> None:
        self.add_edges(node)
        self.evaluate()
        logits = [
            node.logits[e.column] if node.logits else -e.child.value / 0.3 for e in node.edges
        ]
        shares = [math.exp(logit - max(logits)) for logit in logits]
        for i, edge in enumerate(node.edges):
            edge.prior = 0.8 * shares[i] / sum(shares) + 0.2 / len(shares)
        node.refresh()

    def add_edges(self, node: Node) -> None:
        for column in range(COLUMNS):
            cell = node.moves & FIRST_COLUMN << STRIDE * column
            if cell:
                node.edges.append(
                    Edge(column, self.node(node.mine ^ node.taken, node.taken | cell))
                )

    def node(self, mine: int, taken: int) -> Node:
        """Forced moves are played out, and the position after them is evaluated instead."""
        if mine + taken not in self.nodes:
            node = self.nodes[mine + taken] = Node(mine, taken)
            if node.moves & (node.moves - 1):
                self.unevaluated.append(node)
            elif node.moves:
                self.add_edges(node)
                self.forced.append(node)
        return self.nodes[mine + taken]

    def evaluate(self) -> None:
        if self.unevaluated:
            heads = self.graph.run(planes_of([(n.mine, n.taken) for n in self.unevaluated]))
            for i, node in enumerate(self.unevaluated):
                node.value = float(heads["value"][i]) if "value" in heads else 0
                node.logits = heads["scores"][i].tolist() if "scores" in heads else None
        for node in self.forced:
            node.refresh()
        self.unevaluated, self.forced = [], []
