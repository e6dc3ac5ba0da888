"""Barcodes, Voronoi cells and exact neighbors, beside their peers. Run as `python -m benchmarks.neighbors`."""

import time
import tracemalloc

import gudhi
import numpy as np
import quitefastmst
import shapely
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import lso_viz
from benchmarks.places import places
from benchmarks.timing import median_seconds, report


def cities(count):
    """The largest cities, each place once."""
    return places()[np.sort(np.unique(places(), axis=0, return_index=True)[1])[:count]]


def alpha_deaths(points):
    complex_ = gudhi.AlphaComplex(points=points).create_simplex_tree()
    complex_.compute_persistence()
    return 2 * np.sqrt(np.sort(complex_.persistence_intervals_in_dimension(0)[:, 1]))


def shapely_cells(points, box):
    diagram = shapely.voronoi_polygons(shapely.multipoints(points), extend_to=box, ordered=True)
    return shapely.intersection(shapely.get_parts(diagram), box)


def once(work):
    """The time of one call, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def peak_megabytes(work):
    """NumPy's and Python's; CDT's own memory is not seen."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB of arrays"


def barcode_of_cities(points):
    work, deaths = "Barcode, 20k cities", lso_viz.barcode(points)[:, 1]
    np.testing.assert_allclose(deaths, alpha_deaths(points), rtol=1e-4)
    ours = median_seconds(lambda: lso_viz.barcode(points), 9)
    report(work, ours, median_seconds(lambda: alpha_deaths(points), 9), "GUDHI alpha", 2.5)
    report(work, ours, median_seconds(lambda: quitefastmst.mst_euclid(points)), "quitefastmst")
    seconds, linkage = once(lambda: hierarchy.single(points))
    np.testing.assert_allclose(deaths[:-1], linkage[:, 2], rtol=1e-12)
    report(work, ours, seconds, "SciPy")


def cells_of_cities(points):
    box = shapely.box(-180, -90, 180, 90)
    areas = shapely.area(lso_viz.voronoi_cells(points, box.bounds))
    np.testing.assert_allclose(areas, shapely.area(shapely_cells(points, box)), rtol=1e-6)
    # In turns, so that a slow spell of the machine, or of a new process, falls on both.
    works = lambda: lso_viz.voronoi_cells(points, box.bounds), lambda: shapely_cells(points, box)
    ours, peer = np.median([[once(work)[0] for work in works] for _ in range(9)], axis=0)
    report("Clipped Voronoi cells, 20k cities", ours, peer, "Shapely", 2)


def large_barcodes(rng):
    plane, space = rng.random((200_000, 2)), rng.normal(size=(10_000, 64))
    ours, memory = once(lambda: lso_viz.barcode(plane))[0], peak_megabytes(lambda: lso_viz.barcode(plane))
    report("Barcode, 200k in the plane", ours, once(lambda: alpha_deaths(plane))[0], "GUDHI alpha", note=memory)
    ours, memory = once(lambda: lso_viz.barcode(space))[0], peak_megabytes(lambda: lso_viz.barcode(space))
    report("Barcode, 10k x 64", ours, once(lambda: hierarchy.single(space))[0], "SciPy", note=memory)
    angles = np.arange(20_000) * 2 * np.pi / 20_000
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ours, peer = once(lambda: lso_viz.barcode(circle))[0], once(lambda: alpha_deaths(circle))[0]
    report("Barcode, 20k on one circle", ours, peer, "GUDHI alpha", note="every circle needs exact arithmetic")


def exact_neighbors(rng):
    points, queries = rng.normal(size=(50_000, 64)), rng.normal(size=(300, 64))
    ours = median_seconds(lambda: lso_viz.nearest_neighbors(points, queries, 10), 3)
    peer = median_seconds(lambda: np.argpartition(cdist(queries, points), 10)[:, :10], 3)
    report("Exact 10-NN, 300 queries in 50k x 64", ours, peer, "SciPy cdist")


if __name__ == "__main__":
    sites = cities(20_000)
    cells_of_cities(sites)
    barcode_of_cities(sites)
    large_barcodes(np.random.default_rng(0))
    exact_neighbors(np.random.default_rng(0))
