"""The lessons on EMD show what they are meant to."""

from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

import lso_viz
from lso_viz.core.transport.matching import hungarian
from lso_viz.data.shapes import digit_sets
from lso_viz.data.tables import PointTable
from lso_viz.figures.tree_strokes import edge_strokes
from lso_viz.lessons._transport.two_sets import TwoSets
from lso_viz.lessons.emd.check import price_bound
from lso_viz.lessons.emd_search.record import COLLECTION, axis_bounds, scan, tight_bounds
from lso_viz.lessons.sample_tree.distortion import ManyShifts, wide_view
from lso_viz.lessons.sample_tree.record import sample_rows
from lso_viz.lessons.tree_embedding.record import embed
from lso_viz.scenes.actions import after
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.link import from_link
from lso_viz.scenes.scene import Scene

LESSONS = "emd", "tree-embedding", "tree-weights", "sample-tree"


def step_of(walkthrough, step_id):
    (step,) = (step for step in walkthrough.steps if step.id == step_id)
    return step


def told(walkthrough):
    return " ".join(step.narration for step in walkthrough.steps)


def test_greedy_loses_on_the_default_and_its_bad_case_grows():
    story = told(lso_viz.lesson("emd"))
    assert "Its total is 39." in story
    assert "The cheapest matching costs 27" in story
    for ratio in "2.", "3.5.", "5.75.", "9.125.":
        assert f"a ratio of {ratio}" in story


@pytest.mark.parametrize(
    ("clicks", "verdict"),
    [
        ("0 7 9 1 2 5 3 8 4 6", "Yours is optimal!"),
        ("0 6 1 7 2 9 3 5 4 8", "Yours is 12 dearer."),
        ("0 1 7", "How cheap can one be?"),
    ],
)
def test_the_readers_clicks_make_a_matching(clicks, verdict):
    assert verdict in told(lso_viz.lesson("emd", clicks=clicks))


def your_pairs(scene):
    names = scene.run().names
    groups = scene.lesson.setting("clicks").groups(scene.shown, scene.settings["clicks"])
    return " ".join("".join(names[row] for row in group) for group in groups)


@pytest.mark.parametrize("clicks", ["0 7 1 9 2 5 3 6 4 8", "0 1 2 3 4 7 9 5 6 8"])
@pytest.mark.parametrize(
    ("action", "left"),
    [
        ({"verb": "toggle", "name": "clicks", "id": 7}, "bz cv dw ey"),
        ({"verb": "toggle", "name": "clicks", "id": 2}, "ax bz dw ey"),
        ({"verb": "remove", "row": 7}, "bz cv dw"),  # Then e sits out, and y is free again.
        ({"verb": "remove", "row": 0}, "cv dw ey"),  # Then z sits out.
        ({"verb": "recolor", "row": 4}, "ax cv dw"),
        ({"verb": "move", "row": 0, "at": [2, 2], "pixel": 0.1}, "ax bz cv dw ey"),
    ],
)
def test_taking_a_point_back_never_pairs_the_others_anew(clicks, action, left):
    scene = Scene.start(find_lesson("emd")).with_settings({"clicks": clicks})
    assert your_pairs(scene) == "ax bz cv dw ey"
    assert set(your_pairs(after(scene, action)).split()) <= set(your_pairs(scene).split())
    assert your_pairs(after(scene, action)) == left


def test_a_new_point_joins_the_set_that_is_asked_for():
    scene = after(Scene.start(find_lesson("emd")), {"verb": "add", "at": [1, 3.5], "pixel": 0.1, "class": "B"})
    assert scene.table.classes[-1] == "B"


def test_the_optimum_is_not_told_before_the_reader_has_tried():
    walkthrough = lso_viz.lesson("emd")
    assert walkthrough.check.secret_until == "optimum"
    for step in walkthrough.steps[: walkthrough.position("prices")]:
        assert " 27" not in f"{step.narration} {step.question.reason if step.question else ''}"


def test_greedy_is_never_said_to_pay_one_times_the_optimum():
    points = [[0, 0], [2, 0], [3, 0], [5, 0], [0, 9e3], [9e3, 9e3]]
    assert "Greedy comes close here: it pays 2 more." in told(lso_viz.lesson("emd", points))


def test_the_hungarian_method_gets_stuck_and_undoes_a_pair_on_the_default():
    story = told(lso_viz.lesson("emd"))
    assert "Stuck" in story
    assert "Swap along them" in story


def test_no_prediction_takes_the_clicks_that_are_meant_for_matching():
    assert not any(step.question for step in lso_viz.lesson("emd").steps if step.chapter == "Your matching")


