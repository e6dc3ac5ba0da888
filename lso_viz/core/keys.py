"""A point's key: the subcells on its way down from the root, as a word. Depth-first order sorts by this key."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lso_viz.core.cells import MACHINE_BITS, Integers
from lso_viz.core.inputs import Ints

Keys: TypeAlias = NDArray[np.bytes_]
# Gives, for the numbers of subcells, their positions in the order in which a cell's subcells are visited.
Position: TypeAlias = Callable[[Integers], Integers]

BLOCK_ROWS = 1024  # few enough to stay in the processor's cache
FIRST_TRY_BITS = 80


def subcell_numbers(coordinates: Integers, side_bits: ArrayLike, stride: int) -> Integers:
    """Which subcell holds each of `(..., d)` coordinates, when its cell of side `2^side_bits` is cut into
    `2^stride` parts per axis. Subcells are numbered with axis 0 fastest."""
    if (half := coordinates.shape[-1] // 2) and stride * coordinates.shape[-1] > MACHINE_BITS:
        # Python's integers are slow, so as much as possible is added up in the machine's.
        first, last = (subcell_numbers(axes, side_bits, stride) for axes in np.split(coordinates, [half], axis=-1))
        return np.asarray(first.astype(object) + (last.astype(object) << half * stride))
    low = np.subtract(side_bits, stride)
    right, left = np.maximum(low, 0), np.maximum(-low, 0)  # Bits below the last one read as zeros.
    kind = np.min_scalar_type(-(4 << stride * coordinates.shape[-1]))  # with room to add two numbers
    parts = ((column >> right << left) & ((1 << stride) - 1) for column in np.moveaxis(coordinates, -1, 0))
    return np.asarray(sum(part.astype(kind) << (axis * stride) for axis, part in enumerate(parts)))


def machine_word(coordinates: Integers, low: int) -> Ints:
    """62 bits of each coordinate, from bit `low` up. Python's integers are slow, so many levels read one such word."""
    return np.asarray(coordinates >> low & (1 << 62) - 1, dtype=np.int64)


def _subcells_by_level(coordinates: Integers, side_bits: Ints, stride: int) -> Integers:
    if coordinates.dtype != object:
        return subcell_numbers(coordinates, side_bits, stride)
    parts, few = [], 62 // stride - 1
    for levels in np.split(side_bits, range(few, side_bits.shape[-1], few), axis=-1):
        low = max(int(levels.min()) - stride, 0)
        parts.append(subcell_numbers(machine_word(coordinates, low), levels - low, stride))
    return np.concatenate(parts, axis=-1)


def keys(coordinates: Integers, side_bits: Ints, stride: int, position: Position) -> Keys:
    """The keys of `(..., n, d)` coordinates, in a tree whose levels have cells of side `2^side_bits`."""
    blocks = []
    for first in range(0, coordinates.shape[-2], BLOCK_ROWS):
        block = coordinates[..., first : first + BLOCK_ROWS, None, :]
        subcells = _subcells_by_level(block, side_bits, stride)  # one per point and level
        letters = position(subcells)
        blocks.append(_as_bytes(letters, stride * coordinates.shape[-1]))
    return np.concatenate(blocks, axis=-1)


def _as_bytes(letters: Integers, letter_bits: int) -> Keys:
    """Words as strings of bytes, which compare as the words do."""
    pieces = [(letters >> low) & np.uint8(255) for low in reversed(range(0, letter_bits, 8))]
    spelled = np.stack(pieces, axis=-1).astype(np.uint8, order="C").reshape(*letters.shape[:-1], -1)
    return spelled.view(f"S{spelled.shape[-1]}")[..., 0]


def depth_first(coordinates: Integers, top: int, stride: int = 1, position: Position = np.asarray) -> Ints:
    """The rows of `(n, d)` coordinates below `2^top`, in depth-first order. Duplicates go by row."""
    side_bits = np.arange(top, 0, -stride)
    # In many dimensions keys are long, and their first letters nearly always decide.
    few = 1 + FIRST_TRY_BITS // (stride * coordinates.shape[1])
    for levels in side_bits[:few], side_bits:
        words = keys(coordinates, levels, stride, position)
        order = np.argsort(words, kind="stable")
        ascending = np.take_along_axis(words, order, axis=-1)
        tied = ascending[..., 1:] == ascending[..., :-1]
        if (coordinates[order[..., 1:][tied]] == coordinates[order[..., :-1][tied]]).all():
            break
    return order.astype(np.int64, copy=False)
