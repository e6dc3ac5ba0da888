"""The experiments of the lessons on closest pairs, neighbors and spanners."""

import math

import numpy as np
from scipy.spatial import KDTree

from lso_viz.core.applications import NeighborIndex, approximate_mst, spanner
from lso_viz.core.applications.pairs import distances, shortest
from lso_viz.core.inputs import lengths
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.palette import GROUPS
from lso_viz.lessons._applications.oracles import exact_pair, exact_tree, worst_stretch
from lso_viz.lessons._applications.ratios import times
from lso_viz.story.lesson import Progress, Run


def count_comparisons(run: Run, progress: Progress) -> list[Plot]:
    counts, rng = np.array([4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096]), np.random.default_rng(0)
    sizes, distinct, exact = {}, {2: list[int](), 16: list[int]()}, {2: 0, 16: 0}
    for done, count in enumerate(counts, 1):
        points = rng.random((count, 2))
        for grid, found in distinct.items():
            family = OrderingFamily(points, grid=grid)
            pairs, sizes[grid] = family.adjacent_pairs(), family.size
            found.append(len(pairs))
            exact[grid] += math.isclose(shortest(points, [(pairs[:, 0], pairs[:, 1])]).distance, exact_pair(points)[2])
        progress(done / len(counts))
    return [
        Plot(
            f"A scan measures n − 1 pairs per ordering, so it beats all pairs from n = {2 * sizes[2] + 1} at g = 2, "
            f"and from n = {2 * sizes[16] + 1:,} at g = 16, the first grid that is proven exact. Many of those pairs "
            f"repeat. Of these {len(counts)} uniform sets, the answer was exact for {exact[2]} at g = 2, and for "
            f"{exact[16]} at g = 16.",
            axis("points, n", type="log", dtick=1),
            axis("pairs measured", type="log"),
            [
                Series("all pairs", counts, counts * (counts - 1) / 2, True),
                *(
                    series
                    for (grid, found), color in zip(distinct.items(), GROUPS, strict=False)
                    for series in (
                        Series(f"scan, g = {grid}", counts, sizes[grid] * (counts - 1), True, color),
                        Series(f"without repeats, g = {grid}", counts, found, color=color),
                    )
                ),
            ],
        )
    ]


def query_everywhere(run: Run, progress: Progress) -> list[Plot]:
    grids, worst, mean = [2, 4, 8, 16, 32], [], []
    points, queries = np.random.default_rng(0).random((2, 500, 2))
    nearest = KDTree(points).query(queries)[0]
    for done, grid in enumerate(grids, 1):
        found = NeighborIndex(points, grid=grid, bounds=(0, 1)).query(queries)[0]
        ratios = found / nearest
        worst.append(ratios.max())
        mean.append(ratios.mean())
        progress(done / len(grids))
    return [
        Plot(
            f"Over {len(queries)} random queries, the worst answer is {times(worst[0])} as far as the nearest point at "
            f"g = 2, and {times(worst[-1])} at g = {grids[-1]}. The bound must cover every query on every set of "
            "points, so it lies far above.",
            axis("subcells per axis, g", type="log", tickvals=grids),
            axis("distance found ÷ nearest"),
            [
                Series("worst query", grids, worst),
                Series("mean", grids, mean),
                Series("bound, 1 + ε", grids, [1 + proven_eps(grid, 2) for grid in grids], True),
            ],
        )
    ]


def refine_the_spanner(run: Run, progress: Progress) -> list[Plot]:
    points, grids = np.random.default_rng(0).random((300, 2)), np.array([2, 4, 8, 16, 32, 64, 128])
    least, stretches, weights, shares = distances(points, *exact_tree(points).T).sum(), [], [], []
    for done, grid in enumerate(grids, 1):
        edges, tree = spanner(points, grid=grid), approximate_mst(points, grid=grid)
        stretches.append(worst_stretch(points, edges, most_sources=len(points))[2])
        weights.append(lengths(points[tree[:, 0]] - points[tree[:, 1]]).sum() / least)
        shares.append(100 * len(edges) / math.comb(len(points), 2))
        progress(done / len(grids))
    eps = np.array([proven_eps(grid, 2) for grid in grids])
    across, small = axis("subcells per axis, g", type="log", tickvals=grids.tolist()), eps < 1 / 2
    first = int(small.argmax())
    return [
        Plot(
            f"On {len(points)} uniform points the stretch is {times(stretches[0])} at g = 2. The proof needs ε < 1/2, "
            f"so its bound only starts at g = {grids[first]}, where we measure {times(stretches[first])}.",
            across,
            axis("ratio to the best possible", type="log", tickvals=[1, 1.5, 2, 3, 5, 10]),
            [
                Series("worst stretch", grids, stretches, color=GROUPS[0]),
                Series("spanning tree's length", grids, weights, color=GROUPS[1]),
                Series("stretch bound", grids[small], (1 + 2 * eps[small]) / (1 - 2 * eps[small]), True, GROUPS[0]),
                Series("tree bound, 1 + 2ε", grids, 1 + 2 * eps, True, GROUPS[1]),
            ],
        ),
        Plot(
            f"The price: {shares[0]:.1f}% of all pairs are edges at g = 2, and {shares[first]:.0f}% at g = "
            f"{grids[first]}. The proven graph has O(n) edges, but only looks sparse on many thousands of points.",
            across,
            axis("edges, % of all pairs", rangemode="tozero"),
            [Series("edges", grids, shares)],
        ),
    ]
