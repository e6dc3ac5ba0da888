"""The distances of all pairs, quickly in any dimension, and by code that the searches do not share."""

import numpy as np

from lso_viz.core.distances import SHORT, distances
from lso_viz.core.inputs import Floats

_BLOCK = 32


def euclidean_distances(points: Floats) -> Floats:
    """In the order of `np.triu_indices`, to about 11 digits."""
    may_underflow = ((points != 0) & (np.abs(points) < 2**53 * SHORT)).any()
    centered = points - np.median(points[:: 1 + len(points) // 16], axis=0)
    squares = np.einsum("ij,ij->i", centered, centered)
    found: list[Floats] = []
    for start in range(0, len(points), _BLOCK):
        rows = slice(start, start + _BLOCK)
        sums = squares[rows, None] + squares[start:]
        table = sums - 2 * centered[rows] @ centered[start:].T
        # One product gives |x|² + |y|² - 2 x·y in any dimension. Where most digits cancel, subtract first instead.
        np.fill_diagonal(table, np.inf)  # A point and itself are no pair.
        unsure = np.flatnonzero((table <= 1e-3 * sums).any(axis=0))
        table = np.sqrt(table.clip(0))
        if len(unsure):
            table[:, unsure] = distances(points[rows], points[start + unsure])
        if may_underflow:  # `hypot` is slow, but squares nothing.
            for point, row in zip(points[rows], table, strict=True):
                row[row < SHORT] = np.hypot.reduce(points[start:][row < SHORT] - point, axis=1, initial=0)
        found += [row[at + 1 :] for at, row in enumerate(table)]
    return np.concatenate(found)
