"""Exact neighbors and pairs of a changing set, from one sorted Z-order per shift."""

import heapq
import math
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.pairs import Pair, pair_lengths
from lso_viz.core.applications.sorted_orderings import NOBODY, SortedOrderings, Update, as_entries, ids_of
from lso_viz.core.cells import Bounds
from lso_viz.core.inputs import Floats
from lso_viz.core.keys import Keys, machine_word
from lso_viz.core.orderings import OrderingFamily
from lso_viz.fast.neighbors.search import nearest_neighbors

MOST_ORDERED_AXES = 5  # In more dimensions a search reads most points anyway, so one order of these axes will do.
POINTS_PER_SEARCH = 256  # Searching for all points at once takes as long as one search per this many.


class ZOrders(SortedOrderings):
    """In a Z-order, the points of a box lie between its lowest and its highest corner. Under some shift a small cell
    holds the box, and then few other points lie there too."""

    def __init__(self, points: Floats, bounds: Bounds) -> None:
        super().__init__(points, 2, bounds, shifts=None if points.shape[1] <= MOST_ORDERED_AXES else 1)

    def kept_of(self, family: OrderingFamily) -> int:
        return family.shifted.count

    def keys(self, points: Floats) -> Keys:
        """The bits of a point's coordinates, interleaved. Long coordinates are taken in pieces of a machine word."""
        trees = self.family.shifted
        shifted = trees.place(points)[..., :MOST_ORDERED_AXES]
        pieces = np.stack([machine_word(shifted, low) for low in range(0, trees.bits + 1, 62)][::-1], axis=-1)
        bits = np.unpackbits(pieces.astype(">u8", order="C").view(np.uint8), axis=-1)
        words = np.packbits(bits.swapaxes(-1, -2).reshape(trees.count, len(points), -1), axis=-1)
        return words.view(f"S{words.shape[-1]}")[..., 0]

    def nearest(self, point: Floats) -> tuple[float, int]:
        """The distance and id of the nearest point, which is no farther than the neighbors in the orders."""
        spot, radius = tuple(point.tolist()), math.inf
        if self.holds(point):
            radius, id = super().nearest(point)
            if radius == 0:
                return radius, id
        return min((math.dist(spot, self.points[id]), id) for id in self.ids_around(point, radius))

    def ids_around(self, point: ArrayLike, radius: float) -> Iterable[int]:
        """The ids of all the points within a radius, and of some others."""
        corners = np.nextafter(point + radius * np.array([[-1 - 1e-9], [1 + 1e-9]]), [[-np.inf], [np.inf]])
        if not self.holds(corners):
            return self.points
        spans = []
        for ordering, corner_keys in zip(self.lists, self.keys(corners), strict=True):
            start, stop = map(ordering.bisect_left, as_entries(corner_keys, [0, self.next_id]))
            spans.append((stop - start, ordering.islice(start, stop)))
        count, entries = min(spans, key=lambda span: span[0])
        return ids_of(entries).tolist() if 3 * count < len(self.points) else self.points


class ExactPair(ZOrders):
    """The closest pair, or given the `red` ids that of two colors, from a heap of searches.

    A point searches when it arrives, so of any two points one has found a partner no farther than the other, or has
    found `NOBODY` within a radius up to their distance. The top of the heap is therefore the answer if its partner
    is there, and otherwise its point searches again.
    """

    _found: list[tuple[float, int, int]]  # a distance, who searched, and whom it found

    def __init__(self, points: Floats, bounds: Bounds, red: set[int] | None) -> None:
        super().__init__(points, bounds)
        self.red = red
        self._search_all(by_red=2 * len(red or ()) < len(points))

    @property
    def pair(self) -> Pair | None:
        ends = sorted(self._found[0][1:]) if self._found else None
        return Pair(ends[0], ends[1], math.dist(self.points[ends[0]], self.points[ends[1]])) if ends else None

    def insert(self, point: ArrayLike, is_red: bool = False) -> Update:
        new, beside = update = super().insert(point)
        if is_red and self.red is not None:
            self.red.add(new)
        self._search(new, beside, self._found[0][0] if self._found else math.inf)
        return update

    def delete(self, id: int) -> Update:
        update, searches = super().delete(id), 16 + len(self.points) // POINTS_PER_SEARCH
        was_red = self.red is not None and update.id in self.red
        if self.red is not None:
            self.red.discard(update.id)
        while self._found and not all(end in self.points for end in self._found[0][1:]):
            distance, searcher, partner = heapq.heappop(self._found)
            if searcher in self.points:
                beside = self.look_up(np.array(self.points[searcher])).beside
                self._search(searcher, beside, math.inf if partner == NOBODY else distance)
                if (searches := searches - 1) == 0:
                    # The color that is losing points does the searching, since a deleted searcher costs nothing.
                    self._search_all(by_red=was_red)
        if len(self._found) > 2 * len(self.points):
            self._found = sorted(entry for entry in self._found if entry[1] in self.points)
        return update

    def _search(self, id: int, beside: list[tuple[int, int]], to_beat: float) -> None:
        """Looks twice as far as the distance to beat. Looking farther can wait until no pair is that close."""
        point, red, radius = self.points[id], self.red, math.nextafter(2 * to_beat, math.inf)

        def best_of(ids: Iterable[int]) -> tuple[float, int]:
            others = (other for other in ids if (other != id if red is None else (other in red) != (id in red)))
            return min([(radius, NOBODY), *((math.dist(point, self.points[other]), other) for other in others)])

        distance, partner = best_of(set(chain(*beside)) - {NOBODY})
        if distance > 0:
            distance, partner = best_of(self.ids_around(point, distance))
        if distance < math.inf:
            heapq.heappush(self._found, (distance, id, partner))

    def _search_all(self, by_red: bool) -> None:
        """Starts again, with a search from every point of one color; without colors, from every point."""
        ids, points = self.as_arrays()
        is_searcher = np.isin(ids, list(self.red or ())) == by_red
        searchers, others = np.flatnonzero(is_searcher), np.flatnonzero(~is_searcher)
        self._found = []
        if self.red is None and len(points) > 1:
            searchers, (first, second) = np.arange(len(points)), nearest_neighbors(points, points, 2)[1].T
            partners = np.where(first == searchers, second, first)
        elif len(searchers) and len(others):
            partners = others[nearest_neighbors(points[others], points[searchers])[1][:, 0]]
        else:
            return
        gaps = pair_lengths(points, searchers, partners)
        self._found = list(zip(gaps.tolist(), ids[searchers].tolist(), ids[partners].tolist(), strict=True))
        heapq.heapify(self._found)
