"""What the lessons on Earth Mover's Distance share: examples, and the two sets that a table holds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.transport import Matching
from lso_viz.data.shapes import digit_sets
from lso_viz.data.shipped import digits
from lso_viz.data.tables import PointTable
from lso_viz.figures.matchings import links, set_marks
from lso_viz.figures.palette import FAINT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import dot_size, point_labels
from lso_viz.lessons._quadtrees import ROOT
from lso_viz.story.lesson import Preset, Run
from lso_viz.story.words import counted, listed

MOST_A_SIDE = 500
MOST_LABELED = 13
SIDE_WIDTH = 520
ROUNDING = 1e-9

EMD_PAPER = "Jayaram, Waingarten and Zhang, Data-Dependent LSH for the Earth Mover's Distance, 2024."


class TwoSets:
    """Sets A and B of equal size: the table's first two classes, or else its rows taken in turn."""

    def __init__(self, run: Run, most: int = MOST_A_SIDE) -> None:
        assert isinstance(run.table, PointTable)
        self.run, every = run, np.arange(len(run.points))
        classes = run.table.classes or []
        kinds = sorted(set(classes), key=lambda kind: (kind.lower() not in ("a", "red"), kind.lower() != "b", kind))
        sides = [every[np.array(classes) == kind] for kind in kinds[:2]] if kinds[1:] else [every[::2], every[1::2]]
        self.size = size = min(most, *map(len, sides))
        self.rows_a, self.rows_b = (side[:size] for side in sides)
        self.rows: Ints = np.concatenate([self.rows_a, self.rows_b])
        self.others: Ints = np.setdiff1d(every, self.rows)
        self.a, self.b, self.points = (run.points[rows] for rows in (self.rows_a, self.rows_b, self.rows))
        self.bow = 0.45 if np.ptp(self.points[:, 1]) == 0 and size > 1 else 0.0
        self.line_width = float(np.clip(dot_size(2 * size) / 3.5, 1, 3))
        # What was done to get two equal sets, for the opening step.
        self.told = "" if kinds[1:] else " With no two classes given, the rows alternate."
        if len(spare := np.concatenate([side[size:] for side in sides])):
            why = f"At most {most} a side take part" if size == most else "The sizes must be equal"
            who = listed(run.names, spare) if len(spare) < 3 else counted(len(spare), "point")
            self.told += f" {why}: {who} sit{'s' * (len(spare) == 1)} out."

    def names(self, rows_a: ArrayLike = (), rows_b: ArrayLike = ()) -> str:
        """Some points of A and of B, in words."""
        rows = [self.rows_a[np.asarray(rows_a, dtype=int)], self.rows_b[np.asarray(rows_b, dtype=int)]]
        return listed(self.run.names, np.hstack(rows))

    def marks(self, panel: Panel, others: str = "not taking part") -> list[Layer]:
        """All the table's points, draggable, with the names of a few."""
        run, size = self.run, dot_size(2 * self.size) + 1
        layers = [
            panel.dots(run.points[self.others], FAINT, dot_size(len(run.points)) * 0.7, edge=STRUCTURE, edge_width=0.5)
            .linked("point", self.others)
            .named(others),
            set_marks(panel, self.a, "A", size).linked("point", self.rows_a),
            set_marks(panel, self.b, "B", size).linked("point", self.rows_b),
        ]
        if self.size <= MOST_LABELED:
            layers.append(point_labels(panel, self.points, [run.names[row] for row in self.rows]))
        return layers

    def links(
        self, panel: Panel, matching: Matching, color: str, pairs: Ints | slice = slice(None), below: bool = False
    ) -> Layer:
        """Some pairs of a matching. On a line they are arcs, which may hang `below` it."""
        starts, ends = self.a[matching.a[pairs]], self.b[matching.b[pairs]]
        return links(panel, starts, ends, color, self.line_width, bow=-self.bow if below else self.bow)

    def columns(self, matching: Matching) -> dict[str, Sequence[object]]:
        """A matching as a table to download."""
        a, b = ([self.run.names[row] for row in rows] for rows in (self.rows_a[matching.a], self.rows_b[matching.b]))
        return {"a": a, "b": b, "distance": matching.lengths.tolist()}

    @property
    def code(self) -> str:
        return f"a, b = points[{_index(self.rows_a)}], points[{_index(self.rows_b)}]"


def _index(rows: Ints) -> str:
    """Python that selects these rows."""
    step = int(rows[1] - rows[0]) if len(rows) > 1 else 1
    return f"{rows[0]}:{rows[-1] + 1}{f':{step}' * (step > 1)}" if (np.diff(rows) == step).all() else str(rows.tolist())


def ratios(values: ArrayLike, true: ArrayLike) -> Floats:
    """`values / true`, and 1 where the true value is 0."""
    top, bottom = np.broadcast_arrays(np.asarray(values, dtype=np.float64), true)
    with np.errstate(over="ignore"):
        return np.asarray(np.minimum(np.divide(top, bottom, out=np.ones(top.shape), where=bottom > 0), 1e300))


def ratio(value: float, true: float) -> float:
    return float(ratios(value, true))


def two_sets_table(a: Floats, b: Floats, note: str = "", more: Sequence[Floats] = ()) -> PointTable:
    classes = ["A"] * len(a) + ["B"] * len(b) + ["others"] * sum(map(len, more))
    return PointTable(np.vstack([a, b, *more]), classes=classes, note=note)


def _two_digits() -> PointTable:
    return two_sets_table(digit_sets()[0], digit_sets()[7], digits().note)


def _lattices() -> PointTable:
    lattice = 2 + 3.5 * np.indices((4, 4)).reshape(2, -1).T
    return two_sets_table(lattice, lattice + np.array([2, 0.5]))


def _clusters() -> PointTable:
    """Three sunflower spirals, in which A and B have 8 and 4, 5 and 5, and 3 and 7 points."""
    turns = np.arange(32)
    place = np.concatenate([np.arange(12), np.arange(10), np.arange(10)])
    centers = np.repeat([(4, 4), (12, 7), (5, 12.5)], (12, 10, 10), axis=0)
    points = centers + 0.65 * np.sqrt(place + 0.5)[:, None] * np.column_stack(
        [np.cos(2.4 * turns), np.sin(2.4 * turns)]
    )
    in_a = np.concatenate([place[:12] % 3 > 0, place[12:22] % 2 > 0, place[22:] % 4 == 0])
    return two_sets_table(points[in_a].round(2), points[~in_a].round(2))


DIGIT_ROOT = Cube((0.0, 0.0), 8.0)
TWO_DIGITS = Preset("digits", "Handwritten 0 and 7", _two_digits, root=DIGIT_ROOT)
LATTICES = Preset("lattices", "A lattice, moved", _lattices, root=ROOT)
UNEVEN_CLUSTERS = Preset("clusters", "Uneven clusters", _clusters, root=ROOT)
