"""Two sets of points, and the links of a matching between them."""

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats
from lso_viz.figures.palette import FIRST, SECOND
from lso_viz.figures.panel import Layer, Panel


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
