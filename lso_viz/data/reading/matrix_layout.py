"""Where in a file a matrix's entries and labels are, and which places of the square the entries fill."""

import math
from dataclasses import dataclass

import numpy as np

from lso_viz.core.inputs import Flags, Floats, InputError
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.grid import Grid, Row, Rows
from lso_viz.data.reading.header import counts_rows
from lso_viz.data.reading.headings import is_never_coordinate
from lso_viz.data.reading.labels import as_label, as_labels
from lso_viz.data.reading.margins import has_numeral, left_out, split_comments, split_footer, uncommented
from lso_viz.data.reading.numerals import holds_numbers, is_numeral, is_word, numbers


@dataclass(frozen=True)
class Entries:
    """A matrix's cells, without its labels."""

    rows: Rows
    down: list[str] | None
    across: list[str] | None
    notes: list[str]

    @property
    def widths(self) -> list[int]:
        return list(map(int, self.rows.widths))


def entries_of(grid: Grid) -> Entries:
    if _is_framed(grid.rows):
        labels = as_labels(grid.rows[1:].column(0))
        return Entries(grid.rows[1:].after(1), labels, labels, [])
    rows, comments = split_comments(grid)
    rows, footer = split_footer(rows, grid.delimiter)
    last = rows[-1] if rows else Row(0, [])
    start = next((position for position, row in enumerate(rows) if _starts_matrix(row, last)), None)
    if start is None:
        raise InputError("The file holds no distances.")
    above, body = list(rows[:start]), rows[start:]
    labeled = not holds_numbers(body[body.widths > 0].column(0))
    header = None
    # Below a full row of names with an empty corner, numbers are entries even where they could pass for names.
    is_named = bool(above) and not any(above[-1].cells[:1]) and len(above[-1].cells) >= body.widths[0]
    if (not is_named and _is_numbered_header(body, labeled)) or (grid.has_header and not above):
        header, body = body[0], body[1:]
    elif above and labeled and len(above[-1].cells) == 1 and body.widths[0] == 2 and not _ends_in_zeros(body):
        above, body = above[:-1], rows[start - 1 :]  # a lower triangle's first row: a label, and no distances
    if not header and above and len(above[-1].cells) >= max(len(body) - 1, 2):
        header = above.pop()
    elif not header and comments and len(uncommented(comments[-1], grid.delimiter).cells) == len(body) > 1:
        header = uncommented(comments.pop(), grid.delimiter) if comments[-1].number < body.numbers[0] else None
    if not body:
        raise InputError("The file holds no distances.")
    if header and (body.widths == len(body) + 1).all():
        labeled = True
    down = as_labels(body.column(0)) if labeled else None
    across = [as_label(cell) for cell in header.cells] if header else None
    if across and (len(across) > len(body) if labeled else not across[0]):
        across = across[1:]
    notes = left_out(above, "title") + left_out(comments, "comment") + left_out(footer, "note")
    return Entries(body.after(labeled), down, across, notes)


def _is_framed(rows: Rows) -> bool:
    """Whether the same labels run down and across from a named corner. Then they may look like anything."""
    if len(rows) < 2 or (rows.widths != len(rows)).any():
        return False
    names = rows[0].cells
    return is_never_coordinate(names[0]) and names == list(rows.column(0))


def _starts_matrix(row: Row, last: Row) -> bool:
    """Not a title, a header of words, or the count with which a PHYLIP file starts."""
    is_count = len(row.cells) == 1 and len(last.cells) > 1 and is_word(last.cells[0])
    words = sum(map(is_word, row.cells[1:]))
    is_entries = not words or is_numeral(row.cells[0]) or (len(row.cells) == len(last.cells) > 2 * words)
    return has_numeral(row) and is_entries and not is_count


def _is_numbered_header(body: Rows, labeled: bool) -> bool:
    """Whether the first row with numbers names the columns, as pandas' and R's do by default."""
    first, widths, count = body[0].cells, set(body.widths[1:].tolist()), len(body) - 1
    if widths == {count + 1}:
        has_corner = len(first) == count + 1 and (labeled or not first[0] or is_never_coordinate(first[0]))
        return has_corner or len(first) == count > 1
    return widths == {count} and len(first) == count > 1 and counts_rows(first)


def _starts_with_zeros(rows: Rows) -> bool:
    return not rough_values(rows.column(0)).any()


def _ends_in_zeros(rows: Rows) -> bool:
    return not rough_values(rows.column(rows.widths - 1)[rows.widths > 0]).any()


def rough_values(cells: Cells) -> Floats:
    """With either decimal mark, which is enough to tell a matrix's shape."""
    if not cells.hold(","):
        return numbers(cells)
    values = numbers(cells, ",")
    values[np.isnan(values)] = numbers(cells[np.isnan(values)])
    return values


def is_upper_half(entries: Entries) -> bool:
    """Whether the entries are a square that is written with its lower triangle left empty."""
    count = len(entries.rows)
    is_square = count > 1 and entries.widths == [count] * count
    return is_square and np.array_equal(entries.rows.flat().filled, np.tri(count, dtype=bool).T.ravel())


def filled_places(entries: Entries) -> Flags:
    """Which places of the square matrix the cells fill, row by row."""
    widths, count = entries.widths, len(entries.rows)
    if widths == [count] * count and (count > 1 or _starts_with_zeros(entries.rows)):
        return np.ones((count, count), dtype=bool)
    rising = list(range(1, count + 1))
    if widths == [width - 1 for width in rising]:
        return np.tri(count, k=-1, dtype=bool)
    if widths in (rising, rising[::-1]):
        lower = widths == rising
        names = entries.across or entries.down
        diagonal = len(names) == count if names else (_ends_in_zeros if lower else _starts_with_zeros)(entries.rows)
        triangle = np.tri(count + (not diagonal), k=diagonal - 1, dtype=bool)
        return triangle if lower else triangle.T
    size = (1 + math.isqrt(1 + 8 * sum(widths))) // 2
    if (count == 1 or set(widths) == {1}) and math.comb(size, 2) == sum(widths) and not entries.down:
        return np.tri(size, k=-1, dtype=bool)  # Ripser takes its triangle with any line breaks.
    raise InputError(f"{_misfit(entries)} Distances come as a square matrix, or as one triangle of it.")


def _misfit(entries: Entries) -> str:
    widths, count = entries.widths, len(entries.rows)
    if len(set(widths)) == 1:
        return f"The table has {count:,} × {widths[0]:,} entries."
    shapes = [[count] * count, list(range(1, count + 1)), list(range(count, 0, -1)), list(range(count))]
    shape = max(shapes, key=lambda shape: sum(map(int.__eq__, shape, widths)))
    row = next(row for row in range(count) if widths[row] != shape[row])
    return f"Row {entries.rows.numbers[row]} should have {shape[row]:,} entries, but has {widths[row]:,}."
