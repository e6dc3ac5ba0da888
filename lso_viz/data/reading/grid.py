"""What every format is read into first: rows of cells, not yet understood."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from lso_viz.core.inputs import Flags, Ints
from lso_viz.data.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_size
from lso_viz.data.reading.cells import Cells

# An .npy file's numbers need no parsing.
Array: TypeAlias = NDArray[np.float64]


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet counts, from 1
    cells: list[str]  # stripped


@dataclass(frozen=True, eq=False)
class Rows(Sequence[Row]):
    """Rows of any widths. Row i is `cells[starts[i]:starts[i] + widths[i]]`, and becomes a `Row` only on request."""

    cells: Cells
    numbers: Ints
    starts: Ints
    widths: Ints

    @staticmethod
    def of(rows: Iterable[tuple[int, Sequence[str]]]) -> "Rows":
        """From each row's number and cells."""
        texts: list[str] = []
        numbers, starts = [], []
        for number, cells in rows:
            numbers.append(number)
            starts.append(len(texts))
            texts += cells
        bounds = np.array([*starts, len(texts)])
        return Rows(Cells.of(texts), np.array(numbers, np.int64), bounds[:-1], np.diff(bounds))

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, which: int) -> Row: ...
    @overload
    def __getitem__(self, which: slice | Ints | Flags) -> "Rows": ...
    def __getitem__(self, which: int | slice | Ints | Flags) -> "Row | Rows":
        if isinstance(which, int):
            return Row(int(self.numbers[which]), list(self.cells[self.starts[which] :][: self.widths[which]]))
        return Rows(self.cells, self.numbers[which], self.starts[which], self.widths[which])

    def __iter__(self) -> Iterator[Row]:
        texts = iter(self.flat())
        return map(Row, self.numbers.tolist(), (list(islice(texts, width)) for width in self.widths.tolist()))

    def column(self, position: int | Ints) -> Cells:
        """Each row's cell at this position, which is empty if the row has none."""
        return self.cells.at(self.starts + position, (position >= 0) & (position < self.widths))

    def flat(self) -> Cells:
        """The cells of one row after another."""
        shifts = self.starts + self.widths - self.widths.cumsum()
        positions: Ints = np.arange(self.widths.sum()) + np.repeat(shifts, self.widths)
        return self.cells[positions]

    def after(self, count: int | Ints) -> "Rows":
        """Without each row's first `count` cells."""
        return replace(self, starts=self.starts + count, widths=np.maximum(self.widths - count, 0))

    def merged(self, others: "Rows") -> "Rows":
        """Both, in the order of their numbers."""
        numbers = np.append(self.numbers, others.numbers)
        starts = np.append(self.starts, others.starts + len(self.cells))
        both = Rows(self.cells + others.cells, numbers, starts, np.append(self.widths, others.widths))
        return both[numbers.argsort(kind="stable")]

    def trimmed(self) -> "Rows":
        """Without the empty cells that end a row, and without the rows that hold nothing else."""
        reach = np.arange(len(self.cells) + 1, dtype=np.int32)  # just past the last filled cell before each position
        reach[1:] *= self.cells.filled
        widths = np.maximum.accumulate(reach, out=reach)[self.starts + self.widths] - self.starts
        # One long row may be a whole triangle of distances.
        if np.count_nonzero(widths > MOST_COLUMNS) > 1:
            check_size(columns=widths.max())
        return replace(self, widths=widths)[np.flatnonzero(widths > 0)]


@dataclass
class Grid:
    rows: Rows
    # "" where the format itself marks the cells.
    delimiter: str = ""
    # Whether the format says that the first row holds names, or that it does not. With None, anything may stand
    # above and below the table, and the rows are trimmed.
    has_header: bool | None = None
    notes: list[str] = field(default_factory=list)


def within_limits(rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """Rows that are parsed one at a time, up to the first limit that they pass."""
    total = 0
    for row in rows:
        total += len(row[1])
        if row[0] > MOST_ROWS or total > MOST_CELLS:
            check_size(rows=row[0] - 1, cells=total)
        yield row
