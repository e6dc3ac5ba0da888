"""What the live checks verify beyond their bounds, from the points' coordinates and the trees' arrays alone.

A bound can hold by luck on a wrong tree. These invariants are exact.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.eps_quadtree import EpsQuadtree
from lso_viz.core.inputs import Floats, Ints, lengths
from lso_viz.core.quadtree import Quadtree
from lso_viz.core.shifts import ShiftedQuadtrees

# Floating point cannot place a point in much smaller cells.
DEEPEST_LEVEL = 40


def _rounding(root: Cube) -> float:
    """How far rounding may move a cell's boundary."""
    return 16 * float(np.spacing(np.abs(root.bounds).max() + 2 * root.side))


def misfiled_rows(points: Floats, tree: Quadtree) -> Ints:
    """The rows that lie outside their leaf's cell, or share it with a different point."""
    own = tree.leaf_of_rows()
    corners, sides = tree.boxes()[0][own], np.ldexp(tree.root.side, -tree.level[own])[:, None]
    outside = np.abs(points - corners - sides / 2) > sides / 2 + _rounding(tree.root)
    return np.flatnonzero((outside | (points != points[tree.order[tree.start[own]]])).any(axis=1))


def is_nested(tree: Quadtree | EpsQuadtree, levels_apart: int | None = None) -> bool:
    """Whether the children of each node share out its points, and lie `levels_apart` below it."""
    above, sizes = tree.parent[1:], tree.stop - tree.start
    inside = (above >= 0) & (tree.start[above] <= tree.start[1:]) & (tree.stop[1:] <= tree.stop[above])
    drops = tree.level[1:] - tree.level[above]
    if not inside.all() or not (drops > 0 if levels_apart is None else drops == levels_apart).all():
        return False
    return bool((np.bincount(above, sizes[1:], len(tree))[above] == sizes[above]).all())


def is_quadtree(tree: Quadtree) -> bool:
    """Whether each level halves the one above, and the depth counts them."""
    halved = (tree.boxes()[1] == np.ldexp(tree.root.side, -tree.level)).all()
    return bool(is_nested(tree, 1) and halved and tree.depth == tree.level.max())


def is_compressed(small: Quadtree, tree: Quadtree) -> bool:
    """Whether `small` has the leaves of `tree`, and no node with one child."""
    return bool(is_nested(small) and (small.child_counts != 1).all() and small.is_leaf.sum() == tree.is_leaf.sum())


class Tears(NamedTuple):
    """How an order treats the cells that hold several points."""

    shared: int
    torn: int  # of those, how many are not one interval
    # The most torn: its number of intervals, its level, and a row in it.
    pieces: int
    level: int
    row: int


def _cells_by_level(points: Floats, root: Cube, depth: int) -> Iterator[Ints]:
    """Per level from 0, each point's `(column, row)` in the grid of that level's cells."""
    along = (points - root.low) / root.side
    for level in range(min(depth, DEEPEST_LEVEL) + 1):
        yield np.minimum(np.floor(along * 2**level), 2**level - 1).astype(np.int64)


def find_tears(points: Floats, root: Cube, order: Ints, depth: int) -> Tears:
    shared, torn, worst = 0, 0, (1, 0, 0)
    for level, cells in enumerate(_cells_by_level(points[order], root, depth)):
        keys = cells @ (1, 1j)
        entries = np.append(0, np.flatnonzero(np.diff(keys)) + 1)
        _, first, cell, runs = np.unique(keys[entries], return_index=True, return_inverse=True, return_counts=True)
        shared += int((np.bincount(cell, np.diff(entries, append=len(keys))) > 1).sum())
        torn += int((runs > 1).sum())
        worst = max(worst, (int(runs.max()), -level, int(entries[first[runs.argmax()]])))
    return Tears(shared, torn, worst[0], -worst[1], int(order[worst[2]]))


def follows_child_order(points: Floats, root: Cube, order: Ints, depth: int, visits: Sequence[int]) -> bool:
    """Whether each move between two quarters of one cell goes forward in `visits`."""
    for cells in _cells_by_level(points[order], root, depth):
        siblings = (cells[1:] >> 1 == cells[:-1] >> 1).all(axis=1)
        if (np.diff(np.argsort(visits)[(cells & 1) @ (1, 2)])[siblings] < 0).any():
            return False
    return True


def common_cells_hold_both(trees: ShiftedQuadtrees, i: Ints, j: Ints) -> bool:
    """Whether, under each shift, a cell of the claimed side does hold each pair of distinct points."""
    for shift, sides in enumerate(trees.common_sides(i, j)[:, :, None]):
        ends = trees.points[[i, j]] - trees.tree_root(shift).low
        centers = ends.mean(axis=0) - ends.mean(axis=0) % sides + sides / 2
        if (np.abs(ends - centers) > sides / 2 + _rounding(trees.root)).any():
            return False
    return True


def cells_are_kept_together(trees: ShiftedQuadtrees, i: Ints, j: Ints) -> bool:
    """Whether, in each shift's order, a point beside row `i` is within the diagonal of its common cell with `j`."""
    beside = trees.candidates()[i]
    distances = np.where(beside >= 0, lengths(trees.points[beside] - trees.points[i, None, None]), np.inf)
    diagonals = math.sqrt(trees.points.shape[1]) * trees.common_sides(i, j).T
    return bool((distances.min(axis=2) <= diagonals * (1 + 1e-9)).all())
