"""Orderings kept sorted while points come and go."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sortedcontainers import SortedList

from lso_viz.core.applications.frame import Frame, Point
from lso_viz.core.cells import Cube, root_cell
from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import Floats, InputError, as_integer, as_points
from lso_viz.core.quadtree import dfs_order
from lso_viz.core.shifts import shift_count
from lso_viz.core.walecki import position_in_path

# The ids before and after a place in one ordering, or -1 at an end.
Beside: TypeAlias = tuple[int, int]

# A key is a point's code in the ordering, followed by its id.
ID_BITS = 48
ID_MASK = (1 << ID_BITS) - 1
MOST_KEYS = 15_000_000
MOST_KEPT_CHILDREN = 64
BATCH_BITS = 1 << 22


class PointStore:
    """Points by id. The first ids are row numbers, and no id is used twice."""

    def __init__(self, points: Floats) -> None:
        self.points: dict[int, Point] = dict(enumerate(map(tuple, points.tolist())))
        self.dimension = points.shape[1]  # 0 while it is still open
        self._next_id = len(points)

    def checked(self, points: Any, name: str) -> Floats:
        array = as_points(points, name, least=0)
        if self.dimension not in (0, array.shape[1]):
            raise InputError(f"{name} must have {self.dimension} coordinates, like the others, not {array.shape[1]}.")
        return array

    def as_point(self, point: ArrayLike) -> Point:
        return tuple(self.checked([point], "point")[0].tolist())

    def known(self, id: Any) -> int:
        if (number := as_integer(id, "An id", 0)) not in self.points:
            raise InputError(f"There is no point with id {number}: it was deleted, or never inserted.")
        return number

    def add(self, point: Point) -> int:
        self.points[self._next_id], self.dimension = point, len(point)
        self._next_id += 1
        return self._next_id - 1


class MaintainedOrders(ABC):
    """One sorted container of keys per ordering. An update is O(log n) in each."""

    def __init__(self, points: dict[int, Point], dimension: int, size: int, bounds: ArrayLike | Cube | None) -> None:
        self.dimension, self.size = dimension, size
        self._refuse_past_limit(len(points))
        self.points = dict(points)
        array = np.array(list(points.values())).reshape(-1, dimension)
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
    def _codes(self, points: Sequence[Point]) -> Iterator[list[int]]:
        """Per ordering, integers that sort as the points do."""

    def order(self, k: int) -> list[int]:
        """The ids along ordering number `k`."""
        return [key & ID_MASK for key in self.lists[k]]

    def admit(self, point: Point) -> list[int]:
        """Changes the frame until it holds a point and tells it from all others. Returns its keys, with id 0."""
        if not (self._has_root and self.frame.holds(point)):
            everything = np.array([point, *self.points.values()])
            self.frame = self.frame.grown(everything) if self.points else Frame.around(everything)
            self._has_root = True
            self._sort()
        while self._confuses(point, keys := [code << ID_BITS for (code,) in self._codes([point])]):
            self.frame = self.frame.refined()
            self._sort()
        return keys

    def beside(self, keys: Sequence[int]) -> list[Beside]:
        """Per ordering, the predecessor and successor of a key that is not in it."""
        found = []
        for keys_in_order, key in zip(self.lists, keys, strict=True):
            before = next(keys_in_order.irange(None, key - 1, reverse=True), None)
            after = next(keys_in_order.irange(key), None)
            found.append((-1 if before is None else before & ID_MASK, -1 if after is None else after & ID_MASK))
        return found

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
        keys = [key | id for key in keys]
        self.last_beside = self.beside(keys)
        self.points[id], self.keys[id] = point, keys
        for keys_in_order, key in zip(self.lists, keys, strict=True):
            keys_in_order.add(key)

    def delete(self, id: int) -> None:
        del self.points[id]
        keys = self.keys.pop(id)
        for keys_in_order, key in zip(self.lists, keys, strict=True):
            keys_in_order.remove(key)
        self.last_beside = self.beside(keys)

    def _confuses(self, point: Point, keys: list[int]) -> bool:
        """Whether a different point has the same finest cell. One ordering per shift tells."""
        for k in range(0, self.size, self.size // shift_count(self.dimension)):
            twin = next(self.lists[k].irange(keys[k], keys[k] | ID_MASK), None)
            if twin is not None and self.points[twin & ID_MASK] != point:
                return True
        return False

    def _sort(self) -> None:
        self.sorts += 1
        self.lists: list[SortedList[int]] = []
        self.keys: dict[int, Sequence[int]] = {}
        columns = []
        ids = list(self.points)
        if ids:  # Keys made in Z-order lie near their neighbors in memory, which speeds up every search.
            ids = [ids[row] for row in dfs_order(list(self.points.values())).tolist()]
        points = [self.points[id] for id in ids]
        distinct, per_shift = len(set(points)), self.size // shift_count(self.dimension)
        for k, codes in enumerate(self._codes(points)):
            if k % per_shift == 0 and len(set(codes)) < distinct:
                self.frame = self.frame.refined()
                return self._sort()
            columns.append([code << ID_BITS | id for code, id in zip(codes, ids, strict=True)])
            self.lists.append(SortedList(columns[-1]))
        self.keys.update(zip(ids, zip(*columns, strict=True), strict=True))
        return None

    def _batches(self, points: Sequence[Point]) -> Iterator[Sequence[Point]]:
        step = max(1, BATCH_BITS // (self.frame.bits * self.dimension * shift_count(self.dimension)))
        return (points[first : first + step] for first in range(0, max(len(points), 1), step))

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
        self._stride, children = grid_bits(grid), grid**dimension
        self._place_values = (1 << np.arange(self._stride * dimension, dtype=np.uint8))[::-1]
        # A word of child numbers is a string of bytes, and a path translates it into positions.
        self._paths = [bytes(position_in_path(np.arange(256), k, children).tolist()) for k in range(children // 2)]
        super().__init__(points, dimension, shift_count(dimension) * self._stride * len(self._paths), bounds)

    def _codes(self, points: Sequence[Point]) -> Iterator[list[int]]:
        stride, from_bytes = self._stride, int.from_bytes
        levels = (self.frame.bits + stride - 1) // stride + 1
        words = np.concatenate([self._words(batch, levels) for batch in self._batches(points)], axis=1)
        for tree in words:
            raw = tree.tobytes()
            spelled = [raw[first : first + levels] for first in range(0, len(raw), levels)]
            for path in self._paths:
                yield [from_bytes(word.translate(path)) for word in spelled]

    def _words(self, points: Sequence[Point], levels: int) -> Any:
        """`(shifts × trees, n, levels)` child numbers."""
        stride, count, shifts = self._stride, len(points), shift_count(self.dimension)
        digits = self.frame.digits(points, self.frame.bits + stride)
        padded = np.zeros((count, shifts, (levels + 1) * stride, self.dimension), dtype=np.uint8)
        padded[:, :, : digits.shape[2]] = digits
        words = np.empty((shifts, stride, count, levels), dtype=np.uint8)
        for tree in range(stride):
            bits = padded[:, :, stride - 1 - tree :][:, :, : levels * stride]
            by_axis = bits.reshape(count, shifts, levels, stride, self.dimension).swapaxes(3, 4)
            letters = by_axis.reshape(count, shifts, levels, stride * self.dimension) @ self._place_values
            words[:, tree] = letters.swapaxes(0, 1)
        return words.reshape(shifts * stride, count, levels)
