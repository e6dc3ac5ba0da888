"""On many points, the sort of machine integers gives the very orders that whole keys give."""

import numpy as np
import pytest

from lso_viz import OrderingFamily, ShiftedQuadtrees, dfs_order
from lso_viz.core import orderings, quadtree, shifts
from lso_viz.fast.traversal import FEWEST_POINTS

COUNT = 3 * FEWEST_POINTS
KINDS = {
    "even": lambda even, rng: even,
    "duplicates": lambda even, rng: np.floor(4 * even),
    "all equal": lambda even, rng: 0 * even,
    "tight clumps": lambda even, rng: even[rng.integers(5, size=COUNT)] + 1e-11 * even[rng.integers(COUNT, size=COUNT)],
    "one outlier": lambda even, rng: np.vstack([even, 1e9 + even[:1]]),
    "past 64 bits": lambda even, rng: even * 10.0 ** rng.integers(-40, 1, (COUNT, 1)),
}


def points_of(kind, dimension):
    rng = np.random.default_rng(dimension)
    return KINDS[kind](rng.random((COUNT, dimension)), rng)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dimension", [1, 2, 3, 5, 8, 9])
def test_the_depth_first_order_is_that_of_the_keys(kind, dimension):
    points = points_of(kind, dimension)
    for visits in None, np.random.default_rng(0).permutation(2**dimension):
        assert dfs_order(points, child_order=visits).tolist() == quadtree.dfs_order(points, child_order=visits).tolist()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("dimension", "grid"), [(1, 8), (1, 16), (2, 2), (2, 4), (3, 2)])
def test_the_orderings_of_a_coarse_grid_are_those_of_the_keys(kind, dimension, grid):
    points = points_of(kind, dimension)
    by_keys = np.vstack(list(orderings.OrderingFamily(points, grid=grid).all_orders()))
    assert np.array_equal(np.vstack(list(OrderingFamily(points, grid=grid).all_orders())), by_keys)


@pytest.mark.parametrize("kind", KINDS)
def test_the_shifted_orders_are_those_of_the_keys(kind):
    points = points_of(kind, 2)
    assert np.array_equal(ShiftedQuadtrees(points).candidates(), shifts.ShiftedQuadtrees(points).candidates())
