"""The path that the proof of a spanner's stretch builds between two points."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lso_viz.core.inputs import Ints
from lso_viz.core.orderings import OrderingFamily, Witness


class Crossing(NamedTuple):
    """On the way from `p` to `q`, the edge from `a` in the subcell of `p` to `b` in that of `q`."""

    p: int
    q: int
    a: int
    b: int
    witness: Witness


def recursive_route(family: OrderingFamily, p: int, q: int) -> list[list[Crossing]]:
    """The edges of a walk from row `p` to row `q`, by depth of recursion.

    In their witness ordering the subcells of `p` and `q` follow each other, so one edge crosses between them.
    That leaves two gaps, each inside one subcell.
    """
    order_of = cache(family.order)
    levels: list[list[Crossing]] = []
    gaps = [] if p == q else [(p, q)]
    while gaps:
        levels.append([])
        for start, end in gaps:
            witness = family.explain(start, end)
            way = _between(order_of(family.number(witness.ordering)), start, end)
            if witness.side_bits == 0:  # duplicates, which stand side by side
                levels[-1] += [Crossing(a, b, a, b, witness) for a, b in pairwise(way.tolist())]
                continue
            cells = family.shifted.coordinates(witness.ordering.shift, way) >> max(witness.side_bits - family.trees, 0)
            first_beyond = (cells != cells[0]).any(axis=1).argmax()
            levels[-1].append(Crossing(start, end, int(way[first_beyond - 1]), int(way[first_beyond]), witness))
        gaps = gaps_left(levels[-1])
    return levels


def gaps_left(crossings: list[Crossing]) -> list[tuple[int, int]]:
    return [(start, end) for p, q, a, b, _ in crossings for start, end in ((p, a), (b, q)) if start != end]


def _between(order: Ints, start: int, end: int) -> Ints:
    """The part of an order from row `start` to row `end`, both included."""
    first, last = (int(np.flatnonzero(order == row)[0]) for row in (start, end))
    return order[first : last + 1] if first < last else order[last : first + 1][::-1]
