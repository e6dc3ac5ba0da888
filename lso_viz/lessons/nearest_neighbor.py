"""A query takes its place in each ordering, and the closest of its predecessors and successors is the answer."""

import math
from typing import NamedTuple

import numpy as np

from lso_viz.core.applications import NeighborIndex
from lso_viz.core.inputs import Ints, lengths
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, INK, RESULT, SECOND, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import in_view, plane, point_labels, role_mark
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.batches import batch_name, batches, ordering_title
from lso_viz.lessons._applications.colors import colored_points
from lso_viz.lessons._applications.experiments import query_everywhere
from lso_viz.lessons._applications.extra_point import spot_in_root, with_point
from lso_viz.lessons._applications.marks import links, lit, missed, ordering_curve, ordering_walls, outline
from lso_viz.lessons._applications.proof import ZOOM_TITLE, given_all_shifts, show_subcells
from lso_viz.lessons._applications.ratios import ROUNDING, ratio, times
from lso_viz.lessons._examples import CITIES, LATTICE, example
from lso_viz.lessons._orderings.pair_view import PairView
from lso_viz.lessons._orderings.pairs import with_roles
from lso_viz.lessons._orderings.settings import NO_SHIFTS, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER, PQ
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.settings import Place
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed

PSEUDOCODE = (
    "beforehand: sort by every ordering",
    "for each ordering:",
    "  binary search for the place of q",
    "  measure the points on either side",
    "  keep the closest so far",
    "report that point",
)


class Lookup(NamedTuple):
    """Of a batch of orderings, the one that offers the query the closest point."""

    batch: range
    k: int
    order: Ints  # with the query in its place
    place: int
    offered: list[int]  # the predecessor and successor, where there is one
    closest: int


