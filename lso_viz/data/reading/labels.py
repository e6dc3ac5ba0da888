"""Labels on their way into and out of files, and into messages."""

import re
import unicodedata
from collections import Counter

import numpy as np

from lso_viz.data.reading.cells import Cells

# Spreadsheets run a cell that starts like this. An apostrophe in front makes it text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")


def guarded(text: str) -> str:
    """Text as a CSV cell that no spreadsheet takes for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def printable(text: str) -> str:
    """With accents composed, and without control characters or a terminal's color codes."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


def as_label(cell: str) -> str:
    """A cell as one printable line, without the guard that `guarded` adds."""
    if not (cell.isascii() and cell.isprintable()):
        cell = " ".join(printable(cell).split())
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def as_labels(cells: Cells) -> list[str]:
    """`as_label` for many cells, of which it leaves printable ASCII alone."""
    labels = list(cells)
    for row in np.flatnonzero(cells.matching("^'|[^ -~]")).tolist():
        labels[row] = as_label(labels[row])
    return labels


def as_classes(column: Cells) -> list[str]:
    """Labels, where "Red", "RED" and "red." all take the most common spelling."""
    cells = list(column)
    counts, usual = Counter(cells), dict[str, str]()
    spelling = {}
    for cell in sorted(counts, key=lambda cell: (-counts[cell], cell != _folded(cell), len(cell))):
        spelling[cell] = usual.setdefault(_folded(as_label(cell)), as_label(cell))
    # Two spellings and nothing else, as "a" and "A", are two classes.
    return [spelling[cell] for cell in cells] if len(usual) > 1 else as_labels(column)


def quoted(cell: object) -> str:
    """A cell or a name, for a message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
