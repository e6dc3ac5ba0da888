"""Telling a file's format from its content, so that pasted text and misnamed files read alike."""

import re
from dataclasses import replace

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_bytes
from lso_viz.data.reading.formats.arrays import npy_grid
from lso_viz.data.reading.formats.decoding import as_text
from lso_viz.data.reading.formats.delimited import delimited_grid
from lso_viz.data.reading.formats.json_tables import is_json, json_grid
from lso_viz.data.reading.formats.workbooks import workbook_grid
from lso_viz.data.reading.grid import Array, Grid

# Excel's note of the separator, and the fence around code that was copied from a page.
_WRAPPING = re.compile(r"\A\s*?(sep=.|```\w*)$|^```\s*\Z", re.MULTILINE)
_READERS = {b"\x93NUMPY": npy_grid, b"PK\x03\x04": workbook_grid}
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"PAR1": "a Parquet file",
    b"{\\rtf": "rich text",
    **{bytes([0x80, protocol]): "a Python pickle, which is never loaded" for protocol in range(2, 6)},
}


def is_binary(content: bytes) -> bool:
    return content.startswith((*_READERS, *_NOT_READ))


def grid_of(content: bytes) -> Grid | Array:
    check_bytes(len(content))
    for signature, what in _NOT_READ.items():
        if content.startswith(signature):
            raise InputError(f"The file is {what}. Save the table as CSV, .xlsx, .npy or JSON.")
    for signature, read in _READERS.items():
        if content.startswith(signature):
            return read(content)
    text, notes = as_text(content)
    if "sep=" in text[:20] or "```" in text[:20]:
        text = _WRAPPING.sub("", text)
    grid = json_grid(text) if is_json(text) else delimited_grid(text)
    return replace(grid, notes=notes)
