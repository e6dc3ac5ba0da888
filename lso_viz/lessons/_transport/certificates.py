"""Proofs that a matching is optimal, or greedy, by code that the solvers do not share."""

from functools import cache
from itertools import permutations

import numpy as np

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.transport import Matching

MOST_BY_BRUTE_FORCE = 7


@cache
def _all_orders(size: int) -> Ints:
    return np.array(list(permutations(range(size))))


def least_by_brute_force(distances: Floats) -> float:
    return float(distances[np.arange(len(distances)), _all_orders(len(distances))].sum(axis=1).min())


def price_bound(distances: Floats, matching: Matching) -> float:
    """A lower bound on every matching's cost, by linear programming duality. It equals an optimal matching's cost.

    Any rewards give a bound. Bellman and Ford's method finds those under which no pile prefers another hole.
    """
    detours = distances[matching.a] - matching.lengths[:, None]
    rewards, lowered = np.zeros(len(distances)), np.arange(len(distances))
    for _ in range(len(distances)):
        if not len(lowered):
            break
        offered = (rewards[matching.b[lowered], None] + detours[lowered]).min(axis=0)
        lowered = np.flatnonzero((offered < rewards - 1e-14 * matching.cost)[matching.b])
        rewards = np.minimum(rewards, offered)
    bound = (distances - rewards).min(axis=1).sum() + rewards.sum()
    # For a matching that is not optimal the rewards never settle, and the bound without any may be better.
    return float(max(bound, distances.min(axis=1).sum()))


def is_greedy(distances: Floats, matching: Matching) -> bool:
    """Whether no pair is closer than the first one that took either of its points."""
    first_taken = np.minimum.outer(matching.a.argsort(), matching.b.argsort())
    return bool((distances >= distances[matching.a, matching.b][first_taken]).all())
