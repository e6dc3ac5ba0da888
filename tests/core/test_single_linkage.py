import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.cluster import hierarchy
from scipy.sparse import csgraph, csr_array
from scipy.spatial import Delaunay
from scipy.spatial.distance import pdist, squareform

from lso_viz import InputError, barcode, minimum_spanning_tree, single_linkage
from lso_viz.core.neighbors.linkage import merge_clusters
from tests.point_sets import AWKWARD, unit_points

RNG = np.random.default_rng(0)
ANGLES = np.arange(60) * np.pi / 30
HARD = {name: points.astype(float) for name, points in AWKWARD.items()} | {
    "uniform": RNG.random((200, 2)),
    "lattice with holes": RNG.integers(12, size=(150, 2)) * 0.1,
    "circle": np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]),
    "cross": np.vstack([np.arange(-20.0, 21)[:, None] * direction for direction in np.eye(2)]),
    "nested scales": RNG.normal(size=(150, 2)) * 10.0 ** -RNG.integers(120, size=(150, 1)),
    "an outlier at the limit": np.vstack([RNG.random((40, 2)) * 1e-9, [[1e150, -1e150]]]),
    "a bell curve's tail": np.column_stack([np.arange(40.0), np.exp(-(np.arange(40.0) ** 2) / 2)]),
}


def kruskal(matrix):
    part, edges = list(range(len(matrix))), []
    for i, j in sorted(combinations(range(len(matrix)), 2), key=lambda pair: (matrix[pair], pair)):
        if part[i] != part[j]:
            part = [part[i] if each == part[j] else each for each in part]
            edges.append([i, j])
    return edges


@given(unit_points(dimensions=(1, 2, 2, 2, 3, 7), most=30))
def test_points_and_both_kinds_of_matrix_give_kruskals_tree_ties_included(points):
    points.flags.writeable = False
    matrix = squareform(pdist(points))
    for given_as in {"points": points}, {"distances": matrix}, {"distances": pdist(points)}:
        assert minimum_spanning_tree(**given_as).edges.tolist() == kruskal(matrix)
        linkage = single_linkage(**given_as)
        assert hierarchy.is_valid_linkage(linkage)
        assert hierarchy.cophenet(linkage) == pytest.approx(hierarchy.cophenet(hierarchy.single(pdist(points))), abs=0)


@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_give_kruskals_tree(name):
    points = HARD[name]
    assert minimum_spanning_tree(points).edges.tolist() == kruskal(squareform(pdist(points)))


def test_many_points_give_the_tree_of_scipys_triangulation():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(15_000, 2)) * rng.uniform(0.01, 0.3, (15_000, 1)) + rng.integers(3, size=(15_000, 2))
    offsets, neighbors = Delaunay(points).vertex_neighbor_vertices
    lengths = np.linalg.norm(points.repeat(np.diff(offsets), axis=0) - points[neighbors], axis=1)
    tree = csgraph.minimum_spanning_tree(csr_array((lengths, neighbors, offsets)))
    np.testing.assert_allclose(minimum_spanning_tree(points).lengths, np.sort(tree.data), rtol=1e-12)


@pytest.mark.parametrize("dimension", [1, 2, 20])
def test_without_ties_it_is_scipys_matrix_and_scipy_can_use_it(dimension):
    points = np.random.default_rng(0).normal(size=(400, dimension))
    linkage = single_linkage(points)
    np.testing.assert_allclose(linkage, hierarchy.single(points), rtol=1e-14)
    assert sorted(hierarchy.dendrogram(linkage, no_plot=True)["leaves"]) == list(range(400))
    merges = merge_clusters(squareform(pdist(points)))
    np.testing.assert_allclose(np.column_stack([merges.pairs, merges.heights]), linkage[:, :3], rtol=1e-14)
    assert merges.links.tolist() == minimum_spanning_tree(points).edges.tolist()
    matched = zip(hierarchy.fcluster(linkage, 5, "maxclust"), merges.clusters_after(395), strict=True)
    assert len(set(matched)) == 5


