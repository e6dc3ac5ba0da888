"""Matching from the leaves to the root, which is optimal on a tree whatever its weights are."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.transport.grid import Nesting, ShiftedGrid
from lso_viz.core.transport.matching import Matching, as_two_sets, l1_lengths


@dataclass(frozen=True, eq=False)
class TreeMatching(Matching):
    """`levels[t]` is the level of the smallest cell around pair `t`. `lengths` are true distances."""

    levels: Ints


def match_bottom_up(points: Floats, nesting: Nesting) -> TreeMatching:
    """Each cell, deepest first, pairs off what it can and passes the rest up. `points` is A, then B."""
    size = len(points) // 2
    in_a = nesting.order < size
    free_a, free_b = np.flatnonzero(in_a), np.flatnonzero(~in_a)  # places in the depth-first order
    made = []
    for level in np.unique(nesting.shared)[::-1].tolist():
        cells = nesting.cells(level)
        cell_a, cell_b = cells[free_a], cells[free_b]
        count_a, count_b = (np.bincount(each, minlength=cells[-1] + 1) for each in (cell_a, cell_b))
        stop_a, stop_b = count_a.cumsum(), count_b.cumsum()
        # A cell's i-th free point of A takes its i-th free point of B, if there is one.
        partner = np.arange(len(free_a)) + (stop_b - count_b - stop_a + count_a)[cell_a]
        paired = partner < stop_b[cell_a]
        taken = partner[paired]
        made.append((free_a[paired], free_b[taken], np.full(len(taken), level)))
        free_a, free_b = free_a[~paired], np.delete(free_b, taken)
    places_a, places_b, levels = map(np.concatenate, zip(*made, strict=True))
    rows_a, rows_b = nesting.order[places_a], nesting.order[places_b]
    lengths = l1_lengths(points.take(rows_a, axis=0) - points.take(rows_b, axis=0))
    return TreeMatching(rows_a, rows_b - size, lengths, levels)


def flowtree_matching(a: ArrayLike, b: ArrayLike, seed: int = 0) -> TreeMatching:
    """The bottom-up matching on a randomly shifted quadtree, in O(s log s + sd) for each of its levels."""
    points = np.vstack(as_two_sets(a, b))
    return match_bottom_up(points, ShiftedGrid(points, seed).nesting)


def flowtree(a: ArrayLike, b: ArrayLike, seed: int = 0) -> float:
    """The cost of `flowtree_matching` at true ℓ₁ distances. It is a real matching, so never below EMD.

    >>> flowtree([[0, 0], [50, 0]], [[50, 1], [1, 1]])
    3.0
    """
    return flowtree_matching(a, b, seed).cost
