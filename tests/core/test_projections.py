import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import cdist, pdist
from scipy.stats import chi2

from lso_viz import InputError, distortion, jl_dimension, nearest_neighbors, pca, random_projection, ratio_band
from lso_viz.core.neighbors import projections
from lso_viz.core.neighbors.projections import ratio_chance
from lso_viz.core.neighbors.scan import scan
from lso_viz.fast.neighbors import search
from tests.point_sets import AWKWARD, unit_points


def assert_same_as_brute_force(points, queries, k):
    everything, answers = cdist(queries, points), []
    for find in scan, nearest_neighbors:
        distances, rows = find(points.astype(float), queries.astype(float), k)
        np.testing.assert_allclose(distances, np.sort(everything)[:, :k], rtol=1e-14)
        np.testing.assert_allclose(distances, np.take_along_axis(everything, rows, axis=1), rtol=1e-14)
        assert all(len(set(found)) == k for found in rows.tolist())
        answers.append(rows)
    return np.array(answers)


@given(unit_points(dimensions=(1, 2, 30), most=40))
def test_neighbors_are_exact(points):
    for k in 1, 2, len(points):
        assert_same_as_brute_force(points, points[::2], k)


def test_the_tree_is_exact():
    points = np.random.default_rng(0).normal(size=(500, 3))
    assert_same_as_brute_force(points, points[:200] + 0.01, 4)


@pytest.mark.parametrize("name", AWKWARD)
def test_neighbors_are_exact_at_any_scale(name):
    assert_same_as_brute_force(AWKWARD[name], AWKWARD[name], min(3, len(AWKWARD[name])))


@pytest.mark.parametrize(("queries", "dimension"), [(21, 5), (150, 5), (150, 3), (150, 2)])
def test_ties_go_to_the_lowest_row_in_the_scan_and_in_the_tree(monkeypatch, queries, dimension):
    monkeypatch.setattr(search, "BLOCK", 5000)
    points = np.random.default_rng(0).integers(4, size=(2000, dimension))
    rows = assert_same_as_brute_force(points, points[:queries], 6)
    assert (rows == np.argsort(cdist(points[:queries], points), kind="stable")[:, :6]).all()


@pytest.mark.parametrize("shape", [(200, 8), (6, 40)])
def test_pca_keeps_the_largest_eigenvalues_and_stretches_nothing(shape):
    points = np.random.default_rng(0).normal(size=shape) * np.arange(1, shape[1] + 1) + 1000
    projection = pca(points, 3)
    np.testing.assert_allclose(projection.matrix @ projection.matrix.T, np.eye(3), atol=1e-12)
    np.testing.assert_allclose(projection(points).var(axis=0, ddof=1), np.linalg.eigvalsh(np.cov(points.T))[:-4:-1])
    np.testing.assert_allclose(distortion(points, projection), pdist(projection(points)) / pdist(points))
    assert distortion(points, projection).max() <= 1
    np.testing.assert_allclose(distortion(points, pca(points, shape[1])), 1)


@pytest.mark.parametrize("name", ["outlier above", "offset", "huge", "duplicates"])
def test_a_rotation_keeps_every_ratio_however_close_the_pair(name):
    points = AWKWARD[name]
    np.testing.assert_allclose(distortion(points, pca(points, 2)), np.where(pdist(points) > 0, 1, np.nan))


@pytest.mark.parametrize("m", [1, 2, 7, 512, 100_000])
def test_the_ratios_law_is_scipys_chi_square(m):
    for probability in 0.5, 0.95, 1 - 1e-4:
        expected = np.sqrt(np.array(chi2.interval(probability, m)) / m)
        np.testing.assert_allclose(ratio_band(m, probability), expected, rtol=1e-8)
    for ratio in 0, 0.3, 1, 1.01, 3:
        assert ratio_chance(m, ratio) == pytest.approx(chi2.cdf(m * ratio**2, m), abs=1e-8)


def test_one_pair_lands_in_the_band_as_often_as_it_says():
    pair, (low, high) = np.eye(2, 10), ratio_band(4, 0.8)
    ratios = np.concatenate([distortion(pair, random_projection(pair, 4, seed)) for seed in range(2000)])
    assert [np.mean(ratios < low), np.mean(ratios > high)] == pytest.approx([0.1, 0.1], abs=0.02)


