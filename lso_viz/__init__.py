"""Proximity algorithms in NumPy, and the lessons that step through them."""

from lso_viz.core.eps_quadtree import EpsQuadtree
from lso_viz.core.inputs import InputError
from lso_viz.core.orderings import OrderingFamily
from lso_viz.core.quadtree import Quadtree, dfs_order
from lso_viz.core.shifts import ShiftedQuadtrees
from lso_viz.core.walecki import path_joining, walecki_paths
