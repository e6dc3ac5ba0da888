"""The lessons on EMD show what they are meant to, and their live checks notice a wrong algorithm."""

from dataclasses import replace

import numpy as np
import pytest

import lso_viz
from lso_viz.core.transport import EmdIndex, TreeEmbedding, emd_matching, greedy_matching, mean_weights
from lso_viz.core.transport import embedding as embedding_module
from lso_viz.core.transport import matching as matching_module
from lso_viz.data.tables import PointTable
from lso_viz.figures.tree_strokes import edge_strokes
from lso_viz.lessons._transport.certificates import price_bound
from lso_viz.lessons._transport.distortion import ManyShifts, sample_rows, wide_view
from lso_viz.lessons._transport.two_sets import TwoSets
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.scene import Scene

LESSONS = "emd", "tree-embedding", "sample-tree"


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
        ("0 1 7", "Your turn"),
    ],
)
def test_the_readers_clicks_make_a_matching(clicks, verdict):
    assert verdict in told(lso_viz.lesson("emd", clicks=clicks))


def test_no_prediction_takes_the_clicks_that_are_meant_for_matching():
    assert not any(step.question for step in lso_viz.lesson("emd").steps if step.chapter == "Your matching")


def test_the_price_bound_reaches_the_optimum_and_never_passes_it():
    a, b = np.random.default_rng(0).random((2, 40, 2))
    distances, best = matching_module.all_distances(a, b), emd_matching(a, b)
    assert price_bound(distances, best) == pytest.approx(best.cost)
    assert 0 < price_bound(distances, greedy_matching(a, b)) <= best.cost


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_says_how_it_made_two_equal_sets(name):
    one_less = Scene.start(find_lesson(name)).with_edit(Edit("remove", 0))
    assert "The sizes must be equal: z sits out." in one_less.walkthrough().steps[0].narration
    assert "the rows alternate" in lso_viz.lesson(name, np.eye(4, 2)).steps[0].narration


def test_red_is_set_a_and_a_third_class_takes_no_part():
    table = PointTable(np.arange(10.0).reshape(5, 2), classes=["blue", "red", "green", "red", "blue"])
    sets = TwoSets(Scene.start(find_lesson("emd"), table).run())
    assert (sets.rows_a.tolist(), sets.rows_b.tolist(), sets.others.tolist()) == ([1, 3], [0, 4], [2])


def test_a_cut_parts_the_closest_pair_of_the_default_and_misleads_flowtree():
    walkthrough = lso_viz.lesson("tree-embedding")
    story = told(walkthrough)
    assert "a and v are 1.5 apart, but 128 in the tree" in story
    assert "CJLW's weights add up to 29.5" in story
    assert "true distances: 25.5, against an EMD of 13.5" in story
    assert sum(step.chapter == "Match bottom-up" for step in walkthrough.steps) == 3


@pytest.mark.parametrize("weights", ["indyk", "cjlw"])
def test_the_python_on_screen_gives_the_tree_emd_on_screen(weights):
    walkthrough, scope = lso_viz.lesson("tree-embedding", weights=weights, seed=3), {}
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
    assert "A full scan agrees" in told(walkthrough)


def test_copies_in_one_large_tree_measure_what_separate_trees_do():
    run = Scene.start(find_lesson("sample-tree"), "clusters").run()
    sets = TwoSets(run)
    omega = run.points[sample_rows(sets, 8, 0)]
    shifts, view = ManyShifts(sets, omega, 16), wide_view(run.root)
    trees = (TreeEmbedding(omega, "sample", omega, seed, bounds=view, depth=12) for seed in range(200))
    separately = np.mean([tree.distances(shifts.a, shifts.b).sum() for tree in trees]) / shifts.emd
    assert shifts.distortion(np.zeros(2)) == pytest.approx(separately, rel=0.15)


def test_a_missed_neighbor_is_shown_as_a_miss(monkeypatch):
    elect = EmdIndex._elect
    monkeypatch.setattr(EmdIndex, "_elect", lambda *given: (elect(*given)[0], np.arange(3)))
    walkthrough = lso_viz.lesson("sample-tree")
    assert not walkthrough.check.passed
    assert "A miss" in told(walkthrough)


@pytest.mark.parametrize("preset", ["piles", "digits"])
def test_the_check_notices_an_assignment_on_the_transposed_table(monkeypatch, preset):
    solve = matching_module.linear_sum_assignment
    monkeypatch.setattr(matching_module, "linear_sum_assignment", lambda costs: solve(costs.T))
    assert not lso_viz.lesson("emd", preset=preset).check.passed


def test_the_check_notices_cells_that_are_off_by_one_point(monkeypatch):
    match = embedding_module.match_bottom_up

    def misaligned(points, nesting):
        return match(points, replace(nesting, shared=np.roll(nesting.shared, 1)))

    monkeypatch.setattr(embedding_module, "match_bottom_up", misaligned)
    assert not lso_viz.lesson("tree-embedding").check.passed


def test_the_check_notices_a_vector_without_its_last_edge(monkeypatch):
    terms = TreeEmbedding.terms
    monkeypatch.setattr(TreeEmbedding, "terms", lambda *given: tuple(each[:, :-1] for each in terms(*given)))
    assert not lso_viz.lesson("tree-embedding").check.passed


@pytest.mark.parametrize(
    ("name", "owner", "attribute", "bug"),
    [
        ("emd", matching_module, "cdist", lambda right: lambda a, b, metric: right(a, b)),
        ("emd", matching_module, "_greedy_among_closest", lambda right: lambda table, count: right(-table, count)),
        ("tree-embedding", mean_weights, "mean_distances", lambda right: lambda *given: 1.01 * right(*given)),
        ("sample-tree", mean_weights, "mean_distances", lambda right: lambda *given: 1.01 * right(*given)),
        ("sample-tree", matching_module, "nearest_in", lambda right: lambda a, omega: right(a[1:], omega)),
        ("sample-tree", EmdIndex, "_rerank", lambda right: lambda *given: right(*given[:-1], 2 * given[-1])),
    ],
)
def test_the_check_notices_a_small_bug(monkeypatch, name, owner, attribute, bug):
    assert lso_viz.lesson(name).check.passed  # also, what the lesson caches must not be built with the bug
    monkeypatch.setattr(owner, attribute, bug(getattr(owner, attribute)))
    assert not lso_viz.lesson(name).check.passed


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
