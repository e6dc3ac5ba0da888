"""The exact Delaunay triangulation of points in the plane.

Qhull drafts it, in floating point. The draft is then certified edge by edge, and whatever it got wrong or had to
leave out is put right with exact tests. Four far points enclose the sites, so no input is degenerate.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from scipy.spatial import Delaunay, QhullError

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.neighbors.mesh import Mesh

# Qhull gets one site from each cell of a grid with this many bits per axis. Closer ones would confuse it.
DRAFT_BITS = 22
# Merge no facets (that is quadratic on cocircular points), skip the final survey, work depth first (a fifth
# quicker), and keep quiet. Never add Po: with it, an error inside SciPy's Qhull ends the process.
QHULL_OPTIONS = "Q0 Q5 Q7 Pp"
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def distinct_sites(points: Floats) -> tuple[Ints, Ints]:
    """The first row of each distinct point in the plane, ascending, and each row's position in that list."""
    order = np.argsort(points[:, 0])
    tied = np.flatnonzero(np.diff(points[order, 0]) == 0)
    suspects = np.union1d(order[tied], order[tied + 1])
    _, firsts, groups = np.unique(points[suspects] @ np.array([1, 1j]), return_index=True, return_inverse=True)
    original = np.arange(len(points))
    original[suspects] = suspects[firsts][groups]
    is_first = original == np.arange(len(points))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[original]


def triangulate(sites: Floats, around: Floats | None = None, reach: float = 2.5) -> Mesh:
    """The triangulation of distinct sites with four far points.

    These lie `reach` times the extent of `around` (by default the sites) from its center, along both axes. Above
    a reach of 1.5, every place in that extent is nearer to each site than to a far point.
    """
    low, high = np.array([(axis.min(), axis.max()) for axis in (sites if around is None else around).T]).T
    half = reach * max((high - low).max(), 8 * np.spacing(np.abs([low, high]).max()))
    middle = (low + high) / 2
    points = np.vstack([sites, middle + half * _SQUARE])
    mesh = _draft(points, (points - middle) / half)
    mesh.complete()
    return mesh


def _draft(points: Floats, centered: Floats) -> Mesh:
    """Qhull's triangulation of most of the points, if it is sound. Otherwise that of the far points alone."""
    far = np.arange(len(points) - 4, len(points))
    cells = np.ldexp(centered[:-4] + 1, DRAFT_BITS - 1).astype(np.int64)
    chosen = np.append(np.unique(cells[:, 0] << DRAFT_BITS | cells[:, 1], return_index=True)[1], far)
    with suppress(QhullError):
        found = Delaunay(centered[chosen], qhull_options=QHULL_OPTIONS)
        corners = chosen[found.simplices]
        draft = Mesh(points, corners.ravel(), _twins(corners, found.neighbors))
        if draft.is_sound():
            return draft
    return Mesh(points, far[[0, 1, 2, 0, 2, 3]], np.array([-1, -1, 3, 2, -1, -1]))


def _twins(corners: Ints, opposite: Any) -> Ints:
    """`opposite[t, k]` is the triangle across from corner `k`, and so across edge `k + 1`."""
    across = 3 * opposite[:, [2, 0, 1]].ravel().astype(np.int64)
    start, end = corners.ravel(), corners[:, [1, 2, 0]].ravel()
    return np.where(across < 0, -1, across + (start[across + 1] == end) + 2 * (start[across + 2] == end))
