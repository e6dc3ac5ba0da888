"""Many ratios as rows of dots on a logarithmic axis, each row with its mean."""

import math
from collections.abc import Mapping

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.figures.chart import axis
from lso_viz.figures.palette import BOUND, INK, STRUCTURE, wash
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

    def layers(self) -> list[Layer]:
        panel, numbers = self.panel, np.arange(len(self._rows))
        means = np.column_stack([[each.mean() for each in self._rows.values()], numbers])
        spots = np.vstack([self.spots(row) for row in numbers.tolist()])
        labels = np.column_stack([np.ones(len(numbers)), numbers + 0.18])
        return [
            panel.segments([1, 0], [1, len(numbers)], BOUND, 2, "dash").named("no stretch"),
            panel.dots(spots, wash(STRUCTURE, 0.6), 10 if len(spots) < 150 else 6, edge_width=0),
            panel.segments(np.add(means, (0, 0.32)), np.add(means, (0, 0.88)), INK, 3).raised(12).named("mean"),
            panel.text(labels, [f" {label}" for label in self._rows], INK, 18, "middle right", halo=True),
        ]
