import tracemalloc
from itertools import combinations, product
from math import dist, inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from scipy.spatial import KDTree

from lso_viz import DynamicBichromaticPair, DynamicClosestPair, InputError, NeighborIndex, OrderingFamily
from lso_viz import bichromatic_pair as static_pair
from lso_viz.core.applications import maintained
from lso_viz.core.applications.z_orders import MaintainedZOrders
from tests.point_sets import EDGES, unit_points

ROUNDING = 1 + 1e-12
NUMBERS = st.one_of(st.sampled_from(EDGES), st.floats(-2, 2), st.floats(-1e30, 1e30), st.integers(0, 3).map(float))
SPOTS = st.tuples(NUMBERS, NUMBERS, NUMBERS)
# In one dimension the largest eps keeps the family whole; the rest are read off the Z-orders.
EPS = st.sampled_from([0.1, 0.5, 2])


class Machine(RuleBasedStateMachine):
    """Drives a structure beside a plain dict of its points."""

    @initialize(dimension=st.integers(1, 3), spots=st.lists(SPOTS, max_size=6), eps=EPS)
    def start(self, dimension, spots, eps):
        self.dimension, self.eps = dimension, eps
        self.points = {id: spot[:dimension] for id, spot in enumerate(spots)}
        self.used = set(self.points)
        self.structure = self.create(list(self.points.values()))

    def put(self, point, is_red):
        return self.structure.insert(point)

    @rule(spot=SPOTS, is_red=st.booleans())
    def insert(self, spot, is_red):
        id = self.put(spot[: self.dimension], is_red)
        assert id not in self.used
        self.used.add(id)
        self.points[id] = spot[: self.dimension]

    @precondition(lambda self: self.points)
    @rule(data=st.data(), nudge=st.sampled_from([0, 1e-15, 1e-3]), is_red=st.booleans())
    def insert_beside_another(self, data, nudge, is_red):
        self.insert(tuple(x + nudge for x in self.points[data.draw(st.sampled_from(list(self.points)))]), is_red)

    @precondition(lambda self: self.points)
    @rule(data=st.data())
    def delete(self, data):
        self.structure.delete(id := data.draw(st.sampled_from(list(self.points))))
        del self.points[id]
        with pytest.raises(InputError, match="no point with id"):
            self.structure.delete(id)

    def assert_within(self, factor, pairs):
        best, pair = min((dist(self.points[i], self.points[j]) for i, j in pairs), default=None), self.structure.pair
        assert len(self.structure) == len(self.points)
        assert (pair is None) == (best is None)
        if pair:
            assert pair[:2] in pairs
            assert pair.distance == dist(self.points[pair.i], self.points[pair.j]) <= factor * best


class ClosestMachine(Machine):
    def create(self, points):
        return DynamicClosestPair(points)

    @invariant()
    def is_exact(self):
        self.assert_within(1, list(combinations(self.points, 2)))


