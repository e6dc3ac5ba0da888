"""Reading a file as whichever kind of table a lesson takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.data.files import FilePath, read_content
from lso_viz.data.reading.choice import ColumnChoice, choose_columns
from lso_viz.data.reading.columns import sheet_of
from lso_viz.data.reading.distance_files import distances_in, looks_like_distances
from lso_viz.data.reading.formats.by_content import grid_of, is_binary
from lso_viz.data.reading.headings import names_coordinates
from lso_viz.data.reading.numerals import is_numeral
from lso_viz.data.reading.point_files import points_in, read_points
from lso_viz.data.reading.text_files import parse_lines
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable, names_of

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 30


@dataclass(frozen=True)
class Answers:
    """What a reader has settled about a file. None leaves it to the file."""

    kind: type[Table] | None = None
    header: bool | None = None
    decimal: str | None = None
    columns: ColumnChoice | None = None


@dataclass
class Reading:
    """How far a file could be read. After a refusal, this is what the reader needs to put it right."""

    kind: type[Table] | None = None
    titles: list[str] = field(default_factory=list)
    preview: dict[str, list[str]] = field(default_factory=dict)  # the first cells, by column
    columns: ColumnChoice = field(default_factory=lambda: ColumnChoice(()))


def read_table(path: FilePath, takes: Sequence[type[Table]], columns: Sequence[str | int] | None = None) -> Table:
    """The file as one of the kinds in `takes`, such as a lesson's. Degrees stay degrees.

    `columns` chooses the coordinates, as in `read_points`.
    """
    if columns is not None:
        if PointTable not in takes:
            raise InputError("Columns are chosen for points, and this lesson takes none.")
        return read_points(path, columns)
    return parse_table(read_content(path), takes, Answers(), Reading())


def parse_table(content: bytes, takes: Sequence[type[Table]], answers: Answers, reading: Reading) -> Table:
    """`read_table` for a file's content. It fills in `reading` as it goes."""
    kinds = [answers.kind] if answers.kind else list(takes)
    tabular = [kind for kind in kinds if kind is not TextTable]
    if not kinds:
        raise InputError("This lesson takes no data.")
    if not tabular or (TextTable in kinds and _is_prose(content)):
        reading.kind = TextTable
        text = parse_lines(content)
        reading.preview = {"line": [line[:200] for line in text.lines[:PREVIEW_ROWS]]}
        return text
    reading.kind = tabular[0]
    grid = grid_of(content)
    if DistanceTable in tabular and (len(tabular) == 1 or looks_like_distances(grid)):
        reading.kind = DistanceTable
        distances = distances_in(grid, answers.decimal)
        corner = distances.matrix[:PREVIEW_COLUMNS, :PREVIEW_ROWS].tolist()
        reading.preview = {"name": names_of(distances)[:PREVIEW_ROWS]}
        reading.preview |= {str(at): [f"{value:g}" for value in column] for at, column in enumerate(corner, 1)}
        return distances
    reading.kind = PointTable
    sheet = sheet_of(grid, answers.header)
    reading.titles = [column.title for column in sheet.columns]
    reading.preview = {
        column.title: [str(cell)[:200] for cell in column.cells[:PREVIEW_ROWS]]
        for column in sheet.columns[:PREVIEW_COLUMNS]
    }
    reading.columns = answers.columns or choose_columns(sheet)
    return points_in(sheet, reading.columns, answers.decimal)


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
    rows = [row.cells for row in grid.rows[~grid.rows.column(0).matching("^#( |$)")][:60]]
    if grid.delimiter != " " and any(len(cells) < 30 and names_coordinates(cells) for cells in rows[:5]):
        return False
    # Sentences hold a number now and then; in a table most rows do, and at least every other word.
    least = [len(cells) / 2 if grid.delimiter == " " else 1 for cells in rows]
    tabular = sum(sum(map(is_numeral, cells[:60])) >= min(need, 30) for cells, need in zip(rows, least, strict=True))
    return 2 * tabular < len(rows)


def _mostly_digits(content: bytes) -> bool:
    start = content[:2000]
    return 4 * sum(map(start.count, b"0123456789")) > len(start)
