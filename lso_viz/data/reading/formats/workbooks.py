"""Excel's .xlsx files."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import MOST_ROWS, check_bytes
from lso_viz.data.reading.grid import Grid, Rows, within_limits
from lso_viz.data.reading.labels import quoted
from lso_viz.data.reading.margins import has_numeral


def workbook_grid(content: bytes) -> Grid:
    """The first visible sheet that has a column's worth of numbers."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile stops unpacking a member at its declared size.
            check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the file")
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and the like
            return _first_table(content)
    except InputError:
        raise
    except Exception:  # A damaged workbook fails in any of openpyxl's layers, each with errors of its own.
        raise InputError(
            "The file is an archive, but not an .xlsx workbook that can be read. Save the table as .xlsx, CSV or .npy."
        ) from None


def _first_table(content: bytes) -> Grid:
    import openpyxl  # It takes longer to import than most files take to read.

    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=cached, keep_links=False)
        for cached in (True, False)
    )
    sheets = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    chosen, numbers = Grid(Rows.of([])), -1
    for sheet in sheets[:20]:
        rows = Rows.of(within_limits(_rows(sheet, formulas[sheet.title]))).trimmed()
        if (count := sum(map(has_numeral, rows[:100]))) > numbers:
            notes = [f"Of {len(sheets)} sheets, {quoted(sheet.title)} was read."] * (len(sheets) > 1)
            chosen, numbers = Grid(rows, notes=notes), count
        if numbers > 1:
            break
    return chosen


def _rows(sheet: Any, formula_sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Cells as text. A formula that was never calculated gives its own text, so as not to pass for an empty cell."""
    for each in sheet, formula_sheet:
        each.reset_dimensions()  # Writers declare sizes that are too small, or vast.
    formula_rows, characters = enumerate(formula_sheet.iter_rows(values_only=True), 1), 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if not row and number <= MOST_ROWS:
            continue
        values = [cell.value for cell in row]
        # Filler for cells that the file leaves out has no coordinate.
        if any(cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate") for cell in row):
            written = next(cells for at, cells in formula_rows if at == number)
            values = [
                old if cell.data_type != "n" or old is not None else new
                for cell, old, new in zip(row, values, written, strict=True)
            ]
        texts = ["" if value is None else str(value) for value in values]
        # A workbook stores a text once, however many cells hold it.
        check_bytes(characters := characters + sum(map(len, texts)), "Unpacked, the file")
        yield number, texts
