"""The scan's answer, and those after each update, against brute force."""

import math

import numpy as np

from lso_viz.core.applications.pairs import Pair
from lso_viz.core.distances import careful_lengths
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.core.orderings import proven_eps
from lso_viz.lessons._applications.batches import batches
from lso_viz.lessons._applications.ratios import LEEWAY, ratio, times
from lso_viz.lessons._orderings.audits import is_the_family
from lso_viz.lessons.closest_pair.record import UPDATE_GRID, Record, brute_force
from lso_viz.story.walkthrough import Check


def promise(record: Record, grid: int) -> float:
    """How many times the least distance an answer may be."""
    eps = proven_eps(grid, 2)
    return max(1, eps) if record.red is None else 1 + 2 * eps


def is_within_bound(record: Record) -> bool:
    found = ratio(record.scan.best.distance, record.truth.distance)
    return 1 / LEEWAY <= found <= promise(record, record.family.grid) * LEEWAY


def check(record: Record) -> Check:
    faults, (p, q, least), family = _update_faults(record), record.truth, record.family
    # The bound is loose, so also scan a few orderings again, and above all the one that the proof uses.
    claims = [(record.scan.best, family.witness(p, q)), *((record.scan.pairs[k], k) for k, *_ in batches(family))]
    if not all(_is_honest(pair, record.run.points, record.red, family.order(k)[None]) for pair, k in claims):
        faults.append("a shorter consecutive pair was passed over")
    if not is_the_family(family, family.order(family.size - 1)):
        faults.append("wrong orderings")
    found = times(ratio(record.scan.best.distance, least))
    return Check(
        f"The scan's {record.kind} is nearly the closest, also after updates.",
        f"≤ {times(promise(record, family.grid))} the least distance",
        ", ".join([found, *faults]) if faults else f"{found} the least distance",
        is_within_bound(record) and not faults,
    )


def _update_faults(record: Record) -> list[str]:
    points, red, faults = record.guest.run.points, record.red_with_guest, []
    orders, everyone = np.vstack(list(record.kept_family.all_orders())), np.arange(len(points))
    survivors = everyone != record.deleted.id
    for rows, answer in zip((everyone, everyone[survivors]), record.answers, strict=True):
        if red is not None and red[rows].all() == red[rows].any():
            faults += [] if answer is None else ["a pair is left with one color"]
            continue
        afresh = orders[np.isin(orders, rows)].reshape(len(orders), -1)
        if answer is None or not np.isin(answer[:2], rows).all() or not _is_honest(answer, points, red, afresh):
            faults.append("a wrong pair after an update")
            continue
        found = ratio(answer.distance, brute_force(points[rows], None if red is None else red[rows]).distance)
        if found > promise(record, UPDATE_GRID) * LEEWAY:
            faults.append(f"{times(found)} after an update")
    return faults[:1]


def _is_honest(answer: Pair, points: Floats, red: Flags | None, orders: Ints) -> bool:
    """Whether an answer is a proper pair, with its true distance, that no consecutive pair of some orders beats."""
    left, right = orders[:, :-1], orders[:, 1:]
    gaps = careful_lengths(points[left] - points[right])[... if red is None else red[left] != red[right]]
    is_pair = answer.i != answer.j if red is None else red[answer.i] != red[answer.j]
    is_measured = math.isclose(answer.distance, math.dist(points[answer.i], points[answer.j]))
    return bool(is_pair and is_measured and answer.distance <= gaps.min() * LEEWAY)
