"""Each default example shows what it is meant to."""

import json
import re
from itertools import product

import numpy as np
import pytest

import lso_viz
from lso_viz.lessons._examples import ROOT
from lso_viz.lessons._orderings.cells import QuadtreeDrawing
from lso_viz.lessons._orderings.item_views import ItemView
from lso_viz.lessons.shifted_quadtrees.experiment import worst_side_ratio
from lso_viz.player.wire import walkthrough_json
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.link import from_link
from tests.core.oracles import is_local


def narration(name, **settings):
    return " ".join(step.narration for step in lso_viz.lesson(name, **settings).steps)


def test_compression_shortens_the_default_tree_and_tames_the_close_pair():
    assert "18 nodes are left of 20, at depth 3 instead of 5" in narration("quadtree")
    # 5.3 and 5.302 first fall into different cells at side 1/256, twelve halvings of 16.
    assert "at depth 2 instead of 12" in narration("quadtree", preset="close-pair")


def test_the_split_that_parts_the_close_pair_is_enlarged_beside_the_plane():
    splits = [step for step in lso_viz.lesson("quadtree", preset="close-pair").steps if step.name == "split"]
    view = splits[-1].panels[1]
    d, e = view.pixels(lso_viz.preset("quadtree", "close-pair").coords[-2:])
    assert view.title == "The cell on level 11"
    assert np.abs(d - e).max() > 50
    assert {step.panels[0].editable for step in splits} == {True}


def test_the_bound_on_nodes_is_told_apart_from_their_number():
    assert "at most 2n − 1 = 23 nodes, and this tree has 18" in narration("quadtree")


def test_narration_claims_no_change_where_there_is_none():
    assert "here it is the same tree" in narration("quadtree", preset="lattice")
    assert "Slide the trees" not in narration("eps-quadtree", grid=2)


@pytest.mark.parametrize("switch", ["no_shifts", "even_shifts", "one_tree", "one_path"])
def test_the_locality_is_not_promised_with_a_part_of_the_proof_switched_off(switch):
    assert "this promise can fail" in narration("orderings", **{switch: True})
    assert "this promise can fail" not in narration("orderings")


def test_the_twelve_points_read_in_the_classic_order_and_part_two_neighbors():
    assert "".join(lso_viz.lesson("dfs-order").results["order"]["name"]) == "hfakeljigbdc"
    assert "Yet 5 points lie between them" in narration("dfs-order")


def test_the_keys_on_screen_are_in_dictionary_order():
    keys = re.findall(r"key (\d+), place", narration("dfs-order", child_order="u"))
    assert len(keys) == 12
    assert keys == sorted(keys)
    assert "That of g begins 344" in narration("dfs-order")


@pytest.mark.parametrize(("slide", "side"), [(0, 16), (20, 32), (40, 2)])
def test_sliding_by_hand_passes_through_the_three_shifts(slide, side):
    assert f"At {slide}/60, the common cell has side {side}," in narration("shifted-quadtrees", slide=slide)


@pytest.mark.parametrize("switch", ["no_shifts", "even_shifts"])
def test_the_bound_for_three_shifts_is_not_claimed_for_another_number(switch):
    walkthrough = lso_viz.lesson("shifted-quadtrees", **{switch: True})
    told = " ".join(step.narration + step.formula for step in walkthrough.steps)
    assert not re.search("8\\.49|[Oo]ne of three", told)


@pytest.mark.parametrize("name", ["shifted-quadtrees", "orderings"])
def test_a_chosen_pair_is_followed_or_refused_by_name(name):
    points = [[0, 0], [0, 0], [1, 0], [5, 3]]
    with pytest.raises(lso_viz.InputError, match="both would be c"):
        lso_viz.lesson(name, points, p=2, q=2)
    with pytest.raises(lso_viz.InputError, match="a and b coincide"):
        lso_viz.lesson(name, points, p=0, q=1)
    for role, row in product("pq", range(4)):
        assert lso_viz.lesson(name, points, **{role: row}).settings[role] == row


@pytest.mark.parametrize(
    ("name", "link", "shown"),
    [
        ("shifted-quadtrees", {"p": "1", "q": "1"}, {"p": 1, "q": 0}),
        ("walecki", {"a": "7", "b": "7"}, {"a": 7, "b": 0}),
    ],
)
def test_a_version_1_link_with_one_point_twice_opens_on_the_pair_that_it_showed(name, link, shown):
    settings = from_link(find_lesson(name), {"v": "1", **link}).walkthrough().settings
    assert {role: settings[role] for role in shown} == shown