def test_the_lemmas_dimension_keeps_all_pairs_and_never_helps_the_digits():
    # Drawn with the same seed as the map, which must still be independent of them.
    points = np.random.default_rng(0).normal(size=(50, 1000))
    assert np.abs(distortion(points, random_projection(points, jl_dimension(50, 0.5))) ** 2 - 1).max() <= 0.5
    assert min(jl_dimension(1797, eps) for eps in np.linspace(0.01, 0.99, 50)) > 64


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nearest_neighbors([[0, 0]], [[0, 0]], 2), "k must be from 1 to 1"),
        (lambda: nearest_neighbors([[0, 0]], [[0]]), "queries have 1 coordinates"),
        (lambda: nearest_neighbors(np.zeros((20_000, 1)), np.zeros((20_000, 1)), 20_000), "at most 200,000,000"),
        (lambda: pca([[0, 0]], 3), "m must be from 1 to 2"),
        (lambda: pca([[0, 0]], 1)([[0]]), "takes 2 coordinates"),
        (lambda: random_projection([[0, 0]], 10**9), "limit"),
        (lambda: distortion(np.zeros((10_001, 1)), pca([[0]], 1)), "Take a sample"),
        (lambda: distortion([[0]], [[0]]), "must be a Projection"),
        (lambda: jl_dimension(10, 1), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_by_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize("k", [1, 5, 90])
def test_of_many_copies_the_lowest_rows_are_the_neighbors(k):
    rng = np.random.default_rng(k)
    points, queries = rng.integers(3, size=(2000, 2)), rng.integers(6, size=(150, 2)) / 2
    expected = np.argsort(cdist(queries, points), kind="stable")[:, :k]
    assert (nearest_neighbors(points, queries, k)[1] == expected).all()


@pytest.mark.parametrize("ratios_of", [distortion, projections.distortion], ids=["fast", "core"])
@pytest.mark.parametrize("count", [1, 2, 30])
def test_distortion_is_right_for_far_close_and_identical_points(ratios_of, count):
    rng = np.random.default_rng(count)
    points = rng.normal(size=(5, 6))[rng.integers(5, size=count)] + 1e-12 * rng.integers(2, size=(count, 2)).repeat(
        3, 1
    )
    projection, (i, j) = random_projection(points, 3), np.triu_indices(count, 1)
    gaps = points[i] - points[j]
    with np.errstate(invalid="ignore"):
        expected = np.linalg.norm(gaps @ projection.matrix.T, axis=1) / np.linalg.norm(gaps, axis=1)
    np.testing.assert_allclose(ratios_of(points, projection), expected)


@pytest.mark.parametrize("queries", [1, 100])
@pytest.mark.parametrize("others", [0, 1, 2])
def test_copies_may_be_nearly_all_of_the_points(queries, others):
    points = [[1, 1], [2, 2]][:others] + [[0, 0]] * 10
    distances, rows = nearest_neighbors(points, [[0, 0]] * queries, k=6)
    assert not distances.any()
    assert rows.tolist() == [list(range(others, others + 6))] * queries


@pytest.mark.parametrize("queries", [5, 120])
@pytest.mark.parametrize("k", [1, 7])
@pytest.mark.parametrize("shape", ["an outlier first", "two tight clumps", "every other point far away"])
def test_a_scan_misses_no_neighbor_that_its_sample_or_its_rounding_hides(shape, k, queries):
    points = np.random.default_rng(k).integers(-9, 10, size=(6000, 9)).astype(float)
    if shape == "an outlier first":
        points[0] = 1e12
    elif shape == "two tight clumps":
        points[-1000:] += 1e9
    else:
        points[::2] += 50
    asked = points[-queries:] + 0.5
    expected = np.argsort(cdist(asked, points), kind="stable")[:, :k]
    assert (nearest_neighbors(points, asked, k)[1] == expected).all()


def test_different_points_with_one_weighted_sum_are_not_taken_for_copies():
    points = np.column_stack([np.full(200, 1e20), np.arange(200.0)])
    assert (nearest_neighbors(points, points)[1][:, 0] == np.arange(200)).all()
