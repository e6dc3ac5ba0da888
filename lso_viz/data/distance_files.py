"""Reading a matrix of distances from a file."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.core.neighbors.matrices import as_distance_matrix
from lso_viz.data.content import FilePath, quoted, read_content
from lso_viz.data.formats import grid_of
from lso_viz.data.grid import Array, Grid, Row
from lso_viz.data.header import counts_rows
from lso_viz.data.headings import is_never_coordinate, names_coordinates
from lso_viz.data.labels import as_label
from lso_viz.data.margins import has_numeral, left_out, split_comments, split_footer, uncommented
from lso_viz.data.numerals import holds_numbers, is_numeral, is_word, numbers
from lso_viz.data.tables import DistanceTable
from lso_viz.data.totals import refuse_named_totals
from lso_viz.data.values import checked_values


def read_distances(path: FilePath, *, decimal: str | None = None) -> DistanceTable:
    """The distances in a file, as a symmetric `.matrix` and its `.labels`.

    The file holds a square matrix, with or without labels, or one triangle of it, such as the lower one that
    Ripser reads. It may have any of the formats of `read_points`.
    """
    return distances_in(grid_of(read_content(path)), decimal)


@dataclass(frozen=True)
class _Entries:
    """A matrix's cells, without its labels."""

    rows: list[Row]
    down: list[str] | None
    across: list[str] | None
    notes: list[str]

    @property
    def widths(self) -> list[int]:
        return [len(row.cells) for row in self.rows]


def distances_in(grid: Grid | Array, decimal: str | None = None) -> DistanceTable:
    if isinstance(grid, np.ndarray):
        # A flat array is SciPy's condensed form.
        return DistanceTable(as_distance_matrix(grid.ravel() if grid.shape[1] == 1 < len(grid) else grid))
    entries = _entries(grid)
    refuse_named_totals(entries.rows[-1].number, (entries.down or [])[-1:])
    starts = [0, *accumulate(entries.widths)]

    def place(position: int) -> str:
        row = bisect_right(starts, position) - 1
        return f"Row {entries.rows[row].number}, column {position - starts[row] + 1 + bool(entries.down)}"

    cells = list(chain.from_iterable(row.cells for row in entries.rows))
    filled = _filled_places(entries, cells)
    # A square that is written with one triangle left empty.
    given = [cell or "0" for cell in cells] if _is_upper_half(entries) else cells
    values = checked_values(given, place, grid.delimiter, decimal)
    matrix = np.zeros(filled.shape)
    matrix[filled] = values
    if _is_upper_half(entries):
        filled = ~np.tri(len(matrix), k=-1, dtype=bool)
    matrix, labels = _labeled(np.where(filled, matrix, matrix.T), entries)
    checked = as_distance_matrix(matrix, labels or [str(row + 1) for row in range(len(matrix))])
    return DistanceTable(checked, labels, " ".join(grid.notes + entries.notes))


def looks_like_distances(grid: Grid | Array) -> bool:
    """Whether a table is a triangle, or a square with a zero diagonal or with mirror symmetry."""
    if isinstance(grid, np.ndarray):
        return _is_square_of_distances(grid)
    try:
        entries = _entries(grid)
    except InputError:
        return False
    widths, count = entries.widths, len(entries.rows)
    if entries.across and names_coordinates(entries.across) and entries.across != entries.down:
        return False
    if widths != [count] * count:
        steps = [width for width in widths if width]
        return len(steps) > 1 and list(range(1, len(steps) + 1)) in (steps, steps[::-1])
    cells = [cell.replace(",", ".") for row in entries.rows for cell in row.cells]
    same_names = bool(entries.across) and set(entries.across or ()) == set(entries.down or ())
    return same_names or _is_square_of_distances(numbers(cells).reshape(count, count))


def _is_square_of_distances(values: Floats) -> bool:
    if not 1 < len(values) == values.shape[1]:
        return False
    hollow, symmetric = not values.diagonal().any(), np.array_equal(values, values.T)
    if len(values) > 3:
        return hollow or (symmetric and 2 * int(np.count_nonzero(values.diagonal())) < len(values))
    # So few points can have a zero diagonal by chance, but rarely along with a mirrored pair.
    return hollow and bool(((values == values.T) & (values > 0)).any())


def _entries(grid: Grid) -> _Entries:
    if _is_framed(grid.rows):
        labels = [as_label(name) for name in grid.rows[0].cells[1:]]
        return _Entries([Row(row.number, row.cells[1:]) for row in grid.rows[1:]], labels, labels, [])
    rows, comments = split_comments(grid)
    rows, footer = split_footer(rows, grid.delimiter)
    start = next((position for position, row in enumerate(rows) if _starts_matrix(row, rows[-1])), None)
    if start is None:
        raise InputError("The file holds no distances.")
    above, body = rows[:start], rows[start:]
    labeled = not holds_numbers([row.cells[0] for row in body if row.cells] or ["0"])
    header = None
    if _is_numbered_header(body, labeled) or (grid.has_header and not above):
        header, body = body[0], body[1:]
    elif above and labeled and len(above[-1].cells) == 1 and len(body[0].cells) == 2 and not _has_diagonal(body):
        body = [above.pop(), *body]  # a lower triangle's first row: a label, and no distances
    if not header and above and len(above[-1].cells) >= max(len(body) - 1, 2):
        header = above.pop()
    elif not header and comments and len(uncommented(comments[-1], grid.delimiter).cells) == len(body) > 1:
        header = uncommented(comments.pop(), grid.delimiter) if comments[-1].number < body[0].number else None
    if not body:
        raise InputError("The file holds no distances.")
    if header and all(len(row.cells) == len(body) + 1 for row in body):
        labeled = True
    down = [as_label(row.cells[0]) if row.cells else "" for row in body] if labeled else None
    across = [as_label(cell) for cell in header.cells] if header else None
    if across and (len(across) > len(body) if labeled else not across[0]):
        across = across[1:]
    notes = left_out(above, "title") + left_out(comments, "comment") + left_out(footer, "note")
    return _Entries([Row(row.number, row.cells[labeled:]) for row in body], down, across, notes)


