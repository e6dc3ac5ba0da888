"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from lso_viz.core.inputs import Floats

_SPACERS = " \u00a0\u202f\u2009'’"
_MISSING = re.compile(r"|n/?a|nan|<na>|null|none|nil|missing|[-–—?.]+|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)
# What was meant as a number, readable or not: "12 km", "$5", "(1.5", "7-".
_NUMERAL = re.compile(
    rf"[-+−(\[$€£~<> ]{{0,4}}[.,]?\d[\d.,{_SPACERS}]{{0,40}}(e[-+]?\d+)?( [^\W\d]{{1,3}}|°[NSEW]?)?[-)\]%€$]{{0,2}}",
    re.IGNORECASE,
)
_GROUPED = {
    decimal: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group}{_SPACERS}]\d{{3}})+([{decimal}]\d*)?")
    for decimal, group in (".,", ",.")
}
_WITHOUT_GROUPS = {decimal: str.maketrans("", "", group + _SPACERS) for decimal, group in (".,", ",.")}


def number(cell: str, decimal: str = ".") -> float:
    """The cell's value with this decimal mark, or NaN."""
    cell = cell.replace("−", "-")
    if _GROUPED[decimal].fullmatch(cell):
        cell = cell.translate(_WITHOUT_GROUPS[decimal])
    if "_" in cell or (decimal == "," and "." in cell):
        return np.nan
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return np.nan


def numbers(cells: Sequence[str], decimal: str = ".") -> Floats:
    """`number` for many cells."""
    joined = "".join(cells)
    if "_" not in joined and (decimal == "." or "." not in joined):
        # Plain numbers, as nearly all are, convert several times faster in one call.
        with suppress(ValueError):
            return np.array(cells if decimal == "." else [cell.replace(",", ".") for cell in cells], dtype=np.float64)
    return np.array([number(cell, decimal) for cell in cells], dtype=np.float64)


def is_numeral(cell: str) -> bool:
    """Whether the cell was meant as a number, even if it cannot be used as one."""
    return bool(_NUMERAL.fullmatch(cell)) or not np.isnan(number(cell))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_numeral(cell) and not is_missing(cell)


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column is one of numbers, bad cells and all. Long columns are judged by an even sample."""
    sample = cells[:: 1 + len(cells) // 200]
    if not any(sample):
        sample = [cell for cell in cells if cell][:200]
    return bool(sample) and sum(map(is_numeral, sample)) >= sum(map(is_word, sample))
