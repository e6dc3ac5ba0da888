"""Items, their distance, and the hash family that suits it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lso_viz.core.distances import SHORT, careful_lengths
from lso_viz.core.hashing import families
from lso_viz.core.hashing.families import Hyperplanes, Keys, MinHashes, Reals, Slabs
from lso_viz.core.inputs import Flags, Floats, InputError, Ints, as_points
from lso_viz.core.sets import as_sets


class Space(ABC):
    """`count` items, which are known by their rows."""

    count: int

    @abstractmethod
    def distances(self, first: Ints, second: Ints) -> Floats:
        """Exact, between rows `first[i]` and `second[i]`."""

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> Any:
        """Independent hash functions."""

    @abstractmethod
    def collision(self, distance: float) -> float:
        """The chance that two items at this distance get the same bit."""

    @abstractmethod
    def hashed(self, function: Callable[[Any], NDArray[Any]]) -> NDArray[Any]:
        """What a family's `symbols` or `bits` makes of all items: a row per item and a column per function."""

    def symbols(self, hashes: Any) -> Ints:
        return self.hashed(hashes.symbols).astype(np.int64, copy=False)

    def bits(self, hashes: Any) -> Flags:
        return self.hashed(hashes.bits)


class Vectors(Space):
    """The rows of an `(n, d)` array."""

    def __init__(self, data: ArrayLike) -> None:
        self.data = self.checked(data)
        self.count, self.dimension = self.data.shape

    def checked(self, data: ArrayLike) -> Reals:
        return as_points(data, "data")

    def points(self, rows: slice | Ints) -> Floats:
        """The points between which lengths are measured."""
        return self.data[rows].astype(np.float64, copy=False)

    def placed(self, rows: slice | Ints) -> Floats:
        """The points as the hash functions see them."""
        return self.points(rows)

    def distances(self, first: Ints, second: Ints) -> Floats:
        return careful_lengths(self.points(first) - self.points(second))

    def hashed(self, function: Callable[[Reals], NDArray[Any]]) -> NDArray[Any]:
        return function(self.placed(slice(None)))


class Euclidean(Vectors):
    """‖x - y‖, hashed by slabs that are counted from `center`. Without a `width`, a sample finds one that suits `k`."""

    def __init__(
        self, data: ArrayLike, width: float | None = None, k: int = 1, seed: int = 0, center: ArrayLike | None = None
    ) -> None:
        super().__init__(data)
        sample = self.points(slice(None, None, self.count // 256 + 1))
        self.center = np.median(sample, axis=0) if center is None else np.asarray(center, dtype=np.float64)
        corner = np.maximum(self.data.max(axis=0) - self.center, self.center - self.data.min(axis=0))
        self.reach = float(careful_lengths(corner[None])[0])
        # The floor keeps lengths finite, in slab widths.
        self.width = max(width or 3 * self.near_distance(k, seed) or self.reach or 1.0, self.reach / 1e300)

    def near_distance(self, k: int, seed: int) -> float:
        """A distance that few pairs are below, though at least about k. It is 0 if the sample has no other."""
        n, rng = self.count, np.random.default_rng([seed, 1])
        first = rng.integers(n, size=min(n, 4096))
        found = self.distances(first, (first + rng.integers(1, max(n, 2), size=len(first))) % n)
        share = min(max(2 * k / max(n * (n - 1), 1), 1e-3), 1)
        return float(np.quantile(found[found > 0], share, method="higher")) if found.any() else 0

    def placed(self, rows: slice | Ints) -> Floats:
        # Pulling far outliers in keeps their slab numbers exact. It moves no two points apart.
        return np.asarray(np.clip((self.points(rows) - self.center) / self.width, -(2.0**30), 2.0**30))

    def draw(self, count: int, rng: np.random.Generator) -> Slabs:
        return Slabs.draw(count, self.dimension, rng)

    def collision(self, distance: float) -> float:
        return float(families.stripe_collision(distance, self.width))


class Cosine(Vectors):
    """1 - cos θ, hashed by hyperplanes. It is half the squared length between the unit vectors."""

    def __init__(self, data: ArrayLike) -> None:
        super().__init__(data)
        blocks = np.array_split(self.data, 1 + self.data.size // 2**15)
        self.norms = np.concatenate([careful_lengths(block.astype(np.float64)) for block in blocks])
        if not self.norms.all():
            raise InputError(f"data: row {self.norms.argmin()} is all zeros. It has no direction, and so no angle.")
        if (is_short := self.norms < SHORT).any():  # Such a length has too few digits to divide by.
            self.data = np.ldexp(self.data, 600 * is_short[:, None])
            self.norms[is_short] = careful_lengths(self.data[is_short])

    def points(self, rows: slice | Ints) -> Floats:
        return np.asarray(self.data[rows] / self.norms[rows, None])

    def distances(self, first: Ints, second: Ints) -> Floats:
        return np.minimum(super().distances(first, second) ** 2 / 2, 2)

    def draw(self, count: int, rng: np.random.Generator) -> Hyperplanes:
        return Hyperplanes.draw(count, self.dimension, rng)

    def collision(self, distance: float) -> float:
        return float(families.hyperplane_collision(distance))


class Jaccard(Space):
    """1 - |A ∩ B| / |A ∪ B|, hashed by MinHash. A line of text stands for the set of its words."""

    def __init__(self, data: Iterable[Iterable[Hashable]], seed: int = 0) -> None:
        self.sets = np.array(as_sets(data), dtype=object)
        self.count, self.sizes = len(self.sets), np.fromiter(map(len, self.sets), np.int64)
        # Sorted, since the order in which a set lists strings changes from one run of Python to the next.
        self.elements: list[Hashable] = sorted(set().union(*self.sets), key=repr)
        number_of = {element: number for number, element in enumerate(self.elements)}
        self.members = np.fromiter(map(number_of.__getitem__, chain.from_iterable(self.sets)), np.int32)
        self.keys = families.distinct_keys(len(number_of), np.random.default_rng([seed, 1]))

    @cached_property
    def blocks(self) -> list[tuple[Ints, Keys]]:
        """Rows whose sets have one size, and the keys of each in a column."""
        starts, blocks = self.sizes.cumsum() - self.sizes, []
        for size in np.unique(self.sizes):
            alike = np.flatnonzero(self.sizes == size)
            for rows in np.array_split(alike, min(len(alike), 1 + len(alike) * size // 2**15)):
                blocks.append((rows, self.keys[self.members[starts[rows] + np.arange(size)[:, None]]]))
        return blocks

    def distances(self, first: Ints, second: Ints) -> Floats:
        shared = np.fromiter(map(len, map(set.intersection, self.sets[first], self.sets[second])), np.int64)
        return np.asarray(1 - shared / (self.sizes[first] + self.sizes[second] - shared))

    def draw(self, count: int, rng: np.random.Generator) -> MinHashes:
        return MinHashes.draw(count, rng)

    def hashed(self, function: Callable[[Keys], NDArray[Any]]) -> NDArray[Any]:
        rows, blocks = zip(*self.blocks, strict=True)
        return np.concatenate([function(keys) for keys in blocks])[np.concatenate(rows).argsort()]

    def collision(self, distance: float) -> float:
        return float(families.minhash_bit_collision(distance))
