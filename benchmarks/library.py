"""Each public function at a usual size and ten times that, on four kinds of data, with its peak memory.

    python -m benchmarks.library [NAME ...]

Memory is what Python and NumPy allocate during a second, untimed call; GEOS and CDT are not counted.
"""

import subprocess
import sys
import time
import tracemalloc

import numpy as np

import lso_viz as lso
from benchmarks.places import places
from benchmarks.timing import median_seconds
from lso_viz.data.tables import PointTable
from tests.browser.driver import serving


def halves(points):
    return points[::2], points[1::2]


def churn(structure, points, *color):
    """Inserts and deletes a hundred points."""
    for point in points[:100] * 1.0001:
        structure.delete(structure.insert(point, *color))


def witnesses(points):
    family = lso.OrderingFamily(points, eps=1 / 8)
    return [family.witness(row, row + 100) for row in range(100)]


# name: (usual number of points, the call)
CALLS = {
    "dfs_order": (20_000, lso.dfs_order),
    "Quadtree, compressed": (20_000, lambda p: lso.Quadtree(p).compressed()),
    "EpsQuadtree, grid=8": (20_000, lambda p: lso.EpsQuadtree(p, 8, 1)),
    "ShiftedQuadtrees.neighbors": (20_000, lambda p: lso.ShiftedQuadtrees(p).neighbors()),
    "OrderingFamily.order, eps=1/8": (20_000, lambda p: lso.OrderingFamily(p, eps=1 / 8).order(99_999)),
    "OrderingFamily.witness, 100 pairs": (20_000, witnesses),
    "walecki_paths, path_joining": (400, lambda p: lso.walecki_paths(len(p))[lso.path_joining(3, 77, len(p))]),
    "adjacent_pairs, grid=4": (2_000, lambda p: lso.OrderingFamily(p, grid=4).adjacent_pairs()),
    "closest_pair": (20_000, lso.closest_pair),
    "bichromatic_pair, grid=4": (2_000, lambda p: lso.bichromatic_pair(*halves(p), grid=4)),
    "DynamicClosestPair, 200 updates": (2_000, lambda p: churn(lso.DynamicClosestPair(p), p)),
    "DynamicBichromaticPair, grid=2, 200 updates": (
        2_000,
        lambda p: churn(lso.DynamicBichromaticPair(*halves(p), grid=2), p, "red"),
    ),
    "NeighborIndex, grid=2, n/2 queries": (2_000, lambda p: lso.NeighborIndex(p[::2], grid=2).query(p[1::2])),
    "spanner, grid=4": (2_000, lambda p: lso.spanner(p, grid=4)),
    "approximate_mst, grid=4": (2_000, lambda p: lso.approximate_mst(p, grid=4)),
    "voronoi_cells": (5_000, lso.voronoi_cells),
    "delaunay_edges": (5_000, lso.delaunay_edges),
    "minimum_spanning_tree": (10_000, lso.minimum_spanning_tree),
    "single_linkage": (10_000, lso.single_linkage),
    "barcode": (10_000, lso.barcode),
    "nearest_neighbors, k=5": (5_000, lambda p: lso.nearest_neighbors(*halves(p), 5)),
    "pca, distortion": (300, lambda p: lso.distortion(p, lso.pca(p, 1))),
    "random_projection, applied": (20_000, lambda p: lso.random_projection(p, 16)(p)),
    "k_closest_pairs, k=100": (10_000, lambda p: lso.k_closest_pairs(p, 100)),
    "emd": (200, lambda p: lso.emd(*halves(p))),
    "emd_matching": (200, lambda p: lso.emd_matching(*halves(p))),
    "greedy_matching": (200, lambda p: lso.greedy_matching(*halves(p))),
    "flowtree": (10_000, lambda p: lso.flowtree(*halves(p))),
    "flowtree_matching": (10_000, lambda p: lso.flowtree_matching(*halves(p))),
    "chamfer": (10_000, lambda p: lso.chamfer(*halves(p))),
    "TreeEmbedding.emd": (5_000, lambda p: lso.TreeEmbedding(p).emd(*halves(p))),
    "TreeEmbedding.embed": (5_000, lambda p: lso.TreeEmbedding(p).embed(p[::2])),
    "EmdIndex, sets of 20, one query": (4_000, lambda p: lso.EmdIndex(list(p.reshape(-1, 20, 2))).query(p[:20] + 0.01)),
    "lay_flat": (20_000, lambda p: lso.lay_flat(PointTable(p, unit="degrees"), world="region")),
    "lesson, orderings": (500, lambda p: lso.lesson("orderings", p)),
}


def kinds_of_points(count):
    """Uniform; clustered at scales from 0.1 to 10⁻⁶; a hundred distinct points, repeated; real."""
    rng = np.random.default_rng(count)
    cluster = rng.integers(30, size=count)
    clustered = rng.random((30, 2))[cluster] + rng.normal(size=(count, 2)) * 10.0 ** -(1 + cluster[:, None] % 6)
    return [rng.random((count, 2)), clustered, rng.random((100, 2))[rng.integers(100, size=count)], places()[:count]]


def seconds(call, points):
    start = time.perf_counter()
    call(points)
    return time.perf_counter() - start


def peak_megabytes(call, points):
    tracemalloc.start()
    call(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def start_up():
    for code in (
        "pass",
        "import lso_viz",
        "import lso_viz; lso_viz.Quadtree",
        'import lso_viz; lso_viz.lesson("quadtree")',
    ):
        took = median_seconds(lambda code=code: subprocess.run([sys.executable, "-c", code], check=True), 3)
        print(f"| `python -c '{code}'` | {took * 1e3:,.0f} ms |")
    start = time.perf_counter()
    with serving():
        print(f"| `lso-viz`, until it listens | {(time.perf_counter() - start) * 1e3:,.0f} ms |")


def main(names):
    print("| Call | n | Uniform | Clustered | Duplicates | Real | Peak at 10n |\n" + "| --- " * 7 + "|")
    for name, (count, call) in CALLS.items():
        if not names or any(name.startswith(wanted) for wanted in names):
            usual, large = kinds_of_points(count), kinds_of_points(10 * count)
            call(usual[0])
            times = np.array([[seconds(call, points) for points in pair] for pair in zip(usual, large, strict=True)])
            cells = " | ".join(f"{small:,.0f} / {big:,.0f}" for small, big in times * 1e3)
            peak = peak_megabytes(call, large[times[:, 1].argmax()])
            print(f"| {name} | {count:,} | {cells} | {peak:,.0f} MB |", flush=True)
    if not names:
        start_up()


if __name__ == "__main__":
    main(sys.argv[1:])
