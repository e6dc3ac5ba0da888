"""At the ends of what floats can hold, a red check must still mean that the claim is false."""

import math
from itertools import combinations

import numpy as np
import pytest

import lso_viz
from lso_viz.data.tables import PointTable
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.scenes.catalog import all_lessons
from tests.lessons.playable import assert_playable

ON_POINTS = [lesson.name for lesson in all_lessons().values() if PointTable in lesson.takes]
REFUSE_TINY_GAPS = "quadtree", "dfs-order", "shifted-quadtrees", "orderings", "closest-pair"

_RNG = np.random.default_rng(0)
ORDINARY, STEPS = _RNG.random((8, 2)), _RNG.integers(-9, 9, (8, 2))
TINY_GAPS = {
    "1e-160 apart": np.vstack([STEPS * 1e-160, ORDINARY]),
    "1e-200 apart": np.vstack([STEPS * 1e-200, ORDINARY]),
    "5e-324 apart": np.vstack([STEPS * 5e-324, ORDINARY]),
    "5e-324 apart on a line": np.vstack([np.arange(6)[:, None] * [5e-324, 0], ORDINARY]),
    "tiny beside huge": np.vstack([ORDINARY * 1e-200, [[1e150, 0], [0, 1]]]),
}
FAR_OUT = {
    "the largest corners": np.vstack([-ORDINARY, [[-1e150, -1e150], [1e150, 1e150]]]),
    "the longest line": np.linspace(-1, 1, 7)[:, None] * [1e150, 0],
    "along the upper limit": np.column_stack([ORDINARY[:, 0] * 1e150, np.full(8, 1e150)]),
    "one axis at the limit": np.column_stack([np.full(8, -1e150), ORDINARY[:, 0]]),
    "one axis in nanoseconds": np.column_stack([np.full(8, 1.7e18), ORDINARY[:, 0]]),
    "neighboring floats": 1 + (STEPS % 6) * 2.0**-52,
}


@pytest.mark.parametrize(
    ("name", "case"),
    [(name, case) for name in ON_POINTS for case in (FAR_OUT if name in REFUSE_TINY_GAPS else FAR_OUT | TINY_GAPS)],
)
def test_extreme_points_play_and_pass_the_check(name, case):
    walkthrough = lso_viz.lesson(name, (FAR_OUT | TINY_GAPS)[case])
    assert_playable(walkthrough)
    assert walkthrough.check.passed, walkthrough.check


@pytest.mark.parametrize("case", TINY_GAPS)
def test_brute_force_measures_tiny_gaps(case):
    true = [math.dist(p, q) for p, q in combinations(TINY_GAPS[case], 2)]
    np.testing.assert_allclose(euclidean_distances(TINY_GAPS[case]), true, rtol=1e-9, atol=5e-324)


@pytest.mark.parametrize("name", ["closest-pair", "nearest-neighbor", "spanner"])
def test_the_python_runs_at_the_limit(name, capsys):
    exec(lso_viz.lesson(name, FAR_OUT["the longest line"]).code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("name", REFUSE_TINY_GAPS)
def test_gaps_whose_squares_lose_digits_are_measured(name):
    walkthrough = lso_viz.lesson(name, TINY_GAPS["1e-160 apart"])
    assert_playable(walkthrough)
    assert walkthrough.check.passed, walkthrough.check


@pytest.mark.parametrize("gap", [1e-160, 1e-200])
def test_the_closest_pair_and_a_new_point_may_be_that_close(gap):
    assert lso_viz.lesson("closest-pair", np.vstack([STEPS * gap, ORDINARY])).check.passed
    assert lso_viz.lesson("closest-pair", [[0, 0], [1, 1], [2, 0]], new=(gap, 0)).check.passed


def test_a_closest_pair_that_no_scale_can_measure_is_refused():
    with pytest.raises(lso_viz.InputError, match="too close to measure"):
        lso_viz.lesson("closest-pair", [[0, 0], [1e-200, 0], [1e150, 1]])


def test_a_query_may_lie_at_the_limit_of_both_axes():
    assert lso_viz.lesson("nearest-neighbor", ORDINARY, query=(1e150, -1e150)).check.passed
