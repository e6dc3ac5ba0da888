"""One randomly shifted quadtree, four ways to weight its edges, and from there the isometry into ℓ₁."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Flags, Floats, InputError, Ints, as_integer, as_points, as_positive
from lso_viz.core.transport.bottom_up import TreeMatching, match_bottom_up
from lso_viz.core.transport.grid import KEY_BITS, ShiftedGrid
from lso_viz.core.transport.matching import as_points_like, as_two_sets
from lso_viz.core.transport.mean_weights import mean_weights

WEIGHTS = ("indyk", "aik", "cjlw", "sample")
# For points not seen yet, the tree goes on to cells a billionth as wide as the data.
SPARE_LEVELS = 30
MOST_PATH_EDGES = 50_000_000
_EDGES_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Paths:
    """The way down to each of `n` points. Row `r` is the edge into level `levels[r]`; the last ends at the point."""

    levels: Ints
    keys: Ints  # (rows, n): the name of the edge's lower node
    weights: Floats
    in_omega: Flags  # whether a point of Ω goes through the edge


class TreeEmbedding:
    """A random tree whose distances stand in for ℓ₁ distances.

    Cells go down to one `depth`. Each point hangs below its last cell by an edge of its own, which weighs as much
    as all further halvings would. So only identical points are at distance 0.

    Parameters
    ----------
    points : `(n, d)`. They fix the root cell, unless `bounds` does.
    weights : of the edge from a cell u down to a cell v.
        "indyk": d · side(v). Never contracts.
        "aik": λ · side(v), with λ = min(d, ln(2 size² / delta)). Contracts a pair with probability below e^-λ.
        "cjlw": the mean distance between Ω's points in u and in v. Ω is `points`; no other point has a place.
        "sample": "cjlw" where v holds a point of Ω, which is `sample`, and "aik" elsewhere.
    size : the size of the sets to be compared, for λ. By default half of `points`.
    depth : by default enough to part all of `points`, and but for "cjlw" down to 2⁻³⁰ of their width at least.

    Examples
    --------
    >>> a, b = [[0, 0], [9, 1]], [[1, 2], [7, 7]]
    >>> tree = TreeEmbedding(a + b)
    >>> tree.distance(a[0], b[0]) >= 3
    True
    >>> math.isclose(abs(tree.embed(a) - tree.embed(b)).sum(), tree.emd(a, b))
    True
    """

    def __init__(
        self,
        points: ArrayLike,
        weights: str = "cjlw",
        sample: ArrayLike | None = None,
        seed: int = 0,
        *,
        bounds: ArrayLike | Cube | None = None,
        size: int | None = None,
        delta: float = 0.01,
        depth: int | None = None,
    ) -> None:
        array = as_points(points)
        dimension = array.shape[1]
        if not isinstance(weights, str) or weights not in WEIGHTS:
            raise InputError(f"weights must be one of {', '.join(WEIGHTS)}, not {str(weights)[:40]!r}.")
        if (weights == "sample") != (sample is not None):
            raise InputError('weights="sample" needs the points of Ω as sample=, and no other weights take them.')
        if as_positive(delta, "delta") >= 1:
            raise InputError(f"delta is a probability of failure, below 1, not {delta}.")
        set_size = math.ceil(len(array) / 2) if size is None else as_integer(size, "size", 1)
        self.weights = weights
        # The multiple of its side that a cell's edge weighs, unless Ω decides.
        self.factor: float = (
            dimension if weights == "indyk" else min(dimension, math.log(2 * set_size**2) - math.log(delta))
        )
        omega = array if sample is None else as_points_like(sample, "sample", dimension, "points")
        self.grid = grid = ShiftedGrid(array if sample is None else np.vstack([array, omega]), seed, bounds)
        spare = 0 if weights == "cjlw" else min(dimension.bit_length() + SPARE_LEVELS, grid.bits)
        self.depth = max(grid.nesting.depth, spare) if depth is None else as_integer(depth, "depth", 0, grid.bits)
        self._omega_keys, self._omega_weights = np.empty(0, dtype=np.int64), np.empty(0)
        if weights in ("cjlw", "sample"):
            self._weigh_by(omega)

    def _weigh_by(self, omega: Floats) -> None:
        self._check_path_edges(omega)
        edges = mean_weights(omega, self.grid.nesting if self.weights == "cjlw" else self.grid.nest(omega), self.depth)
        _, paths = self.grid.keys(omega, self.depth)
        keys = np.concatenate([path[rows] for path, (rows, _) in zip(paths, edges, strict=True)])
        ascending = np.argsort(keys)
        self._root_key = keys[0]
        self._omega_keys = keys[ascending]
        self._omega_weights = np.concatenate([weights for _, weights in edges])[ascending]

    def _path_edges(self, points: Floats) -> int:
        return len(points) * (self.grid.levels_above(points) + self.depth + 1)

    def _check_path_edges(self, points: Floats) -> None:
        if (edges := self._path_edges(points)) > MOST_PATH_EDGES:
            raise InputError(
                f"The paths to {len(points):,} points have {edges:,} edges, and the limit is {MOST_PATH_EDGES:,}. "
                "Give fewer points, a narrower range of scales, or a smaller depth=."
            )

    def _checked(self, points: ArrayLike, name: str) -> Floats:
        return as_points_like(points, name, self.grid.dimension, "the tree")

    def paths(self, points: ArrayLike) -> Paths:
        """The edges down to some points, from the smallest cell around both them and the root cell."""
        array = self._checked(points, "points")
        self._check_path_edges(array)
        levels, keys = (rows[1:] for rows in self.grid.keys(array, self.depth))
        # The last edge stands for all the levels below: side/2 + side/4 + ... is the last cell's side again.
        by_side = np.broadcast_to(self.factor * self.grid.side(np.minimum(levels, self.depth))[:, None], keys.shape)
        if not len(self._omega_keys):
            return Paths(levels, keys, by_side, np.zeros(keys.shape, dtype=bool))
        sought = keys
        if levels[0] <= 0:  # every cell around the root holds the same points of Ω as the root
            around = self.grid.keys(np.vstack([self.grid.box.low, array]), 0)[1][1:-1, :1]
            sought = np.vstack([np.where(keys[: len(around)] == around, self._root_key, 0), keys[len(around) :]])
        places = _places_in(self._omega_keys, sought)
        in_omega = self._omega_keys[places] == sought
        if self.weights == "cjlw" and not in_omega[-1].all():
            raise InputError(
                f"The point {np.array2string(array[in_omega[-1].argmin()], threshold=6, separator=', ')} is not in Ω, "
                'the points that this tree was built on, and CJLW weights exist only there. weights="sample" takes '
                "any point."
            )
        return Paths(levels, keys, np.where(in_omega, self._omega_weights[places], by_side), in_omega)

    def distances(self, a: ArrayLike, b: ArrayLike) -> Floats:
        """The tree distance from each row of `a` to the same row of `b`: the edges that lie above just one."""
        pairs = np.stack(as_two_sets(self._checked(a, "a"), b), axis=1)
        found = []
        for part in np.array_split(pairs, 1 + self._path_edges(pairs.reshape(-1, pairs.shape[2])) // _EDGES_AT_ONCE):
            paths = self.paths(part.reshape(-1, pairs.shape[2]))
            apart = paths.keys[:, 0::2] != paths.keys[:, 1::2]
            found.append(((paths.weights[:, 0::2] + paths.weights[:, 1::2]) * apart).sum(axis=0))
        return np.concatenate(found)

    def distance(self, x: ArrayLike, y: ArrayLike) -> float:
        """The length of the path between two points."""
        return float(self.distances(self._checked([x], "[x]"), self._checked([y], "[y]"))[0])  # type: ignore[arg-type]

    def matching(self, a: ArrayLike, b: ArrayLike) -> TreeMatching:
        """The bottom-up matching, a cheapest one in the tree. Its `cost`, at true distances, is Flowtree's."""
        points = self._checked(np.vstack(as_two_sets(a, b)), "a")
        return match_bottom_up(points, self.grid.nest(points))

    def emd(self, a: ArrayLike, b: ArrayLike) -> float:
        """The least sum of tree distances over all matchings, in near-linear time."""
        first, second = as_two_sets(a, b)
        matching = self.matching(first, second)
        return float(self.distances(first[matching.a], second[matching.b]).sum())

    def terms(self, sets: Floats) -> tuple[Ints, Floats]:
        """For `(m, s, d)` sets, `(m, terms)` keys and values. Adding a row's values by key gives its ℓ₁ vector."""
        count, size, dimension = sets.shape
        paths = self.paths(sets.reshape(-1, dimension))
        keys, values = paths.keys.T.reshape(count, -1), paths.weights.T.reshape(count, -1)
        if paths.levels[0] > 0:
            return keys, values
        # A cell around the root counts the points that it lacks. All but a few lack none, so the vector is finite.
        above = paths.levels <= 0
        root = self.paths(np.vstack([self.grid.box.low, sets.reshape(-1, dimension)]))
        return (
            np.hstack([keys, np.tile(root.keys[above, 0], (count, 1))]),
            np.hstack([values, np.tile(-size * root.weights[above, 0], (count, 1))]),
        )

    def embed(self, a: ArrayLike) -> csr_array:
        """The vector f(A), with f(A)_v = weight(v) · |A ∩ v|, as a sparse row. ‖f(A) - f(B)‖₁ is `emd(a, b)`.

        With "cjlw" there is a column per node. Otherwise any cell may come up, and its 62-bit name is its column.
        """
        points = self._checked(a, "a")
        keys, values = (each.ravel() for each in self.terms(points[None]))
        ascending = np.argsort(keys)
        columns, starts = np.unique(keys[ascending], return_index=True)
        entries = np.abs(np.add.reduceat(values[ascending], starts))
        columns, entries = columns[entries > 0], entries[entries > 0]
        width = 1 << KEY_BITS
        if self.weights == "cjlw":
            columns, width = np.searchsorted(self._omega_keys, columns), len(self._omega_keys)
        return csr_array((entries, columns, np.array([0, len(columns)])), shape=(1, width))


def _places_in(known: Ints, sought: Ints) -> Ints:
    """Where each sought key stands among the ascending `known` ones, if it is there at all."""
    flat = sought.ravel()
    ascending = np.argsort(flat)  # searching in order keeps a large table in the cache
    places = np.empty_like(flat)
    places[ascending] = np.searchsorted(known[:-1], flat[ascending])
    return places.reshape(sought.shape)
