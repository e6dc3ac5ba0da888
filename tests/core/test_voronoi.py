from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from scipy.spatial import Delaunay, KDTree

from lso_viz import InputError, delaunay_edges, voronoi_cells
from lso_viz.core.neighbors.scan import first_copies
from lso_viz.core.neighbors.voronoi import WHOLE_PLANE, cut_cells
from lso_viz.fast.neighbors import delaunay
from tests.point_sets import AWKWARD, unit_points

RNG = np.random.default_rng(0)
CIRCLE = np.column_stack([np.cos(angles := np.arange(24) * np.pi / 12), np.sin(angles)])
LATTICE = np.indices((7, 7)).reshape(2, -1).T - 3
HARD = AWKWARD | {
    "slanted line": np.arange(30)[:, None] * [0.1, 0.07],
    "decimal lattice": LATTICE * 0.1,
    "circle": CIRCLE,
    "rounded circle with its center": np.vstack([CIRCLE.round(3), [0, 0]]),
    "a millionth apart": np.vstack([RNG.random((9, 2)), 0.5 + LATTICE * 1e-6]),
    "packed map coordinates": RNG.random((80, 2)).round(2) + np.array([451_000, 5_411_000]),
    "packed degrees": RNG.integers(12, size=(80, 2)) * 1e-6 + [151.2093, -33.8688],
    "nested scales": RNG.normal(size=(60, 2)) * 10.0 ** -RNG.integers(40, size=(60, 1)),
}


def clipped(points, bounds=None, margin=WHOLE_PLANE):
    points = np.asarray(points, dtype=float)
    box = np.reshape(bounds or box_around(points), (2, 2)).astype(float)
    return cut_cells(points, box, first_copies(points), margin)


both_duals = pytest.mark.parametrize(
    "dual", [delaunay_edges, lambda points: clipped(points).edges], ids=["fast", "core"]
)


def assert_voronoi(points, bounds):
    """Convex cells whose corners have no nearer site, and which fill the box, are the Voronoi cells."""
    points, cells = np.asarray(points, dtype=float), voronoi_cells(points, bounds)
    side = max(bounds[2] - bounds[0], bounds[3] - bounds[1])
    rounding = 1e-11 + 8 * np.spacing(np.abs(bounds).max()) / side
    assert len(cells) == len(points)
    assert shapely.is_valid(cells).all()
    assert {cell.geom_type for cell in cells} == {"Polygon"}
    corners, owners = shapely.get_coordinates(cells, return_index=True)
    assert (np.hypot(*(corners - points[owners]).T) <= KDTree(points).query(corners)[0] + rounding * side).all()
    distinct = cells[np.unique(points, axis=0, return_index=True)[1]]
    box = shapely.box(*bounds)
    assert shapely.area(distinct).sum() == pytest.approx(box.area, rel=rounding, abs=0)
    assert shapely.union_all(distinct).symmetric_difference(box).area <= rounding * box.area
    return cells


def box_around(points):
    margin = np.ptp(points, axis=0).max() / 7 or np.abs(points).max()
    return (*(points.min(axis=0) - margin).tolist(), *(points.max(axis=0) + margin).tolist())


def assert_same_cells(cells, diagram):
    for site in np.unique(diagram.owners):
        hull = shapely.multipoints(diagram.corners[diagram.owners == site]).convex_hull
        # Each cell is held to its own size, however small.
        allowed = 1e-9 * hull.length + 8 * np.spacing(np.abs(hull.bounds).max())
        assert shapely.hausdorff_distance(cells[site], hull) <= allowed, site


@pytest.mark.parametrize("margin", [0, WHOLE_PLANE])
@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_get_the_same_cells_by_clipping_and_by_triangles(name, margin):
    points, bounds = HARD[name].astype(float), box_around(HARD[name])
    diagram = clipped(points, bounds, margin)
    assert np.unique(diagram.owners).tolist() == first_copies(points).tolist()
    assert_same_cells(assert_voronoi(points, bounds), diagram)


@given(unit_points(dimensions=[2], least=1, most=40))
def test_clipped_cells_have_no_corner_nearer_to_another_site_and_fill_the_box(points):
    diagram = clipped(points, (0, 0, 1, 1))
    own = np.hypot(*(diagram.corners - points[diagram.owners]).T)
    assert (own <= KDTree(points).query(diagram.corners)[0] + 1e-9).all()
    rings = [diagram.corners[diagram.owners == site] for site in first_copies(points)]
    assert sum(shapely.Polygon(ring).area for ring in rings if len(ring) > 2) == pytest.approx(1)