def _is_framed(rows: list[Row]) -> bool:
    """Whether the same labels run down and across from a named corner. Then they may look like anything."""
    if len(rows) < 2 or any(len(row.cells) != len(rows) for row in rows):
        return False
    names = rows[0].cells
    return is_never_coordinate(names[0]) and names == [row.cells[0] for row in rows]


def _starts_matrix(row: Row, last: Row) -> bool:
    """Not a title, a header of words, or the count with which a PHYLIP file starts."""
    is_count = len(row.cells) == 1 and len(last.cells) > 1 and is_word(last.cells[0])
    words = sum(map(is_word, row.cells[1:]))
    is_entries = not words or is_numeral(row.cells[0]) or (len(row.cells) == len(last.cells) > 2 * words)
    return has_numeral(row) and is_entries and not is_count


def _is_numbered_header(body: list[Row], labeled: bool) -> bool:
    """Whether the first row with numbers names the columns, as pandas' and R's do by default."""
    first, widths, count = body[0].cells, {len(row.cells) for row in body[1:]}, len(body) - 1
    if widths == {count + 1}:
        has_corner = len(first) == count + 1 and (labeled or not first[0] or is_never_coordinate(first[0]))
        return has_corner or len(first) == count > 1
    return widths == {count} and len(first) == count > 1 and counts_rows(first)


def _has_diagonal(body: list[Row]) -> bool:
    return _are_zero([row.cells[-1] for row in body if row.cells])


def _are_zero(cells: list[str]) -> bool:
    return not numbers([cell.replace(",", ".") for cell in cells]).any()


def _is_upper_half(entries: _Entries) -> bool:
    count = len(entries.rows)
    return count > 1 and all(
        len(row.cells) == count and not any(row.cells[:at]) and all(row.cells[at:])
        for at, row in enumerate(entries.rows)
    )


def _filled_places(entries: _Entries, cells: list[str]) -> np.ndarray[tuple[int, int], np.dtype[np.bool_]]:
    """Which places of the square matrix the cells fill, row by row."""
    widths, count = entries.widths, len(entries.rows)
    if widths == [count] * count and (count > 1 or _are_zero(cells)):
        return np.ones((count, count), dtype=bool)
    rising = list(range(1, count + 1))
    if widths == [width - 1 for width in rising]:
        return np.tri(count, k=-1, dtype=bool)
    if widths in (rising, rising[::-1]):
        lower = widths == rising
        names = entries.across or entries.down
        diagonal = len(names) == count if names else _are_zero([row.cells[-lower] for row in entries.rows])
        triangle = np.tri(count + (not diagonal), k=diagonal - 1, dtype=bool)
        return triangle if lower else triangle.T
    size = (1 + math.isqrt(1 + 8 * len(cells))) // 2
    if (count == 1 or set(widths) == {1}) and math.comb(size, 2) == len(cells) and not entries.down:
        return np.tri(size, k=-1, dtype=bool)  # Ripser takes its triangle with any line breaks.
    raise InputError(f"{_misfit(entries)} Distances come as a square matrix, or as one triangle of it.")


def _misfit(entries: _Entries) -> str:
    widths, count = entries.widths, len(entries.rows)
    if len(set(widths)) == 1:
        return f"The table has {count:,} × {widths[0]:,} entries."
    shapes = [[count] * count, list(range(1, count + 1)), list(range(count, 0, -1)), list(range(count))]
    shape = max(shapes, key=lambda shape: sum(map(int.__eq__, shape, widths)))
    row = next(row for row in range(count) if widths[row] != shape[row])
    return f"Row {entries.rows[row].number} should have {shape[row]:,} entries, but has {widths[row]:,}."


def _labeled(matrix: Floats, entries: _Entries) -> tuple[Floats, list[str] | None]:
    """The matrix with its columns in the order of its rows, and the names that are more than row numbers."""
    down, across = entries.down, entries.across
    for names in filter(None, (down, across)):
        if len(names) != len(matrix):
            raise InputError(f"The matrix has {len(matrix):,} rows, but {len(names):,} labels.")
    if down and across and down != across and len(set(down)) == len(down):
        if set(down) == set(across):
            column_of = {name: column for column, name in enumerate(across)}
            matrix = matrix[:, [column_of[name] for name in down]]
        elif not (counts_rows(down) or counts_rows(across)):
            for name, other in zip(down, across, strict=True):
                if name != other and name in across:
                    raise InputError(f"The rows and the columns have different labels: {quoted(name)} has moved.")
    return matrix, next((names for names in (down, across) if names and any(names) and not counts_rows(names)), None)
