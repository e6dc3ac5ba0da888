"""Numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Sequence
from itertools import filterfalse, islice

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.data.reading.cells import Cells

_SPACERS = " \u00a0\u202f\u2009'’"
_MISSING = re.compile(r"|n/?a|nan|<na>|null|none|nil|missing|[-–—?.]+|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)
# What was meant as a number, readable or not: "12 km", "$5", "(1.5", "7-".
_NUMERAL = re.compile(
    rf"[-+−(\[$€£~<> ]{{0,4}}[.,]?\d[\d.,{_SPACERS}]{{0,40}}(e[-+]?\d+)?( [^\W\d]{{1,3}}|°[NSEW]?)?[-)\]%€$]{{0,2}}",
    re.IGNORECASE,
)
_NUMBER_START = re.compile(r"\s*[-+−－＋]?([.．]?\d|inf)", re.IGNORECASE)
# The typographic minus, and the full-width characters of East Asian keyboards.
_AS_ASCII = str.maketrans("−－＋．，０１２３４５６７８９", "--+.,0123456789")
_GROUPED = {
    decimal: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{group}{_SPACERS}]\d{{3}})+([{decimal}]\d*)?")
    for decimal, group in (".,", ",.")
}
_WITHOUT_GROUPS = {decimal: str.maketrans("", "", group + _SPACERS) for decimal, group in (".,", ",.")}


def number(cell: str, decimal: str = ".") -> float:
    """The cell's value with this decimal mark, or NaN."""
    cell = cell if cell.isascii() else cell.translate(_AS_ASCII)
    if _GROUPED[decimal].fullmatch(cell):
        cell = cell.translate(_WITHOUT_GROUPS[decimal])
    if "_" in cell or (decimal == "," and "." in cell):
        return np.nan
    try:
        return float(cell.replace(decimal, "."))
    except ValueError:
        return np.nan


def numbers(cells: Cells, decimal: str = ".") -> Floats:
    """`number` for many cells. Only those that are not plain, such as "1 234" or a fault, are looked at singly."""
    values = cells.plain_numbers(decimal)
    others = np.isnan(values)
    values[others] = [number(cell, decimal) for cell in cells[others]]
    return values


def is_numeral(cell: str) -> bool:
    """Whether the cell was meant as a number, even if it cannot be used as one."""
    return bool(_NUMERAL.fullmatch(cell) or (_NUMBER_START.match(cell) and not math.isnan(number(cell))))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_numeral(cell) and not is_missing(cell)


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column is one of numbers, bad cells and all. Long columns are judged by an even sample."""
    sample = cells[:: 1 + len(cells) // 200]
    if isinstance(sample, Cells) and 2 * np.count_nonzero(np.isfinite(sample.plain_numbers())) > len(sample):
        return True
    sample = list(filter(None, sample)) or list(islice(filter(None, cells), 200))
    others = list(filterfalse(is_numeral, sample))
    return bool(sample) and len(sample) - len(others) >= len(others) - sum(map(is_missing, others))
