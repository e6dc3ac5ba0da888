"""Bytes to text."""

from bs4.dammit import UnicodeDammit

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_bytes, check_size

NOT_UNICODE = "The file is not UTF-8, so it was read as Western European. If letters look wrong, save it as UTF-8."


def as_text(content: bytes) -> tuple[str, list[str]]:
    """The text, with lines that end in a line feed alone, and a note if its encoding is a guess."""
    check_bytes(len(content))
    if not content:
        return "", []
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        raise InputError("The file is not text: it holds NUL bytes. Save it as CSV (UTF-8) or as .xlsx.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_size(rows=text.count("\n") - 1)
    return text, [] if str(decoded.original_encoding).startswith("utf") else [NOT_UNICODE]
