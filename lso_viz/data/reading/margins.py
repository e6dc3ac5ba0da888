"""What stands around a table: comments, titles and notes. Whatever is left out is said in a note."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lso_viz.data.reading.grid import Grid, Row, Rows
from lso_viz.data.reading.headings import NAMES, plain
from lso_viz.data.reading.numerals import holds_numbers, is_missing, is_numeral, is_word

_SIGNED_NOTE = re.compile(r"(source|note)s?\b.*:", re.IGNORECASE)


def usual_width(rows: Sequence[Row]) -> int:
    """The most common number of cells among the rows with numbers; in a tie, the larger."""
    widths = Counter(len(row.cells) for row in rows[:200] if has_numeral(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def has_numeral(row: Row) -> bool:
    return any(map(is_numeral, row.cells))


def split_comments(grid: Grid) -> tuple[Rows, list[Row]]:
    """The rows of the table, and the comments. A row like "#12,3,4" is a point with a label, and stays."""
    marked = [row for row in grid.rows[grid.rows.column(0).starting_with("#")] if not is_missing(row.cells[0])]
    if not marked or grid.has_header is not None:
        return grid.rows, []
    unmarked = list(_without(grid.rows, marked)[:200])
    width = usual_width(unmarked)
    labeled = not holds_numbers([row.cells[0] for row in unmarked if has_numeral(row)])
    labeled = labeled or plain(unmarked[0].cells[0]) in NAMES

    def is_comment(row: Row) -> bool:
        if row.cells[0] == "#" and grid.delimiter == " ":
            return True
        if not any(is_numeral(cell) or (cell and is_missing(cell)) for cell in row.cells[1:]):
            return True
        if len(row.cells) < width - 1:
            return True
        return not labeled and (grid.delimiter == " " or row.cells[0].startswith("# ") or len(row.cells) != width)

    comments = [row for row in marked if is_comment(row)]
    return _without(grid.rows, comments), comments


def _without(rows: Rows, others: list[Row]) -> Rows:
    return rows[~np.isin(rows.numbers, [row.number for row in others])]


def uncommented(comment: Row, delimiter: str) -> Row:
    """A comment as a header, which is how `numpy.savetxt` writes one."""
    first, *others = comment.cells
    first = first.lstrip("# ")
    return Row(comment.number, others if not first and delimiter == " " else [first, *others])


def split_footer(rows: Rows, delimiter: str) -> tuple[Rows, Sequence[Row]]:
    """The table, and the lines of prose below it: after an empty row, or starting like "Source:"."""
    start = None
    for position in range(len(rows) - 1, max(len(rows) - 11, 0), -1):
        row = rows[position]
        line = " ".join(row.cells)
        if _SIGNED_NOTE.match(line) and (len(row.cells) == 1 or delimiter == " " or not has_numeral(row)):
            start = position
        elif len(row.cells) > 1 or not is_word(line) or line.count(" ") < 2:
            break
        elif row.number > rows.numbers[position - 1] + 1:
            start = position
    return (rows, []) if start is None else (rows[:start], rows[start:])


def left_out(rows: Sequence[Row], what: str) -> list[str]:
    """The note that says which rows were not read as data."""
    if len(rows) < 2:
        return [f"Row {row.number} was left out as a {what}." for row in rows]
    return [f"{len(rows):,} rows were left out as {what}s, from row {rows[0].number} on."]