class Story:
    def __init__(self, run: Run, grid: int, query: tuple[float, float] | None, no_shifts: bool) -> None:
        # By default just beside the middle, where the unshifted quadtree is at its worst.
        self.spot = spot_in_root(run, query, run.root.low + run.root.side * np.array([31 / 64, 29 / 64]))
        self.q = len(run.points)
        self.away = lengths(run.points - self.spot)
        self.p = int(self.away.argmin())
        self.run = run = with_roles(with_point(run, self.spot, "q"), (self.p, self.q))
        self.board = Storyboard(run, *PSEUDOCODE)
        self.board.chosen = {"query": tuple(self.spot.tolist())}
        self.board.names["query"] = ["The query"]
        self.family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=1 if no_shifts else None)
        self.eps = proven_eps(grid, 2)
        self.index = NeighborIndex(run.points[:-1], grid=grid, bounds=run.root)
        self.lookups = self.look_up(self.index)
        self.winner = int(np.argmin([self.away[lookup.closest] for lookup in self.lookups]))
        self.best = self.lookups[self.winner].closest
        self.plane = plane(run.root)
        rows = [
            Row(ordering_title(self.family, k, batch), order, place - 1, place + 2, f"closest: {self.far(closest)}")
            for batch, k, order, place, _, closest in self.lookups
        ]
        self.shelf = Shelf("The orderings", rows, run.names, [INK] * self.q + [SECOND])

    def look_up(self, index: NeighborIndex) -> list[Lookup]:
        assert index.orders is not None
        beside = np.array(index.orders.beside(index.orders.admit(tuple(self.spot.tolist()))))
        away, lookups = np.append(self.away, np.inf)[beside], []
        for batch in batches(self.family):
            k, side = np.unravel_index(away[batch].argmin(), (len(batch), 2))
            k, order = batch[k], index.orders.order(batch[k])
            place = order.index(beside[k, 0]) + 1 if beside[k, 0] >= 0 else 0
            offered = beside[k][beside[k] >= 0].tolist()
            lookups.append(Lookup(batch, k, np.insert(order, place, self.q), place, offered, int(beside[k, side])))
        return lookups

    def name(self, row: int) -> str:
        return listed(self.run.names, [row])

    def far(self, row: int) -> str:
        return self.run.length(self.away[row])

    def points(self, panel: Panel, names: list[str]) -> list[Layer]:
        """The data, and the query as something to drag."""
        points, rows = self.run.points, in_view(panel, self.run.points)
        first = np.flatnonzero(np.isin(rows, (self.q, self.p, self.best)))[::-1].tolist()
        mark = role_mark(panel, self.spot, "q")
        return [
            colored_points(panel, points[:-1], names, None)[0],
            point_labels(panel, points[rows], [names[row] for row in rows], first),
            mark.linked("query", 0).named("the query q: drag it") if panel.editable else mark.named(""),
        ]

    def reach(self, row: int, words: str) -> list[Layer]:
        """A candidate, and the disc in which any better one would lie."""
        return [
            self.plane.discs(self.spot, self.away[row], wash(RESULT, 0.08), RESULT, 2),
            lit(self.plane, self.run.points[row], RESULT).named(words),
        ]

    def open(self) -> None:
        run, board = self.run, self.board
        board.stage(self.plane, self.shelf.panel)
        board.keep(outline(self.plane, run), self.points(self.plane, run.names), self.shelf.frame())
        board.step(
            f"Which point is nearest to the query q? Measuring them all takes {counted(self.q, 'distance')}, for "
            "every query anew. On a line, a binary search in the sorted points would leave just two candidates. "
            "Can orderings do that in the plane?",
            links(self.plane, run.points, [(self.q, row) for row in range(self.q) if self.q <= 60], FAINT, 1.5),
        )

    def search(self) -> None:
        run, board, shelf, family, first = self.run, self.board, self.shelf, self.family, self.lookups[0]
        board.chapter("Search")
        board.step(
            f"Beforehand, sort the points by each of the {family.size:,} orderings for g = {family.grid}. This is "
            f"number {first.k}. It lists the points cell by cell, so q's place in it depends on q's cell."
            + f" A step will take {len(first.batch):,} orderings, and show their best."
            * (family.grid > 2),
            ordering_walls(self.plane, family, first.k),
            ordering_curve(self.plane, run.points, first.order[first.order != self.q]),
            line=1,
        )
        reason = f"q falls next to {listed(run.names, first.offered)}: its cell decides, not its distances."
        board.ask(Question("Click a point that will stand next to q in this ordering.", first.offered, reason, "point"))
        best, holder = first.closest, 0
        for row, (batch, k, order, place, offered, closest) in enumerate(self.lookups):
            if is_better := self.away[closest] < self.away[best] or not row:
                verdict = f"{self.name(closest)} is the best so far. Any closer point lies inside the circle."
                best, holder = closest, row
            else:
                verdict = f"{self.name(best)}, at {self.far(best)}, stays the best."
            sides = (["after", "before"] if row else ["after its predecessor", "before its successor"])[place == 0 :]
            where = " and ".join(
                f"{s} {self.name(r)} ({self.far(r)} away)" for s, r in zip(sides, offered, strict=False)
            )
            board.step(
                f"{batch_name(family, batch)}: {'at best, ' * (len(batch) > 1)}q comes {where}. {verdict}",
                ordering_walls(self.plane, family, k),
                ordering_curve(self.plane, run.points, order),
                [shelf.entries(row + 1), shelf.remarks(row + 1), shelf.tint([row])],
                links(self.plane, run.points, [(self.q, other) for other in offered], CHANGE, 4).named("next to q"),
                self.reach(best, "best so far"),
                [] if is_better else shelf.tint([holder], RESULT),
                line=5 if is_better and row else 4,
            )
            if row == 0:
                board.cover(self.plane)
        board.keep(shelf.entries(), shelf.remarks(), shelf.tint([self.winner], RESULT))
        found = ratio(self.away[self.best], self.away[self.p])
        board.step(
            f"The answer is {self.name(best)}, {self.far(best)} away. "
            + (
                f"But {self.name(self.p)} is inside the circle, at {self.far(self.p)}: the ratio is {times(found)}. "
                "No ordering put it next to q."
                if found > ROUNDING
                else "The circle is empty, so it is the true nearest neighbor. Drag q around: is that always so?"
            ),
            self.reach(best, "the answer"),
            role_mark(self.plane, run.points[self.p], "p").named("the nearest") if found > ROUNDING else [],
            line=6,
        )

    def prove(self) -> None:
        run, board, p = self.run, self.board, self.p
        view = PairView(run, self.family, p, self.q, ZOOM_TITLE)
        names = [f"p = {name}" if row == p and name != "p" else name for row, name in enumerate(run.names)]
        points = [[*self.points(panel, names), role_mark(panel, run.points[p], "p")] for panel in view.panels]
        show_subcells(board, view, "Call the true nearest neighbor p.", points)
        at_p, at_q = view.ends(view.order)
        beside, place = int(view.order[at_q + np.sign(at_p - at_q)]), at_q - (at_p < at_q)
        board.step(
            f"So the point next to q on p's side is in one of those subcells: {given_all_shifts(view)}within ε{PQ} of "
            f"q, or of p. Either way it is at most (1\u00a0+\u00a0ε){PQ} from q. Here it is "
            + (
                "p itself."
                if beside == p
                else f"{self.name(beside)}, {times(ratio(self.away[beside], self.away[p]))} as far as p."
            ),
            links(view.zoom, run.points, (self.q, beside), CHANGE).raised(11).named("next to q"),
            links(view.zoom, run.points, [(self.q, p), (p, beside)] * (beside != p), BOUND, 3, "dash").raised(12),
            view.strip.spans(place, place + 2, None, CHANGE, 4, 0.1).raised(5),
        )

    def check(self) -> None:
        run, best, p, bound = self.run, self.best, self.p, 1 + self.eps
        found = ratio(math.dist(run.points[best], self.spot), self.away[p])
        passed = bool(found <= bound * ROUNDING)
        answered = float(self.index.query(self.spot)[0])
        is_as_shown = self.family.shifted.count == 1 or math.isclose(answered, self.away[best])
        self.board.stage(self.plane, self.shelf.panel)
        self.board.check(
            Check(
                "The answer is nearly as close as the nearest point.",
                f"1 + ε = {times(bound)} as far",
                f"{times(found)} as far" + ", but the index answers otherwise" * (not is_as_shown),
                passed and is_as_shown,
            ),
            f"Measuring every distance gives {self.name(p)}, at {self.far(p)}. The answer may be "
            f"1 + ε = {times(bound)} as far, out to the dashed circle. {self.name(best)} is {times(found)} as far"
            + (", within the bound." if passed else ": every ordering in use has a boundary in the way."),
            self.reach(best, "the answer"),
            self.plane.discs(self.spot, bound * self.away[p], None, BOUND, 2.5, "dash").named(
                "1 + ε times the nearest"
            ),
            guilty=[] if passed else missed(self.plane, run.points, (p, self.q), crossed=1),
        )


