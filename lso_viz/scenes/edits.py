"""A reader's changes to a table, kept as a list so that a link can carry them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lso_viz.core.inputs import InputError, as_integer, as_points, lengths
from lso_viz.data.tables import DistanceTable, PointTable, Table, names_of, unused_name

MOST_EDITS = 500


class Edit(NamedTuple):
    """One of: "move" `row` to `values`; "add" a point at `values`; "remove" `row`; "recolor" `row` into the
    next class; set the matrix "entry" in `row` and column `values[0]` to `values[1]`."""

    verb: str
    row: int = 0
    values: tuple[float, ...] = ()


def with_edit(edits: tuple[Edit, ...], edit: Edit) -> tuple[Edit, ...]:
    """The list with one more edit. A drag is many moves of one point, of which only the last matters."""
    if edits and edit.verb == "move" and edits[-1][:2] == edit[:2] and len(edits[-1].values) <= len(edit.values):
        edits = edits[:-1]
    return (*edits, edit)


def edited(table: Table, edits: Sequence[Edit]) -> Table:
    if len(edits) > MOST_EDITS:
        raise InputError(f"A scene holds at most {MOST_EDITS} edits. Download the points and load them again.")
    for edit in edits:
        if edit.verb != "add":
            as_integer(edit.row, "An edit's row", 0, len(table) - 1)
        if isinstance(table, PointTable):
            table = _edit_points(table, edit)
        elif isinstance(table, DistanceTable) and edit.verb == "entry" and len(edit.values) == 2:
            table = _edit_entry(table, edit.row, *edit.values)
        else:
            raise InputError(f"The edit {edit.verb[:20]!r} does not apply to this data.")
    return table


def _edit_points(table: PointTable, edit: Edit) -> PointTable:
    verb, row, values = edit
    if verb == "remove":
        return table.take(np.delete(np.arange(len(table)), row))
    if verb == "recolor" and table.classes:
        kinds, classes = sorted(set(table.classes)), table.classes.copy()
        classes[row] = kinds[(kinds.index(classes[row]) + 1) % len(kinds)]
        return replace(table, classes=classes)
    if verb not in ("add", "move") or not values or not len(table):
        raise InputError(f"The edit {verb[:20]!r} does not apply to these points.")
    place = as_points([values], "The new position")[0, : table.coords.shape[1]]
    if verb == "add":
        # A click gives two coordinates; the others, and the class, are the nearest point's.
        names, nearest = names_of(table), lengths(table.coords[:, : len(place)] - place).argmin()
        row = len(table)
        table = replace(table.take(np.append(np.arange(row), nearest)), labels=[*names, unused_name(names)])
    coords = table.coords.copy()
    coords[row, : len(place)] = place
    return replace(table, coords=coords)


def _edit_entry(table: DistanceTable, row: int, column: float, distance: float) -> DistanceTable:
    if column not in range(len(table)) or column == row or not 0 <= distance < np.inf:
        raise InputError("An entry off the diagonal can be set, to a finite distance of 0 or more.")
    matrix = table.matrix.copy()
    matrix[row, int(column)] = matrix[int(column), row] = distance
    return replace(table, matrix=matrix)
