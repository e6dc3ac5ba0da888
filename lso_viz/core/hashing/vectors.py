"""Vectors under Euclidean and cosine distance."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.hashing.families import Hyperplanes, Reals, Slabs, Words, hyperplane_collision, stripe_collision
from lso_viz.core.hashing.spaces import Candidates, Prices, Space, packed, scan_tiles, slices
from lso_viz.core.inputs import Floats, InputError, Ints, as_points, lengths

Linear = TypeVar("Linear", Hyperplanes, Slabs)

# A scan takes pairs within this share of the k-th distance for ties, or it would measure every tied pair.
TIE = 1e-10
_CACHED_VALUES = 1 << 15
_TILE = 1024
_SAMPLED_PAIRS = 4096
# How many slab widths from the center a point may lie, for its slab to be found in float32 and in float64.
_REACH_32, _REACH_64 = 2.0**7, 2.0**30


class Vectors(Space[Linear]):
    """Rows of numbers. Hashes and scans work on rounded copies; distances come from the rows as given."""

    hashed: Reals
    unit = 1.0  # the length that is 1 in the rounded copies

    def __init__(self, data: ArrayLike) -> None:
        # Embeddings come as float32, and a float64 copy would be the largest thing in memory.
        rows = np.asarray(data) if isinstance(data, np.ndarray) and data.dtype == np.float32 else np.empty(0)
        usable = rows.ndim == 2 and rows.size and np.isfinite([rows.min(), rows.max()]).all()
        self.data: Reals = rows if usable else as_points(data, "data")
        count, self.dimension = self.data.shape
        self._block = max(16, _CACHED_VALUES // self.dimension)
        self.prices = Prices(
            symbol=count * (0.5 + 0.012 * self.dimension),
            distance=40 + 3 * self.dimension,
            scan=self.pair_count * (0.35 + 0.0075 * self.dimension),
        )

    def __len__(self) -> int:
        return len(self.data)

    def points(self, rows: slice | Ints) -> Floats:
        """The points between which lengths are measured."""
        return self.data[rows].astype(np.float64, copy=False)

    @abstractmethod
    def _rounded_points(self) -> Reals:
        """All of `points` in float32, perhaps translated."""

    @abstractmethod
    def _distances_of(self, spans: Floats) -> Floats: ...

    @abstractmethod
    def _span_of(self, distance: float) -> float: ...

    def distances(self, first: Ints, second: Ints) -> Floats:
        spans = np.empty(len(first))
        for part in slices(len(first), self._block):
            spans[part] = _careful_lengths(self.points(first[part]) - self.points(second[part]))
        return self._distances_of(spans)

    def codes(self, hashes: Linear, every: int = 1) -> Words:
        items = self.hashed[::every]
        return packed(len(items), ((rows, hashes.bits(items[rows])) for rows in slices(len(items), 2048)))

    def _rounding(self, reach: float) -> float:
        """How much likelier rounding makes it that two close points get different bits."""
        return float(np.finfo(self.hashed.dtype).eps) * math.sqrt(self.dimension + 8) * reach

    def scan(self, limit: Callable[[], float]) -> Iterator[Candidates]:
        down = _left_factor(self._rounded_points())
        tiles = scan_tiles(len(self), _TILE)
        for done, columns in enumerate(tiles, 1):
            across = _right_factor(down[columns, :-2])
            for rows in tiles[:done]:
                most = np.square(self._span_of(limit()) / self.unit) * (1 - TIE)
                squares = down[rows] @ across
                if squares.min() >= most:
                    continue
                near = _below(squares, most, rows == columns)
                if len(near) > squares.size // 256:
                    # Perhaps float32 cannot tell these pairs apart. Look again, from one of their own points.
                    center = self.points(columns)[-1]
                    left, right = ((self.points(part) - center) / self.unit for part in (rows, columns))
                    squares = _left_factor(left) @ _right_factor(right)
                    near = _below(squares, most, rows == columns)
                first, second = np.divmod(near, squares.shape[1])
                spans = np.sqrt(np.maximum(squares.take(near), 0), dtype=np.float64) * self.unit
                yield Candidates(first + rows.start, second + columns.start, self._distances_of(spans * (1 + TIE / 2)))


class Euclidean(Vectors[Slabs]):
    """Hashed by slabs, colored 0 and 1 in turn. Without a `width`, a sample of pairs finds one that suits `k`."""

    def __init__(self, data: ArrayLike, width: float | None = None, k: int = 1, seed: int = 0) -> None:
        super().__init__(data)
        self.center = np.median(self.points(slice(None, None, len(self) // 256 + 1)), axis=0)
        corner = np.maximum(self.data.max(axis=0) - self.center, self.center - self.data.min(axis=0))
        reach = float(_careful_lengths(corner[None])[0])
        # The floor keeps squared lengths finite.
        self.unit = max(width or 3 * self._near_distance(k, seed) or reach or 1.0, reach / 1e100)
        reach /= self.unit
        self.hashed = np.empty(self.data.shape, np.float32 if reach < _REACH_32 else np.float64)
        for rows in slices(len(self), self._block):
            self.hashed[rows] = (self.points(rows) - self.center) / self.unit
        if reach > _REACH_64:
            # Pulling outliers in moves no two points apart, so they collide no less, and a scan's bounds still hold.
            self.hashed.clip(-_REACH_64, _REACH_64, out=self.hashed)
        self._blur = self._rounding(min(reach, _REACH_64 * math.sqrt(self.dimension)) + 2)

    def _near_distance(self, k: int, seed: int) -> float:
        """A distance that few pairs are below, though at least about k. It is 0 if the sample has no other."""
        if len(self) < 2:
            return 0
        self.sampled = min(len(self), _SAMPLED_PAIRS)
        rng = np.random.default_rng([seed, 1])
        first = rng.integers(len(self), size=self.sampled)
        found = self.distances(first, (first + rng.integers(1, len(self), size=self.sampled)) % len(self))
        share = min(max(k / self.pair_count, 1e-3), 1)
        return float(np.quantile(found[found > 0], share, method="higher")) if found.any() else 0

    def _rounded_points(self) -> Reals:
        return self.hashed.astype(np.float32, copy=False)

    def _distances_of(self, spans: Floats) -> Floats:
        return spans

    def _span_of(self, distance: float) -> float:
        return distance

    def collision(self, distance: float) -> float:
        return float(stripe_collision(distance, self.unit)) - self._blur

    def draw(self, count: int, rng: np.random.Generator) -> Slabs:
        return Slabs.draw(count, self.dimension, rng)


class Cosine(Vectors[Hyperplanes]):
    """1 - cos θ, hashed by hyperplanes. It is half the squared length between the unit vectors."""

    def __init__(self, data: ArrayLike) -> None:
        super().__init__(data)
        # A hyperplane does not mind a vector's length, as long as float32 can hold it.
        with np.errstate(over="ignore"):
            self.hashed = self.data.astype(np.float32, copy=False)
            squares = np.einsum("ij,ij->i", self.hashed, self.hashed)
        extreme = np.flatnonzero((squares < 1e-30) | (squares > 1e30))
        if len(zeros := extreme[~self.data[extreme].any(axis=1)]):
            raise InputError(f"data: row {zeros[0]} is all zeros. It has no direction, and so no cosine distance.")
        if len(extreme):
            self.hashed = self._rounded_points()

    def points(self, rows: slice | Ints) -> Floats:
        vectors = super().points(rows)
        return vectors / _careful_lengths(vectors)[:, None]

    def _rounded_points(self) -> Reals:
        rounded = np.empty(self.data.shape, np.float32)
        for rows in slices(len(self), self._block):
            rounded[rows] = self.points(rows)
        return rounded

    def _distances_of(self, spans: Floats) -> Floats:
        return np.minimum(spans * spans / 2, 2)

    def _span_of(self, distance: float) -> float:
        return math.sqrt(2 * distance)

    def collision(self, distance: float) -> float:
        return max(float(hyperplane_collision(distance)) - self._rounding(1), 0)

    def draw(self, count: int, rng: np.random.Generator) -> Hyperplanes:
        return Hyperplanes.draw(count, self.dimension, rng)


def _careful_lengths(vectors: Floats) -> Floats:
    """Also right where the squares underflow."""
    found = lengths(vectors)
    tiny = np.flatnonzero(found < 1e-140)
    if len(tiny):
        found[tiny] = lengths(vectors[tiny] * 2.0**600) / 2.0**600
    return found


def _left_factor(points: Reals) -> Reals:
    """Times `_right_factor`: |x|² + |y|² - 2 x·y for all pairs, less the most that rounding can have added."""
    return np.column_stack([points, _shrunk_squares(points), np.ones(len(points), points.dtype)])


def _right_factor(points: Reals) -> Reals:
    return np.column_stack([-2 * points, np.ones(len(points), points.dtype), _shrunk_squares(points)]).T


def _shrunk_squares(points: Reals) -> Reals:
    number, terms = np.finfo(points.dtype), 2 * (points.shape[1] + 8)
    return np.asarray(np.einsum("ij,ij->i", points, points) * (1 - terms * number.eps) - terms * number.tiny)


def _below(squares: Reals, most: float, on_diagonal: bool) -> Ints:
    """Flat positions in a tile. One on the diagonal holds each pair twice."""
    near = squares < most
    return np.flatnonzero(np.triu(near, 1) if on_diagonal else near)
