"""Drawing a quadtree's cells and nodes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.quadtree import Quadtree
from lso_viz.core.shifts import ShiftedQuadtrees
from lso_viz.figures.deferred import deferred
from lso_viz.figures.palette import FAINT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import squares
from lso_viz.figures.sheet import spots
from lso_viz.figures.tree import TreeDrawing
from lso_viz.story.lesson import Run
from lso_viz.story.words import counted

MOST_NAMED_CELLS = 1000
MOST_CHAINED_NODES = 3000
MOST_GRID_LINES = 2000


class QuadtreeDrawing(TreeDrawing):
    """A tree that may have very many nodes with one child, as near-duplicates make. Such chains are straight lines,
    so past a limit only every few of their nodes is drawn or can be pointed at."""

    def __init__(
        self, parent: Ints, depth: Ints, start: Ints, stop: Ints, title: str, width: int, **layout: Any
    ) -> None:
        super().__init__(parent, depth, start, stop, title, width, **layout)
        is_chained = (np.bincount(parent[parent >= 0], minlength=len(parent)) == 1) & (parent >= 0)
        self.is_drawn = ~is_chained | (np.cumsum(is_chained) % (is_chained.sum() // MOST_CHAINED_NODES + 1) == 0)
        nearest = np.where(self.is_drawn, np.arange(len(parent)), parent)
        while (nearest != nearest[nearest]).any():
            nearest = nearest[nearest]
        self.parent = np.where(parent < 0, -1, nearest[parent])

    def drawn(self, nodes: ArrayLike) -> Ints:
        chosen = np.atleast_1d(nodes)
        return np.asarray(chosen[self.is_drawn[chosen]])

    def edges(self, nodes: ArrayLike, color: str = STRUCTURE, width: float = 1.8) -> Layer:
        return super().edges(self.drawn(nodes), color, width)

    def nodes(self, nodes: ArrayLike, color: str = STRUCTURE, kind: str = "cell", grow: float = 0) -> Layer:
        return super().nodes(self.drawn(nodes), color, kind, grow)


def cell_targets(panel: Panel, corners: Floats, sides: Floats, nodes: Ints) -> Layer:
    """Some of a tree's cells, given the corners and sides of all, as things to point at."""
    return squares(panel, corners[nodes], sides[nodes]).linked("cell", nodes).unseen()


def shifted_grid(
    panel: Panel, root: Cube, side: float, color: str, width: float, dash: str = "solid", motion: str = ""
) -> Layer:
    """The lines in view between the cells of one `side` in a tree with that `root`.

    Grids that share a `motion` key slide into each other.
    """
    starts, ends, ids = [], [], []
    for axis, (span, across) in enumerate([(panel.x_range, panel.y_range), (panel.y_range, panel.x_range)]):
        first, last = (np.array(span) - root.corner[axis]) / side
        # Far from the origin, a close-up cannot be as narrow as its cells. So many lines would only fill it.
        numbers = np.arange(np.ceil(first), np.floor(last) + 1) if last - first < MOST_GRID_LINES else np.empty(0)
        lines, columns = root.corner[axis] + side * numbers, [axis, 1 - axis]
        starts.append(spots(lines, across[0])[:, columns])
        ends.append(spots(lines, across[1])[:, columns])
        ids.append(2 * numbers + axis)
    grid = panel.segments(np.vstack(starts), np.vstack(ends), color, width, dash)
    return grid.moving(motion, np.concatenate(ids)) if motion else grid


@deferred
def shifted_tree_lines(panel: Panel, trees: ShiftedQuadtrees, shift: int) -> list[Layer]:
    """The first levels of a shifted tree, the coarser the bolder."""
    root, side = trees.tree_root(shift), trees.root.side
    styles = [(side / 4, FAINT, 1.2), (side / 2, STRUCTURE, 1.5), (side, STRUCTURE, 3.5)]
    return [shifted_grid(panel, root, *style, motion=f"grid {number}") for number, style in enumerate(styles)]


def cell_names(run: Run, tree: Quadtree) -> list[str]:
    if len(tree) > MOST_NAMED_CELLS:
        return []
    return [
        f"Level {level}, side {run.length(side)}: {counted(size, 'point')}"
        for level, side, size in zip(tree.level, tree.boxes()[1], tree.stop - tree.start, strict=True)
    ]


def tree_nodes(
    run: Run, tree: Quadtree, drawing: QuadtreeDrawing, nodes: Ints, cells: Ints | None = None
) -> list[Layer]:
    """Some nodes with the edges up from them. `cells` renumbers them, for linking and for motion."""
    nodes = drawing.drawn(nodes)
    leaves = nodes[drawing.is_leaf[nodes]]
    rows = tree.order[tree.start[leaves]]
    # A node that stands for no cell gets an id of its own, which lights up nothing else.
    every = np.arange(len(tree))
    ids = every if cells is None else np.where(cells < 0, -1 - every, cells)
    edges, marks = drawing.edges(nodes), drawing.nodes(nodes).linked("cell", ids[nodes])
    points = drawing.leaves(leaves, [run.names[row] for row in rows], rows) if len(leaves) else []
    if drawing.is_crowded:
        return [edges, marks, *points]
    return [
        edges.moving("edge", ids[nodes[drawing.parent[nodes] >= 0]]),
        marks.moving("node"),
        *(layer.moving("node", ids[leaves]) for layer in points),
    ]
