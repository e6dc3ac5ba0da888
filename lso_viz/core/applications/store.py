"""The points of a changing set, by id."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.frame import Point
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points


def as_arrays(points: dict[int, Point], dimension: int) -> tuple[Ints, Floats]:
    """The ids, ascending, and their `(n, d)` points."""
    flat = np.fromiter(chain.from_iterable(points.values()), float)
    ids = np.fromiter(points, np.int64)
    ascending = np.argsort(ids, kind="stable")
    return ids[ascending], flat.reshape(len(points), dimension).take(ascending, axis=0)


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
