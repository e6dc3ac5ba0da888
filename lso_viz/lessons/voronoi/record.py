"""What the Voronoi lesson asks of core."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lso_viz.core.inputs import Floats, Ints, lengths
from lso_viz.core.neighbors.scan import first_copies, scan
from lso_viz.core.neighbors.voronoi import WHOLE_PLANE, Diagram, cut_cells
from lso_viz.data.tables import PointTable
from lso_viz.lessons.voronoi.ranking import MOST_BARS
from lso_viz.story.lesson import Run

EARLY_STOP = 3
ALIKE = 1e-7  # Sites this near, as a share of both their coordinates and the box, are one site.
VANISHING = 1e-300  # So are sites this near as a share of the box, since core measures in that unit.


@dataclass(frozen=True)
class Record:
    run: Run
    sites: Ints  # the first row of each distinct point
    p: int
    cell: Diagram  # of p alone, starting from the box
    diagram: Diagram  # of all sites
    q: Floats
    around_q: Diagram  # the same cells, in a box that also holds q
    distances: Floats  # from q to its nearest sites, ascending
    nearest: Ints

    def site_of(self, row: int) -> int:
        """The first row that lies at the same place, and so owns the cell."""
        return int((self.run.points == self.run.points[row]).all(axis=1).argmax())


def record_of(run: Run, p: int | None, query: tuple[float, float] | None, stop_early: bool) -> Record:
    run = _with_near_copies_merged(run)
    points, sites = run.points, first_copies(run.points)
    box = np.array([run.root.low, np.maximum(run.root.high, points.max(axis=0))])  # Rounding can leave `high` short.
    p = int(lengths(points - points.mean(axis=0)).argmin()) if p is None else p
    q = _default_query(run) if query is None else np.array(query)
    cell = cut_cells(points, box, np.array([p]), most=EARLY_STOP if stop_early else None)
    around_q = diagram = cut_cells(points, box, sites, WHOLE_PLANE)
    if (q != q.clip(*box)).any():
        around_q = _widened(diagram, points, box, q + 0.05 * (q - q.clip(*box)))
    (distances,), (nearest,) = scan(points, q[None], min(len(points), MOST_BARS))
    return Record(run, sites, p, cell, diagram, q, around_q, distances, nearest)


def _with_near_copies_merged(run: Run) -> Run:
    """Seen from a third site, two such sites have one bisector, so rounding would decide which is its neighbor."""
    assert isinstance(run.table, PointTable)
    at = run.points[:, 0] + 1j * run.points[:, 1]
    for row, near in enumerate(np.clip(ALIKE * np.abs(at), VANISHING * run.root.side, ALIKE * run.root.side)):
        at[row] = at[(np.abs(at[: row + 1] - at[row]) <= near).argmax()]
    return replace(run, table=replace(run.table, coords=np.column_stack([at.real, at.imag])))


def _widened(diagram: Diagram, points: Floats, box: Floats, place: Floats) -> Diagram:
    """The cells in a box that also holds `place`. Only those at the old box's edge can grow, and are cut out again."""
    rounding = 1e-9 * (box[1] - box[0]) + 4 * np.spacing(np.abs(box).max())
    is_at_edge = (np.minimum(diagram.corners - box[0], box[1] - diagram.corners) <= rounding).any(axis=1)
    outer = np.unique(diagram.owners[is_at_edge])
    grown = cut_cells(points, np.array([np.minimum(box[0], place), np.maximum(box[1], place)]), outer)
    stays = ~np.isin(diagram.owners, outer)
    corners, owners = np.vstack([diagram.corners[stays], grown.corners]), np.append(diagram.owners[stays], grown.owners)
    order = owners.argsort(kind="stable")
    return replace(diagram, corners=corners[order], owners=owners[order])


def _default_query(run: Run) -> Floats:
    """A place among the sites, so that it has some near it even on a map that is mostly sea."""
    anchor = run.points[lengths(run.points - run.root.low - run.root.side * np.array([0.75, 0.4])).argmin()]
    spacing = run.root.side / math.sqrt(len(run.points) + 8)
    digits = 2 - math.floor(math.log10(spacing))
    place = [round(x, digits) for x in (anchor - spacing * np.array([0.33, 0.21])).tolist()]
    return np.asarray(np.clip(place, run.root.low, run.root.high))
