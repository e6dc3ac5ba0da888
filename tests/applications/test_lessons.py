from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings

import lso_viz
from lso_viz.core import adjacency
from lso_viz.core.applications import dynamic_bichromatic, graphs, leads, maintained
from lso_viz.core.applications.routes import recursive_route
from lso_viz.data.tables import PointTable
from lso_viz.figures.palette import FIRST, SECOND
from lso_viz.lessons._applications import network, route
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.scene import Scene
from tests.point_sets import unit_points


def play(name, preset, **changes):
    return Scene.start(find_lesson(name), preset).with_settings(changes).walkthrough()


def told(walkthrough, chapter):
    return [step.narration for step in walkthrough.steps if step.chapter == chapter]


def test_the_closest_pair_hides_from_the_unshifted_orderings():
    walkthrough = lso_viz.lesson("closest-pair")
    assert ["0.707 apart" in words for words in told(walkthrough, "Scan")[1:4]] == [False, False, True]
    assert "3 adjacencies broken, 6 made" in told(walkthrough, "Insert")[1]
    assert "0.707" in told(walkthrough, "Insert")[1]
    assert "0.707" not in told(walkthrough, "Delete")[0]


def test_the_red_blue_argument_is_shown_on_a_pair_other_than_the_closest():
    assert "7.09 ≤ 1.63 + 4.4 + 1.4." in told(play("closest-pair", "red-blue"), "Why it works")[1]


@pytest.mark.parametrize(
    ("classes", "reds", "said"),
    [
        (["blue", "Red", "blue", "Red"], [1, 3], ""),
        (["red", "green", "blue", "blue"], [0], "Every class but red counts as blue."),
        (["blue", "ash", "blue", "blue"], [1], "Every class but blue counts as red."),
        (["oak", "ash", "elm", "ash"], [1, 3], "Class “ash” is red, and the other 2 are blue."),
        (None, [0, 2], "rows alternate in color."),
    ],
)
def test_classes_become_red_and_blue(classes, reds, said):
    table = PointTable(np.array([[0, 0], [1, 3], [4, 1], [5, 5.0]]), classes=classes)
    walkthrough = lso_viz.lesson("closest-pair", table, colors="two")
    marks = {walkthrough.layers[number].legend: walkthrough.layers[number] for number in walkthrough.steps[0].layers}
    assert marks["red"].targets.ids.tolist() == reds
    assert [marks[color].trace["marker"]["color"] for color in ("red", "blue")] == [SECOND, FIRST]
    assert walkthrough.steps[0].narration.endswith(said)
    assert walkthrough.check.passed


def test_the_query_finds_its_neighbor_only_after_a_shift_and_misses_in_the_bad_case():
    searches = told(lso_viz.lesson("nearest-neighbor"), "Search")
    assert ["0.696" in words for words in searches[1:4]] == [False, False, True]
    assert "the ratio is 1.24×" in told(play("nearest-neighbor", "near-miss"), "Search")[-1]


@pytest.mark.parametrize("grid", [2, 4])
def test_the_lessons_show_the_answers_of_the_library(grid):
    points = np.random.default_rng(grid).random((60, 2))
    shown = lso_viz.lesson("nearest-neighbor", points, grid=grid, query=(0.4, 0.7)).results["neighbor"]
    bounds = (points.min(axis=0), points.max(axis=0))
    assert shown["point"] == [f"#{lso_viz.NeighborIndex(points, grid=grid, bounds=bounds).query([0.4, 0.7])[1]}"]
    shown = lso_viz.lesson("closest-pair", points, grid=grid, colors="two").results["pair"]
    assert shown["distance"][0] == lso_viz.bichromatic_pair(points[::2], points[1::2], grid=grid).distance
    shown = lso_viz.lesson("spanner", points, grid=grid).results["edges"]
    assert shown["to"] == [f"#{row}" for row in lso_viz.spanner(points, grid=grid)[:, 1]]


def test_the_spanner_recurses_recovers_from_a_knockout_and_lacks_a_tree_edge():
    walkthrough = lso_viz.lesson("spanner")
    assert "2 gaps are left, each inside" in told(walkthrough, "A route")[1]
    assert "1 gap is left, inside" in told(walkthrough, "A route")[2]
    hurt, ready = told(walkthrough, "Knock out")
    assert "stretch 1.11×" in hurt
    assert "stretch 1.01×" in ready
    assert "lacks 1 " in told(walkthrough, "Spanning tree")[-1]


def test_knocking_out_more_than_k_can_cut_the_graph():
    line = np.column_stack([np.arange(12.0), np.zeros(12)])
    edges = lso_viz.spanner(line, grid=2)
    around_the_end = edges[edges[:, 0] == 0, 1].tolist()
    assert "in pieces" in lso_viz.lesson("spanner", line, faults=0, removed=around_the_end).check.measured


