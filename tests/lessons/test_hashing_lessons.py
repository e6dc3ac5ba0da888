"""The lessons on hashing show what they are meant to, and their checks can fail."""

import numpy as np
import pytest
from scipy.stats import binom

import lso_viz
from lso_viz.core.hashing import Hyperplanes, MinHashes, Slabs, climb
from lso_viz.core.hashing.tries import Trie
from lso_viz.core.hashing.vectors import Vectors
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.cuts import Cuts
from lso_viz.figures.panel import Panel
from lso_viz.figures.sheet import sheet
from lso_viz.figures.trie import TrieDrawing
from lso_viz.lessons._hashing.cost import exponent
from lso_viz.lessons._hashing.families import FALSE_ALARM, TRIALS, HyperplaneFamily, plausible_rates
from lso_viz.scenes.catalog import find_lesson
from tests.lessons.test_every_lesson import assert_playable

both = pytest.mark.parametrize("name", ["lsh", "lsh-trie"])


def run_code(walkthrough):
    variables = {}
    exec(walkthrough.code, variables)
    return variables


def test_the_default_climbs_stops_short_of_the_root_and_beats_brute_force():
    walkthrough = lso_viz.lesson("lsh-trie")
    found = walkthrough.results["pairs"]
    assert sorted(map("".join, zip(found["first"], found["second"], strict=True))) == ["ab", "cd", "ef", "gh", "ij"]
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
    assert "g and h" in walkthrough.steps[walkthrough.check_step].narration


def test_the_default_buckets_keep_the_near_pair_and_few_others():
    candidates = lso_viz.lesson("lsh").results["candidates"]
    assert ("a", "b") in zip(candidates["first"], candidates["second"], strict=True)
    assert len(candidates["first"]) < 66 / 3


@pytest.mark.parametrize("preset", [preset.name for preset in find_lesson("lsh").presets])
def test_the_python_finds_the_candidates_on_screen(preset):
    walkthrough = lso_viz.lesson("lsh", preset=preset)
    assert walkthrough.check.passed
    assert np.triu(run_code(walkthrough)["collide"], 1).sum() == len(walkthrough.results["candidates"]["first"])


@pytest.mark.parametrize(
    ("preset", "family", "method", "bug"),
    [
        ("hyperplanes", Hyperplanes, "bits", lambda self, points: points @ np.abs(self.normals) > 0),
        ("slabs", Slabs, "positions", lambda self, points: points @ self.directions),
        ("minhash", MinHashes, "draw", lambda count, rng: MinHashes(np.ones(count, np.uint32))),
    ],
)
def test_a_faulty_family_turns_the_check_red(preset, family, method, bug, monkeypatch):
    monkeypatch.setattr(family, method, bug)
    assert not lso_viz.lesson("lsh", preset=preset).check.passed


@pytest.mark.parametrize(
    ("owner", "name", "bug"),
    [
        (climb, "miss_chance", lambda right: lambda p, depth, *rest: right(p, 1, *rest)),
        (Trie, "_bucket_mates", lambda right: lambda *given: ((gap, left[1:-1]) for gap, left in right(*given))),
        (climb, "miss_chance", lambda right: lambda p, depth, done, *rest: right(p, depth, done + 1, *rest)),
        (Trie, "_bucket_mates", lambda right: lambda *given: ((gap, left[1:]) for gap, left in right(*given))),
        (Vectors, "distances", lambda right: lambda *given: right(*given) * 0.99),
    ],
)
def test_a_faulty_climb_turns_the_check_red(owner, name, bug, monkeypatch):
    monkeypatch.setattr(owner, name, bug(getattr(owner, name)))
    assert not lso_viz.lesson("lsh-trie").check.passed


def test_drawn_cuts_lie_where_the_symbols_change():
    slabs, origin = Slabs.draw(1, 2, np.random.default_rng(1)), np.array([103.0, -2.0])
    panel = Panel("", 400, 426, (100, 110), (-5, 5))
    ends = Cuts(panel, origin, slabs.directions.T, slabs.offsets, slabs=True).lines(slice(1)).outline.reshape(-1, 2)
    corners = slabs.symbols(np.array([[100, -5], [100, 5], [110, -5], [110, 5]]) - origin)
    levels = np.arange(corners.min() + 1, corners.max() + 1)
    np.testing.assert_allclose(slabs.positions(ends - origin).ravel(), levels.repeat(2), atol=1e-9)


def test_a_drawn_trie_joins_each_node_to_its_parent():
    drawing = TrieDrawing(sheet("", 40, 60), Trie.of(np.array([6, 0, 7, 6], np.uint64), 3), 0, 40, 0, 30)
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
    angles, chances = HyperplaneFamily(np.eye(2)).curve(2, 1, 1).T
    np.testing.assert_allclose(chances, 1 - angles / 180, atol=1e-7)


def test_the_prediction_asks_for_the_few_rows_that_collide_with_none():
    walkthrough = lso_viz.lesson("lsh")
    question = next(step.question for step in walkthrough.steps if step.question)
    assert [walkthrough.names["point"][row] for row in question.answers] == ["e", "i"]


@pytest.mark.parametrize(("name", "text"), [("lsh", "minhash"), ("lsh-trie", "notices")])
def test_lines_of_text_offer_no_choice_of_metric(name, text):
    assert set(lso_viz.lesson(name, preset=text).unused) == {"metric"}
    assert not lso_viz.lesson(name).unused


def test_the_path_to_a_row_passes_the_nodes_above_it():
    drawing = TrieDrawing(sheet("", 40, 60), Trie.of(np.array([6, 0, 7, 6], np.uint64), 3), 0, 40, 0, 30)
    assert drawing.path_to(2).outline[:, 2:].tolist() == [[25, 10], [25, 20], [35, 30]]
