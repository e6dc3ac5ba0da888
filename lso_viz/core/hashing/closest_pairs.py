"""The k closest pairs: choosing the tries, and scanning instead where climbing them would cost more."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lso_viz.core.hashing.best import BestPairs
from lso_viz.core.hashing.climb import Climb, Visit
from lso_viz.core.hashing.sets import Jaccard
from lso_viz.core.hashing.spaces import WORD, Space
from lso_viz.core.hashing.tries import Trie, greatest_depth
from lso_viz.core.hashing.vectors import Cosine, Euclidean
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer

METRICS = ("euclidean", "cosine", "jaccard")
MOST_PAIRS = 10_000_000
MOST_TRIES = 128
MOST_ENTRIES = 1 << 26  # in all tries together, at 8 bytes each
SKETCHED_FROM = 1000  # rows
_TRIAL_ROWS = 16_000

# Rough nanoseconds: to sort a row into a trie, to read it once more, to list a pair, and to start a visit.
_SORT, _READ, _LIST, _VISIT = 10, 3, 18, 50_000
# The tries get this share of a scan's cost, or this many nanoseconds, before they have to show that they will pay.
_TRIAL_SHARE, _TRIAL_LEAST = 0.15, 2e7


@dataclass(frozen=True, eq=False)
class ClosestPairs:
    pairs: Ints  # (k, 2) row numbers, the smaller first
    distances: Floats  # exact and ascending
    comparisons: int  # pairs looked at, counted each time
    method: Literal["tries", "scan"]  # a scan misses nothing


def k_closest_pairs(data: Any, k: int, metric: str = "euclidean", recall: float = 0.99, seed: int = 0) -> ClosestPairs:
    """The k closest pairs of rows, each of which is found with probability at least `recall`.

    `metric` is "euclidean" or "cosine" (1 - cos θ) for an `(n, d)` array, or "jaccard" for a list of sets. Two empty
    sets are at distance 0. With fewer than k pairs, all are returned. The time is far below quadratic when the k-th
    pair is much closer than a typical one. Otherwise, and for `recall=1`, all pairs are scanned.

    >>> found = k_closest_pairs([[0, 0], [10, 0], [0, 1], [10, 2], [5, 9]], k=2)
    >>> found.pairs.tolist(), found.distances.tolist()
    ([[0, 2], [1, 3]], [1.0, 2.0])
    """
    k, seed = as_integer(k, "k", 1), as_integer(seed, "seed", 0)
    if not isinstance(recall, int | float | np.integer | np.floating) or not 0 < recall <= 1:
        raise InputError(f"recall must be a number above 0 and at most 1, not {recall!r}.")
    space = space_of(data, metric, k, seed)
    if len(space) < 2:
        raise InputError("data must have at least 2 rows to have a pair, but has 1.")
    if min(k, space.pair_count) > MOST_PAIRS:
        raise InputError(f"That would return {min(k, space.pair_count):,} pairs. The limit is {MOST_PAIRS:,}.")
    if recall == 1 or 4 * k > space.pair_count:
        return _scanned(BestPairs(space, k), space.sampled)
    tries = int(np.clip(min(math.isqrt(len(space)), MOST_ENTRIES // len(space)), 4, MOST_TRIES))
    depth, collisions = _leaf_depth(space, seed)
    climb = Climb(space, k, 1 - float(recall), depth, tries, seed, sketched=len(space) >= SKETCHED_FROM)
    budget = _Budget(climb, collisions)
    for visit in climb.visits(budget.is_spent):
        if not visit.stops and not budget.may_go_on(visit):
            break
    if not climb.stopped:
        return _scanned(climb.best, space.sampled + climb.comparisons)
    return ClosestPairs(climb.best.pairs, climb.best.distances, space.sampled + climb.comparisons, "tries")


def space_of(data: Any, metric: str, k: int = 1, seed: int = 0) -> Space[Any]:
    if not isinstance(metric, str) or metric not in METRICS:
        raise InputError(f"metric must be one of {', '.join(METRICS)}, not {metric!r}.")
    if metric == "jaccard":
        return Jaccard(data, seed)
    return Cosine(data) if metric == "cosine" else Euclidean(data, k=k, seed=seed)


def _scanned(best: BestPairs, comparisons: int) -> ClosestPairs:
    for candidates in best.space.scan(best.limit):
        best.measure_below(candidates, best.limit)
        if best.limit() == 0:
            break
    best.settle()
    return ClosestPairs(best.pairs, best.distances, comparisons + best.space.pair_count, "scan")


def _trie_price(space: Space[Any], depth: int) -> float:
    return depth * space.prices.symbol + _SORT * len(space)


def _leaf_depth(space: Space[Any], seed: int) -> tuple[int, list[float]]:
    """The depth at which a trie's pairs cost about as much as building it, and the collisions at each depth up to it.

    They are counted on some of the rows, in a trie of their own, so that the choice does not depend on the
    tries that are searched.
    """
    deepest = greatest_depth(len(space))
    words = space.codes(space.draw(deepest, np.random.default_rng([seed, 3])), len(space) // _TRIAL_ROWS + 1)
    scale = space.pair_count / math.comb(len(words), 2)
    trie = Trie.of(words >> np.uint64(WORD - deepest), deepest)
    # Pairs that no depth separates are no reason to go deeper.
    inseparable = trie.collisions(deepest) * scale
    pair_price = _LIST + space.prices.distance * (len(space) < SKETCHED_FROM)
    collisions = [float(space.pair_count)]
    for depth in range(1, deepest + 1):
        collisions.append(trie.collisions(depth) * scale)
        if (collisions[-1] - inseparable) * pair_price <= _trie_price(space, depth):
            break
    return len(collisions) - 1, collisions


class _Budget:
    """Weighs the climb against a scan, by counting work rather than time, so that a seed fixes the result."""

    def __init__(self, climb: Climb, collisions: list[float]) -> None:
        self._climb, self._collisions, self._prices = climb, collisions, climb.space.prices
        self._trial = max(_TRIAL_SHARE * self._prices.scan, _TRIAL_LEAST)
        self._allowed = self._trial
        self._visit_price = _VISIT + _READ * len(climb.space)
        self._visits = 0

    def _spent(self) -> float:
        climb = self._climb
        return (
            len(climb.tries) * _trie_price(climb.space, climb.depth)
            + self._visits * self._visit_price
            + climb.comparisons * _LIST
            + climb.best.measured * self._prices.distance
        )

    def is_spent(self) -> bool:
        """Ends a visit that has met far more pairs than were foreseen."""
        return self._spent() > self._allowed + self._trial

    def may_go_on(self, visit: Visit) -> bool:
        self._visits += 1
        if self._spent() <= self._allowed:
            return True
        remaining = self._remaining(visit)
        self._allowed = self._spent() + min(remaining, self._trial)
        return remaining < self._prices.scan and self._spent() < 2 * self._prices.scan

    def _remaining(self, visit: Visit) -> float:
        """The cost of finishing, if the k-th distance falls no further."""
        climb = self._climb
        if visit.p is None:
            return math.inf
        owed = climb.sketches.owed() if climb.sketches else 0
        pair_price = _LIST + self._prices.distance * (climb.best.measured + owed) / max(climb.comparisons, 1)
        cost = owed * self._prices.distance
        for depth, number in climb.schedule():
            if (-depth, number) > (-visit.depth, visit.trie):
                cost += self._visit_price + self._collisions[depth] * pair_price
                cost += _trie_price(climb.space, depth) * (depth == climb.depth)
                if climb.miss(visit.p, depth, number) <= climb.delta:
                    break
        return cost
