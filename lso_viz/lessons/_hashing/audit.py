"""A finished climb, checked by brute force."""

import math

import numpy as np

from lso_viz.core.hashing.climb import Climb, Visit
from lso_viz.lessons._hashing.items import Items
from lso_viz.story.words import number


class Audit:
    """A lucky climb finds its pairs in spite of a bug. So its work and its risk are recounted too.

    `fault` says what is wrong beyond bad luck, if anything is.
    """

    def __init__(self, items: Items, climb: Climb, last: Visit) -> None:
        k, rows = climb.best.k, np.arange(len(items))
        self.distances = truth = items.brute_force(rows)
        closest = np.argpartition(truth, k - 1)[:k]
        closest = closest[truth[closest].argsort(kind="stable")]
        self.kth = float(truth[closest[-1]])
        # In `truth`, the pair of rows i < j stands at `offsets[i] + j`.
        offsets = rows * len(rows) - (rows + 1) * (rows + 2) // 2
        found = offsets[last.pairs[:, 0]] + last.pairs[:, 1]
        slack = 1e-14 * (items.metric != "euclidean")
        # A pair that ties with the k-th is as good as it.
        self.hits = int((truth[found] <= self.kth * (1 + 1e-9) + slack).sum())
        lost = closest[~np.isin(closest, found)][: k - self.hits]
        firsts = (offsets + rows + 1).searchsorted(lost, "right") - 1
        self.missed = np.column_stack([firsts, lost - offsets[firsts]])
        if len(set(found)) == k and np.allclose(last.distances, truth[found], 1e-9, slack):
            self.fault = _miscount(climb, last)
        else:
            self.fault = "The pairs returned are not k different pairs at their true distances."


def _miscount(climb: Climb, last: Visit) -> str:
    if last.p is None or last.distances[-1] == 0:  # at distance 0 the climb breaks off in mid-trie
        return ""
    depths = [last.depth + (trie > last.trie) for trie in range(climb.trie_count)]
    read = [(trie, depth) for trie, depth in enumerate(depths) if depth <= climb.depth]
    sizes = np.concatenate([np.unique(climb.trie(trie).prefixes(depth), return_counts=True)[1] for trie, depth in read])
    if (mates := int(sizes @ (sizes - 1)) // 2) != climb.comparisons:
        return f"The buckets that were read hold {mates:,} pairs, but the search compared {climb.comparisons:,}."
    if not math.isclose(risk := math.prod(1 - last.p**depth for _, depth in read), last.miss):
        return f"The tries that were read leave a risk of {number(risk)}, but the rule says {number(last.miss)}."
    return ""
