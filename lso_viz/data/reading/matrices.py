"""A grid as a table of distances: where its labels and entries are, and which places of the square they fill."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from lso_viz.core.inputs import Flags, Floats, InputError
from lso_viz.data.distance_matrix import as_distance_matrix
from lso_viz.data.questions import Answers, OpenQuestion, read_as
from lso_viz.data.reading.cells import (
    as_labels,
    checked_values,
    counts_rows,
    has_commas,
    has_numeral,
    holds_numbers,
    is_missing,
    is_numeral,
    is_word,
    numbers,
    quoted,
)
from lso_viz.data.reading.grid import Cells, Grid
from lso_viz.data.reading.headings import is_never_coordinate, named_axes
from lso_viz.data.reading.layout import commented_header, left_out, split_comments, split_footer
from lso_viz.data.reading.points import refuse_named_totals
from lso_viz.data.tables import DistanceTable, PointTable

# Distances that were computed in single precision are off by up to this share of the largest.
_ROUNDING = 1e-6
_TRIANGLE_NAMES = {"lower": r"lower|ripser", "upper": r"upper|pdist|condensed|scipy"}
# R heads a vector with x, and may number its rows. Its `dist` is the upper triangle.
_R_VECTORS = (["x"], ["", "x"])
_SIMILARITIES = "The matrix is symmetric with 1 on its diagonal, so it looks like similarities. What does it hold?"


def holds_distances(grid: Grid, file_name: str) -> bool:
    """Whether a table is distances rather than points. If it could be either, or looks like similarities, this asks."""
    if triangle_named(file_name) and (grid.widths == 1).all():
        return True
    try:
        entries, across, down = _split_labels(grid)
    except InputError:
        return False
    if named_axes(across) and across != down:
        return False
    is_unnamed = not (down or grid.header) and (across == ["x"] or len(entries) == len(grid))
    if is_unnamed and len(entries) > 3 and is_list(entries) and (_rough_values(entries[:200].cells_at(0)) >= 0).all():
        prompt = f"These {len(entries):,} numbers could be points on a line, or a list of distances. Which are they?"
        raise OpenQuestion(prompt, "read_as", read_as("points", "distances"))
    if (entries.widths != len(entries)).any():
        steps = entries.widths[entries.widths > 0].tolist()
        is_triangle = len(steps) > 1 and list(range(1, len(steps) + 1)) in (steps, steps[::-1])
        # One point alone, with so many coordinates, is no data for any lesson.
        return is_triangle or (len(entries) == 1 and is_list(entries) and not (down or across))
    if (kind := _kind_of_square(_rough_values(entries.all_cells()).reshape(len(entries), -1))) == "similarities":
        raise OpenQuestion(_SIMILARITIES, "read_as", read_as("similarities", "points"))
    return kind == "distances" or (set(across) == set(down) and not counts_rows(across))


def distances_in(grid: Grid, answers: Answers, file_name: str) -> DistanceTable:
    entries, across, down = _split_labels(grid)
    refuse_named_totals(entries.numbers[-1], down[-1:])
    labels, notes = None, list[str]()
    if is_list(entries) and not down:
        is_from_r = across == ["x"] and grid.header is None
        triangle = answers.triangle or triangle_named(file_name) or ("upper" if is_from_r else None)
        matrix, notes = _from_list(_values(entries, answers, bool(down)), triangle)
    else:
        matrix, labels = _labeled(_from_rows(entries, answers, across, down), across, down)
    return _checked_table(matrix, labels, [*entries.notes, *notes], answers)


def distances_among_columns(points: PointTable, notes: Sequence[str]) -> DistanceTable | None:
    """The columns that are named after the rows, if they hold distances. Other columns may stand anywhere."""
    names, titles = points.labels or [], points.columns or []
    if 2 < len(names) <= len(titles) and len(set(names) & set(titles)) == len(names):
        with suppress(InputError):
            notes = [*notes, "Only the columns that are named after the rows were read."]
            return _checked_table(points.coords[:, list(map(titles.index, names))], names, notes, Answers())
    return None


def _checked_table(matrix: Floats, labels: list[str] | None, notes: list[str], answers: Answers) -> DistanceTable:
    if answers.read_as == "similarities":
        matrix, notes = 1 - matrix, [*notes, "Each distance is 1 minus the file's similarity."]
    elif answers.read_as is None and _kind_of_square(matrix) == "similarities":
        raise OpenQuestion(_SIMILARITIES, "read_as", read_as("similarities"))
    noise = _ROUNDING * matrix.max()
    matrix = np.where(np.tri(len(matrix), dtype=bool) & (np.abs(matrix - matrix.T) <= noise), matrix.T, matrix)
    matrix[(np.abs(matrix) <= noise) & ((matrix < 0) | np.eye(len(matrix), dtype=bool))] = 0
    checked = as_distance_matrix(matrix, labels or [str(row + 1) for row in range(len(matrix))])
    return DistanceTable(checked, labels, " ".join(notes))


def _split_labels(grid: Grid) -> tuple[Grid, list[str], list[str]]:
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
    if not is_numbered and labeled and len(above) == 1 and body.widths[0] == 2 and not _are_zeros(body, -1):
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


def _values(entries: Grid, answers: Answers, labeled: bool) -> Floats:
    """The entries, row after row."""

    def place(position: int, _: int) -> str:
        row = np.searchsorted(entries.widths.cumsum(), position, "right")
        return f"Row {entries.numbers[row]}, column {position - entries.widths[:row].sum() + (2 if labeled else 1)}"

    return checked_values([entries.all_cells()], place, answers.decimal, entries.delimiter).ravel()


def _from_rows(entries: Grid, answers: Answers, across: list[str], down: list[str]) -> Floats:
    given = filled = _filled_places(entries, len(across or down))
    blanks = (not any(cells[:at]) and all(cells[at:]) for at, cells in enumerate(map(entries.row, range(len(entries)))))
    if len(filled) > 1 and filled.all() and all(blanks):
        # An upper triangle, written as a square whose other half is empty.
        given, entries = np.triu(filled), entries.with_rows([cell or "0" for cell in cells] for cells in entries.rows)
    matrix = np.zeros(filled.shape)
    matrix[filled] = _values(entries, answers, bool(down))
    return np.where(given, matrix, matrix.T)


def _filled_places(entries: Grid, label_count: int) -> Flags:
    """Which places of the square matrix the cells fill, row by row."""
    widths, count = entries.widths.tolist(), len(entries)
    rising = list(range(1, count + 1))
    shapes = square, lower, upper, below_diagonal = [count] * count, rising, rising[::-1], list(range(count))
    if widths == square and (count > 1 or _are_zeros(entries, 0)):
        return np.ones((count, count), dtype=bool)
    if widths == below_diagonal:
        return np.tri(count, k=-1, dtype=bool)
    if widths in (lower, upper):
        has_diagonal = label_count == count if label_count else _are_zeros(entries, -1 if widths == lower else 0)
        triangle = np.tri(count, dtype=bool) if has_diagonal else np.tri(count + 1, k=-1, dtype=bool)
        return triangle if widths == lower else triangle.T
    misfit = f"The table has {count:,} × {widths[0]:,} entries."
    if len(set(widths)) > 1:
        shape = min(shapes, key=lambda shape: np.count_nonzero(entries.widths != shape))
        row = np.argmax(entries.widths != shape)
        misfit = f"Row {entries.numbers[row]} should have {shape[row]:,} entries, but has {widths[row]:,}."
    raise InputError(f"{misfit} Distances come as a square matrix, or as one triangle of it.")


def _labeled(matrix: Floats, across: list[str], down: list[str]) -> tuple[Floats, list[str] | None]:
    """The matrix with its columns in the order of its rows, and its labels, of which words go before row numbers."""
    for names in filter(None, (down, across)):
        if len(names) != len(matrix):
            raise InputError(f"The matrix has {len(matrix):,} rows, but {len(names):,} labels.")
    if down and across and len(set(down)) == len(down):
        column_of = {name: column for column, name in enumerate(across)}
        moved = [name for row, name in enumerate(down) if column_of.get(name, row) != row]
        if set(down) == set(across):
            matrix = matrix[:, [column_of[name] for name in down]]
        elif moved and not (counts_rows(down) or counts_rows(across)):
            raise InputError(f"The rows and the columns have different labels: {quoted(moved[0])} has moved.")
    return matrix, min(filter(any, (down, across)), key=counts_rows, default=None)


def is_list(entries: Grid) -> bool:
    """Whether the entries are on one line or one a line, and as many as the pairs of three items or more."""
    count = int(entries.widths.sum())
    is_flat = len(entries) == 1 or bool((entries.widths == 1).all())
    return is_flat and count > 2 and math.isqrt(1 + 8 * count) ** 2 == 1 + 8 * count


def triangle_named(file_name: str) -> str | None:
    named = [side for side, words in _TRIANGLE_NAMES.items() if re.search(f"(?<![a-z])({words})", file_name.lower())]
    return named[0] if len(named) == 1 else None


def _from_list(values: Floats, triangle: str | None) -> tuple[Floats, list[str]]:
    size = (1 + math.isqrt(1 + 8 * len(values))) // 2
    lower, upper = np.zeros((2, size, size))
    lower[np.tril_indices(size, -1)] = upper[np.triu_indices(size, 1)] = values
    if np.array_equal(lower.T, upper):
        return lower + upper, []
    if triangle is None:
        raise OpenQuestion(f"The list holds the distances among {size:,} items. In which order?", "triangle")
    half = lower if triangle == "lower" else upper
    return half + half.T, [f"The list was read as the {triangle} triangle, row by row."]


def _rough_values(cells: Cells) -> Floats:
    """With either decimal mark, which is enough to tell a matrix's shape."""
    values = numbers(cells)
    return np.where(np.isnan(commas := numbers(cells, ",")), values, commas) if has_commas(cells) else values


def _are_zeros(entries: Grid, position: int) -> bool:
    filled = entries[entries.widths > 0]
    return not (np.abs(_rough_values(filled.cells[filled.starts + position % filled.widths])) > 1e-15).any()


def _kind_of_square(values: Floats) -> str:
    """Whether it looks like "distances", "similarities" or "points"."""
    noise = _ROUNDING * np.abs(values[np.isfinite(values)]).max(initial=0)
    zeros, mirrored = np.abs(values.diagonal()) <= noise, np.isclose(values, values.T, rtol=0, atol=noise)
    if len(values) > 1 and mirrored.all() and np.allclose(values.diagonal(), 1, rtol=0, atol=_ROUNDING):
        return "similarities"
    if len(values) > 3:
        return "distances" if zeros.all() or (mirrored.all() and zeros.mean() > 0.5) else "points"
    # So few points can have a zero diagonal by chance, but rarely along with a mirrored pair.
    return "distances" if zeros.all() and ((mirrored & (values > noise)) | np.isnan(values)).any() else "points"
