"""Sets under Jaccard distance."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from collections.abc import Set as AnySet
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from lso_viz.core.hashing.families import Keys, MinHashes, Words, minhash_bit_collision
from lso_viz.core.hashing.spaces import Candidates, Prices, Space, packed, scan_tiles, slices
from lso_viz.core.inputs import Floats, InputError, Ints

_BLOCK_VALUES = 1 << 15
_GATHERED_VALUES = 1 << 21
_TILE = 2048
# Stands in an empty set, which puts it at distance 0 from other empty sets and at 1 from the rest.
_NOTHING = type("Nothing", (), {"__repr__": lambda _: "nothing"})()


class Jaccard(Space[MinHashes]):
    """1 - |A ∩ B| / |A ∪ B|, hashed by one bit of MinHash."""

    def __init__(self, data: Iterable[Iterable[Hashable]], seed: int = 0) -> None:
        sets = _as_sets(data)
        # Sorted, since the order in which a set lists strings changes from one run of Python to the next.
        self.elements: list[Hashable] = sorted(set().union(*sets), key=repr)
        column_of = {element: column for column, element in enumerate(self.elements)}
        self.sizes = np.fromiter(map(len, sets), np.int64, len(sets))
        starts = np.append(0, self.sizes.cumsum())
        columns = np.fromiter(map(column_of.__getitem__, chain.from_iterable(sets)), np.int32, starts[-1])
        if starts[-1] < 2**31:
            starts = starts.astype(np.int32)
        self.members = csr_array((np.ones(len(columns), np.int32), columns, starts), (len(sets), len(column_of)))
        self.members.sort_indices()
        # Different keys, so that two elements never share a place in an order.
        self.keys: Keys = np.random.default_rng([seed, 1]).choice(1 << 32, len(column_of), False).astype(np.uint32)
        self._blocks = list(self._padded_blocks())
        holders = np.bincount(columns).astype(np.float64)
        self.prices = Prices(
            symbol=0.3 * len(columns) + 2 * len(sets),
            distance=100 + 15 * len(columns) / len(sets),
            scan=8 * float(holders @ holders) + (len(sets) / _TILE) ** 2 * len(columns) / len(sets) * _TILE * 2,
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def _padded_blocks(self, every: int = 1) -> Iterator[tuple[Ints, Keys]]:
        """Sets of about one size, as the columns of an array."""
        classes = np.ceil(np.log(np.maximum(self.sizes[::every], 4)) / np.log(1.3))
        for size_class in np.unique(classes):
            alike = np.flatnonzero(classes == size_class) * every
            longest = int(self.sizes[alike].max())
            for part in slices(len(alike), max(1, _BLOCK_VALUES // longest)):
                rows = alike[part]
                places = self.members.indptr[rows] + np.minimum(np.arange(longest)[:, None], self.sizes[rows] - 1)
                yield rows, self.keys[self.members.indices[places]]

    def distances(self, first: Ints, second: Ints) -> Floats:
        shared = np.empty(len(first), np.int64)
        gathered = (self.sizes[first] + self.sizes[second]).cumsum() // _GATHERED_VALUES
        for part in np.split(np.arange(len(first)), np.flatnonzero(np.diff(gathered)) + 1):
            both = self.members[first[part]].multiply(self.members[second[part]])
            shared[part] = np.diff(csr_array(both).indptr)
        return self._from_shared(first, second, shared)

    def _from_shared(self, first: Ints, second: Ints, shared: Ints) -> Floats:
        return np.asarray(1 - shared / (self.sizes[first] + self.sizes[second] - shared))

    def collision(self, distance: float) -> float:
        return float(minhash_bit_collision(distance))

    def draw(self, count: int, rng: np.random.Generator) -> MinHashes:
        return MinHashes.draw(count, rng)

    def first_elements(self, hashes: MinHashes) -> Ints:
        """`(n, count)`: each set's whole MinHash symbols, as positions in `elements`."""
        least = np.empty((len(self), len(hashes.multipliers)), np.uint32)
        for rows, keys in self._blocks:
            least[rows] = hashes.symbols(keys)
        by_key = self.keys.argsort()
        return by_key[self.keys[by_key].searchsorted(hashes.keys_at(least))]

    def codes(self, hashes: MinHashes, every: int = 1) -> Words:
        blocks = self._blocks if every == 1 else self._padded_blocks(every)
        return packed(len(self.sizes[::every]), ((rows // every, hashes.bits(keys)) for rows, keys in blocks))

    def scan(self, limit: Callable[[], float]) -> Iterator[Candidates]:
        blocks = [(rows, self.members[rows]) for rows in scan_tiles(len(self), _TILE)]
        for done, (columns, members) in enumerate(blocks, 1):
            across = members.T.tocsr()
            for rows, down in blocks[:done]:
                product = down @ across
                if limit() > 1:  # short of k pairs, so disjoint sets count too
                    first, second = np.divmod(np.arange(product.shape[0] * product.shape[1]), product.shape[1])
                    shared = product.toarray().ravel()
                else:
                    # A union is no smaller than the row's own set, which rules out most entries at once.
                    least = np.floor((1 - limit()) * self.sizes[rows] * (1 - 1e-9)).astype(np.int32)
                    at = np.flatnonzero(product.data > np.repeat(least, np.diff(product.indptr)))
                    first = np.searchsorted(product.indptr, at, "right") - 1
                    second, shared = product.indices[at].astype(np.int64), product.data[at]
                first, second = first + rows.start, second + columns.start
                yield Candidates(first, second, self._from_shared(first, second, shared)).where(first < second)


def _as_sets(data: Iterable[Iterable[Hashable]]) -> list[AnySet[Hashable]]:
    if not isinstance(data, Iterable) or isinstance(data, str | bytes | AnySet | dict):
        raise InputError("For Jaccard distance, data must be a list of sets.")
    if isinstance(data, np.ndarray) and data.dtype != object:
        raise InputError("For Jaccard distance, data must be a list of sets, not an array. Give each row's elements.")
    sets: list[AnySet[Hashable]] = []
    for row, items in enumerate(data):
        if isinstance(items, (str, bytes)):
            raise InputError(f"data: row {row} is text, not a set. For the set of its words, use set(text.split()).")
        try:
            sets.append((items if isinstance(items, (set, frozenset)) else set(items)) or {_NOTHING})
        except TypeError:
            raise InputError(f"data: row {row} must be a set, or a list of things that a set can hold.") from None
    if not sets:
        raise InputError("data must have at least 1 row, but has 0.")
    return sets
