"""The randomly shifted quadtree, as a rule that names any point's cell at any level. No cell is stored.

Sides are powers of two, so finding a cell involves no rounding. Level 0 is the root cell. Points outside it
meet it at a negative level: the same random digits that shift the root also say which child of its parent it is.
"""

import math
import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import MACHINE_BITS, Cube, Integers, common_cell_bits, root_cell
from lso_viz.core.hashing.families import Words, scrambled
from lso_viz.core.inputs import Floats, Ints, as_integer
from lso_viz.core.traversal import depth_first

FLOAT_BITS = 52  # a float holds every integer of this length
KEY_BITS = 62
_MOST_LEVELS = 1700  # more than lie between the largest coordinate and the smallest float
_MOST_INTERLEAVED_AXES = 20


@dataclass(frozen=True, eq=False)
class Nesting:
    """Points in depth-first order. Every cell is a run of that order."""

    order: Ints
    # The deepest level at which `order[i]` and `order[i + 1]` share a cell; `resolution + 1` if they are identical.
    shared: Ints
    resolution: int

    @property
    def depth(self) -> int:
        """The first level at which distinct points have distinct cells."""
        return int(self.shared[self.shared <= self.resolution].max(initial=-1)) + 1

    def cells(self, level: int) -> Ints:
        """For each place in `order`, the number of its cell at a level, counted from the left."""
        numbers = np.zeros(len(self.order), dtype=np.int64)
        np.cumsum(self.shared < level, out=numbers[1:])
        return numbers


