"""A query or a new point, added to the data of a run."""

import math
from dataclasses import dataclass, replace

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.distances import distances
from lso_viz.core.inputs import LARGEST_COORDINATE, Floats
from lso_viz.data.scattered import square_lattice
from lso_viz.data.tables import PointTable, unused_name
from lso_viz.figures.plane import in_view, plane
from lso_viz.story.lesson import Run


@dataclass(frozen=True)
class Guest:
    """A point that is no row of the data. The root of both runs holds it."""

    spot: Floats
    without: Run
    run: Run  # with the guest as its last row
    view: Cube  # what the plane should show
    note: str  # a sentence that says so if the root had to grow
    bounds_code: str  # and a line of Python

    @property
    def row(self) -> int:
        return len(self.without.points)

    @property
    def place(self) -> tuple[float, ...]:
        return tuple(self.spot.tolist())


def add_guest(run: Run, place: tuple[float, float] | None, otherwise: Floats, name: str) -> Guest:
    """The reader's spot, or else the lesson's own. The root doubles toward a spot that lies outside it."""
    assert isinstance(run.table, PointTable)
    root = run.root
    rounded = np.round(otherwise, 2 - math.floor(math.log10(root.side) - 0.5))
    highest = np.nextafter(root.high, -np.inf).clip(max=LARGEST_COORDINATE)
    spot = np.clip(rounded, root.low, highest) if place is None else np.array(place)
    while place is not None and not (root.holds(spot) and root.holds(run.points)):
        root = Cube(tuple((root.low - root.side * (spot < root.low)).tolist()), 2 * root.side)
    # Just outside the root the plane still shows the spot, and holds still under the hand.
    view = run.root if len(in_view(plane(run.root), spot[None])) else root
    labels = [*run.names, name if name == "q" or name not in run.names else unused_name(run.names)]
    table = replace(run.table, coords=np.vstack([run.points, spot]), labels=labels, classes=None)
    note = "" if root == run.root else f"The root cell has grown to hold {labels[-1]}."
    without = replace(run, root_cell=root)
    return Guest(spot, without, replace(without, table=table), view, note, f"bounds = {root.bounds}" if note else "")


def open_spot(run: Run) -> Floats:
    """A spot near the middle with room around it, where a new point's adjacencies are easy to see."""
    spots = run.root.low + run.root.side * (0.21 + 0.1 * square_lattice(7))
    return np.asarray(spots[distances(spots, run.points).min(axis=1).argmax()])
