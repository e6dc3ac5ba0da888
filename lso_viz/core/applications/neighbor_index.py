"""Approximate nearest neighbors under insertions and deletions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.maintained import MaintainedFamily, is_kept_whole
from lso_viz.core.applications.pairs import as_rows
from lso_viz.core.applications.promises import Accuracy, neighbor_locality
from lso_viz.core.applications.store import PointStore
from lso_viz.core.applications.z_orders import MaintainedZOrders
from lso_viz.core.cells import Cube
from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import Floats, Ints


class NeighborIndex:
    """Answers a query with the closest of its predecessors and successors in a family of orderings.
    With `eps`, that point is within `1 + eps` of the nearest.

    A small family is kept whole. A large one is read off its shifted Z-orders as a query needs it, so it takes
    no more room, and an update no more time, however small `eps` is.

    >>> index = NeighborIndex([[0, 0], [10, 0]], eps=0.1)
    >>> index.insert([30, 0])
    2
    >>> index.query([[3, 4], [99, 0]])
    (array([ 5., 69.]), array([0, 2]))
    """

    def __init__(
        self,
        points: ArrayLike = (),
        eps: float | None = None,
        grid: int | None = None,
        bounds: ArrayLike | Cube | None = None,
    ) -> None:
        self._accuracy, self._bounds = Accuracy.of(eps, grid), bounds
        self._store = PointStore(as_rows(points, "points"))
        self.orders = self._new_orders(self._store.dimension) if self._store.dimension else None

    def __len__(self) -> int:
        return len(self._store.points)

    def query(self, queries: ArrayLike) -> tuple[Floats, Ints]:
        """Distances and ids for `(k, d)` queries, or one of each for a single `(d,)` query.

        An empty index answers `inf` and -1.
        """
        is_single = (queries if isinstance(queries, np.ndarray) else np.asarray(queries, dtype=object)).ndim == 1
        array = self._store.checked([queries] if is_single else queries, "queries")
        nothing = np.full(len(array), math.inf), np.full(len(array), -1)
        distances, ids = self.orders.query_all(array) if self.orders else nothing
        return (distances[0], ids[0]) if is_single else (distances, ids)

    def insert(self, point: ArrayLike) -> int:
        """Adds a point, anywhere in space, and returns its id."""
        new = self._store.as_point(point)
        self.orders = self.orders or self._new_orders(len(new))
        keys = self.orders.make_room(new)
        self.orders.insert(id := self._store.add(new), new, keys)
        return id

    def delete(self, id: int) -> None:
        id = self._store.known(id)
        assert self.orders is not None
        del self._store.points[id]
        self.orders.delete(id)

    def _new_orders(self, dimension: int) -> MaintainedFamily | MaintainedZOrders:
        grid = self._accuracy.grid_in(dimension, neighbor_locality)
        if is_kept_whole(grid, dimension):
            return MaintainedFamily(self._store.points, dimension, grid, self._bounds)
        return MaintainedZOrders(self._store.points, dimension, self._bounds, grid_bits(grid))
