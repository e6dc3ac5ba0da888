"""What is built or asked a batch at a time, and what keeps a red-blue deletion cheap."""

from bisect import bisect_left
from collections import Counter
from math import dist

import numpy as np
import pytest

from lso_viz import DynamicBichromaticPair, DynamicClosestPair, NeighborIndex
from lso_viz.core.applications import leads, sorted_keys
from lso_viz.core.applications.sorted_keys import SortedKeys, spell
from lso_viz.core.applications.z_orders import MaintainedZOrders

ROUNDING = 1 + 1e-12
KINDS = ["uniform", "lattice", "mixed scales"]


def some_points(kind, count, dimension):
    rng = np.random.default_rng(dimension)
    points = {
        "uniform": rng.random((count, dimension)),
        "lattice": rng.integers(-4, 5, (count, dimension)) * 0.1,
        "mixed scales": rng.normal(size=(count, dimension)) * 10.0 ** rng.integers(-9, 24, (count, 1)),
    }[kind]
    points[1] = points[-1]
    return points


def all_distances(here, there):
    return np.array([[dist(p, q) for q in there.tolist()] for p in here.tolist()])


def test_sorted_keys_and_their_counts_follow_a_counter(monkeypatch):
    monkeypatch.setattr(sorted_keys, "BLOCK_KEYS", 2)
    counts = Counter(range(0, 20 << 16, 2 << 16))
    keys = SortedKeys(spell(np.array(list(counts))[::-1] + 1, 9), count_bytes=1)
    rng = np.random.default_rng(0)
    for key in (rng.integers(20, size=600) << 16).tolist():
        change = int(rng.choice([1, -counts[key], -counts[key]]))
        keys.tally(key, change)
        counts[key] += change
        expected = sorted(key + count for key, count in counts.items() if count)
        below, above = map(list, keys.around(key))
        assert (below[::-1] + above, len(below)) == (expected, bisect_left(expected, key))
        assert keys.beside(key) == ([*below, -1][0], [*above, -1][0])


@pytest.mark.parametrize("options", [{"eps": 0.1}, {"grid": 2}])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_a_batch_of_queries_gets_the_answers_of_single_ones(dimension, kind, options):
    points, queries = np.split(some_points(kind, 80, dimension), [60])
    queries[0] = 50 * np.abs(points).max()
    index = NeighborIndex(points, **options)
    index.query(queries)
    index.delete(0)
    found, ids = index.query(queries)
    exact = all_distances(queries, points)
    assert 0 not in ids
    assert np.allclose(found, exact[np.arange(20), ids], rtol=1e-12, atol=0)
    assert np.allclose(found, [index.query(query)[0] for query in queries], rtol=1e-12, atol=0)
    assert (found <= (1 + options.get("eps", np.inf)) * (exact[:, 1:].min(axis=1) * ROUNDING + 1e-300)).all()


def test_a_batch_tells_a_query_from_a_point_in_its_finest_cell():
    index = NeighborIndex([[0], [1], [1e-13]], eps=0.1, bounds=(0, 1))
    bits = index.orders.frame.bits
    assert index.query(np.full((20, 1), 1e-30))[1].tolist() == [0] * 20
    assert index.orders.frame.bits > bits


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_batch_of_windows_is_the_single_ones(dimension, kind):
    orders = DynamicClosestPair(some_points(kind, 30, dimension)).orders
    for reach in 2, 20:
        for id, (seen, radius) in enumerate(zip(*orders.windows(np.arange(30), reach), strict=True)):
            expected, expected_radius = orders.window(id, reach)
            assert (set(seen.tolist()) - {id}, radius) == (set(expected), expected_radius)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_chained_searches_keep_the_promise(dimension, kind, monkeypatch):
    monkeypatch.setattr(leads, "MOST_SINGLE_SEARCHES", 0)
    points = some_points(kind, 40, dimension)
    closest, exact = DynamicBichromaticPair(points[:20], points[20:], eps=0.01), all_distances(points, points)
    left = [list(range(20)), list(range(20, 40))]
    for color in [0, 1, 1, 0] * 9:
        assert closest.pair.distance == exact[closest.pair[:2]] <= 1.01 * exact[np.ix_(*left)].min()
        left[color].remove(closest.pair[color])
        closest.delete(closest.pair[color])


def test_deleting_everyones_partner_again_and_again_takes_few_queries(monkeypatch):
    red = np.random.default_rng(0).random((150, 2)) * 1e-6
    blue = np.column_stack([np.arange(1.0, 161), np.zeros(160)])
    closest, query, queries = DynamicBichromaticPair(red, blue, eps=0.25), MaintainedZOrders.query, []
    monkeypatch.setattr(MaintainedZOrders, "query", lambda *call: queries.append(call) or query(*call))
    for nearest in range(1, 61):
        assert nearest - 1e-5 <= closest.pair.distance <= 1.25 * nearest
        closest.delete(149 + nearest)
    assert len(queries) < 60 * 150 / 6
