"""Reading a matrix of distances from a file."""

from bisect import bisect_right

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.core.neighbors.matrices import as_distance_matrix
from lso_viz.data.files import FilePath, read_content
from lso_viz.data.reading.formats.by_content import grid_of
from lso_viz.data.reading.grid import Array, Grid
from lso_viz.data.reading.header import counts_rows
from lso_viz.data.reading.headings import names_coordinates
from lso_viz.data.reading.labels import quoted
from lso_viz.data.reading.matrix_layout import Entries, entries_of, filled_places, is_upper_half, rough_values
from lso_viz.data.reading.totals import refuse_named_totals
from lso_viz.data.reading.values import checked_values
from lso_viz.data.tables import DistanceTable


def read_distances(path: FilePath, *, decimal: str | None = None) -> DistanceTable:
    """The distances in a file, as a symmetric `.matrix` and its `.labels`.

    The file holds a square matrix, with or without labels, or one triangle of it, such as the lower one that
    Ripser reads. It may have any of the formats of `read_points`.
    """
    return distances_in(grid_of(read_content(path)), decimal)


def distances_in(grid: Grid | Array, decimal: str | None = None) -> DistanceTable:
    if isinstance(grid, np.ndarray):
        # A flat array is SciPy's condensed form.
        return DistanceTable(as_distance_matrix(grid.ravel() if grid.shape[1] == 1 < len(grid) else grid))
    entries = entries_of(grid)
    refuse_named_totals(entries.rows.numbers[-1], (entries.down or [])[-1:])
    filled, rows = filled_places(entries), entries.rows
    skipped = np.zeros_like(rows.widths)  # the empty cells that each row starts with
    if is_upper_half(entries):
        filled, skipped = np.triu(filled), np.arange(len(rows))
        rows = rows.after(skipped)
    starts = [0, *rows.widths.cumsum()]

    def place(position: int) -> str:
        row = bisect_right(starts, position) - 1
        return f"Row {rows.numbers[row]}, column {position - starts[row] + skipped[row] + 1 + bool(entries.down)}"

    values = checked_values(rows.flat(), place, grid.delimiter, decimal)
    matrix = np.zeros(filled.shape)
    matrix[filled] = values
    matrix, labels = _labeled(np.where(filled, matrix, matrix.T), entries)
    checked = as_distance_matrix(matrix, labels or [str(row + 1) for row in range(len(matrix))])
    return DistanceTable(checked, labels, " ".join(grid.notes + entries.notes))


def looks_like_distances(grid: Grid | Array) -> bool:
    """Whether a table is a triangle, or a square with a zero diagonal or with mirror symmetry."""
    if isinstance(grid, np.ndarray):
        return _is_square_of_distances(grid)
    try:
        entries = entries_of(grid)
    except InputError:
        return False
    widths, count = entries.widths, len(entries.rows)
    if entries.across and names_coordinates(entries.across) and entries.across != entries.down:
        return False
    if widths != [count] * count:
        steps = [width for width in widths if width]
        return len(steps) > 1 and list(range(1, len(steps) + 1)) in (steps, steps[::-1])
    same_names = bool(entries.across) and set(entries.across or ()) == set(entries.down or ())
    return same_names or _is_square_of_distances(rough_values(entries.rows.flat()).reshape(count, count))


def _is_square_of_distances(values: Floats) -> bool:
    if not 1 < len(values) == values.shape[1]:
        return False
    hollow, symmetric = not values.diagonal().any(), np.array_equal(values, values.T)
    if len(values) > 3:
        return hollow or (symmetric and 2 * int(np.count_nonzero(values.diagonal())) < len(values))
    # So few points can have a zero diagonal by chance, but rarely along with a mirrored pair.
    return hollow and bool(((values == values.T) & (values > 0)).any())


def _labeled(matrix: Floats, entries: Entries) -> tuple[Floats, list[str] | None]:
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