def test_the_price_bound_reaches_the_optimum_and_never_passes_it():
    a, b = np.random.default_rng(0).random((2, 40, 2))
    costs = cdist(a, b, "cityblock")
    least, tolls = costs[linear_sum_assignment(costs)].sum(), hungarian(costs)[1][-1].tolls
    assert price_bound(costs, tolls) == pytest.approx(least)
    assert price_bound(costs, tolls[::-1]) < least


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_says_how_it_made_two_equal_sets(name):
    one_less = Scene.start(find_lesson(name)).with_edit(Edit("remove", 0))
    assert "The sizes must be equal: z sits out." in step_of(one_less.walkthrough(), "question").narration
    assert "the rows alternate" in step_of(lso_viz.lesson(name, np.eye(4, 2)), "question").narration


def test_red_is_set_a_and_a_third_class_takes_no_part():
    table = PointTable(np.arange(10.0).reshape(5, 2), classes=["blue", "red", "green", "red", "blue"])
    sets = TwoSets(Scene.start(find_lesson("emd"), table).run())
    assert (sets.rows_a.tolist(), sets.rows_b.tolist(), sets.others.tolist()) == ([1, 3], [0, 4], [2])


def test_a_cut_parts_the_closest_pair_of_the_default_and_misleads_flowtree():
    walkthrough = lso_viz.lesson("tree-embedding")
    story = told(walkthrough)
    assert "a and v are D = 1.5 apart, but 128 in the tree" in story
    assert "The whole path now weighs 29.5" in told(lso_viz.lesson("tree-weights"))
    assert "true distances: 25.5, against an EMD of 13.5" in story
    assert sum(step.chapter == "Match bottom-up" for step in walkthrough.steps) == 3


@pytest.mark.parametrize("weights", ["indyk", "cjlw"])
@pytest.mark.parametrize("crossing", [None, (4.5, 9), (-300, 7.25)])
def test_the_python_on_screen_gives_the_tree_emd_on_screen(weights, crossing):
    walkthrough, scope = lso_viz.lesson("tree-embedding", weights=weights, seed=3, crossing=crossing), {}
    assert walkthrough.check.passed
    exec(walkthrough.code, scope)
    assert scope["tree"].emd(scope["a"], scope["b"]) == pytest.approx(
        sum(walkthrough.results["matching"]["tree distance"])
    )


def test_the_default_has_all_three_kinds_of_edge_and_more_distortion_far_from_the_sample():
    walkthrough = lso_viz.lesson("sample-tree")
    kinds = [step for step in walkthrough.steps if step.chapter == "Three kinds of edge"][-1]
    assert {"small", "shared with Ω", "in between"} <= {walkthrough.layers[number].legend for number in kinds.layers}
    (question,) = (step.question for step in walkthrough.steps if step.question and step.question.choices)
    assert question.choices[question.answers[0]] == "Rises"


def test_copies_in_one_large_tree_measure_what_separate_trees_do():
    run = Scene.start(find_lesson("sample-tree"), "clusters").run()
    sets = TwoSets(run)
    omega = run.points[sample_rows(sets, 8, 0)]
    shifts, view = ManyShifts(sets, omega, 16), wide_view(run.root)
    trees = (lso_viz.TreeEmbedding(omega, "sample", omega, seed, bounds=view, depth=12) for seed in range(200))
    separately = np.mean([tree.distances(shifts.a, shifts.b).sum() for tree in trees]) / shifts.emd
    assert shifts.stretch(np.zeros(2)) == pytest.approx(separately, rel=0.15)


@pytest.mark.parametrize("place", [(100, -5), (-3e4, 8), (1e100, 1e100)])
def test_the_sets_go_to_a_typed_place_however_far(place):
    walkthrough = lso_viz.lesson("sample-tree", handle=place)
    shown = [walkthrough.layers[number] for number in walkthrough.steps[walkthrough.position("away")].layers]
    (handle,) = (layer for layer in shown if layer.targets and layer.targets.kind == "handle")
    assert handle.outline[0] == pytest.approx(place)
    assert ((handle.targets.pixels > 0) & (handle.targets.pixels < (handle.panel.width, handle.panel.height))).all()


@pytest.mark.parametrize("offset", [(92, -21), (-200, 150)])
def test_the_stretch_outside_the_view_is_that_of_many_trees_over_a_wider_one(offset):
    scene = Scene.start(find_lesson("sample-tree"))
    run = scene.run()
    sets, wider = TwoSets(run), TwoSets(replace(scene, root=wide_view(run.root, 120)).run())
    omega, move = run.points[sample_rows(sets, 8, 0)], np.array(offset, dtype=float)
    sampled = ManyShifts(wider, omega, 70)
    assert sampled.doublings_outside(move) == 0
    assert ManyShifts(sets, omega, 30).stretch(move) == pytest.approx(sampled.stretch(move), rel=0.15)


