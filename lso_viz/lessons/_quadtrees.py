"""What the lessons on quadtrees and orderings share: examples, and the drawing of a quadtree's cells."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from lso_viz.core.cells import Cube
from lso_viz.core.eps_quadtree import EpsQuadtree
from lso_viz.core.inputs import Floats, InputError, Ints, lengths
from lso_viz.core.quadtree import Quadtree
from lso_viz.core.shifts import ShiftedQuadtrees, shift_count
from lso_viz.data.shipped import cities, shipped_points
from lso_viz.figures.palette import FAINT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.tree import TreeDrawing
from lso_viz.story.lesson import Preset, Run
from lso_viz.story.settings import Choice, Pick, Switch
from lso_viz.story.words import counted

# A side of 16 keeps the first few halvings whole.
ROOT = Cube((0.0, 0.0), 16.0)
MOST_NAMED_CELLS = 1000
# The distance from p to q, with spaces that a line cannot break at.
PQ = "‖p\u00a0−\u00a0q‖"

ORDERINGS_PAPER = "Chan, Har-Peled and Jones, On Locality-Sensitive Orderings and Their Applications, 2020."


def example(name: str, title: str, dataset: str = "", **settings: object) -> Preset:
    return Preset(name, title, partial(shipped_points, dataset or name), settings, ROOT)


TWELVE = example("twelve", "Twelve points")
CLUSTERS = example("clusters", "Three clusters")
LATTICE = example("lattice", "A lattice")
CITIES = Preset("cities", "300 European cities", cities)


P = Pick("p", "p", "One of the two points to follow. Click a point to choose it.")
Q = Pick("q", "q", "The other point to follow.")
NO_SHIFTS = Switch("no_shifts", "No shifts", "Use the unshifted quadtree alone.", breaks=True)
EVEN_SHIFTS = Switch("even_shifts", "Four shifts", "Shift by quarters instead of thirds.", breaks=True)
ONE_TREE = Switch("one_tree", "One ε-quadtree", "Keep tree 0 and drop the others.", breaks=True)
ONE_PATH = Switch("one_path", "One path", "Keep path 0 and drop the others.", breaks=True)


def grid_setting(*options: int, default: int = 2) -> Choice:
    about = "A cell splits into g × g subcells. A finer grid is more accurate, and takes more trees and orderings."
    return Choice("grid", "Grid, g", about, default, options=options)


def shifts_in_use(no_shifts: bool, even_shifts: bool) -> int:
    return 1 if no_shifts else 4 if even_shifts else shift_count(2)


def shift_name(shift: int, count: int) -> str:
    return f"shift {shift}/{count}" if shift else "shift 0"


def near_pairs(points: Floats, each: int = 1) -> tuple[Ints, Ints, Floats]:
    """Rows and distance of each distinct point and its `each` nearest others; none if all coincide.

    By a KD-tree, which shares no code with what it is used to check.
    """
    distinct, rows = np.unique(points, axis=0, return_index=True)
    each = min(each, len(distinct) - 1)
    distances, others = (np.asarray(found)[:, 1:] for found in KDTree(distinct).query(distinct, range(1, each + 2)))
    return np.repeat(rows, each), rows[others.ravel()], distances.ravel()


def closest_distinct_pair(points: Floats) -> tuple[int, int, float] | None:
    i, j, distances = near_pairs(points)
    if not len(i):
        return None
    best = distances.argmin()
    return int(min(i[best], j[best])), int(max(i[best], j[best])), float(distances[best])


def require_two_places(points: Floats) -> None:
    if (points == points[0]).all():
        raise InputError("This lesson needs two points at different places.")


def chosen_pair(run: Run, p: int | None, q: int | None, own_choice: Callable[[], tuple[int, int]]) -> tuple[int, int]:
    """Two rows at different places. The lesson's own choice fills in what the reader left open."""
    require_two_places(run.points)
    if p is None or q is None:
        own_p, own_q = own_choice()
        p, q = own_p if p is None else p, own_q if q is None else q
    distances = lengths(run.points - run.points[p])
    return p, q if distances[q] > 0 else int(np.where(distances > 0, distances, np.inf).argmin())


def with_roles(run: Run, pair: tuple[int, int]) -> Run:
    """The run with points that are named p or q, but were not chosen as such, renamed p₀ and q₀."""
    assert run.table is not None
    names = [
        f"{name}₀" if name in ("p", "q") and row != pair[name == "q"] else name for row, name in enumerate(run.names)
    ]
    return replace(run, table=replace(run.table, labels=names))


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
    run: Run, tree: Quadtree | EpsQuadtree, drawing: TreeDrawing, nodes: Ints, cells: Ints | None = None
) -> list[Layer]:
    """Some nodes with the edges up from them. `cells` renumbers them for linking."""
    leaves = nodes[drawing.is_leaf[nodes]]
    rows = tree.order[tree.start[leaves]]
    ids = nodes if cells is None else cells[nodes]
    # A node that stands for no cell gets an id of its own, which lights up nothing else.
    marks = drawing.nodes(nodes).linked("cell", np.where(ids < 0, -1 - nodes, ids))
    names = [run.names[row] for row in rows]
    return [drawing.edges(nodes), marks, *(drawing.leaves(leaves, names, rows) if len(leaves) else [])]
