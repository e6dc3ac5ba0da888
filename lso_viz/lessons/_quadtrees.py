"""What the lessons on quadtrees and orderings share: examples, and the drawing of a quadtree's cells."""

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.quadtree import Quadtree
from lso_viz.data.shipped import cities, shipped_points
from lso_viz.figures.panel import Layer
from lso_viz.figures.tree import TreeDrawing
from lso_viz.story.lesson import Preset, Run
from lso_viz.story.words import counted

# A side of 16 keeps the first few halvings whole.
ROOT = Cube((0.0, 0.0), 16.0)
MOST_NAMED_CELLS = 1000

ORDERINGS_PAPER = "Chan, Har-Peled and Jones, On Locality-Sensitive Orderings and Their Applications, 2020."


def example(name: str, title: str, dataset: str = "", **settings: object) -> Preset:
    return Preset(name, title, partial(shipped_points, dataset or name), settings, ROOT)


TWELVE = example("twelve", "Twelve points")
CLUSTERS = example("clusters", "Three clusters")
LATTICE = example("lattice", "A lattice")
CITIES = Preset("cities", "300 European cities", cities)


def closest_distinct_pair(points: Floats) -> tuple[int, int, float] | None:
    """By a KD-tree, which shares no code with what it checks. None if all the points coincide."""
    distinct, rows = np.unique(points, axis=0, return_index=True)
    if len(distinct) < 2:
        return None
    distances, neighbors = (np.asarray(found)[:, 1] for found in KDTree(distinct).query(distinct, 2))
    best = distances.argmin()
    i, j = sorted(rows[[best, neighbors[best]]].tolist())
    return i, j, float(distances[best])


def cell_names(run: Run, tree: Quadtree) -> list[str]:
    if len(tree) > MOST_NAMED_CELLS:
        return []
    return [
        f"Level {level}, side {run.length(side)}: {counted(size, 'point')}"
        for level, side, size in zip(tree.level, tree.boxes()[1], tree.stop - tree.start, strict=True)
    ]


def tree_nodes(run: Run, tree: Quadtree, drawing: TreeDrawing, nodes: Ints, cells: Ints | None = None) -> list[Layer]:
    """Some nodes with the edges up from them. `cells` renumbers them for linking."""
    leaves = nodes[drawing.is_leaf[nodes]]
    rows = tree.order[tree.start[leaves]]
    marks = drawing.nodes(nodes).linked("cell", nodes if cells is None else cells[nodes])
    names = [run.names[row] for row in rows]
    return [drawing.edges(nodes), marks, *(drawing.leaves(leaves, names, rows) if len(leaves) else [])]
