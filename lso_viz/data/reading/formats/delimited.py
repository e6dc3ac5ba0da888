"""Text with cells between commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lso_viz.core.inputs import Flags, InputError
from lso_viz.data.limits import check_size
from lso_viz.data.reading.cells import Cells
from lso_viz.data.reading.grid import Grid, Rows, within_limits
from lso_viz.data.reading.headings import is_known, names_coordinates, plain
from lso_viz.data.reading.numerals import is_numeral

DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 400
_SPACED_DECIMAL_COMMAS = re.compile(r"[^,]*\d,\d+( +[^,\s]+)* +[-+]?\d+,\d+( +[-+]?\d+,\d+| +[^,\s]+)*\s*")


def delimited_grid(text: str) -> Grid:
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\u00a0", " ")
        text = re.sub(r" (?<=\d ) *# .*", "", text) if "#" in text else text
    rows = _split(text, delimiter)
    return Grid((_with_quotes_read(rows, text, delimiter) if '"' in text else rows).trimmed(), delimiter)


def _split(text: str, delimiter: str) -> Rows:
    """A row for each line, cut at every delimiter whatever the quotes."""
    content = bytearray(text + "\n", "utf-8")
    codes = np.frombuffer(content, np.uint8)
    is_end = codes == ord(delimiter)
    if delimiter == " ":  # Only the first of several spaces ends a cell.
        is_end &= np.roll(codes != ord(" "), 1)
        is_end &= np.roll(codes != ord("\n"), 1)
    check_size(cells=int(np.count_nonzero(is_end)))
    line_ends = np.flatnonzero(codes == ord("\n"))
    is_end[line_ends] = True
    ends = np.flatnonzero(is_end)
    del is_end
    codes[ends] = ord(" ")  # which is stripped from the cell that follows
    stops = np.searchsorted(ends, line_ends) + 1
    widths = np.diff(stops, prepend=0)
    return Rows(Cells.cut(content, ends), np.arange(1, len(stops) + 1), stops - widths, widths)


def _with_quotes_read(rows: Rows, text: str, delimiter: str) -> Rows:
    """Quotes around a whole piece just come off. A line with any other quote is parsed again, by `csv`."""
    strays = np.flatnonzero(rows.cells.matching('^[^"].*"|^"[^"]*$|^"[^"]*".'))
    is_parsed = np.zeros(len(rows), bool)
    is_parsed[np.searchsorted(rows.starts, strays, "right") - 1] = True
    parsed = Rows.of(within_limits(_parsed(text.split("\n"), is_parsed, delimiter))) if strays.size else Rows.of([])
    return replace(rows, cells=rows.cells.unquoted())[~is_parsed].merged(parsed)


def _parsed(lines: list[str], is_parsed: Flags, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that start on the marked lines. The lines that a quoted cell runs on into are marked too."""
    taken: list[int] = []  # the numbers of the lines of the row under way

    def take() -> Iterator[str]:
        for position, is_marked in enumerate(is_parsed.tolist()):
            if taken or is_marked:
                is_parsed[position] = True
                taken.append(position + 1)
                # A strict reader allows no padding after a closing quote.
                yield _unquoted_comment(lines[position]).strip(" ") + "\n"

    try:
        for cells in csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield taken[0], cells
            taken.clear()
    except csv.Error as error:
        cause = "a cell is too long, or its" if "limit" in str(error) else "a cell's"
        raise InputError(f'Row {taken[0]}: {cause} opening quote (") is not closed at the end of the cell.') from None


def _unquoted_comment(line: str) -> str:
    """A lone quote in a comment would swallow the lines that follow."""
    return line.replace('"', "") if line.startswith("#") and line.count('"') % 2 else line


def _delimiter(text: str) -> str:
    """The one in a header that is plainly one, or else the one that sets numbers apart in the most lines."""
    filled = (line[0] for line in re.finditer(".+", text) if not line[0].isspace())
    lines = [line[:_SAMPLE_CHARACTERS].strip(" ") for line in islice(filled, 1000)]
    lines = [line for line in lines if not line.startswith("#")] or lines
    for line, delimiter in product(lines[:5], DELIMITERS + " "):
        cells = _cells(line, delimiter)
        is_header = names_coordinates(cells) or (len(cells) > 1 and plain(cells[0]) == "name" and delimiter != " ")
        if is_header and (delimiter != " " or all(map(is_known, cells))):
            return delimiter
    sample = list(islice(filter(re.compile(r"\d").search, lines), _SAMPLE_LINES))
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
