"""What the search needs to know about a distance."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from lso_viz.core.hashing.families import Words
from lso_viz.core.inputs import Flags, Floats, Ints

Hashes = TypeVar("Hashes")
Scores: TypeAlias = NDArray[Any]

WORD = 64
_FIRST_TILE = 128


@dataclass(frozen=True)
class Candidates:
    """Pairs of rows, with a cheap score that is low for close pairs."""

    first: Ints
    second: Ints
    scores: Scores

    def __len__(self) -> int:
        return len(self.scores)

    @staticmethod
    def joined(parts: Iterable["Candidates"]) -> "Candidates":
        return Candidates(*map(np.concatenate, zip(*((p.first, p.second, p.scores) for p in parts), strict=True)))

    def where(self, chosen: Flags) -> "Candidates":
        at = np.flatnonzero(chosen)
        return Candidates(self.first.take(at), self.second.take(at), self.scores.take(at))

    def split(self, count: int) -> tuple["Candidates", "Candidates"]:
        """The `count` with the lowest scores, and the rest."""
        chosen = np.ones(len(self), dtype=bool)
        if count < len(self):
            last = np.partition(self.scores, count)[count]
            chosen = self.scores < last
            chosen[np.flatnonzero(self.scores == last)[: count - np.count_nonzero(chosen)]] = True
        return self.where(chosen), self.where(~chosen)


@dataclass(frozen=True)
class Prices:
    """Rough nanoseconds. They steer the choice of depth and of method, and no guarantee rests on them."""

    symbol: float  # one hash function, on every item
    distance: float
    scan: float  # all pairs, in blocks


class Space(ABC, Generic[Hashes]):
    """Items, their distance, and a family of one-bit hash functions that suits it."""

    prices: Prices
    sampled = 0  # pairs that were measured to choose the hash functions

    @abstractmethod
    def __len__(self) -> int: ...

    @property
    def pair_count(self) -> int:
        return len(self) * (len(self) - 1) // 2

    @abstractmethod
    def distances(self, first: Ints, second: Ints) -> Floats:
        """Exact, between rows `first[i]` and `second[i]`."""

    @abstractmethod
    def collision(self, distance: float) -> float:
        """The chance that two items at this distance get the same bit."""

    @abstractmethod
    def draw(self, count: int, rng: np.random.Generator) -> Hashes:
        """Independent hash functions, at most `WORD` of them."""

    @abstractmethod
    def codes(self, hashes: Hashes, every: int = 1) -> Words:
        """The bits of items 0, `every`, 2·`every`, ..., the first function's highest in the word."""

    @abstractmethod
    def scan(self, limit: Callable[[], float]) -> Iterator[Candidates]:
        """Block by block, every pair that may be closer than `limit()`, scored by a lower bound on its distance."""


def packed(count: int, blocks: Iterable[tuple[slice | Ints, Flags]]) -> Words:
    """`count` words, from blocks of rows with their bits."""
    words = np.empty(count, dtype=np.uint64)
    for rows, bits in blocks:
        padded = np.zeros((len(bits), WORD), dtype=bool)
        padded[:, : bits.shape[1]] = bits
        words[rows] = np.packbits(padded).view(">u8")
    return words


def slices(stop: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, stop)) for start in range(0, stop, size)]


def scan_tiles(stop: int, size: int) -> list[slice]:
    """Until a scan has k pairs, every pair in a tile is a candidate. So the first tile is small."""
    return [slice(*ends) for ends in pairwise([0, *range(_FIRST_TILE, stop, size), stop])]
