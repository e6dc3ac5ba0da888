"""A table's columns, and which of them are the coordinates, the labels and the classes, as docs/data.md describes."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_size
from lso_viz.data.questions import Answers, OpenQuestion
from lso_viz.data.reading import headings
from lso_viz.data.reading.cells import WKT_POINT, are_whole, counts_rows, has_numeral, holds_numbers, quoted
from lso_viz.data.reading.grid import Cells, Grid, as_texts
from lso_viz.data.reading.headings import axis_groups, is_class, is_id, is_never_coordinate, plain
from lso_viz.data.reading.layout import usual_width

_ADVICE = {" ": " Put names with spaces in quotes.", ",": " Put cells with commas in quotes."}
_TWO_CLASSES = ({"red", "blue"}, {"a", "b"})
_WKT_SHAPE = re.compile(r"(SRID=\d+;)?((MULTI)?(POLYGON|LINESTRING)|MULTIPOINT) ?Z? ?\(")


@dataclass(frozen=True, eq=False)
class Column:
    title: str  # unique: the heading, or else the position from 1
    heading: str  # as in the file
    body: Grid
    position: int
    axis: int | None = None  # A column of points in well-known text counts as two, one for each axis.

    @property
    def stored(self) -> Cells:
        cells = self.body.cells_at(self.position)
        if self.axis is None:
            return cells
        return np.array([at[1 + self.axis] if (at := WKT_POINT.fullmatch(cell)) else cell for cell in cells], object)

    @cached_property
    def cells(self) -> list[str]:
        return as_texts(self.stored)

    @cached_property
    def sample(self) -> list[str]:
        """Some of the filled cells, and none only if the column is empty."""
        some = self.body.sample.column(self.position)
        return list(filter(None, some if any(some) else self.cells))[:100]

    @cached_property
    def is_numeric(self) -> bool:
        return holds_numbers(self.sample)

    @cached_property
    def name(self) -> str:
        return plain(self.heading)


class ColumnChoice(NamedTuple):
    coordinates: list[Column]
    labels: Column | None
    classes: Column | None


def columns_of(body: Grid) -> list[Column]:
    """The columns that have a heading or a filled cell."""
    if body.header and not body:
        raise InputError("The table has a header, but no rows of points.")
    names = _headings(body) if body else []
    check_size(len(body), len(names), len(body) * len(names))
    repeats, columns = Counter(names), []
    for position, heading in enumerate(names):
        title = heading
        if not heading or repeats[heading] > 1:
            title = f"{heading} (column {position + 1})" if heading else str(position + 1)
            while repeats[title] == 1:
                title += "′"
        column = Column(title, heading, body, position)
        if column.sample and WKT_POINT.fullmatch(column.sample[0]):
            columns += [Column(f"{title} {name}", "", body, position, axis) for axis, name in enumerate("xy")]
        elif heading or column.sample:
            columns.append(column)
    if not columns:
        raise InputError("The file holds no points.")
    return columns


def _headings(body: Grid) -> list[str]:
    """One per column. Rows that are too wide, or too narrow to tell which cell is missing, are refused."""
    widest = body.widths.max()
    usual = widest if (body.widths == widest).all() else usual_width(body) or body.widths[0]
    names = list(body.header or [""] * usual)
    if widest > len(names) and _has_row_names(body):
        names = ["", *names]
    if widest > len(names) and _has_remarks(body, len(names)):
        names += [""] * (widest - len(names))
    if misfits := body[body.widths != len(names) if body.delimiter == " " else body.widths > len(names)]:
        width = misfits.widths[0]
        advice = _ADVICE.get(body.delimiter, "") if width > len(names) else ""
        if body.header and len(names) == 1:
            advice += " If that header is a title, leave an empty row below it."
        raise InputError(
            f"Row {misfits.numbers[0]} has {width:,} {'cells' if width > 1 else 'cell'}, but "
            f"{'the header has' if body.header else 'other rows have'} {len(names):,}.{advice}"
        )
    return names


def _has_remarks(body: Grid, width: int) -> bool:
    """Whether the long rows go on with words. A row that a stray delimiter has shifted would end in a number."""
    if not width or body.delimiter == " " or any(has_numeral(cells[width:]) for cells in body.rows):
        return False
    return not body.delimiter or holds_numbers(body.column(width - 1))


def _has_row_names(body: Grid) -> bool:
    """R's `write.table` gives its first column no heading. With commas, a decimal comma looks much the same."""
    header, names = body.header, body.column(0)
    if not header or not header[0] or is_never_coordinate(header[0]):
        return False
    if usual_width(body) != len(header) + 1 or len(set(names)) < len(names):
        return False
    if not holds_numbers(names):
        return True
    return counts_rows(names) and len(header) > 1 and len(body) > 2 if body.delimiter == "," else are_whole(names)


