"""What every format is read into first: rows of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lso_viz.core.inputs import Flags, Ints
from lso_viz.core.runs import unroll

Cells: TypeAlias = NDArray[Any]  # texts without their outer spaces, or an array's numbers


@dataclass(frozen=True, eq=False)
class Grid:
    """Row `r` is `widths[r]` cells from `starts[r]` on. So rows and columns are left out without copying a cell."""

    cells: Cells
    starts: Ints
    widths: Ints
    numbers: Ints  # of the rows, as an editor or a spreadsheet counts them
    delimiter: str = ""  # the file's own, unless its format marks the cells
    header: Sequence[str] | None = None  # empty if there is none, and None while that is not known
    notes: Sequence[str] = ()
    spans_lines: bool = False  # whether some row runs over several lines, so that `numbers` skip without a gap

    @classmethod
    def of_texts(cls, rows: Iterable[Iterable[str]], **facts: Any) -> Self:
        texts, stops = list[str](), [0]
        for row in rows:
            texts += row
            stops.append(len(texts))
        cells, bounds = np.fromiter(map(str.strip, texts), object, len(texts)), np.array(stops, np.int64)
        return cls(cells, bounds[:-1], np.diff(bounds), np.arange(1, len(bounds)), **facts)

    @classmethod
    def of(cls, rows: Iterable[Iterable[object]], **facts: Any) -> Self:
        """Values of any kind as text. None is an empty cell."""
        return cls.of_texts((["" if value is None else str(value) for value in row] for row in rows), **facts)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Flags) -> Self:
        return replace(self, starts=self.starts[rows], widths=self.widths[rows], numbers=self.numbers[rows])

    @property
    def is_array(self) -> bool:
        return bool(self.cells.dtype != object)

    @cached_property
    def sample(self) -> Self:
        """Rows from all over, by which a long column is judged."""
        return self[:1] if self.is_array else self[:: 1 + len(self) // 100]

    def row(self, at: int) -> list[str]:
        return as_texts(self.cells[self.starts[at] :][: self.widths[at]])

    @cached_property
    def rows(self) -> list[list[str]]:
        return list(map(self.row, range(len(self))))

    def cells_at(self, position: int) -> Cells:
        """Each row's cell at this position, which is empty if the row has none."""
        cells = self.cells.take(self.starts + position, mode="clip") if len(self.cells) else np.empty(len(self), object)
        return cells if (self.widths > position).all() else np.where(self.widths > position, cells, "")

    def column(self, position: int) -> list[str]:
        return as_texts(self.cells_at(position))

    def all_cells(self) -> Cells:
        """Row after row."""
        return self.cells[unroll(self.starts, self.widths)[1]]

    def with_rows(self, rows: Iterable[Iterable[str]]) -> Self:
        other = self.of_texts(rows)
        return replace(self, cells=other.cells, starts=other.starts, widths=other.widths)

    def with_first_row_as_header(self) -> Self:
        return replace(self[1:], header=self.row(0))

    def with_notes(self, *notes: str) -> Self:
        return replace(self, notes=[*self.notes, *notes])

    def without_first_column(self) -> Self:
        return replace(self, starts=self.starts + 1, widths=np.maximum(self.widths - 1, 0))

    def trimmed(self) -> Self:
        """Without the empty cells that end rows, and without the rows that hold nothing else."""
        last_filled = np.maximum.accumulate(np.append(False, self.cells.astype(bool)) * np.arange(len(self.cells) + 1))
        widths = last_filled[self.starts + self.widths] - self.starts
        return replace(self, widths=widths)[widths > 0]


def as_texts(cells: Cells) -> list[str]:
    """An array's numbers become text only as labels, in the preview, or to name a fault."""
    values: list[Any] = cells.tolist()
    return values if cells.dtype == object else [repr(value).removesuffix(".0") for value in values]
