"""Climbing L tries from their leaves until the k closest pairs are likely to have been seen (Aumüller, Ceccarello)."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lso_viz.core.hashing.best import BestPairs
from lso_viz.core.hashing.sketches import Sketches
from lso_viz.core.hashing.spaces import WORD, Space
from lso_viz.core.hashing.tries import Trie
from lso_viz.core.inputs import Floats, Ints

SKETCH_SHARE = 0.1  # of δ


def miss_chance(p: float, depth: int, done: int, greatest: int, tries: int) -> float:
    """That a pair whose symbols agree with probability p has not met yet, after `done` tries at this depth.

    The other tries have been read one level further down, unless this is the level of the leaves.
    """
    here = (1 - p**depth) ** done
    return here if depth == greatest else here * (1 - p ** (depth + 1)) ** (tries - done)


@dataclass(frozen=True)
class Visit:
    """One level of one trie, and the state of the search after it."""

    depth: int
    trie: int  # from 0
    compared: int
    pairs: Ints  # the best so far, closest first
    distances: Floats
    p: float | None  # the collision probability at the k-th distance, once there is one
    miss: float  # the left side of the stopping rule
    stops: bool


class Climb:
    """The search as an iterator of visits. Each trie is built when it is first needed.

    Each of the k closest pairs is missed with probability at most `delta`. With `sketched`, a tenth of that is spent
    on a filter that spares most pairs their exact distance.
    """

    def __init__(
        self, space: Space[Any], k: int, delta: float, depth: int, tries: int, seed: int = 0, sketched: bool = False
    ) -> None:
        self.space, self.depth, self.trie_count = space, depth, tries
        self.best = BestPairs(space, k)
        self.delta = delta * (1 - SKETCH_SHARE * sketched)
        self.tries: list[Trie] = []
        self.comparisons = 0  # a pair counts again in each trie that brings it up
        self.stopped = False
        # The hash functions, drawn a word at a time. A word holds the codes of `tries_per_word` tries.
        self.hashes: list[Any] = []
        self.tries_per_word = WORD // depth
        self._rng = np.random.default_rng([seed, 2])
        self.sketches = Sketches(space, self.best, delta * SKETCH_SHARE, self._rng) if sketched else None

    def trie(self, number: int) -> Trie:
        while len(self.tries) <= number:
            self.hashes.append(self.space.draw(self.depth * self.tries_per_word, self._rng))
            words = self.space.codes(self.hashes[-1])
            for _ in range(min(self.tries_per_word, self.trie_count - len(self.tries))):
                self.tries.append(Trie.of(words >> np.uint64(WORD - self.depth), self.depth))
                words <<= np.uint64(self.depth)
        return self.tries[number]

    def functions_of(self, trie: int) -> tuple[Any, slice]:
        """A built trie's hash functions: which ones, of which draw, from the root down."""
        word, place = divmod(trie, self.tries_per_word)
        return self.hashes[word], slice(place * self.depth, (place + 1) * self.depth)

    def schedule(self) -> Iterator[tuple[int, int]]:
        """Depth and trie of every visit there could be."""
        return ((depth, number) for depth in range(self.depth, -1, -1) for number in range(self.trie_count))

    def miss(self, p: float, depth: int, trie: int) -> float:
        return miss_chance(p, depth, trie + 1, self.depth, self.trie_count)

    def _measure(self, trie: Trie, depth: int) -> Iterator[int]:
        """Measures a level's new pairs, and yields the size of each batch."""
        for first, second in trie.new_pairs(depth):
            self.best.measure(first, second)
            yield len(first)

    def visits(self, gives_up: Callable[[], bool] = lambda: False) -> Iterator[Visit]:
        """Up to the visit that stops, unless `gives_up()` after some batch of pairs."""
        for depth, number in self.schedule():
            before = self.comparisons
            for count in (self.sketches.sift if self.sketches else self._measure)(self.trie(number), depth):
                self.comparisons += count
                if self.best.limit() == 0:  # nothing can be closer, however many identical rows are left
                    break
                if gives_up():
                    return
            self.best.settle()
            limit = self.best.limit()
            p = None if math.isinf(limit) else 1.0 if limit == 0 else self.space.collision(limit)
            miss = 1.0 if p is None else self.miss(p, depth, number)
            self.stopped = depth == 0 or (p is not None and miss <= self.delta)
            if self.stopped and self.sketches and limit > 0:
                self.sketches.flush()
            yield Visit(
                depth, number, self.comparisons - before, self.best.pairs, self.best.distances, p, miss, self.stopped
            )
            if self.stopped:
                return
