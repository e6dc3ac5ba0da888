"""Maintained orderings as arrays, to search for many points at once."""

import math
from functools import cached_property

import numpy as np

from lso_viz.core.applications.frame import Frame, Point
from lso_viz.core.applications.pairs import gaps
from lso_viz.core.applications.sorted_keys import Bytes, SortedKeys, as_strings, heads
from lso_viz.core.applications.store import as_arrays
from lso_viz.core.cells import Integers
from lso_viz.core.inputs import Flags, Floats, Ints

# A key is a point's word in the ordering, followed by its id.
ID_BYTES = 6
ID_BITS = 8 * ID_BYTES
ID_MASK = (1 << ID_BITS) - 1


def ids_in(keys: Bytes) -> Ints:
    return (heads(keys[:, -8:]) & ID_MASK).view(np.int64)


class Order:
    """One ordering, as rows of a snapshot's points."""

    def __init__(self, keys: Bytes, ids: Ints) -> None:
        self.words, self._heads, self.rows = keys[:, :-ID_BYTES], heads(keys), ids_in(keys)
        self._strings = as_strings(keys)
        if len(ids) and ids[-1] >= len(ids):
            self.rows = np.searchsorted(ids, self.rows)

    def places(self, words: Bytes) -> tuple[Ints, Flags]:
        """How many points come before each word, and whether the next one has the same word."""
        keys = np.zeros((len(words), words.shape[1] + ID_BYTES), dtype=np.uint8)
        keys[:, :-ID_BYTES] = words
        own = heads(keys)
        at = np.searchsorted(self._heads, own)
        # Only where the first bytes tie does the rest matter.
        tied = np.flatnonzero((self._heads.take(at, mode="clip") == own) | (words.shape[1] < 8))
        at[tied] = np.searchsorted(self._strings, as_strings(keys[tied]))
        same = np.zeros(len(words), dtype=bool)
        same[tied] = as_strings(self.words[np.minimum(at[tied], len(self.rows) - 1)]) == as_strings(words[tied])
        return at, same


class Snapshot:
    """The ids and points of a structure at one moment, and its orderings of them."""

    def __init__(self, points: dict[int, Point], frame: Frame, lists: list[SortedKeys]) -> None:
        self.ids, self.points = as_arrays(points, len(frame.root.corner))
        self._frame, self._lists = frame, lists

    @cached_property
    def coordinates(self) -> Integers:
        """`(shifts, n, d)`"""
        return self._frame.integers(self.points)

    @cached_property
    def rankings(self) -> list[tuple[Ints, Ints]]:
        """Per ordering, the row at each place and the place of each row."""
        return [(rows, np.argsort(rows)) for rows in (self.order(k).rows for k in range(len(self._lists)))]

    def order(self, k: int) -> Order:
        return Order(self._lists[k].spelled(), self.ids)


class Nearest:
    """Per query, the nearest of the rows offered so far. The lowest row wins a tie."""

    def __init__(self, queries: Floats, points: Floats) -> None:
        self.queries, self.points = queries, points
        self.distances, self.rows = np.full(len(queries), math.inf), np.full(len(queries), -1)
        self.confused = np.zeros(len(queries), dtype=bool)  # with another point, in a finest cell

    def offer_beside(self, order: Order, words: Bytes) -> Ints:
        """Offers each query its predecessor and successor in an ordering, and returns its place there."""
        at, same = order.places(words)
        before, after = order.rows.take(at - 1, mode="clip"), order.rows.take(at, mode="clip")
        self.confused[same] |= (self.points[after[same]] != self.queries[same]).any(axis=1)
        for rows in before, after:
            self.offer(np.arange(len(at)), rows)
        return at

    def offer(self, asking: Ints, rows: Ints) -> None:
        """Offers `rows[x]` to query `asking[x]`."""
        found = gaps(self.queries.take(asking, axis=0), self.points.take(rows, axis=0))
        before = self.distances[asking]
        good = np.flatnonzero(found <= before)
        asking, rows, found = asking[good], rows[good], found[good]
        np.minimum.at(self.distances, asking, found)
        self.rows[asking[found < before[good]]] = len(self.points)
        best = found == self.distances[asking]
        np.minimum.at(self.rows, asking[best], rows[best])
