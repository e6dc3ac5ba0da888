"""Reading the JSON in a link or a scene file, which anyone may have written."""

import json
import re
from typing import Any

from lso_viz.core.inputs import InputError

MOST_BYTES = 32 << 20
# Parsing time and memory follow these two, not the size: "[]," is three bytes that become sixty. A key costs as much.
MOST_VALUES = 2_500_000
MOST_LISTS = 250_000
_WHOLE_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..)")  # a backslash, or a surrogate pair
_HALF_CHARACTER = re.compile(rb"\\u[dD][89a-fA-F]")


def parse_json(content: bytes, what: str) -> Any:
    """`what` is the subject of a refusal, such as "The file"."""
    if len(content) > MOST_BYTES:
        raise InputError(f"{what} is larger than {MOST_BYTES >> 20} MB.")
    if content.count(b",") > MOST_VALUES or sum(map(content.count, (b"[", b"{", b'":'))) > MOST_LISTS:
        raise InputError(f"{what} holds more than {MOST_VALUES:,} values or {MOST_LISTS:,} rows.")
    try:
        # JSON can spell half a character, which no page or file could then hold.
        if _HALF_CHARACTER.search(_WHOLE_ESCAPE.sub(b" ", content)):
            raise UnicodeError
        return json.loads(content.decode("utf-8-sig"))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{what} is not JSON, or is cut short: see line {error.lineno}, column {error.colno}."
        ) from None
    except UnicodeError:
        raise InputError(f"{what} is not UTF-8 text.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{what} has too long a number, or is nested too deeply.") from None
