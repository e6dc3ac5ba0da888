"""Cells split in the plane while the tree grows beside it; then the tree is compressed."""

from lso_viz.core.quadtree import Quadtree, split_cells
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, TWELVE, example
from lso_viz.lessons.quadtree.experiment import squeeze_a_pair
from lso_viz.lessons.quadtree.story import build
from lso_viz.story.lesson import Experiment, Lesson
from lso_viz.story.listing import Line, Listing

LESSON = Lesson(
    name="quadtree",
    title="Quadtrees",
    summary="Split a square until every point has a cell of its own, then drop the splits that did nothing.",
    statement=r"Take $n$ points in a square of side $w_0$, no two closer than $D_{\min}$. Their quadtree has depth at "
    r"most $\log_2(w_0 / D_{\min}) + 1.5$. Compressed, it has at most $2n - 1$ nodes, however close they are.",
    paper="The point-region quadtree, as in Samet, The Design and Analysis of Spatial Data Structures, 1990.",
    build=build,
    listing=Listing(
        Line("start with the root cell", split_cells, "order = np.arange", "cells, levels, side_bits ="),
        Line("while some cell is crowded:", split_cells, "while len("),
        Line("  cut each crowded cell in four", split_cells, "cell, places =", "order[places], subcell ="),
        Line("  occupied quarters become children", split_cells, "breaks = np", "side_bits -= stride"),
        Line("find the nodes with one child", Quadtree.compressed, "kept = self"),
        Line("skip them", Quadtree.compressed, "above = self", "above[skipping] ="),
    ),
    presets=[TWELVE, example("close-pair", "Bad case: a close pair", "close_pair"), CLUSTERS, LATTICE, CITIES],
    experiment=Experiment(
        "squeeze two points together",
        "Add one point beside the first of those on screen, and move it closer and closer. How deep does the tree get?",
        squeeze_a_pair,
    ),
)
