"""A search among handwritten digits, and the true answer."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lso_viz.core.distances import distances
from lso_viz.core.inputs import Floats
from lso_viz.core.transport.index import Search, SetIndex
from lso_viz.core.transport.matching import Matching
from lso_viz.data.shapes import INK_POINTS, digit_sets
from lso_viz.data.shipped import digits
from lso_viz.lessons._transport.ratios import ROUNDING
from lso_viz.lessons._transport.two_sets import cheapest

COLLECTION = 600  # The digits after these are the queries.
TREES, TABLES = 4, 8
CANDIDATES = (30, 60, 120, 240, COLLECTION)
BLUR, SCALINGS = 0.3, 20  # in pixels, and rounds. They decide only how tight a bound is.


@dataclass(frozen=True)
class Searched:
    row: int  # of the query, among the digits
    search: Search
    is_reranked: bool
    answer: int
    matching: Matching  # from the query to the answer
    nearest: int
    least: float

    @property
    def query(self) -> Floats:
        return np.asarray(digit_sets()[self.row])

    @property
    def is_hit(self) -> bool:
        return bool(np.isclose(self.matching.cost, self.least))


def written(row: int) -> str:
    """Which digit its writer meant."""
    return (digits().classes or [])[row]


@cache
def digit_index() -> SetIndex:
    return SetIndex(digit_sets()[:COLLECTION], 0, TREES, TABLES)


@cache
def exact(row: int, other: int) -> Matching:
    return cheapest(digit_sets()[row], digit_sets()[other])


@cache
def axis_bounds(row: int) -> Floats:
    """For every stored digit, a lower bound on its EMD from one digit, by code that the index does not share."""
    sets = digit_sets()
    gaps = (np.sort(sets[:COLLECTION, :, axis]) - np.sort(sets[row, :, axis]) for axis in (0, 1))
    return np.asarray(sum(np.abs(gap).sum(axis=1) for gap in gaps))


def priced_bounds(costs: Floats) -> Floats:
    """For each of many square tables, a cost that no matching is below: all budgets less all tolls.

    That holds for any tolls, if no budget passes a cost plus its toll. Sinkhorn's scaling quickly finds good ones.
    """
    weights, holes = np.exp(-costs / BLUR), np.ones_like(costs[:, :1])
    for _ in range(SCALINGS):
        piles = 1 / (weights @ holes.swapaxes(1, 2))
        holes = 1 / (piles.swapaxes(1, 2) @ weights)
    tolls = -BLUR * np.log(holes)
    budgets = (costs + tolls).min(axis=2)
    return np.asarray(budgets.sum(axis=1) - tolls.sum(axis=(1, 2)) - ROUNDING)


@cache
def tight_bounds(row: int) -> Floats:
    """`axis_bounds`, raised for the digits that may beat the most promising one. Few are then left to solve."""
    sets, bounds = digit_sets(), axis_bounds(row).copy()
    near = np.flatnonzero(bounds <= exact(row, int(bounds.argmin())).cost + ROUNDING)
    costs = distances(sets[near].reshape(-1, 2), sets[row], order=1).reshape(len(near), INK_POINTS, INK_POINTS)
    bounds[near] = np.maximum(bounds[near], priced_bounds(costs))
    return bounds


@cache
def scan(row: int) -> tuple[int, float]:
    """The nearest of all stored digits, and its EMD. Each of them is solved, or else ruled out by its bound."""
    bounds, best = tight_bounds(row), (np.inf, 0)
    for other in np.argsort(bounds, kind="stable").tolist():
        if bounds[other] > best[0]:
            break
        best = min(best, (exact(row, other).cost, other))
    return best[1], best[0]


@cache
def look_up(query: int, candidates: int, is_reranked: bool) -> Searched:
    row = COLLECTION + query
    search = digit_index().find(digit_sets()[row], 1, candidates)
    answer = int(search.nearest(1)[1][0] if is_reranked else search.candidates[0])
    return Searched(row, search, is_reranked, answer, exact(row, answer), *scan(row))
