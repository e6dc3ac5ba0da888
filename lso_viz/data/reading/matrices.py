"""A grid as a table of distances: whether it is one, and which places of the square its entries fill."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lso_viz.core.inputs import Flags, Floats, InputError
from lso_viz.data.distance_matrix import as_distance_matrix
from lso_viz.data.questions import Answers, OpenQuestion, read_as
from lso_viz.data.reading.cells import checked_values, counts_rows, is_word, quoted
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.headings import named_axes, plain
from lso_viz.data.reading.matrix_layout import are_zeros, at_end, rough_values, split_labels
from lso_viz.data.reading.points import refuse_named_totals
from lso_viz.data.tables import DistanceTable, PointTable

# Distances that were computed in single precision are off by up to this share of the largest.
_ROUNDING = 1e-6
_TRIANGLE_NAMES = {"lower": r"lower|ripser", "upper": r"upper|pdist|condensed|scipy"}
_DISTANCE = re.compile(r"dist(ance)?([_ .]\w+)?")
_SIMILARITIES = "The matrix is symmetric with 1 or 100 on its diagonal, as similarities are. What does it hold?"


def holds_distances(grid: Grid, file_name: str) -> bool:
    """Whether a table is distances rather than points. If it could be either, or looks like similarities, this asks."""
    if triangle_named(file_name) and (grid.widths == 1).all():
        return True
    try:
        entries, across, down = split_labels(grid)
    except InputError:
        return False
    if named_axes(across) and across != down:
        return False
    is_unnamed = not (down or grid.header) and (across == ["x"] or len(entries) == len(grid))
    if is_unnamed and len(entries) > 3 and is_list(entries) and (rough_values(entries[:200].cells_at(0)) >= 0).all():
        prompt = f"These {len(entries):,} numbers could be points on a line, or a list of distances. Which are they?"
        raise OpenQuestion(prompt, "read_as", read_as("points", "distances"))
    if (entries.widths != len(entries)).any():
        steps = entries.widths[entries.widths > 0].tolist()
        is_triangle = len(steps) > 1 and list(range(1, len(steps) + 1)) in (steps, steps[::-1])
        # One point alone, with so many coordinates, is no data for any lesson.
        return is_triangle or (len(entries) == 1 and is_list(entries) and not (down or across))
    if (kind := _kind_of_square(rough_values(entries.all_cells()).reshape(len(entries), -1))) == "similarities":
        raise OpenQuestion(_SIMILARITIES, "read_as", read_as("similarities", "points"))
    return kind == "distances" or (set(across) == set(down) and not counts_rows(across))


def lists_pairs(grid: Grid) -> bool:
    """Whether the table is like from, to, distance, perhaps after an index."""
    body = grid if grid.header or not grid else grid.with_first_row_as_header()
    names = list(map(plain, body.header or ()))
    if names[:-3] not in ([], [""]) or len(names) < 3 or not _DISTANCE.fullmatch(names[-1]):
        return False
    first, second = (set(body.column(len(names) - back)) for back in (3, 2))
    are_items = bool(first & second) and all(cell.isdecimal() or is_word(cell) for cell in first)
    return are_items and names[0] != "name" and not named_axes(names)


def distances_in(grid: Grid, answers: Answers, file_name: str) -> DistanceTable:
    entries, across, down = split_labels(grid)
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
        whole = _whole_similarity(matrix.diagonal()) or 1
        matrix, notes = whole - matrix, [*notes, f"Each distance is {whole} minus the file's similarity."]
    elif answers.read_as is None and _kind_of_square(matrix) == "similarities":
        raise OpenQuestion(_SIMILARITIES, "read_as", read_as("similarities"))
    noise = _ROUNDING * matrix.max()
    matrix = np.where(np.tri(len(matrix), dtype=bool) & (np.abs(matrix - matrix.T) <= noise), matrix.T, matrix)
    matrix[(np.abs(matrix) <= noise) & ((matrix < 0) | np.eye(len(matrix), dtype=bool))] = 0
    checked = as_distance_matrix(matrix, labels or [str(row + 1) for row in range(len(matrix))])
    return DistanceTable(checked, labels, " ".join(notes))


def _values(entries: Grid, answers: Answers, labeled: bool) -> Floats:
    """The entries, row after row."""

    def place(position: int, _: int) -> str:
        row = np.searchsorted(entries.widths.cumsum(), position, "right")
        return f"Row {entries.numbers[row]}, column {position - entries.widths[:row].sum() + (2 if labeled else 1)}"

    return checked_values([entries.all_cells()], place, answers.decimal, entries.delimiter).ravel()


def _from_rows(entries: Grid, answers: Answers, across: list[str], down: list[str]) -> Floats:
    given = filled = _filled_places(entries, len(across or down), answers)
    blanks = (not any(cells[:at]) and all(cells[at:]) for at, cells in enumerate(map(entries.row, range(len(entries)))))
    if len(filled) > 1 and filled.all() and all(blanks):
        # An upper triangle, written as a square whose other half is empty.
        given, entries = np.triu(filled), entries.with_rows([cell or "0" for cell in cells] for cells in entries.rows)
    matrix = np.zeros(filled.shape)
    matrix[filled] = _values(entries, answers, bool(down))
    return np.where(given, matrix, matrix.T)


def _filled_places(entries: Grid, label_count: int, answers: Answers) -> Flags:
    """Which places of the square matrix the cells fill, row by row."""
    widths, count = entries.widths.tolist(), len(entries)
    rising = list(range(1, count + 1))
    shapes = square, lower, upper, below_diagonal = [count] * count, rising, rising[::-1], list(range(count))
    if widths == square and (count > 1 or are_zeros(entries, 0)):
        return np.ones((count, count), dtype=bool)
    if widths == below_diagonal:
        return np.tri(count, k=-1, dtype=bool)
    if widths in (lower, upper):
        end = -1 if widths == lower else 0
        has_diagonal = label_count == count if label_count else _has_diagonal(entries, end, answers)
        triangle = np.tri(count, dtype=bool) if has_diagonal else np.tri(count + 1, k=-1, dtype=bool)
        return triangle if widths == lower else triangle.T
    misfit = f"The table has {count:,} × {widths[0]:,} entries."
    if len(set(widths)) > 1:
        shape = min(shapes, key=lambda shape: np.count_nonzero(entries.widths != shape))
        row = np.argmax(entries.widths != shape)
        misfit = f"Row {entries.numbers[row]} should have {shape[row]:,} entries, but has {widths[row]:,}."
    raise InputError(f"{misfit} Distances come as a square matrix, or as one triangle of it.")


def _has_diagonal(triangle: Grid, end: int, answers: Answers) -> bool:
    """Whether the rows have zeros at this end, or the ones of similarities. Those could be distances too."""
    whole = _whole_similarity(at_end(triangle, end))
    if whole and answers.read_as is None:
        values = rough_values(triangle.all_cells())
        if values.min() < whole and values.max() < whole * (1 + _ROUNDING):
            prompt = f"The triangle has {whole} all along its edge, as similarities do. What does it hold?"
            raise OpenQuestion(prompt, "read_as", read_as("similarities", "distances"))
    return bool(whole and answers.read_as == "similarities") or are_zeros(triangle, end)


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


def _whole_similarity(diagonal: Floats) -> int | None:
    """How similar each item is to itself: 1, or 100 in percent."""
    return next((whole for whole in (1, 100) if np.allclose(diagonal, whole, rtol=_ROUNDING, atol=0)), None)


def _kind_of_square(values: Floats) -> str:
    """Whether it looks like "distances", "similarities" or "points"."""
    noise = _ROUNDING * np.abs(values[np.isfinite(values)]).max(initial=0)
    zeros, mirrored = np.abs(values.diagonal()) <= noise, np.isclose(values, values.T, rtol=0, atol=noise)
    if len(values) > 1 and mirrored.all() and _whole_similarity(values.diagonal()):
        return "similarities"
    if len(values) > 3:
        return "distances" if zeros.all() or (mirrored.all() and zeros.mean() > 0.5) else "points"
    # So few points can have a zero diagonal by chance, but rarely along with a mirrored pair.
    return "distances" if zeros.all() and ((mirrored & (values > noise)) | np.isnan(values)).any() else "points"
