"""Text with cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lso_viz.core.inputs import InputError
from lso_viz.data.grid import Grid, filled_rows
from lso_viz.data.limits import check_size
from lso_viz.data.numerals import is_numeral

DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 2000
# Excel's note of the separator, and the fence around code that was copied from a page.
_WRAPPING = re.compile(r"\A\s*?(sep=.|```\w*)$|^```\s*\Z", re.MULTILINE)
_SPACED_DECIMAL_COMMAS = re.compile(r"[^,]*\d,\d+( +[^,\s]+)* +[-+]?\d+,\d+( +[-+]?\d+,\d+| +[^,\s]+)*\s*")


def delimited_grid(text: str) -> Grid:
    if "sep=" in text[:20] or "```" in text[:20]:
        text = _WRAPPING.sub("", text)
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
        text = re.sub(r"(?<=\d) +# .*", "", text) if "# " in text else text
        check_size(cells=text.count(" ") - 2 * text.count("  "))
    else:
        check_size(cells=text.count(delimiter))
    return Grid(filled_rows(_split(text, delimiter)), delimiter)


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # Padding is taken off first, since a strict reader allows none after a closing quote.
    lines = (_unquoted_comment(line).strip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is too long, or its" if "limit" in str(error) else "a cell's"
        raise InputError(f'Row {start}: {cause} opening quote (") is not closed at the end of the cell.') from None


def _unquoted_comment(line: str) -> str:
    """A lone quote in a comment would swallow the lines that follow."""
    return line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line


def _delimiter(text: str) -> str:
    """The first that sets numbers apart in at least half of the first lines that have digits."""
    lines = [line[:_SAMPLE_CHARACTERS].strip(" \n") for line in islice(filter(str.strip, io.StringIO(text)), 1000)]
    lines = [line for line in lines if not line.startswith("#")] or lines
    sample = [line for line in lines if re.search(r"\d", line)][:_SAMPLE_LINES]
    # Titles come first, so the later half of the lines decides.
    sample = sample[(len(sample) - 1) // 2 :]
    spaced = any(map(_SPACED_DECIMAL_COMMAS.fullmatch, sample)) and all(" " in line for line in sample)
    for delimiter in (DELIMITERS[:-1] if spaced else DELIMITERS) + " ":
        if sample and 2 * sum(_sets_numbers_apart(line, delimiter) for line in sample) >= len(sample):
            return delimiter
    if len(lines) > 1 and (present := [each for each in DELIMITERS if each in lines[0] or lines[-1].endswith(each)]):
        return present[0]
    return next((each for each in DELIMITERS if any(each in line for line in lines)), "\t")


def _sets_numbers_apart(line: str, delimiter: str) -> bool:
    with suppress(csv.Error):
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
        return sum(map(bool, cells)) > 1 and any(is_numeral(cell) and cell[-1] != "," for cell in cells)
    return False
