"""Nearest neighbors, Voronoi cells, dimension reduction, and single linkage with its barcode."""

from lso_viz.core.neighbors.linkage import barcode, single_linkage
from lso_viz.core.neighbors.projections import (
    Projection,
    distortion,
    jl_dimension,
    pca,
    random_projection,
    ratio_band,
)
from lso_viz.core.neighbors.scan import nearest_neighbors
from lso_viz.core.neighbors.spanning_tree import SpanningTree, minimum_spanning_tree
from lso_viz.core.neighbors.voronoi import delaunay_edges, voronoi_cells

__all__ = [
    "Projection",
    "SpanningTree",
    "barcode",
    "delaunay_edges",
    "distortion",
    "jl_dimension",
    "minimum_spanning_tree",
    "nearest_neighbors",
    "pca",
    "random_projection",
    "ratio_band",
    "single_linkage",
    "voronoi_cells",
]
