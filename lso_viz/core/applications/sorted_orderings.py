"""Orderings that stay sorted while points come and go, and the neighbors of a query in them."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike
from sortedcontainers import SortedList

from lso_viz.core.cells import TRUSTED_BITS, Bounds, Cube, integer_coordinates, root_cell
from lso_viz.core.inputs import LARGEST_COORDINATE, Floats, InputError, Ints, as_integer, as_points
from lso_viz.core.keys import Keys
from lso_viz.core.orderings import OrderingFamily, ordering_keys

MOST_KEYS = 15_000_000
ID_BYTES = 5  # An entry of a sorted list is a point's key, and then its id.
NOBODY = -1  # stands beside the first and the last point


class Update(NamedTuple):
    """A point that came or went, and per ordering the ids before and after it."""

    id: int
    beside: list[tuple[int, int]]


class Lookup(NamedTuple):
    """What a query would be in each ordering, the ids on either side of it, and their distances from it."""

    entries: list[bytes]
    beside: list[tuple[int, int]]
    distances: dict[int, float]
    closest: int


class SortedOrderings:
    """One sorted list per ordering of `OrderingFamily`, so that a search or an update is O(log n) in each.

    The first ids are row numbers, and no id is used twice. A point outside the root, or too close to another for the
    keys to tell, makes all the lists sort again. `shifts` replaces the number of shifts.
    """

    def __init__(self, points: Floats, grid: int, bounds: Bounds, shifts: int | None = None) -> None:
        self.points = dict(enumerate(map(tuple, points.tolist())))
        self.next_id, self.dimension = points.shape
        self._grid, self._bounds, self._shifts, self._spare_bits = grid, bounds, shifts, 2
        self.lists: list[SortedList[bytes]] = []
        if len(points):
            self.sort_again(points[:0])

    def look_up(self, query: Floats) -> Lookup:
        """The closest of a query's predecessors and successors.

        With locality ε, that is within 1 + ε of the nearest point (Chan, Har-Peled and Jones 2020).
        """
        if not self.holds(query):
            self.sort_again(query[None])
        entries = as_entries(self.keys(query[None])[:, 0], self.next_id)
        beside = list(map(neighbors_in, self.lists, entries))
        spot = tuple(query.tolist())
        distances = {id: math.dist(spot, self.points[id]) for pair in beside for id in pair if id != NOBODY}
        if self._needs_more_bits(query, distances):
            self.sort_again(query[None])
            return self.look_up(query)
        closest = min(distances, key=distances.__getitem__, default=NOBODY)
        return Lookup(entries, beside, distances, closest)

    def nearest(self, point: Floats) -> tuple[float, int]:
        """The distance and id of the point that `look_up` finds."""
        found = self.look_up(point)
        return found.distances[found.closest], found.closest

    def insert(self, point: ArrayLike) -> Update:
        """Puts a point in its place in every ordering."""
        new = self.checked([point], "point")[0]
        _refuse_past_limit(len(self.points) + 1, len(self.lists))
        id, found = self.next_id, self.look_up(new)
        for ordering, entry in zip(self.lists, found.entries, strict=True):
            ordering.add(entry)
        self.points[id], self.next_id = tuple(new.tolist()), id + 1
        return Update(id, found.beside)

    def delete(self, id: int) -> Update:
        """Takes a point out of every ordering."""
        if (id := as_integer(id, "An id", 0)) not in self.points:
            raise InputError(f"There is no point with id {id}: it was deleted, or never inserted.")
        entries = as_entries(self.keys(np.array([self.points.pop(id)]))[:, 0], id)
        for ordering, entry in zip(self.lists, entries, strict=True):
            ordering.remove(entry)
        return Update(id, list(map(neighbors_in, self.lists, entries)))

    def holds(self, points: Floats) -> bool:
        """Whether points can be given keys without sorting again."""
        return bool(self.lists) and self.family.shifted.holds(points)

    def sort_again(self, newcomers: Floats) -> None:
        """Sorts the points by keys that suit the newcomers too."""
        everyone = np.array([*self.points.values(), *newcomers])
        family = OrderingFamily(everyone, grid=self._grid, bounds=self._root_for(everyone), shifts=self._shifts)
        _refuse_past_limit(len(self.points), self.kept_of(family))
        self.family, self._bounds, self.dimension = family, family.root, everyone.shape[1]
        ids = np.fromiter(self.points, np.int64)
        self.lists = []
        for keys in self.keys(everyone)[:, : len(ids)]:
            order = keys.astype("S8").view(">u8").argsort()  # This rough order leaves the list little to sort.
            self.lists.append(SortedList(as_entries(keys[order], ids[order])))

    def _root_for(self, points: Floats) -> Cube:
        """The root so far if it holds the points, and else one that is `2^spare_bits` times as wide as they need."""
        if self._bounds is not None and (root := root_cell(points[:0], self._bounds)).holds(points):
            return root
        tight = root_cell(points)
        side = max(tight.side, 4 * float(np.spacing(np.abs(points).max())))
        side *= min(2.0 ** min(self._spare_bits, 512), 8 * LARGEST_COORDINATE / side)
        self._spare_bits *= 2  # However far the points go, the root then grows only a few times.
        return Cube(tuple((tight.low - 0.375 * side).tolist()), side)

    def _needs_more_bits(self, query: Floats, distances: dict[int, float]) -> bool:
        root, bits = self.family.root, self.family.shifted.bits
        blur = math.ldexp(root.side, -TRUSTED_BITS) * self.dimension
        close = [self.points[id] for id, distance in distances.items() if 0 < distance < blur]
        return bool(close) and integer_coordinates(np.vstack([query, close]), root)[1] > bits

    def kept_of(self, family: OrderingFamily) -> int:
        """How many orderings are kept."""
        return family.size

    def keys(self, points: Floats) -> Keys:
        """`(orderings, n)` keys of points inside the root."""
        family, shifted = self.family, self.family.shifted.place(points)[:, None, None]
        trees, paths = np.arange(family.trees)[:, None], np.arange(family.paths)
        return ordering_keys(shifted, family.shifted.bits, family.trees, trees, paths).reshape(-1, len(points))

    def order(self, k: int) -> Ints:
        """The ids along ordering number `k`."""
        return ids_of(self.lists[k])

    def as_arrays(self) -> tuple[Ints, Floats]:
        """The ids, ascending, and their points."""
        points = np.fromiter(chain.from_iterable(self.points.values()), float)
        return np.fromiter(self.points, np.int64), points.reshape(len(self.points), self.dimension)

    def checked(self, points: Any, name: str) -> Floats:
        array = as_points(points, name, least=0)
        if self.dimension not in (0, array.shape[1]):
            raise InputError(f"{name} must have {self.dimension} coordinates, like the others, not {array.shape[1]}.")
        return array


def neighbors_in(ordering: "SortedList[bytes]", entry: bytes) -> tuple[int, int]:
    """The ids before and after the place of an entry, by binary search."""
    place = ordering.bisect_left(entry)
    before = int.from_bytes(ordering[place - 1][-ID_BYTES:]) if place > 0 else NOBODY
    after = int.from_bytes(ordering[place][-ID_BYTES:]) if place < len(ordering) else NOBODY
    return before, after


def as_entries(keys: Keys, ids: ArrayLike) -> list[bytes]:
    """Keys with their ids. Duplicates have equal keys, and so go by id."""
    entries = np.empty(keys.shape, [("key", keys.dtype), ("id", np.uint8, ID_BYTES)])
    entries["key"], entries["id"] = keys, np.array(ids, ">u8")[..., None].view(np.uint8)[..., -ID_BYTES:]
    return cast(list[bytes], entries.view(f"V{entries.itemsize}").tolist())


def ids_of(entries: Iterable[bytes]) -> Ints:
    """The ids at the ends of some entries."""
    listed = list(entries)
    spelled = np.frombuffer(b"".join(listed), np.uint8).reshape(-1, len(listed[0]) if listed else ID_BYTES)
    return spelled[:, -ID_BYTES:] @ (256 ** np.arange(ID_BYTES, dtype=np.int64))[::-1]


def _refuse_past_limit(count: int, orderings: int) -> None:
    # An empty list takes the room of about ten keys.
    if (count + 10) * orderings > MOST_KEYS:
        raise InputError(
            f"Keeping {count:,} points in {orderings:,} orderings passes the limit of {MOST_KEYS:,} keys. "
            "Give a smaller grid=, fewer points or fewer columns."
        )
