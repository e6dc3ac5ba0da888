"""Places in the plane for things that have only distances."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.csgraph import breadth_first_order
from scipy.spatial.distance import squareform

from lso_viz.core.inputs import Floats, Ints

MOST_LANDMARKS = 200
# How much worse it is to draw a pair too near than to draw it at the wrong distance.
CROWDING = 200


def scaled_placement(matrix: Floats) -> Floats:
    """Classical multidimensional scaling: exact if the distances come from a plane, else a rough likeness."""
    scale = matrix.max() or 1.0
    landmarks = np.arange(0, len(matrix), -(-len(matrix) // MOST_LANDMARKS))
    products = -((matrix[:, landmarks] / scale) ** 2) / 2
    products -= products[landmarks].mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    spreads, directions = np.linalg.eigh(products[landmarks])
    wide = np.flatnonzero(spreads > 1e-12)[:-3:-1]
    directions = directions[:, wide] * np.where(directions[0, wide] > 0, -1, 1)
    return np.pad(products @ directions / np.sqrt(spreads[wide]) * scale, ((0, 0), (0, 2 - len(wide))))


def tree_placement(matrix: Floats, edges: Ints, least: Floats) -> Floats:
    """A likeness in which the spanning tree's `edges` have their exact lengths.

    The edges turn so as to fit the other distances, and above all to keep each pair its `least` distance apart
    (condensed), which may not be possible.
    """
    count, scale = len(matrix), matrix.max() or 1.0
    joined = np.zeros((count, count))
    joined[tuple(edges.T)] = 1
    order, parents = breadth_first_order(joined, 0, directed=False)
    on_path = np.eye(count)  # on_path[i, j]: the edge above j leads to i
    for node in order[1:]:
        on_path[node] += on_path[parents[node]]
    parents[0] = 0
    steps, wanted = matrix[np.arange(count), parents] / scale, matrix / scale
    floor = np.minimum(1.15 * squareform(least) / scale, wanted)

    def places(angles: Floats) -> np.ndarray:
        return np.asarray(on_path @ (steps * np.exp(1j * angles)))

    def strain(angles: Floats) -> tuple[float, Floats]:
        at = places(angles)
        offsets = at[:, None] - at
        drawn = np.abs(offsets)
        misfit, crowding = drawn - wanted, np.minimum(drawn - floor, 0)
        pull = ((misfit + CROWDING * crowding) * offsets / np.maximum(drawn, 1e-12)).sum(axis=1) @ on_path
        return (misfit**2 + CROWDING * crowding**2).sum() / 4, (pull * np.exp(-1j * angles)).imag * steps

    rough = scaled_placement(matrix) @ np.array([1, 1j])
    # The small uneven turns part edges that the rough placement lays on each other.
    start = np.angle(rough - rough[parents]) + 0.1 * np.sin(np.arange(count))
    best = places(minimize(strain, start, jac=True, method="L-BFGS-B", options={"maxiter": 100}).x) * scale
    return np.column_stack([best.real, best.imag])
