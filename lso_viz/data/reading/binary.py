"""NumPy's .npy files, from which pickles are never loaded, and Excel's .xlsx files."""

import io
import math
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.lib import format as npy

from lso_viz.core.inputs import InputError, as_reals
from lso_viz.data.limits import MOST_ROWS, check_bytes, check_size
from lso_viz.data.reading.cells import quoted
from lso_viz.data.reading.grid import Grid
from lso_viz.data.reading.layout import with_numerals


def binary_grid(content: bytes) -> Grid:
    """The table in a file that starts with one of the `SIGNATURES`."""
    read, damaged = next(way for start, way in SIGNATURES.items() if content.startswith(start))
    try:
        # Warnings are about styles, old headers, and values that are refused later, by row and column.
        with warnings.catch_warnings(action="ignore"):
            return read(io.BytesIO(content))
    except InputError:
        raise
    except ImportError:
        raise InputError("Excel workbooks cannot be read here. Save the sheet as CSV, or paste its cells.") from None
    except Exception:  # A damaged file fails in any of the library's layers, each with errors of its own.
        raise InputError(damaged) from None


def _array(file: io.BytesIO) -> Grid:
    shape, _, dtype = (npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0)(file)
    kinds = [dtype[name].kind for name in dtype.names] if dtype.names else [dtype.kind]
    if dtype.hasobject:
        raise InputError("The .npy file holds pickled Python objects, which are never loaded. Save numbers instead.")
    if not set(kinds) <= set("biufU" if dtype.names else "biuf"):
        raise InputError(f"The .npy file holds {str(dtype)[:60]}, not real numbers.")
    if len(shape) not in ((1,) if dtype.names else (1, 2)) or min(shape) < 1:
        raise InputError(f"The .npy file must have shape (n, d), one row per point, but has shape {shape}.")
    check_size(shape[0], math.prod(shape[1:]) * len(kinds), math.prod(shape) * len(kinds))
    check_bytes(math.prod(shape) * dtype.itemsize)
    file.seek(0)
    array = np.load(file, allow_pickle=False)
    if not dtype.names:
        rows, widths = np.arange(len(array), dtype=np.int64), np.full(len(array), array[0].size, np.int64)
        return Grid(as_reals(array, "The .npy file").ravel(), rows * widths, widths, rows + 1, header=[])
    # NumPy takes any four bytes for a character. Decoding refuses those that are none.
    texts = ([str(value).encode("utf-32").decode("utf-32") for value in row] for row in array.tolist())
    return Grid.of(texts, header=dtype.names)


def _workbook(file: io.BytesIO) -> Grid:
    """The first visible sheet that has a column's worth of numbers."""
    import openpyxl  # It takes longer to import than most files take to read.

    # zipfile stops unpacking a member at its declared size.
    check_bytes(sum(member.file_size for member in zipfile.ZipFile(file).infolist()), "Unpacked, the file")
    values = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    formulas = openpyxl.load_workbook(file, read_only=True, keep_links=False)
    sheets = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    chosen, most = Grid.of([]), -1
    for sheet in sheets[:20]:
        grid = Grid.of(_rows(sheet, formulas[sheet.title])).trimmed()
        if (count := len(with_numerals(grid[:100]))) > most:
            notes = [f"Of {len(sheets)} sheets, {quoted(sheet.title)} was read."] if len(sheets) > 1 else []
            chosen, most = grid.with_notes(*notes), count
        if most > 1:
            break
    return chosen


def _rows(sheet: Any, formula_sheet: Any) -> Iterator[Sequence[object]]:
    """A formula that was never calculated gives its own text, so as not to pass for an empty cell."""
    for each in sheet, formula_sheet:
        each.reset_dimensions()  # Writers declare sizes that are too small, or vast.
    formula_rows, count, characters = enumerate(formula_sheet.iter_rows(values_only=True), 1), 0, 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        if not row and number <= MOST_ROWS:
            yield ()
            continue
        check_size(rows=number - 1, cells=(count := count + len(row)))
        values, written = [cell.value for cell in row], None
        for at, cell in enumerate(row):
            # Filler for cells that the file leaves out has no coordinate.
            if cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate"):
                written = written or next(cells for row_number, cells in formula_rows if row_number == number)
                values[at] = written[at]
        # A workbook stores a text once, however many cells hold it.
        check_bytes(characters := characters + sum(map(len, map(str, filter(None, values)))), "Unpacked, the file")
        yield values


_NO_WORKBOOK = "The file is an archive, such as .zip, .npz or .ods, but not an .xlsx workbook that can be read."
# How each format starts, its reader, and what is said if that fails.
SIGNATURES = {
    b"\x93NUMPY": (_array, "The .npy file is damaged or cut short."),
    b"PK\x03\x04": (_workbook, f"{_NO_WORKBOOK} Save the table as .xlsx, CSV or .npy."),
}
