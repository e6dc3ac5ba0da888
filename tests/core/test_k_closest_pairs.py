"""The k closest pairs, against brute force."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from lso_viz import InputError, k_closest_pairs
from lso_viz.core.hashing import Climb, Cosine, Euclidean, Jaccard, hash_tables
from lso_viz.core.hashing.tries import Trie
from lso_viz.data.tables import TextTable
from lso_viz.fast.hashing import spaces
from lso_viz.fast.hashing.climb import TunedClimb
from lso_viz.fast.hashing.closest_pairs import METRICS, space_of
from tests.point_sets import AWKWARD

every_metric = pytest.mark.parametrize("metric", METRICS)
CORE_SPACES = {"euclidean": Euclidean, "cosine": Cosine, "jaccard": Jaccard}


def by_core(data, k, metric="euclidean", recall=0.99, seed=0):
    *_, last = Climb(CORE_SPACES[metric](data), k, 1 - recall, depth=10, tries=12, seed=seed).visits()
    return last


def assert_promise_kept(search, hits, recall):
    """Core has no margin, so its mean may fall short by the error of the sample: three standard deviations."""
    error = 3 * np.sqrt(recall * (1 - recall) / np.size(hits)) if search is by_core else 0
    assert np.mean(hits) >= recall - error


core_and_fast = pytest.mark.parametrize("search", [by_core, k_closest_pairs])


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
    trie = Trie.of(np.array(codes, dtype=np.int64), 4)
    listed = [
        (min(i, j), max(i, j), d)
        for d in range(5)
        for batch in trie.new_pairs(d)
        for i, j in trie.rows[np.transpose(batch)]
    ]
    expected = [(i, j, 4 - (codes[i] ^ codes[j]).bit_length()) for i, j in combinations(range(len(codes)), 2)]
    assert sorted(listed) == expected
    assert [trie.collisions(d) for d in range(5)] == [sum(shared >= d for *_, shared in expected) for d in range(5)]


def test_the_stopping_rule_counts_unread_tries_one_level_down():
    miss_chance = Climb(Cosine(np.eye(2)), 1, 0.1, depth=3, tries=5).miss_chance
    assert miss_chance(0.5, 3, 2) == pytest.approx((7 / 8) ** 2)
    assert miss_chance(0.5, 2, 2) == pytest.approx((3 / 4) ** 2 * (7 / 8) ** 3)
    assert miss_chance(0.0, 0, 1) == 0


@every_metric
@pytest.mark.parametrize(("count", "k"), [(2, 1), (3, 1), (4, 1), (5, 2), (8, 1), (12, 3), (13, 5), (40, 10)])
@core_and_fast
def test_mean_recall_reaches_the_promise_on_few_items(search, metric, count, k):
    recalls = []
    for seed in range(25):
        data = planted(metric, count, count // 4, seed)
        found = search(data, k, metric, 0.9, seed)
        recalls.append(recall_of(found, all_distances(data, metric), count, k))
    assert_promise_kept(search, recalls, 0.9)


@every_metric
@pytest.mark.parametrize(("count", "sketched"), [(2, False), (12, False), (12, True)])
def test_the_climb_misses_a_lone_close_pair_no_more_often_than_delta(metric, count, sketched):
    data = planted(metric, count, 1, noise=(0.4, 0.4))
    space, found = (space_of(data, metric) if sketched else CORE_SPACES[metric](data)), 0
    for seed in range(60):
        climb = TunedClimb(space, 1, 0.3, 3, seed) if sketched else Climb(space, 1, 0.3, 8, 3, seed)
        *_, last = climb.visits()
        assert last.stops
        found += climb.best.pairs.tolist() == [[0, count - 1]]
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
@core_and_fast
def test_the_promise_is_kept_where_it_is_tight(search, metric, recall):
    """600 pairs at almost one distance: the 300 closest have no margin, and others stand ready to replace them."""
    rng, is_closer = np.random.default_rng(0), np.arange(600) < 300
    if metric == "jaccard":
        data = [set(range(100 * row, 100 * row + 50)) for row in range(600)]
        data += [set(range(100 * row + 5, 100 * row + 56 - is_closer[row])) for row in range(600)]
    else:
        ends, aside = np.linalg.qr(rng.normal(size=(600, 40, 2)))[0].transpose(2, 0, 1)
        data = np.vstack([ends, ends + aside * (0.3 - 1e-4 * is_closer[:, None])])
    runs = [search(data, 300, metric, recall, seed) for seed in range(6)]
    assert search is by_core or {found.method for found in runs} == {"tries"}
    assert_promise_kept(search, [found.pairs[:, 0] < 300 for found in runs], recall)


@every_metric
def test_tables_list_each_pair_once_in_the_first_table_where_its_codes_agree(metric):
    space, rng = CORE_SPACES[metric](planted(metric, 40, 10)), np.random.default_rng(0)
    functions = [space.draw(2, rng) for _ in range(3)]
    unseen = set(combinations(range(40), 2))
    for table, hashes in zip(hash_tables(space, functions), functions, strict=True):
        codes = space.symbols(hashes).tolist()
        expected = sorted((i, j) for i, j in unseen if codes[i] == codes[j])
        assert sorted(map(tuple, table.candidates.tolist())) == expected
        unseen -= set(expected)
    assert len(unseen) < 780


@core_and_fast
@pytest.mark.parametrize(
    "lines",
    [
        ["the cat sat on the mat", "a dog barks", "The cat sat on a mat!"],
        ["图书馆今天下午五点关门", "明天的天气非常好", "图书馆今天下午六点关门"],
        ["としょかんはきょうごじにしまります", "あめがふる", "としょかんはきょうろくじにしまります"],
        ["ห้องสมุดปิดเวลาห้าโมงเย็น", "พรุ่งนี้ฝนตก", "ห้องสมุดปิดเวลาหกโมงเย็น"],
        ["किताब मेज़ पर है", "कोताबी मोज़ा", "किताब मेज़ पर थी"],
        ["🎉 🎈 🎂 🍰", "🌧", "🎉 🎈 🎂"],
        ["ＩＰＨＯＮＥ１３手机壳", "充电器", "iPhone13手机"],
    ],
)
def test_near_duplicate_lines_are_found_in_any_script(search, lines):
    found = search(lines, 2, "jaccard", 1)
    assert found.pairs[0].tolist() == [0, 2]
    assert 0 < found.distances[0] < 0.5
    assert found.distances[1] > 0.8


@pytest.mark.parametrize("kind", [list, tuple, np.array, pd.Series, TextTable])
@pytest.mark.parametrize("metric", [None, "jaccard"])
def test_lines_come_in_any_container(kind, metric):
    found = k_closest_pairs(kind(["red fox runs", "blue whale", "A red fox runs."]), 1, metric)
    assert (found.pairs.tolist(), found.distances.tolist()) == ([[0, 2]], [0.25])


@pytest.mark.parametrize("most", [50, 1 << 24])
def test_pairs_that_wait_behind_the_sketches_are_not_lost(most, monkeypatch):
    monkeypatch.setattr("lso_viz.fast.hashing.climb.MOST_WAITING", most)
    data = np.random.default_rng(0).normal(size=(300, 24))
    climb = TunedClimb(space_of(data, "cosine"), 20, 1e-6, tries=40)
    climb.allowed = np.inf
    climb.finish()
    assert recall_of(climb.best, pdist(data, "cosine"), 300, 20) == 1


FLAGS = [[1, 0, 0, 1], [0, 1, 1, 0], [1, 0, 1, 1]]


@core_and_fast
@pytest.mark.parametrize(
    "flags",
    [
        FLAGS,
        [[0, 1], [1, 0]],
        np.array(FLAGS),
        np.array(FLAGS, dtype=object),
        list(np.array(FLAGS, dtype=bool)),
        np.array(FLAGS, dtype=str).tolist(),
        pd.DataFrame(FLAGS, columns=list("abcd")),
        [dict(zip("abcd", row, strict=True)) for row in FLAGS],
        [[2, 0, 0, 0, 1], [0, 0, 1, 2, 0]],
    ],
)
def test_flags_are_refused_with_a_recipe_and_not_taken_for_equal_sets(search, flags):
    with pytest.raises(InputError, match="flatnonzero"):
        search(flags, 1, "jaccard")


def test_the_recipe_for_flags_agrees_with_scipy():
    found = k_closest_pairs([set(np.flatnonzero(row)) for row in FLAGS], 3, "jaccard")
    assert found.distances == pytest.approx(np.sort(pdist(FLAGS, "jaccard")))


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


@core_and_fast
def test_cosine_ignores_each_rows_length(
    search,
):
    data = planted("cosine", 1000, 100)
    lengths = 10.0 ** np.random.default_rng(0).integers(-250, 140, (1000, 1))
    assert recall_of(search(data * lengths, 50, "cosine"), pdist(data, "cosine"), 1000, 50) >= 0.98


@core_and_fast
def test_cosine_tells_nearly_parallel_vectors_apart(
    search,
):
    data = planted("cosine", 400, 40) + 1e6
    found = search(data, 20, "cosine")
    truth = pdist(data / np.linalg.norm(data, axis=1)[:, None], "sqeuclidean") / 2
    np.testing.assert_allclose(found.distances, np.sort(truth)[:20], rtol=1e-6)


@pytest.mark.parametrize("name", [name for name in AWKWARD if name != "one point"])
@pytest.mark.parametrize("recall", [0.9999, 1])
@core_and_fast
def test_awkward_points(search, name, recall):
    points = AWKWARD[name]
    assert recall_of(search(points, 3, recall=recall), pdist(points), len(points), 3) == 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_scan_is_exact_across_tiles_and_scales(dtype, monkeypatch):
    monkeypatch.setattr(spaces, "TILE", 64)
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
@core_and_fast
def test_a_large_k_gives_all_pairs(search, metric):
    data = planted(metric, 30, 3)
    assert recall_of(search(data, 10**12, metric), all_distances(data, metric), 30, 435) == 1


@every_metric
def test_thousands_of_identical_rows_take_few_comparisons(metric):
    data = planted(metric, 500, 0)
    data = data + data[:1] * 8000 if metric == "jaccard" else np.vstack([data, np.tile(data[0], (8000, 1))])
    found = k_closest_pairs(data, 100, metric)
    assert found.distances.tolist() == [0] * 100
    assert found.comparisons < 100_000


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_a_scan_does_not_measure_every_tied_pair(metric, monkeypatch):
    measured, distances = [], spaces.TunedVectors.distances
    monkeypatch.setattr(
        spaces.TunedVectors, "distances", lambda *given: measured.append(len(given[1])) or distances(*given)
    )
    found = k_closest_pairs(np.eye(400), 10, metric, recall=1)
    assert found.distances == pytest.approx(np.sqrt(2) if metric == "euclidean" else 1)
    assert sum(measured) < 1000


@core_and_fast
def test_empty_sets_equal_each_other_and_nothing_else(
    search,
):
    found = search([set(), {1, "a"}, [], (1, 1)], 6, "jaccard")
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
        (([b"one line", b"another"], 1, "jaccard"), "row 0 is bytes"),
        (([{1}, 5], 1, "jaccard"), "row 1 must be a set"),
        ((np.eye(3), 1, "jaccard"), "not an array"),
        ((None, 1, "jaccard"), "list of sets"),
        ((np.zeros((5000, 1)), 10**9), "12,497,500 pairs"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        k_closest_pairs(*arguments)


@pytest.mark.parametrize(
    ("delta", "seed", "cause"), [("x", 0, "delta"), (-1, 0, "delta"), (2, 0, "delta"), (0.1, -1, "seed")]
)
def test_a_climb_refuses_a_bad_delta_or_seed(delta, seed, cause):
    with pytest.raises(InputError, match=cause):
        Climb(Cosine(np.eye(2)), 1, delta, 3, 5, seed)


@pytest.mark.parametrize("tiny", [5e-324, 1e-320, 1e-200])
def test_the_shortest_vectors_keep_their_direction(tiny):
    found = k_closest_pairs([[tiny, tiny], [1, 1], [1, 0]], 2, "cosine")
    assert found.distances == pytest.approx([0, 1 - 0.5**0.5], abs=1e-15)
