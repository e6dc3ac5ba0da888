"""The chosen columns as a table of points."""

import re
import unicodedata
from collections import Counter

import numpy as np

from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.data.maps import beyond_degrees, check_degrees
from lso_viz.data.questions import Answers
from lso_viz.data.reading.cells import as_label, as_labels, checked_values, has_numeral, quoted
from lso_viz.data.reading.columns import Column, ColumnChoice, listing
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.headings import axis_groups, is_never_coordinate, name_and_unit, named_axes
from lso_viz.data.tables import PointTable

_TOTAL_WORDS = ("total", "totaal", "sum", "gesamt", "somme", "итого", "合计", "合計", "σ")
_TOTAL = re.compile(rf"(?i)((grand|sub)[ -]?)?({'|'.join(_TOTAL_WORDS)}|total[se]|summe|suma):?")
_MEAN = re.compile(r"(?i)(mean|average|avg|all|overall):?")
_NOT_DEGREES = "If the columns are swapped, swap their names; if they are not degrees, name them x and y."


def points_in(body: Grid, columns: list[Column], choice: ColumnChoice, answers: Answers) -> PointTable:
    axes = choice.coordinates

    def place(row: int, axis: int) -> str:
        return f"Row {body.numbers[row]}, column {quoted(axes[axis].title)}"

    if len(body) > 1:
        refuse_named_totals(body.numbers[-1], body.row(-1))
    coords = checked_values([each.stored for each in axes], place, answers.decimal, body.delimiter)
    labels = as_labels(choice.labels.cells) if choice.labels else None
    notes = [*body.notes, *_on_empty(columns), *_check_sums(body.numbers, coords, labels), *_on_axes(columns, axes)]
    headings = [each.heading for each in axes]
    units = {as_label(name_and_unit(heading)[1]).replace("degrees", "°") for heading in headings}
    unit = units.pop() if len(units) == 1 else ""
    on_globe = axis_groups(headings, on_globe=True) if len(axes) == 2 else []
    is_geometry = len(axes) == 2 and all(each.axis is not None for each in axes)
    if answers.degrees or (answers.degrees is None and (on_globe == [[0, 1]] or is_geometry)):
        if is_geometry and not answers.degrees and beyond_degrees(coords):
            notes.append("The positions are too large for longitude and latitude, so they count as plain numbers.")
        else:
            check_degrees(coords, place, "" if answers.degrees else _NOT_DEGREES)
            unit = "degrees"
    elif on_globe and answers.degrees is None:
        notes.append("With latitude first, the degrees count as plain numbers. For a map, choose longitude first.")
    classes = _as_classes(choice.classes.cells) if choice.classes else None
    # Our downloads carry their credit in a column with one cell.
    credits = (each.cells for each in columns if each.heading == "credit" and not each.is_numeric)
    credit = next((as_label(first)[:200] for first, *others in credits if not any(others)), "")
    return PointTable(coords, labels, classes, [as_label(each.title) for each in axes], unit, " ".join(notes), credit)


def _on_empty(columns: list[Column]) -> list[str]:
    empty = [quoted(each.title) for each in columns if not each.sample]
    return [f"{len(empty):,} columns are empty."] if empty[1:] else [f"Column {title} is empty." for title in empty]


def _on_axes(columns: list[Column], axes: list[Column]) -> list[str]:
    """The notes that name the columns used, and one that may be a coordinate with more bad cells than good ones."""
    if named_axes([each.heading for each in axes]):
        return []
    doubts = [
        f"Column {quoted(each.title)} holds more text than numbers, so it is not a coordinate."
        for each in columns
        if not each.is_numeric and not is_never_coordinate(each.heading) and has_numeral(each.sample)
    ]
    return [f"The coordinates are {'columns' if axes[1:] else 'column'} {listing(axes)}.", *doubts[:1]]


def _as_classes(cells: list[str]) -> list[str]:
    """Labels, where "Red", "RED" and "red." all take the most common spelling."""
    counts, usual = Counter(cells), dict[str, str]()
    folded = {cell: unicodedata.normalize("NFKC", as_label(cell)).casefold().removesuffix(".") for cell in counts}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell != folded[cell], len(cell))):
        usual.setdefault(folded[cell], as_label(cell))
    # Two spellings and nothing else, as "a" and "A", are two classes.
    return [usual[folded[cell]] if len(usual) > 1 else as_label(cell) for cell in cells]


def refuse_named_totals(number: int, cells: list[str]) -> None:
    """Refuses a table's last row if it calls itself a total."""
    for cell in filter(_TOTAL.fullmatch, cells):
        raise _totals(number, cell)


def _check_sums(numbers: Ints, coords: Floats, labels: list[str] | None) -> list[str]:
    """Refuses a row whose name and numbers both say that it sums up others. If only the numbers do, notes it."""
    if len(coords) < 3:
        return []
    all_labels = "".join(labels or ()).casefold()
    if labels and any(word in all_labels for word in _TOTAL_WORDS):
        above, start = np.vstack([np.zeros_like(coords[0]), coords.cumsum(axis=0)]), 0
        for row in [row for row, label in enumerate(labels) if _TOTAL.fullmatch(label)][:1000]:
            # It may sum up its own group, all rows above it, or all rows below it. Totals are often rounded.
            for first, stop in (start, row), (0, row), (row + 1, len(coords)):
                if stop - first > 1 and np.allclose(coords[row], above[stop] - above[first], rtol=0.01, atol=0):
                    raise _totals(numbers[row], labels[row])
            start = row + 1
    last, others = coords[-1], coords[:-1]
    is_sum = last.any() and np.allclose(last, others.sum(axis=0), rtol=1e-6, atol=0)
    if labels:
        is_mean = _MEAN.fullmatch(labels[-1]) and (is_sum or np.allclose(last, others.mean(axis=0), rtol=0.01, atol=0))
        if is_mean or (is_sum and (not labels[-1] or "total" in labels[-1].lower()) and all(labels[:-1])):
            raise _totals(numbers[-1], labels[-1])
    if is_sum and (np.count_nonzero(others, axis=0) > 1).all():
        return [f"Row {numbers[-1]} is the sum of the others. If it holds totals, delete it."]
    return []


def _totals(number: int, name: str) -> InputError:
    row = f"Row {number} ({quoted(name)})" if name else f"Row {number}"
    return InputError(f"{row} looks like totals, not a point. Delete the row, or rename it if it is a point.")
