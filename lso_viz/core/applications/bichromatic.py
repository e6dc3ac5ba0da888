"""The approximate red-blue closest pair: the shortest edge of the orderings' graph that joins the two colors."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.graphs import (
    MOST_CHILDREN_TAKEN_LITERALLY,
    Batches,
    edge_batches,
    sibling_edges,
    successors,
)
from lso_viz.core.applications.packed_order import MOST_ORDERED_DIMENSIONS, PackedZOrder
from lso_viz.core.applications.pairs import Pair, shortest, stacked
from lso_viz.core.applications.promises import Accuracy, pair_locality
from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Flags, Floats, Ints, as_points
from lso_viz.core.orderings import OrderingFamily

FEWEST_TO_NARROW = 100
# Per dimension, in multiples of the best distance so far. Wider cells mix more colors; narrower ones have more wall.
CELL_WIDTH = 4
# Each round moves the walls, so that the points kept for being near one can go in the next.
WIDENING = 1.13


def bichromatic_pair(
    red: ArrayLike,
    blue: ArrayLike,
    eps: float | None = None,
    grid: int | None = None,
    bounds: ArrayLike | Cube | None = None,
) -> Pair:
    """Row `i` of `red` and row `j` of `blue`. With `eps`, they are within `1 + eps` of the closest such pair.

    >>> bichromatic_pair([[0, 0], [1, 0]], [[9, 9], [4, 4]], eps=0.25)
    Pair(i=1, j=1, distance=5.0)
    """
    reds = as_points(red, "red")
    points = stacked(reds, as_points(blue, "blue"))
    is_red, accuracy = np.arange(len(points)) < len(reds), Accuracy.of(eps, grid)
    family = OrderingFamily(points, grid=accuracy.grid_in(points.shape[1], pair_locality), bounds=bounds)
    rows = _near_the_other_color(points, is_red)
    i, j, distance = _shortest_mixed_edge(_restricted(family, rows), is_red[rows])
    i, j = rows[[i, j]].tolist()
    # Leaving points out can only make more pairs consecutive. So if this one is consecutive anyway, it is the answer.
    if len(rows) < len(points) and family.children <= MOST_CHILDREN_TAKEN_LITERALLY and _is_parted(family, i, j):
        i, j, distance = _shortest_mixed_edge(family, is_red)
    return Pair(i, j - len(reds), distance)


def _near_the_other_color(points: Floats, is_red: Flags) -> Ints:
    """Rows that include every red-blue pair up to some distance that one of them has."""
    rows, delta, widening = np.arange(len(points)), math.inf, 1.0
    while len(rows) >= FEWEST_TO_NARROW and points.shape[1] <= MOST_ORDERED_DIMENSIONS:
        order, colors = PackedZOrder(points.take(rows, axis=0), widening), is_red[rows]
        delta = min(delta, order.close_mixed_pair(colors).distance)
        suspects = order.suspects(delta, CELL_WIDTH * points.shape[1], colors)
        if 4 * len(suspects) > 3 * len(rows):
            break
        rows, widening = rows[suspects], widening * WIDENING
    return rows


def _restricted(family: OrderingFamily, rows: Ints) -> OrderingFamily:
    """The same orderings, of some of the points."""
    if len(rows) == len(family.points):
        return family
    return OrderingFamily(family.points[rows], grid=family.grid, bounds=family.root)


def _is_parted(family: OrderingFamily, i: int, j: int) -> bool:
    """Whether a point comes between two rows in their witness ordering. Only one in their common cell could."""
    witness = family.explain(i, j)
    cells = family.shifted.coordinates(witness.ordering.shift) >> witness.side_bits
    inside = np.flatnonzero((cells == cells[i]).all(axis=1))
    order = inside[_restricted(family, inside).order(family.number(witness.ordering))]
    return bool(np.ptp(np.flatnonzero((order == i) | (order == j))) > 1)


def _shortest_mixed_edge(family: OrderingFamily, is_red: Flags) -> Pair:
    points, shifted = family.points, family.shifted

    def mixed(batches: Batches) -> Batches:
        for i, j in batches:
            differ = is_red[i] != is_red[j]
            yield i[differ], j[differ]

    if family.children <= MOST_CHILDREN_TAKEN_LITERALLY:
        return shortest(points, mixed(edge_batches(family)))
    # The proof's cell has a side of at most 2m times the answer, so a first guess rules out all wider cells.
    guess = shortest(points, mixed(successors(shifted.order(shift)) for shift in range(shifted.count)))
    widest = shifted.bits + math.frexp(2 * shifted.count * guess.distance)[1] - math.frexp(family.root.side)[1] + 1
    return shortest(points, mixed(sibling_edges(family, 0, widest)), guess) if guess.distance else guess
