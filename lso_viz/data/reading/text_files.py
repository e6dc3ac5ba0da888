"""Reading lines of text from a file."""

from lso_viz.core.inputs import InputError
from lso_viz.data.files import FilePath, read_content
from lso_viz.data.limits import check_size
from lso_viz.data.reading.formats.by_content import is_binary
from lso_viz.data.reading.formats.decoding import as_text
from lso_viz.data.reading.labels import printable
from lso_viz.data.tables import TextTable


def read_lines(path: FilePath) -> TextTable:
    """The lines of a text file as `.lines`, without their outer spaces. Empty lines are left out."""
    return parse_lines(read_content(path))


def parse_lines(content: bytes) -> TextTable:
    """`read_lines` for a file's content."""
    if is_binary(content):
        raise InputError("The file is not plain text. Save it as .txt, with one item a line.")
    text, notes = as_text(content)
    lines = text.replace("\u00a0", " ").splitlines()
    check_size(rows=len(lines))
    if not (filled := list(filter(None, map(str.strip, map(printable, lines))))):
        raise InputError("The file holds no lines of text.")
    return TextTable(filled, note=" ".join(notes))