def test_walecki_refuses_one_item_as_a_pair_and_says_when_a_choice_wraps_around():
    with pytest.raises(lso_viz.InputError, match="two different items"):
        lso_viz.lesson("walecki", a=3, b=3)
    assert lso_viz.lesson("walecki", b=2).settings["b"] == 2
    assert lso_viz.lesson("walecki", preset="sixteen", n=8).note == "With only 8 items, item 1 stands in for 9."


@pytest.mark.parametrize(
    ("name", "step", "setting"),
    [("shifted-quadtrees", "slide", "slide"), ("walecki", "dial", "turn"), ("orderings", "family", "ordering")],
)
def test_a_knob_stands_on_its_stop_and_leaves_its_track_alone(name, step, setting):
    def knob(**settings):
        walkthrough = lso_viz.lesson(name, **settings)
        layers = [walkthrough.layers[number] for number in walkthrough.steps[walkthrough.position(step)].layers]
        return next(layer for layer in layers if layer.stops)

    stops = knob().stops
    for index in 0, 2, -1:
        moved = knob(**{setting: stops.values[index]})
        assert moved.outline[0] == pytest.approx(stops.places[index])
        assert moved.stops.values == stops.values


def test_each_axis_spoils_one_shift_of_the_default_pair():
    points = lso_viz.preset("shifted-quadtrees").coords
    assert lso_viz.ShiftedQuadtrees(points, ROOT).common_sides(0, 1).tolist() == [16, 32, 2]
    assert "Spoiled here: shift 0 and shift 1/3. Spared: shift 2/3." in narration("shifted-quadtrees")


def test_the_default_tree_pulls_apart_into_three():
    assert "Tree 2 has levels −2, 1, 4" in narration("eps-quadtree")


def test_the_default_pair_is_parted_four_times_as_finely_by_its_own_tree():
    # Al and Bo are 3.61 apart. The subcells have sides 2 and 1/2, so diagonals 2.83 and 0.707.
    assert "so ε = 0.2 instead of 0.78" in narration("eps-quadtree")
    assert "belongs to tree 1, which is missing" in narration("eps-quadtree", one_tree=True)


def test_sixteen_items_are_read_off_the_lettered_grid():
    assert "Path 0 reads ABPCODNEMFLGKHJI" in narration("walecki", n=16)


def test_the_default_pair_needs_the_proof_and_has_points_from_both_clumps_between():
    points, told = lso_viz.preset("orderings").coords, narration("orderings")
    family = lso_viz.OrderingFamily(points, grid=32, bounds=ROOT)
    assert family.proven_eps < 1 / 2
    assert not is_local(points, family.shifted.order(0), 0, 1, family.proven_eps)
    assert family.ordering(family.witness(0, 1)) == (1, 3, 48)
    assert "between p and q (Bo, Al and Cy) comes from those two subcells" in told


def test_the_keys_of_p_and_q_part_at_consecutive_places_of_their_path():
    path = lso_viz.walecki_paths(1024)[48].tolist()
    (step,) = (step for step in lso_viz.lesson("orderings").steps if step.id == "compare")
    assert re.findall(r"(\d+), \\ldots", step.formula) == [str(path.index(357)), str(path.index(763))] == ["617", "618"]


@pytest.mark.parametrize("preset", ["tight", "clumps", "no-luck", "clusters"])
def test_a_red_check_measures_the_pair_that_it_draws(preset):
    walkthrough = lso_viz.lesson("orderings", preset=preset, one_path=True)
    eps, pair = re.fullmatch("ε = (.*) for (.*)", walkthrough.check.measured).groups()
    assert f"between {pair}, {eps} times" in walkthrough.steps[walkthrough.check_step].narration


def test_a_link_may_leave_the_ordering_open():
    assert lso_viz.lesson("orderings", ordering="").settings["ordering"] == 0


def test_the_worst_pair_is_followed_on_request():
    assert lso_viz.lesson("orderings", worst=True).settings["p"] != lso_viz.lesson("orderings").settings["p"]


