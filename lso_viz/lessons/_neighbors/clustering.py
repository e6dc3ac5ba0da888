"""What the single-linkage lesson computes: the merges, the matrices between them, and where to draw the points."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import cophenet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial.distance import pdist, squareform

from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.core.neighbors import minimum_spanning_tree, pca
from lso_viz.core.neighbors.linkage import clusters_after, merges_along, shrinking_matrices
from lso_viz.data.tables import DistanceTable
from lso_viz.figures.distance_grid import MOST_NUMBERED
from lso_viz.figures.placement import scaled_placement, tree_placement
from lso_viz.story.lesson import Run
from lso_viz.story.words import listed

MOST_MATRIX_ROWS = 24
# Pairs times dimensions: about a second's work.
MOST_DIFFERENCES = 1e9


class Clustering:
    def __init__(self, run: Run) -> None:
        self.run, self.count = run, len(run.names)
        if isinstance(run.table, DistanceTable):
            self.tree = minimum_spanning_tree(distances=run.table.matrix)
            self.distances: Floats = squareform(run.table.matrix, checks=False)
            has_matrix = self.count <= MOST_MATRIX_ROWS
        else:
            if (most := int((2 * MOST_DIFFERENCES / run.points.shape[1]) ** 0.5)) < self.count:
                raise InputError(f"In {run.points.shape[1]:,} dimensions this lesson takes at most {most:,} points.")
            self.tree, self.distances = minimum_spanning_tree(run.points), pdist(run.points)
            has_matrix = self.count <= MOST_NUMBERED
        self.linkage = merges_along(self.tree)
        # Per pair, the distance at which it is first in one cluster.
        self.merged_at: Floats = cophenet(self.linkage) if self.count > 1 else self.distances
        self.names = [*run.names, *(str(new + 1) for new in range(self.count, 2 * self.count - 1))]
        self.matrices = list(shrinking_matrices(squareform(self.distances), self.linkage)) if has_matrix else []
        self._place()

    def _place(self) -> None:
        """Sets where the points are drawn, and whether discs around those places would touch when they should."""
        table = self.run.table
        if not isinstance(table, DistanceTable):
            points, dimension = self.run.points, self.run.points.shape[1]
            self.has_discs = self.is_editable = dimension <= 2
            if self.is_editable:
                self.at, self.title, self.caveat = np.pad(points, ((0, 0), (0, 2 - dimension))), "The plane", ""
            else:
                self.at, self.title = pca(points, 2)(points), "The points, flattened by PCA"
                self.caveat = f"The picture is a shadow of {dimension:,} dimensions; distances use them all."
            return
        self.title, self.is_editable = "An approximate sketch", False
        if self.matrices:
            at = tree_placement(table.matrix, self.tree.edges, self.merged_at)
            self.at = pca(at, 2)(at)  # Lying down, it fills a wide panel.
            self.has_discs = bool((pdist(self.at) >= self.merged_at * (1 - 1e-9)).all())
            self.caveat = "A matrix need not fit in a plane, so the sketch gets only the merges' distances right."
        else:
            self.at, self.has_discs = scaled_placement(table.matrix), False
            self.caveat = "A matrix need not fit in a plane, so the sketch is only a likeness."

    def call(self, cluster: int) -> str:
        name = listed(self.names, [cluster])
        return f"cluster {name}" if cluster >= self.count else f"point {name}" if name.isdigit() else name

    def positions(self, merges: int, clusters: ArrayLike) -> Ints:
        """The rows that some clusters have in the matrix."""
        return np.atleast_1d(np.searchsorted(self.matrices[merges][0], np.asarray(clusters, dtype=np.int64)))

    @cached_property
    def closest_pairs(self) -> list[Ints]:
        """For each entry of each matrix, the pair of points whose distance it is, as `i * count + j` with `i <= j`."""
        ascending = np.argsort(squareform(self.distances), axis=None, kind="stable")
        (i, j), found = np.divmod(ascending, self.count), []
        for merges in range(len(self.matrices)):
            rows, size = self.positions(merges, clusters_after(self.linkage, merges)), self.count - merges
            entries = np.minimum(rows[i], rows[j]) * size + np.maximum(rows[i], rows[j])
            pairs = np.zeros((size, size), dtype=np.int64)
            pairs[np.triu_indices(size)] = ascending[np.unique(entries, return_index=True)[1]]
            found.append(np.maximum(pairs, pairs.T))
        return found

    def wrong_entries(self) -> int:
        """How many entries of the matrices are not the distance of the nearest points in their two clusters."""
        if not self.matrices:
            return 0
        square = squareform(self.distances)
        stages = zip(self.matrices, self.closest_pairs, strict=True)
        return sum(int(np.triu(matrix != square.take(pairs)).sum()) for (_, matrix), pairs in stages)

    def path(self, i: int, j: int) -> Ints:
        """The merges whose links lead from one point to another."""
        edges = self.tree.edges
        graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(self.count, self.count)).tocsr()
        parents, on_path = breadth_first_order(graph, i, directed=False)[1], [j]
        while on_path[-1] != i:
            on_path.append(int(parents[on_path[-1]]))
        return np.flatnonzero(np.isin(edges, on_path).all(axis=1))