def build(run: Run, grid: int, query: tuple[float, float] | None, no_shifts: bool) -> Walkthrough:
    story = Story(run, grid, query, no_shifts)
    story.open()
    story.search()
    if story.away[story.p] > 0:
        story.prove()
    story.check()
    story.board.results["neighbor"] = {"point": [run.names[story.best]], "distance": [float(story.away[story.best])]}
    code = f"""
index = lso_viz.NeighborIndex(points, grid={grid}, bounds=bounds)
distance, row = index.query({story.spot.tolist()})
"""
    if no_shifts:
        code = f"""
query = {story.spot.tolist()}
pairs = lso_viz.OrderingFamily([*points, query], grid={grid}, bounds=bounds, shifts=1).adjacent_pairs()
distance, row = min((np.linalg.norm(points[i] - query), i) for i, j in pairs if j == len(points))
"""
    return story.board.finish(
        f"A query is one binary search per ordering, and at most {2 * story.family.size:,} distances here, "
        "however many points there are. The answer may be 1 + ε times as far. Points can come and go at the same "
        "cost, and a scan of the orderings finds such a neighbor for every point at once.",
        story.reach(story.best, "the answer"),
        code=code + 'print("row", row, "at distance", distance)',
    )


LESSON = Lesson(
    name="nearest-neighbor",
    title="Nearest neighbors",
    summary="Look a query up in each ordering, and take the closest point that stands next to it.",
    statement=r"Take orderings with locality $\varepsilon$, and a query $q$ with nearest neighbor $p$. In one of them, "
    r"the predecessor or the successor of $q$ is within $(1 + \varepsilon) \|p - q\|$ of it. A query or an update "
    r"takes $O(\log n)$ time per ordering.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[
        example("across", "A neighbor across a boundary"),
        example("near-miss", "Bad case: not the nearest", "clusters", query=(4.0, 9.7)),
        LATTICE,
        CITIES,
    ],
    settings=[grid_setting(2, 4, 8), Place("query", "Query q at", "The query. Drag it, or type x and y."), NO_SHIFTS],
    experiment=Experiment(
        "query everywhere",
        "Ask random queries among 500 random points, with finer and finer grids. How far off is the worst answer?",
        query_everywhere,
    ),
)
