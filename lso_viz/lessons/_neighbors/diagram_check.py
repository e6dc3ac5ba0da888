"""A Voronoi diagram and its dual, measured against a KD-tree."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Flags, Floats, Ints, lengths


class Corners(NamedTuple):
    """Corners of cells, each with its own site and the nearest site."""

    at: Floats
    owners: Ints
    to_owner: Floats
    rivals: Ints
    to_rival: Floats


class DiagramCheck:
    """A convex cell is within its site's true cell if its corners are. If such cells fill the box, all are true.

    `cut` holds the corners of the cell of row `p` as the bisectors left it. They come first in `corners`.
    """

    def __init__(self, points: Floats, box: Cube, cells: np.ndarray, edges: Ints, p: int, cut: Floats) -> None:
        self.sites = np.unique(points, axis=0, return_index=True)[1]
        self.tree = KDTree(points[self.sites])
        self.rounding = 1e-9 + 16 * float(np.spacing(np.abs(box.bounds).max())) / box.side
        self.slack = self.rounding * box.side
        outlines, rows = shapely.get_coordinates(cells, return_index=True)
        at, owners = np.vstack([cut, outlines]), np.append(np.full(len(cut), p), rows)
        to_rival, rivals = map(np.asarray, self.tree.query(at))
        self.corners = Corners(at, owners, lengths(at - points[owners]), self.sites[rivals], to_rival)
        self.wrong: Flags = self.corners.to_owner - to_rival > self.slack
        # The box is measured twice: with the diagram's own cell for p, and with the one that was cut out.
        tiled = shapely.area(cells[self.sites]).sum()
        areas = np.array([tiled, tiled - cells[p].area + shapely.Polygon(cut).area]) / box.side**2
        self.filled = float(areas[np.abs(areas - 1).argmax()])
        self.unjoined = self._unjoined(((outlines[:-1] + outlines[1:]) / 2)[np.diff(rows) == 0], edges)

    @property
    def passed(self) -> bool:
        return not self.wrong.any() and abs(self.filled - 1) <= self.rounding and not self.unjoined

    def _unjoined(self, middles: Floats, edges: Ints) -> int:
        """How many pairs of sites clearly share the middle of a side, but have no edge."""
        if len(self.sites) < 3:
            return 0
        distances, nearest = map(np.asarray, self.tree.query(middles, 3))
        gaps = np.diff(distances)
        shared = (gaps[:, 0] <= 1e-12 * distances[:, 1]) & (gaps[:, 1] > self.slack + 1e-9 * distances[:, 1])
        # `delaunay_edges` may leave out an edge of the hull whose cells meet only very far away.
        shared &= distances[:, 0] <= 10 * np.ptp(self.tree.data, axis=0).max()
        pairs = np.sort(self.sites[nearest[shared, :2]])
        return len(np.setdiff1d(pairs @ (1 << 32, 1), edges @ (1 << 32, 1)))
