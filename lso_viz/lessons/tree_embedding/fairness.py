"""Whether the shift is uniform, as the bound on the mean stretch assumes. One tree cannot tell."""

import math
from functools import cache

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.transport.grid import ShiftedGrid

SEEDS, AXES, LEVELS = 4, 256, 8
FALSE_ALARM = 1e-4  # of one test. The seeds are fixed, so a shift that passes them all once always does.


@cache
def shifts_are_uniform() -> bool:
    """Each axis is shifted by itself, so a few trees with many axes give many shifts. No setting changes them."""
    box, count = Cube((0.0,) * AXES, 1.0), SEEDS * AXES
    inside = [ShiftedGrid(box, seed).inside(box.low[None], np.arange(LEVELS))[:, 0] for seed in range(SEEDS)]
    places = np.sort(np.hstack(inside))  # of the box's corner in its cell, by level
    places[0] *= 2  # The root moves by up to half its side.
    # The first bound is Dvoretzky, Kiefer and Wolfowitz's. The second says that no stretch of a cell is left out.
    strays = np.abs(places - (np.arange(count) + 0.5) / count).max() > math.sqrt(math.log(2 / FALSE_ALARM) / 2 / count)
    has_hole = np.diff(places, prepend=0, append=1).max() > math.log((count + 1) / FALSE_ALARM) / count
    repeats = (np.diff(places) == 0).any()
    return not (strays or has_hole or repeats)
