"""An approximate red-blue closest pair under insertions and deletions."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.frame import Point
from lso_viz.core.applications.leads import ChainedLeads, Lead
from lso_viz.core.applications.maintained import MaintainedFamily, is_kept_whole
from lso_viz.core.applications.pairs import Pair, as_rows, distances_one_by_one, stacked
from lso_viz.core.applications.promises import Accuracy, pair_locality
from lso_viz.core.applications.snapshot import ID_BITS, ID_BYTES, ID_MASK
from lso_viz.core.applications.sorted_keys import SortedKeys, spell
from lso_viz.core.applications.store import PointStore
from lso_viz.core.applications.z_orders import MaintainedZOrders
from lso_viz.core.cells import Cube
from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import InputError
from lso_viz.core.runs import BATCH_PAIRS

# Distances sort as the bytes of their floats do.
DISTANCE = struct.Struct(">d")
COUNT_BYTES = 2
COUNT_BITS = 8 * COUNT_BYTES


class DynamicBichromaticPair:
    """A close red-blue pair of a changing set. With `eps`, it is within `1 + eps` of the closest.

    The first ids are red's rows, then blue's. A small family (to grid 8 in the plane) is kept whole, and an
    update is O(log n) in each ordering. A large one is read off the shifted Z-orders of each color, and an update
    takes amortized O(log² n) neighbor queries.

    >>> closest = DynamicBichromaticPair([[0, 0]], [[9, 0]], grid=4)
    >>> closest.insert([8, 0], "red")
    2
    >>> closest.pair
    Pair(i=2, j=1, distance=1.0)
    """

    def __init__(
        self,
        red: ArrayLike = (),
        blue: ArrayLike = (),
        eps: float | None = None,
        grid: int | None = None,
        bounds: ArrayLike | Cube | None = None,
    ) -> None:
        self._accuracy, self._bounds = Accuracy.of(eps, grid), bounds
        reds = as_rows(red, "red")
        self._store = PointStore(stacked(reds, as_rows(blue, "blue")))
        self._red = set(range(len(reds)))
        self._tracker = self._new_tracker(self._store.dimension) if self._store.dimension else None

    def __len__(self) -> int:
        return len(self._store.points)

    @property
    def pair(self) -> Pair | None:
        """A red id `i` and a blue id `j`, or `None` while a color is missing."""
        pair = self._tracker.pair if self._tracker else None
        return pair if pair is None or pair.i in self._red else Pair(pair.j, pair.i, pair.distance)

    @property
    def orders(self) -> MaintainedFamily | None:
        """The orderings, if they are kept whole."""
        return self._tracker.orders if isinstance(self._tracker, Adjacencies) else None

    def insert(self, point: ArrayLike, color: str) -> int:
        """Adds a "red" or "blue" point, anywhere in space, and returns its id."""
        if not isinstance(color, str) or color not in ("red", "blue"):
            raise InputError(f'color must be "red" or "blue", not {color!r}.')
        new = self._store.as_point(point)
        self._tracker = self._tracker or self._new_tracker(len(new))
        keys = self._tracker.make_room(new, color == "red")
        id = self._store.add(new)
        if color == "red":
            self._red.add(id)
        self._tracker.insert(id, new, keys)
        return id

    def delete(self, id: int) -> None:
        id = self._store.known(id)
        assert self._tracker is not None
        self._tracker.delete(id)
        del self._store.points[id]
        self._red.discard(id)

    def _new_tracker(self, dimension: int) -> "Adjacencies | Partners":
        grid = self._accuracy.grid_in(dimension, pair_locality)
        kind = Adjacencies if is_kept_whole(grid, dimension) else Partners
        return kind(self._store.points, self._red, dimension, grid, self._bounds)


class Adjacencies:
    """The red-blue pairs that are adjacent in some ordering, by distance. Orderings share pairs, so each
    pair counts the orderings that have it. `points` and `red` are the owner's, who keeps them current."""

    def __init__(
        self, points: dict[int, Point], red: set[int], dimension: int, grid: int, bounds: ArrayLike | Cube | None
    ) -> None:
        self._points, self._red = points, red
        self.orders = MaintainedFamily(points, dimension, grid, bounds)
        self._count_all()

    @property
    def pair(self) -> Pair | None:
        if (key := self._pairs.beside(0)[1] >> COUNT_BITS) < 0:
            return None
        (distance,) = DISTANCE.unpack((key >> 2 * ID_BITS).to_bytes(DISTANCE.size))
        return Pair(key >> ID_BITS & ID_MASK, key & ID_MASK, distance)

    def make_room(self, point: Point, is_red: bool) -> list[int]:
        sorts, keys = self.orders.sorts, self.orders.make_room(point)
        if self.orders.sorts != sorts:
            self._count_all()
        return keys

    def insert(self, id: int, point: Point, keys: list[int]) -> None:
        self.orders.insert(id, point, keys)
        self._splice(id, 1)

    def delete(self, id: int) -> None:
        self.orders.delete(id)
        self._splice(id, -1)

    def _splice(self, id: int, sign: int) -> None:
        """In each ordering an insertion breaks one adjacency and makes two. A deletion undoes that."""
        red = self._red
        changes: defaultdict[tuple[int, int], int] = defaultdict(int)
        for (before, after), times in Counter(self.orders.last_beside).items():
            for a, b, change in (before, after, -times), (before, id, times), (id, after, times):
                if (a in red) != (b in red) and a >= 0 and b >= 0:
                    changes[(a, b) if a in red else (b, a)] += sign * change
        for (i, j), change in changes.items():
            distance = int.from_bytes(DISTANCE.pack(math.dist(self._points[i], self._points[j])))
            self._pairs.tally(((distance << ID_BITS | i) << ID_BITS | j) << COUNT_BITS, change)

    def _count_all(self) -> None:
        """A pair's key is its distance, its red id, its blue id, and how many orderings have it."""
        snapshot = self.orders.snapshot
        ids, is_red, pairs = snapshot.ids, np.isin(snapshot.ids, list(self._red)), []
        for k in range(self.orders.size):
            order = snapshot.order(k).rows
            at = np.flatnonzero(is_red[order[:-1]] != is_red[order[1:]])
            blue_first = is_red[order[at + 1]]
            pairs.append(order[at + blue_first] * len(ids) + order[at + ~blue_first])
        distinct, counts = np.unique(np.concatenate(pairs), return_counts=True)
        keys = []
        for some in np.array_split(np.arange(len(counts)), 1 + len(counts) // BATCH_PAIRS):
            i, j = np.divmod(distinct[some], len(ids))
            distances = spell(distances_one_by_one(snapshot.points, i, j).view(np.int64), DISTANCE.size)
            ends = spell(ids[i], ID_BYTES), spell(ids[j], ID_BYTES)
            keys.append(np.hstack([distances, *ends, spell(counts[some], COUNT_BYTES)]))
        self._pairs = SortedKeys(np.vstack(keys), COUNT_BYTES)


class Partners:
    """Each point's approximate nearest neighbor of the other color, as its lead. `points` and `red` are the
    owner's, who keeps them current."""

    def __init__(
        self, points: dict[int, Point], red: set[int], dimension: int, grid: int, bounds: ArrayLike | Cube | None
    ) -> None:
        self._points, self._red = points, red
        self._new_orders = partial(MaintainedZOrders, dimension=dimension, bounds=bounds, stride=grid_bits(grid))
        self._by_color = [self._orders_of(points, is_red) for is_red in (False, True)]
        self._leads = ChainedLeads(self._search, self._first_leads(), self._chain)

    @property
    def pair(self) -> Pair | None:
        return self._leads.pair

    def make_room(self, point: Point, is_red: bool) -> list[int]:
        return self._by_color[is_red].make_room(point)

    def insert(self, id: int, point: Point, keys: list[int]) -> None:
        self._by_color[id in self._red].insert(id, point, keys)
        self._leads.add(id)

    def delete(self, id: int) -> None:
        self._by_color[id in self._red].delete(id)
        self._leads.remove(id)

    def _orders_of(self, ids: Iterable[int], is_red: bool) -> MaintainedZOrders:
        return self._new_orders({id: self._points[id] for id in ids if (id in self._red) == is_red})

    def _search(self, id: int, effort: int) -> Lead:
        distance, partner = self._by_color[id not in self._red].query(self._points[id])
        return Lead(distance, False, id, partner, 0)

    def _first_leads(self) -> Iterator[Lead]:
        """Only the rarer color has to search: every red-blue pair has a point of it."""
        few, many = sorted(self._by_color, key=lambda orders: len(orders.points))
        partners = many.query_all(few.snapshot.points)[1].tolist()
        for id, partner in zip(few.snapshot.ids.tolist(), partners, strict=True):
            yield Lead(math.dist(few.points[id], many.points[partner]), False, id, partner, 0)
        yield from (Lead(math.inf, False, id, -1, 0) for id in many.points)

    def _chain(self, members: set[int], rank: int) -> list[Lead]:
        """Walks from a member to its neighbor of the other color, on to that one's nearest member, and so on,
        never to a point it has met. Of a pair, the one met first has a lead that covers it."""
        leads = []
        for is_red in {id in self._red for id in members}:
            others = self._by_color[not is_red]
            here, there = self._orders_of(members, is_red), others
            id, hidden = next(iter(here.points)), []
            while there.points:
                distance, partner = there.query(self._points[id])
                leads.append(Lead(distance, False, id, partner, rank))
                here.delete(id)
                hidden += [id] * (here is others)
                id, here, there = partner, there, here
            for id in hidden:
                others.insert(id, self._points[id], others.admit(self._points[id]))
        return leads
