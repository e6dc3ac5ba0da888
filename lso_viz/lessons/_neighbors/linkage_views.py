"""The single-linkage lesson's views of one state: discs, the matrix, and the dendrogram with its barcode."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Ints
from lso_viz.core.neighbors.linkage import clusters_after
from lso_viz.data.tables import PointTable
from lso_viz.figures.distance_grid import MOST_NUMBERED, DistanceGrid, grid_panel
from lso_viz.figures.merge_chart import MergeChart
from lso_viz.figures.palette import CHANGE, FAINT, INK, RESULT, SHADE, STRUCTURE, group_color, wash
from lso_viz.figures.panel import AREA, STAGE_HEIGHT, TITLE_HEIGHT, Layer, Panel
from lso_viz.figures.plane import data_points, dot_size, plane, view_around
from lso_viz.lessons._neighbors.clustering import Clustering

MOST_OUTLINED_DISCS = 60
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "star", "triangle-down", "pentagon")
WIDE_PLANE = 540


class Views:
    """The plane beside the dendrogram and barcode. `with_matrix`, those two lie in a strip under plane and matrix."""

    def __init__(self, clustering: Clustering, with_matrix: bool) -> None:
        self.clustering, self.with_matrix = clustering, with_matrix
        self.run, self.count, self.at = clustering.run, clustering.count, clustering.at
        unit = self.run.table.unit if isinstance(self.run.table, PointTable) else ""
        self.chart = MergeChart(clustering.linkage, self.run.names, unit, as_strip=with_matrix)
        if with_matrix:
            height = STAGE_HEIGHT - self.chart.panel.height
            self.plane, self.matrix = self._wide_plane(height), grid_panel("Distances between clusters", height)
            self.panels: tuple[Panel, ...] = self.plane, self.matrix, self.chart.panel
        else:
            self.plane = self._square_plane()
            self.panels = self.plane, self.chart.panel
        self.backdrop = [*data_points(self.plane, self.at, self.run.names), *self.chart.frame()]

    def _square_plane(self) -> Panel:
        if not self.clustering.is_editable:
            return plane(view_around(self.at, 1.1), self.clustering.title, editable=False)
        root = self.run.root
        return plane(replace(root, corner=(*root.corner, -root.side / 2)[:2]), pad=0.06)

    def _wide_plane(self, height: int) -> Panel:
        square, pixels = self._square_plane(), np.array([WIDE_PLANE, height - TITLE_HEIGHT])
        low, high = np.transpose([square.x_range, square.y_range])
        if not square.editable:
            room = self.clustering.tree.lengths.max(initial=0) * (0.52 if self.clustering.has_discs else 0.2) or 1.0
            low, high = self.at.min(axis=0) - room, self.at.max(axis=0) + room
        half = ((high - low) / pixels).max() * pixels / 2
        (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
        return replace(square, width=WIDE_PLANE, height=height, x_range=(left, right), y_range=(bottom, top))

    def state(self, merges: int, distance: float) -> list[Layer]:
        """Everything, with `merges` done and the discs grown until they touch across `distance`."""
        layers = [self.links(merges), *self.history(merges, distance)]
        if self.clustering.has_discs and distance:
            layers.append(self._discs(distance / 2).named(f"discs of radius {self.run.length(distance / 2)}"))
        if self.with_matrix:
            layers += [*self.grid(merges).entries(), self.grid(merges).headings(), *self._matrix_targets(merges)]
        return layers

    def links(self, merges: int) -> Layer:
        done = np.arange(merges)
        tree = self.edges(done, RESULT, 3).named("merged along this link")
        return tree.linked("merge", done) if merges < 500 else tree

    def history(self, merges: int, distance: float) -> list[Layer]:
        """The dendrogram and the barcode, with the clusters' numbers if there are few."""
        numbered = np.arange(merges if self.count <= MOST_NUMBERED else 0)
        return [*self.chart.grown(merges, distance), self.chart.numbers(numbered)]

    def edges(self, merges: ArrayLike, color: str, width: float) -> Layer:
        ends = self.at[self.clustering.tree.edges[np.atleast_1d(merges)].T]
        return self.plane.segments(ends[0], ends[1], color, width / 2 if self.count > 300 else width).raised()

    def _discs(self, radius: float) -> Layer:
        if self.count <= MOST_OUTLINED_DISCS:
            return self.plane.discs(self.at, radius, wash(STRUCTURE, 0.13), wash(STRUCTURE, 0.6), 1)
        # A marker takes two numbers, where an outline takes a hundred.
        size = 2 * radius / np.ptp(self.plane.x_range) * self.plane.plot_area[2]
        layer = self.plane.dots(self.at, FAINT, size, edge=SHADE, edge_width=0)
        return replace(layer, trace={**(layer.trace or {}), "cliponaxis": True}, z=AREA)

    def grid(self, merges: int) -> DistanceGrid:
        clusters, matrix = self.clustering.matrices[merges]
        slots = self.count if len(clusters) > MOST_NUMBERED else min(self.count, MOST_NUMBERED)
        names = [self.clustering.names[cluster] for cluster in clusters]
        return DistanceGrid(self.matrix, matrix, names, max(slots, 4))

    def _matrix_targets(self, merges: int) -> list[Layer]:
        """An entry lights up its pair of points, and a heading its point or its merge."""
        grid, clusters = self.grid(merges), self.clustering.matrices[merges][0]
        rows, columns = np.nonzero(~np.eye(len(clusters), dtype=bool))
        pairs, single = self.clustering.closest_pairs[merges][rows, columns], clusters < self.count
        once = np.unique(pairs)
        layers = [
            grid.cells(rows, columns, None, INK).linked("pair", pairs),
            self.plane.segments(self.at[once // self.count], self.at[once % self.count]).linked("pair", once),
            grid.cells(np.flatnonzero(single), -1, None, INK).linked("point", clusters[single]),
            grid.cells(np.flatnonzero(~single), -1, None, INK).linked("merge", clusters[~single] - self.count),
        ]
        return [layer.unseen() for layer in layers]

    def entry(self, merges: int, pair: ArrayLike) -> Layer:
        """A frame on the two entries between some clusters."""
        at = self.clustering.positions(merges, pair)
        return self.grid(merges).cells(at, at[::-1], wash(CHANGE, 0.3), CHANGE, 3).raised(12)

    def clusters(self, merges: int) -> list[Ints]:
        """The rows of each cluster, the largest first."""
        owners = clusters_after(self.clustering.linkage, merges)
        return sorted((np.flatnonzero(owners == each) for each in np.unique(owners)), key=len, reverse=True)

    def colored(self, merges: int) -> list[Layer]:
        """Each cluster in a color and shape of its own. In a crowd, a small one gets larger marks."""
        return [
            self.plane.dots(
                self.at[rows], group_color(place), 1.5 * dot_size(min(self.count, 20 * len(rows))), symbol, edge_width=0
            ).raised()
            for place, (rows, symbol) in enumerate(zip(self.clusters(merges), SYMBOLS, strict=False))
        ]
