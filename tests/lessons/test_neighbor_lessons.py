"""The lessons on Voronoi cells, dimension reduction and single linkage show what they are meant to."""

import numpy as np
import pytest
import shapely
from scipy.cluster import hierarchy
from scipy.spatial import Delaunay
from scipy.spatial.distance import pdist, squareform

import lso_viz
from lso_viz.data.tables import DistanceTable, PointTable
from lso_viz.figures.images import images
from lso_viz.figures.panel import STAGE_HEIGHT, Panel
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.lessons.single_linkage.clustering import clustering_of
from lso_viz.lessons.single_linkage.views import Views
from lso_viz.lessons.voronoi.experiment import diagram_corners
from lso_viz.lessons.voronoi.record import record_of
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.scene import Scene
from tests.lessons.playable import assert_playable


def scene(lesson, source=None):
    return Scene.start(find_lesson(lesson), source)


def told(walkthrough):
    return " ".join(step.narration for step in walkthrough.steps)


def test_the_default_cell_meets_a_bisector_that_misses_before_one_that_cuts():
    walkthrough = lso_viz.lesson("voronoi")
    asked = next(number for number, step in enumerate(walkthrough.steps) if step.question)
    assert "cuts off nothing" in walkthrough.steps[asked + 1].narration
    assert "is cut off" in walkthrough.steps[asked + 2].narration
    assert "12 sites never tried" in told(walkthrough)


def test_the_origin_of_the_lattice_gets_the_unit_square():
    assert "It is [-0.5, 0.5] × [-0.5, 0.5]." in told(scene("voronoi", "lattice").walkthrough())


def test_the_threshold_decides_a_match():
    assert "away: a match" in told(lso_viz.lesson("voronoi"))
    assert "nothing matches" in told(lso_viz.lesson("voronoi", threshold=1))


def test_stopping_early_leaves_cells_that_overlap_and_so_does_its_python(capsys):
    walkthrough, names = lso_viz.lesson("voronoi", stop_early=True), {}
    exec(walkthrough.code, names)
    printed = shapely.from_wkt(capsys.readouterr().out.splitlines()[0].removeprefix("the cell of p: "))
    excess = printed.area - names["cells"][walkthrough.settings["p"]].area
    assert excess > 1
    assert walkthrough.check.measured == f"2 wrong, area {100 + 100 * excess / 16**2:.4g}%"


def test_no_chart_names_the_second_nearest_site_while_it_is_asked_for():
    walkthrough = lso_viz.lesson("voronoi")
    (step,) = (step for step in walkthrough.steps if step.chapter == "A query" and step.question)
    chart = [walkthrough.layers[at] for at in step.layers if walkthrough.layers[at].panel is step.panels[1]]
    assert {text for layer in chart for text in layer.trace.get("text", [])} == {"?"}
    assert not any(layer.targets for layer in chart)


@pytest.mark.parametrize("gap", [1e-9, 1e-12, 1e-16])
def test_sites_that_differ_only_by_rounding_share_a_cell_and_keep_the_dual_planar(gap):
    random = np.random.default_rng(0)
    sites = 1 + random.random((40, 2))
    walkthrough = lso_viz.lesson("voronoi", np.vstack([sites, sites + gap * random.normal(size=sites.shape)]))
    assert walkthrough.check.passed
    edges = len(Delaunay(sites).vertex_neighbor_vertices[1]) // 2
    assert f"{edges} here, for n = 40." in step_of(walkthrough, "dual").narration


def step_of(walkthrough, name):
    return walkthrough.steps[walkthrough.position(name)]


@pytest.mark.parametrize("query", [(100, -5), (16.3, 8), (-1e6, 3)])
def test_a_query_outside_the_box_is_answered_where_it_is(query):
    walkthrough, table = lso_viz.lesson("voronoi", query=query), lso_viz.preset("voronoi", "twenty")
    distances = np.hypot(*(table.coords - query).T)
    found = walkthrough.results["query and nearest"]
    assert walkthrough.settings["query"] == query == (found["x"][0], found["y"][0])
    assert found["name"][1:] == [walkthrough.names["point"][row] for row in distances.argsort()[:3]]
    assert found["distance"][1:] == pytest.approx(np.sort(distances)[:3])
    step = step_of(walkthrough, "nearest")
    (cell,) = (layer for number in step.layers if "holds q" in (layer := walkthrough.layers[number]).legend)
    assert shapely.Polygon(np.column_stack([cell.trace["x"], cell.trace["y"]])[:-1]).contains(shapely.Point(query))
    assert step.panels[0].x_range[0] < query[0] < step.panels[0].x_range[1]
    assert walkthrough.check.passed


