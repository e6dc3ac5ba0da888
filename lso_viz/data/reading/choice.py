"""Which columns are the coordinates, the labels and the classes."""

from collections.abc import Sequence
from typing import NamedTuple

from lso_viz.core.inputs import InputError
from lso_viz.data.reading import headings
from lso_viz.data.reading.columns import Column, Sheet
from lso_viz.data.reading.header import counts_rows
from lso_viz.data.reading.headings import is_id, is_never_coordinate, plain
from lso_viz.data.reading.labels import quoted

_TWO_CLASSES = ({"red", "blue"}, {"a", "b"})


class ColumnChoice(NamedTuple):
    """Columns by their titles."""

    coordinates: tuple[str, ...]
    labels: str | None = None
    classes: str | None = None


def choose_columns(sheet: Sheet, asked: Sequence[str | int] | None = None) -> ColumnChoice:
    """The columns as docs/data.md describes them. `asked` overrides the coordinates."""
    coordinates = _default_coordinates(sheet.columns) if asked is None else _asked_for(sheet.columns, asked)
    used = set(coordinates)
    others = [column for column in sheet.columns if column not in used and not column.is_empty]
    classes = _first(_named(others, headings.CLASSES), _named(others, headings.KINDS), list(filter(_two_sided, others)))
    if classes and classes.name not in headings.KINDS + headings.NAMES:
        others.remove(classes)
    labels = _first(
        _named(others, headings.NAMES),
        [column for column in others if not column.is_numeric and column is not classes],
        [column for column in others if not column.is_numeric],
        [column for column in others if is_id(column.heading) and not column.name.startswith("unnamed")],
    )
    titles = tuple(column.title for column in coordinates)
    return ColumnChoice(titles, labels.title if labels else None, classes.title if classes else None)


def _default_coordinates(columns: list[Column]) -> list[Column]:
    columns = [column for column in columns if not _is_r_index(column, columns)]
    axes = [found for axis in headings.AXES if (found := _only(_named(columns, [axis])))]
    if len(axes) > 1:
        return axes
    if _named(columns, headings.LONGITUDES) and _named(columns, headings.LATITUDES):
        return [
            found for names in (headings.LONGITUDES, headings.LATITUDES) if (found := _only(_named(columns, names)))
        ]
    numeric = [
        column
        for column in columns
        if column.is_numeric and not (column.is_index or is_never_coordinate(column.heading))
    ]
    if not numeric:
        raise InputError(f"No column holds numbers to use as coordinates. {_listing(columns)}")
    return numeric


def _only(columns: list[Column]) -> Column | None:
    if len(columns) > 1:
        raise InputError(
            f"The columns {quoted(columns[0].title)} and {quoted(columns[1].title)} name the same coordinate. "
            "Choose the columns, or rename one."
        )
    return _first(columns)


def _is_r_index(column: Column, columns: list[Column]) -> bool:
    """R's `read.csv` calls a column of row numbers X, and `write.csv` then keeps it."""
    if column.heading != "X" or any(other.heading == "Y" for other in columns):
        return False
    return (columns[0].is_index or any(other.heading == "x" for other in columns)) and counts_rows(column.texts)


def _asked_for(columns: list[Column], asked: Sequence[str | int]) -> list[Column]:
    if isinstance(asked, str) or not hasattr(asked, "__len__") or not len(asked):
        raise InputError('columns must be a list of names or of positions from 0, such as ["x", "y"].')
    by_title = {column.title: column for column in columns}
    chosen = []
    for name in asked:
        if not isinstance(name, str):
            found = [column for position, column in enumerate(columns) if position == name]
        else:
            found = [by_title[name]] if name in by_title else _named(columns, [plain(name)])
        if not (column := _only(found)):
            raise InputError(f"There is no column {quoted(name)}. {_listing(columns)}")
        chosen.append(column)
    if len(set(chosen)) < len(chosen):
        raise InputError("A column can be a coordinate only once.")
    return chosen


def _two_sided(column: Column) -> bool:
    if len(column.cells) <= 2 or column.is_numeric:
        return False
    texts = column.texts
    return any(texts[0].lower() in sides and set(map(str.lower, texts)) == sides for sides in _TWO_CLASSES)


def _named(columns: list[Column], names: Sequence[str]) -> list[Column]:
    """In the order of `names`."""
    return sorted((column for column in columns if column.name in names), key=lambda column: names.index(column.name))


def _first(*groups: list[Column]) -> Column | None:
    return next((group[0] for group in groups if group), None)


def _listing(columns: list[Column]) -> str:
    return f"The columns are {', '.join(quoted(column.title) for column in columns[:12])}{', …' * (len(columns) > 12)}."
