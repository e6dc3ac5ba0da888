"""The picture of one pair of points in its witness ordering."""

import math

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.distances import careful_lengths
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.orderings import OrderingFamily
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FIRST, SECOND, wash
from lso_viz.figures.panel import STAGE_HEIGHT, Layer
from lso_viz.figures.plane import (
    data_points,
    grid_lines,
    in_view,
    plane,
    rings,
    role_mark,
    root_square,
    tinted_squares,
)
from lso_viz.figures.strip import ABOVE_STRIP, Column, Strip
from lso_viz.lessons._orderings.words import shift_name
from lso_viz.story.lesson import Run

MOST_RINGS = 60
UPRIGHT_ZOOM_HEIGHT = 440


class PairView:
    """The plane, the strip and an enlargement for rows `p` and `q`: of `focus`, or else of their common cell.

    An `upright` strip stands beside the other two, which can then be larger.
    """

    def __init__(
        self,
        run: Run,
        family: OrderingFamily,
        p: int,
        q: int,
        title: str,
        focus: Cube | None = None,
        upright: bool = False,
    ) -> None:
        self.upright = upright
        self.run, self.family, self.pair = run, family, [p, q]
        self.witness = witness = family.explain(p, q)
        self.cell = family.shifted.cell(witness.ordering.shift, p, witness.side_bits)
        self.distance = float(careful_lengths(run.points[[p]] - run.points[q])[0])
        self.fine_side = self.cell.side / family.grid
        self.diagonal = self.fine_side * math.sqrt(2)
        self.order = family.order(family.number(witness.ordering))
        self.plane = plane(run.root, height=STAGE_HEIGHT if upright else ABOVE_STRIP)
        self.zoom = plane(focus or self.cell, title, UPRIGHT_ZOOM_HEIGHT if upright else ABOVE_STRIP, editable=False)
        self.panels = self.plane, self.zoom
        coordinates = family.shifted.coordinates(witness.ordering.shift)[self.order]
        fine = coordinates >> max(witness.side_bits - family.trees, 0)
        # The places in the order of the points in p's subcell, and in q's.
        self.places = [np.flatnonzero((fine == fine[self.order == row]).all(axis=1)) for row in self.pair]
        shift, tree, path = witness.ordering
        title = f"The order for {shift_name(shift, family.shifted.count)}, tree {tree}, path {path}"
        self.strip, self.between = self.strip_of(self.order, title, np.concatenate(self.places))
        self.is_confined = bool(np.isin(self.between, self.order[np.concatenate(self.places)]).all())

    def ends(self, order: Ints) -> Ints:
        return np.argsort(order)[self.pair]

    def strip_of(self, order: Ints, title: str, also: Ints | None = None) -> tuple[Strip, Ints]:
        """A strip that shows p, q and the places `also`; and the rows between p and q."""
        first, last = np.sort(self.ends(order)).tolist()
        shown = self.ends(order) if also is None else also
        span = int(shown.min()), int(shown.max()) + 1, len(order)
        return Column.around(*span, "The order") if self.upright else Strip.around(*span, title), order[
            first + 1 : last
        ]

    def points(self) -> list[list[Layer]]:
        run = self.run
        outline = root_square(self.plane, run.root, FAINT)
        return [[outline], *(data_points(panel, run.points, run.names, chosen=self.pair) for panel in self.panels)]

    def filled(self, strip: Strip, order: Ints, flown_in: bool = False) -> list[Layer]:
        """An order's strip, with the marks of p and q above their slots."""
        marks = [
            role_mark(strip.panel, strip.centers(at, 1.0), role).moving(f"{role}'s slot")
            for at, role in zip(self.ends(order), "pq", strict=True)
        ]
        return [*(strip.flown_in if flown_in else strip.filled)(order, self.run.names), *marks]

    def span(self, strip: Strip, order: Ints) -> list[Layer]:
        first, last = np.sort(self.ends(order))
        return [strip.spans(first + 1, last, None, CHANGE, 4, -0.08).raised(5)] if last > first + 1 else []

    def ringed(self, rows: Ints, words: str, color: str = CHANGE) -> list[Layer]:
        """Rings around some points, or where they are many, their dots in that color."""
        layers = []
        for panel in self.panels:
            at = self.run.points[rows][in_view(panel, self.run.points[rows])]
            many = panel.dots(at, color, 4, edge_width=0).raised()
            layers.append((rings(panel, at, color, 18) if len(rows) <= MOST_RINGS else many).named(words))
        return layers

    def fine_grid(self, color: str) -> list[Layer]:
        return [grid_lines(panel, self.cell.low, self.cell.side, self.family.grid, color, 1) for panel in self.panels]

    def corners(self, children: Ints) -> Floats:
        row, column = np.divmod(children, self.family.grid)
        return np.asarray(self.cell.low + np.column_stack([column, row]) * self.fine_side)

    def subcells(self, numbered: bool = False) -> list[Layer]:
        corners = self.corners(np.array(self.witness.children))
        names = [
            f"{role}'s subcell, {child}" if numbered else f"{role}'s subcell"
            for role, child in zip("pq", self.witness.children, strict=True)
        ]
        return [
            tinted_squares(panel, corner, self.fine_side, color).linked("subcell", number).named(name)
            for panel in self.panels
            for number, (corner, color, name) in enumerate(zip(corners, (FIRST, SECOND), names, strict=True))
        ]

    def subcell_intervals(self) -> list[Layer]:
        return [
            self.strip.tint(places[0], places[-1] + 1, color).linked("subcell", number)
            for number, (places, color) in enumerate(zip(self.places, (FIRST, SECOND), strict=True))
        ]

    def discs(self, radius: float, words: str = "a subcell's diagonal") -> list[Layer]:
        ends = self.run.points[self.pair]
        return [panel.discs(ends, radius, wash(BOUND, 0.08), BOUND, 2, "dash").named(words) for panel in self.panels]