def test_the_query_can_be_dragged_in_the_first_step():
    walkthrough = lso_viz.lesson("voronoi")
    targets = [walkthrough.layers[number].targets for number in walkthrough.steps[0].layers]
    assert "query" in {each.kind for each in targets if each}


def test_the_downloads_have_the_librarys_cells_and_edges_under_the_readers_names():
    points = np.array([[0, 0], [1, 0.0005], [2, 0], [1, 2], [0, 0]])
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    results = lso_viz.lesson("voronoi", PointTable(points, names)).results
    edges = [(names[i], names[j]) for i, j in lso_viz.delaunay_edges(points)]
    assert list(zip(*results["Delaunay edges"].values(), strict=True)) == edges
    assert ("Ada", "Cy") in edges
    cells = shapely.from_wkt(results["cells"]["polygon"])
    assert shapely.hausdorff_distance(cells, lso_viz.voronoi_cells(points, (0, 0, 2, 2))).max() < 1e-12


@pytest.mark.parametrize("dimension", [2, 3, 5])
def test_the_experiment_finds_the_corners_that_scipy_finds(dimension):
    sites = np.random.default_rng(0).random((40, dimension))
    assert diagram_corners(sites).tolist() == sorted(np.sort(Delaunay(sites).simplices).tolist())


@pytest.mark.parametrize("labels", [["1", "2", "3", "4"], ["5", "6", "7", "8"], ["C1", "C3", "CC2", "x"]])
def test_clusters_get_names_that_no_point_has(labels):
    table = DistanceTable(squareform([1.0, 5, 9, 2, 8, 4]), labels)
    linkage = lso_viz.lesson("single-linkage", table).results["linkage"]
    first, second, third = linkage["cluster"]
    assert len({first, second, third, *labels}) == 7
    assert (linkage["first"], linkage["second"]) == ([labels[0], labels[2], labels[3]], [labels[1], first, second])
    assert (linkage["link from"], linkage["link to"]) == (labels[:3], labels[1:])


@pytest.mark.parametrize(("sweep", "clusters"), [(0, "are 7 clusters"), (60, "are 3 clusters"), (100, "is 1 cluster")])
def test_the_knob_grows_the_discs_through_the_merges(sweep, clusters):
    assert clusters in step_of(lso_viz.lesson("single-linkage", sweep=sweep), "sweep").narration


@pytest.mark.parametrize("preset", ["villages", "matrix", "islands"])
def test_keeping_the_larger_entry_is_told_as_it_runs_and_fails_the_check(preset, capsys):
    walkthrough = lso_viz.lesson("single-linkage", preset=preset, keep_larger=True)
    assert_playable(walkthrough)
    assert not walkthrough.check.passed
    assert not any(words in told(walkthrough) for words in ("min(", "nearest two points", "they are a minimum"))
    exec(walkthrough.code, {})
    printed = np.array(capsys.readouterr().out.strip("[]\n").split(), dtype=float)
    assert walkthrough.results["linkage"]["distance"] == pytest.approx(printed)


