"""Two sets of points, the links of a matching between them, and what matchings cost."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats, Ints
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.palette import FAINT, FIRST, INK, PAPER, SECOND, wash
from lso_viz.figures.panel import STAGE_HEIGHT, TITLE_HEIGHT, Layer, Panel
from lso_viz.figures.plane import shorten
from lso_viz.figures.sheet import sheet, spots

MOST_IN_TABLE = 8
MOST_BLOCKS = 40


def set_marks(panel: Panel, at: ArrayLike, name: str, size: float = 13) -> Layer:
    """The points of set "A", as red diamonds, or of set "B", as blue squares."""
    color, symbol = (SECOND, "diamond") if name == "A" else (FIRST, "square")
    return panel.dots(at, color, size, symbol, edge_width=float(size > 6)).raised(2).named(f"set {name}")


def links(
    panel: Panel, starts: ArrayLike, ends: ArrayLike, color: str, width: float = 3, dash: str = "solid", bow: float = 0
) -> Layer:
    """Straight lines, or arcs that rise by `bow` times their span, for points that lie on one line."""
    if not bow:
        return panel.segments(starts, ends, color, width, dash).raised(4)
    first, last = np.reshape(starts, (-1, 1, 2)), np.reshape(ends, (-1, 1, 2))
    angles = np.append(np.linspace(0, np.pi, 33), np.nan)[:, None]  # the pen lifts after each arc
    rise = bow * np.abs(last - first)[..., :1] * (0, 1) * np.sin(angles)
    return panel.path(first + (last - first) * (1 - np.cos(angles)) / 2 + rise, color, width, dash).raised(4)


def staircases(panel: Panel, starts: Floats, ends: Floats, color: str, width: float = 3) -> Layer:
    """Routes that go across and then up or down. Their length is the ℓ₁ distance."""
    bends = np.column_stack([ends[:, 0], starts[:, 1]])
    return panel.segments(np.vstack([starts, bends]), np.vstack([bends, ends]), color, width).raised(4)


def opposed_bars(title: str, caption: str, up: Floats, down: Floats, cells: Ints) -> list[Layer]:
    """A new panel with two vectors, A's rising and B's hanging. Each column is linked to one of `cells`."""
    reach, columns = 1.05 * np.max([up, down], initial=0) or 1, np.arange(len(up))
    across = axis(caption, showticklabels=False, showgrid=False)
    panel = chart(title, across, axis("B down, A up"), (-1, len(up)), (-reach, reach), STAGE_HEIGHT - TITLE_HEIGHT)

    def bars(low: ArrayLike, high: ArrayLike, color: str) -> Layer:
        return panel.boxes(spots(columns - 0.4, low), spots(columns + 0.4, high), color, color, 0.5)

    return [bars(0, up, SECOND), bars(-down, 0, FIRST), bars(-reach, reach, FAINT).linked("cell", cells).unseen()]


class CostBoard:
    """A panel with a bar for each of a few costs. Above them, if `names` are given, a table of distances."""

    def __init__(
        self,
        title: str,
        width: int,
        bars: int,
        longest: float,
        names: tuple[Sequence[str], Sequence[str]] | None = None,
    ) -> None:
        height = STAGE_HEIGHT - TITLE_HEIGHT
        self.panel = sheet(title, width, STAGE_HEIGHT)
        self._names = names
        self._pitch = 58 if names else 84
        self._top = height - bars * self._pitch if names else (height - bars * self._pitch) / 2
        self._span, self._longest = width - 40, longest or 1.0
        size = len(names[0]) if names else 1
        self._cell = np.array([min(64, (width - 110) / size), min(42, (self._top - 50) / size)])
        self._corner = np.array([(width + 50 - size * self._cell[0]) / 2, 38])

    def bar(self, number: int, label: str, parts: Floats, color: str) -> list[Layer]:
        """A bar made of `parts`, end to end, under its label."""
        y = self._top + number * self._pitch
        lengths = parts if 0 < len(parts) <= MOST_BLOCKS else np.array([parts.sum()])
        cuts = 20 + np.append(0, lengths.cumsum()) / self._longest * self._span
        lows, highs = spots(cuts[:-1], y + 26), spots(cuts[1:], y + 50)
        return [
            self.panel.boxes(lows, highs, wash(color, 0.8), PAPER if len(lengths) > 1 else color, 1.5),
            self.panel.text([18, y + 12], [label], INK, 18, "middle right"),
        ]

    def _centers(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        return np.asarray(self._corner + (spots(columns, rows) + 0.5) * self._cell)

    def table(self, entries: Sequence[str], point_rows: ArrayLike) -> list[Layer]:
        """The table, from its entries row by row. Its headings are linked to `point_rows`: A's, then B's."""
        if not self._names:
            return []
        size = len(self._names[0])
        every, at = np.arange(size), self._centers(*np.divmod(np.arange(size * size), size))
        headings = np.vstack([self._centers(every, -1), self._centers(-0.9, every)])
        words = [shorten(name, int(self._cell[0] / 9)) for side in self._names for name in side]
        font = min(18, 1.6 * self._cell[0] / max(map(len, entries)))
        return [
            self.panel.boxes(at - self._cell / 2, at + self._cell / 2, None, FAINT, 1),
            self.panel.text(at, entries, INK, font),
            self.panel.text(headings, words, [SECOND] * size + [FIRST] * size, 16, bold=True).linked(
                "point", point_rows
            ),
        ]

    def mark(self, rows: ArrayLike, columns: ArrayLike, color: str, width: float = 2.5) -> list[Layer]:
        """Highlights entries of the table."""
        at, half = self._centers(rows, columns), self._cell / 2 - 1
        return [self.panel.boxes(at - half, at + half, wash(color), color, width).raised(12)] if self._names else []
