from itertools import combinations, pairwise
from math import dist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import csgraph_from_dense, minimum_spanning_tree, shortest_path
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lso_viz import InputError, OrderingFamily, approximate_mst, bichromatic_pair, closest_pair, spanner
from lso_viz.core import adjacency
from lso_viz.core.applications import bichromatic, closest, promises
from lso_viz.core.applications.pairs import NO_PAIR
from lso_viz.core.orderings import proven_eps
from tests.point_sets import AWKWARD, unit_points

ROUNDING = 1 + 1e-12


def assert_closest(points, expected):
    i, j, distance = closest_pair(points)
    assert i < j
    assert distance == pytest.approx(expected, rel=1e-12, abs=0)
    assert dist(points[i], points[j]) == pytest.approx(expected, rel=1e-12, abs=0)


def brute_force(points):
    return min(dist(p, q) for p, q in combinations(points.tolist(), 2))


def stretch(points, edges, removed=()):
    straight, direct = cdist(points, points), np.full((len(points),) * 2, np.inf)
    direct[tuple(edges.T)] = straight[tuple(edges.T)]
    alive = np.ix_(*[np.setdiff1d(np.arange(len(points)), removed)] * 2)
    paths = shortest_path(csgraph_from_dense(direct[alive], null_value=np.inf), directed=False)
    assert (paths[straight[alive] == 0] == 0).all()
    return (paths / np.where(straight[alive] > 0, straight[alive], 1)).max()