@pytest.mark.parametrize("preset", ["cut-pair", "cities"])
@pytest.mark.parametrize("share", [(0, 0), (0.3, 0.9), (1, 1)])
def test_two_cuts_cross_where_the_handle_is(preset, share):
    run = Scene.start(find_lesson("tree-embedding"), preset).run()
    place = run.root.low + run.root.side * np.array(share)
    found = embed(run, "indyk", 5, tuple(place), False)
    assert found.tree.grid.corners(place[None], 3)[0] == pytest.approx(place, abs=1e-6 * run.root.side)
    assert found.tree.grid.top(run.points) == 0


@pytest.mark.parametrize("name", LESSONS)
@pytest.mark.parametrize("far", [1e23, 1e140])
def test_every_figure_is_drawn_beside_a_far_outlier(name, far):
    walkthrough = lso_viz.lesson(name, [[0, 0], [1, 0], [0, 1], [far, 0]])
    assert walkthrough.check.passed
    for step in range(len(walkthrough.steps)):
        assert walkthrough.figure(step).to_json()


@pytest.mark.parametrize("row", [COLLECTION + 4, COLLECTION + 10, COLLECTION + 57])
def test_the_tight_bounds_are_below_every_emd_and_rule_out_more(row):
    tables = (cdist(digit_sets()[row], each, "cityblock") for each in digit_sets()[:COLLECTION])
    emds = np.array([costs[linear_sum_assignment(costs)].sum() for costs in tables])
    assert (tight_bounds(row) <= emds + 1e-12).all()
    assert (tight_bounds(row) <= emds.min()).sum() < 8 < (axis_bounds(row) <= emds.min()).sum()


def test_the_scan_finds_the_nearest_of_all_digits():
    sets, queries = digit_sets()[:COLLECTION], digit_sets()[COLLECTION : COLLECTION + 3]
    least = np.array([min(lso_viz.emd(query, each) for each in sets) for query in queries])
    assert [scan(COLLECTION + query)[1] for query in range(3)] == pytest.approx(least)


@pytest.mark.parametrize("query", [4, 14, 21])
def test_a_miss_names_the_fewest_candidates_that_avoid_it(query):
    index, found = lso_viz.EmdIndex(digit_sets()[:COLLECTION]), {}
    for index.candidates in 30, 60, 120, 240, COLLECTION:
        found[index.candidates] = index.query(digit_sets()[COLLECTION + query])[0][0]
    enough = min(count for count, least in found.items() if least == found[COLLECTION])
    assert f" {enough} candidates would find it" in lso_viz.lesson("emd-search", query=query, candidates=30).check.miss


def test_a_missed_neighbor_is_allowed_and_comes_with_its_chance():
    found, missed, exact = (lso_viz.lesson("emd-search", preset=name) for name in ("found", "missed", "exact"))
    assert all(each.check.passed for each in (found, missed, exact, lso_viz.lesson("sample-tree", query=4)))
    assert "A blind pick of 120 misses with chance 80%" in missed.check.miss
    assert "A miss" in told(missed)
    assert not found.check.miss
    assert not exact.check.miss


@pytest.mark.parametrize(
    ("name", "link", "lesson", "step", "kept"),
    [
        ("tree-embedding", "v=1&seed=0&dimension=16&step=20", "tree-weights", "aik", {"dimension": 16}),
        ("tree-embedding", "v=1&step=10", "tree-weights", "mean", {}),
        ("sample-tree", "v=1&preset=lattices&query=4&step=17", "emd-search", "scan", {"query": 4}),
    ],
)
def test_an_old_link_follows_its_chapter(name, link, lesson, step, kept):
    scene = from_link(find_lesson(name), dict(parse_qsl(link)))
    assert (scene.lesson.name, scene.step) == (lesson, step)
    assert kept.items() <= scene.settings.items()


def test_a_run_of_only_children_is_one_stroke_unless_a_node_is_left_out():
    at, parent = np.array([[1.0, 0], [1, 1], [0, 2], [2, 2], [0, 3], [0, 4], [0, 5]]), np.array([-1, 0, 1, 1, 2, 4, 5])
    assert edge_strokes(at, parent, np.arange(1, 7)).tolist() == [
        [1, 1, 0, 2],
        [1, 1, 2, 2],
        [0, 2, 0, 5],
        [1, 0, 1, 1],
    ]
    assert edge_strokes(at, parent, np.array([4, 6])).tolist() == [[0, 2, 0, 3], [0, 4, 0, 5]]


def test_flowtree_keeps_the_trees_pairs_even_when_the_cells_are_ignored():
    assert "true distances: 25.5, against" in told(lso_viz.lesson("tree-embedding", ignore_cells=True))


def test_the_prediction_does_not_call_a_move_toward_the_sample_a_move_away():
    walkthrough = lso_viz.lesson("sample-tree", handle=(5, 13))
    (question,) = (step.question for step in walkthrough.steps if step.question and step.question.choices)
    assert "toward Ω" in question.prompt
    assert "Farther" not in question.reason
