"""Small square images, such as handwritten digits. Any number of them takes the same few layers."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.inputs import Floats
from lso_viz.figures.palette import FAINT, INK, PAPER, wash
from lso_viz.figures.panel import Layer, Panel

SHADES = 3


def images(
    panel: Panel, pixels: ArrayLike, centers: ArrayLike, side: float, color: str = INK, full: float = 16
) -> list[Layer]:
    """One image at each center, `side` stage pixels wide, in `SHADES` layers.

    A row of `pixels` is a square image, top row first, with ink from 0 to `full`. Each layer washes over all
    the pixels that reach its threshold, so darker pixels get more coats.
    """
    at = np.reshape(centers, (-1, 2))
    if not len(at):
        return []
    across = math.isqrt(np.size(pixels) // len(at))
    ink = np.pad(np.reshape(pixels, (len(at), across, across)) / full, ((0, 0), (0, 0), (1, 1)))
    pixel = _extent(panel, side) / across * (1, -1)
    layers = []
    for coat in range(SHADES):
        # A run of inked pixels in a row is one box.
        edges = np.diff((ink >= (coat + 0.5) / SHADES).astype(np.int8), axis=2)
        (image, row, start), stop = np.nonzero(edges == 1), np.nonzero(edges == -1)[2]
        lows, highs = (
            at[image] + (np.column_stack(corner) - across / 2) * pixel for corner in ((start, row + 1), (stop, row))
        )
        # After coat k, a share (k + 1) / SHADES of the background is covered.
        layers.append(panel.boxes(lows, highs, wash(color, 1 / (SHADES - coat)), color, 0).raised(16))
    return layers


def image_frames(
    panel: Panel, centers: ArrayLike, side: float, color: str = FAINT, width: float = 1.5, dash: str = "solid"
) -> Layer:
    """A blank card under each image. Link this layer to make the images something to point at."""
    at, half = np.reshape(centers, (-1, 2)), _extent(panel, side + 2 + width) / 2
    return panel.boxes(at - half, at + half, PAPER, color, width, dash).raised(14)


def _extent(panel: Panel, side: float) -> Floats:
    """`side` stage pixels, in data units along each axis."""
    return np.asarray(side * np.diff([panel.x_range, panel.y_range]).ravel() / panel.plot_area[2:])
