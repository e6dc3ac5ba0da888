"""A file as named columns of equal length, with nothing yet chosen as coordinates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.data.content import quoted
from lso_viz.data.grid import Array, Grid, Row
from lso_viz.data.header import are_whole, cells_at, counts_rows, split_header
from lso_viz.data.headings import is_never_coordinate
from lso_viz.data.limits import check_size
from lso_viz.data.margins import left_out, split_comments, split_footer, uncommented, usual_width
from lso_viz.data.numerals import holds_numbers, is_numeral

_ADVICE = {" ": " Put names with spaces in quotes.", ",": " Put cells with commas in quotes."}


@dataclass(frozen=True, eq=False)
class Column:
    title: str  # unique: the heading, or else the position from 1
    heading: str  # as in the file
    cells: Sequence[str] | Floats
    is_index: bool = False  # an unnamed first column, such as pandas and R write

    @cached_property
    def is_numeric(self) -> bool:
        return isinstance(self.cells, np.ndarray) or holds_numbers(self.cells)

    @property
    def texts(self) -> Sequence[str]:
        return [f"{value:.15g}" for value in self.cells] if isinstance(self.cells, np.ndarray) else self.cells


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: list[Column]
    row_numbers: Sequence[int]
    delimiter: str
    notes: list[str]


def sheet_of(grid: Grid | Array, has_header: bool | None = None) -> Sheet:
    if isinstance(grid, np.ndarray):
        columns = [Column(str(position), "", values) for position, values in enumerate(grid.T, 1)]
        return Sheet(columns, range(1, len(grid) + 1), "", [])
    check_size(columns=max((len(row.cells) for row in grid.rows if row.cells[:1] != ["#"]), default=0))
    header, body, notes = _header_and_body(grid, has_header)
    if not body:
        raise InputError("The table has a header, but no rows of points." if header else "The file holds no points.")
    headings = _headings(header, body, grid.delimiter)
    check_size(len(body), cells=len(body) * len(headings))
    cells = list(zip_longest(*(row.cells for row in body), fillvalue=""))
    cells += [("",) * len(body)] * (len(headings) - len(cells))
    filled = [position for position, column in enumerate(cells) if headings[position] or any(column)]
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
    if empty := [column.title for column in columns if not any(column.cells)]:
        notes.append(
            f"Column {quoted(empty[0])} is empty." if len(empty) == 1 else f"{len(empty):,} columns are empty."
        )
    return Sheet(columns, [row.number for row in body], grid.delimiter, grid.notes + notes)


def _header_and_body(grid: Grid, has_header: bool | None) -> tuple[Row | None, list[Row], list[str]]:
    if grid.has_header is not None and grid.rows:
        named = grid.has_header or has_header
        return (grid.rows[0], grid.rows[1:], []) if named else (None, grid.rows, [])
    rows, comments = split_comments(grid)
    if not rows:
        return None, [], []
    rows, footer = split_footer(rows, grid.delimiter)
    titles, header, body = split_header(rows, has_header, grid.delimiter)
    if not header and has_header is None and (above := [row for row in comments if row.number < body[0].number]):
        candidate = uncommented(above[-1], grid.delimiter)
        if len(candidate.cells) == usual_width(body) and not any(map(is_numeral, candidate.cells)):
            header, comments = candidate, [row for row in comments if row is not above[-1]]
    notes = left_out(titles, "title") + left_out(comments, "comment") + left_out(footer, "note")
    if body and (gaps := _gaps(body, comments)):
        notes.append(f"Row {gaps[0]} is empty." if len(gaps) == 1 else f"{len(gaps):,} rows are empty.")
    return header, body, notes


def _gaps(body: list[Row], comments: list[Row]) -> list[int]:
    """The empty rows among the points. One may be a point whose coordinates are all missing."""
    span = range(body[0].number, body[-1].number + 1)
    if len(span) == len(body) or any("\n" in cell for row in body for cell in row.cells):
        return []
    return sorted(set(span) - {row.number for row in (*body, *comments)})


def _headings(header: Row | None, body: list[Row], delimiter: str) -> list[str]:
    """One per column. Rows that are too wide, or too narrow to tell which cell is missing, are refused."""
    headings = header.cells if header else [""] * (usual_width(body) or len(body[0].cells))
    if header and usual_width(body) == len(headings) + 1 and _has_row_names(headings, body, delimiter):
        headings = ["", *headings]
    if _has_remarks(len(headings), body, delimiter):
        headings = headings + [""] * (max(len(row.cells) for row in body) - len(headings))
    for row in body:
        if len(row.cells) > len(headings) or (delimiter == " " and len(row.cells) < len(headings)):
            raise InputError(
                f"Row {row.number} has {len(row.cells):,} cell{'s' * (len(row.cells) > 1)}, but "
                f"{'the header has' if header else 'other rows have'} {len(headings):,}."
                + _ADVICE.get(delimiter, "") * (len(row.cells) > len(headings))
                + " If that header is a title, leave an empty row below it." * (bool(header) and len(headings) == 1)
            )
    return headings


def _has_remarks(width: int, body: list[Row], delimiter: str) -> bool:
    """Whether some rows go on with words. A row that a stray delimiter has shifted would end in a number."""
    beyond = [cell for row in body if len(row.cells) > width for cell in row.cells[width:]]
    if not beyond or not width or delimiter == " " or any(map(is_numeral, beyond)):
        return False
    return not delimiter or holds_numbers(cells_at(body, width - 1))


def _has_row_names(headings: list[str], body: list[Row], delimiter: str) -> bool:
    """R's `write.table` gives its first column no heading. With commas, a decimal comma looks much the same."""
    names = cells_at(body, 0)
    if not any(headings[:1]) or len(set(names)) < len(names) or is_never_coordinate(headings[0]):
        return False
    if not holds_numbers(names):
        return True
    return counts_rows(names) and len(headings) > 1 and len(body) > 2 if delimiter == "," else are_whole(names)
