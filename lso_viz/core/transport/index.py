"""Nearest neighbors among sets of points: SampleTree, ℓ₁ vector, locality-sensitive hash, rerank."""

import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lso_viz.core.cells import root_cell
from lso_viz.core.hashing.families import CauchySlabs
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer, as_points
from lso_viz.core.transport.bottom_up import flowtree
from lso_viz.core.transport.embedding import TreeEmbedding
from lso_viz.core.transport.matching import as_points_like, cheapest, check_exact_size, l1_lengths

HASHES = 8  # symbols in a code
_SYMBOL_BITS = 6  # slabs 64 apart share a symbol, which only adds a rare candidate
_SAMPLED_SETS = 8
_SAMPLED_PAIRS = 32
_POINTS_AT_ONCE = 1 << 13
SHORTLIST = 64  # candidates that a query may solve, besides four for each result
# From this size on, Flowtree costs much less than an exact EMD, and thins out the shortlist first.
FLOWTREE_FROM = 300


@dataclass(frozen=True, eq=False)
class Search:
    """What a query did."""

    code: Ints  # (tables, HASHES) symbols
    prefixes: Ints  # per table, how many of them its bucket shares; 0 takes the whole collection
    candidates: Ints  # in the order of `lower_bounds`, which ascend
    lower_bounds: Floats
    solved: Ints  # the candidates whose exact EMD was needed
    exact: Floats

    def nearest(self, k: int) -> tuple[Floats, Ints]:
        best = np.lexsort((self.solved, self.exact))[:k]
        return self.exact[best], self.solved[best]


