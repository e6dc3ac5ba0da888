"""Text with cells between commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import MOST_BYTES, MOST_COLUMNS, check_size
from lso_viz.data.reading.cells import WKT_POINT, is_numeral
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.headings import is_known, named_axes, plain

DELIMITERS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 60, 400
_COMMENT = re.compile(r"(?m)^#.*")
_MARKDOWN_RULE = re.compile(r"(?m)^(?=.*---)(?=.*\|)[-|: ]+$")
_SPACED_DECIMAL_COMMAS = re.compile(r"[^,]*\d,\d+( +[^,\s]+)* +[-+]?\d+,\d+( +[-+]?\d+,\d+| +[^,\s]+)*\s*")


def delimited_grid(text: str) -> Grid:
    delimiter = _delimiter(text)
    if delimiter == " ":
        text = re.sub(r" (?<=\d ) *# .*", "", text.replace("\t", " ").replace("\u00a0", " "))
    elif delimiter == "|":
        text = _MARKDOWN_RULE.sub("", text)
    check_size(cells=count_words(text) if delimiter == " " else text.count(delimiter))
    # A lone quote in a comment would swallow the lines that follow, and `csv` allows no padding after a quote.
    if '"' in text:
        text = _COMMENT.sub(lambda line: line[0].replace('"', "") if line[0].count('"') % 2 else line[0], text)
        text = re.sub(rf'(?m)" +(?={"" if delimiter == " " else re.escape(delimiter) + "|"}$)', '"', text)
    if len(longest := max(io.BytesIO(text.encode()), key=len, default=b"").decode()) > MOST_COLUMNS:
        unquoted = re.sub('"[^"]*"', "_", longest).rstrip(f" \n{delimiter}")
        check_size(columns=count_words(f"{unquoted} ") if delimiter == " " else unquoted.count(delimiter) + 1)
    return _parsed(text, delimiter).trimmed()


def count_words(text: str) -> int:
    """Without making a string of each, which a file past the limits has no memory for."""
    is_space = np.frombuffer(text.encode(), np.uint8) <= ord(" ")
    return int(np.count_nonzero(is_space[1:] > is_space[:-1]))


def _parsed(text: str, delimiter: str) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_BYTES))  # A map's outline in one cell passes the default.
    lines = map(bytes.decode, io.BytesIO(text.encode()))  # `StringIO` would take four bytes a character.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    last_lines = [0]  # A cell in quotes may run over several lines.

    def rows() -> Iterator[list[str]]:
        for row in reader:
            last_lines.append(reader.line_num)
            yield row

    try:
        grid = Grid.of_texts(rows(), delimiter=delimiter)
    except csv.Error:
        row = last_lines[-1] + 1
        raise InputError(f"Row {row}: a cell's opening quote (\") is not closed at the end of the cell.") from None
    return replace(grid, numbers=np.array(last_lines[:-1], np.int64) + 1, spans_lines=last_lines[-1] > len(grid))


def _delimiter(text: str) -> str:
    """The one in a header that is plainly one, or else the one that sets numbers apart in the most lines."""
    filled = (line[0] for line in re.finditer(".+", text) if not line[0].isspace())
    lines = [line[:_SAMPLE_CHARACTERS].strip(" ") for line in islice(filled, 300)]
    lines = [WKT_POINT.sub("0", line) for line in lines if not line.startswith("#")] or lines
    for line, delimiter in product(lines[:5], DELIMITERS + " "):
        cells = _cells(line, delimiter)
        is_header = named_axes(cells) or (len(cells) > 1 and plain(cells[0]) == "name" and delimiter != " ")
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
