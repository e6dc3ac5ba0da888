"""The spanner lesson's graph, and how it is drawn."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from lso_viz.core.applications.graphs import edge_batches, kruskal, successors
from lso_viz.core.applications.pairs import distances
from lso_viz.core.inputs import Flags, InputError, Ints
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.core.runs import distinct_pairs
from lso_viz.figures.palette import RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import data_points, dot_size, plane
from lso_viz.lessons._applications.marks import links
from lso_viz.lessons._applications.oracles import shortest_route
from lso_viz.story.lesson import Run
from lso_viz.story.storyboard import Storyboard

MOST_EDGES = 60_000


def among(edges: Ints, others: Ints) -> Flags:
    """Which of some edges `i < j` are also in `others`."""
    return np.isin(edges @ (1 << 32, 1), others @ (1 << 32, 1))


class Network:
    """`edges` join each point to the next in every ordering, and `spare` to the next `faults + 1`."""

    def __init__(self, run: Run, board: Storyboard, family: OrderingFamily, p: int, q: int, faults: int) -> None:
        self.run, self.board, self.family, self.p, self.q, self.faults = run, board, family, p, q, faults
        self.points, self.count, self.eps = run.points, len(run.points), proven_eps(family.grid, 2)
        self.edges = self._graph(0)
        self.spare = self._graph(faults) if faults else self.edges
        self.orders = np.vstack(list(family.all_orders()))
        self.route = shortest_route(run.points, self.edges, p, q)
        self.tree = kruskal(run.points, self.edges)
        self.plane = plane(run.root, "The graph")
        self._marks = data_points(self.plane, run.points, run.names, chosen=(p, q))
        board.keep(self._marks)
        self.tree_width = min(4, dot_size(self.count) / 2)

    def _graph(self, faults: int) -> Ints:
        edges = distinct_pairs(edge_batches(self.family, faults), self.count)
        if len(edges) > MOST_EDGES:
            raise InputError(
                f"That graph has {len(edges):,} edges, too many to draw. Take a smaller g, or fewer faults."
            )
        return edges

    def consecutive(self, orders: Ints) -> Ints:
        """The edges that some orders ask for."""
        return distinct_pairs([successors(orders)], self.count)

    def length(self, edges: Ints | Sequence[tuple[int, int]]) -> float:
        return float(distances(self.points, *np.array(edges, dtype=np.int64).reshape(-1, 2).T).sum())

    def stretch(self, edges: Sequence[tuple[int, int]]) -> float:
        """Of a trip from p to q."""
        return self.length(edges) / self.length([(self.p, self.q)])

    def table(self, edges: Ints) -> dict[str, Sequence[Any]]:
        ends = {word: [self.run.names[row] for row in rows] for word, rows in zip(("from", "to"), edges.T, strict=True)}
        return {**ends, "length": distances(self.points, *edges.T).tolist()}

    def panel(self, title: str) -> Panel:
        """Another picture of the points."""
        panel = plane(self.run.root, title)
        self.board.keep(replace(layer, panel=panel) for layer in self._marks)
        return panel

    def drawn(self, panel: Panel, edges: Ints, color: str = wash(STRUCTURE, 0.55), weight: float = 1) -> Layer:
        width = weight * float(np.clip(18 / math.sqrt(len(self.edges)), 0.4, 1.6))
        return links(panel, self.points, edges, color, width).raised(-2)

    def walk(self, panel: Panel, route: list[int], words: str = "the shortest path", color: str = RESULT) -> Layer:
        return links(panel, self.points, list(pairwise(route)), color, 4.5).raised(2).named(words)

    def branches(self, panel: Panel, edges: Ints, color: str = RESULT, words: str = "tree edges") -> Layer:
        return links(panel, self.points, edges, color, self.tree_width + (color != RESULT)).named(words)
