"""Reading a file as points, as distances, as lines of text, or as whichever of them a lesson takes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

from lso_viz.core.inputs import InputError
from lso_viz.data.files import FilePath, read_content
from lso_viz.data.limits import check_size
from lso_viz.data.questions import Answers, OpenQuestion, read_as
from lso_viz.data.reading import json_tables
from lso_viz.data.reading.cells import is_numeral, is_word, printable
from lso_viz.data.reading.columns import Column, ColumnChoice, choose_columns, columns_of
from lso_viz.data.reading.formats import as_text, grid_of, is_binary
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.headings import named_axes, plain
from lso_viz.data.reading.layout import rows_of_points
from lso_viz.data.reading.matrices import (
    distances_among_columns,
    distances_in,
    holds_distances,
    is_list,
    lists_pairs,
    triangle_named,
)
from lso_viz.data.reading.points import points_in
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable

KINDS = {"points": PointTable, "distances": DistanceTable, "similarities": DistanceTable, "lines": TextTable}


@dataclass
class Reading:
    """How far a file could be read. After a refusal, this is what its reader needs to put it right."""

    kind: str | None = None
    columns: list[Column] = field(default_factory=list)
    choice: ColumnChoice | None = None


def read_points(path: FilePath, columns: Sequence[str | int] | None = None, **answers: Any) -> PointTable:
    """The points in a file, as `.coords`, `.labels` and `.classes`. Longitude and latitude stay in degrees.

    `columns` gives the coordinates by name or by position from 0. `.note` says which columns were used, and which
    rows were left out. A faulty cell raises `InputError` with its row and column. So does a file with two plausible
    readings, and the message names the keyword that settles it, such as `header=True` or `decimal=","`.
    """
    return cast(PointTable, read_table(path, [PointTable], columns, **answers))


def read_distances(path: FilePath, **answers: Any) -> DistanceTable:
    """The distances in a file, as a symmetric `.matrix` and its `.labels`.

    The file holds a square matrix, one triangle of it, or a flat list, whose order is `triangle="lower"` or "upper".
    """
    return cast(DistanceTable, read_table(path, [DistanceTable], **answers))


def read_lines(path: FilePath) -> TextTable:
    """The lines of a text file as `.lines`, without their outer spaces. Empty lines are left out."""
    return cast(TextTable, read_table(path, [TextTable]))


def read_table(
    path: FilePath, takes: Sequence[type[Table]], columns: Sequence[str | int] | None = None, **answers: Any
) -> Table:
    """The file as one of the kinds in `takes`, such as a lesson's. The keywords are those of the other readers."""
    return parse_table(read_content(path), takes, Answers(columns=columns, **answers), Path(path).name)


def parse_table(
    content: bytes, takes: Sequence[type[Table]], answers: Answers, file_name: str = "", reading: Reading | None = None
) -> Table:
    """`read_table` for a file's content. It fills in `reading` as it goes."""
    reading = reading or Reading()
    if answers.columns is not None and answers.read_as is None:
        answers = replace(answers, read_as="points")
    if not takes or (answers.read_as and KINDS[answers.read_as] not in takes):
        raise InputError(f"This lesson takes no {answers.read_as or 'data'}.")
    may_be_text = TextTable in takes and answers.read_as is None
    if answers.read_as == "lines" or (may_be_text and (len(takes) == 1 or _is_prose(content))):
        reading.kind = "lines"
        return _lines_in(content)
    return _table_in(grid_of(content), takes, answers, file_name, reading)


def frame_table(frame: Any, takes: Sequence[type[Table]]) -> Table:
    """A data frame, read by the rules for a file. An index that is more than row numbers gives the labels."""
    header, columns = list(map(str, frame.columns)), [values for _, values in frame.items()]
    if frame.index.tolist() != list(range(len(frame))):
        header, columns = ["id", *header], [frame.index, *columns]
    grid = Grid.of(zip(*columns, strict=True), header=header)
    return _table_in(grid, takes, Answers(), "", Reading())


def _table_in(grid: Grid, takes: Sequence[type[Table]], answers: Answers, file_name: str, reading: Reading) -> Table:
    if grid.is_array:
        answers = replace(answers, header=None, decimal=None)
    if answers.read_as != "points" and lists_pairs(grid):
        cause = "The table seems to list one pair a row, with its distance. If so, pivot it into a square matrix."
        if PointTable in takes:
            raise OpenQuestion(f"{cause} Or is each row a point?", "read_as", read_as("points"))
        raise InputError(cause)
    may_be_matrix = DistanceTable in takes and not answers.read_as
    is_matrix = may_be_matrix and (PointTable not in takes or answers.triangle or holds_distances(grid, file_name))
    reading.kind = answers.read_as or ("distances" if is_matrix else "points")
    if reading.kind != "points":
        return distances_in(grid, answers, file_name)
    if answers.read_as is None and len(grid) == 1 and is_list(grid) and triangle_named(file_name):
        raise InputError("By its name and its single row, the file is a list of distances. Points are needed here.")
    body = rows_of_points(grid, answers.header)
    reading.columns = columns_of(body)
    reading.choice = choose_columns(reading.columns, answers)
    points = points_in(body, reading.columns, reading.choice, answers)
    if may_be_matrix and (distances := distances_among_columns(points, body.notes)):
        reading.kind, reading.columns = "distances", []
        return distances
    return points


def _lines_in(content: bytes) -> TextTable:
    if is_binary(content):
        raise InputError("The file is not plain text. Save it as .txt, with one item a line.")
    text, notes = as_text(content)
    lines = text.replace("\u00a0", " ").splitlines()
    check_size(rows=len(lines))
    if not (filled := list(filter(None, map(str.strip, map(printable, lines))))):
        raise InputError("The file holds no lines of text.")
    return TextTable(filled, note=" ".join(notes))


def _is_prose(content: bytes) -> bool:
    """Judged by the start alone, so that a faulty table is refused as a table instead of passing as text."""
    start = content[:200_000]
    if is_binary(content) or json_tables.OPENING.match(start.decode("utf-8-sig", "replace")):
        return False
    try:
        grid = grid_of(start)
    except InputError:
        return 4 * sum(map(start.count, b"0123456789")) <= len(start)
    uncommented = (cells for cells in map(grid.row, range(len(grid))) if cells[0].partition(" ")[0] != "#")
    rows = list(islice(uncommented, 60)) if grid.header is None else []
    if not rows or (grid.delimiter != " " and any(len(cells) < 30 and named_axes(cells) for cells in rows[:5])):
        return False
    if list(map(plain, rows[0][:2])) == ["name", "x"]:  # as points on a line are downloaded
        return False
    # A line of text holds a number now and then. A row of a table holds several, or nothing else.
    counts = [(sum(map(is_numeral, cells[:60])), sum(map(is_word, cells[:60]))) for cells in rows]
    tabular = [
        not words or numerals > (words if grid.delimiter == " " else 1) for numerals, words in counts if numerals
    ]
    if 2 * sum(tabular) < len(rows):
        return True
    if all(0 < numerals < 3 and words for numerals, words in counts) and any(" " in cells[0] for cells in rows):
        prompt = "These could be lines of text, or named points with two coordinates. Which are they?"
        raise OpenQuestion(prompt, "read_as", read_as("lines", "points"))
    return False
