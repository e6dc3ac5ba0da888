"""A file's bytes, and its text."""

import os
from pathlib import Path
from typing import TypeAlias

from bs4.dammit import UnicodeDammit

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import MOST_BYTES, check_bytes, check_size

FilePath: TypeAlias = str | os.PathLike[str]


def read_content(path: FilePath) -> bytes:
    try:
        with Path(path).open("rb") as file:
            return file.read(MOST_BYTES + 1)  # one more, so that the parser sees that it is too large
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        raise InputError(f"A file's path is needed, not {str(path)[:40]!r}.") from None


def as_text(content: bytes) -> str:
    """The text by its byte-order mark, or else as UTF-8 or Windows-1252. Lines end in a line feed alone."""
    check_bytes(len(content))
    if not content:
        return ""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise InputError("The file is not text: it holds NUL bytes. Save it as CSV (UTF-8) or as .xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_size(rows=text.count("\n") - 1)
    return text


def quoted(cell: object) -> str:
    """A cell or a name, for a message."""
    text = str(cell)
    return repr(text if len(text) <= 40 else text[:39] + "…")
