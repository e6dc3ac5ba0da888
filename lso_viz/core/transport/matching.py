"""Matchings between two sets of equal size, priced in ℓ₁: the cheapest one, and the greedy one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points, as_positive

# The table of all distances then takes 200 MB.
MOST_EXACT = 5000
_PAIRS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Matching:
    """Pair `t` joins row `a[t]` of A to row `b[t]` of B, `lengths[t]` apart. Pairs are in the order they were made."""

    a: Ints
    b: Ints
    lengths: Floats

    @property
    def cost(self) -> float:
        return float(self.lengths.sum())


def l1_lengths(vectors: Floats) -> Floats:
    """ℓ₁ lengths along the last axis."""
    return np.asarray(np.einsum("...i->...", np.abs(vectors)))


def as_points_like(points: ArrayLike, name: str, dimension: int, other: str) -> Floats:
    """`points`, which must have the `dimension` of what `other` names."""
    array = as_points(points, name)
    if array.shape[1] != dimension:
        raise InputError(f"The dimensions must be equal, but {other} has {dimension} and {name} has {array.shape[1]}.")
    return array


def as_two_sets(a: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats]:
    first = as_points(a, "a")
    second = as_points_like(b, "b", first.shape[1], "a")
    if len(first) != len(second):
        raise InputError(f"The sets must have equally many points, but a has {len(first)} and b has {len(second)}.")
    return first, second


def check_exact_size(size: int) -> None:
    if size > MOST_EXACT:
        raise InputError(
            f"Comparing all pairs takes sets of at most {MOST_EXACT:,} points, not {size:,}. "
            "flowtree(a, b) estimates EMD at any size."
        )


def all_distances(a: ArrayLike, b: ArrayLike) -> Floats:
    first, second = as_two_sets(a, b)
    check_exact_size(len(first))
    return cdist(first, second, "cityblock")


def cheapest(distances: Floats) -> Matching:
    """The optimal matching for a square table of distances."""
    rows, columns = linear_sum_assignment(distances)
    return Matching(rows, columns, distances[rows, columns])


def emd_matching(a: ArrayLike, b: ArrayLike) -> Matching:
    """A cheapest matching of two sets of `s <= 5,000` points each, in O(s²d + s³) time and O(s²) memory.

    >>> emd_matching([[0, 0], [5, 0]], [[5, 1], [1, 1]]).b.tolist()
    [1, 0]
    """
    return cheapest(all_distances(a, b))


def emd(a: ArrayLike, b: ArrayLike) -> float:
    """Earth Mover's Distance: the least sum of ℓ₁ distances over all matchings. The limits are `emd_matching`'s.

    >>> emd([[0, 0], [5, 0]], [[5, 1], [1, 1]])
    3.0
    """
    return emd_matching(a, b).cost


def greedy_matching(a: ArrayLike, b: ArrayLike) -> Matching:
    """Matches the closest free pair, again and again; of tied pairs, the first by row. O(s²d + s² log s).

    >>> greedy_matching([[0], [3]], [[2], [5]]).lengths.tolist()
    [1.0, 5.0]
    """
    distances = all_distances(a, b)
    free_a = free_b = np.arange(len(distances))
    table, made, count = distances, [], 4 * len(distances)
    # Most pairs lose a point before their turn, so each round sorts only the closest of those still free.
    while len(table):
        rows, columns = _greedy_among_closest(table, min(count, table.size))
        made.append((free_a[rows], free_b[columns]))
        free_a, free_b = np.delete(free_a, rows), np.delete(free_b, columns)
        table, count = distances[np.ix_(free_a, free_b)], 2 * count
    rows, columns = map(np.concatenate, zip(*made, strict=True))
    return Matching(rows, columns, distances[rows, columns])


def _greedy_among_closest(table: Floats, count: int) -> tuple[Ints, Ints]:
    """Greedy's pairs up to the table's `count`-th least distance."""
    flat = table.ravel()
    closest = np.flatnonzero(flat <= np.partition(flat, count - 1)[count - 1])
    closest = closest[flat[closest].argsort(kind="stable")]
    free_a, free_b = np.ones((2, len(table)), dtype=bool)
    pairs = []
    for at in range(0, len(closest), _PAIRS_AT_ONCE):
        rows, columns = np.divmod(closest[at : at + _PAIRS_AT_ONCE], len(table))
        still_free = free_a[rows] & free_b[columns]
        for row, column in zip(rows[still_free].tolist(), columns[still_free].tolist(), strict=True):
            if free_a[row] and free_b[column]:
                free_a[row] = free_b[column] = False
                pairs.append((row, column))
    rows, columns = np.array(pairs).T
    return rows, columns


def greedy_bad_case(doublings: int, eta: float = 1e-9) -> tuple[Floats, Floats]:
    """Reingold and Tarjan's sets A and B: n = 2^(doublings + 1) points on a line, colored alternately.

    Each doubling adds a copy, across a gap that is a share `eta` shorter than the copy itself. As `eta` shrinks,
    greedy's cost tends to (4/3) n^log₂1.5 - 1 times the optimum.

    >>> a, b = greedy_bad_case(2)
    >>> round(greedy_matching(a, b).cost / emd(a, b), 6)
    3.5
    """
    if as_positive(eta, "eta") >= 1:
        raise InputError(f"eta must be below 1, not {eta}.")
    line = np.array([0.0, 1.0])
    for _ in range(as_integer(doublings, "doublings", 0, 12)):
        line = np.concatenate([line, line + (2 - eta) * line[-1]])
    return line[0::2, None], line[1::2, None]


def nearest_in(a: ArrayLike, omega: ArrayLike) -> tuple[Floats, Ints]:
    """For each point of `a`, the ℓ₁ distance to its nearest point of `omega`, and that point's row."""
    points = as_points(a, "a")
    distances, rows = KDTree(as_points_like(omega, "omega", points.shape[1], "a")).query(points, p=1)
    return np.asarray(distances), np.asarray(rows)


def chamfer(a: ArrayLike, omega: ArrayLike) -> float:
    """The cost of moving each point of `a` to its nearest point of `omega`. Not symmetric; sizes may differ.

    >>> chamfer([[0], [1]], [[0], [10]]), chamfer([[0], [10]], [[0], [1]])
    (1.0, 9.0)
    """
    return float(nearest_in(a, omega)[0].sum())
