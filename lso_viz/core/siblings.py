"""The branching nodes of every ε-quadtree of a family, bottom-up, as intervals of the shifted Z-orders."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lso_viz.core.cells import common_cell_bits
from lso_viz.core.inputs import InputError, Ints
from lso_viz.core.runs import places_left
from lso_viz.core.shifts import ShiftedQuadtrees

MOST_PAIRS = 100_000_000


class Siblings(NamedTuple):
    """The non-empty children of the branching nodes on one level of one ε-quadtree, node by node."""

    side_bits: int  # of the nodes
    start: Ints  # child `c` holds the points at `start[c]:stop[c]` of the Z-order
    stop: Ints
    counts: Ints  # of children, per node

    @property
    def ahead(self) -> Ints:
        """How many siblings follow each child."""
        return places_left(self.counts)


class ZOrder:
    """One shift's Z-order. Each cell of each of its ε-quadtrees is an interval of it."""

    def __init__(self, shifted: ShiftedQuadtrees, shift: int) -> None:
        self.rows = shifted.order(shift)
        self.coordinates = shifted.coordinates(shift, self.rows)
        self.top = shifted.bits + 1
        # Per gap between consecutive points, the smallest cell that spans it.
        self.gap_bits = common_cell_bits(self.coordinates[:-1], self.coordinates[1:])
        edges = np.concatenate([[0], np.flatnonzero(self.gap_bits) + 1, [len(self.rows)]])
        self.leaf_start, self.leaf_stop = edges[:-1], edges[1:]
        self.lowest_split = int(self.gap_bits[edges[1:-1] - 1].min(initial=self.top))

    def levels(self, stride: int, tree: int) -> Iterator[Siblings]:
        """The levels of ε-quadtree number `tree`, with `2^stride` cells per axis, from the lowest up."""
        cuts = self.leaf_start[1:]
        bits = self.gap_bits[cuts - 1]
        node_bits = (bits + (self.top + tree - bits) % stride).astype(np.int16)
        ascending = np.argsort(node_bits, kind="stable")
        # The subtrees that are finished so far: each one's stop by its start, and its start by its stop.
        stop_of, start_of = np.empty((2, len(self.rows) + 1), dtype=np.int64)
        stop_of[self.leaf_start], start_of[self.leaf_stop] = self.leaf_stop, self.leaf_start
        for level in np.split(ascending, np.flatnonzero(np.diff(node_bits[ascending])) + 1) if len(cuts) else ():
            here = cuts[level]
            first_cuts = np.flatnonzero(np.append(True, stop_of[here[:-1]] != here[1:]))
            node_start = start_of[here[first_cuts]]
            start = np.insert(here, first_cuts, node_start)
            stop, counts = stop_of[start], np.diff(first_cuts, append=len(here)) + 1
            yield Siblings(int(node_bits[level[0]]), start, stop, counts)
            node_stop = stop[np.cumsum(counts) - 1]
            stop_of[node_start], start_of[node_stop] = node_stop, node_start


def refuse_past_limit(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise InputError(
            f"That would go through at least {pairs:,} pairs, and the limit is {MOST_PAIRS:,}. "
            "Give a small grid= instead, such as grid=2 or grid=4, or fewer points."
        )
