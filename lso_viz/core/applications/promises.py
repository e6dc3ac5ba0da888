"""From the `eps` that a caller asks of an answer to the grid that proves it."""

from collections.abc import Callable
from typing import NamedTuple

from lso_viz.core.eps_quadtree import grid_bits
from lso_viz.core.inputs import InputError, as_positive
from lso_viz.core.orderings import grid_for

# The arguments about pairs and trees need the orderings' ε below 1.
BELOW_ONE = 0.99


def neighbor_locality(eps: float) -> float:
    """A predecessor or successor is within 1 + ε."""
    return eps


def pair_locality(eps: float) -> float:
    """A red-blue pair, or a spanning tree, is within 1 + 2ε."""
    return min(eps / 2, BELOW_ONE)


def stretch_locality(eps: float) -> float:
    """A path is within (1 + 2ε) / (1 - 2ε)."""
    return min(1 / (2 + 4 / eps), BELOW_ONE / 2)


class Accuracy(NamedTuple):
    """A caller's checked `eps=` or `grid=`."""

    eps: float | None
    grid: int | None

    @staticmethod
    def of(eps: float | None, grid: int | None) -> "Accuracy":
        if (eps is None) == (grid is None):
            raise InputError("Give exactly one of eps= (a proven promise) and grid= (cells per axis, such as 4).")
        return Accuracy(None, 1 << grid_bits(grid)) if eps is None else Accuracy(as_positive(eps, "eps"), None)

    def grid_in(self, dimension: int, locality: Callable[[float], float]) -> int:
        if self.eps is None:
            assert self.grid is not None
            return self.grid
        try:
            return grid_for(locality(self.eps), dimension)
        except InputError:
            raise InputError(
                f"eps={self.eps:g} needs over a billion cells per axis. Give a larger eps, or grid= instead."
            ) from None
