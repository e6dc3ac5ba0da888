"""Cells as numbers and as labels, however people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, filterfalse, islice
from typing import TypeAlias

import numpy as np

from lso_viz.core.inputs import LARGEST_COORDINATE, Floats, InputError
from lso_viz.data.questions import OpenQuestion
from lso_viz.data.reading.grid import Cells

# Says where the cell at a row and a column is in the file.
Place: TypeAlias = Callable[[int, int], str]

# A point in the well-known text of geographic programs, which stands for two numbers.
WKT_POINT = re.compile(r"(?:SRID=\d+;)?POINT ?[ZM]{0,2} ?\(\s*([^\s()]+) +([^\s()]+)[^()]*\)", re.IGNORECASE)
_SPACERS = " \u00a0\u202f\u2009'’"
_MISSING = re.compile(r"|n/?a|nan|<na>|null|none|nil|missing|[-–—?.]+|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)
# What was meant as a number, readable or not: "12 km", "$5", "(1.5", "7-".
_NUMERAL = re.compile(
    rf"[-+−(\[$€£~<> ]{{0,4}}[.,]?\d[\d.,{_SPACERS}]{{0,40}}(e[-+]?\d+)?( [^\W\d]{{1,3}}|°[NSEW]?)?[-)\]%€$]{{0,2}}"
    rf"|{WKT_POINT.pattern}",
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
# Spreadsheets run a cell that starts like this. An apostrophe in front makes it text.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")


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
    """`number` for a column. Most hold only what Python's `float` reads, which is far quicker."""
    joined = "".join(cells.tolist()) if cells.dtype == object else ""
    if "_" not in joined and not (decimal == "," and "." in joined):
        with suppress(ValueError):
            has_points = decimal == "." or not joined
            return np.asarray(cells if has_points else [cell.replace(",", ".") for cell in cells], np.float64)
    return np.array([number(cell, decimal) for cell in cells], np.float64)


def has_commas(cells: Cells) -> bool:
    return cells.dtype == object and "," in "".join(cells.tolist())


def is_numeral(cell: str) -> bool:
    """Whether the cell was meant as a number, even if it cannot be used as one."""
    return bool(_NUMERAL.fullmatch(cell) or (_NUMBER_START.match(cell) and not math.isnan(number(cell))))


def has_numeral(cells: Iterable[str]) -> bool:
    return any(map(is_numeral, cells))


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_numeral(cell) and not is_missing(cell)


def holds_numbers(cells: Sequence[str]) -> bool:
    """Whether a column is one of numbers, bad cells and all. Long columns are judged by an even sample."""
    sample = list(filter(None, cells[:: 1 + len(cells) // 100])) or list(islice(filter(None, cells), 100))
    others = list(filterfalse(is_numeral, sample))
    return bool(sample) and len(sample) - len(others) >= len(others) - sum(map(is_missing, others))


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether these are 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(all(cell == str(row) for row, cell in enumerate(cells, first)) for first in (0, 1))


def are_whole(cells: Iterable[str]) -> bool:
    return all(map(str.isdecimal, cells))


def checked_values(columns: list[Cells], place: Place, decimal: str | None, delimiter: str) -> Floats:
    """The columns' values, side by side. A cell that has none is refused."""
    decimal = decimal or _decimal_mark(columns, place, delimiter)
    values = _side_by_side(columns, decimal)
    if len(faults := np.argwhere(~(np.abs(values) <= LARGEST_COORDINATE))):
        (row, at), more = faults[0], len(faults) - 1
        others = f" {more:,} more {'cells are' if more > 1 else 'cell is'} at fault." if more else ""
        raise InputError(f"{place(row, at)}: {_fault(str(columns[at][row]), values[row, at], decimal)}.{others}")
    spelling: dict[float, str] = {}
    for row, at in np.argwhere((np.abs(values) >= 2**53) & (columns[0].dtype == object)):
        cell = columns[at][row]
        if cell.lstrip("-").isdecimal() and (other := spelling.setdefault(values[row, at], cell)) != cell:
            raise InputError(f"{place(row, at)}: {cell} is too long to tell from {other}. Subtract a common offset.")
    return values


def _side_by_side(columns: list[Cells], decimal: str) -> Floats:
    return np.column_stack([numbers(cells, decimal) for cells in columns])


def _decimal_mark(columns: list[Cells], place: Place, delimiter: str) -> str:
    """The mark that reads more cells. "1,234" alone is asked about, except between semicolons."""
    if not any(map(has_commas, columns)):
        return "."
    with_comma = _side_by_side(columns, ",")
    unread = np.isnan(with_comma).sum()
    if not unread and (delimiter == ";" or any(math.isnan(number(cell)) for cell in chain(*columns))):
        return ","
    with_point = _side_by_side(columns, ".")
    if unread:
        return "," if unread < np.isnan(with_point).sum() else "."
    row, at = np.argwhere(with_point != with_comma)[0]
    doubt = f"{quoted(columns[at][row])} could be {with_comma[row, at]:.15g} or {with_point[row, at]:.15g}"
    raise OpenQuestion(f"{place(row, at)}: {doubt}. Which is the decimal mark?", "decimal")


def _fault(cell: str, value: float, decimal: str) -> str:
    if is_missing(cell):
        return f"the value is missing ({quoted(cell)})" if cell else "the value is missing"
    if not np.isnan(value):
        return f"{quoted(cell)} is {'not finite' if np.isinf(value) else f'beyond ±{LARGEST_COORDINATE:g}'}"
    if is_numeral(cell) and not np.isnan(number(cell, "," if decimal == "." else ".")):
        return f"{quoted(cell)} is not a number with the decimal {'point' if decimal == '.' else 'comma'} used here"
    return f"{quoted(cell)} is not a number"


def printable(text: str) -> str:
    """With accents composed, and without control characters or a terminal's color codes."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def as_label(cell: str) -> str:
    """A cell as one printable line, without the apostrophe that keeps a spreadsheet from running it."""
    if not (cell.isascii() and cell.isprintable()):
        # JSON can spell half of a surrogate pair, which no encoding can write.
        cell = " ".join(printable(cell.encode(errors="replace").decode()).split())
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell


def as_labels(cells: list[str]) -> list[str]:
    joined = "".join(cells)
    return cells if joined.isascii() and joined.isprintable() and "'" not in joined else list(map(as_label, cells))


def quoted(cell: object) -> str:
    """A cell or a name, for a message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")
