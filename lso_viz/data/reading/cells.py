"""Many cells of text, kept in Arrow so that a whole column is searched or converted in one call.

Arrays enter and leave Arrow as buffers, because `pa.array` and `to_numpy` import pandas, which takes longer than
reading most files.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import overload

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lso_viz.core.inputs import Flags, Floats, Ints

_PLAIN_NUMBER = r"^-?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,2})?$"
_BATCH = 2048  # Loops that stop early then pay for little more than they saw.


class Cells(Sequence[str]):
    """A selection of a file's cells. Selecting copies no text.

    `places` are positions in `store`. Every empty cell has place 0, where the store holds "".
    """

    def __init__(self, store: pa.Array, places: NDArray[np.int32]) -> None:
        self._store, self._places = store, places

    @staticmethod
    def cut(content: bytes | bytearray, ends: Ints) -> "Cells":
        """The pieces of UTF-8 `content` that stop at `ends`, without their outer whitespace."""
        offsets = np.concatenate([[0, 0], ends], dtype=np.int32)
        pieces = pa.StringArray.from_buffers(len(ends) + 1, pa.py_buffer(offsets), pa.py_buffer(content))
        return _stripped(pieces, np.arange(1, len(pieces), dtype=np.int32))

    @staticmethod
    def of(texts: Iterable[str]) -> "Cells":
        # JSON can spell half of a surrogate pair, which no encoding can write.
        encoded = [text.encode("utf-8", "replace") for text in texts]
        return Cells.cut(b"".join(encoded), np.fromiter(map(len, encoded), np.int64, len(encoded)).cumsum())

    @staticmethod
    def row_by_row(columns: Sequence["Cells"]) -> "Cells":
        """Of columns of one file."""
        return Cells(columns[0]._store, np.array([column._places for column in columns]).T.ravel())

    def __add__(self, other: "Cells") -> "Cells":
        moved = (other._places + len(self._store)) * other.filled
        return Cells(pa.concat_arrays([self._store, other._store]), np.concatenate([self._places, moved]))

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, which: int) -> str: ...
    @overload
    def __getitem__(self, which: slice | Ints | Flags) -> "Cells": ...
    def __getitem__(self, which: int | slice | Ints | Flags) -> "str | Cells":
        if isinstance(which, int):
            return str(self._store[self._places[which]].as_py())
        return Cells(self._store, self._places[which])

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self[at : at + _BATCH]._texts.to_pylist() for at in range(0, len(self), _BATCH))

    def at(self, positions: Ints, present: Flags) -> "Cells":
        """The cells at these positions, and empty ones where none is `present`."""
        places = np.zeros(len(positions), np.int32)
        places[present] = self._places[positions[present]]
        return Cells(self._store, places)

    def unquoted(self) -> "Cells":
        return _stripped(pc.ascii_trim(self._store, '"'), self._places)

    @property
    def filled(self) -> Flags:
        return self._places > 0

    def hold(self, character: str) -> bool:
        """Whether any cell has this character."""
        return character.encode() in self._texts.buffers()[2].to_pybytes()

    def matching(self, pattern: str) -> Flags:
        """Which cells have a match of a regular expression, in RE2's syntax."""
        return _flags(pc.match_substring_regex(self._texts, pattern))

    def starting_with(self, text: str) -> Flags:
        return _flags(pc.starts_with(self._texts, text))

    def plain_numbers(self, decimal: str = ".") -> Floats:
        """The value of each number that is written as programs write them, and NaN for other cells."""
        texts = self._texts
        if decimal == ",":
            _, offsets, content = texts.buffers()
            swapped = content.to_pybytes().translate(bytes.maketrans(b",.", b".,"))
            texts = pa.StringArray.from_buffers(len(texts), offsets, pa.py_buffer(swapped))
        try:
            return np.array(np.from_dlpack(texts.cast(pa.float64())), np.float64)
        except pa.ArrowInvalid:  # A cast is all or nothing.
            plain, values = pc.match_substring_regex(texts, _PLAIN_NUMBER), np.full(len(texts), np.nan)
            values[_flags(plain)] = np.from_dlpack(texts.filter(plain).cast(pa.float64()))
            return values

    @cached_property
    def _texts(self) -> pa.Array:
        places = pa.py_buffer(np.ascontiguousarray(self._places, np.int32))
        return self._store.take(pa.Array.from_buffers(pa.int32(), len(self), [None, places]))


def _stripped(pieces: pa.Array, places: NDArray[np.int32]) -> Cells:
    store = pc.utf8_trim_whitespace(pieces)
    return Cells(store, places * (np.from_dlpack(pc.binary_length(store)) > 0)[places])


def _flags(bits: pa.Array) -> Flags:
    return np.from_dlpack(bits.cast(pa.uint8())) > 0