@pytest.mark.parametrize("gap", [1e-10, 1e-11, 1e-12])
def test_a_site_is_joined_to_the_right_one_of_two_that_nearly_coincide(gap):
    for rng in np.random.default_rng(0).spawn(20):
        points = rng.random((20, 2))
        points[0] = points[1] + gap * rng.normal(size=2)
        assert clipped(points).edges.tolist() == delaunay_edges(points).tolist()


def test_the_record_tells_which_bisectors_the_first_cell_tried_and_which_cut():
    points, box = np.array([[2, 1], [9, 1], [3, 1], [3.5, 1], [0, 1.0]]), np.array([[0, 0], [10, 2.0]])
    diagram = cut_cells(points, box, np.arange(5))
    assert (diagram.tried.tolist(), diagram.cutters) == ([2, 3, 4], [2, 4])
    assert [shapely.Polygon(shape).bounds for shape in diagram.shapes] == [
        (0, 0, 10, 2),
        (0, 0, 2.5, 2),
        (1, 0, 2.5, 2),
    ]
    assert cut_cells(points, box, np.arange(5), most=2).cutters == [2]


def test_cells_are_counterclockwise_and_share_their_corners_exactly():
    cells = voronoi_cells(np.random.default_rng(0).random((300, 2)))
    assert shapely.coverage_is_valid(cells)
    assert shapely.is_ccw(shapely.get_exterior_ring(cells)).all()


def test_a_distant_site_does_not_blur_a_small_box():
    assert_voronoi(AWKWARD["outlier above"], (0, 0, 1e-9, 1e-9))


@pytest.mark.parametrize("scale", [1e-140, 1e140])
def test_scale_changes_nothing(scale):
    points = np.random.default_rng(0).random((30, 2))
    cells, edges = voronoi_cells(points), delaunay_edges(points)
    np.testing.assert_allclose(shapely.area(voronoi_cells(points * scale)) / scale**2, shapely.area(cells))
    assert delaunay_edges(points * scale).tolist() == clipped(points * scale).edges.tolist() == edges.tolist()


@given(unit_points(dimensions=[2], least=1, most=40))
def test_cells_tile_any_box(points):
    assert shapely.intersects(assert_voronoi(points, (0, 0, 1, 1)), shapely.points(points)).all()
    assert_voronoi(points, (0.25, 0.4, 0.6, 0.5))
    assert_voronoi(points, (-1e6, -3, 1e6, 1e5))


def test_cocircular_sites_share_one_corner():
    assert voronoi_cells(LATTICE)[24].equals(shapely.box(-0.5, -0.5, 0.5, 0.5))
    cells = voronoi_cells(LATTICE * 0.1 + 7)
    assert (shapely.get_num_coordinates(cells) == 5).all()
    assert shapely.coverage_is_valid(cells)


@both_duals
def test_rounding_joins_no_sites_across_a_circle_or_along_a_line(dual):
    assert len(dual(LATTICE * 0.1)) == len(dual(LATTICE @ [[0.6, 0.8], [-0.8, 0.6]])) == 2 * 7 * 6
    assert len(dual(CIRCLE)) == len(CIRCLE)
    assert dual([[5, 0], [4, 3], [3, 4], [-5, 0]]).tolist() == [[0, 1], [0, 3], [1, 2], [2, 3]]
    assert dual(HARD["slanted line"]).tolist() == [[row, row + 1] for row in range(29)]
    assert dual([[1, 1], [1, 1], [2, 2]]).tolist() == [[0, 2]]
    assert dual([[1, 1]]).shape == (0, 2)


@both_duals
@pytest.mark.parametrize("height", [5e-4, 1e-9])
def test_a_hull_edge_stays_beside_a_near_point(dual, height):
    assert dual([[0, 0], [1, height], [2, 0]]).tolist() == [[0, 1], [0, 2], [1, 2]]


def test_duplicates_share_their_cell_and_a_site_outside_may_have_none():
    first, other, repeat, outside = voronoi_cells([[1, 0.0], [3, 0], [1, -0.0], [50, 0]], (0, -1, 4, 1))
    assert first.equals(shapely.box(0, -1, 2, 1))
    assert repeat.equals(first)
    assert other.equals(shapely.box(2, -1, 4, 1))
    assert outside.is_empty


