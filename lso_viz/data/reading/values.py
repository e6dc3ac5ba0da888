"""Turning the chosen cells into numbers, or saying which cell is at fault."""

from collections.abc import Callable

import numpy as np

from lso_viz.core.inputs import LARGEST_COORDINATE, Floats, InputError
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.labels import quoted
from lso_viz.data.reading.numerals import is_missing, is_numeral, number, numbers

_OTHER_MARK = {".": ",", ",": "."}


def checked_values(cells: Cells | Floats, place: Callable[[int], str], delimiter: str, decimal: str | None) -> Floats:
    """The value of each cell. `place` says where the cell at a position is."""
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {quoted(decimal)}.')
    if isinstance(cells, np.ndarray):
        values, decimal = cells, "."
    elif decimal or not cells.hold(","):
        values, decimal = numbers(cells, decimal or "."), decimal or "."
    else:
        values, decimal = _by_better_mark(cells, place, delimiter)
    if (faults := np.flatnonzero(~(np.abs(values) <= LARGEST_COORDINATE))).size:
        position = int(faults[0])
        others = f" {len(faults) - 1:,} more cell{'s are' if len(faults) > 2 else ' is'} at fault." * (len(faults) > 1)
        raise InputError(f"{place(position)}: {_fault(str(cells[position]), values[position], decimal)}.{others}")
    return values


def _by_better_mark(cells: Cells, place: Callable[[int], str], delimiter: str) -> tuple[Floats, str]:
    """With the decimal mark that reads more cells. "1,234" alone is asked about, except between semicolons."""
    with_comma = numbers(cells, ",")
    unread = int(np.isnan(with_comma).sum())
    if not unread and (delimiter == ";" or any(np.isnan(number(cell)) for cell in cells)):
        return with_comma, ","
    with_point = numbers(cells, ".")
    if not unread:
        position = int(np.argmax(with_point != with_comma))
        raise InputError(
            f"{place(position)}: {quoted(cells[position])} could be {with_comma[position]:.15g} or "
            f'{with_point[position]:.15g}. Say which under “Decimal mark”, or with decimal="," or decimal=".".'
        )
    return (with_comma, ",") if unread < np.isnan(with_point).sum() else (with_point, ".")


def _fault(cell: str, value: float, decimal: str) -> str:
    if not cell:
        return "the value is missing"
    if is_missing(cell):
        return f"the value is missing ({quoted(cell)})"
    if np.isinf(value):
        return f"{quoted(cell)} is not finite"
    if np.isfinite(value):
        return f"{quoted(cell)} is beyond ±{LARGEST_COORDINATE:g}"
    if is_numeral(cell) and not np.isnan(number(cell, _OTHER_MARK[decimal])):
        return f"{quoted(cell)} is not a number with the decimal {'point' if decimal == '.' else 'comma'} used here"
    return f"{quoted(cell)} is not a number"
