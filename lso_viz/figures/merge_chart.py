"""A dendrogram above its barcode, on one axis of distance. Each bar ends straight below its merge."""

from collections.abc import Sequence

import numpy as np

from lso_viz.core.inputs import Floats, Ints
from lso_viz.figures.chart import axis
from lso_viz.figures.palette import CHANGE, FAINT, INK, RESULT, STRUCTURE
from lso_viz.figures.panel import STAGE_HEIGHT, Layer, Panel, as_plain_text
from lso_viz.figures.plane import LETTER_WIDTH, shorten

MOST_LEAVES, MOST_NAMED_LEAVES = 40, 16
# The panel's height runs from 0 to 1. These are the top and bottom of its two parts.
TREE, BARS = (1.0, 0.46), (0.38, 0.0)


class MergeChart:
    """Drawn from a linkage matrix. With too many points, the leaves are the clusters of a late stage.

    Marks are linked as kind "merge", by the linkage's row.
    """

    def __init__(self, linkage: Floats, names: Sequence[str], unit: str, width: int) -> None:
        self.count = count = len(linkage) + 1
        self.first = max(count - MOST_LEAVES, 0)  # the first merge that is drawn
        self.children, self.heights = linkage[:, :2].astype(np.int64), linkage[:, 2]
        self.leaves = self._leaves_under(2 * count - 2)
        self.born, self.dies = np.zeros(2 * count - 1), np.full(2 * count - 1, count - 1)
        self.born[count + self.first :] = self.heights[self.first :]
        self.dies[self.children] = np.arange(count - 1)[:, None]
        self.y = np.zeros(2 * count - 1)
        self.y[self.leaves] = _rows(TREE, len(self.leaves))
        for merge in range(self.first, count - 1):
            self.y[count + merge] = self.y[self.children[merge]].mean()
        self.end = 1.15 * float(self.heights.max(initial=0)) or 1.0

        named = self.leaves if len(self.leaves) <= MOST_NAMED_LEAVES else []
        labels = [shorten(names[leaf], 9) for leaf in named]
        ticks = {"tickvals": self.y[named].tolist(), "ticktext": list(map(as_plain_text, labels))}
        y_axis = axis("", showgrid=False, ticklabelstandoff=8, **ticks)
        x_axis = axis(f"merge distance in {unit}" if unit else "merge distance", nticks=6)
        left = round(18 + LETTER_WIDTH * 15 * max(map(len, labels), default=0))
        title = f"Dendrogram: its last {MOST_LEAVES} clusters" if self.first else "Dendrogram"
        self.panel = Panel(title, width, STAGE_HEIGHT, (0, self.end), (0, 1), (left, 16, 4, 52), x_axis, y_axis)
        self.thickness = float(np.clip(100 / len(self.leaves), 2, 12))

    def _leaves_under(self, cluster: int) -> list[int]:
        if cluster < self.count + self.first:
            return [cluster]
        return [leaf for child in self.children[cluster - self.count].tolist() for leaf in self._leaves_under(child)]

    def frame(self) -> list[Layer]:
        title = f"Barcode: its {MOST_LEAVES} longest bars" if self.first else "Barcode"
        points = [leaf for leaf in self.leaves if leaf < self.count]
        at = np.column_stack([np.zeros(len(points)), self.y[points]])
        return [
            self.panel.text([self.end / 2, (TREE[1] + BARS[0]) / 2 - 0.01], [title], INK, 16, bold=True, halo=True),
            self.panel.segments([(0, TREE[0]), (0, BARS[0])], [(0, TREE[1]), (0, BARS[1])], FAINT),
            self.panel.dots(at, INK, min(self.thickness + 2, 9), edge_width=0).linked("point", points),
        ]

    def grown(self, merges: int, distance: float) -> list[Layer]:
        """The dendrogram and the bars, with `merges` done and all else grown as far as `distance`."""
        done = np.arange(self.first, merges)
        nodes = np.append(self.leaves, self.count + done).astype(np.int64)
        stops = np.minimum(np.append(self.heights, np.inf)[self.dies[nodes]], distance)
        starts, ends = np.column_stack([self.born[nodes], self.y[nodes]]), np.column_stack([stops, self.y[nodes]])
        width = 2.2 if len(self.leaves) <= MOST_NAMED_LEAVES else 1.4
        alive = np.arange(max(merges, self.first), self.count)
        return [
            self.panel.segments(starts, ends, INK, width),
            self.joins(done, INK, width).linked("merge", done),
            self.bars(done, RESULT).linked("merge", done),
            self.bars(alive, STRUCTURE, distance).linked("merge", alive).named("still growing"),
        ]

    def joins(self, merges: Ints, color: str, width: float) -> Layer:
        ends = (np.column_stack([self.heights[merges], self.y[child]]) for child in self.children[merges].T)
        return self.panel.segments(next(ends), next(ends), color, width)

    def numbers(self, merges: Ints) -> Layer:
        """The clusters that some merges made, numbered on from the points, which count from 1."""
        at = np.column_stack([self.heights[merges], self.y[self.count + merges]])
        return self.panel.text(at, [f"\u2009{self.count + m + 1}" for m in merges], INK, 15, "top right", halo=True)

    def bars(self, merges: Ints, color: str, distance: float = np.inf) -> Layer:
        """Bar `t` ends with merge `t`, and the last bar never does."""
        deaths = np.minimum(np.append(self.heights, self.end)[merges], distance)
        y = _rows(BARS, len(self.leaves))[merges - self.first]
        return self.panel.segments(np.column_stack([0 * y, y]), np.column_stack([deaths, y]), color, self.thickness)

    def highlight(self, merges: Ints, color: str = CHANGE) -> list[Layer]:
        drawn = merges[merges >= self.first]
        return [self.joins(drawn, color, 4.5).raised(2), self.bars(drawn, color).raised(2)]

    def line_at(self, distance: float, color: str) -> Layer:
        starts, ends = ([(distance, part[end]) for part in (TREE, BARS)] for end in (0, 1))
        return self.panel.segments(starts, ends, color, 2, "dot").raised()

    def forever(self) -> Layer:
        """An arrowhead on the bar that never ends."""
        at = self.end, _rows(BARS, len(self.leaves))[-1]
        return self.panel.dots(at, STRUCTURE, self.thickness + 9, "triangle-right", edge_width=0)


def _rows(part: tuple[float, float], count: int) -> Floats:
    top, bottom = part
    return top + (bottom - top) * (np.arange(count) + 0.5) / count
