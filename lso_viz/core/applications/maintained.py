"""Orderings kept sorted while points come and go."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.adjacency import respellings
from lso_viz.core.applications.frame import Frame, Point, digits
from lso_viz.core.applications.snapshot import ID_BITS, ID_BYTES, ID_MASK, Nearest, Snapshot, ids_in
from lso_viz.core.applications.sorted_keys import Bytes, SortedKeys, as_strings, spell
from lso_viz.core.applications.store import as_arrays
from lso_viz.core.cells import Cube, Integers, root_cell
from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.core.shifts import shift_count

# The ids before and after a place in one ordering, or -1 at an end.
Beside: TypeAlias = tuple[int, int]

MOST_KEYS = 15_000_000
MOST_KEPT_CHILDREN = 64
BATCH_BITS = 1 << 20
# A batch of queries reads the orderings whole. That takes as long as one single query per this many points.
POINTS_PER_QUERY = 256
FEWEST_IN_A_BATCH = 16


class MaintainedOrders(ABC):
    """One sorted container of keys per ordering. An update is O(log n) in each."""

    def __init__(self, points: dict[int, Point], dimension: int, size: int, bounds: ArrayLike | Cube | None) -> None:
        self.dimension, self.size = dimension, size
        self._refuse_past_limit(len(points))
        self.points = dict(points)
        array = as_arrays(points, dimension)[1]
        self._has_root = bounds is not None or bool(points)
        if bounds is None:
            self.frame = Frame.around(array if points else np.zeros((1, dimension)))
        else:
            self.frame = Frame(root_cell(array[:0], bounds))
            self.frame = self.frame if self.frame.root.holds(array) else self.frame.grown(array)
        # Per ordering, what stood on either side of the point that was last inserted or deleted.
        self.last_beside: list[Beside] = []
        self.sorts = 0
        self._sort()

    @abstractmethod
    def _tree_words(self, coordinates: Integers) -> Bytes:
        """`(trees, n, width)`: each point's way down each tree, from its `(shifts, n, d)` coordinates."""

    def _along_paths(self, words: Bytes) -> Bytes:
        """`(orderings, n, width)`: some trees' words, respelled to sort as the points do in each of their orderings."""
        return words

    def _words(self, coordinates: Integers) -> Iterator[Bytes]:
        """Per ordering, `(n, width)` words that sort as the points do."""
        step = max(1, BATCH_BITS // (self.frame.bits * self.dimension * len(coordinates)))
        batches = (coordinates[:, first : first + step] for first in range(0, max(coordinates.shape[1], 1), step))
        for tree in np.concatenate([self._tree_words(batch) for batch in batches], axis=1):
            yield from self._along_paths(tree[None])

    def keys(self, point: Point) -> list[int]:
        """Per ordering, a point's key, with id 0."""
        words = self._along_paths(self._tree_words(self.frame.integers(np.array([point]))))
        raw, width = words.tobytes(), words.shape[2]
        return [int.from_bytes(raw[first : first + width]) << ID_BITS for first in range(0, len(raw), width)]

    def order(self, k: int) -> list[int]:
        """The ids along ordering number `k`."""
        return list(ids_in(self.lists[k].spelled()).tolist())

    @cached_property
    def snapshot(self) -> Snapshot:
        """Dropped by every change."""
        return Snapshot(self.points, self.frame, self.lists)

    def admit(self, point: Point) -> list[int]:
        """Changes the frame until it holds a point and tells it from all others. Returns its keys, with id 0."""
        if not (self._has_root and self.frame.holds(point)):
            self._grow(np.array([point]))
        while self._confuses(point, keys := self.keys(point)):
            self.frame = self.frame.refined()
            self._sort()
        return keys

    def beside(self, keys: Sequence[int]) -> list[Beside]:
        """Per ordering, the predecessor and successor of a key that is not in it."""
        return self._ask(SortedKeys.beside, keys)

    def query(self, point: Point) -> tuple[float, int]:
        """The distance and id of a point near a query; `(inf, -1)` if there is none."""
        return self.nearest_beside(point, self.admit(point))

    def query_all(self, queries: Floats) -> tuple[Floats, Ints]:
        """`query` for each row."""
        distances, ids, singly = np.full(len(queries), math.inf), np.full(len(queries), -1), np.arange(len(queries))
        if not self.points:
            return distances, ids
        if not self.frame.root.holds(queries):
            self._grow(queries)
        if len(queries) >= FEWEST_IN_A_BATCH + len(self.points) // POINTS_PER_QUERY:
            nearest = Nearest(queries, self.snapshot.points)
            self._query_batch(nearest)
            singly = np.flatnonzero(nearest.confused)
            distances, ids = nearest.distances, self.snapshot.ids[nearest.rows]
        for row in singly:
            distances[row], ids[row] = self.query(tuple(queries[row].tolist()))
        return distances, ids

    def _query_batch(self, nearest: Nearest) -> None:
        """Answers the queries as `query` does."""
        coordinates = self.frame.integers(nearest.queries)
        for k, words in enumerate(self._words(coordinates)):
            nearest.offer_beside(self.snapshot.order(k), words)

    def _grow(self, points: Floats) -> None:
        everything = np.vstack([points, self.snapshot.points])
        self.frame = self.frame.grown(everything) if self.points else Frame.around(everything)
        self._has_root = True
        self._sort()

    def _changed(self) -> None:
        self.__dict__.pop("snapshot", None)

    def nearest(self, point: Point, ids: Iterable[int]) -> tuple[float, int]:
        """The distance and id of the nearest among `ids`; `(inf, -1)` among none."""
        return min([(math.dist(point, self.points[id]), id) for id in ids], default=(math.inf, -1))

    def nearest_beside(self, point: Point, keys: list[int]) -> tuple[float, int]:
        """The nearest of a point's predecessors and successors."""
        return self.nearest(point, set(chain.from_iterable(self.beside(keys))) - {-1})

    def make_room(self, point: Point) -> list[int]:
        """All of an insertion that can be refused, or can sort again. Returns the keys for `insert`."""
        self._refuse_past_limit(len(self.points) + 1)
        return self.admit(point)

    def insert(self, id: int, point: Point, keys: list[int]) -> None:
        self.points[id] = point
        self.last_beside = self._ask(SortedKeys.add, keys, id)
        self._changed()

    def delete(self, id: int) -> None:
        self.last_beside = self._ask(SortedKeys.remove, self.keys(self.points.pop(id)), id)
        self._changed()

    def _ask(self, action: Callable[[SortedKeys, int], Beside], keys: Sequence[int], id: int = 0) -> list[Beside]:
        """Acts on each ordering with its key, and returns the ids beside it."""
        found = map(action, self.lists, [key | id for key in keys])
        return [(-1 if low < 0 else low & ID_MASK, -1 if high < 0 else high & ID_MASK) for low, high in found]

    def _confuses(self, point: Point, keys: list[int]) -> bool:
        """Whether a different point has the same finest cell. One ordering per shift tells."""
        for k in range(0, self.size, self.size // shift_count(self.dimension)):
            twin = self.lists[k].beside(keys[k])[1]
            if twin >> ID_BITS == keys[k] >> ID_BITS and self.points[twin & ID_MASK] != point:
                return True
        return False

    def _sort(self) -> None:
        self.sorts += 1
        self._changed()
        self.lists: list[SortedKeys] = []
        ids, points = self.snapshot.ids, self.snapshot.points
        spelled_ids, per_shift = spell(ids, ID_BYTES), self.size // shift_count(self.dimension)
        for k, words in enumerate(self._words(self.snapshot.coordinates)):
            self.lists.append(SortedKeys(np.hstack([words, spelled_ids])))
            if k % per_shift == 0:
                order = self.snapshot.order(k)
                strings = as_strings(order.words)
                twins = np.flatnonzero(strings[1:] == strings[:-1])
                if (points[order.rows[twins]] != points[order.rows[twins + 1]]).any():
                    self.frame = self.frame.refined()
                    return self._sort()
        return None

    def _refuse_past_limit(self, count: int) -> None:
        # A key is about as long as its point, so a high dimension counts for more.
        if (keys := count * self.size * max(1, self.dimension // 4)) > MOST_KEYS:
            raise InputError(
                f"Keeping {count:,} points in {self.size:,} orderings takes the room of {keys:,} keys, and the "
                f"limit is {MOST_KEYS:,}. Give a smaller grid=, such as grid=2, or fewer points."
            )


def is_kept_whole(grid: int, dimension: int) -> bool:
    """Whether a family is small enough to keep each of its orderings: up to grid 8 in the plane."""
    return bool(grid**dimension <= MOST_KEPT_CHILDREN)


class MaintainedFamily(MaintainedOrders):
    """The orderings of `OrderingFamily`, with the same numbers."""

    def __init__(self, points: dict[int, Point], dimension: int, grid: int, bounds: ArrayLike | Cube | None) -> None:
        self._stride = grid_bits(grid)
        # A byte holds as many whole child numbers as fit, and a path translates it into their positions.
        letter_bits = self._stride * dimension
        self._per_byte, self._paths = 8 // letter_bits, respellings(letter_bits, 8).astype(np.uint8)
        # A child number takes `stride` bits of every axis, axis 0 lowest.
        level, bit, axis = np.indices((self._per_byte, self._stride, dimension)).reshape(3, -1)[:, ::-1]
        self._place_values = (1 << level * letter_bits + axis * self._stride + bit).astype(np.uint8)
        super().__init__(points, dimension, shift_count(dimension) * self._stride * len(self._paths), bounds)

    def _tree_words(self, coordinates: Integers) -> Bytes:
        stride, (shifts, count, dimension) = self._stride, coordinates.shape
        bits, per_byte = self.frame.bits + stride, self._per_byte * stride
        width = -(-bits // per_byte)
        padded = np.zeros((shifts, count, width * per_byte + stride, dimension), dtype=np.uint8)
        padded[:, :, :bits] = digits(coordinates, bits)
        words = np.empty((shifts, stride, count, width), dtype=np.uint8)
        for tree in range(stride):
            by_byte = padded[:, :, stride - 1 - tree :][:, :, : width * per_byte]
            words[:, tree] = by_byte.reshape(shifts, count, width, per_byte * dimension) @ self._place_values
        return words.reshape(shifts * stride, count, width)

    def _along_paths(self, words: Bytes) -> Bytes:
        respelled: Bytes = self._paths.take(words, axis=1).swapaxes(0, 1)
        return respelled.reshape(len(words) * len(self._paths), *words.shape[1:])
