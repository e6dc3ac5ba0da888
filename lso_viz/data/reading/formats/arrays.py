"""NumPy's .npy files. Pickles are never loaded."""

import io
import math
import warnings
from typing import Any

import numpy as np
from numpy.lib import format as npy

from lso_viz.core.inputs import InputError
from lso_viz.data.limits import check_size
from lso_viz.data.reading.grid import Array, Grid, Rows

_DAMAGED = "The .npy file is damaged or cut short."


def npy_grid(content: bytes) -> Grid | Array:
    """Numbers as an `(n, d)` array, and records as a grid."""
    shape, dtype = _declared(content)
    kinds = [dtype[name].kind for name in dtype.names] if dtype.names else [dtype.kind]
    if dtype.hasobject:
        raise InputError("The .npy file holds pickled Python objects, which are never loaded. Save numbers instead.")
    if not set(kinds) <= set("biufU" if dtype.names else "biuf"):
        raise InputError(f"The .npy file holds {str(dtype)[:60]}, not real numbers.")
    if len(shape) not in ((1,) if dtype.names else (1, 2)) or min(shape) < 1:
        raise InputError(f"The .npy file must have shape (n, d), one row per point, but has shape {shape}.")
    check_size(shape[0], math.prod(shape[1:]) * len(kinds), math.prod(shape) * len(kinds))
    if math.prod(shape) * dtype.itemsize > len(content):
        raise InputError(_DAMAGED)
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers that Python 2 wrote
            array = np.load(io.BytesIO(content), allow_pickle=False)
        if dtype.names:
            records = ([_text(value) for value in record] for record in [dtype.names, *array.tolist()])
            return Grid(Rows.of(enumerate(records)), has_header=True)
    except (ValueError, SystemError):  # the latter from text that is not Unicode
        raise InputError(_DAMAGED) from None
    with np.errstate(over="ignore", invalid="ignore"):  # What does not fit is refused later, by row and column.
        return np.ascontiguousarray(array, dtype=np.float64).reshape(shape[0], -1)


def _text(value: object) -> str:
    # NumPy takes any four bytes for a character. Decoding refuses those that are none.
    return str(value).encode("utf-32").decode("utf-32")


def _declared(content: bytes) -> tuple[tuple[int, ...], np.dtype[Any]]:
    file = io.BytesIO(content)
    try:
        with warnings.catch_warnings(action="ignore"):
            read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            shape, _, dtype = read_header(file)
    except Exception:  # The header is Python source, and its parser raises errors of many kinds.
        raise InputError(_DAMAGED) from None
    return shape, dtype