def test_the_five_by_five_example_shows_exactly_its_sequence_of_matrices():
    walkthrough, shown = lso_viz.lesson("single-linkage", preset="matrix"), []
    for step in (step for step in walkthrough.steps if step.chapter == "Merge"):
        layers = [walkthrough.layers[number] for number in step.layers]
        traces = [layer.trace for layer in layers if layer.panel is step.panels[1] and layer.trace]
        entries, headings = (trace["text"] for trace in traces if "text" in trace)
        shown.append(("".join(headings[: len(headings) // 2]), " ".join(entries)))
    assert list(dict.fromkeys(shown)) == [
        ("12345", "0 11 10 14 22 11 0 3 13 21 10 3 0 12 20 14 13 12 0 16 22 21 20 16 0"),
        ("145C1", "0 14 22 10 14 0 16 12 22 16 0 20 10 12 20 0"),
        ("45C2", "0 16 12 16 0 20 12 20 0"),
        ("5C3", "0 16 16 0"),
        ("C4", "0"),
    ]
    assert walkthrough.results["barcode"]["death"] == [3, 10, 12, 16, np.inf]


def test_the_sketch_has_exact_tree_edges_and_discs_that_touch_in_order():
    found = clustering_of(scene("single-linkage", "matrix").run(), False).sketch
    assert found.has_discs
    np.testing.assert_allclose(
        lso_viz.single_linkage(found.at), hierarchy.single([11, 10, 14, 22, 3, 13, 21, 12, 20, 16])
    )


@pytest.mark.parametrize("preset", ["matrix", "eight"])
def test_a_matrix_shares_the_stage_with_one_plane_of_equal_scales_and_a_strip(preset):
    plane, matrix, strip = Views(clustering_of(scene("single-linkage", preset).run(), False), with_matrix=True).panels
    assert np.ptp(plane.x_range) / np.ptp(plane.y_range) == pytest.approx(np.divide(*plane.plot_area[2:]))
    assert strip.is_strip
    assert plane.height + strip.height == matrix.height + strip.height == STAGE_HEIGHT


def test_a_matrix_that_no_discs_can_show_gets_none():
    star = np.pad(2 - 2 * np.eye(8), (1, 0), constant_values=1)
    star[0, 0] = 0
    assert not clustering_of(scene("single-linkage", DistanceTable(star)).run(), False).sketch.has_discs


def test_an_edited_entry_changes_the_barcode():
    edited = scene("single-linkage", "matrix").with_edit(Edit("entry", 0, (4, 1.0)))
    assert edited.walkthrough().results["barcode"]["death"] == [1, 3, 10, 12, np.inf]


@pytest.mark.parametrize("count", [1, 2, 3, 9, 10, 24, 25, 41, 300])
@pytest.mark.parametrize("values", [1, 3, 10**9])
def test_any_matrix_plays_metric_or_not(count, values):
    matrix = squareform(np.random.default_rng(0).integers(values, size=count * (count - 1) // 2)).astype(float)
    table = DistanceTable(matrix, [f"Saint-Somewhere-on-Sea {row}" for row in range(count)])
    walkthrough = lso_viz.lesson("single-linkage", table)
    assert_playable(walkthrough)
    assert walkthrough.check.passed


@pytest.mark.parametrize("lesson", ["single-linkage", "dimension-reduction"])
@pytest.mark.parametrize("shape", [(2, 1), (7, 1), (5, 3), (50, 10), (4, 500)])
def test_any_dimension_plays(lesson, shape):
    walkthrough = lso_viz.lesson(lesson, np.random.default_rng(0).normal(size=shape))
    assert_playable(walkthrough)
    assert walkthrough.check.passed


def test_a_thin_bridge_fuses_two_of_three_islands():
    assert "means 3 clusters" in told(scene("single-linkage", "islands").walkthrough())
    assert "means 2 clusters" in told(scene("single-linkage", "bridge").walkthrough())


def test_on_the_digits_pca_keeps_more_neighbors_and_the_lemma_is_silent():
    walkthrough = lso_viz.lesson("dimension-reduction", preset="digits")
    sizes, by_pca, at_random = walkthrough.results["neighbors found, %"].values()
    assert (sizes[0], by_pca[0]) == (64, 100)
    assert list(by_pca) == sorted(by_pca, reverse=True)
    assert (np.array(by_pca) > at_random).all()
    assert "silent" in walkthrough.check.claim


def test_the_lemma_speaks_in_4096_dimensions_and_pca_crushes_twins():
    hoops = scene("dimension-reduction", "hoops")
    check = hoops.walkthrough().check
    assert hoops.table.coords.shape[1] == 4096
    assert (check.bound, check.passed) == ("ratios 0.71 to 1.22", True)
    twins = scene("dimension-reduction", "twins").table.coords
    assert (pdist(lso_viz.pca(twins, 16)(twins)) / pdist(twins)).min() < 0.01


def test_the_default_example_meets_the_lemmas_hypothesis_and_saves_work():
    walkthrough = lso_viz.lesson("dimension-reduction")
    assert "d′ = 241 here, and we use 256 of 1,024" in step_of(walkthrough, "lemma").narration
    assert (walkthrough.check.passed, walkthrough.check.miss) == (True, "")


def test_an_unlucky_map_is_an_allowed_miss_and_not_a_failure():
    points = np.eye(2, 40)
    ratios = (lso_viz.distortion(points, lso_viz.random_projection(points, 34, seed))[0] for seed in range(100))
    seed = next(seed for seed, ratio in enumerate(ratios) if abs(ratio**2 - 1) > 0.5)
    check = lso_viz.lesson("dimension-reduction", points, m=34, seed=seed).check
    assert check.passed
    assert "% of maps may" in check.miss


def test_no_more_dimensions_are_offered_than_the_data_has():
    walkthrough = lso_viz.lesson("dimension-reduction", np.random.default_rng(0).random((20, 5)), m=512)
    assert walkthrough.highest["m"] == 5
    assert "d′ = 5, all the coordinates that there are" in told(walkthrough)


@pytest.mark.parametrize(("angle", "share"), [(0, 80), (90, 20), (-45, 50)])
def test_the_turned_axis_keeps_its_share_of_the_variance(angle, share):
    walkthrough = lso_viz.lesson("dimension-reduction", [[2, 0], [-2, 0], [0, 1], [0, -1]], angle=angle)
    assert f"keep {share}% of the variance" in step_of(walkthrough, "fall").narration


@pytest.mark.parametrize("unscaled", [False, True])
def test_the_python_prints_the_ratios_that_the_check_shows(unscaled, capsys):
    walkthrough = lso_viz.lesson("dimension-reduction", unscaled=unscaled)
    exec(walkthrough.code, {})
    *_, low, _, high = capsys.readouterr().out.split()
    assert walkthrough.check.measured == f"ratios {float(low):.2g} to {float(high):.2f}"


def test_an_image_is_drawn_top_row_first_with_more_coats_on_darker_pixels():
    panel = Panel("", 100, 126, (0, 100), (0, 100))
    light, _, dark = images(panel, [16, 4, 0, 0], [50, 50], 20)
    assert light.outline.tolist() == [[40, 50, 60, 60]]
    assert dark.outline.tolist() == [[40, 50, 50, 60]]


@pytest.mark.parametrize("query", [(-3.0, 0.5), (2.0, 9.0)])
def test_the_cells_around_a_far_query_tile_the_wider_box(query):
    points = np.random.default_rng(0).random((80, 2))
    run = lso_viz.lesson("voronoi", points).scene.run()
    cells = record_of(run, None, query, False).around_q
    box = (*cells.corners.min(axis=0), *cells.corners.max(axis=0))
    areas = [shapely.Polygon(cells.corners[cells.owners == row]).area for row in range(80)]
    assert shapely.box(*box).contains(shapely.Point(query))
    assert areas == pytest.approx(shapely.area(lso_viz.voronoi_cells(points, box)))


@pytest.mark.parametrize("gap", [1e-10, 1e-13, 1e-16])
def test_the_voronoi_check_passes_on_sites_that_nearly_coincide(gap):
    rng = np.random.default_rng(0)
    for places in rng.random((20, 2)), np.indices((4, 4)).reshape(2, -1).T / 10:
        points = places[rng.integers(len(places), size=40)] + gap * rng.normal(size=(40, 2))
        assert lso_viz.lesson("voronoi", points).check.passed


@pytest.mark.parametrize("dimension", [1, 3, 500])
def test_all_pair_distances_keep_their_digits_for_near_and_equal_points(dimension):
    rng = np.random.default_rng(dimension)
    points = rng.random((3, dimension))[rng.integers(3, size=40)]
    points += rng.normal(size=points.shape) * 10.0 ** -rng.integers(1, 25, size=(40, 1))
    np.testing.assert_allclose(euclidean_distances(points), pdist(points), rtol=1e-10)
