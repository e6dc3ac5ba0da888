"""The live check: every cell, worked out again from the coordinates, is one interval of the order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lso_viz.core.cells import Cube, integer_coordinates
from lso_viz.core.inputs import Floats, Ints
from lso_viz.figures.palette import CHANGE, FAULT
from lso_viz.figures.plane import crosses
from lso_viz.lessons._orderings.audits import is_the_quadtree
from lso_viz.lessons.dfs_order.study import Study
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import counted, listed

# A float can hold the column and row of cells down to here.
DEEPEST_LEVEL = 40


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
    # Only the tree's own rounding can say which side of a cut a point is on. `is_the_quadtree` audits that.
    coordinates, bits = integer_coordinates(points, root)
    for level in range(min(depth, DEEPEST_LEVEL) + 1):
        yield (coordinates >> (bits - level)).astype(np.int64)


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


def check(board: Storyboard, study: Study) -> None:
    run, tree, order = study.run, study.tree, study.order
    shared, torn, pieces, level, row = find_tears(run.points, run.root, order, tree.depth)
    is_as_drawn = study.breadth_first or (
        (order == tree.order).all() and follows_child_order(run.points, run.root, order, tree.depth, study.visits)
    )
    if torn:
        place = np.argmax(tree.order == row)
        cell = int(np.flatnonzero((tree.start <= place) & (place < tree.stop) & (tree.level <= level))[-1])
    else:
        cell = int(np.argmax((tree.stop - tree.start) * (tree.level == min(2, tree.depth))))
    members = listed(run.names, tree.rows(cell))
    board.check(
        Check(
            "The points of each cell form one unbroken interval of the order.",
            "no cell is torn",
            f"{torn:,} of {counted(shared, 'shared cell')} torn",
            bool(is_as_drawn and not torn and is_the_quadtree(run.points, run.root, tree)),
        ),
        f"{counted(torn, 'cell is', 'cells are')} torn apart. This one, with {members}, falls into {pieces} pieces."
        if torn
        else f"The check works out every level's cells again, from the coordinates alone. Each one that several "
        f"points share is a single piece of the strip, like this one with {members}.",
        study.cell_marks(cell, FAULT if torn else CHANGE),
        guilty=crosses(study.plane, run.points[tree.rows(cell)[[0, -1]]]).named("one cell, torn apart"),
    )
