"""The closest pairs seen so far."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lso_viz.core.hashing.spaces import Candidates, Space
from lso_viz.core.inputs import Floats, Ints


class BestPairs:
    """Up to k different pairs, closest first. The same pair may be offered any number of times."""

    def __init__(self, space: Space[Any], k: int) -> None:
        self.space, self.k = space, min(k, space.pair_count)
        self.distances: Floats = np.empty(0)
        self.measured = 0  # distances computed
        self._keys: Ints = np.empty(0, np.int64)  # i·n + j, with i < j
        self._waiting: list[tuple[Ints, Floats]] = []
        self._waiting_count = 0

    @property
    def pairs(self) -> Ints:
        return np.column_stack(np.divmod(self._keys, len(self.space)))

    def limit(self) -> float:
        """The k-th distance: what a pair has to beat."""
        return float(self.distances[-1]) if len(self.distances) == self.k else math.inf

    def measure(self, first: Ints, second: Ints) -> None:
        if not len(first):
            return
        found = self.space.distances(first, second)
        self.measured += len(found)
        better = np.flatnonzero(found < self.limit())
        first, second = first[better].astype(np.int64), second[better].astype(np.int64)
        self._waiting.append((np.minimum(first, second) * len(self.space) + np.maximum(first, second), found[better]))
        self._waiting_count += len(better)
        # Sorting takes k log k, so a large k waits for enough newcomers to pay for it.
        if (
            self._waiting_count > self.k // 4
            or len(self.distances) < self.k <= len(self.distances) + self._waiting_count
        ):
            self.settle()

    def measure_below(self, candidates: Candidates, cutoff: Callable[[], float]) -> None:
        """Measures those that score below `cutoff()`, the lowest first, since they lower it for the rest."""
        count = self.k + 64
        while len(candidates := candidates.where(candidates.scores < cutoff())):
            lowest, candidates = candidates.split(count)
            self.measure(lowest.first, lowest.second)
            count *= 2

    def settle(self) -> None:
        """Brings `pairs` and `distances` up to date."""
        if self._waiting_count:
            keys, distances = map(np.concatenate, zip((self._keys, self.distances), *self._waiting, strict=True))
            keys, once = np.unique(keys, return_index=True)
            kept = np.argsort(distances[once], kind="stable")[: self.k]
            self._keys, self.distances = keys[kept], distances[once[kept]]
        self._waiting, self._waiting_count = [], 0
