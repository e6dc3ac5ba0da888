"""Text with cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.data.grid import Grid, filled_rows
from lso_viz.data.headings import is_known, names_coordinates, plain
from lso_viz.data.limits import check_size
from lso_viz.data.numerals import is_numeral

DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 400
_SPACED_DECIMAL_COMMAS = re.compile(r"[^,]*\d,\d+( +[^,\s]+)* +[-+]?\d+,\d+( +[-+]?\d+,\d+| +[^,\s]+)*\s*")


def delimited_grid(text: str) -> Grid:
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
        text = re.sub(r"(?<=\d) +# .*", "", text) if "# " in text else text
        inked = np.frombuffer(text.encode(), np.uint8) > ord(" ")
        check_size(cells=int(np.count_nonzero(inked[1:] > inked[:-1])))
    else:
        check_size(cells=text.count(delimiter))
    return Grid(filled_rows(_split(text, delimiter)), delimiter)


def _split(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines: Iterator[str] = io.StringIO(text)
    if '"' in text:  # A strict reader allows no padding after a closing quote.
        lines = (_unquoted_comment(line).strip(" \n") + "\n" for line in lines)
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
    """The one in a header that is plainly one, or else the one that sets numbers apart in the most lines."""
    lines = [line[:_SAMPLE_CHARACTERS].strip(" \n") for line in islice(filter(str.strip, io.StringIO(text)), 1000)]
    lines = [line for line in lines if not line.startswith("#")] or lines
    for line, delimiter in product(lines[:5], DELIMITERS + " "):
        cells = _cells(line, delimiter)
        is_header = names_coordinates(cells) or (len(cells) > 1 and plain(cells[0]) == "name" and delimiter != " ")
        if is_header and (delimiter != " " or all(map(is_known, cells))):
            return delimiter
    sample = [line for line in lines if re.search(r"\d", line)][:_SAMPLE_LINES]
    # Titles come first, so the later half of the lines decides.
    sample = sample[(len(sample) - 1) // 2 :]
    spaced = any(map(_SPACED_DECIMAL_COMMAS.fullmatch, sample)) and all(" " in line for line in sample)
    candidates = (DELIMITERS[:-1] if spaced else DELIMITERS) + " "
    scores = {each: sum(_has_number_apart(_cells(line, each)) for line in sample) for each in candidates}
    if sample and 2 * max(scores.values()) >= len(sample):
        return max(scores, key=scores.__getitem__)
    if len(lines) > 1 and (present := [each for each in DELIMITERS if each in lines[0] or lines[-1].endswith(each)]):
        return present[0]
    return next((each for each in DELIMITERS if any(each in line for line in lines)), "\t")


def _cells(line: str, delimiter: str) -> list[str]:
    line = line.replace("\t", " ") if delimiter == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def _has_number_apart(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(is_numeral(cell) and cell[-1] not in ",;" for cell in cells)
