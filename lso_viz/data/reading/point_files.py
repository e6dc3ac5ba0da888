"""Reading points from a file."""

from collections.abc import Sequence

import numpy as np

from lso_viz.core.inputs import Floats, InputError
from lso_viz.data.files import FilePath, read_content
from lso_viz.data.geography import check_degrees
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.choice import ColumnChoice, choose_columns
from lso_viz.data.reading.columns import Column, Sheet, sheet_of
from lso_viz.data.reading.formats.by_content import grid_of
from lso_viz.data.reading.headings import LATITUDES, LONGITUDES, is_never_coordinate, name_and_unit, names_coordinates
from lso_viz.data.reading.labels import as_classes, as_label, as_labels, quoted
from lso_viz.data.reading.numerals import is_numeral
from lso_viz.data.reading.totals import check_sums, refuse_named_totals
from lso_viz.data.reading.values import checked_values
from lso_viz.data.tables import PointTable


def read_points(
    path: FilePath,
    columns: Sequence[str | int] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
) -> PointTable:
    """The points in a CSV, TSV, space-separated, .xlsx, .npy or JSON file, as `.coords`, `.labels` and `.classes`.

    `columns` gives the coordinates by name or by position from 0. By default they are x, y and z; or else
    longitude and latitude, which stay in degrees; or else all numeric columns but an id, index or class.
    `header` and `decimal` ("." or ",") settle what a file leaves open. `.note` says which rows were left out
    as titles or comments. A cell that is not a finite number raises `InputError`, with its row and column.
    """
    return parse_points(read_content(path), columns, header=header, decimal=decimal)


def parse_points(
    content: bytes,
    columns: Sequence[str | int] | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
) -> PointTable:
    """`read_points` for a file's content."""
    sheet = sheet_of(grid_of(content), header)
    return points_in(sheet, choose_columns(sheet, columns), decimal)


def points_in(sheet: Sheet, choice: ColumnChoice, decimal: str | None = None) -> PointTable:
    by_title = {column.title: column for column in sheet.columns}
    axes = [by_title[title] for title in choice.coordinates]
    if not axes:
        raise InputError("Choose at least one column as a coordinate.")

    def place(row: int, axis: int) -> str:
        return f"Row {sheet.row_numbers[row]}, column {quoted(axes[axis].title)}"

    if len(sheet.row_numbers) > 1:
        refuse_named_totals(sheet.row_numbers[-1], (column.cells[-1] for column in sheet.columns))
    values = checked_values(_row_by_row(axes), lambda at: place(*divmod(at, len(axes))), sheet.delimiter, decimal)
    coords = values.reshape(-1, len(axes))
    names = by_title[choice.labels].texts if choice.labels else None
    labels = as_labels(names) if names else None
    classes = as_classes(by_title[choice.classes].texts) if choice.classes else None
    notes = sheet.notes + check_sums(sheet, coords, names) + _doubtful_text(sheet, axes)
    titles, unit = [as_label(column.title) for column in axes], _unit(axes)
    if unit == "degrees":
        check_degrees(coords, place)
    elif _unit(axes[::-1]) == "degrees":
        notes.append("With latitude first, the degrees count as plain numbers. For a map, choose longitude first.")
    return PointTable(coords, labels, classes, titles, unit, " ".join(notes))


def _row_by_row(columns: list[Column]) -> Cells | Floats:
    if isinstance(columns[0].cells, np.ndarray):
        return np.array([column.cells for column in columns]).T.ravel()
    return Cells.row_by_row([column.texts for column in columns])


def _doubtful_text(sheet: Sheet, axes: list[Column]) -> list[str]:
    """A note on a column that may be a coordinate with more bad cells than good ones."""
    if not names_coordinates([column.heading for column in axes]):
        for column in sheet.columns:
            is_text = not column.is_numeric and not is_never_coordinate(column.heading)
            if is_text and any(map(is_numeral, column.texts[:200])):
                return [f"Column {quoted(column.title)} holds more text than numbers, so it is not a coordinate."]
    return []


def _unit(axes: list[Column]) -> str:
    """The unit that all headings share, as in "x (km)"."""
    if len(axes) == 2 and axes[0].name in LONGITUDES and axes[1].name in LATITUDES:
        return "degrees"
    unit, *others = {as_label(name_and_unit(column.heading)[1]) for column in axes}
    return "" if others else "°" if unit == "degrees" else unit
