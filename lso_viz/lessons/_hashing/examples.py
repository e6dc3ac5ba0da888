"""The data that both lessons on hashing offer."""

from functools import cache

import numpy as np

from lso_viz.data.shipped import DATASETS, digits
from lso_viz.data.tables import PointTable, TextTable


@cache
def notices() -> TextTable:
    return TextTable((DATASETS / "notices.txt").read_text(encoding="utf-8").splitlines())


@cache
def some_digits() -> PointTable:
    return digits().take(np.arange(300))
