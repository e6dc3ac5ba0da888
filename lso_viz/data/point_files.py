"""Reading a table of points from delimited text."""

import csv
import io
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lso_viz.core.inputs import LARGEST_COORDINATE, InputError
from lso_viz.data.tables import PointTable

LONGITUDES = ("longitude", "lon", "lng", "long")
LATITUDES = ("latitude", "lat")
CLASSES = ("class",)
IDENTIFIERS = ("id", "index", "")


def read_points(path: str | os.PathLike[str], columns: Sequence[str] | None = None) -> PointTable:
    """The points in a CSV or TSV file. `columns` names the coordinates; see docs/data.md for the default."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    return parse_points(content, columns)


def parse_points(content: bytes, columns: Sequence[str] | None = None) -> PointTable:
    """`read_points` for a file's content."""
    try:
        text = content.decode("utf-8-sig")
        delimiter = max(",;\t", key=text.strip().partition("\n")[0].count)
        rows = [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if "".join(row).strip()]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"This is not a UTF-8 text table: {error}.") from None
    has_header = bool(rows) and not any(_is_number(cell) for cell in rows[0])
    if len(rows) <= has_header:
        raise InputError("The table has no rows of points.")
    header = [name.strip() for name in rows.pop(0)] if has_header else [str(i + 1) for i in range(len(rows[0]))]
    for number, row in enumerate(rows, 1):
        if len(row) != len(header):
            raise InputError(f"Row {number} has {len(row)} cells, but the table has {len(header)} columns.")
    names = [name.lower() for name in header]
    cells = [[cell.strip() for cell in column] for column in zip(*rows, strict=True)]
    numeric = [2 * sum(map(_is_number, column)) >= len(column) for column in cells]
    chosen, unit = _coordinate_columns(names, numeric, columns)
    for index in chosen:
        for number, cell in enumerate(cells[index], 1):
            if not (_is_number(cell) and abs(float(cell)) <= LARGEST_COORDINATE):
                raise InputError(f"Row {number}, column {header[index]}: {cell!r} is not a finite number.")
    texts = [i for i, name in enumerate(names) if not numeric[i] and name not in CLASSES and i not in chosen]
    return PointTable(
        coords=np.array([cells[index] for index in chosen], dtype=np.float64).T.copy(),
        labels=cells[texts[0]] if texts else None,
        classes=next((cells[i] for i, name in enumerate(names) if name in CLASSES), None),
        columns=[header[index] for index in chosen],
        unit=unit,
    )


def _coordinate_columns(names: list[str], numeric: list[bool], asked: Sequence[str] | None) -> tuple[list[int], str]:
    if asked is not None:
        if missing := [name for name in asked if name.lower() not in names]:
            raise InputError(f"There is no column {missing[0]!r}. The columns are: {', '.join(names)}.")
        chosen = [names.index(name.lower()) for name in asked]
    elif "x" in names and "y" in names:
        chosen = [names.index(axis) for axis in "xyz" if axis in names]
    elif set(names) & set(LONGITUDES) and set(names) & set(LATITUDES):
        chosen = [next(i for i, name in enumerate(names) if name in kind) for kind in (LONGITUDES, LATITUDES)]
    else:
        chosen = [i for i, name in enumerate(names) if numeric[i] and name not in CLASSES + IDENTIFIERS]
    if not chosen:
        raise InputError("No column holds numbers to use as coordinates.")
    on_globe = len(chosen) == 2 and names[chosen[0]] in LONGITUDES and names[chosen[1]] in LATITUDES
    return chosen, "degrees" if on_globe else ""


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True
