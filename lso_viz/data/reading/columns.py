"""A file as named columns of equal length, with nothing yet chosen as coordinates."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.data.limits import MOST_COLUMNS, check_size
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.grid import Array, Grid, Row, Rows
from lso_viz.data.reading.header import are_whole, counts_rows, split_header
from lso_viz.data.reading.headings import is_never_coordinate, plain
from lso_viz.data.reading.labels import quoted
from lso_viz.data.reading.margins import left_out, split_comments, split_footer, uncommented, usual_width
from lso_viz.data.reading.numerals import holds_numbers, is_numeral

_ADVICE = {" ": " Put names with spaces in quotes.", ",": " Put cells with commas in quotes."}


@dataclass(frozen=True, eq=False)
class Column:
    title: str  # unique: the heading, or else the position from 1
    heading: str  # as in the file
    cells: Cells | Floats
    is_index: bool = False  # an unnamed first column, such as pandas and R write

    @cached_property
    def is_numeric(self) -> bool:
        return isinstance(self.cells, np.ndarray) or holds_numbers(self.cells)

    @cached_property
    def name(self) -> str:
        """The heading in lowercase, without its unit."""
        return plain(self.heading)

    @property
    def is_empty(self) -> bool:
        return isinstance(self.cells, Cells) and not self.cells.filled.any()

    @property
    def texts(self) -> Cells:
        return self.cells if isinstance(self.cells, Cells) else Cells.of(f"{value:.15g}" for value in self.cells)


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Column]
    row_numbers: Ints
    delimiter: str
    notes: list[str]


def sheet_of(grid: Grid | Array, has_header: bool | None = None) -> Sheet:
    if isinstance(grid, np.ndarray):
        columns = [Column(str(position), "", values) for position, values in enumerate(grid.T, 1)]
        return Sheet(columns, np.arange(1, len(grid) + 1), "", [])
    long_rows = grid.rows[grid.rows.widths > MOST_COLUMNS]
    check_size(columns=long_rows.widths[~long_rows.column(0).matching("^#$")].max(initial=0))
    header, body, notes = _header_and_body(grid, has_header)
    if not body:
        raise InputError("The table has a header, but no rows of points." if header else "The file holds no points.")
    headings = _headings(header, body, grid.delimiter)
    check_size(len(body), cells=len(body) * len(headings))
    cells = [body.column(position) for position in range(len(headings))]
    filled = [position for position, column in enumerate(cells) if headings[position] or column.filled.any()]
    if not filled:
        raise InputError("The file holds no points.")
    repeats = Counter(headings)
    taken = {heading for heading in headings if repeats[heading] == 1}
    columns = []
    for position in filled:
        heading = title = headings[position]
        if not heading or repeats[heading] > 1:
            title = f"{heading} (column {position + 1})" if heading else str(position + 1)
            while title in taken:
                title += "′"
        is_index = bool(header) and position == filled[0] and not heading and are_whole(cells[position])
        columns.append(Column(title, heading, cells[position], is_index))
    if empty := [column.title for column in columns if column.is_empty]:
        notes.append(
            f"Column {quoted(empty[0])} is empty." if len(empty) == 1 else f"{len(empty):,} columns are empty."
        )
    return Sheet(columns, body.numbers, grid.delimiter, grid.notes + notes)


def _header_and_body(grid: Grid, has_header: bool | None) -> tuple[Row | None, Rows, list[str]]:
    if grid.has_header is not None and grid.rows:
        named = grid.has_header or has_header
        return (grid.rows[0], grid.rows[1:], []) if named else (None, grid.rows, [])
    rows, comments = split_comments(grid)
    if not rows:
        return None, rows, []
    rows, footer = split_footer(rows, grid.delimiter)
    titles, header, body = split_header(rows, has_header, grid.delimiter)
    if not header and has_header is None and (above := [row for row in comments if row.number < body.numbers[0]]):
        candidate = uncommented(above[-1], grid.delimiter)
        if len(candidate.cells) == usual_width(body) and not any(map(is_numeral, candidate.cells)):
            header, comments = candidate, [row for row in comments if row is not above[-1]]
    notes = left_out(titles, "title") + left_out(comments, "comment") + left_out(footer, "note")
    if body and (gaps := _gaps(body, comments)):
        notes.append(f"Row {gaps[0]} is empty." if len(gaps) == 1 else f"{len(gaps):,} rows are empty.")
    return header, body, notes


def _gaps(body: Rows, comments: list[Row]) -> list[int]:
    """The empty rows among the points. One may be a point whose coordinates are all missing."""
    span = np.arange(body.numbers[0], body.numbers[-1] + 1)
    if len(span) == len(body) or body.flat().hold("\n"):
        return []
    return list(span[~np.isin(span, body.numbers) & ~np.isin(span, [row.number for row in comments])])


def _headings(header: Row | None, body: Rows, delimiter: str) -> list[str]:
    """One per column. Rows that are too wide, or too narrow to tell which cell is missing, are refused."""
    headings = header.cells if header else [""] * (usual_width(body) or len(body[0].cells))
    if header and _has_row_names(headings, body, delimiter):
        headings = ["", *headings]
    if _has_remarks(len(headings), body, delimiter):
        headings = headings + [""] * (int(body.widths.max()) - len(headings))
    if misfits := body[body.widths != len(headings) if delimiter == " " else body.widths > len(headings)]:
        number, width = misfits.numbers[0], int(misfits.widths[0])
        raise InputError(
            f"Row {number} has {width:,} cell{'s' * (width > 1)}, but "
            f"{'the header has' if header else 'other rows have'} {len(headings):,}."
            + _ADVICE.get(delimiter, "") * (width > len(headings))
            + " If that header is a title, leave an empty row below it." * (bool(header) and len(headings) == 1)
        )
    return headings


def _has_remarks(width: int, body: Rows, delimiter: str) -> bool:
    """Whether some rows go on with words. A row that a stray delimiter has shifted would end in a number."""
    beyond = body[body.widths > width].after(width).flat()
    if not beyond or not width or delimiter == " " or any(map(is_numeral, beyond)):
        return False
    return not delimiter or holds_numbers(body.column(width - 1))


def _has_row_names(headings: list[str], body: Rows, delimiter: str) -> bool:
    """R's `write.table` gives its first column no heading. With commas, a decimal comma looks much the same."""
    if body.widths.max() <= len(headings) or usual_width(body) != len(headings) + 1:
        return False
    names = list(body.column(0))
    if not any(headings[:1]) or len(set(names)) < len(names) or is_never_coordinate(headings[0]):
        return False
    if not holds_numbers(names):
        return True
    return counts_rows(names) and len(headings) > 1 and len(body) > 2 if delimiter == "," else are_whole(names)
