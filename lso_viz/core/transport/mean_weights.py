"""Data-dependent weights: the mean ℓ₁ distance between a cell's points and its parent's, without listing pairs."""

import numpy as np

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.transport.grid import Nesting

_VALUES_AT_ONCE = 1 << 17


def mean_distances(points: Floats, cells: Ints) -> Floats:
    """Each point's mean distance to the points of its cell, itself included. `cells` ascends. O(dn log n)."""
    starts = np.flatnonzero(np.diff(cells, prepend=-1))
    sizes = np.diff(starts, append=len(cells))
    first, size = np.repeat(starts, sizes), np.repeat(sizes, sizes)
    last, rank = first + size - 1, np.arange(len(cells)) - first
    totals = np.zeros(len(points))
    # Complex numbers sort by their real part, then by their imaginary part: by cell, then along the axis.
    for axes in np.array_split(points.T, min(points.shape[1], 1 + points.size // _VALUES_AT_ONCE)):
        order = np.argsort(cells + 1j * axes, axis=1)
        along = np.take_along_axis(axes, order, axis=1)
        # Each cell is rescaled to [0, 1], so that a running sum over wide cells cannot drown a tight one.
        along -= along[:, first]
        span = along[:, last]
        np.divide(along, span, out=along, where=span > 0)
        running = along.cumsum(axis=1)
        to_lower = (rank + 1) * along - (running - running[:, first])
        to_higher = (running[:, last] - running) - (size - rank - 1) * along
        totals += np.bincount(order.ravel(), ((to_lower + to_higher) * span).ravel(), len(points))
    return np.asarray(totals / size)


def mean_weights(points: Floats, nesting: Nesting, depth: int) -> list[tuple[Ints, Floats]]:
    """For each level from 0 to `depth`, then for the points themselves: a row from each node, and the weight of
    the edge up from it. The root's parent holds the same points as the root."""
    along = points[nesting.order]
    cells = nesting.cells(0)
    sizes = np.bincount(cells)[cells]
    means = mean_distances(along, cells)
    edges = []
    for level in [*range(depth + 1), nesting.resolution + 1]:
        cells = nesting.cells(level)
        counts = np.bincount(cells)
        # `means` still refers to the parents, so averaging it over a child gives the mean over child × parent.
        edges.append((nesting.order[counts.cumsum() - counts], np.bincount(cells, means) / counts))
        has_split, sizes = counts[cells] != sizes, counts[cells]
        means[sizes == 1] = 0
        if (stale := has_split & (sizes > 1)).any():
            means[stale] = mean_distances(along[stale], cells[stale])
    return edges