class ShiftedGrid:
    """For points in a cube of side Δ: a root of side 2dΔ, shifted on each axis by a uniform amount below dΔ.

    Δ is rounded up to make the root's side a power of two. `nesting` is that of `points`.
    """

    def __init__(self, points: Floats, seed: int, bounds: ArrayLike | Cube | None = None) -> None:
        self.box = root_cell(points, bounds)
        self.dimension: int = points.shape[1]
        mantissa, exponent = math.frexp(2 * self.dimension * self.box.side)
        self._exponent = exponent - (mantissa == 0.5)
        source = random.Random(as_integer(seed, "seed", 0))
        self._digits = np.array([source.getrandbits(2 * _MOST_LEVELS) for _ in range(self.dimension)], dtype=object)
        self._resolve(FLOAT_BITS)
        self.nesting = self.nest(points)
        if self.nesting.depth > self.bits:
            gaps = np.diff(np.sort(points, axis=0), axis=0)
            self._resolve(self._exponent - math.frexp(gaps[gaps > 0].min())[1] + 2)
            self.nesting = self.nest(points)

    def _resolve(self, bits: int) -> None:
        """Sets the finest level. Integer coordinates count its cells, from the root's corner."""
        self.bits = bits
        self._shift = (self._digits >> (_MOST_LEVELS - bits + 1)) % (1 << (bits - 1))

    @cached_property
    def _root_path(self) -> Integers:
        """Bit `i` of each axis says in which half of its parent the root's `i`-th ancestor lies."""
        return np.asarray(self._digits >> _MOST_LEVELS)

    def side(self, level: ArrayLike) -> Floats:
        return np.asarray(np.ldexp(1.0, self._exponent - np.asarray(level)))

    @property
    def root(self) -> Cube:
        side = float(self.side(0))
        return Cube(tuple((self.box.low - side * (self._shift / (1 << self.bits)).astype(float)).tolist()), side)

    def levels_above(self, points: Floats) -> int:
        """About how many levels above the root its ancestors reach these points."""
        reach = float(np.abs(points - self.box.low).max())
        return max(math.frexp(reach)[1] - self._exponent, 0) if reach else 0

    def corners(self, points: Floats, levels: ArrayLike) -> Floats:
        """The lowest corner of each point's cell at its level."""
        dropped = np.reshape(self.bits - np.asarray(levels), (-1, 1)).astype(object)
        offsets = self._exact_offsets(points) + (self._root_path << self.bits)
        inside = np.asarray(offsets % (1 << dropped) / (1 << dropped), dtype=np.float64)
        return points - inside * self.side(levels).reshape(-1, 1)

    def coordinates(self, points: Floats) -> tuple[Integers, int]:
        """`(n, d)` integers whose bit `bits - ℓ` picks the cell at level ℓ, and the level, 0 or less, of the
        smallest cell around both the points and the root."""
        if self.bits == FLOAT_BITS:
            with np.errstate(over="ignore", invalid="ignore"):  # such points fail the test below
                offsets = self._floor(points) - self._floor(self.box.low) + self._shift.astype(np.float64)
            if offsets.min() >= 0 and offsets.max() < 2.0**FLOAT_BITS:
                return offsets.astype(np.int64), 0
        # XOR with the root's own path only renames children, and clears the bits that a point shares with the root.
        path = self._root_path << self.bits
        exact = (self._exact_offsets(points) + path) ^ path
        length = max(int(exact.max()).bit_length(), self.bits)
        return exact.astype(np.int64) if length <= MACHINE_BITS else exact, self.bits - length

    def _floor(self, points: Floats) -> Floats:
        scaled = np.floor(np.ldexp(points, self.bits - self._exponent))
        return np.asarray(scaled - ((scaled == 0) & (points < 0)))  # a tiny negative number may have underflowed

    def _exact_offsets(self, points: Floats) -> Integers:
        mantissas, exponents = np.frexp(np.vstack([self.box.low, points]))
        moves = exponents + (self.bits - self._exponent - 53)
        whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
        floors = whole << np.maximum(moves, 0).astype(object) >> np.maximum(-moves, 0).astype(object)
        return np.asarray(floors[1:] - floors[0] + self._shift)

    def nest(self, points: Floats) -> Nesting:
        """Sorts any points depth-first, in O(n log n) for each few levels in which they still share cells."""
        coordinates, top = self.coordinates(points)
        sort = depth_first if self.dimension <= _MOST_INTERLEAVED_AXES else _wide_depth_first
        order = sort(coordinates, self.bits - top)
        along = coordinates.take(order, axis=0)
        shared = self.bits - common_cell_bits(along[:-1], along[1:])
        ties = np.flatnonzero(shared == self.bits)
        if (points[order[ties]] != points[order[ties + 1]]).any():  # the finest cells hold distinct points
            order = order[np.lexsort((*points[order].T, Nesting(order, shared, self.bits).cells(self.bits)))]
        shared[ties] += (points[order[ties]] == points[order[ties + 1]]).all(axis=1)
        return Nesting(order, shared, self.bits)

    def keys(self, points: Floats, depth: int) -> tuple[Ints, Ints]:
        """The levels from the top to `depth + 1`, and `(levels, n)` names for the points' nodes there.

        The last row names the points themselves. A name is a 62-bit hash of the path, the same in every call.
        """
        coordinates, top = self.coordinates(points)
        levels = np.arange(top, depth + 2)
        # A random word per level and axis. A cell's name adds up those of the upper halves taken on its way.
        words = scrambled(np.add.outer(levels << 32, np.arange(self.dimension + 1)).astype(np.uint64))
        places = (self.bits - levels[:-1, None]).astype(coordinates.dtype)
        names: Words = np.zeros((len(levels), len(points)), dtype=np.uint64)
        axes_at_once = max(1, (1 << 16) // names.size)
        for first in range(0, self.dimension, axes_at_once):
            axes = slice(first, min(first + axes_at_once, self.dimension))
            halves = ((coordinates.T[axes, None].copy() >> places) & 1).astype(np.uint64)
            names[:-1] += (halves * words.T[axes, :-1, None]).sum(axis=0)
        np.cumsum(names, axis=0, out=names)
        # Adding 0.0 turns -0.0 into 0.0.
        names[-1] = np.einsum("ij->i", scrambled((points + 0.0).view(np.uint64) ^ words[-1, :-1]))
        return levels, ((names + words[:, -1:]) >> np.uint64(64 - KEY_BITS)).view(np.int64)


def _wide_depth_first(coordinates: Integers, top: int) -> Ints:
    """Depth-first order where a child number is too long for a machine word: it is compared as bytes."""
    cells = np.zeros(len(coordinates), dtype=np.int64)
    while top:
        children = np.packbits(((coordinates >> (top - 1)) & 1).astype(np.uint8), axis=1)
        paths = np.ascontiguousarray(np.hstack([cells.astype(">i8")[:, None].view(np.uint8), children]))
        _, firsts, cells = np.unique(paths.view(f"V{paths.shape[1]}").ravel(), return_index=True, return_inverse=True)
        # Go straight to the next level at which some cell splits.
        top = int(np.bitwise_or.reduce(coordinates ^ coordinates[firsts[cells]], axis=None)).bit_length()
    return np.argsort(cells, kind="stable")
