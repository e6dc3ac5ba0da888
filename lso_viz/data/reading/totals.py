"""Noticing a row of totals, which is not a point."""

import re
from collections.abc import Iterable

import numpy as np

from lso_viz.core.inputs import Flags, Floats, InputError
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.columns import Sheet
from lso_viz.data.reading.labels import quoted

_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale|totaal|suma|somme|итого|合计|合計|σ):?", re.IGNORECASE
)
_MEAN = re.compile(r"(mean|average|avg|all|overall):?", re.IGNORECASE)


def refuse_named_totals(number: int, cells: Iterable[object]) -> None:
    """Refuses a table's last row if it calls itself a total."""
    for cell in cells:
        if isinstance(cell, str) and _TOTAL.fullmatch(cell):
            raise _refusal(number, cell)


def check_sums(sheet: Sheet, coords: Floats, labels: Cells | None) -> list[str]:
    """Refuses a row whose name and numbers both say that it sums up others. If only the numbers do, notes it."""
    if len(coords) < 3:
        return []
    last = len(coords) - 1
    named = np.flatnonzero(labels.matching(f"(?i)^{_TOTAL.pattern}$") if labels else [])
    if labels and named.size:
        above = np.vstack([np.zeros_like(coords[0]), coords.cumsum(axis=0)])
        # It may sum up its own group, all rows above it, or all rows below it.
        group_starts = np.append(0, named[:-1] + 1)
        for start, stop in (group_starts, named), (np.zeros_like(named), named), (named + 1, len(coords)):
            for row in named[(stop - start > 1) & _agree(coords[named], above[stop] - above[start])]:
                raise _refusal(sheet.row_numbers[row], labels[int(row)])
    is_sum = coords[last].any() and np.allclose(coords[last], coords[:last].sum(axis=0), rtol=1e-6, atol=0)
    if labels and _MEAN.fullmatch(labels[last]) and (is_sum or _agree(coords[last], coords[:last].mean(axis=0))):
        raise _refusal(sheet.row_numbers[last], labels[last])
    if is_sum and labels and (not labels[last] or "total" in labels[last].lower()) and labels[:last].filled.all():
        raise _refusal(sheet.row_numbers[last], labels[last])
    if is_sum and (np.count_nonzero(coords[:last], axis=0) > 1).all():
        return [f"Row {sheet.row_numbers[last]} is the sum of the others. If it holds totals, delete it."]
    return []


def _agree(shown: Floats, exact: Floats) -> Flags:
    return np.asarray(np.isclose(shown, exact, rtol=0.01, atol=0).all(axis=-1))  # Totals are often rounded.


def _refusal(number: int, name: str) -> InputError:
    return InputError(
        f"Row {number}{f' ({quoted(name)})' * bool(name)} looks like totals, not a point. "
        "Delete the row, or rename it if it is a point."
    )
