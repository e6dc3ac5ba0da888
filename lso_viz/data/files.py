"""The bytes of a file that a user names."""

import os
from pathlib import Path
from typing import TypeAlias

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import MOST_BYTES

FilePath: TypeAlias = str | os.PathLike[str]


def read_content(path: FilePath, most: int = MOST_BYTES) -> bytes:
    """Of a file past `most` bytes, only enough for the parser to see that it is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (TypeError, ValueError):
        raise InputError(f"A file's path is needed, not {str(path)[:40]!r}.") from None
