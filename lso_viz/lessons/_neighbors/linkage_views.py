"""The single-linkage lesson's three views of one state: discs, the matrix, and the dendrogram with its barcode."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform

from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.core.neighbors import minimum_spanning_tree, pca
from lso_viz.core.neighbors.linkage import clusters_after, merges_along, shrinking_matrices
from lso_viz.data.tables import DistanceTable, PointTable
from lso_viz.figures.distance_grid import MOST_NUMBERED, DistanceGrid, grid_panel
from lso_viz.figures.merge_chart import MergeChart
from lso_viz.figures.palette import CHANGE, FAINT, INK, RESULT, SHADE, STRUCTURE, group_color, wash
from lso_viz.figures.panel import AREA, STAGE_HEIGHT, TITLE_HEIGHT, Layer, Panel
from lso_viz.figures.placement import scaled_placement, tree_placement
from lso_viz.figures.plane import dot_size, plane, view_around
from lso_viz.story.lesson import Run
from lso_viz.story.words import listed

MOST_MATRIX_ROWS = 24
MOST_OUTLINED_DISCS = 60
# Pairs times dimensions: about a second's work.
MOST_DIFFERENCES = 1e9
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "triangle-down", "pentagon")
NARROW, WIDE_CHART = 330, 520


class Views:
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
        self.plane = self._place()
        if has_matrix:
            self.plane = self._narrowed(self.plane)
        self.grid_panel = grid_panel("Distances between clusters", NARROW - 10)
        self.unit = run.table.unit if isinstance(run.table, PointTable) else ""
        self.chart = MergeChart(self.linkage, run.names, self.unit, NARROW if has_matrix else WIDE_CHART)
        self.panels = (self.plane, *[self.grid_panel] * has_matrix, self.chart.panel)

    def _place(self) -> Panel:
        """Sets where the points are drawn, and whether discs around those places would touch when they should."""
        table, root = self.run.table, self.run.root_cell
        self.caveat = ""
        if isinstance(table, PointTable) and table.coords.shape[1] <= 2:
            assert root is not None
            self.at, self.has_discs = np.pad(table.coords, ((0, 0), (0, 2 - table.coords.shape[1]))), True
            return plane(replace(root, corner=(*root.corner, -root.side / 2)[:2]), pad=0.06)
        if isinstance(table, PointTable):
            self.at, self.has_discs = pca(table.coords, 2)(table.coords), False
            self.caveat = f"The picture is a shadow of {table.coords.shape[1]:,} dimensions; distances use them all."
            return plane(view_around(self.at, 1.1), "The points, flattened by PCA", editable=False)
        assert isinstance(table, DistanceTable)
        if self.matrices:
            self.at = tree_placement(table.matrix, self.tree.edges, self.merged_at)
            self.has_discs = bool((pdist(self.at) >= self.merged_at * (1 - 1e-9)).all())
            self.caveat = (
                "A matrix need not fit in a plane: in the sketch, only the links that we will use are to scale."
            )
        else:
            self.at, self.has_discs = scaled_placement(table.matrix), False
            self.caveat = "A matrix need not fit in a plane: the picture is only a likeness."
        return plane(view_around(self.at, 1.1), "An approximate sketch", editable=False)

    def _narrowed(self, panel: Panel) -> Panel:
        """The plane, in a column that leaves room for the matrix. A sketch stands upright to fill it."""
        height = STAGE_HEIGHT - TITLE_HEIGHT
        if panel.editable:
            return replace(panel, width=NARROW, margin=(0, 0, (height - NARROW) // 2, (height - NARROW) // 2))
        self.at = pca(self.at, 2)(self.at)[:, ::-1]
        low, high = self.at.min(axis=0), self.at.max(axis=0)
        room = self.tree.lengths.max(initial=0) * (0.9 if self.has_discs else 0.3) or 1.0
        half = ((high - low + room) / (NARROW, height)).max() * np.array([NARROW, height]) / 2
        (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
        return replace(panel, width=NARROW, x_range=(left, right), y_range=(bottom, top))

    def call(self, cluster: int) -> str:
        name = listed(self.names, [cluster])
        return f"cluster {name}" if cluster >= self.count else f"point {name}" if name.isdigit() else name

    def state(self, merges: int, distance: float, discs: bool = True) -> list[Layer]:
        """Everything, with `merges` done and the discs grown until they touch across `distance`."""
        done = np.arange(merges)
        tree = self.edges(done, RESULT, 3).named("merged along this link")
        layers = [tree.linked("merge", done) if merges < 500 else tree, *self.chart.grown(merges, distance)]
        if discs and self.has_discs and distance:
            layers.append(self._discs(distance / 2).named(f"discs of radius {self.run.length(distance / 2)}"))
        if self.matrices:
            layers += [*self.grid(merges).entries(), self.grid(merges).headings(), *self._matrix_targets(merges)]
            if self.count <= MOST_NUMBERED:
                layers.append(self.chart.numbers(done))
        return layers

    def edges(self, merges: ArrayLike, color: str, width: float) -> Layer:
        ends = self.at[self.tree.edges[np.atleast_1d(merges)].T]
        return self.plane.segments(ends[0], ends[1], color, width / 2 if self.count > 300 else width).raised()

    def _discs(self, radius: float) -> Layer:
        if self.count <= MOST_OUTLINED_DISCS:
            return self.plane.discs(self.at, radius, wash(STRUCTURE, 0.13), wash(STRUCTURE, 0.6), 1)
        # A marker takes two numbers, where an outline takes a hundred.
        size = 2 * radius / np.ptp(self.plane.x_range) * self.plane.plot_area[2]
        layer = self.plane.dots(self.at, FAINT, size, edge=SHADE, edge_width=0)
        return replace(layer, trace={**(layer.trace or {}), "cliponaxis": True}, z=AREA)

    def grid(self, merges: int) -> DistanceGrid:
        clusters, matrix = self.matrices[merges]
        slots = self.count if len(clusters) > MOST_NUMBERED else min(self.count, MOST_NUMBERED)
        return DistanceGrid(self.grid_panel, matrix, [self.names[cluster] for cluster in clusters], max(slots, 4))

    def positions(self, merges: int, clusters: ArrayLike) -> Ints:
        """The rows that some clusters have in the matrix."""
        return np.atleast_1d(np.searchsorted(self.matrices[merges][0], np.asarray(clusters, dtype=np.int64)))

    def closest_pairs(self, merges: int) -> Ints:
        """For each entry of the matrix, the pair of points whose distance it is, as `i * count + j` with `i <= j`."""
        rows, size = self.positions(merges, clusters_after(self.linkage, merges)), self.count - merges
        i, j = np.divmod(np.argsort(squareform(self.distances), axis=None, kind="stable"), self.count)
        firsts = np.unique(np.minimum(rows[i], rows[j]) * size + np.maximum(rows[i], rows[j]), return_index=True)[1]
        pairs = np.zeros((size, size), dtype=np.int64)
        pairs[np.triu_indices(size)] = (i * self.count + j)[firsts]
        return np.maximum(pairs, pairs.T)

    def _matrix_targets(self, merges: int) -> list[Layer]:
        """An entry lights up its pair of points, and a heading its point or its merge."""
        grid, clusters = self.grid(merges), self.matrices[merges][0]
        rows, columns = np.nonzero(~np.eye(len(clusters), dtype=bool))
        pairs, single = self.closest_pairs(merges)[rows, columns], clusters < self.count
        once = np.unique(pairs)
        layers = [
            grid.cells(rows, columns, None, INK).linked("pair", pairs),
            self.plane.segments(self.at[once // self.count], self.at[once % self.count]).linked("pair", once),
            grid.cells(np.flatnonzero(single), -1, None, INK).linked("point", clusters[single]),
            grid.cells(np.flatnonzero(~single), -1, None, INK).linked("merge", clusters[~single] - self.count),
        ]
        return [layer.unseen() for layer in layers]

    def entry(self, merges: int, pair: ArrayLike, color: str = CHANGE) -> list[Layer]:
        """A frame on the two entries between some clusters."""
        if not self.matrices:
            return []
        at = self.positions(merges, pair)
        return [self.grid(merges).cells(at, at[::-1], wash(color, 0.3), color, 3).raised(12)]

    def colored(self, merges: int) -> list[Layer]:
        """Each cluster in a color and shape of its own, the largest first."""
        _, cluster, sizes = np.unique(clusters_after(self.linkage, merges), return_inverse=True, return_counts=True)
        size, layers = dot_size(self.count) * 1.5, []
        for place, each in enumerate(np.argsort(-sizes, kind="stable").tolist()):
            marks = self.plane.dots(self.at[cluster == each], group_color(place), size, SYMBOLS[place], edge_width=0)
            layers.append(marks.raised())
        return layers
