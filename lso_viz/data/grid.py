"""What every format is read into first: rows of cells, not yet understood."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lso_viz.data.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_size

# An .npy file's numbers need no parsing.
Array: TypeAlias = NDArray[np.float64]


class Row(NamedTuple):
    number: int  # as an editor or a spreadsheet counts, from 1
    cells: list[str]  # stripped, and without the empty ones at the end


@dataclass
class Grid:
    rows: list[Row]  # without the empty ones
    # "" where the format itself marks the cells.
    delimiter: str = ""
    # Whether the format says that the first row holds names, or that it does not. With None, anything may stand
    # above and below the table.
    has_header: bool | None = None
    notes: list[str] = field(default_factory=list)


def filled_rows(rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    """The rows that hold anything, trimmed. Reading stops at the first limit that is passed."""
    kept, total, long_rows = [], 0, 0
    for number, raw in rows:
        cells = list(map(str.strip, raw))
        total += len(cells)
        if number > MOST_ROWS or total > MOST_CELLS:
            check_size(rows=number - 1, cells=total)
        if any(cells):
            while not cells[-1]:
                cells.pop()
            kept.append(Row(number, cells))
            # One long row may be a whole triangle of distances.
            if len(cells) > MOST_COLUMNS and (long_rows := long_rows + 1) > 1:
                check_size(columns=len(cells))
    return kept
