"""The exact closest pair under insertions and deletions."""

import math

from numpy.typing import ArrayLike

from lso_viz.core.applications.leads import Lead, Leads
from lso_viz.core.applications.maintained import PointStore
from lso_viz.core.applications.pairs import Pair, as_rows
from lso_viz.core.applications.z_orders import MaintainedZOrders
from lso_viz.core.cells import Cube

MOST_ORDERED_DIMENSIONS = 5
FIRST_REACH = 2


class DynamicClosestPair:
    """The exact closest pair of a changing set, from its shifted Z-orders.

    Each point looks at its neighbors in those orders. It looks farther only while it could be in the closest
    pair, and then few points fit near it. An update takes amortized O(log n) in a fixed dimension. Above
    5 dimensions a point looks at all the others.

    >>> closest = DynamicClosestPair([[0, 0], [3, 4], [20, 0]])
    >>> closest.insert([20, 1])
    3
    >>> closest.pair
    Pair(i=2, j=3, distance=1.0)
    >>> closest.delete(2)
    >>> closest.pair
    Pair(i=0, j=1, distance=5.0)
    """

    def __init__(self, points: ArrayLike = (), bounds: ArrayLike | Cube | None = None) -> None:
        self._store, self._bounds = PointStore(as_rows(points, "points")), bounds
        self.orders = self._new_orders(self._store.dimension)
        self._leads = Leads(self._search, self._store.points)

    def __len__(self) -> int:
        return len(self._store.points)

    @property
    def pair(self) -> Pair | None:
        """The ids `i < j` of the closest pair, or `None` with fewer than two points."""
        return self._leads.pair

    def insert(self, point: ArrayLike) -> int:
        """Adds a point, anywhere in space, and returns its id."""
        new = self._store.as_point(point)
        self.orders = self.orders or self._new_orders(len(new))
        keys = self.orders.make_room(new) if self.orders else []
        id = self._store.add(new)
        if self.orders:
            self.orders.insert(id, new, keys)
        self._leads.add(id)
        return id

    def delete(self, id: int) -> None:
        id = self._store.known(id)
        del self._store.points[id]
        if self.orders:
            self.orders.delete(id)
        self._leads.remove(id)

    def _new_orders(self, dimension: int) -> MaintainedZOrders | None:
        if not 0 < dimension <= MOST_ORDERED_DIMENSIONS:
            return None
        return MaintainedZOrders(self._store.points, dimension, self._bounds)

    def _search(self, id: int, effort: int) -> Lead:
        points = self._store.points
        seen, radius = self.orders.window(id, FIRST_REACH << 2 * effort) if self.orders else (points, math.inf)
        point = points[id]
        # Of several duplicates the next in line is taken, so that they do not all depend on one.
        found = [(math.dist(point, points[other]), abs(other - id), other) for other in set(seen) if other != id]
        distance, _, partner = min(found, default=(math.inf, 0, -1))
        if distance > radius:
            return Lead(radius, True, id, -1, effort)
        return Lead(distance, False, id, partner, 0)
