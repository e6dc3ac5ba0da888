"""What the lessons on closest pairs, neighbors and spanners share."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.orderings import OrderingFamily
from lso_viz.data.tables import PointTable, unused_name
from lso_viz.figures.palette import BOUND, FAINT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import curve, squares
from lso_viz.figures.shelf import ROWS
from lso_viz.lessons._quadtrees import shift_name, shifted_grid
from lso_viz.story.lesson import Run
from lso_viz.story.words import number

# What a bound may be passed by through rounding alone.
ROUNDING = 1 + 1e-9
MOST_POINTS_ON_A_CURVE = 400


def batches(family: OrderingFamily) -> Iterator[range]:
    """The orderings' numbers in at most six equal batches, one per row of a shelf."""
    each = math.ceil(family.size / ROWS)
    return (range(first, min(first + each, family.size)) for first in range(0, family.size, each))


def ordering_title(family: OrderingFamily, k: int, batch: range | None = None) -> str:
    """An ordering's number and parts, or the batch that it stands for."""
    if batch is not None and len(batch) > 1:
        return f"Ordering {k:,}, one of {batch[0]:,} to {batch[-1]:,}"
    shift, _, path = family.ordering(k)
    return f"Ordering {k}: {shift_name(shift, family.shifted.count)}, path {path}"


def batch_name(batch: range) -> str:
    return f"Ordering {batch[0]}" if len(batch) == 1 else f"Orderings {batch[0]:,} to {batch[-1]:,}"


def outline(panel: Panel, run: Run) -> Layer:
    return squares(panel, run.root.low, run.root.side, color=FAINT)


def ordering_walls(panel: Panel, family: OrderingFamily, k: int) -> list[Layer]:
    """The coarsest boundaries of an ordering's shifted quadtree."""
    root, side = family.shifted.tree_root(family.ordering(k).shift), family.root.side
    fine, coarse = shifted_grid(panel, root, side / 4, FAINT, 1), shifted_grid(panel, root, side / 2, FAINT, 4)
    return [fine.raised(-2), coarse.raised(-1).named("quadtree boundaries")]


def ordering_curve(panel: Panel, points: Floats, order: Ints) -> Layer:
    tone = STRUCTURE if len(order) <= MOST_POINTS_ON_A_CURVE else wash(STRUCTURE, 0.45)
    return curve(panel, points[order], tone).raised(-4).named("this ordering")


def links(panel: Panel, points: Floats, pairs: ArrayLike, color: str, width: float = 5, dash: str = "solid") -> Layer:
    """Segments between pairs of rows, above any curve."""
    i, j = np.asarray(pairs, dtype=np.int64).reshape(-1, 2).T
    return panel.segments(points[i], points[j], color, width, dash).raised(3)


def lit(panel: Panel, points: Floats, color: str, size: float = 16) -> Layer:
    """Points in a color. Unlike rings, these marks stay apart on a close pair, and off its names."""
    return panel.dots(points, color, size).raised()


def lasso(panel: Panel, ends: Floats, color: str = BOUND) -> Layer:
    """A dashed circle around two points."""
    radius = math.dist(*ends) / 2 + (panel.x_range[1] - panel.x_range[0]) / 13
    return panel.discs(ends.mean(axis=0), radius, None, color, 2.5, "dash").raised(4)


def spot_in_root(run: Run, place: tuple[float, float] | None, otherwise: Floats) -> Floats:
    """A dragged spot, or the lesson's own, kept inside the root cell."""
    spot = np.round(otherwise, 2 - math.floor(math.log10(run.root.side) - 0.5)) if place is None else np.array(place)
    return np.asarray(np.clip(spot, run.root.low, np.nextafter(run.root.high, -np.inf)))


def with_point(run: Run, spot: Floats, name: str = "") -> Run:
    """The run with one more point, as its last row. By default it gets a name that is no symbol of the lessons."""
    assert isinstance(run.table, PointTable)
    labels = [*run.names, name or unused_name(run.names + ["g", "k", "l", "o"] * (len(run.names) < 20))]
    return replace(run, table=replace(run.table, coords=np.vstack([run.points, spot]), labels=labels, classes=None))


def ratio(found: float, best: float) -> float:
    return found / best if best else math.inf if found else 1.0


def times(factor: float) -> str:
    """A ratio in words, with enough digits that only 1 reads as 1."""
    return f"{factor:.5f}×" if ROUNDING < factor < 1.005 else f"{factor:.2f}×" if factor < 100 else f"{number(factor)}×"