class EmdIndex:
    """Approximate nearest neighbors by EMD, among `n` sets of `s` points each.

    Each of `trees` SampleTrees turns a set into an ℓ₁ vector, which `tables` tables file under 8 Cauchy hashes. For
    a query, each table backs off to its coarsest bucket of at most `candidates` sets (by default 16√n), and votes for
    those. That many sets, the ones with the most votes, are shortlisted by a lower bound (large sets also by
    Flowtree), and ranked by exact EMD. Distances are exact; a nearer set may have been missed.

    This simplifies the construction of Jayaram, Waingarten and Zhang, and does not carry its guarantee.

    >>> shapes = [[[0, 0], [4, 0]], [[0, 0], [0, 4]], [[9, 9], [8, 8]]]
    >>> EmdIndex(shapes).query([[0, 5], [0, 0]], k=2)
    (array([1., 9.]), array([1, 0]))
    """

    def __init__(
        self,
        sets: Iterable[ArrayLike],
        seed: int = 0,
        *,
        trees: int = 4,
        tables: int = 8,
        candidates: int | None = None,
    ) -> None:
        self.sets = _as_collection(sets)
        count, size, dimension = self.sets.shape
        check_exact_size(size)
        trees, tables = as_integer(trees, "trees", 1, 64), as_integer(tables, "tables", 1, 64)
        self.candidates = (
            round(16 * math.sqrt(count)) if candidates is None else as_integer(candidates, "candidates", 1)
        )
        rng = np.random.default_rng(as_integer(seed, "seed", 0))
        box = root_cell(self.sets.reshape(-1, dimension))
        self._sorted_axes = np.sort(self.sets, axis=1).reshape(count, -1)
        pairs = rng.integers(count, size=(2, _SAMPLED_PAIRS))
        # Cells much smaller than a typical point's move say little about which sets are near.
        move = _typical(l1_lengths(self._sorted_axes[pairs[0]] - self._sorted_axes[pairs[1]]) / size, box.side)
        depth = min(math.ceil(math.log2(16 * dimension * box.side) - math.log2(move)), 48)
        self.trees: list[TreeEmbedding] = []
        self._hashes: list[tuple[CauchySlabs, float]] = []
        codes = []
        for tree_seed in rng.integers(1 << 62, size=trees).tolist():
            omega = self.sets[rng.choice(count, min(count, _SAMPLED_SETS), replace=False)].reshape(-1, dimension)
            tree = TreeEmbedding(omega, "sample", omega, tree_seed, bounds=box, size=size, depth=depth)
            hashes = CauchySlabs(tables * HASHES, tree_seed)
            parts = np.array_split(self.sets, min(count, 1 + count * size // _POINTS_AT_ONCE))
            projected = np.vstack([_projected(tree, hashes, part) for part in parts])
            # Half of all Cauchy projections are shorter than the ℓ₁ distance, so this is twice a typical distance.
            width = 2 * _typical(np.abs(projected[pairs[0]] - projected[pairs[1]]), box.side)
            self.trees.append(tree)
            self._hashes.append((hashes, width))
            codes.append(hashes.symbols(projected, width))
        words = _words(np.hstack(codes).reshape(count, -1, HASHES)).T.ravel()
        # In one sorted list, every bucket of every table is a run, whatever the length of its code.
        ascending = np.argsort(words)
        self._words, self._owners = words[ascending], ascending % count

    def __len__(self) -> int:
        return len(self.sets)

    def code(self, a: ArrayLike) -> Ints:
        """`(trees * tables, HASHES)` symbols: the buckets of a set."""
        points = self._checked(a)
        symbols = []
        for tree, (hashes, width) in zip(self.trees, self._hashes, strict=True):
            keys, values = tree.terms(points[None])
            names, columns = np.unique(keys, return_inverse=True)
            projected = np.bincount(columns.ravel(), values.ravel()) @ hashes.entries(names)
            with np.errstate(over="ignore"):  # a query of a far larger scale lands in the outermost slabs
                symbols.append(hashes.symbols(projected, width))
        return np.reshape(symbols, (-1, HASHES)) % (1 << _SYMBOL_BITS)

    def _buckets(self, code: Ints) -> tuple[Ints, Ints]:
        """`(HASHES + 1, tables)` starts and stops in `_owners` of a code's buckets, by the length of the prefix."""
        dropped = _SYMBOL_BITS * np.arange(HASHES, -1, -1)[:, None]
        prefixes = _words(code) >> dropped
        return np.searchsorted(self._words, prefixes << dropped), np.searchsorted(self._words, prefixes + 1 << dropped)

    def _mates(self, starts: Ints, stops: Ints) -> Ints:
        runs = zip(starts.tolist(), stops.tolist(), strict=True)
        return np.concatenate([self._owners[start:stop] for start, stop in runs])

    def bucket_mates(self, code: Ints) -> Ints:
        """The sets that share a whole code in some table, once per such table."""
        starts, stops = self._buckets(code)
        return self._mates(starts[-1], stops[-1])

    def _elect(self, code: Ints, wanted: int) -> tuple[Ints, Ints]:
        """Each table's prefix length, and the `wanted` sets with the most votes from the tables' buckets."""
        starts, stops = self._buckets(code)
        sizes, limit = stops - starts, wanted
        # Sharing a small bucket says more than sharing a large one.
        worth = np.log((len(self) + 1) / np.maximum(sizes, 1))
        while True:
            # Each table backs off for itself. One common length would let a few crowded tables decide everything.
            voting = sizes <= limit
            voting[-1] = True
            # A set also lies in all coarser buckets, so its shares add up to the worth of the finest one.
            shares = np.diff(worth * voting, axis=0, prepend=0)[voting]
            votes = np.bincount(self._mates(starts[voting], stops[voting]), np.repeat(shares, sizes[voting]))
            if np.count_nonzero(votes) >= wanted:
                return voting.argmax(axis=0), np.sort(np.argpartition(-votes, wanted - 1)[:wanted])
            limit *= 2

    def search(self, a: ArrayLike, k: int = 1) -> Search:
        """The record of `query(a, k)`."""
        points, k = self._checked(a), as_integer(k, "k", 1, len(self))
        code = self.code(points)
        prefixes, found = self._elect(code, min(max(self.candidates, 4 * k), len(self)))
        # On one axis, matching in sorted order is optimal. Letting each axis choose for itself can only cost less.
        bounds = cdist(np.sort(points, axis=0).reshape(1, -1), self._sorted_axes[found], "cityblock")[0]
        ascending = np.argsort(bounds, kind="stable")
        found, bounds = found[ascending], bounds[ascending]
        return Search(code, prefixes, found, bounds, *self._rerank(points, k, found, bounds))

    def _rerank(self, points: Floats, k: int, found: Ints, bounds: Floats) -> tuple[Ints, Floats]:
        """Solves the shortlist exactly, until the lower bound rules out the rest."""
        shortlist = np.arange(min(len(found), SHORTLIST + 4 * k))
        if len(points) >= FLOWTREE_FROM:
            estimates = [flowtree(points, self.sets[row]) for row in found[shortlist]]
            shortlist = np.sort(np.argsort(estimates)[: SHORTLIST // 8 + 2 * k])
        solved, exact = [], []
        best = [-math.inf] * k  # a heap of the k least distances, negated
        for row, bound in zip(found[shortlist].tolist(), bounds[shortlist].tolist(), strict=True):
            if bound >= -best[0]:
                break
            solved.append(row)
            exact.append(cheapest(cdist(points, self.sets[row], "cityblock")).cost)
            heapq.heappushpop(best, -exact[-1])
        return np.array(solved), np.array(exact)

    def query(self, a: ArrayLike, k: int = 1) -> tuple[Floats, Ints]:
        """The exact EMDs, ascending, and the numbers of `k` sets near `a`. Its points may lie anywhere."""
        return self.search(a, k).nearest(k)

    def _checked(self, a: ArrayLike) -> Floats:
        _, size, dimension = self.sets.shape
        points = as_points_like(a, "the query", dimension, "the index")
        if len(points) != size:
            raise InputError(f"The sets in the index have {size} points each, but the query has {len(points)}.")
        return points


def _as_collection(sets: Iterable[ArrayLike]) -> Floats:
    """An `(n, s, d)` copy."""
    if not isinstance(sets, Iterable) or getattr(sets, "ndim", 1) == 0 or not (given := list(sets)):
        raise InputError("sets must hold at least one set of points.")
    arrays = [as_points(given[0], "set 0")]
    size, dimension = arrays[0].shape
    for number, each in enumerate(given[1:], 1):
        arrays.append(as_points_like(each, f"set {number}", dimension, "set 0"))
        if len(arrays[-1]) != size:
            raise InputError(
                f"The sets must have equally many points, but set 0 has {size} and set {number} has {len(arrays[-1])}."
            )
    return np.stack(arrays)


def _typical(lengths: Floats, otherwise: float) -> float:
    """The median of the lengths above zero."""
    return float(np.median(lengths[lengths > 0])) if lengths.any() else otherwise


def _projected(tree: TreeEmbedding, hashes: CauchySlabs, sets: Floats) -> Floats:
    keys, values = tree.terms(sets)
    return hashes.project(keys.ravel(), values.ravel(), np.arange(len(sets) + 1) * keys.shape[1])


def _words(codes: Ints) -> Ints:
    """`(..., tables, HASHES)` symbols as one integer per table: the table's number, then the symbols in order."""
    places = _SYMBOL_BITS * np.arange(HASHES - 1, -1, -1)
    tables = np.arange(codes.shape[-2]) << (_SYMBOL_BITS * HASHES)
    return np.asarray(tables + ((codes % (1 << _SYMBOL_BITS)) << places).sum(axis=-1))
