"""A cheap first look at a pair, which spares most colliding pairs their exact distance."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import bdtrc

from lso_viz.core.hashing.best import BestPairs
from lso_viz.core.hashing.spaces import WORD, Candidates, Space
from lso_viz.core.hashing.tries import Trie

BITS = 2 * WORD
MOST_DEFERRED = 1 << 24  # pairs, at 9 bytes each


class Sketches:
    """`BITS` more hash bits for each item. A pair in which too many differ is not measured.

    A pair within the k-th distance is lost with probability at most `risk`. It has the same sketches in every trie, so
    it runs that risk once.
    """

    def __init__(self, space: Space[Any], best: BestPairs, risk: float, rng: np.random.Generator) -> None:
        self._space, self._best, self.risk = space, best, risk
        self._words = [space.codes(space.draw(WORD, rng)) for _ in range(BITS // WORD)]
        self._fresh: list[Candidates] = []
        self._deferred: list[Candidates] = []
        self._deferred_count = 0
        self._quota = best.k + 256
        self._cutoff = np.inf, BITS + 1

    def cutoff(self) -> int:
        """The least number of differing bits that rules a pair out."""
        limit = self._best.limit()
        if limit != self._cutoff[0]:
            tails = bdtrc(np.arange(BITS + 1), BITS, 1 - self._space.collision(limit))
            self._cutoff = limit, int(np.argmax(tails <= self.risk)) + 1
        return self._cutoff[1]

    def sift(self, trie: Trie, depth: int) -> Iterator[int]:
        """Takes in a level's new pairs, and yields the size of each batch."""
        rows = trie.rows
        # In the trie's order, the two sketches of a pair lie close together in memory.
        words = [word.take(rows) for word in self._words]
        for left, right in trie.new_places(depth):
            differing = np.zeros(len(left), np.uint8)
            for word in words:
                differing += np.bitwise_count(word.take(left) ^ word.take(right))
            passing = Candidates(left, right, differing).where(differing < self.cutoff())
            self._fresh.append(Candidates(rows.take(passing.first), rows.take(passing.second), passing.scores))
            if sum(map(len, self._fresh)) > 64 * self._quota:
                self._measure_promising()
            yield len(left)
        self._measure_promising()

    def _measure_promising(self) -> None:
        """Measures the new pairs whose sketches agree best. The others wait, since the cutoff may yet rule them out."""
        if not self._fresh:
            return
        lowest, rest = Candidates.joined(self._fresh).split(self._quota)
        self._fresh = []
        self._best.measure(lowest.first, lowest.second)
        self._deferred.append(Candidates(rest.first.astype(np.int32), rest.second.astype(np.int32), rest.scores))
        self._deferred_count += len(rest)
        if self._deferred_count > MOST_DEFERRED:
            for at, part in enumerate(self._deferred):
                self._deferred[at] = part.where(part.scores < self.cutoff())
            self._deferred_count = sum(map(len, self._deferred))
            if self._deferred_count > MOST_DEFERRED * 3 // 4:
                self.flush()

    def owed(self) -> int:
        """How many waiting pairs would be measured now."""
        return sum(int(np.count_nonzero(part.scores < self.cutoff())) for part in self._deferred)

    def flush(self) -> None:
        while self._deferred:
            self._best.measure_below(self._deferred.pop(), self.cutoff)
        self._deferred_count = 0
        self._best.settle()
