"""A query or a new point, added to the data of a run."""

import math
from dataclasses import replace

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.data.tables import PointTable, unused_name
from lso_viz.story.lesson import Run


def spot_in_root(run: Run, place: tuple[float, float] | None, otherwise: Floats) -> Floats:
    """A dragged spot, or the lesson's own, kept inside the root cell."""
    spot = np.round(otherwise, 2 - math.floor(math.log10(run.root.side) - 0.5)) if place is None else np.array(place)
    return np.asarray(np.clip(spot, run.root.low, np.nextafter(run.root.high, -np.inf)))


def with_point(run: Run, spot: Floats, name: str = "") -> Run:
    """The run with one more point, as its last row. By default it gets a name that is no symbol of the lessons."""
    assert isinstance(run.table, PointTable)
    labels = [*run.names, name or unused_name(run.names + ["g", "k", "l", "o"] * (len(run.names) < 20))]
    return replace(run, table=replace(run.table, coords=np.vstack([run.points, spot]), labels=labels, classes=None))
