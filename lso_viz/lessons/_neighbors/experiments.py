"""The experiments of the chapter on neighbors and clusters."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.spatial import Delaunay

from lso_viz.core.inputs import Floats, InputError, lengths
from lso_viz.core.neighbors import barcode, delaunay_edges, distortion, pca, random_projection, ratio_band
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.lessons._neighbors.study import spread_rows
from lso_viz.story.lesson import Progress, Run
from lso_viz.story.words import number

ISLAND_GAP = 0.3
MEASURED_POINTS = 100
SEEDS_FOR_ONE_PAIR, SEEDS_FOR_ALL_PAIRS = 250, 5


def diagram_sizes(run: Run, progress: Progress) -> list[Plot]:
    rng, counts, dimensions = np.random.default_rng(0), np.array([8, 16, 32, 64, 128]), range(2, 7)
    sides = [len(delaunay_edges(rng.random((count, 2)))) for count in counts]
    # On this twisted curve, every two points' cells share a wall.
    curves = (np.linspace(-1, 1, count)[:, None] ** [1, 2, 3] for count in counts)
    walls = [len(Delaunay(curve).vertex_neighbor_vertices[1]) // 2 for curve in curves]
    corners = []
    for done, dimension in enumerate(dimensions, 1):
        corners.append(len(Delaunay(rng.random((100, dimension))).simplices))
        progress(done / len(dimensions))
    return [
        Plot(
            f"In the plane, {counts[-1]} random sites have {sides[-1]:,} pairs of neighbors. In space, as many sites "
            f"on the curve (t, t², t³) have {walls[-1]:,}, out of {math.comb(counts[-1], 2):,} pairs in all.",
            axis("sites, n", type="log", tickvals=counts.tolist()),
            axis("pairs of neighboring cells", type="log", dtick=1),
            [
                Series("random, in the plane", counts, sides),
                Series("on a twisted curve in space", counts, walls),
                Series("3n − 6", counts, 3 * counts - 6, theory=True),
                Series("all pairs", counts, counts * (counts - 1) // 2, theory=True),
            ],
        ),
        Plot(
            f"The diagram of 100 random sites has {corners[0]:,} corners in the plane, and {corners[-1]:,} in "
            f"{dimensions[-1]} dimensions. Long before the dimension of an image, it is too large to store.",
            axis("dimension, d", dtick=1),
            axis("corners of the diagram", type="log", dtick=1),
            [Series("100 random sites", dimensions, corners)],
        ),
    ]


def longest_bars(run: Run, progress: Progress) -> list[Plot]:
    rng, counts, trials = np.random.default_rng(0), np.array([16, 32, 64, 128, 256, 512, 1024, 2048]), 9
    noise, islands = [], []
    for done, count in enumerate(counts, 1):
        samples = rng.random((trials, count, 2))
        noise.append(np.median([barcode(sample)[-2, 1] for sample in samples]))
        samples[..., 0] += ISLAND_GAP * (samples[..., 0] > 0.5)
        islands.append(np.median([barcode(sample)[-2, 1] for sample in samples]))
        progress(done / len(counts))
    return [
        Plot(
            f"Medians of {trials} samples. In one square the longest finite bar is noise, and shrinks: to "
            f"{number(noise[-1])} at {counts[-1]:,} points. With the square's halves {ISLAND_GAP} apart it is a real "
            f"gap, and stays: {number(islands[-1])}.",
            axis("random points, n", type="log", tickvals=counts.tolist()),
            axis("longest finite bar", rangemode="tozero"),
            [
                Series("one unit square", counts, noise),
                Series("its two halves, pulled apart", counts, islands),
                Series("√(ln n / (πn)), for large n", counts, np.sqrt(np.log(counts) / np.pi / counts), theory=True),
                Series("the gap", counts, np.full(len(counts), ISLAND_GAP), theory=True),
            ],
        )
    ]


def promised_eps(count: int, m: int) -> float | None:
    """The least ε for which Johnson and Lindenstrauss's bound allows `m` dimensions, if there is one below 1."""
    needed = 4 * math.log(count) / m
    return float(brentq(lambda eps: eps**2 / 2 - eps**3 / 3 - needed, 0, 1)) if needed < 1 / 6 else None


def distortion_by_dimension(run: Run, progress: Progress) -> list[Plot]:
    points = np.unique(run.points[spread_rows(len(run.points), MEASURED_POINTS)], axis=0)
    if len(points) < 2:
        raise InputError("The experiment needs two different points.")
    # A Gaussian map looks the same from every direction, so the points' own span can stand in for the whole space.
    points = pca(points, min(points.shape))(points)
    difference = points[[lengths(points).argmax()]]
    pair = np.vstack([difference, -difference])
    dimensions, quantiles, worst = [2**power for power in range(1, 10)], [], []
    for done, m in enumerate(dimensions, 1):
        quantiles.append(np.quantile(_ratios(pair, m, SEEDS_FOR_ONE_PAIR), [0.025, 0.975]))
        worst.append(np.median(np.nanmax(np.abs(_ratios(points, m, SEEDS_FOR_ALL_PAIRS) ** 2 - 1), axis=1)))
        progress(done / len(dimensions))
    (low, high), band = np.transpose(quantiles), np.transpose([ratio_band(m) for m in dimensions])
    promises = {m: eps for m in range(2, dimensions[-1] + 1, 2) if (eps := promised_eps(len(points), m))}
    return [
        Plot(
            f"One pair under {SEEDS_FOR_ONE_PAIR} random maps. The middle 95% of its ratios narrows from "
            f"{low[0]:.2f}–{high[0]:.2f} to {low[-1]:.2f}–{high[-1]:.2f}: four times the dimensions, half the width.",
            axis("dimensions, m", type="log", tickvals=dimensions),
            axis("distance after / distance before"),
            [
                Series("97.5% are below", dimensions, high),
                Series("2.5% are below", dimensions, low),
                Series("the band's top", dimensions, band[1], theory=True),
                Series("the band's bottom", dimensions, band[0], theory=True),
            ],
        ),
        Plot(
            f"The worst pair among {len(points)} of the points, as a median of {SEEDS_FOR_ALL_PAIRS} maps. The lemma "
            f"says nothing below m = {min(promises)}. At m = {dimensions[-1]} it allows ε = "
            f"{promises[dimensions[-1]]:.2f}, and the maps reach {worst[-1]:.2f}.",
            axis("dimensions, m", type="log", tickvals=dimensions),
            axis("largest error ε of a squared distance", type="log", dtick="D2"),
            [
                Series("measured", dimensions, worst),
                Series("Johnson-Lindenstrauss", list(promises), list(promises.values()), theory=True),
            ],
        ),
    ]


def _ratios(points: Floats, m: int, seeds: int) -> Floats:
    return np.array([distortion(points, random_projection(points, m, seed)) for seed in range(seeds)])
