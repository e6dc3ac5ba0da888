"""The three families as the lesson on LSH uses them: whole symbols, and how often they agree."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb

from lso_viz.core.hashing import Cosine, Hyperplanes, Jaccard, MinHashes, Slabs, families
from lso_viz.core.inputs import Floats, Ints

TRIALS = 400
FALSE_ALARM = 1e-4


def amplified(p: ArrayLike, length: int, tables: int) -> Floats:
    """The chance that all of `length` symbols agree, in at least one of the tables."""
    return np.asarray(1 - (1 - np.asarray(p) ** length) ** tables)


def plausible_rates(chances: Floats) -> tuple[Floats, Floats]:
    """Bounds that the measured rates of all these pairs keep to, except with probability `FALSE_ALARM`."""
    hits, p = np.arange(TRIALS + 1), np.clip(chances, 1e-9, 1 - 1e-9)[:, None]
    at_most = np.exp(np.log(comb(TRIALS, hits)) + hits * np.log(p) + (TRIALS - hits) * np.log1p(-p)).cumsum(axis=1)
    tail = FALSE_ALARM / len(chances) / 2
    return (at_most < tail).sum(axis=1) / TRIALS, (at_most < 1 - tail).sum(axis=1) / TRIALS


class Family(ABC):
    """A family, together with the items it hashes."""

    name: str
    distance_name: str
    formula: str  # for the collision probability, as a sentence
    origin, width = np.zeros(2), 1.0

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> Any: ...

    @abstractmethod
    def symbols(self, hashes: Any) -> Ints: ...

    @abstractmethod
    def collision(self, distances: ArrayLike) -> Floats: ...

    @abstractmethod
    def among(self, rows: Ints) -> Self:
        """The family on a few of the items, for many quick trials."""

    @abstractmethod
    def tell(self, hashes: Any, function: int) -> str:
        """What one function does."""

    @abstractmethod
    def code(self, count: int, seed: int) -> str:
        """Python that defines `symbols`, given `hashing` and `rng`."""

    def plotted(self, distances: Floats) -> Floats:
        """The distances as `distance_name` measures them."""
        return distances

    def curve(self, farthest: float, length: int, tables: int) -> Floats:
        """`(k, 2)`: the chance of becoming a candidate, by plotted distance."""
        along = farthest * np.linspace(0, 1, 120) ** 2  # an angle grows fastest near distance 0
        return np.column_stack([self.plotted(along), amplified(self.collision(along), length, tables)])

    def spelled(self, symbols: Ints) -> list[list[str]]:
        return [[str(symbol).replace("-", "−") for symbol in row] for row in symbols.tolist()]

    def trials(self, length: int, tables: int, rng: np.random.Generator) -> Ints:
        """`(items, TRIALS, tables, length)` symbols, from fresh functions in every trial."""
        return self.symbols(self.draw(TRIALS * tables * length, rng)).reshape(-1, TRIALS, tables, length)


def _in_their_span(points: Floats) -> Floats:
    """The same lengths and angles, in no more coordinates than there are points."""
    return points if points.shape[1] <= len(points) else points @ np.linalg.qr(points.T)[0]


class HyperplaneFamily(Family):
    name, distance_name = "hyperplanes", "angle θ, in degrees"
    formula = "A hyperplane parts a pair only if it falls inside their angle θ, so p = 1 − θ/180°."

    def __init__(self, points: Floats) -> None:
        self._points = Cosine(points).points(slice(None))

    def draw(self, count: int, rng: np.random.Generator) -> Hyperplanes:
        return Hyperplanes.draw(count, self._points.shape[1], rng)

    def symbols(self, hashes: Hyperplanes) -> Ints:
        return hashes.symbols(self._points)

    def collision(self, distances: ArrayLike) -> Floats:
        return families.hyperplane_collision(distances)

    def plotted(self, distances: Floats) -> Floats:
        return np.degrees(np.arccos(np.clip(1 - distances, -1, 1)))

    def among(self, rows: Ints) -> Self:
        return type(self)(_in_their_span(self._points[rows]))

    def tell(self, hashes: Hyperplanes, function: int) -> str:
        if function:
            return f"Another random hyperplane fills column {function + 1}."
        flat = " (in the plane, a line)" * (self._points.shape[1] == 2)
        return f"Draw a random hyperplane{flat} through the origin. A point's symbol is the side it lies on: 0 or 1."

    def code(self, count: int, seed: int) -> str:
        return f"symbols = hashing.Hyperplanes.draw({count}, points.shape[1], rng).symbols(points)"


class SlabFamily(Family):
    name, distance_name = "slabs", "Euclidean distance"
    formula = "The wider the gap between two points, the likelier it is that a slab's edge falls into it."

    def __init__(self, points: Floats, origin: Floats, width: float) -> None:
        self.origin, self.width, self._points = origin, width, (points - origin) / width

    def draw(self, count: int, rng: np.random.Generator) -> Slabs:
        return Slabs.draw(count, self._points.shape[1], rng)

    def symbols(self, hashes: Slabs) -> Ints:
        return hashes.symbols(self._points)

    def collision(self, distances: ArrayLike) -> Floats:
        return families.slab_collision(distances, self.width)

    def among(self, rows: Ints) -> Self:
        points = _in_their_span(self._points[rows]) * self.width
        return type(self)(points, np.zeros(points.shape[1]), self.width)

    def tell(self, hashes: Slabs, function: int) -> str:
        if function:
            return f"Slabs of another random direction, thickness and place fill column {function + 1}."
        return "Cut space into equal slabs, in a random direction and place. A point's symbol is its slab's number."

    def code(self, count: int, seed: int) -> str:
        origin = self.origin.tolist() if len(self.origin) == 2 else "points[0]"
        return (
            f"slabs = hashing.Slabs.draw({count}, points.shape[1], rng)\n"
            f"symbols = slabs.symbols((points - {origin}) / {self.width!r})"
        )


class MinHashFamily(Family):
    name, distance_name = "MinHash", "Jaccard distance"
    formula = "Two lines agree if the first of all their words is in both. So p is the share they have in common."

    def __init__(self, sets: list[set[str]], seed: int) -> None:
        self._sets, self._seed, self._space = sets, seed, Jaccard(sets, seed)

    def draw(self, count: int, rng: np.random.Generator) -> MinHashes:
        return MinHashes.draw(count, rng)

    def symbols(self, hashes: MinHashes) -> Ints:
        return self._space.first_elements(hashes)

    def collision(self, distances: ArrayLike) -> Floats:
        return families.minhash_collision(distances)

    def among(self, rows: Ints) -> Self:
        return type(self)([self._sets[row] for row in rows], self._seed)

    def spelled(self, symbols: Ints) -> list[list[str]]:
        return [[str(self._space.elements[symbol]) for symbol in row] for row in symbols]

    def tell(self, hashes: MinHashes, function: int) -> str:
        first = self.spelled(hashes.ranks(self._space.keys)[function].argsort()[None, :5])[0]
        order = ", ".join(word[:12] for word in first)
        if function:
            return f"Another random order: {order}, …"
        return f"Put all words in a random order: {order}, … A line's symbol is whichever of its words comes first."

    def code(self, count: int, seed: int) -> str:
        return f"symbols = hashing.Jaccard(sets, seed={seed}).first_elements(hashing.MinHashes.draw({count}, rng))"
