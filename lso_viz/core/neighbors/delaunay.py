"""The exact Delaunay triangulation of points in the plane.

Qhull drafts it, in floating point. The draft is then certified edge by edge, and whatever it got wrong or had to
leave out is put right in integer arithmetic. Four far points enclose the sites, so no input is degenerate.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import Delaunay, KDTree, QhullError

from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.neighbors.predicates import (
    ABSOLUTE_ERROR,
    RELATIVE_ERROR,
    in_circle,
    turn,
    unit_exponent,
    whole_numbers,
)

# Qhull gets one site from each cell of a grid, since closer ones would confuse it. These are the grid's bits per
# axis, for as many tries as it takes.
DRAFT_BITS = (22, 20, 18, 15)
# Merge no facets (that is quadratic on cocircular points), skip the final survey, work depth first (a fifth
# quicker), and keep quiet. Never add Po: with it, an error inside SciPy's Qhull ends the process.
QHULL_OPTIONS = "Q0 Q5 Q7 Pp"
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


@dataclass(frozen=True, eq=False)
class Triangulation:
    """Triangle `t` has the directed edges `3t`, `3t + 1` and `3t + 2`, counterclockwise."""

    points: Floats  # the sites, then the four far points
    start: Ints  # per edge, the row of the point it leaves
    twin: Ints  # per edge, the same edge in the other direction; -1 between far points

    def site_edges(self) -> Ints:
        """The edges between two sites, each in the direction that leaves the lower row."""
        end = self.start[self.twin]
        return np.flatnonzero((self.start < end) & (end < len(self.points) - 4) & (self.twin >= 0))


def following(edges: Any) -> Any:
    """The next edge around the same triangle."""
    return edges + 1 - 3 * (edges % 3 == 2)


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


def triangulate(sites: Floats, around: Floats | None = None, reach: float = 2.5) -> Triangulation:
    """The triangulation of distinct sites with four far points.

    These lie `reach` times the extent of `around` (by default the sites) from its center, along both axes. Above
    a reach of 1.5, every place in that extent is nearer to each site than to a far point.
    """
    low, high = np.array([(axis.min(), axis.max()) for axis in (sites if around is None else around).T]).T
    half = reach * max((high - low).max(), 8 * np.spacing(np.abs([low, high]).max()))
    middle = (low + high) / 2
    points = np.vstack([sites, middle + half * _SQUARE])
    scaled = np.ldexp(points.T, -unit_exponent(points), order="C")
    draft = _draft(points, scaled, (points - middle) / half)
    doubtful = _doubtful_edges(draft, scaled)
    missing = np.flatnonzero(np.bincount(draft.start, minlength=len(points)) == 0)
    if not len(doubtful) and not len(missing):
        return draft
    repair = _Repair(draft, len(missing))
    repair.flip_until_delaunay(doubtful.tolist())
    for site in _insertion_order(points, missing).tolist():
        repair.insert(site)
    return repair.triangulation


def _draft(points: Floats, scaled: Floats, centered: Floats) -> Triangulation:
    """A triangulation of most of the points, nearly Delaunay, in which no triangle is flat or inside out."""
    far = np.arange(len(points) - 4, len(points))
    for bits in DRAFT_BITS:
        cells = np.ldexp(centered[:-4] + 1, bits - 1).astype(np.int64)
        chosen = np.append(np.unique(cells[:, 0] << bits | cells[:, 1], return_index=True)[1], far)
        try:
            found = Delaunay(centered[chosen], qhull_options=QHULL_OPTIONS)
        except QhullError:
            continue
        corners = chosen[found.simplices]
        draft = Triangulation(points, corners.ravel(), _twins(corners, found.neighbors))
        if _runs_counterclockwise(corners, scaled) and _fills_the_square(draft):
            return draft
    return Triangulation(points, far[[0, 1, 2, 0, 2, 3]], np.array([-1, -1, 3, 2, -1, -1]))


def _twins(corners: Ints, opposite: Any) -> Ints:
    """`opposite[t, k]` is the triangle across from corner `k`, and so across edge `k + 1`."""
    across = 3 * opposite[:, [2, 0, 1]].ravel().astype(np.int64)
    start, end = corners.ravel(), corners[:, [1, 2, 0]].ravel()
    return np.where(across < 0, -1, across + (start[across + 1] == end) + 2 * (start[across + 2] == end))


def _runs_counterclockwise(corners: Ints, scaled: Floats) -> bool:
    a, b, c = (scaled.take(column, axis=1) for column in corners.T)
    terms = np.abs(b - a).sum(axis=0) * np.abs(c - a).sum(axis=0)
    return bool((turn(a, b, c) > RELATIVE_ERROR * terms + ABSOLUTE_ERROR).all())


def _fills_the_square(draft: Triangulation) -> bool:
    """Whether the triangles, all counterclockwise, pair up along every edge but the four between far points."""
    start, twin, edges = draft.start, draft.twin, np.arange(len(draft.twin))
    end, outer = start.reshape(-1, 3)[:, [1, 2, 0]].ravel(), twin < 0
    paired = (twin[twin] == edges) & (start[twin] == end)
    return bool((paired | outer).all() and outer.sum() == 4 and start[outer].min() >= len(draft.points) - 4)


def _doubtful_edges(draft: Triangulation, scaled: Floats) -> Ints:
    """The edges for which floating point cannot show that the far corner is outside the near triangle's circle."""
    edges = np.flatnonzero(draft.twin > np.arange(len(draft.twin)))
    twins = draft.twin[edges]
    apex = draft.start.reshape(-1, 3)[:, [2, 0, 1]].ravel()
    quadrilaterals = draft.start[edges], draft.start[twins], apex[edges], apex[twins]
    inside, terms = in_circle(*(scaled.take(rows, axis=1) for rows in quadrilaterals))
    return np.asarray(edges[inside >= -RELATIVE_ERROR * terms - ABSOLUTE_ERROR])


