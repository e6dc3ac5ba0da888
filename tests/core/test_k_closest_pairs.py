"""The k closest pairs, against brute force."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from lso_viz import InputError, k_closest_pairs
from lso_viz.core.hashing import sketches, vectors
from lso_viz.core.hashing.climb import Climb, miss_chance
from lso_viz.core.hashing.closest_pairs import METRICS, space_of
from lso_viz.core.hashing.tries import Trie
from tests.point_sets import AWKWARD

every_metric = pytest.mark.parametrize("metric", METRICS)


def planted(metric, count, copies, seed=0, noise=(0.1, 0.5)):
    """Random items, of which the last are blurred copies of the first."""
    rng = np.random.default_rng(seed)
    levels = rng.uniform(*noise, (copies, 1))
    if metric == "jaccard":
        rows = rng.integers(300, size=(count, 20))
        rows[count - copies :] = np.where(rng.random((copies, 20)) < levels / 2, rows[count - copies :], rows[:copies])
        return [set(row) for row in rows.tolist()]
    rows = rng.normal(size=(count, 24))
    rows[count - copies :] = rows[:copies] + levels * rows[count - copies :]
    return rows


def all_distances(data, metric):
    if metric != "jaccard":
        return pdist(data, metric)
    members = np.array([[element in items for element in range(300)] for items in data], dtype=float)
    shared = members @ members.T
    return (1 - shared / (shared.diagonal()[:, None] + shared.diagonal() - shared))[np.triu_indices(len(data), 1)]


def recall_of(found, truth, count, k):
    """Also checks that the pairs are different, in order, and at the distances they claim."""
    i, j = found.pairs.T
    assert (i < j).all()
    assert len(np.unique(found.pairs, axis=0)) == len(i) == min(k, len(truth))
    assert (np.diff(found.distances) >= 0).all()
    actual = truth[i * count - i * (i + 1) // 2 + j - i - 1]
    np.testing.assert_allclose(found.distances, actual, rtol=1e-9, atol=1e-15 * min(truth.max(), 1))
    return np.mean(actual <= np.partition(truth, len(i) - 1)[len(i) - 1] * (1 + 1e-9))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 15), min_size=2, max_size=20))
def test_each_pair_is_new_once_at_the_length_of_its_common_prefix(codes):
    trie = Trie.of(np.array(codes, dtype=np.uint64), 4)
    listed = [
        (min(i, j), max(i, j), d) for d in range(5) for batch in trie.new_pairs(d) for i, j in zip(*batch, strict=True)
    ]
    expected = [(i, j, 4 - (codes[i] ^ codes[j]).bit_length()) for i, j in combinations(range(len(codes)), 2)]
    assert sorted(listed) == expected
    assert [trie.collisions(d) for d in range(5)] == [sum(shared >= d for *_, shared in expected) for d in range(5)]


def test_the_stopping_rule_counts_unread_tries_one_level_down():
    assert miss_chance(0.5, 3, 2, greatest=3, tries=5) == pytest.approx((7 / 8) ** 2)
    assert miss_chance(0.5, 2, 2, greatest=3, tries=5) == pytest.approx((3 / 4) ** 2 * (7 / 8) ** 3)
    assert miss_chance(0.0, 0, 1, greatest=3, tries=5) == 0


@every_metric
@pytest.mark.parametrize(("count", "k"), [(2, 1), (3, 1), (4, 1), (5, 2), (8, 1), (12, 3), (13, 5), (40, 10)])
def test_mean_recall_reaches_the_promise_on_few_items(metric, count, k):
    recalls = []
    for seed in range(25):
        data = planted(metric, count, count // 4, seed)
        found = k_closest_pairs(data, k, metric, 0.9, seed)
        recalls.append(recall_of(found, all_distances(data, metric), count, k))
    assert np.mean(recalls) >= 0.9


@every_metric
@pytest.mark.parametrize(("count", "sketched"), [(2, False), (12, False), (12, True)])
def test_the_climb_misses_a_lone_close_pair_no_more_often_than_delta(metric, count, sketched):
    data = planted(metric, count, 1, noise=(0.4, 0.4))
    space, found = space_of(data, metric), 0
    for seed in range(60):
        *_, last = Climb(space, 1, 0.3, depth=8, tries=3, seed=seed, sketched=sketched).visits()
        assert last.stops
        found += last.pairs.tolist() == [[0, count - 1]]
    assert found >= 0.7 * 60


@every_metric
@pytest.mark.parametrize("recall", [0.5, 0.9, 0.99])
def test_planted_pairs_are_found_with_a_fraction_of_the_comparisons(metric, recall):
    data = planted(metric, 1200, 200)
    truth = all_distances(data, metric)
    runs = [k_closest_pairs(data, 100, metric, recall, seed) for seed in range(5)]
    assert np.mean([recall_of(found, truth, 1200, 100) for found in runs]) >= recall
    assert all(found.method == "tries" and found.comparisons < len(truth) / 5 for found in runs)


@every_metric
@pytest.mark.parametrize("recall", [0.5, 0.9])
def test_the_promise_is_kept_where_it_is_tight(metric, recall):
    """600 pairs at almost one distance: the 300 closest have no margin, and others stand ready to replace them."""
    rng, is_closer = np.random.default_rng(0), np.arange(600) < 300
    if metric == "jaccard":
        data = [set(range(100 * row, 100 * row + 50)) for row in range(600)]
        data += [set(range(100 * row + 5, 100 * row + 56 - is_closer[row])) for row in range(600)]
    else:
        ends, aside = np.linalg.qr(rng.normal(size=(600, 40, 2)))[0].transpose(2, 0, 1)
        data = np.vstack([ends, ends + aside * (0.3 - 1e-4 * is_closer[:, None])])
    runs = [k_closest_pairs(data, 300, metric, recall, seed) for seed in range(6)]
    assert {found.method for found in runs} == {"tries"}
    assert np.mean([found.pairs[:, 0] < 300 for found in runs]) >= recall


def test_pairs_that_wait_behind_the_sketches_are_not_lost(monkeypatch):
    monkeypatch.setattr(sketches, "MOST_DEFERRED", 50)
    data = planted("cosine", 300, 0)
    *_, last = Climb(space_of(data, "cosine"), 20, 1e-6, depth=3, tries=40, sketched=True).visits()
    assert recall_of(last, pdist(data, "cosine"), 300, 20) == 1


@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e-9, 0), (1e120, 0), (1, 1e9), (1e-3, -1e6)])
def test_scale_and_offset_change_nothing(scale, offset):
    data = planted("euclidean", 1000, 100) * scale + offset
    found = k_closest_pairs(data, 50, recall=0.9)
    truth = pdist((data - offset) / scale) * scale
    assert recall_of(found, truth, 1000, 50) >= 0.9
    assert found.method == "tries"


@pytest.mark.parametrize("far", [1e23, -1e150])
@pytest.mark.parametrize("recall", [0.99, 1])
def test_outliers_neither_force_a_scan_nor_hide_their_own_pair(far, recall):
    data = planted("euclidean", 1000, 100)
    data[[0, 900], 0] = far
    data[900, 1:] = data[0, 1:] + 1e-3
    found = k_closest_pairs(data, 50, recall=recall)
    assert found.pairs[0].tolist() == [0, 900]
    assert recall_of(found, pdist(data), 1000, 50) >= 0.98
    assert (found.method == "scan") == (recall == 1)


def test_cosine_ignores_each_rows_length():
    data = planted("cosine", 1000, 100)
    lengths = 10.0 ** np.random.default_rng(0).integers(-250, 140, (1000, 1))
    assert recall_of(k_closest_pairs(data * lengths, 50, "cosine"), pdist(data, "cosine"), 1000, 50) >= 0.98


def test_cosine_tells_nearly_parallel_vectors_apart():
    data = planted("cosine", 400, 40) + 1e6
    found = k_closest_pairs(data, 20, "cosine")
    truth = pdist(data / np.linalg.norm(data, axis=1)[:, None], "sqeuclidean") / 2
    np.testing.assert_allclose(found.distances, np.sort(truth)[:20], rtol=1e-6)


@pytest.mark.parametrize("name", [name for name in AWKWARD if name != "one point"])
@pytest.mark.parametrize("recall", [0.9999, 1])
def test_awkward_points(name, recall):
    points = AWKWARD[name]
    assert recall_of(k_closest_pairs(points, 3, recall=recall), pdist(points), len(points), 3) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_scan_is_exact_across_tiles_and_scales(dtype, monkeypatch):
    monkeypatch.setattr(vectors, "_TILE", 64)
    rng = np.random.default_rng(0)
    points = (rng.normal(size=(300, 5)) * 1e-3 + rng.integers(3, size=(300, 1)) * 100).astype(dtype)
    points.flags.writeable = False
    assert recall_of(k_closest_pairs(points, 70, recall=1), pdist(points), 300, 70) == 1


@every_metric
def test_low_contrast_falls_back_to_an_exact_scan(metric):
    data = planted(metric, 2100, 0) if metric == "jaccard" else np.random.default_rng(0).normal(size=(1500, 60))
    found = k_closest_pairs(data, 30, metric)
    assert found.method == "scan"
    assert recall_of(found, all_distances(data, metric), len(data), 30) == 1


@every_metric
def test_a_large_k_gives_all_pairs(metric):
    data = planted(metric, 30, 3)
    assert recall_of(k_closest_pairs(data, 10**12, metric), all_distances(data, metric), 30, 435) == 1


@every_metric
def test_thousands_of_identical_rows_take_few_comparisons(metric):
    data = planted(metric, 500, 0)
    data = data + data[:1] * 8000 if metric == "jaccard" else np.vstack([data, np.tile(data[0], (8000, 1))])
    found = k_closest_pairs(data, 100, metric)
    assert found.distances.tolist() == [0] * 100
    assert found.comparisons < 100_000


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_scan_does_not_measure_every_tied_pair(metric, monkeypatch):
    measured, distances = [], vectors.Vectors.distances
    monkeypatch.setattr(
        vectors.Vectors, "distances", lambda *given: measured.append(len(given[1])) or distances(*given)
    )
    found = k_closest_pairs(np.eye(400), 10, metric, recall=1)
    assert found.distances == pytest.approx(np.sqrt(2) if metric == "euclidean" else 1)
    assert sum(measured) < 1000


def test_empty_sets_equal_each_other_and_nothing_else():
    found = k_closest_pairs([set(), {1, "a"}, [], (1, 1)], 6, "jaccard")
    assert found.pairs[:2].tolist() == [[0, 2], [1, 3]]
    assert found.distances.tolist() == [0, 0.5, 1, 1, 1, 1]


def test_a_seed_fixes_the_result_however_python_hashes_strings():
    script = (
        "import lso_viz; sets = [{str(i * j % 97) for j in range(9)} for i in range(60)];"
        "found = lso_viz.k_closest_pairs(sets, 5, 'jaccard', 0.5); print(found.pairs, found.comparisons)"
    )
    outputs = {subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}) for seed in "12"}
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [3, 4], [0, 0]], 1, "cosine"), "row 2 is all zeros"),
        ((np.array([[1, 2], [np.nan, 4]], dtype=np.float32), 1), "row 1, column 0"),
        (([[1, 2]], 1), "at least 2 rows"),
        (([], 1, "jaccard"), "at least"),
        (([[1], [2]], 0), "k must"),
        (([[1], [2]], 1.5), "k must"),
        (([[1], [2]], 1, "manhattan"), "metric must"),
        (([[1], [2]], 1, "cosine", 0), "recall must"),
        (([[1], [2]], 1, "cosine", float("nan")), "recall must"),
        (([[1], [2]], 1, "cosine", 0.9, -1), "seed must"),
        (([{1}, {2}], 1), "real numbers"),
        ((["one line", "another"], 1, "jaccard"), "row 0 is text"),
        (([{1}, 5], 1, "jaccard"), "row 1 must be a set"),
        ((np.eye(3), 1, "jaccard"), "not an array"),
        ((None, 1, "jaccard"), "list of sets"),
        ((np.zeros((5000, 1)), 10**9), "12,497,500 pairs"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        k_closest_pairs(*arguments)
