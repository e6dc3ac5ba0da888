"""What PCA and a random map do to the lesson's points."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lso_viz.core.inputs import Flags, Floats, InputError, Ints, lengths
from lso_viz.core.neighbors.projections import Projection, distortion, pca, random_projection, ratio_band
from lso_viz.core.neighbors.scan import scan
from lso_viz.data.tables import PointTable
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.story.words import counted

MOST_MEASURED, MOST_QUERIES, MOST_CLASSES = 150, 50, 10
MOST_NEIGHBORS, MOST_COORDINATES = 7, 2_000_000
PCA, RANDOM = "PCA", "Random map"


def spread_rows(count: int, most: int) -> Ints:
    """At most `most` rows, evenly spaced."""
    return np.arange(min(count, most)) * count // min(count, most)


class Space:
    """Points, which remember their neighbors: a reader who changes k or the query has most of them already."""

    def __init__(self, points: Floats) -> None:
        self.points = points
        self._nearest: dict[int, list[int]] = {}

    def neighbors(self, queries: list[int], k: int) -> Ints:
        """Each query's k nearest points other than itself."""
        if new := [query for query in queries if query not in self._nearest]:
            found = scan(self.points, self.points[new], min(MOST_NEIGHBORS + 1, len(self.points)))[1].tolist()
            for query, rows in zip(new, found, strict=True):
                self._nearest[query] = [row for row in rows if row != query]
        return np.array([self._nearest[query][:k] for query in queries])


@dataclass(frozen=True, eq=False)
class Reduction:
    """What one map does to the lesson's points."""

    maps: "Maps"
    kind: str
    m: int
    projection: Projection  # PCA's has fewer than m rows if the points span no more

    @cached_property
    def images(self) -> Space:
        return Space(self.projection(self.maps.space.points))

    @cached_property
    def ratios(self) -> Floats:
        return distortion(self.maps.space.points[self.maps.measured], self.projection, euclidean_distances)

    @cached_property
    def band(self) -> tuple[float, float]:
        """Where a random map to as many dimensions leaves one pair's ratio, with probability 95%."""
        return ratio_band(self.m)

    def lengths_of(self, pair: Ints) -> tuple[float, float]:
        """The distance between two rows before the map and after it, without core's `distortion`."""
        offset = np.subtract(*self.maps.space.points[pair])
        return math.hypot(*offset), math.hypot(*self.projection.matrix @ offset)


class Maps:
    """The maps of some points, whatever the settings. Ratios are measured for all pairs of the `measured` rows."""

    def __init__(self, table: PointTable) -> None:
        points = table.coords
        if points.size > MOST_COORDINATES:
            raise InputError(f"This lesson takes at most {MOST_COORDINATES:,} coordinates, not {points.size:,}.")
        sample = spread_rows(len(points), MOST_MEASURED)
        self.measured = np.sort(list({(points[row] + 0.0).tobytes(): row for row in sample[::-1]}.values()))
        if len(self.measured) < 2:
            raise InputError("The points coincide, or nearly all do, so there are no distances to keep.")
        self.space, self.directions = Space(points), pca(points, min(points.shape))
        self.distances_from = lru_cache(2 * MOST_QUERIES)(lambda row: lengths(points - points[row]))
        self._reductions: dict[tuple[str, int, int, bool], Reduction] = {}

    def reduce(self, kind: str, m: int, seed: int = 0, unscaled: bool = False) -> Reduction:
        if known := self._reductions.get((kind, m, seed, unscaled)):
            return known
        if kind == PCA:
            projection = Projection(self.directions.matrix[:m], self.directions.center)
        else:
            projection = random_projection(self.space.points, m, seed)
            if unscaled:
                projection = Projection(projection.matrix * m**0.5, projection.center)
        # Every build needs the powers of two. Keeping all that a slider passes would fill the memory.
        kept = {
            key: each
            for key, each in self._reductions.items()
            if (each.m == m or each.m.bit_count() == 1) and (PCA in (kind, each.kind) or key[2:] == (seed, unscaled))
        }
        self._reductions = kept | {(kind, m, seed, unscaled): (reduction := Reduction(self, kind, m, projection))}
        return reduction


class Study:
    """Neighbors are measured for some queries, the reader's first."""

    def __init__(self, table: PointTable, maps: Maps, query: int, k: int, seed: int, unscaled: bool) -> None:
        self.points, self.maps, self.seed, self.unscaled = table.coords, maps, seed, unscaled
        self.count, self.dimension = self.points.shape
        self.class_names, classes = np.unique(table.classes or [""], return_inverse=True)
        self.classes = classes if 2 <= len(self.class_names) <= MOST_CLASSES else None
        self.k = min(k, self.count - 1)
        self.queries = list(dict.fromkeys([query, *spread_rows(self.count, MOST_QUERIES).tolist()]))
        self.neighbors = maps.space.neighbors(self.queries, self.k)
        self.distances_to_all = np.array([maps.distances_from(query) for query in self.queries])
        self.distances = np.take_along_axis(self.distances_to_all, self.neighbors, axis=1)

    def reduce(self, kind: str, m: int) -> Reduction:
        return self.maps.reduce(PCA, m) if kind == PCA else self.maps.reduce(kind, m, self.seed, self.unscaled)

    def neighbors_after(self, reduction: Reduction) -> Ints:
        return reduction.images.neighbors(self.queries, self.k)

    def kept(self, reduction: Reduction) -> Flags:
        """Which of the neighbors after a map are true ones. One that ties with the k-th true neighbor is."""
        found, radii = self.neighbors_after(reduction), self.distances[:, -1:]
        return np.take_along_axis(self.distances_to_all, found, axis=1) <= radii * (1 + 1e-9)

    @property
    def measured_pairs(self) -> str:
        pairs = counted(math.comb(len(self.maps.measured), 2), "pair")
        count = len(self.maps.measured)
        return f"{pairs} among {count} of the points" if count < self.count else pairs

    def pair(self, position: int) -> Ints:
        """The rows of the pair at a position in the ratios."""
        measured = self.maps.measured
        return np.asarray(measured[[rows[position] for rows in np.triu_indices(len(measured), 1)]])