@settings(max_examples=25)
@given(unit_points(least=1, most=60), st.integers(1, 4))
def test_adjacent_pairs_are_those_of_sorting_every_ordering(points, bits):
    family = OrderingFamily(points, grid=2 ** min(bits, 6 // points.shape[1]))
    expected = {tuple(sorted(pair)) for orders in family.all_orders() for o in orders.tolist() for pair in pairwise(o)}
    assert list(map(tuple, family.adjacent_pairs().tolist())) == sorted(expected)


@pytest.mark.parametrize(("dimension", "grid"), [(1, 8), (2, 2), (2, 4), (3, 2)])
def test_sorting_each_path_and_joining_arcs_find_the_same_pairs(dimension, grid, monkeypatch):
    family = OrderingFamily(np.random.default_rng(grid).normal(size=(200, dimension)).round(1), grid=grid)
    by_sorting = family.adjacent_pairs()
    monkeypatch.setattr(adjacency, "MOST_CHILDREN_SORTED", 0)
    assert np.array_equal(family.adjacent_pairs(), by_sorting)


def test_adjacent_pairs_of_more_points_than_a_table_of_pairs_takes():
    family = OrderingFamily(np.random.default_rng(0).normal(size=(6000, 2)).round(2), grid=2)
    pairs = [np.column_stack([order[:-1], order[1:]]) for order in map(family.order, range(family.size))]
    assert np.array_equal(family.adjacent_pairs(), np.unique(np.sort(np.vstack(pairs)), axis=0))


@settings(max_examples=150)
@given(unit_points(dimensions=(1, 2, 3, 5, 10, 11, 40), most=40), st.sampled_from([1, 1e-200, 1e140]))
def test_the_closest_pair_is_exact(points, scale):
    assert_closest(points * scale, brute_force(points * scale))


@pytest.mark.parametrize("name", [name for name in AWKWARD if name != "one point"])
def test_the_closest_pair_of_awkward_points_is_exact(name):
    assert_closest(AWKWARD[name].astype(float), brute_force(AWKWARD[name]))


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("wall", [1 / 2, 1 / 4, 1 / 3, 5 / 8])
def test_a_pair_astride_a_wall_is_found_among_many(dimension, wall):
    points = np.random.default_rng(1).random((3000, dimension))
    points[:2] = [[0], [1]]
    gap = KDTree(points).query(points, 2)[0][:, 1].min() * 0.45 / dimension**0.5
    points[2:4] = [[wall - gap], [wall + gap]]
    assert_closest(points, dist(*points[2:4]))


@pytest.mark.parametrize("scale", [1, 1e-200])
@pytest.mark.parametrize("seed", range(8))
def test_the_one_closer_pair_of_a_lattice_is_found(seed, scale):
    points, rng = np.indices((12, 12)).reshape(2, -1).T * 1.0, np.random.default_rng(seed)
    points[rng.integers(144), seed % 2] += 0.01
    assert_closest(points * scale, brute_force(points * scale))


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("cut", [0, 512, -1024])
def test_a_closer_pair_across_a_cut_in_a_column_is_found(dimension, cut):
    # With δ = 1 a step is 1/8, so a stretch ends at each multiple of 512.
    points = np.zeros((4, dimension))
    points[:, -1] = cut - 0.9, cut + 0.05, cut + 50, cut + 51
    assert closest._closer_pair(points, NO_PAIR._replace(distance=1.0))[:2] == (0, 1)


def hard_sets():
    rng = np.random.default_rng(2)
    cloud = rng.random((10_000, 2))
    return {
        "lattice": np.indices((100, 100)).reshape(2, -1).T * 0.1,
        "lattice in space": np.indices((22, 22, 22)).reshape(3, -1).T * 1.0,
        "duplicates": cloud[rng.integers(5, size=10_000)],
        "outlier": np.vstack([cloud * 1e-9, [[-1e23, 1e23]]]),
        "clusters": cloud[rng.integers(5, size=10_000)] * 1e3 + cloud * 1e-5,
        "wide lattice, one close pair": np.vstack([np.indices((100, 100)).reshape(2, -1).T * 2.0**45, [[0, 1]]]),
        "far line": np.column_stack([np.full(10_000, 1e100), cloud[:, 0]]),
    }


@pytest.mark.parametrize("name", hard_sets())
def test_hard_sets_take_few_comparisons_per_point(name, monkeypatch):
    points, compared, shortest = hard_sets()[name], [], closest.shortest

    def counting(points, batches, *best):
        return shortest(points, (compared.append(len(i)) or (i, j) for i, j in batches), *best)

    monkeypatch.setattr(closest, "shortest", counting)
    assert_closest(points, expected := 0 if name == "duplicates" else KDTree(points).query(points, 2)[0][:, 1].min())
    compared.clear()
    monkeypatch.setattr(closest, "SLICE_ADVANTAGE", 0)  # so that every comparison is counted
    monkeypatch.setattr(closest, "SCAN_ADVANTAGE", 0)
    assert_closest(points, expected)
    assert sum(compared) < (8 if points.shape[1] == 2 else 50) * len(points)


@pytest.mark.parametrize("dimension", [8, 30])
def test_a_scan_of_several_blocks_is_exact_far_from_the_origin(dimension):
    points = np.random.default_rng(3).normal(size=(1200, dimension))
    points[::2] += 1e9
    assert_closest(points, (cdist(points, points) + np.diag(np.full(1200, np.inf))).min())


@given(unit_points(most=40), st.sampled_from([0.05, 0.25, 1, 50]), st.randoms())
def test_the_red_blue_pair_keeps_its_promise(points, eps, random):
    red, blue = np.split(points, [random.randrange(1, len(points))])
    i, j, distance = bichromatic_pair(red, blue, eps=eps)
    assert distance == pytest.approx(dist(red[i], blue[j]), rel=1e-12, abs=0)
    assert distance <= (1 + eps) * cdist(red, blue).min() * ROUNDING


@pytest.mark.parametrize(("dimension", "grid"), [(1, 2), (1, 8), (2, 2), (2, 4), (3, 2)])
@pytest.mark.parametrize("seed", range(6))
def test_leaving_out_far_points_keeps_the_shortest_consecutive_red_blue_pair(dimension, grid, seed):
    rng = np.random.default_rng(seed)
    points = rng.random((200, dimension)) * 1000
    # A clump of each color, near enough to hold the answer and crowded enough to hide the closest pair.
    points[:20], points[-20:] = points[50] + rng.random((2, 20, dimension)) * 0.1 + [[[0]], [[0.12]]]
    points = points.round(2 + seed % 2 * 10)
    assert len(bichromatic._near_the_other_color(points, np.arange(200) < 100)) < 150
    i, j = OrderingFamily(points, grid=grid).adjacent_pairs().T
    expected = np.linalg.norm(points[i] - points[j], axis=1)[(i < 100) & (j >= 100)].min()
    i, j, distance = bichromatic_pair(points[:100], points[100:], grid=grid)
    assert distance == pytest.approx(expected) == dist(points[i], points[100 + j])


def test_a_pair_that_only_a_left_out_point_parts_is_not_taken(monkeypatch):
    points = np.random.default_rng(0).random((40, 2))
    i, j = OrderingFamily(points, grid=2).adjacent_pairs().T
    apart = cdist(points, points) + np.tril(np.full((40, 40), np.inf))
    apart[i, j] = np.inf
    parted = np.array(np.unravel_index(apart[:20, 20:].argmin(), (20, 20))) + np.array([0, 20])
    expected = bichromatic_pair(points[:20], points[20:], grid=2)
    monkeypatch.setattr(bichromatic, "_near_the_other_color", lambda *given: parted)
    assert bichromatic_pair(points[:20], points[20:], grid=2) == expected


@pytest.mark.parametrize("faults", [1, 2])
def test_faults_join_each_point_to_its_next_successors_in_every_ordering(faults):
    family = OrderingFamily(np.random.default_rng(faults).random((30, 2)), grid=2)
    orders = [family.order(k).tolist() for k in range(family.size)]
    expected = {tuple(sorted((a, b))) for o in orders for at, a in enumerate(o) for b in o[at + 1 : at + faults + 2]}
    assert list(map(tuple, spanner(family.points, grid=2, faults=faults).tolist())) == sorted(expected)


def test_mingled_colors_get_their_promise_at_a_size_where_the_whole_graph_is_refused():
    red, blue = np.random.default_rng(6).random((2, 15_000, 2))
    red[0], blue[0], red[1], blue[1] = (0.5 - 1e-7, 0.3), (0.5 + 1e-7, 0.3), (0, 0), (1, 1)
    assert bichromatic_pair(red, blue, eps=0.25)[:2] == (0, 0)


@given(unit_points(least=1, most=40), st.sampled_from([0.25, 1, 30]), st.integers(0, 2), st.randoms())
def test_the_spanner_keeps_its_promise_also_after_faults(points, eps, faults, random):
    edges = spanner(points, eps=eps, faults=faults)
    assert (edges[:, 0] < edges[:, 1]).all()
    hubs = np.argsort(-np.bincount(edges.ravel(), minlength=len(points)))
    faults = min(faults, len(points) - 1)
    for removed in (), hubs[:faults], random.sample(range(len(points)), faults):
        assert stretch(points, edges, removed) <= (1 + eps) * ROUNDING


@pytest.mark.parametrize("options", [{"eps": 0.25}, {"grid": 2}])
def test_every_two_faults_are_survived_where_the_graph_is_not_complete(options):
    points = np.repeat([[0, 0], [1, 0.3], [0.2, 1]], 5, axis=0) + np.random.default_rng(4).random((15, 2)) * 1e-5
    edges = spanner(points, faults=2, **options)
    assert len(edges) < 15 * 14 / 2
    worst = max(stretch(points, edges, removed) for removed in combinations(range(15), 2))
    assert worst < 1 + options.get("eps", np.inf)


@given(unit_points(least=1, most=40), st.sampled_from([0.25, 2, 100]))
def test_the_spanning_tree_keeps_its_promise(points, eps):
    edges, distinct = approximate_mst(points, eps=eps), np.unique(points, axis=0)
    assert edges.shape == (len(points) - 1, 2)
    assert stretch(points, edges) < np.inf
    least = minimum_spanning_tree(
        csgraph_from_dense(cdist(distinct, distinct) + np.diag(distinct[:, 0] + np.inf), np.inf)
    )
    assert cdist(points, points)[tuple(edges.T)].sum() <= (1 + eps) * least.sum() * ROUNDING


@given(st.floats(0.001, 100), st.integers(1, 5))
def test_each_grid_proves_its_own_bound(eps, dimension):
    def locality(rule):
        return proven_eps(promises.Accuracy.of(eps, None).grid_in(dimension, rule), dimension)

    assert locality(promises.neighbor_locality) <= eps
    assert 2 * locality(promises.pair_locality) <= min(eps, 2)
    assert 0 < (1 + 2 * (e := locality(promises.stretch_locality))) / (1 - 2 * e) <= (1 + eps) * ROUNDING


def test_a_high_dimension_still_gets_its_promise():
    points = np.random.default_rng(5).normal(size=(12, 20))
    assert stretch(points, spanner(points, eps=1)) <= 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: closest_pair([[1, 2]]), "at least 2"),
        (lambda: spanner([[0]]), "exactly one"),
        (lambda: spanner([[0]], grid=2, faults=-1), "faults"),
        (lambda: spanner([[0]], eps=1e-12), "eps=1e-12"),
        (lambda: bichromatic_pair([[0]], [[0, 1]], grid=2), "blue has 2"),
        (lambda: bichromatic_pair([], [[0, 1]], grid=2), "red must have"),
        (lambda: spanner(np.random.default_rng(0).random((30_000, 2)), eps=0.1), r"[\d,]{11} pairs.*grid="),
        (lambda: OrderingFamily(np.random.default_rng(0).random((30_000, 2)), eps=0.01).adjacent_pairs(), "grid="),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
