"""The exact closest pair under insertions and deletions."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.leads import Lead, Leads
from lso_viz.core.applications.pairs import Pair, as_rows, distances_one_by_one, gaps
from lso_viz.core.applications.store import PointStore, as_arrays
from lso_viz.core.applications.z_orders import MARGIN, MaintainedZOrders
from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.runs import BATCH_PAIRS, distinct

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
        self._leads = Leads(self._search, self._first_leads() if len(self) else ())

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

    def _first_leads(self) -> Iterator[Lead]:
        """`_search` for all the first points, whose ids are rows, and again for those it leaves in doubt."""
        rows, points = as_arrays(self._store.points, self._store.dimension)
        found, radii = np.empty((2, len(rows)))
        partners, efforts = np.full((2, len(rows)), -1)
        while rows.size:
            efforts[rows] += 1
            reach = FIRST_REACH << 2 * int(efforts[rows[0]])
            looked_at = 2 * (reach + 1) * self.orders.size if self.orders else len(points)
            for some in np.array_split(rows, min(len(rows), 1 + len(rows) * looked_at // BATCH_PAIRS)):
                everyone = np.broadcast_to(np.arange(len(points)), (len(some), len(points))), math.inf
                seen, radii[some] = self.orders.windows(some, reach) if self.orders else everyone
                found[some], partners[some] = _nearest_seen(points, some, seen)
            rows = rows[radii[rows] < found.min()]
        is_open = found > radii
        columns = (
            np.minimum(found, radii),
            is_open,
            np.arange(len(found)),
            np.where(is_open, -1, partners),
            efforts * is_open,
        )
        ascending = np.argsort(columns[0])
        return map(Lead, *(column[ascending].tolist() for column in columns))


def _nearest_seen(points: Floats, rows: Ints, seen: Ints) -> tuple[Floats, Ints]:
    """For each of some rows, the distance and row of the nearest other one among its line of `seen`."""
    rough = np.where(seen == rows[:, None], math.inf, gaps(points[rows, None], points.take(seen, axis=0)))
    line, column = np.nonzero((rough <= rough.min(axis=1, keepdims=True) * (1 + MARGIN)) & (rough < math.inf))
    # NumPy may round the last digit otherwise than `math.dist`, which therefore decides among the nearest.
    line, others = np.divmod(distinct([line * len(points) + seen[line, column]]), len(points))
    exact = distances_one_by_one(points, rows[line], others)
    ranked = np.lexsort((np.abs(others - rows[line]), exact, line))
    best = ranked[np.diff(line, prepend=-1) > 0]
    found, partners = np.full(len(rows), math.inf), np.full(len(rows), -1)
    found[line[best]], partners[line[best]] = exact[best], others[best]
    return found, partners
