"""Keeping Streamlit from reading a reader's text as Markdown."""

import re


def as_plain_text(text: str) -> str:
    """Text that Streamlit shows as typed. It reads Markdown, formulas and links in most strings."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    # Addresses and :icons: are found after the escapes are resolved; a word joiner breaks them up unseen.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)