class RedBlueMachine(Machine):
    def create(self, points):
        self.red = set(range(len(points) // 2))
        return DynamicBichromaticPair(points[: len(self.red)], points[len(self.red) :], eps=self.eps)

    def put(self, point, is_red):
        id = self.structure.insert(point, "red" if is_red else "blue")
        self.red |= {id} if is_red else set()
        return id

    @invariant()
    def keeps_its_promise(self):
        self.assert_within(1 + self.eps, list(product(self.points.keys() & self.red, self.points.keys() - self.red)))


class IndexMachine(Machine):
    def create(self, points):
        return NeighborIndex(points, eps=self.eps)

    @rule(spot=SPOTS)
    def query(self, spot):
        query = spot[: self.dimension]
        distance, id = self.structure.query(query)
        assert distance == (dist(query, self.points[id]) if self.points else inf)
        assert distance <= (1 + self.eps) * min((dist(query, p) for p in self.points.values()), default=inf)


TestClosest, TestRedBlue, TestIndex = ClosestMachine.TestCase, RedBlueMachine.TestCase, IndexMachine.TestCase
TestClosest.settings = TestRedBlue.settings = TestIndex.settings = settings(max_examples=15, stateful_step_count=25)


@settings(max_examples=20)
@given(unit_points(dimensions=(1, 2, 3, 9), least=20, most=50))
def test_deleting_the_closest_pair_down_to_nothing_stays_exact(points):
    closest, left = DynamicClosestPair(points), dict(enumerate(points.tolist()))
    while len(left) > 1:
        assert closest.pair.distance == min(dist(p, q) for p, q in combinations(left.values(), 2))
        del left[closest.pair.i]
        closest.delete(closest.pair.i)
    assert closest.pair is None


@given(unit_points(least=30, most=120), st.sampled_from([0.01, 0.25, 3]))
def test_neighbors_keep_their_promise(points, eps):
    distances, ids = NeighborIndex(points[15:], eps=eps).query(points[:15])
    assert np.allclose(distances, np.linalg.norm(points[15:][ids] - points[:15], axis=1), atol=0)
    assert (distances <= (1 + eps) * KDTree(points[15:]).query(points[:15])[0] * ROUNDING).all()


@pytest.mark.parametrize(("dimension", "grid"), [(1, 16), (2, 2), (2, 4), (2, 8), (3, 2)])
def test_updated_orderings_and_their_pair_are_the_static_ones(dimension, grid):
    points = np.random.default_rng(grid).random((40, dimension))
    closest = DynamicBichromaticPair(points[:20], points[20:30], grid=grid, bounds=(0, 1))
    for point in points[30:]:
        closest.insert(point, "blue")
    family = OrderingFamily(points, grid=grid, bounds=(0, 1))
    assert [closest.orders.order(k) for k in range(family.size)] == np.vstack(list(family.all_orders())).tolist()
    for gone in range(1, 20):
        closest.delete(gone - 1)
        expected = static_pair(points[gone:20], points[20:], grid=grid, bounds=(0, 1))
        assert closest.pair == (expected.i + gone, expected.j + 20, pytest.approx(expected.distance))


def test_points_that_run_away_cause_few_sorts():
    index = NeighborIndex([[0, 0], [1, 1]], eps=1)
    for power in range(1, 490, 3):
        index.insert([2.0**power, 0])
        index.insert([2.0**-power, 0])
    assert index.orders.sorts < 20
    assert index.query([2.0**-400, 0])[0] == 0


@pytest.mark.parametrize("shape", ["circle", "duplicates"])
def test_an_update_looks_at_few_points_even_where_many_are_equally_near(shape, monkeypatch):
    turns = np.exp(2j * np.pi * np.arange(1000) / 1000) * (shape == "circle")
    closest, window, reaches = DynamicClosestPair(np.c_[turns.real, turns.imag]), MaintainedZOrders.window, []
    monkeypatch.setattr(MaintainedZOrders, "window", lambda *call: reaches.append(call[2]) or window(*call))
    for _ in range(20):
        closest.delete(closest.insert([0, 0]))
        closest.delete(closest.pair.i)
    assert sum(reaches) < 500


@pytest.mark.parametrize(
    "create",
    [
        DynamicClosestPair,
        lambda points: NeighborIndex(points, grid=2),
        lambda points: DynamicBichromaticPair(points[:10], points[10:], grid=2),
    ],
)
def test_memory_stays_level(create):
    rng = np.random.default_rng(0)
    structure, held = create(rng.random((20, 2))), []
    color = ["red"] * isinstance(structure, DynamicBichromaticPair)
    tracemalloc.start()
    for _ in range(3):
        for point in rng.random((120, 2)):
            structure.delete(structure.insert(point, *color))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[2] - held[1] < 120 * 40


def test_a_refused_update_changes_nothing(monkeypatch):
    closest = DynamicBichromaticPair([[0, 0]], [[3, 4]], grid=2)
    monkeypatch.setattr(maintained, "MOST_KEYS", 12)
    for point, color, cause in [
        ([1, 2, 3], "red", "2 coordinates"),
        ([1, np.nan], "red", "finite"),
        ([1, 1], "green", "color"),
        ([1, 1], "red", "18 keys.*grid="),
    ]:
        with pytest.raises(InputError, match=cause):
            closest.insert(point, color)
    assert (len(closest), closest.pair) == (2, (0, 1, 5))
