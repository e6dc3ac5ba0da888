"""Choosing the pairs of points that a lesson follows or tests."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.distances import nearest_others, unit_exponent
from lso_viz.core.inputs import Floats, InputError, Ints, lengths
from lso_viz.core.shifts import ShiftedQuadtrees
from lso_viz.story.lesson import Run
from lso_viz.story.words import listed

TOO_CLOSE = "Two different points are too close to measure their distance. Round the coordinates."
SHORTEST_MEASURED = 1e-162  # The square of a shorter distance is 0.


class NearPairs(NamedTuple):
    """The first row at each place, a row at the nearest other place, and their distance."""

    i: Ints
    j: Ints
    distances: Floats


def magnification(points: Floats) -> float:
    """A power of two to measure the points at, so that the squares of short distances keep their digits."""
    return 2.0 ** min(max(490 - unit_exponent(points), 0), 600)


def near_pairs(points: Floats) -> NearPairs:
    """By brute force, which shares no code with what it is used to check. Empty if all points coincide."""
    rows = np.sort(np.unique(points[:, 0] + 1j * points[:, 1], return_index=True)[1])
    if len(rows) == 1:
        return NearPairs(rows[:0], rows[:0], np.empty(0))
    scale = magnification(points)
    others, distances = nearest_others(points[rows] * scale)
    if (distances := distances / scale).min() < SHORTEST_MEASURED:
        raise InputError(TOO_CLOSE)
    return NearPairs(rows, rows[others], distances)


def require_two_places(points: Floats) -> None:
    if (points == points[0]).all():
        raise InputError("This lesson needs two points at different places.")


def chosen_pair(run: Run, p: int | None, q: int | None, own_choice: Callable[[], tuple[int, int]]) -> tuple[int, int]:
    """Two rows at different places. The lesson's own choice fills in what the reader left open."""
    require_two_places(run.points)

    def are_apart(i: int, j: int) -> bool:
        return bool(lengths(run.points[i] - run.points[j]) > 0)

    if p is None or q is None:
        own_p, own_q = own_choice()
        if p is None:
            p = own_p if q is None or are_apart(own_p, q) else own_q
        if q is None:
            q = own_q if are_apart(p, own_q) else own_p
    if p == q:
        raise InputError(f"p and q must be two different points, but both would be {run.name(p)}.")
    if not are_apart(p, q):
        raise InputError(f"p and q must be at different places, but {listed(run.names, [p, q])} coincide.")
    return p, q


def with_roles(run: Run, pair: tuple[int, int]) -> Run:
    """The run with points that are named p or q, but were not chosen as such, renamed p₀ and q₀."""
    assert run.table is not None
    names = [
        f"{name}₀" if name in ("p", "q") and row != pair[name == "q"] else name for row, name in enumerate(run.names)
    ]
    return replace(run, table=replace(run.table, labels=names))


def common_cells(trees: ShiftedQuadtrees, i: int, j: int) -> list[Cube]:
    """The smallest cell that holds two rows, under each shift."""
    return [trees.cell(shift, i, int(bits)) for shift, bits in enumerate(trees.common_bits(i, j))]