@pytest.mark.parametrize("name", AWKWARD)
def test_the_barcode_is_gudhis(name):
    points = AWKWARD[name].astype(float)
    rips = pytest.importorskip("gudhi").RipsComplex(points=points).create_simplex_tree(1)
    rips.compute_persistence(persistence_dim_max=True)
    bars = barcode(points)
    assert bars.shape == (len(points), 2)
    np.testing.assert_allclose(bars[bars[:, 1] > 0], np.sort(rips.persistence_intervals_in_dimension(0), axis=0))


@pytest.mark.parametrize("scale", [1e-300, 1e149])
@pytest.mark.parametrize("dimension", [2, 3])
def test_squares_neither_overflow_nor_underflow(scale, dimension):
    points = np.pad([[0, 0], [3, 4], [3, 5]], ((0, 0), (0, dimension - 2)))
    np.testing.assert_allclose(barcode(points * scale)[:, 1] / scale, [1, 5, np.inf])


def test_one_point_has_one_infinite_bar():
    for given_as in {"points": [[1, 2]]}, {"points": [[1, 2, 3]]}, {"distances": [[0]]}, {"distances": []}:
        assert barcode(**given_as).tolist() == [[0, np.inf]]
        assert single_linkage(**given_as).shape == (0, 4)


def test_a_square_array_is_points_unless_it_is_called_distances():
    assert barcode([[0, 1], [1, 0]])[0, 1] == 2**0.5
    assert barcode(distances=[[0, 1], [1, 0]])[0, 1] == 1


def test_rounding_in_a_computed_matrix_is_forgiven_and_left_alone():
    matrix = np.array([[1e-17, 0.3], [0.1 + 0.2, 0]])
    matrix.flags.writeable = False
    assert barcode(distances=matrix)[0, 1] == 0.3


@given(unit_points())
def test_each_matrix_holds_the_least_distances_between_its_clusters(points):
    matrix = squareform(pdist(points))
    merges = merge_clusters(matrix)
    assert merges.heights.tolist() == matrix[*merges.links.T].tolist() == [matrix[*edge] for edge in kruskal(matrix)]
    assert len(merges.matrices) == len(points)
    for done, (clusters, shrunk) in enumerate(merges.matrices):
        assert clusters.tolist() == sorted(set(merges.clusters_after(done)))
        members = [merges.clusters_after(done) == cluster for cluster in clusters]
        assert shrunk.tolist() == [[matrix[a][:, b].min() for b in members] for a in members]
    for done, (pair, link) in enumerate(zip(merges.pairs, merges.links, strict=True)):
        assert sorted(merges.clusters_after(done)[link]) == pair.tolist()


def test_keeping_the_larger_entry_is_complete_linkage():
    distances = pdist(np.random.default_rng(0).random((60, 3)))
    merges = merge_clusters(squareform(distances), np.maximum)
    assert np.column_stack([merges.pairs, merges.heights]).tolist() == hierarchy.complete(distances)[:, :3].tolist()


@pytest.mark.parametrize("shape", [(20_000, 2), (2_000, 16)])
def test_memory_is_linear(shape):
    points = np.random.default_rng(0).random(shape)
    tracemalloc.start()
    barcode(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1500 * len(points)


@pytest.mark.parametrize(
    ("given_as", "cause"),
    [
        ({}, "either points"),
        ({"points": [[0]], "distances": [[0]]}, "not both"),
        ({"points": [1, 2, 3]}, "shape"),
        ({"points": np.broadcast_to(0.0, (200_000, 3))}, "limit is 175,411 points"),
        ({"distances": [[0, 1, 2], [1, 0, 3], [2, 4, 0]]}, "row 1, column 2 is 3, but row 2, column 1 is 4"),
        ({"distances": [1, -2, 3]}, "row 0, column 2 is -2"),
        ({"distances": [[0, 1], [None, 0]]}, "row 1, column 0 is missing"),
        ({"distances": [[0, np.inf], [np.inf, 0]]}, "row 0, column 1 is inf"),
        ({"distances": [[0, 1], [1, 1]]}, "row 1, column 1 is 1"),
        ({"distances": [1, 2]}, "2 entries"),
        ({"distances": np.zeros((2, 3))}, "square"),
        ({"distances": [[0, 1], [1]]}, "rows of one length"),
    ],
)
def test_bad_input_is_refused_by_its_cause(given_as, cause):
    with pytest.raises(InputError, match=cause):
        single_linkage(**given_as)
