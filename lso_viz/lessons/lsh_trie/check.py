"""A finished climb against brute force.

A miss alone proves nothing, since the promise allows some, and a faulty climb can be lucky. So every premise of the
promise is checked too, and a miss is only called bad luck if they all hold.
"""

import math

import numpy as np

from lso_viz.core.hashing import Euclidean
from lso_viz.core.inputs import Floats, Ints
from lso_viz.figures.palette import BOUND, CHANGE, FAULT, RESULT
from lso_viz.lessons._hashing.brute_force import closest, places_of
from lso_viz.lessons._hashing.definitions import is_the_collision_chance
from lso_viz.lessons._hashing.items import all_differ, chance
from lso_viz.lessons.lsh_trie.climbed import Climbed
from lso_viz.lessons.lsh_trie.picture import Picture
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number

TRIAL_BITS = 4096
FALSE_ALARM = 1e-9


def check(board: Storyboard, climbed: Climbed, picture: Picture, truth: Floats, kth: float) -> None:
    items, last, k, delta = climbed.items, climbed.last, climbed.k, climbed.climb.delta
    missed = _missed(climbed, truth, kth)
    fault = _wrong_pairs(climbed, truth) or _wrong_buckets(climbed, missed)
    fault = fault or _wrong_chance(climbed) or _wrong_risk(climbed)
    is_broken, allowed = bool(fault) or (len(missed) > 0 and not last.stops), ""
    color = FAULT if is_broken else CHANGE if len(missed) else RESULT
    told = (
        f"Brute force confirms the top {k}. The hardest pair to find is the farthest, {items.name(last.pairs[-1])}: "
        "the rule is set by it, and closer pairs are safer still."
    )
    worst = [*picture.view.pairs(last.pairs, RESULT, "the answer")]
    worst.append(picture.scores.around([k - 1], BOUND).named("the k-th pair"))
    if len(missed):
        why = "Having k pairs is no sign that they are the right ones."
        if not is_broken:
            why = allowed = (
                f"The promise allows this: each of the closest pairs is missed with chance up to {delta:.0%}."
            )
        which = "the pair" if len(missed) == 1 else f"{len(missed)} pairs, among them"
        told = f"We missed {which} {items.name(missed[0])}. {why}"
        worst = picture.view.pairs(missed, color, "missed", "dot")
    board.stage(*picture.panels)
    board.check(
        Check(
            "The search finds the k closest pairs.",
            f"each with chance {1 - delta:.0%} or more",
            f"{k - len(missed)} of {k}" + (", by a faulty search" if fault else " in this run"),
            not is_broken,
            allowed,
        ),
        fault or told,
        picture.forest.showing(last.trie),
        picture.forest.read(last),
        picture.scores.top(last),
        worst,
        picture.scores.remark(f"brute force confirms {k - len(missed)} of {k}", color),
        guilty=worst if items.is_planar and len(missed) else (),
    )


def _slack(climbed: Climbed) -> float:
    """Rounding, in lengths near the smallest float, and in the distances that are differences from 1."""
    return 1e-315 if climbed.items.metric == "euclidean" else 1e-14


def _missed(climbed: Climbed, truth: Floats, kth: float) -> Ints:
    """The closest pairs that the answer lacks. A pair that ties with the k-th is as good as it."""
    count = len(climbed.items)
    found, wanted = places_of(climbed.last.pairs, count), closest(truth, count, climbed.k)
    hits = int((truth[np.unique(found)] <= kth * (1 + 1e-9) + _slack(climbed)).sum())
    return np.asarray(wanted[~np.isin(places_of(wanted, count), found)][: max(climbed.k - hits, 0)])


def _wrong_pairs(climbed: Climbed, truth: Floats) -> str:
    last = climbed.last
    found = places_of(last.pairs, len(climbed.items))
    if len(set(found)) == len(found) == climbed.k and np.allclose(last.distances, truth[found], 1e-9, _slack(climbed)):
        return "" if (np.diff(last.distances) >= 0).all() else "The pairs returned are not in order."
    return "The pairs returned are not k different pairs at their true distances."


def _wrong_buckets(climbed: Climbed, missed: Ints) -> str:
    """The buckets are made again here, straight from the hash functions."""
    climb, mates = climbed.climb, 0
    if climbed.last.distances[-1] == 0:  # the climb breaks off in mid-trie, and nothing can have been missed
        return ""
    last_depths = {visit.trie: visit.depth for visit in climbed.visits}
    for trie, depth in last_depths.items():
        prefixes = climb.space.bits(climb.functions[trie])[:, :depth] @ 2 ** np.arange(depth, dtype=np.int64)
        if (prefixes[missed[:, 0]] == prefixes[missed[:, 1]]).any():
            return f"A pair that the answer lacks shares a bucket that was read in trie {trie + 1}."
        sizes = np.unique(prefixes, return_counts=True)[1]
        mates += int(sizes @ (sizes - 1)) // 2
    if mates != climb.comparisons:
        return f"The buckets that were read hold {mates:,} pairs, but the search compared {climb.comparisons:,}."
    return ""


def _wrong_chance(climbed: Climbed) -> str:
    climb, last = climbed.climb, climbed.last
    if not all_differ(climb.functions):
        return "Two tries have the same hash functions, so they are not independent."
    if isinstance(space := climb.space, Euclidean):
        hashes = climb.functions[0]
        if not np.array_equal(space.bits(hashes), space.symbols(hashes) % 2):
            return "A point's bit does not tell whether its slab's number is odd."
    if not is_the_collision_chance(space.collision, space, of_bits=True):
        return "The rule's formula is not the chance that two bits agree."
    if last.p is None:
        return ""
    pair = climbed.items.among(climb.space, last.pairs[-1], climbed.seed)
    first, second = pair.bits(pair.draw(TRIAL_BITS, np.random.default_rng(climbed.seed)))
    rate, expected = np.clip([np.mean(first == second), last.p], 1e-12, 1 - 1e-12)
    # By Chernoff's bound, a rate this far off has a chance of at most exp(-bits · divergence).
    divergence = rate * math.log(rate / expected) + (1 - rate) * math.log((1 - rate) / (1 - expected))
    is_pulled_in = isinstance(pair, Euclidean) and np.abs(pair.data).max() > 2**20  # Far outliers may collide more.
    if (rate < expected or not is_pulled_in) and math.exp(-TRIAL_BITS * divergence) < FALSE_ALARM:
        return f"Fresh bits of the k-th pair agree at a rate of {number(rate)}, but the rule assumes {chance(last.p)}."
    return ""


def _wrong_risk(climbed: Climbed) -> str:
    depths = {}
    for visit in climbed.visits:
        depths[visit.trie] = visit.depth
        risk = 1.0 if visit.p is None else math.prod(1 - visit.p**depth for depth in depths.values())
        if not math.isclose(risk, visit.miss):
            return f"The tries that were read leave a risk of {number(risk)}, but the rule says {number(visit.miss)}."
        if visit.stops != (visit.miss <= climbed.climb.delta):
            return "The search did not stop where the rule says."
    return "" if climbed.last.stops or climbed.early else "The search ended before the rule said so."
