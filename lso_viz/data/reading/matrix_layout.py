"""Where in a grid a matrix's labels and entries are."""

from dataclasses import replace
from itertools import islice

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.data.reading.cells import (
    as_labels,
    counts_rows,
    has_commas,
    has_numeral,
    holds_numbers,
    is_missing,
    is_numeral,
    is_word,
    numbers,
)
from lso_viz.data.reading.grid import Cells, Grid
from lso_viz.data.reading.headings import is_never_coordinate
from lso_viz.data.reading.layout import commented_header, left_out, split_comments, split_footer

# R heads a vector with x, and may number its rows. Its `dist` is the upper triangle.
_R_VECTORS = (["x"], ["", "x"])


def split_labels(grid: Grid) -> tuple[Grid, list[str], list[str]]:
    """The entries, the labels across and the labels down. Either list may be empty."""
    if grid.is_array:
        return grid, [], []
    body = grid if grid.header else _rows_of_matrix(grid)
    if not body:
        raise InputError("The file holds no distances.")
    header, firsts = list(body.header or ()), body.column(0)
    if header in _R_VECTORS:
        is_numbered = len(header) > 1 or ((body.widths == 2).all() and counts_rows(firsts))
        return body.without_first_column() if is_numbered else body, ["x"], []
    # The last row is a cell short if its diagonal is blank.
    has_extra_column = (body.widths[: -1 if len(body) > 1 else None] == len(body) + 1).all()
    repeats_header = header[1:] == firsts and (len(body) > 2 or is_never_coordinate(header[0]))
    labeled = not holds_numbers(firsts) or repeats_header or (header and has_extra_column)
    has_corner = len(header) > len(body) if labeled else header[:1] == [""]
    across, down = as_labels(header[1:] if has_corner else header), as_labels(firsts) if labeled else []
    body = body.without_first_column() if labeled else body
    if len(down) > 1 and across != down and across[1:] == down[:-1] and body.widths[0] == 1:
        # R prints a triangle without its first row and its last column.
        return replace(body, numbers=np.append(0, body.numbers)).with_rows([[], *body.rows]), [], [across[0], *down]
    return _with_diagonal(body), across, down


def _rows_of_matrix(grid: Grid) -> Grid:
    """Without what stands around them, and with their header."""
    # Labels that run down and across from a named corner may look like anything.
    if len(grid) > 1 and grid.row(0) == grid.column(0) and is_never_coordinate(grid.row(0)[0]):
        return grid.with_first_row_as_header()
    rows, comments = split_comments(grid)
    rows, footer = split_footer(rows)
    start = next((at for at in range(len(rows)) if _starts_matrix(rows.row(at), rows.row(-1))), None)
    if start is None:
        return rows[:0]
    above, body = rows.row(start - 1) if start else [], rows[start:]
    labeled = not holds_numbers(body.sample.column(0))
    # Below a full row of names with an empty corner, numbers are entries even where they could pass for names.
    is_named = above[:1] == [""] and len(above) >= body.widths[0]
    is_numbered = not is_named and _has_numbered_header(body, labeled)
    if not is_numbered and labeled and len(above) == 1 and body.widths[0] == 2 and not are_zeros(body, -1):
        start -= 1  # A lower triangle's first row has a label, and no distances.
        above, body = rows.row(start - 1) if start else [], rows[start:]
    if is_numbered:
        body = body.with_first_row_as_header()
    elif above in _R_VECTORS or len(above) >= max(len(body) - 1, 2):
        start, body = start - 1, replace(body, header=above)
    else:
        header, others = commented_header(comments, body)
        if len(header) == len(body) > 1:
            body, comments = replace(body, header=header), others
    return body.with_notes(*left_out(title=rows[:start], comment=comments, note=footer))


def _starts_matrix(cells: list[str], last: list[str]) -> bool:
    """Not a title, a header of words, or the count with which a PHYLIP file starts."""
    is_count = len(cells) == 1 and len(last) > 1 and is_word(last[0])
    words = sum(map(is_word, cells[1:]))
    is_entries = not words or is_numeral(cells[0]) or (len(cells) == len(last) > 2 * words)
    is_dash = len(cells) < 3 and cells[-1:] in (["-"], ["–"], ["—"])
    return (is_dash or has_numeral(cells)) and is_entries and not is_count


def _has_numbered_header(rows: Grid, labeled: bool) -> bool:
    """Whether the first row with numbers names the columns, as pandas' and R's do by default."""
    (corner, *names), body = rows.row(0), rows[1:]
    count, widths = len(body), set(body.widths.tolist())
    if not corner and count > 2 and names == body.column(0) and counts_rows(names):
        return True
    if widths == {count + 1} and len(names) == count:
        return labeled or not corner or is_never_coordinate(corner)
    return len(names) + 1 == count > 1 and (widths == {count + 1} or (widths == {count} and counts_rows(rows.row(0))))


def _with_diagonal(entries: Grid) -> Grid:
    """With zeros where a square's or a lower triangle's whole diagonal is blank or dashed."""
    count = len(entries)
    blanks = (at < entries.widths[at] and is_missing(entries.row(at)[at]) for at in range(count))
    # A blank at the end of the last row has been trimmed.
    if count < 2 or not all(islice(blanks, count - 1)) or not (next(blanks) or entries.widths[-1] in (0, count - 1)):
        return entries
    padded = [cells or [""] * count for cells in entries.rows]
    return entries.with_rows([*cells[:at], "0", *cells[at + 1 :]] for at, cells in enumerate(padded))


def rough_values(cells: Cells) -> Floats:
    """With either decimal mark, which is enough to tell a matrix's shape."""
    values = numbers(cells)
    return np.where(np.isnan(commas := numbers(cells, ",")), values, commas) if has_commas(cells) else values


def at_end(entries: Grid, end: int) -> Floats:
    """The first value of each row that has any, or with -1 the last."""
    filled = entries[entries.widths > 0]
    return rough_values(filled.cells[filled.starts + end % filled.widths])


def are_zeros(entries: Grid, end: int) -> bool:
    return not (np.abs(at_end(entries, end)) > 1e-15).any()
