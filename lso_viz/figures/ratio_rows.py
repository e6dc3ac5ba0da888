"""Many ratios as rows of dots on a logarithmic axis, each row with its mean."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.figures.chart import axis
from lso_viz.figures.palette import BOUND, INK, wash
from lso_viz.figures.panel import STAGE_HEIGHT, Layer, Panel

_GOLDEN = (math.sqrt(5) - 1) / 2


def log_axis(title: str, high: float) -> dict[str, object]:
    """A logarithmic axis from 1 to `high`, with its few ticks written out."""
    digits = math.ceil(math.log10(max(high, 2)))
    steps = (1, 2, 5) if digits <= 2 else (1,)
    ticks = [step * 10.0**power for power in range(0, digits + 1, 1 + digits // 7) for step in steps]
    return axis(title, type="log", tickvals=ticks, ticktext=[f"{tick:g}" for tick in ticks])


class RatioRows:
    """`rows` maps each row's label to its ratios. The dashed line at 1 is the true value."""

    def __init__(self, title: str, axis_title: str, rows: Mapping[str, Floats], width: int) -> None:
        self._rows = rows
        low, high = min(1, *(each.min() for each in rows.values())), max(3, *(each.max() for each in rows.values()))
        room = 0.06 * math.log10(high / low)
        x_range = math.log10(low) - room, math.log10(high) + room
        margin = 14, 14, 8, 52
        self.panel = Panel(title, width, STAGE_HEIGHT, x_range, (len(rows), 0), margin, log_axis(axis_title, high))

    def spots(self, row: int) -> Floats:
        """Where a row's dots lie. They are spread up and down only so that they do not hide each other."""
        ratios = list(self._rows.values())[row]
        return np.column_stack([ratios, row + 0.4 + 0.4 * (np.arange(len(ratios)) * _GOLDEN % 1)])

    def layers(self, colors: Sequence[str]) -> list[Layer]:
        """`colors` has one for each row."""
        panel, numbers = self.panel, np.arange(len(self._rows))
        means = np.column_stack([[each.mean() for each in self._rows.values()], numbers])
        size = 10 if sum(map(len, self._rows.values())) < 150 else 6
        labels = np.column_stack([np.ones(len(numbers)), numbers + 0.18])
        return [
            panel.segments([1, 0], [1, len(numbers)], BOUND, 2, "dash").named("no stretch"),
            *(panel.dots(self.spots(row), wash(color, 0.6), size, edge_width=0) for row, color in enumerate(colors)),
            panel.segments(np.add(means, (0, 0.32)), np.add(means, (0, 0.88)), INK, 3).raised(12).named("mean"),
            panel.text(
                labels,
                [f"\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}{label}" for label in self._rows],
                INK,
                18,
                "middle right",
                halo=True,
            ),
        ]