def choose_columns(columns: list[Column], answers: Answers) -> ColumnChoice:
    coordinates = _default_coordinates(columns) if answers.columns is None else _asked_for(columns, answers.columns)
    used = set(coordinates)
    others = [each for each in columns if each not in used and each.sample and each.name != "credit"]
    classes = _named(others, headings.CLASSES + headings.KINDS)
    classes += [each for each in others if is_class(each.heading)] or list(filter(_is_two_sided, others))
    if classes and classes[0].name not in headings.KINDS + headings.NAMES:
        others.remove(classes[0])
    texts = [each for each in others if not each.is_numeric]
    ids = [each for each in others if is_id(each.heading) and not each.name.startswith("unnamed")]
    labels = _named(others, headings.NAMES) + [each for each in texts if each not in classes[:1]] + texts + ids
    if columns[0] in others and _has_row_numbers(columns) and not _has_unnamed_index(columns):
        labels.append(columns[0])

    def chosen(title: str | None, candidates: list[Column]) -> Column | None:
        if title is None:
            return candidates[0] if candidates else None
        return _asked_for(columns, [title])[0] if title else None

    return ColumnChoice(coordinates, chosen(answers.labels, labels), chosen(answers.classes, classes))


def _default_coordinates(columns: list[Column]) -> list[Column]:
    columns = [each for each in columns if not _is_r_index(each, columns)]
    if axes := headings.named_axes([each.heading for each in columns]):
        return [_only([columns[at] for at in positions]) for positions in axes]
    has_index = _has_unnamed_index(columns) or _has_row_numbers(columns)
    numeric = [each for each in columns[has_index:] if each.is_numeric and not is_never_coordinate(each.heading)]
    names = [each.heading for each in numeric]
    pairs = [[at, at + 1] for at, each in enumerate(numeric) if each.axis == 0]
    groups = [[numeric[at] for at in group] for group in pairs or axis_groups(names, True) or axis_groups(names, False)]
    if len(groups) > 1:
        options = {tuple(each.title for each in group): listing(group) for group in groups[:6]}
        options[tuple(each.title for each in numeric)] = "All numeric columns"
        raise OpenQuestion("Several sets of columns could be the coordinates. Which?", "columns", options)
    if groups:
        return groups[0]
    for each in columns:
        if not each.is_numeric and (shape := _WKT_SHAPE.match("".join(each.sample[:1]))):
            raise InputError(f"Column {quoted(each.title)} holds {shape[2]} shapes in WKT. Only points are read.")
    if not numeric:
        raise InputError(f"No column holds numbers to use as coordinates. The columns are {listing(columns)}.")
    return numeric


def _has_unnamed_index(columns: list[Column]) -> bool:
    """Whether the first column holds whole numbers below a gap in the header, as pandas and R write their index."""
    first = columns[0]
    return bool(first.body.header) and not first.heading and are_whole(first.body.column(first.position))


def _has_row_numbers(columns: list[Column]) -> bool:
    """Whether the first column counts the rows, and two columns of numbers remain without it."""
    first = columns[0]
    if first.body.is_array or len(first.body) < 3 or not are_whole(first.sample):
        return False
    return counts_rows(first.body.column(first.position)) and sum(each.is_numeric for each in columns[:9]) > 2


def _is_r_index(column: Column, columns: list[Column]) -> bool:
    """R's `read.csv` calls a column of row numbers X, and `write.csv` then keeps it."""
    if column.heading != "X" or any(other.heading == "Y" for other in columns) or not counts_rows(column.cells):
        return False
    return any(other.heading == "x" for other in columns) or _has_unnamed_index(columns)


def _is_two_sided(column: Column) -> bool:
    if len(column.body) < 3 or column.sample[0].lower() not in set.union(*_TWO_CLASSES):
        return False
    return set(map(str.lower, column.cells)) in _TWO_CLASSES


def _asked_for(columns: list[Column], asked: Sequence[str | int]) -> list[Column]:
    if isinstance(asked, str) or not hasattr(asked, "__len__") or not len(asked):
        raise InputError('columns must be a list of names or of positions from 0, such as ["x", "y"].')
    known = {key: each for position, each in enumerate(columns) for key in (position, each.title)}
    chosen = []
    for name in asked:
        is_known = isinstance(name, Hashable) and name in known
        if not (found := [known[name]] if is_known else _named(columns, [plain(str(name))])):
            raise InputError(f"There is no column {quoted(name)}. The columns are {listing(columns)}.")
        chosen.append(_only(found))
    if len(set(chosen)) < len(chosen):
        raise InputError("A column can be a coordinate only once.")
    return chosen


def _only(columns: list[Column]) -> Column:
    if len(columns) > 1:
        raise InputError(f"The columns {listing(columns)} name the same coordinate. Choose the columns, or rename one.")
    return columns[0]


def _named(columns: list[Column], names: Sequence[str]) -> list[Column]:
    """In the order of `names`."""
    return [each for name in names for each in columns if each.name == name]


def listing(columns: list[Column]) -> str:
    *titles, last = [quoted(each.title) for each in columns]
    if len(titles) > 11:
        return f"{', '.join(titles[:8])}, … and {last}, {len(columns):,} in all"
    return f"{', '.join(titles)} and {last}" if titles else last
