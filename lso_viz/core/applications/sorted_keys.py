"""A sorted set of long integers, packed as bytes, so that NumPy can fill it and read it all at once."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# The last axis spells an integer, the highest byte first.
Bytes: TypeAlias = NDArray[np.uint8]

BLOCK_KEYS = 64


def as_strings(spelled: Bytes) -> NDArray[np.bytes_]:
    """One string per row. They sort as the integers do."""
    return np.ascontiguousarray(spelled).view(f"S{spelled.shape[1]}")[:, 0]


def spell(numbers: NDArray[np.int64 | np.object_], size: int) -> Bytes:
    """Non-negative integers in `size` bytes each, along a new last axis."""
    if numbers.dtype != object and size <= 8:
        return numbers.astype(">u8", order="C")[..., None].view(np.uint8)[..., 8 - size :]
    raw = b"".join([number.to_bytes(size) for number in numbers.ravel().tolist()])
    return np.frombuffer(raw, dtype=np.uint8).reshape(*numbers.shape, size)


def heads(spelled: Bytes) -> NDArray[np.uint64]:
    """The first eight bytes of each row, which sort much faster than strings."""
    return as_strings(spelled[:, :8]).view(">u8").astype(np.uint64)


class SortedKeys:
    """Blocks of keys under a list of fences, as in a B-tree of two levels. A search is O(log n).

    The last `count_bytes` of each key may hold a count, which `tally` changes.
    """

    def __init__(self, keys: Bytes, count_bytes: int = 0) -> None:
        self.width, self._fence_width = keys.shape[1], keys.shape[1] - count_bytes
        strings = as_strings(keys)[np.argsort(heads(keys))]
        strings.sort(kind="stable")  # Timsort, so about linear on what is nearly sorted.
        raw, step = strings.tobytes(), BLOCK_KEYS * self.width
        self._type = strings.dtype
        self._blocks = [raw[first : first + step] for first in range(0, len(raw), step)] or [b""]
        # Fence `b` is above the keys of block `b`, and no key of the next block is below it.
        self._fences = [block[: self._fence_width] for block in self._blocks[1:]]

    def spelled(self) -> Bytes:
        """`(n, width)`: all the keys, ascending."""
        return np.frombuffer(b"".join(self._blocks), dtype=np.uint8).reshape(-1, self.width)

    def around(self, key: int) -> tuple[Iterator[int], Iterator[int]]:
        """The keys below `key`, descending, and the others, ascending."""
        place = self._place(key)
        return self._before(*place), self._onward(*place)

    def beside(self, key: int) -> tuple[int, int]:
        """The last key below `key` and the first of the others, or -1 where there is none."""
        b, at = self._place(key)
        return self._beside(b, at, at)

    def add(self, key: int) -> tuple[int, int]:
        """Returns the keys on either side."""
        b, at = self._place(key)
        beside = self._beside(b, at, at)
        self._splice(b, at, at, key.to_bytes(self.width))
        return beside

    def remove(self, key: int) -> tuple[int, int]:
        """Returns the keys that were on either side."""
        b, at = self._place(key)
        beside = self._beside(b, at, at + self.width)
        self._splice(b, at, at + self.width, b"")
        return beside

    def tally(self, key: int, change: int) -> None:
        """Changes the count of a key, given with count 0. A key is kept while its count is above 0."""
        b, at = self._place(key)
        had = int.from_bytes(self._blocks[b][at : at + self.width]) - key
        had = had if 0 < had < 256 ** (self.width - self._fence_width) else 0
        new = (key + had + change).to_bytes(self.width) if had + change else b""
        self._splice(b, at, at + self.width if had else at, new)

    def _splice(self, b: int, start: int, stop: int, new: bytes) -> None:
        block = self._blocks[b]
        block = self._blocks[b] = block[:start] + new + block[stop:]
        if len(block) >= 2 * (half := BLOCK_KEYS * self.width):
            self._blocks[b : b + 1] = block[:half], block[half:]
            self._fences.insert(b, block[half : half + self._fence_width])
        elif not block and self._fences:
            del self._blocks[b], self._fences[max(b - 1, 0)]

    def _beside(self, b: int, start: int, stop: int) -> tuple[int, int]:
        block, width = self._blocks[b], self.width
        if start and stop < len(block):
            return int.from_bytes(block[start - width : start]), int.from_bytes(block[stop : stop + width])
        return next(self._before(b, start), -1), next(self._onward(b, stop), -1)

    def _place(self, key: int) -> tuple[int, int]:
        """The block where a key belongs, and the offset in it."""
        raw = key.to_bytes(self.width)
        b = bisect_right(self._fences, raw)
        return b, int(np.frombuffer(self._blocks[b], self._type).searchsorted(raw)) * self.width

    def _onward(self, first: int, offset: int) -> Iterator[int]:
        for b in range(first, len(self._blocks)):
            block = self._blocks[b]
            for at in range(offset if b == first else 0, len(block), self.width):
                yield int.from_bytes(block[at : at + self.width])

    def _before(self, first: int, offset: int) -> Iterator[int]:
        for b in range(first, -1, -1):
            block = self._blocks[b]
            for at in range(offset if b == first else len(block), 0, -self.width):
                yield int.from_bytes(block[at - self.width : at])
