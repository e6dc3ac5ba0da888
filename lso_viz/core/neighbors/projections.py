"""Linear maps to fewer dimensions, and what they do to distances."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from scipy.special import chdtri

from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, as_positive, lengths
from lso_viz.core.neighbors.predicates import unit_exponent
from lso_viz.core.neighbors.scan import BLOCK

MOST_ENTRIES = 100_000_000
MOST_PAIRS = 50_000_000
# Rounding blurs the images of two points that are this close, for their distance from the center.
BLURRED = 1e-5
# Mixed into the seed. Otherwise points drawn with the same seed would be the map's own rows, and it would stretch them.
OWN_STREAM = 1984


@dataclass(frozen=True, eq=False)
class Projection:
    """The map from x to `matrix @ (x - center)`. Call it on `(n, d)` points to get `(n, m)` images."""

    matrix: Floats
    center: Floats

    def __call__(self, points: ArrayLike) -> Floats:
        points = as_points(points, least=0)
        if points.shape[1] != len(self.center):
            raise InputError(f"This projection takes {len(self.center)} coordinates, not {points.shape[1]}.")
        return (points - self.center) @ self.matrix.T


def pca(points: ArrayLike, m: int) -> Projection:
    """The projection on the `m` perpendicular directions along which `points` spread most, widest first.

    It stretches no distance, and may shrink one to nothing. Rows of the matrix past the `n`-th are zero.
    Time O(nd · min(n, d)).

    >>> points = [[0, 1], [3, 1], [6, 1]]
    >>> pca(points, 1)(points).tolist()
    [[-3.0], [0.0], [3.0]]
    """
    points = as_points(points)
    count, dimension = points.shape
    m = _as_dimension(m, dimension, most=dimension)
    center = points.mean(axis=0)
    centered = points - center
    centered = np.ldexp(centered, -unit_exponent(centered))
    # The triangular factor has the same directions, and only d rows.
    small = np.asarray(np.linalg.qr(centered, mode="r")) if count > dimension else centered
    directions = np.linalg.svd(small.T, full_matrices=False)[0].T[:m]
    # A direction's sign is arbitrary: make its largest entry positive, so that every machine agrees.
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    return Projection(np.pad(directions * np.sign(largest), ((0, m - len(directions)), (0, 0))), center)


def random_projection(points: ArrayLike, m: int, seed: int = 0) -> Projection:
    """A map with independent Gaussian entries of variance `1/m`. The points give it only its dimension and center.

    It multiplies any one distance by a random ratio, distributed as √(χ²ₘ / m).
    """
    points = as_points(points)
    m = _as_dimension(m, points.shape[1])
    entries = np.random.default_rng([as_integer(seed, "seed", 0), OWN_STREAM]).standard_normal((m, points.shape[1]))
    return Projection(entries / math.sqrt(m), points.mean(axis=0))


def distortion(points: ArrayLike, projection: Projection) -> Floats:
    """Each pair's distance after the projection over its distance before, in the order of SciPy's `pdist`.

    Identical points have the ratio NaN.

    >>> distortion([[0, 0], [3, 4]], Projection(np.array([[1.0, 0.0]]), np.zeros(2))).tolist()
    [0.6]
    """
    points = as_points(points)
    if not isinstance(projection, Projection):
        raise InputError("projection must be a Projection, as pca and random_projection return.")
    if (pairs := math.comb(len(points), 2)) > MOST_PAIRS:
        raise InputError(
            f"{len(points):,} points have {pairs:,} pairs, and the limit is {MOST_PAIRS:,}. Take a sample."
        )
    images, offsets = projection(points), points - projection.center
    exponent = unit_exponent(offsets)
    before, ratios = pdist(np.ldexp(offsets, -exponent)), pdist(np.ldexp(images, -exponent))
    ratios /= np.maximum(before, BLURRED)
    blurred = np.flatnonzero(before < BLURRED)
    for some in np.array_split(blurred, len(blurred) * max(projection.matrix.shape) // BLOCK + 1):
        i, j = pair_at(some, len(points))
        differences = points[i] - points[j]
        with np.errstate(invalid="ignore"):
            differences /= np.abs(differences).max(axis=1, keepdims=True)
        ratios[some] = lengths(differences @ projection.matrix.T) / lengths(differences)
    return ratios


def pair_at(positions: Ints, count: int) -> tuple[Ints, Ints]:
    """The rows `i < j` that `pdist` lists at some positions, for `count` points."""
    rows = np.arange(count)
    starts = rows * count - rows * (rows + 1) // 2
    i = np.asarray(np.searchsorted(starts, positions, side="right") - 1)
    return i, positions - starts[i] + i + 1


def ratio_band(m: int, probability: float = 0.95) -> tuple[float, float]:
    """The range in which a random projection to `m` dimensions leaves one pair's ratio, with this probability.

    >>> [round(end, 2) for end in ratio_band(16)]
    [0.66, 1.34]
    """
    m, tail = as_integer(m, "m", 1), (1 - _as_share(probability, "probability")) / 2
    return math.sqrt(chdtri(m, 1 - tail) / m), math.sqrt(chdtri(m, tail) / m)


def jl_dimension(n: int, eps: float) -> int:
    """Johnson and Lindenstrauss's dimension, at which some linear map keeps all **squared** distances among `n`
    given points within `1 ± eps`. A random projection does so with probability at least `1/n`, and usually far more.

    >>> jl_dimension(10**8, 0.5)
    885
    """
    n, eps = as_integer(n, "n", 1), _as_share(eps, "eps")
    if eps < 1e-100:
        raise InputError(f"eps must be at least 1e-100, not {eps!r}.")
    return max(math.ceil(4 * math.log(n) / (eps**2 / 2 - eps**3 / 3)), 1)


def _as_dimension(m: int, dimension: int, most: int | None = None) -> int:
    m = as_integer(m, "m", 1, most)
    if m * dimension > MOST_ENTRIES:
        raise InputError(f"That map would have {m * dimension:,} entries; the limit is {MOST_ENTRIES:,}.")
    return m


def _as_share(value: float, name: str) -> float:
    if (share := as_positive(value, name)) >= 1:
        raise InputError(f"{name} must be between 0 and 1, not {value!r}.")
    return share
