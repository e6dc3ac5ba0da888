"""The first part of the Voronoi lesson: one cell, bisector by bisector."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, lengths
from lso_viz.core.neighbors.bisectors import Cut, cut_cell
from lso_viz.data.tables import PointTable
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FIRST, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import data_points, in_view, plane, role_mark, squares
from lso_viz.figures.ranking import Ranking
from lso_viz.story.lesson import Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, listed

CHART_WIDTH = 464
EARLY_STOP = 3
MOST_SINGLE_CUTS = 16
MOST_SITES_UNZOOMED = 60


def ranking_from(run: Run, place: Floats, name: str, skip: int = 0, least: float = 0, secret: bool = False) -> Ranking:
    """The sites by their distance from a place, less the `skip` nearest. A `secret` one does not name them."""
    distances = lengths(run.points - place)
    rows = np.argsort(distances, kind="stable")[skip:]
    unit = run.table.unit if isinstance(run.table, PointTable) else ""
    names = ["?"] * len(rows) if secret else run.names
    return Ranking(f"The sites nearest to {name}", rows, distances[rows], names, unit, CHART_WIDTH, least)


def stage_around(
    run: Run,
    board: Storyboard,
    whole: Panel,
    ranking: Ranking,
    center: Floats,
    radius: float,
    name: str,
    chosen: Sequence[int] = (),
) -> tuple[Panel, list[Layer]]:
    """Stages the plane beside a ranking, or beside a close-up if it is too crowded to show what happens at a place.

    Returns the panel to draw on, and the frame that marks a close-up on the plane. A close-up names the row
    in `chosen` as p.
    """
    if len(run.points) <= MOST_SITES_UNZOOMED or not 0 < 3 * radius < run.root.side:
        board.stage(whole, ranking.panel)
        return whole, []
    # Not editable: the view follows its center, and would slide away under a drag.
    panel = plane(Cube(tuple((center - radius).tolist()), 2 * radius), f"Close to {name}", editable=False, pad=0.01)
    board.stage(whole, panel)
    board.keep(
        data_points(panel, run.points, run.names, chosen=chosen), squares(panel, center - radius, 2 * radius, color=INK)
    )
    return panel, [squares(whole, center - radius, 2 * radius, color=INK, width=2).raised(20).named("the close-up")]


class Cutting:
    def __init__(self, run: Run, board: Storyboard, whole: Panel, p: int, stop_early: bool) -> None:
        self.run, self.board, self.whole, self.p, self.stop_early = run, board, whole, p, stop_early
        self.box = np.take(run.root.bounds, [[0, 1], [2, 1], [2, 3], [0, 3]])
        self.cell, self.reach = self.box, float(lengths(self.box - run.points[p]).max())
        self.cuts: list[Cut] = []
        self.tried, self.cutters = 0, []
        for cut in islice(cut_cell(run.points, p, run.root.bounds), EARLY_STOP if stop_early else None):
            # A bisector through a corner can cut off a speck, when decimals are rounded to binary.
            if len(cut.removed) and np.ptp(cut.removed, axis=0).max() > 1e-12 * cut.reach:
                self.cutters.append(cut.other)
            if len(self.cuts) < MOST_SINGLE_CUTS:
                self.cuts.append(cut)
            self.cell, self.reach, self.tried = cut.cell, cut.reach, self.tried + 1
        self.distances = lengths(run.points - run.points[p])
        self.others = np.argsort(self.distances, kind="stable")[np.count_nonzero(self.distances == 0) :]
        self.ranking = ranking_from(run, run.points[p], "p", skip=len(run.points) - len(self.others))

    def drawn_cell(self, panel: Panel, corners: Floats | None = None) -> Layer:
        cell = self.cell if corners is None else corners
        return panel.polygons([cell], wash(FIRST, 0.18), FIRST, 2.5).raised(11).named("the cell of p")

    def cutter_bars(self) -> Layer:
        return self.ranking.bars(self.cutters, FIRST).named("sites that have cut")

    def open(self) -> None:
        run, board = self.run, self.board
        place = run.root.low + run.root.side * np.array([0.27, 0.78])
        scan = ranking_from(run, place, "this place")
        board.stage(self.whole, scan.panel)
        board.step(
            f"Here {'is' if len(run.points) == 1 else 'are'} {counted(len(run.points), 'site')}: think of post "
            "offices. From any place we want the nearest one. Must we measure the distance to every site, every "
            "time? Or can we draw all the answers on the map, once?",
            self.whole.segments(place, run.points[:: len(run.points) // 200 + 1], FAINT, 1.5),
            role_mark(self.whole, place, "q", 17).named("a place"),
            self.whole.segments(place, run.points[scan.rows[0]], RESULT, 3).raised().named("to its nearest site"),
            scan.bars(),
            scan.bars(scan.rows[0], RESULT),
        )
        board.chapter("One cell")
        radius = max(2.2 * self.reach, 1.1 * self.ranking.distances.max(initial=0))
        self.panel, self.frame = stage_around(
            run, board, self.whole, self.ranking, run.points[self.p], radius, "p", [self.p]
        )
        board.keep(self.ranking.bars())
        self.step(
            f"Choose one site, p = {listed(run.names, [self.p])}. Its cell is every place that is at least as near to "
            "p as to any other site. Start with the whole box, and let the others claim their parts, nearest first.",
            self.box,
            [],
            line=1,
        )

    def step(self, narration: str, cell: Floats, layers: list[Layer], line: int) -> None:
        mark = role_mark(self.panel, self.run.points[self.p], "p")
        self.board.step(narration, self.drawn_cell(self.panel, cell), mark, self.frame, layers, line=line)

    def cut(self) -> None:
        run, asked = self.run, False
        for done, cut in enumerate(self.cuts):
            name, cuts = listed(run.names, [cut.other]), cut.other in self.cutters
            if done >= 2 and not asked and not cuts:
                asked = self.ask_who_cuts(done)
            told = f"Next is p′ = {name}, at distance {run.length(self.distances[cut.other])}. "
            if not done:
                told = (
                    f"The nearest other site is p′ = {name}. The places equally far from p and p′ form a line, their "
                    "bisector. All that lies beyond it is nearer to p′, so it is cut off."
                )
            elif cuts:
                told += "Its bisector crosses the cell, and the piece nearer to p′ is cut off."
            else:
                told += "Its bisector cuts off nothing: all that it could claim has gone to other sites already."
            earlier = [each.other for each in self.cuts[:done] if each.other in self.cutters]
            rival = run.points[[cut.other]]
            layers = [
                self.bisector(cut.other),
                self.panel.segments(run.points[self.p], rival, STRUCTURE, 1.5, "dot").raised(4),
                self.panel.polygons([cut.removed] * cuts, wash(CHANGE, 0.25), CHANGE, 0).named("cut off"),
                self.panel.dots(rival[in_view(self.panel, rival)], CHANGE, 16).raised(2).named("p′"),
                self.ranking.bars(earlier, FIRST).named("sites that have cut"),
                self.ranking.bars(cut.other, CHANGE),
            ]
            self.step(told, cut.cell, layers, line=4)
        if (rest := self.tried - len(self.cuts)) > 0:
            late = len(set(self.cutters) - {cut.other for cut in self.cuts})
            told = f"This step tries {counted(rest, 'more site')} in the same way, with {counted(late, 'cut')}."
            self.step(told, self.cell, [self.cutter_bars()], line=4)
        self.stop()

    def ask_who_cuts(self, done: int) -> bool:
        """Asks just before a miss, when the nearest site left is the wrong guess."""
        later = [int(row) for row in self.others[done : len(self.cuts)] if row in self.cutters]
        if later:
            reason = (
                f"{listed(self.run.names, later)} will. {listed(self.run.names, [self.cuts[done].other])} is no "
                "farther, but earlier sites have taken all that it could claim."
            )
            self.board.ask(Question("Click a site whose bisector will still cut the cell.", later, reason, "point"))
        return bool(later)

    def bisector(self, other: int) -> Layer:
        p, q = self.run.points[[self.p, other]]
        along = (q - p)[::-1] * (1, -1) / self.distances[other] * 2 * np.ptp(self.panel.x_range)
        return self.panel.segments((p + q) / 2 - along, (p + q) / 2 + along, CHANGE, 3).raised(5).named("bisector")

    def stop(self) -> None:
        run, p, left = self.run, self.run.points[self.p], len(self.others) - self.tried
        told = f"The cell's reach, from p to its farthest corner, is {run.length(self.reach)}. "
        if self.stop_early and left and self.distances[self.others[self.tried]] <= 2 * self.reach:
            told += f"Sites within twice that could still cut it, but we stop after {EARLY_STOP} and hope for the best."
        elif left:
            told += (
                "A bisector lies halfway to its site, so no site beyond twice the reach can cut. The cell is finished, "
                f"with {counted(left, 'site')} never tried."
            )
        else:
            told += (
                "A site beyond twice that could not cut, but there is none: all were tried, and the cell is finished."
            )
        low, high = self.cell.min(axis=0), self.cell.max(axis=0)
        if ((self.cell == low) | (self.cell == high)).all() and len(self.cell) == 4:
            told += f" It is {' × '.join(f'[{a:.4g}, {b:.4g}]' for a, b in zip(low, high, strict=True))}."
        farthest = self.cell[lengths(self.cell - p).argmax()]
        layers = [
            self.panel.segments(p, farthest, BOUND, 3).raised(5).named("reach"),
            self.panel.discs(p, 2 * self.reach, None, BOUND, 2.5, "dash", corners=96).named("twice the reach"),
            self.cutter_bars(),
            self.ranking.limit(2 * self.reach),
        ]
        self.step(told, self.cell, layers, line=3)
