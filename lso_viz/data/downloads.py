"""Tables and results as files. The readers give back exactly the table that was written."""

import csv
import io
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from lso_viz.data.reading.headings import AXES, LATITUDES, LONGITUDES, is_never_coordinate, name_and_unit
from lso_viz.data.reading.labels import guarded
from lso_viz.data.reading.numerals import is_word
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable, names_of

# The Python shown with each lesson reads these.
FILE_NAMES = {PointTable: "points.csv", DistanceTable: "distances.csv", TextTable: "lines.txt"}


def table_file(table: Table) -> bytes:
    if isinstance(table, TextTable):
        return "".join(" ".join(line.splitlines()) + "\n" for line in table.lines).encode()
    names = names_of(table)
    if isinstance(table, DistanceTable):
        return _csv([["name", *names], *([name, *row] for name, row in zip(names, table.matrix.tolist(), strict=True))])
    columns = {"name": names, **dict(zip(_headings(table), table.coords.T.tolist(), strict=True))}
    return result_file(columns | ({"class": table.classes} if table.classes else {}))


def result_file(columns: Mapping[str, Sequence[Any]]) -> bytes:
    """Columns by name, as CSV."""
    return _csv([list(columns), *zip_longest(*columns.values())])


def with_unit(columns: Mapping[str, Sequence[Any]], lengths: Container[str], unit: str) -> dict[str, Sequence[Any]]:
    """The columns, with the unit in the headings of those that are `lengths`."""
    return {f"{name} ({unit})" if unit and name in lengths else name: values for name, values in columns.items()}


def _headings(table: PointTable) -> list[str]:
    """The table's own, if a reader would take them for these coordinates in this order and unit."""
    own = table.columns or []
    parts = [name_and_unit(heading) for heading in own]
    names = [name for name, _ in parts]
    special = any(name in AXES + LONGITUDES + LATITUDES for name in names) and tuple(names) != AXES[: len(names)]
    usable = all(is_word(heading) and heading[0].isalpha() and not is_never_coordinate(heading) for heading in own)
    units = {unit for _, unit in parts}
    if usable and not special and len(set(names)) == len(own) > 0 and table.unit == ("", *units)[len(units) == 1]:
        return own
    count = table.coords.shape[1]
    plain = AXES[:count] if count <= len(AXES) else [f"x{axis + 1}" for axis in range(count)]
    return [f"{name} ({table.unit})" if table.unit else name for name in plain]


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([_cell(value) for value in row] for row in rows)
    text = file.getvalue()
    # Without the mark, Excel reads accents in its own code page.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    return guarded(value) if isinstance(value, str) else value
