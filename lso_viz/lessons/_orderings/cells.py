"""Drawing a quadtree's cells and nodes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube
from lso_viz.core.eps_quadtree import EpsQuadtree
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.quadtree import Quadtree
from lso_viz.core.shifts import ShiftedQuadtrees
from lso_viz.figures.palette import FAINT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import squares
from lso_viz.figures.tree import TreeDrawing
from lso_viz.story.lesson import Run
from lso_viz.story.words import counted

MOST_NAMED_CELLS = 1000
MOST_CHAINED_NODES = 3000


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


def shifted_grid(panel: Panel, root: Cube, side: float, color: str, width: float, dash: str = "solid") -> Layer:
    """The lines in view between the cells of one `side` in a tree with that `root`."""
    starts, ends = [], []
    for axis, (span, across) in enumerate([(panel.x_range, panel.y_range), (panel.y_range, panel.x_range)]):
        first, last = (np.array(span) - root.corner[axis]) / side
        lines = root.corner[axis] + side * np.arange(np.ceil(first), np.floor(last) + 1)
        starts += [np.roll([line, across[0]], axis) for line in lines]
        ends += [np.roll([line, across[1]], axis) for line in lines]
    return panel.segments(starts, ends, color, width, dash)


def shifted_tree_lines(panel: Panel, trees: ShiftedQuadtrees, shift: int) -> list[Layer]:
    """The first levels of a shifted tree, the coarser the bolder."""
    root, side = trees.tree_root(shift), trees.root.side
    styles = [(side / 4, FAINT, 1.2), (side / 2, STRUCTURE, 1.5), (side, STRUCTURE, 3.5)]
    return [shifted_grid(panel, root, *style) for style in styles]


def cell_names(run: Run, tree: Quadtree) -> list[str]:
    if len(tree) > MOST_NAMED_CELLS:
        return []
    return [
        f"Level {level}, side {run.length(side)}: {counted(size, 'point')}"
        for level, side, size in zip(tree.level, tree.boxes()[1], tree.stop - tree.start, strict=True)
    ]


def tree_nodes(
    run: Run, tree: Quadtree | EpsQuadtree, drawing: QuadtreeDrawing, nodes: Ints, cells: Ints | None = None
) -> list[Layer]:
    """Some nodes with the edges up from them. `cells` renumbers them for linking."""
    nodes = drawing.drawn(nodes)
    leaves = nodes[drawing.is_leaf[nodes]]
    rows = tree.order[tree.start[leaves]]
    ids = nodes if cells is None else cells[nodes]
    # A node that stands for no cell gets an id of its own, which lights up nothing else.
    marks = drawing.nodes(nodes).linked("cell", np.where(ids < 0, -1 - nodes, ids))
    names = [run.names[row] for row in rows]
    return [drawing.edges(nodes), marks, *(drawing.leaves(leaves, names, rows) if len(leaves) else [])]
