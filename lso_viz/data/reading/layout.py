"""Where in a file the table is: the comments, titles and notes that stand around it, and the header of its points."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np

from lso_viz.data.limits import check_size
from lso_viz.data.questions import OpenQuestion
from lso_viz.data.reading.cells import (
    are_whole,
    counts_rows,
    has_numeral,
    holds_numbers,
    is_missing,
    is_numeral,
    is_word,
)
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.headings import NAMES, is_never_coordinate, named_axes, plain

# A table's shape is judged by its first rows.
SAMPLE_ROWS, MOST_TITLES, MOST_NOTES = 200, 50, 10
_SIGNED_NOTE = re.compile(r"(source|note)s?\b.*:", re.IGNORECASE)


def with_numerals(grid: Grid) -> Grid:
    """Those of the first rows that hold a number."""
    top = grid[:SAMPLE_ROWS]
    return top[np.array(list(map(has_numeral, top.rows)), bool)]


def usual_width(grid: Grid) -> int:
    """The most common number of cells among the rows with numbers; in a tie, the larger."""
    return _commonest_width(with_numerals(grid))


def _commonest_width(grid: Grid) -> int:
    widths = Counter[int](grid.widths.tolist())
    return max(widths, key=lambda width: (widths[width], width), default=0)


def split_comments(grid: Grid) -> tuple[Grid, Grid]:
    """The other rows, and the comments. A row like "#12,3,4" is a point with a label, and stays."""
    if grid.header is not None or "#" not in "".join(grid.column(0)):
        return grid, grid[:0]
    marked = np.array([cell.startswith("#") and not is_missing(cell) for cell in grid.column(0)])
    unmarked, spaced = grid[~marked], grid.delimiter == " "
    width = usual_width(unmarked)
    labeled = not holds_numbers(with_numerals(unmarked).column(0)) or plain(unmarked.row(0)[0]) in NAMES

    def is_comment(cells: list[str]) -> bool:
        has_values = any(cell and not is_word(cell) for cell in cells[1:])
        if (cells[0] == "#" and spaced) or not has_values or len(cells) < width - 1:
            return True
        return not labeled and (spaced or cells[0].startswith("# ") or len(cells) != width)

    marked[marked] = list(map(is_comment, grid[marked].rows))
    return grid[~marked], grid[marked]


def commented_header(comments: Grid, body: Grid) -> tuple[list[str], Grid]:
    """The last comment above the body as a header, which is how `numpy.savetxt` writes one, and the other comments."""
    above = comments[comments.numbers < body.numbers[0]]
    if not above:
        return [], comments
    first, *others = above.row(-1)
    first = first.lstrip("# ")
    header = [first, *others] if first or comments.delimiter != " " else others
    return header, comments[comments.numbers != above.numbers[-1]]


def split_footer(grid: Grid) -> tuple[Grid, Grid]:
    """The table, and the lines of prose below it: after an empty row, or starting like "Source:"."""
    start = len(grid)
    for at in reversed(range(1, len(grid))[-MOST_NOTES:]):
        cells = grid.row(at)
        line = " ".join(cells)
        if _SIGNED_NOTE.match(line) and (len(cells) == 1 or grid.delimiter == " " or not has_numeral(cells)):
            start = at
        elif len(cells) > 1 or not is_word(line) or line.count(" ") < 2:
            break
        elif _is_set_apart(grid, at - 1):
            start = at
    return grid[:start], grid[start:]


def left_out(**rows_by_kind: Grid) -> list[str]:
    """The notes that say which rows were not read as data."""
    return [
        f"Row {rows.numbers[0]} was left out as a {kind}."
        if len(rows) == 1
        else f"{len(rows):,} rows were left out as {kind}s, from row {rows.numbers[0]} on."
        for kind, rows in rows_by_kind.items()
        if rows
    ]


def rows_of_points(grid: Grid, has_header: bool | None) -> Grid:
    """The points alone, with their header. A row that may be a faulty point counts as a point."""
    if grid.header is not None:
        return grid.with_first_row_as_header() if has_header and grid and not grid.header else grid
    rows, comments = split_comments(grid)
    if not rows:
        return rows
    check_size(columns=rows[:SAMPLE_ROWS].widths.max())
    rows, footer = split_footer(rows)
    start = None if has_header is False else _worded_header(rows[:SAMPLE_ROWS])
    is_worded = start is not None
    start = _count_titles(rows[:SAMPLE_ROWS]) if start is None else start
    body = rows[start:]
    if is_worded or has_header or (has_header is None and _has_numbered_header(body)):
        body = body.with_first_row_as_header()
    elif has_header is None:
        header, others = commented_header(comments, body)
        if len(header) == usual_width(body) and not has_numeral(header):
            body, comments = replace(body, header=header), others
    return body.with_notes(*left_out(title=rows[:start], comment=comments, note=footer), *_on_gaps(body, comments))


def _on_gaps(body: Grid, comments: Grid) -> list[str]:
    """An empty row among the points may be a point whose coordinates are all missing, so a note names it."""
    if (np.diff(body.numbers) == 1).all() or body.spans_lines:
        return []
    gaps = np.setdiff1d(np.arange(body.numbers[0], body.numbers[-1]), np.append(body.numbers, comments.numbers))
    return [f"{len(gaps):,} rows are empty."] if len(gaps) > 1 else [f"Row {gap} is empty." for gap in gaps]


def _worded_header(top: Grid) -> int | None:
    """The first row that names the coordinates, or else a row of words as wide as the points below it."""
    points, found = with_numerals(top), None
    width = _commonest_width(points)
    # Titles may hold numbers too, so the later rows say which columns are numeric.
    later_width = _commonest_width(points[points.numbers >= top.numbers[len(top) // 2]]) or width
    last_points = points[points.widths >= later_width][-20:]
    numeric = [position for position in range(later_width) if holds_numbers(last_points.column(position))]
    for at, cells in enumerate(top.rows[: MOST_TITLES + 1]):
        over_numbers = [cells[position] if position < len(cells) else "" for position in numeric]
        words = sum(map(is_word, over_numbers))
        # Titles and "Exported, 2024" start with a word, and lack numbers where points have them.
        could_be_point = is_numeral(cells[0]) or (numeric and all(map(is_numeral, over_numbers)))
        if could_be_point and not (named_axes(cells) and words > 1):
            break
        if top.delimiter == " " and len(cells) > width > 0:
            continue  # a sentence
        if named_axes(cells):
            return at
        # R leaves the column of row names without a heading, so its header is one cell short.
        is_short = len(cells) == max(numeric, default=0) > 1
        is_wide = len(cells) > max(numeric, default=0)
        # One word above "1,5" may head one column with decimal commas, so it is not passed over as a title.
        if numeric == [0, 1] and len(cells) == 1 and " " not in cells[0] and top.delimiter == ",":
            is_wide = are_whole(top[at + 1 :].column(1)) and not _is_set_apart(top, at)
        fits = is_short or (is_wide and (words or not numeric))
        is_better = found is None or _is_set_apart(top, found) or top.widths[found] != len(cells) == width
        if fits and is_better and any(map(is_word, cells)) and not has_numeral(cells):
            found = at
    return found


def _is_set_apart(grid: Grid, at: int) -> bool:
    """Whether an empty row follows this one."""
    return at + 1 < len(grid) and bool(grid.numbers[at + 1] > grid.numbers[at] + 1)


def _count_titles(top: Grid) -> int:
    """How many titles stand above a table without a header of words."""
    width, labeled = usual_width(top), not holds_numbers(with_numerals(top).column(0))
    for at, cells in enumerate(top.rows[:MOST_TITLES]):
        line = " ".join(cells)
        is_prose = len(cells) == 1 < width or (top.delimiter == " " and len(cells) != width and not has_numeral(cells))
        # A lone word above labeled points may be a point without its coordinates.
        if not (is_prose and is_word(line) and (_is_set_apart(top, at) or not labeled or line.count(" ") > 1)):
            return at
    return 0


def _has_numbered_header(grid: Grid) -> bool:
    """Whether a first row with numbers holds names, as pandas' 0, 1, 2 does. Where it could be either, this asks."""
    first, body = grid.row(0), grid[1 : SAMPLE_ROWS + 1]
    has_corner = first[0] == ""
    numbered = [at for at in range(has_corner, len(first)) if not is_word(first[at]) and holds_numbers(body.column(at))]
    names = [first[at] for at in numbered]
    has_keyword = bool(body) and any(map(is_never_coordinate, first))
    is_doubtful = has_keyword or _are_years(names)
    if names[:1] == ["0"] and counts_rows(names):
        index, several = body.column(0), len(names) > 1
        below = [cell for at in numbered for cell in body.column(at) if not is_missing(cell)]
        decimals = bool(below) and not any(cell.lstrip("-").isdecimal() for cell in below)
        has_index = counts_rows(index) or not holds_numbers(index) or (are_whole(index) and (decimals or several))
        # Whatever wrote the long decimals below would not have written a point as 0,1.
        are_long = decimals and median(map(len, below)) > 9
        if has_keyword or (has_corner and has_index) or (decimals and len(names) > 2) or (are_long and several):
            return True
        is_doubtful = are_long or (several and (decimals or len(names) == len(first)))
    if is_doubtful:
        raise OpenQuestion(
            f"Row {grid.numbers[0]} could be a point or the names of the columns. Which is it?", "header"
        )
    return False


def _are_years(cells: Sequence[str]) -> bool:
    years = [int(cell) for cell in cells if len(cell) == 4 and cell.isdecimal() and "1900" <= cell <= "2100"]
    return len(years) == len(cells) > 2 and {later - year for year, later in pairwise(years)} in ({1}, {5}, {10})
