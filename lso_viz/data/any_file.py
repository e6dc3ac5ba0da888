"""Reading a file as whichever kind of table a lesson takes."""

from collections.abc import Sequence

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.data.choice import choose_columns
from lso_viz.data.columns import sheet_of
from lso_viz.data.content import FilePath, read_content
from lso_viz.data.distance_files import distances_in, looks_like_distances
from lso_viz.data.formats import grid_of, is_binary
from lso_viz.data.grid import Array, Grid
from lso_viz.data.headings import names_coordinates
from lso_viz.data.numerals import is_numeral
from lso_viz.data.point_files import points_in
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable
from lso_viz.data.text_files import parse_lines


def read_table(path: FilePath, takes: Sequence[type[Table]]) -> Table:
    """The file as one of the kinds in `takes`, such as a lesson's. Degrees stay degrees."""
    content = read_content(path)
    kind, grid = recognize(content, takes)
    if grid is None:
        return parse_lines(content)
    if kind is DistanceTable:
        return distances_in(grid)
    sheet = sheet_of(grid)
    return points_in(sheet, choose_columns(sheet))


def recognize(content: bytes, takes: Sequence[type[Table]]) -> tuple[type[Table], Grid | Array | None]:
    """Which of the kinds the content is, and its cells, unless it is lines of text."""
    tabular = [kind for kind in takes if kind is not TextTable]
    if not takes:
        raise InputError("This lesson takes no data.")
    if not tabular or (TextTable in takes and _is_prose(content)):
        return TextTable, None
    grid = grid_of(content)
    if len(tabular) == 1:
        return tabular[0], grid
    return DistanceTable if looks_like_distances(grid) else PointTable, grid


def _is_prose(content: bytes) -> bool:
    """Judged by the start alone, so that a faulty table is refused as a table instead of passing as text."""
    if is_binary(content):
        return False
    try:
        grid = grid_of(content[:200_000])
    except InputError:
        return not content.lstrip().startswith((b"[", b"{")) and not _mostly_digits(content)
    if isinstance(grid, np.ndarray) or grid.has_header is not None:
        return False
    rows = [row.cells for row in grid.rows if not row.cells[0].startswith("# ") and row.cells[0] != "#"][:60]
    if grid.delimiter != " " and any(len(cells) < 30 and names_coordinates(cells) for cells in rows[:5]):
        return False
    # Sentences hold a number now and then; in a table most rows do, and at least every other word.
    least = [len(cells) / 2 if grid.delimiter == " " else 1 for cells in rows]
    tabular = sum(sum(map(is_numeral, cells[:60])) >= min(need, 30) for cells, need in zip(rows, least, strict=True))
    return 2 * tabular < len(rows)


def _mostly_digits(content: bytes) -> bool:
    start = content[:2000]
    return 4 * sum(map(start.count, b"0123456789")) > len(start)