@pytest.mark.parametrize(
    ("switch", "shifts", "trees", "paths", "pair"),
    [
        ("no_shifts", 1, 3, 32, "pq"),
        ("even_shifts", 4, 3, 32, "pq"),
        ("one_tree", 3, 1, 32, "de"),
        ("one_path", 3, 3, 1, "de"),
    ],
)
def test_no_ordering_that_a_switch_leaves_serves_the_unlucky_pair(switch, shifts, trees, paths, pair):
    table, walkthrough = (
        lso_viz.preset("orderings", "no-luck"),
        lso_viz.lesson("orderings", preset="no-luck", **{switch: True}),
    )
    told = walkthrough.steps[walkthrough.check_step].narration
    assert f"between {pair[0]} and {pair[1]}" in told
    assert f"No other order helps: the best of {shifts * trees * paths} orderings" in told
    family = lso_viz.OrderingFamily(table.coords, grid=8, bounds=ROOT, shifts=shifts)
    i, j = map(list(table.labels).index, pair)
    for shift, tree in np.ndindex(shifts, trees):
        assert not any(
            is_local(table.coords, order, i, j, 8.49 / 8) for order in family.orders(shift, tree, range(paths))
        )


def test_a_red_check_admits_that_another_ordering_serves_the_pair_or_was_not_tried():
    assert "By luck, another of the 96 orderings serves them" in narration("orderings", preset="clumps", no_shifts=True)
    assert "were not tried" in narration("orderings", preset="cities", grid=32, even_shifts=True)


def test_the_family_is_counted_without_what_a_switch_takes_away():
    told = narration("orderings", grid=8, one_path=True, ordering=5)
    assert "3 shifts × 3 trees × 1 path make 9 orderings" in told
    assert "path 5, and is not among those kept" in told


def test_items_lie_on_the_grid_as_subcells_are_numbered():
    points = ItemView.grid(16).at
    family = lso_viz.OrderingFamily(points, grid=4, bounds=(0, 4), shifts=1)
    assert [family.explain(0, item).children for item in (3, 9, 12)] == [(0, 3), (0, 9), (0, 12)]


def test_the_prediction_about_a_hundred_items_stays_below_a_hundred():
    question = [step.question for step in lso_viz.lesson("walecki", n=32, a=30, b=31).steps if step.question][-1]
    a, b = map(int, re.findall(r"\d+", question.prompt)[1:])
    path = lso_viz.walecki_paths(100)[int(question.choices[question.answers[0]])].tolist()
    assert abs(path.index(a) - path.index(b)) == 1


def test_copies_of_a_point_do_not_count_as_lying_between_it_and_its_neighbor():
    assert "They are neighbors in the order too" in narration("dfs-order", data=[[0, 0], [0, 0], [0, 0], [1, 0]])


def test_powers_of_two_are_the_numbers_of_grids_that_fail():
    assert [count for count in range(1, 9) if worst_side_ratio(count, 1e-4) > 2 * count] == [1, 2, 4, 8]


@pytest.mark.parametrize("name", ["quadtree", "dfs-order", "eps-quadtree"])
def test_the_long_chains_of_near_duplicates_stay_within_the_size_limit(name):
    points = np.random.default_rng(0).random((2500, 2))
    walkthrough = lso_viz.lesson(name, np.vstack([points, points + 1e-13]))
    assert walkthrough.check.passed
    assert len(json.dumps(walkthrough_json(walkthrough))) < 10e6


def test_a_thinned_tree_still_joins_every_drawn_node_to_a_drawn_ancestor():
    points = np.random.default_rng(0).random((200, 2))
    tree = lso_viz.Quadtree(np.vstack([points, points + 1e-13]))
    drawing = QuadtreeDrawing(tree.parent, tree.level, tree.start, tree.stop, "", 500)
    below = drawing.drawn(np.arange(1, len(tree)))
    above = drawing.parent[below]
    assert tree.is_leaf.sum() == tree.is_leaf[below].sum() < len(below) < len(tree) / 2
    assert drawing.is_drawn[above].all()
    assert ((tree.start[above] <= tree.start[below]) & (tree.stop[below] <= tree.stop[above]) & (above < below)).all()


@pytest.mark.parametrize("name", ["quadtree", "dfs-order", "shifted-quadtrees", "orderings"])
def test_a_distance_that_underflows_is_refused(name):
    with pytest.raises(lso_viz.InputError, match="too close to measure"):
        lso_viz.lesson(name, [[1, 1], [1, 1], [0, 0], [1e-200, 0]])


def test_opposite_corners_meet_the_depth_bound_exactly():
    check = lso_viz.lesson("quadtree", [[0, 0], [1, 1]]).check
    assert (check.passed, check.bound[:9]) == (True, "depth ≤ 1")