@settings(max_examples=25)
@given(unit_points(most=30))
def test_the_proofs_route_is_a_walk_in_the_graph_within_the_bound(points):
    family = lso_viz.OrderingFamily(points, grid=[16, 32, 64][points.shape[1] - 1])
    taken = np.array([(crossing.a, crossing.b) for level in recursive_route(family, 0, 1) for crossing in level])
    assert network.among(np.sort(taken), family.adjacent_pairs()).all()
    balance = np.bincount(taken[:, 0], minlength=30) - np.bincount(taken[:, 1], minlength=30)
    assert balance.tolist() == [1, -1] + [0] * 28
    length, eps = np.linalg.norm(points[taken[:, 0]] - points[taken[:, 1]], axis=1).sum(), family.proven_eps
    assert length <= (1 + 2 * eps) / (1 - 2 * eps) * np.linalg.norm(points[0] - points[1])


def test_a_lead_that_is_never_followed_up_turns_the_check_red(monkeypatch):
    monkeypatch.setattr(leads.Leads, "_settle", lambda self: None)
    assert not lso_viz.lesson("closest-pair").check.passed


def test_adjacencies_that_outlive_a_deletion_turn_the_check_red(monkeypatch):
    monkeypatch.setattr(dynamic_bichromatic.Adjacencies, "delete", lambda self, id: self.orders.delete(id))
    assert not play("closest-pair", "red-blue").check.passed


def test_keys_that_forget_their_shift_turn_the_check_red(monkeypatch):
    coordinates = maintained.Frame.coordinates
    monkeypatch.setattr(maintained.Frame, "coordinates", lambda *call: coordinates(*call)[:1] * 3)
    assert not lso_viz.lesson("nearest-neighbor").check.passed


def test_forgetting_the_lowest_level_turns_the_check_red(monkeypatch):
    levels = adjacency.ZOrder.levels
    monkeypatch.setattr(adjacency, "MOST_CHILDREN_SORTED", 0)
    monkeypatch.setattr(adjacency.ZOrder, "levels", lambda *call: list(levels(*call))[1:])
    assert not lso_viz.lesson("spanner").check.passed


def test_a_sort_that_loses_a_point_turns_the_check_red(monkeypatch):
    pairs = adjacency._sorted_pairs

    def without_row_0(*call):
        return ((i[i * j > 0], j[i * j > 0]) for i, j in pairs(*call))

    monkeypatch.setattr(adjacency, "_sorted_pairs", without_row_0)
    assert not lso_viz.lesson("spanner").check.passed


def test_a_tree_that_stops_short_turns_the_check_red(monkeypatch):
    monkeypatch.setattr(network, "kruskal", lambda *graph: graphs.kruskal(*graph)[:-1])
    assert not lso_viz.lesson("spanner").check.passed


@pytest.mark.parametrize(
    ("module", "name", "bug", "fault"),
    [
        (
            network,
            "edge_batches",
            lambda sound, family, k: ((i[1:], j[1:]) for i, j in sound(family, k)),
            "wrong edges",
        ),
        (network, "edge_batches", lambda sound, family, k: sound(family, 0), "too few spare edges"),
        (network, "kruskal", lambda sound, points, edges: sound(points, edges[edges[:, 0] % 4 > 0]), "least tree"),
        (route, "recursive_route", lambda sound, *trip: sound(*trip)[:-1], "a broken route"),
    ],
)
def test_a_mistake_that_stays_within_the_bounds_turns_the_check_red(monkeypatch, module, name, bug, fault):
    monkeypatch.setattr(module, name, partial(bug, getattr(module, name)))
    check = lso_viz.lesson("spanner").check
    assert fault in check.measured
    assert not check.passed


@pytest.mark.parametrize("preset", ["parted", "red-blue"])
def test_updates_with_no_shifts_keep_only_the_unshifted_orderings(preset):
    walkthrough = play("closest-pair", preset, no_shifts=True, grid=2)
    assert "the two unshifted orderings" in told(walkthrough, "Insert")[0]
    assert "2 adjacencies broken, 4 made" in told(walkthrough, "Insert")[1]
    assert ("after an update" in walkthrough.check.measured) == (preset == "parted")


@pytest.mark.parametrize("no_shifts", [False, True])
@pytest.mark.parametrize(
    ("name", "preset"),
    [("closest-pair", "parted"), ("closest-pair", "red-blue"), ("nearest-neighbor", "across"), ("spanner", "towns")],
)
def test_the_python_first_prints_what_is_on_screen(name, preset, no_shifts, capsys):
    walkthrough = play(name, preset, no_shifts=no_shifts)
    exec(walkthrough.code, {})
    words = capsys.readouterr().out.splitlines()[0].split()
    if name == "spanner":
        assert int(words[0]) == len(walkthrough.results["edges"]["to"])
    else:
        (result,) = walkthrough.results.values()
        assert float(words[-1]) == pytest.approx(result["distance"][0])


def test_an_insertion_that_makes_no_adjacency_turns_the_check_red(monkeypatch):
    beside_a_blue_point = {"new": (5.0, 3.0), "grid": 2}
    assert play("closest-pair", "red-blue", **beside_a_blue_point).check.passed
    monkeypatch.setattr(dynamic_bichromatic.Adjacencies, "insert", lambda self, *new: self.orders.insert(*new))
    assert "after an update" in play("closest-pair", "red-blue", **beside_a_blue_point).check.measured
