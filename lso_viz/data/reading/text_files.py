"""Reading lines of text from a file."""

import unicodedata

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_size
from lso_viz.data.reading.formats.by_content import is_binary
from lso_viz.data.reading.formats.content import FilePath, as_text, read_content
from lso_viz.data.tables import TextTable


def read_lines(path: FilePath) -> TextTable:
    """The lines of a text file as `.lines`, without their outer spaces. Empty lines are left out."""
    return parse_lines(read_content(path))


def parse_lines(content: bytes) -> TextTable:
    """`read_lines` for a file's content."""
    if is_binary(content):
        raise InputError("The file is not plain text. Save it as .txt, with one item a line.")
    text, notes = as_text(content)
    lines = unicodedata.normalize("NFC", text).splitlines()
    check_size(rows=len(lines))
    if not (filled := [line.strip() for line in lines if line.strip()]):
        raise InputError("The file holds no lines of text.")
    return TextTable(filled, note=" ".join(notes))
