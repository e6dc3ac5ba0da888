"""ε-quadtrees: trees whose cells split into `grid` parts per axis at once.

With `grid = 2^E`, tree `j = 0..E-1` has a root `2^j` times as wide as the ordinary quadtree's. Each level
of the ordinary tree is then a level of exactly one of them.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, InputError, Ints, as_integer
from lso_viz.core.quadtree import Quadtree

Levels = TypeVar("Levels", int, Ints)

MOST_GRID_BITS = 30


def grid_bits(grid: Any) -> int:
    """E for `grid = 2^E`."""
    cells = as_integer(grid, "grid", 2, 1 << MOST_GRID_BITS)
    if cells & (cells - 1):
        raise InputError(f"grid must be a power of two (2, 4, 8, ...), not {cells}.")
    return cells.bit_length() - 1


def owning_tree(level: Levels, stride: int) -> Levels:
    """Which of the `stride = E` ε-quadtrees has the cells of this level of the ordinary quadtree."""
    return -level % stride


class EpsQuadtree:
    """Tree number `tree` of the `log₂ grid` ε-quadtrees over some points.

    A cell splits while it holds two distinct points. `level`, `parent`, `start`, `stop` and `order` are as
    in `Quadtree`, with levels counted in the ordinary quadtree: the root's is `-tree`, and each child's is
    `log₂ grid` more than its parent's.

    >>> EpsQuadtree([[0, 0], [1, 1], [8, 8]], grid=4).level.tolist()
    [0, 2, 2, 4, 4]
    """

    def __init__(self, points: ArrayLike, grid: int, tree: int = 0, bounds: ArrayLike | Cube | None = None) -> None:
        stride = grid_bits(grid)
        tree = as_integer(tree, "tree", 0, stride - 1)
        self._ordinary = ordinary = Quadtree(points, bounds)
        self.root = Cube(ordinary.root.corner, ordinary.root.side * 2**tree)
        self.order = ordinary.order
        # The ordinary nodes on this tree's levels, and leaves between them, which move down to the next.
        lowered = ordinary.level + (-tree - ordinary.level) % stride
        source = np.flatnonzero((lowered == ordinary.level) | ordinary.is_leaf)
        source = source[np.lexsort((ordinary.start[source], lowered[source]))]
        self.level, self.start, self.stop = lowered[source], ordinary.start[source], ordinary.stop[source]
        if tree:
            keep = slice(None) if len(ordinary) > 1 else slice(0)
            self.level = np.append(-tree, self.level[keep])
            self.start, self.stop = (
                np.append(0, self.start[keep]),
                np.append(len(self.order), self.stop[keep]),
            )
        keys = self.level * len(self.order) + self.start
        self.parent = np.searchsorted(keys, keys - stride * len(self.order), side="right") - 1

    def __len__(self) -> int:
        return len(self.level)

    def boxes(self) -> tuple[Floats, Floats]:
        """Every node's lowest corner `(nodes, d)` and side `(nodes,)`, in the points' units."""
        return self._ordinary.cells_around(self.order[self.start], self.level)