def test_the_default_box_has_a_margin():
    assert shapely.union_all(voronoi_cells([[0, 0], [10, 5]])).bounds == (-1, -1, 11, 6)
    assert voronoi_cells([[2, 3]])[0].bounds == (1, 2, 3, 4)


@both_duals
@pytest.mark.parametrize(("count", "seed"), [(5, 0), (300, 1), (2000, 2), (2000, 3)])
def test_the_dual_is_scipys_triangulation(dual, count, seed):
    points = np.random.default_rng(seed).random((count, 2))
    expected = {pair for triangle in Delaunay(points).simplices.tolist() for pair in combinations(sorted(triangle), 2)}
    assert list(map(tuple, dual(points).tolist())) == sorted(expected)


@pytest.mark.parametrize("name", ["line", "lattice", "clumps"])
def test_many_sites_get_their_cells(name):
    points = {
        "line": np.arange(900.0)[:, None] * [1, 2],
        "lattice": np.indices((30, 30)).reshape(2, -1).T,
        "clumps": np.random.default_rng(0).normal(size=(2000, 2)) * 1e-4 + np.arange(2000)[:, None] % [3, 5],
    }[name]
    assert_voronoi(points, box_around(points))


@pytest.mark.parametrize("reach", [2.5, 1e39])
@pytest.mark.parametrize("speck", [1, 1e-50, 1e-97])
@pytest.mark.parametrize("name", ["circle", "decimal lattice", "slanted line"])
def test_every_circle_is_exactly_empty_down_to_the_limit_of_scales(name, speck, reach):
    found = delaunay.triangulate(np.vstack([(HARD[name][:23] + 4) * speck, [[-1, -2]]]), reach)
    exact = [tuple(map(Fraction, point)) for point in found.points.tolist()]
    assert len(found.start) == 3 * (2 * 24 + 2)
    for (ax, ay), (bx, by), (cx, cy) in ([exact[row] for row in rows] for rows in found.start.reshape(-1, 3)):
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        assert area > 0
        b, c = (bx**2 + by**2 - ax**2 - ay**2) / 2, (cx**2 + cy**2 - ax**2 - ay**2) / 2
        x, y = (b * (cy - ay) - c * (by - ay)) / area, (c * (bx - ax) - b * (cx - ax)) / area
        assert min((px - x) ** 2 + (py - y) ** 2 for px, py in exact) == (ax - x) ** 2 + (ay - y) ** 2


def test_tiny_coordinates_are_refused_only_where_they_alone_tell_two_sites_apart():
    tail = np.column_stack([np.arange(40.0), np.exp(-(np.arange(40.0) ** 2) / 2)])
    assert_voronoi(tail, box_around(tail))
    for function in voronoi_cells, delaunay_edges:
        with pytest.raises(InputError, match="less than 1e-100 of the largest coordinate apart"):
            function([[0, 0], [1e-200, 0], [0, 1], [1, 1]])


@pytest.mark.parametrize(
    ("points", "bounds", "cause"),
    [
        ([[0, 0, 0]], None, "2 coordinates"),
        ([[0, np.nan]], None, "row 0, column 1"),
        ([], None, "at least 1"),
        ([[0, 0]], (0, 0, 1), "four numbers"),
        ([[0, 0]], (0, 1, 1, 1), "ymin < ymax"),
        ([[0, 0]], (0, 0, np.inf, 1), "finite"),
    ],
)
def test_bad_input_is_refused_by_its_cause(points, bounds, cause):
    with pytest.raises(InputError, match=cause):
        voronoi_cells(points, bounds)


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (1, 0.3), (-1e-9, 1)])
def test_points_on_a_line_are_joined_in_turn_and_a_slight_bend_joins_its_ends(direction):
    places = np.random.default_rng(0).permutation(40)
    rows, points = places.argsort().tolist(), 0.1 + places[:, None] / 7 * direction
    assert delaunay_edges(points).tolist() == sorted(map(sorted, pairwise(rows)))
    bent = points + 1e-8 * places[:, None] ** 2 * np.array([-direction[1], direction[0]])
    assert sorted([rows[0], rows[-1]]) in delaunay_edges(bent).tolist()


def test_sites_too_close_for_their_distance_to_be_squared_still_get_their_own_cells():
    diagram = clipped([[0, 0], [1e-170, 0]], (-1, -1, 1, 1))
    areas = [shapely.Polygon(diagram.corners[diagram.owners == site]).area for site in (0, 1)]
    assert areas == pytest.approx([2, 2])
