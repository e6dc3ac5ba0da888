"""The live check: hashing may lose the nearest digit, but reranking may not."""

import numpy as np

from lso_viz.core.transport.buckets import HASHES
from lso_viz.core.transport.index import Search
from lso_viz.figures.panel import Layer
from lso_viz.lessons._transport.faults import first_fault
from lso_viz.lessons._transport.ratios import ROUNDING
from lso_viz.lessons.emd_search.record import (
    CANDIDATES,
    COLLECTION,
    Searched,
    axis_bounds,
    digit_index,
    exact,
    tight_bounds,
)
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number


def _is_fairly_elected(search: Search) -> bool:
    """Counts the votes again, by comparing the query's code with every digit's."""
    differs = np.packbits(digit_index().buckets.codes != search.code).reshape(COLLECTION, -1).T  # a code to a byte
    shared, votes = HASHES - np.frexp(differs)[1], np.zeros(COLLECTION)  # symbols, by table and digit
    for lengths, shortest in zip(shared, search.prefixes, strict=True):
        sizes = np.bincount(lengths)[::-1].cumsum()[::-1]
        votes += np.log((COLLECTION + 1) / sizes)[lengths] * (lengths >= shortest)
    are_mates = np.array_equal(search.mates, np.flatnonzero((shared == HASHES).any(axis=0)))
    return are_mates and votes[search.candidates].min() >= np.delete(votes, search.candidates).max(initial=0) - ROUNDING


def check(board: Storyboard, found: Searched, marks: list[Layer]) -> None:
    search, ours = found.search, found.matching.cost
    bounds = axis_bounds(found.row)[search.candidates]
    rivals = search.candidates[tight_bounds(found.row)[search.candidates] < ours].tolist()
    best = min([ours, *(exact(found.row, row).cost for row in rivals)])
    is_best, count = ours <= best * (1 + ROUNDING), len(search.candidates)
    faults = {
        "a bound is wrong": not np.allclose(search.lower_bounds, bounds),
        "an EMD is wrong": not np.isclose(search.exact[0], exact(found.row, int(search.solved[0])).cost),
        "the votes are wrong": not _is_fairly_elected(search),
        "a candidate repeats": len(set(search.candidates.tolist())) < count,
    }
    fault = first_fault(faults)
    told, miss = f"No candidate is nearer than our answer, at {number(ours)}. Nor is any other digit.", ""
    if not is_best:
        told = f"One of the candidates is at {number(best)}, nearer than our answer at {number(ours)}."
    elif not found.is_hit:
        elected = ((more, digit_index().buckets.elect(search.code, more)[2]) for more in CANDIDATES if more > count)
        enough = next(more for more, rows in elected if found.nearest in rows)
        miss = (
            f"Hashing may overlook the nearest digit: {enough} candidates would find it. A blind pick of {count} "
            f"misses with chance {1 - count / COLLECTION:.0%}, and the experiment measures hashing's."
        )
        told = f"No candidate is nearer than our answer, which is {100 * (ours / found.least - 1):.2g}% too far. {miss}"
    board.check(
        Check(
            "The answer is the nearest of the candidates, and usually of all digits.",
            f"nearest candidate {number(best)}, nearest digit {number(found.least)}",
            fault or f"the answer is at {number(ours)}",
            is_best and not fault,
            miss="" if fault else miss,
            secret_until="solve",
        ),
        told,
        marks,
    )
