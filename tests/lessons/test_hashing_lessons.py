"""The lessons on hashing show what they are meant to, and their checks can fail."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import binom

import lso_viz
from lso_viz.core.hashing import Cosine, Slabs
from lso_viz.core.hashing.tries import Trie
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.cuts import Cuts
from lso_viz.figures.panel import Panel
from lso_viz.figures.sheet import sheet
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.lessons._hashing import brute_force
from lso_viz.lessons._hashing.text_lines import wrapped
from lso_viz.lessons.lsh.check import FALSE_ALARM, plausible_rates
from lso_viz.lessons.lsh.families import TRIALS, family_of
from lso_viz.lessons.lsh_trie.cost import exponent
from lso_viz.lessons.lsh_trie.drawing import TrieDrawing
from lso_viz.scenes.catalog import find_lesson
from tests.lessons.playable import assert_playable

both = pytest.mark.parametrize("name", ["lsh", "lsh-trie"])


def run_code(walkthrough):
    variables = {}
    exec(walkthrough.code, variables)
    return variables


def written(walkthrough, step):
    return " ".join(text for number in step.layers for text in (walkthrough.layers[number].trace or {}).get("text", []))


def test_the_default_climbs_stops_short_of_the_root_and_beats_brute_force():
    walkthrough = lso_viz.lesson("lsh-trie")
    found = walkthrough.results["pairs"]
    assert sorted(zip(found["first row"], found["second row"], strict=True)) == [(i, i + 1) for i in range(0, 10, 2)]
    assert found["first"] == [walkthrough.names["point"][row] for row in found["first row"]]
    reproduced = run_code(walkthrough)
    assert 0 < reproduced["visit"].depth < reproduced["climb"].depth
    assert reproduced["climb"].comparisons < 78 / 2


def test_without_contrast_the_climb_loses_to_brute_force():
    assert run_code(lso_viz.lesson("lsh-trie", preset="equidistant"))["climb"].comparisons > 16 * 15 / 2


@pytest.mark.parametrize("preset", [preset.name for preset in find_lesson("lsh-trie").presets])
def test_the_python_finds_the_pairs_on_screen(preset):
    walkthrough = lso_viz.lesson("lsh-trie", preset=preset)
    assert walkthrough.check.passed
    assert run_code(walkthrough)["visit"].distances.tolist() == walkthrough.results["pairs"]["distance"]


def test_stopping_early_misses_a_planted_pair_and_says_which():
    walkthrough = lso_viz.lesson("lsh-trie", early=True)
    assert not walkthrough.check.passed
    assert "Gus and Hal" in walkthrough.steps[walkthrough.check_step].narration
    *_, rule = (step for step in walkthrough.steps if step.name == "rule")
    assert "stop anyway" in written(walkthrough, rule)
    assert "go on" not in written(walkthrough, rule) + rule.narration


@pytest.mark.parametrize("preset", ["thirteen", "notices"])
def test_a_miss_that_the_promise_allows_is_never_red(preset):
    checks = [lso_viz.lesson("lsh-trie", preset=preset, seed=seed).check for seed in range(100)]
    assert all(check.passed for check in checks)
    assert all(bool(check.miss) == (check.measured != "5 of 5 in this run") for check in checks)
    assert preset != "thirteen" or ("10%" in checks[24].miss and "10%" in checks[38].miss)


@pytest.mark.parametrize("preset", ["hyperplanes", "slabs", "minhash"])
def test_no_seed_raises_a_false_alarm_about_the_rates(preset):
    assert all(lso_viz.lesson("lsh", preset=preset, seed=seed).check.passed for seed in range(0, 100, 4))


def test_a_turning_hyperplane_parts_a_pair_for_as_many_degrees_as_lie_between_them():
    points, parted = [[1, 0], [np.cos(np.pi / 3), np.sin(np.pi / 3)], [-1, -0.2]], 0
    for turn in range(0, 180, 6):
        walkthrough = lso_viz.lesson("lsh", points, metric="cosine", length=1, tables=1, turn=turn)
        found = walkthrough.results["candidates"]
        parted += 6 * (("a", "b") not in zip(found["first"], found["second"], strict=True))
        assert sum(len(table.candidates) for table in run_code(walkthrough)["tables"]) == len(found["first"])
    assert parted == 60


@pytest.mark.parametrize("preset", ["named", "slabs"])
def test_the_knob_leaves_its_track_where_it_is(preset):
    walkthroughs = (lso_viz.lesson("lsh", preset=preset, turn=turn) for turn in (0, 111))
    tracks = [next(layer.stops.places for layer in each.layers if layer.stops) for each in walkthroughs]
    np.testing.assert_allclose(*tracks, atol=1e-9)


def test_found_lines_can_be_read_in_full_on_the_page_and_in_the_download():
    long = "图书馆今天下午五点关门，请各位同学提前归还所借的图书。" * 50
    lines = [long, "明天的天气非常好", long.replace("五", "六"), "食堂今天有饺子"]
    walkthrough = lso_viz.lesson("lsh-trie", TextTable(lines), k=1)
    assert_playable(walkthrough)
    found = walkthrough.results["pairs"]
    assert (found["first line"], found["second line"]) == ([lines[0]], [lines[2]])
    pages = [step for step in walkthrough.steps if step.name == "read"]
    text = "".join(written(walkthrough, step) for step in pages)
    assert len(pages) > 1
    assert re.sub("[ -~]", "", text) == lines[0] + lines[2]


@pytest.mark.parametrize("text", ["", "one two three " * 9, "x" * 99, "猫" * 40 + " cat"])
def test_wrapping_loses_nothing_and_fits(text):
    pieces = list(wrapped(text, 100, 10))
    assert "".join(pieces) == text
    assert all(len(piece) <= 17 and piece.count("猫") <= 10 for piece in pieces)


@pytest.mark.parametrize("dimension", [1, 2, 70])
def test_the_lessons_brute_force_agrees_with_scipy(dimension):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(90, dimension)) * 1e-6 + rng.integers(1, 4, size=(90, 1)) ** 9
    found = euclidean_distances(points)
    np.testing.assert_allclose(found, pdist(points), rtol=1e-10)
    expected = np.column_stack(np.triu_indices(90, 1))[found.argsort(kind="stable")[:20]]
    assert np.array_equal(brute_force.closest(found, 90, 20), expected)
    flags = rng.random((40, 9)) < 0.3
    sets = [set(map(str, np.flatnonzero(row))) for row in flags]
    np.testing.assert_allclose(brute_force.jaccard_distances(sets), pdist(flags, "jaccard"))


def test_the_default_buckets_keep_the_near_pair_and_few_others():
    candidates = lso_viz.lesson("lsh").results["candidates"]
    assert ("Ada", "Ben") in zip(candidates["first"], candidates["second"], strict=True)
    assert len(candidates["first"]) < 66 / 3


@pytest.mark.parametrize("preset", [preset.name for preset in find_lesson("lsh").presets])
def test_the_python_finds_the_candidates_on_screen(preset):
    walkthrough = lso_viz.lesson("lsh", preset=preset)
    assert walkthrough.check.passed
    assert sum(len(table.candidates) for table in run_code(walkthrough)["tables"]) == len(
        walkthrough.results["candidates"]["first"]
    )


def test_drawn_cuts_lie_where_the_symbols_change():
    slabs, origin = Slabs.draw(1, 2, np.random.default_rng(1)), np.array([103.0, -2.0])
    panel = Panel("", 400, 426, (100, 110), (-5, 5))
    ends = Cuts(panel, origin, slabs.directions.T, slabs.offsets, slabs=True).lines(slice(1)).outline.reshape(-1, 2)
    corners = slabs.symbols(np.array([[100, -5], [100, 5], [110, -5], [110, 5]]) - origin)
    levels = np.arange(corners.min() + 1, corners.max() + 1)
    np.testing.assert_allclose(slabs.positions(ends - origin).ravel(), levels.repeat(2), atol=1e-9)


def test_a_drawn_trie_joins_each_node_to_its_parent():
    drawing = TrieDrawing(sheet("", 40, 60), Trie.of(np.array([6, 0, 7, 6], np.int64), 3), 0, 40, 0, 30)
    assert sorted(drawing.strokes().tolist()) == [
        [5, 10, 5, 30],
        [20, 0, 5, 10],
        [20, 0, 25, 10],
        [25, 10, 25, 20],
        [25, 20, 20, 30],
        [25, 20, 35, 30],
    ]


@both
@pytest.mark.parametrize(
    "data",
    [
        TextTable(["", "!!", "<b>bold</b> $x$", "bold x", "Ünïcode wörds " * 200]),
        TextTable(["the same line"] * 40),
        np.arange(6.0)[:, None] ** 2,
        np.random.default_rng(0).normal(size=(30, 500)),
        np.vstack([np.random.default_rng(0).normal(size=(8, 3)) * 1e-200, np.full(3, 1e-149)]),
    ],
    ids=["odd lines", "equal lines", "one coordinate", "many coordinates", "tiny"],
)
def test_other_kinds_of_data_play(name, data):
    walkthrough = lso_viz.lesson(name, data, **({"recall": 0.99} if name == "lsh-trie" else {}))
    assert_playable(walkthrough)
    assert walkthrough.check.passed


@both
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_long_names_fit_in_the_narration(name, metric):
    points = np.random.default_rng(0).normal(size=(20, 2)) * 1e-9
    assert_playable(lso_viz.lesson(name, PointTable(points, ["Saint-Somewhere-on-Sea"] * 20, unit="km"), metric=metric))


@both
def test_a_point_without_a_direction_is_named(name):
    with pytest.raises(lso_viz.InputError, match="b is at the origin"):
        lso_viz.lesson(name, [[1, 2], [0, 0], [3, 1]], metric="cosine")


@pytest.mark.parametrize(
    ("data", "contrast", "rho"),
    [(np.eye(16), "1", "1"), (np.ones((4, 2)), "1", "1"), (np.eye(3)[[0, 0, 1]], "∞", None)],
)
def test_the_cost_is_told_even_without_contrast_or_with_no_end_of_it(data, contrast, rho):
    walkthrough = lso_viz.lesson("lsh-trie", data, k=1)
    assert_playable(walkthrough)
    spread, theorem = (step.narration for step in walkthrough.steps if step.chapter == "The cost")
    assert f"the contrast, here {contrast}." in spread
    assert rho is None or f"ρ = {rho}," in theorem


def test_rho_is_the_ratio_of_the_logarithms():
    assert exponent(0.5, 0.125) == pytest.approx(1 / 3)
    assert (exponent(1, 0.5), exponent(0.5, 0), exponent(0.4, 0.5)) == (0, 0, 1)


def test_the_rates_that_chance_allows_are_the_binomial_quantiles():
    chances = np.array([0, 1e-6, 0.01, 0.29, 0.5, 0.98, 1])
    expected = binom.interval(1 - FALSE_ALARM / len(chances), TRIALS, chances.clip(1e-9, 1 - 1e-9))
    np.testing.assert_allclose(np.multiply(plausible_rates(chances), TRIALS), expected)


def test_the_curve_of_one_hyperplane_is_straight_in_the_angle():
    angles, chances = family_of(Cosine(np.eye(2))).curve(2, 1, 1).T
    np.testing.assert_allclose(chances, 1 - angles / 180, atol=1e-7)


def test_the_prediction_asks_for_the_few_rows_that_collide_with_none():
    walkthrough = lso_viz.lesson("lsh")
    question = next(step.question for step in walkthrough.steps if step.question)
    assert [walkthrough.names["point"][row] for row in question.answers] == ["Eve", "Ivy"]


@pytest.mark.parametrize(("name", "text"), [("lsh", "minhash"), ("lsh-trie", "notices")])
def test_lines_of_text_offer_no_choice_of_metric(name, text):
    assert "metric" in lso_viz.lesson(name, preset=text).unused
    assert not lso_viz.lesson(name).unused


def test_the_path_to_a_row_passes_the_nodes_above_it():
    drawing = TrieDrawing(sheet("", 40, 60), Trie.of(np.array([6, 0, 7, 6], np.int64), 3), 0, 40, 0, 30)
    assert drawing.path_to(2).outline[:, 2:].tolist() == [[25, 10], [25, 20], [35, 30]]


def test_the_chart_of_collisions_ends_at_the_widest_possible_angle():
    chart = lso_viz.lesson("lsh").steps[-1].panels[1]
    assert "angle" in chart.x_axis["title"]["text"]
    assert 180 <= chart.x_range[1] < 185