def _insertion_order(points: Floats, rows: Ints) -> Ints:
    """Random rounds of growing size keep the flips few. Within a round, spatial order keeps the walks short."""
    rounds = np.random.default_rng(0).geometric(0.75, len(rows))
    return np.asarray(rows[KDTree(points[rows]).indices][np.argsort(-rounds, kind="stable")])


class _Repair:
    """Lawson's flips and insertions, one at a time and exact."""

    def __init__(self, draft: Triangulation, insertions: int) -> None:
        start, twin = (np.pad(array, (0, 6 * insertions)) for array in (draft.start, draft.twin))
        self.triangulation = Triangulation(draft.points, start, twin)
        # A memoryview reads and writes single entries several times faster than its array.
        self.start, self.twin = start.data, twin.data
        self.size, self.latest = len(draft.start), 0
        self.exact, _ = whole_numbers(draft.points)

    def flip_until_delaunay(self, edges: list[int], new_site: bool = False) -> None:
        """Flips each of `edges` whose far corner is inside its circle, then looks at the edges around it.

        With `new_site` the edges all face that site, and those that touch it need no look.
        """
        start, twin, exact = self.start, self.twin, self.exact
        while edges:
            ab = edges.pop()
            if (ba := twin[ab]) < 0:
                continue
            ca, db = ab - 1 if ab % 3 else ab + 2, ba - 1 if ba % 3 else ba + 2
            c, d = start[ca], start[db]
            if in_circle(exact(start[ab]), exact(start[ba]), exact(c), exact(d))[0] > 0:
                # Triangles abc and bad become dbc and cad.
                start[ab], start[ba] = d, c
                self._join((ab, twin[db]), (ba, twin[ca]), (ca, db))
                edges += [ab, following(ba)] if new_site else [ab, following(ba), ba, following(ab)]

    def insert(self, site: int) -> None:
        """Splits the triangle around a site in three. If it is on an edge, the first flip removes the flat one."""
        start, twin, ab, new = self.start, self.twin, self._triangle_around(site), self.size
        bc, ca = ab + 1, ab + 2
        a, b, c = start[ab], start[bc], start[ca]
        for edge, point in zip((ca, *range(new, new + 6)), (site, b, c, site, c, a, site), strict=True):
            start[edge] = point
        self._join((new, twin[bc]), (new + 3, twin[ca]), (bc, new + 2), (new + 1, new + 5), (new + 4, ca))
        self.size, self.latest = new + 6, ab
        self.flip_until_delaunay([ab, new, new + 3], new_site=True)

    def _triangle_around(self, site: int) -> int:
        """Its first edge, found by walking from the latest insertion. In a Delaunay triangulation no walk loops."""
        start, exact, first, goal = self.start, self.exact, self.latest, self.exact(site)
        while True:
            a, b, c = exact(start[first]), exact(start[first + 1]), exact(start[first + 2])
            for edge, (tail, head) in enumerate(((a, b), (b, c), (c, a)), first):
                if turn(tail, head, goal) < 0:
                    first = self.twin[edge] // 3 * 3
                    break
            else:
                return first

    def _join(self, *pairs: tuple[int, int]) -> None:
        for edge, other in pairs:
            self.twin[edge] = other
            if other >= 0:
                self.twin[other] = edge
