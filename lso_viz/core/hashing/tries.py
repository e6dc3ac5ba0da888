"""A trie of binary hash codes, kept as its sorted codes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lso_viz.core.hashing.families import Words
from lso_viz.core.inputs import Ints

BATCH = 1 << 15  # pairs


def row_bits(count: int) -> int:
    return (count - 1).bit_length()


def greatest_depth(count: int) -> int:
    """The longest code that shares a 64-bit word with a row number."""
    return 63 - row_bits(count)


@dataclass(frozen=True, eq=False)
class Trie:
    """The node of a prefix is the run of entries that start with it: its bucket.

    >>> trie = Trie.of(np.array([0b10, 0b00, 0b10, 0b11], dtype=np.uint64), depth=2)
    >>> [np.column_stack(batch).tolist() for depth in (2, 1) for batch in trie.new_pairs(depth)]
    [[[0, 2]], [[2, 3], [0, 3]]]
    """

    entries: Ints  # ascending; each is a code, first symbol highest, followed by the bits of its row number
    depth: int

    @classmethod
    def of(cls, codes: Words, depth: int) -> Self:
        entries = codes.view(np.int64) << row_bits(len(codes))
        entries |= np.arange(len(codes))
        entries.sort()
        return cls(entries, depth)

    @property
    def rows(self) -> Ints:
        return self.entries & ((1 << row_bits(len(self.entries))) - 1)

    def prefixes(self, depth: int) -> Ints:
        return self.entries >> (row_bits(len(self.entries)) + self.depth - depth)

    def buckets(self, depth: int) -> Ints:
        """Bucket b at this depth is `rows[buckets[b]:buckets[b + 1]]`."""
        prefixes = self.prefixes(depth)
        return np.flatnonzero(np.concatenate([[True], prefixes[1:] != prefixes[:-1], [True]]))

    def collisions(self, depth: int) -> int:
        """How many pairs share a bucket at this depth."""
        sizes = np.diff(self.buckets(depth))
        return int(sizes @ (sizes - 1)) // 2

    def new_pairs(self, depth: int) -> Iterator[tuple[Ints, Ints]]:
        """Batches of the pairs of rows whose codes share exactly their first `depth` symbols."""
        rows = self.rows
        return ((rows.take(left), rows.take(right)) for left, right in self.new_places(depth))

    def new_places(self, depth: int) -> Iterator[tuple[Ints, Ints]]:
        """The same pairs, as positions in `entries`."""
        batch, size = [], 0
        halves = None if depth == self.depth else self.prefixes(depth + 1)
        for gap, left in self._bucket_mates(depth):
            if halves is not None:
                left = left.compress(halves.take(left) != halves[gap:].take(left))
            batch.append((left, left + gap))
            size += len(left)
            if size >= BATCH:
                yield _joined(batch)
                batch, size = [], 0
        if size:
            yield _joined(batch)

    def _bucket_mates(self, depth: int) -> Iterator[tuple[int, Ints]]:
        """For gap = 1, 2, ...: the positions whose bucket reaches that much further."""
        prefixes = self.prefixes(depth)
        continues = np.append(prefixes[1:] == prefixes[:-1], False)
        gap, left = 1, np.flatnonzero(continues)
        while len(left):
            yield gap, left
            gap, left = gap + 1, left.compress(continues[gap:].take(left))


def _joined(batch: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    if len(batch) == 1:
        return batch[0]
    first, second = zip(*batch, strict=True)
    return np.concatenate(first), np.concatenate(second)
