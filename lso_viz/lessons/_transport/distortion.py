"""What a SampleTree charges for two sets as they move away from its sample, averaged over many shifts.

A coarse cut between two close points is rare and costly, so the mean needs hundreds of shifts. They are all
taken in one large tree: each cell of one level serves as a root, and holds a copy of the points at another shift.
"""

import math

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints
from lso_viz.core.transport import TreeEmbedding, emd_matching
from lso_viz.core.transport.grid import ShiftedGrid
from lso_viz.core.transport.matching import l1_lengths, nearest_in
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.lessons._transport.ratios import ratio, ratios
from lso_viz.lessons._transport.stretch import COLORS
from lso_viz.lessons._transport.two_sets import TwoSets
from lso_viz.story.lesson import Progress, Run
from lso_viz.story.words import number

MOST_TRAVELING = 24  # points a side
WIDENING = 4  # of the view in which the sets travel
REACH = (WIDENING - 1) / 2
ROOT_SIDE = 4  # 2dΔ, with the view as the unit


def sample_rows(sets: TwoSets, size: int, seed: int) -> Ints:
    """Ω: random rows from the rest of the table, or from all of it if the rest is small."""
    pool = sets.others if len(sets.others) >= sets.size else np.arange(len(sets.run.points))
    return np.random.default_rng(seed).permutation(pool)[:size]


def wide_view(root: Cube) -> Cube:
    return Cube(tuple((root.low - root.side * REACH).tolist()), WIDENING * root.side)


class ManyShifts:
    """The optimal matching of A and B in `across`² shifted trees over the wide view. Without `omega` they are AIK's."""

    def __init__(self, sets: TwoSets, omega: Floats | None, across: int) -> None:
        best = emd_matching(sets.a, sets.b)
        self.count, self.omega, self.emd = across**2, omega, best.cost
        self.a, self.b, self._view = sets.a[best.a], sets.b[best.b], wide_view(sets.run.root)
        bounds = Cube((0.0, 0.0), ROOT_SIDE * (across + 1.0))
        grid = ShiftedGrid(np.zeros((1, 2)), 0, bounds)
        roots = grid.root.low % ROOT_SIDE + ROOT_SIDE * np.indices((across, across)).reshape(2, -1).T
        # Multiples of irrational numbers cover the range of shifts more evenly than random ones.
        self._places = (roots + np.outer(np.arange(self.count), np.sqrt([5, 2])) % 1 * ROOT_SIDE / 2)[:, None]
        finest = max(best.cost / sets.size / self._view.side / 8, 2.0**-36)
        depth = math.ceil(math.log2(grid.root.side / finest))
        sample = None if omega is None else self._copies(omega)
        weights = "aik" if omega is None else "sample"
        self._tree = TreeEmbedding(roots[:1], weights, sample, bounds=bounds, size=sets.size, depth=depth)

    def _copies(self, points: Floats) -> Floats:
        return np.asarray((points - self._view.low) / self._view.side + self._places).reshape(-1, 2)

    def distortion(self, offsets: Floats) -> float:
        """The matching's mean cost in the trees over its true cost, after a move by one offset, or one per shift."""
        a, b = (self._copies(each + offsets.reshape(-1, 1, 2)) for each in (self.a, self.b))
        return ratio(self._tree.distances(a, b).sum(), l1_lengths(a - b).sum())

    def measure(self, offsets: Floats) -> tuple[float, float]:
        """The mean of log₂(2 + Chamfer / EMD), and the distortion."""
        assert self.omega is not None
        moved = self.a + offsets.reshape(-1, 1, 2)
        chamfers = nearest_in(moved.reshape(-1, 2), self.omega)[0].reshape(len(moved), -1).sum(axis=1)
        return float(np.log2(2 + ratios(chamfers, self.emd)).mean()), self.distortion(offsets)

    def trend(self, stops: int) -> Floats:
        """`(stops, 2)` measurements ever farther from where the sets began, each in all directions."""
        angles = 2 * np.pi * np.sqrt(3) * np.arange(self.count)
        directions = np.column_stack([np.cos(angles), np.sin(angles)]) * self._view.side / WIDENING
        return np.array([self.measure(radius * directions) for radius in np.geomspace(REACH / 12, REACH, stops)])


def walk_away(run: Run, progress: Progress) -> list[Plot]:
    sets, series = TwoSets(run, MOST_TRAVELING), []
    across = 40 if sets.size <= 6 else 16
    sizes = sorted({len(sample_rows(sets, size, 0)) for size in (2, run.settings["omega"], 200)})
    for done, size in enumerate(sizes, 1):
        x, y = ManyShifts(sets, run.points[sample_rows(sets, size, run.settings["seed"])], across).trend(8).T
        series.append(Series(f"Ω of {size}", x, y))
        progress(done / len(sizes))
    plain = ManyShifts(sets, None, across).distortion(np.zeros(2))
    slope, intercept = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), y)[0]
    return [
        Plot(
            f"Over {across**2:,} shifts, with {sizes[-1]} sampled points, the distortion goes from {number(y[0])} near "
            f"Ω to {number(y[-1])} far away. AIK's weights alone give {number(plain)} everywhere. The lemma's "
            "constants are hidden, so the dashed line is a fitted trend, not a bound.",
            axis("log₂(2 + Chamfer ÷ EMD)"),
            axis("mean distortion", rangemode="tozero"),
            [
                *series,
                Series("no sample: AIK", [x.min(), x.max()], [plain, plain], color=COLORS["AIK"]),
                Series("linear in the logarithm", x, intercept + slope * x, True),
            ],
        )
    ]
