"""One pair's common cell under each shift, side by side: a thumbnail above a bar for its side."""

from collections.abc import Sequence

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats
from lso_viz.figures.palette import BOUND, FAINT, INK, SHADE, STRUCTURE, wash
from lso_viz.figures.panel import STAGE_HEIGHT, TITLE_HEIGHT, Layer, Panel
from lso_viz.figures.plane import role_mark, squares

WIDTH, HEIGHT = 510, STAGE_HEIGHT - TITLE_HEIGHT
BAR_FLOOR, BAR_ROOM = 34, 205


class CellComparison:
    def __init__(self, root: Cube, pair: Floats, cells: Sequence[Cube], bound: float) -> None:
        self.panel = Panel("The common cell under each shift", WIDTH, STAGE_HEIGHT, (0, WIDTH), (0, HEIGHT))
        self.root, self.pair, self.cells, self.bound = root, pair, cells, bound
        self.middles = WIDTH * (np.arange(len(cells)) + 0.5) / len(cells)
        self.size = min(WIDTH / len(cells) - 16, 150)
        self.corners = np.column_stack([self.middles - self.size / 2, np.full(len(cells), HEIGHT - 34 - self.size)])
        self.bar_scale = BAR_ROOM / max(bound, *(cell.side for cell in cells))

    def frames(self, names: Sequence[str]) -> list[Layer]:
        panel = self.panel
        return [
            squares(panel, self.corners, self.size, SHADE, FAINT).linked("shift"),
            panel.text(np.column_stack([self.middles, 0 * self.middles + HEIGHT - 18]), names, size=18),
            *(
                role_mark(panel, self._small(slice(None), end), role, 8)
                for end, role in zip(self.pair, "pq", strict=True)
            ),
            panel.path([(0, BAR_FLOOR), (WIDTH, BAR_FLOOR)], FAINT),
        ]

    def cell(self, shift: int, color: str) -> Layer:
        """A shift's cell, as far as it lies within the root cell, and its bar."""
        cell, middle = self.cells[shift], self.middles[shift]
        lows = [self._small(shift, cell.low), (middle - 26, BAR_FLOOR)]
        highs = [self._small(shift, cell.high), (middle + 26, BAR_FLOOR + cell.side * self.bar_scale)]
        return (
            self.panel.boxes(np.array(lows), np.array(highs), wash(color, 0.25), color, 2)
            .linked("shift", [shift, shift])
            .raised()
        )

    def outcome(self, shift: int, side: str) -> list[Layer]:
        """The split of a shift's cell, which parts the pair, and the cell's side in words."""
        cell = self.cells[shift]
        ends = self._small(shift, cell.low + cell.side * np.array([(0.5, 0), (0, 0.5), (0.5, 1), (1, 0.5)]))
        at = (self.middles[shift], BAR_FLOOR - 16)
        return [
            self.panel.segments(ends[:2], ends[2:], STRUCTURE, 1),
            self.panel.text(at, [f"side {side}"], INK, 18 if len(self.cells) < 4 else 15),
        ]

    def bound_line(self, words: str) -> Layer:
        height = BAR_FLOOR + self.bound * self.bar_scale
        return self.panel.path([(0, height), (WIDTH, height)], BOUND, 2.5, "dash").named(words)

    def _small(self, shifts: int | slice, at: Floats) -> Floats:
        return np.asarray(self.corners[shifts] + np.clip((at - self.root.low) / self.root.side, 0, 1) * self.size)
