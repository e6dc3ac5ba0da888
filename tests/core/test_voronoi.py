from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given
from scipy.spatial import Delaunay, KDTree, QhullError

from lso_viz import InputError, delaunay_edges, voronoi_cells
from lso_viz.core.neighbors import delaunay
from lso_viz.core.neighbors.bisectors import cut_cell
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
    margin = np.ptp(points, axis=0).max() / 7 or 1
    return (*(points.min(axis=0) - margin).tolist(), *(points.max(axis=0) + margin).tolist())


@pytest.mark.parametrize("name", HARD)
def test_hard_inputs_get_the_cells_that_their_bisectors_cut_out(name):
    points, bounds = HARD[name].astype(float), box_around(HARD[name])
    cells = assert_voronoi(points, bounds)
    for site, cell in enumerate(cells):
        cuts = list(cut_cell(points, site, bounds))
        expected = shapely.multipoints(cuts[-1].cell).convex_hull if cuts else shapely.box(*bounds)
        # Each cell is held to its own size, however small.
        allowed = 1e-9 * expected.length + 8 * np.spacing(np.abs(expected.bounds).max())
        assert shapely.hausdorff_distance(cell, expected) <= allowed, site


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
    assert len(delaunay_edges(LATTICE * 0.1)) == 2 * 7 * 6
    assert len(delaunay_edges(CIRCLE)) == len(CIRCLE)


def test_duplicates_share_their_cell_and_a_site_outside_may_have_none():
    first, other, repeat, outside = voronoi_cells([[1, 0.0], [3, 0], [1, -0.0], [50, 0]], (0, -1, 4, 1))
    assert first.equals(shapely.box(0, -1, 2, 1))
    assert repeat.equals(first)
    assert other.equals(shapely.box(2, -1, 4, 1))
    assert outside.is_empty
    assert not len(list(cut_cell([[1, 0], [50, 0]], 1, (0, -1, 4, 1)))[-1].cell)


def test_the_default_box_has_a_margin():
    assert shapely.union_all(voronoi_cells([[0, 0], [10, 5]])).bounds == (-1, -1, 11, 6)
    assert voronoi_cells([[2, 3]])[0].bounds == (1, 2, 3, 4)


def test_the_dual_is_scipys_triangulation():
    points = np.random.default_rng(1).normal(size=(300, 2))
    expected = {pair for triangle in Delaunay(points).simplices.tolist() for pair in combinations(sorted(triangle), 2)}
    assert list(map(tuple, delaunay_edges(points).tolist())) == sorted(expected)


@pytest.mark.parametrize("name", ["line", "lattice", "clumps"])
def test_many_sites_get_their_cells_without_a_draft(monkeypatch, name):
    monkeypatch.setattr(delaunay, "Delaunay", give_up)
    points = {
        "line": np.arange(900.0)[:, None] * [1, 2],
        "lattice": np.indices((30, 30)).reshape(2, -1).T,
        "clumps": np.random.default_rng(0).normal(size=(2000, 2)) * 1e-4 + np.arange(2000)[:, None] % [3, 5],
    }[name]
    assert_voronoi(points, box_around(points))


def give_up(*_, **__):
    raise QhullError


def misjudge(points, **options):
    return Delaunay(points * [1, 30], **options)


def tangle(points, **options):
    return Delaunay(points[::-1], **options)


@pytest.mark.parametrize("draft", [Delaunay, give_up, misjudge, tangle])
@pytest.mark.parametrize("name", ["circle", "decimal lattice", "nested scales"])
def test_every_circle_is_exactly_empty_whatever_qhull_drafts(monkeypatch, name, draft):
    monkeypatch.setattr(delaunay, "Delaunay", draft)
    found = delaunay.triangulate(HARD[name][:24])
    exact = [tuple(map(Fraction, point)) for point in found.points.tolist()]
    assert len(found.start) == 3 * (2 * 24 + 2)
    for (ax, ay), (bx, by), (cx, cy) in ([exact[row] for row in rows] for rows in found.start.reshape(-1, 3)):
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        assert area > 0
        b, c = (bx**2 + by**2 - ax**2 - ay**2) / 2, (cx**2 + cy**2 - ax**2 - ay**2) / 2
        x, y = (b * (cy - ay) - c * (by - ay)) / area, (c * (bx - ax) - b * (cx - ax)) / area
        assert min((px - x) ** 2 + (py - y) ** 2 for px, py in exact) == (ax - x) ** 2 + (ay - y) ** 2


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
