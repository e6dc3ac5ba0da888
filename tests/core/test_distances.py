import numpy as np
import pytest
from scipy.spatial.distance import cdist

from lso_viz.core.distances import distances, nearest_others
from lso_viz.core.inputs import as_points


@pytest.mark.parametrize(("order", "metric"), [(1, "cityblock"), (2, "euclidean")])
@pytest.mark.parametrize(("n", "m", "d"), [(1, 1, 1), (0, 4, 2), (4, 0, 2), (300, 400, 3)])
def test_distances_agree_with_scipy(order, metric, n, m, d):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(n, d)), rng.normal(size=(m, d))
    np.testing.assert_allclose(distances(a, b, order), cdist(a, b, metric))


def test_the_nearest_other_is_the_first_among_ties_and_never_the_point_itself():
    points = np.random.default_rng(0).integers(0, 20, (500, 2)).astype(float)
    table = cdist(points, points) + np.diag([np.inf] * len(points))
    rows, gaps = nearest_others(points)
    np.testing.assert_array_equal(rows, table.argmin(axis=1))
    np.testing.assert_allclose(gaps, table.min(axis=1))


def test_checked_points_lie_row_by_row():
    """Otherwise NumPy copies them all for each `take`, which makes loops over rows quadratic."""
    by_columns = np.arange(12.0).reshape(3, 4).T
    assert as_points(by_columns).flags.c_contiguous
    assert as_points(by_columns).tolist() == by_columns.tolist()
