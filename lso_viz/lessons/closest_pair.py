"""Scanning consecutive pairs, ordering by ordering; why that finds the closest; then an insertion and a deletion."""

import math
from typing import NamedTuple

import numpy as np

from lso_viz.core.applications import bichromatic_pair, closest_pair
from lso_viz.core.applications.graphs import successors
from lso_viz.core.applications.pairs import NO_PAIR, Pair, distances
from lso_viz.core.inputs import Flags, Ints
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, RESULT
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import data_points, plane
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.batches import batch_name, batches, ordering_title
from lso_viz.lessons._applications.colors import colored_points, pair_marks, pair_words, red_points, text_colors
from lso_viz.lessons._applications.experiments import count_comparisons
from lso_viz.lessons._applications.extra_point import spot_in_root, with_point
from lso_viz.lessons._applications.marks import all_pairs, lasso, links, missed, ordering_curve, ordering_walls, outline
from lso_viz.lessons._applications.oracles import exact_pair
from lso_viz.lessons._applications.proof import ZOOM_TITLE, given_all_shifts, show_subcells
from lso_viz.lessons._applications.ratios import ROUNDING, ratio, times
from lso_viz.lessons._applications.updates import GRID, Updates, open_spot
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, example
from lso_viz.lessons._orderings.pair_view import PairView
from lso_viz.lessons._orderings.pairs import with_roles
from lso_viz.lessons._orderings.settings import NO_SHIFTS, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER, PQ
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.settings import Choice, Pick, Place
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed


def pseudocode(pairs: str) -> tuple[str, ...]:
    return (
        "for each ordering:",
        "  sort the points by it",
        f"  measure each consecutive {pairs}",
        "  keep the shortest so far",
        "report that pair",
        "insert: break one adjacency, make two",
        "delete: break two, make one",
    )


class Scan(NamedTuple):
    """The shortest consecutive pair of a batch of orderings, and where it stands."""

    batch: range
    k: int
    order: Ints
    place: int
    pair: Pair


def scans(family: OrderingFamily, red: Flags | None) -> list[Scan]:
    found, orders = [], np.vstack(list(family.all_orders()))
    for batch in batches(family):
        i, j = successors(orders[batch])
        gaps = distances(family.points, i, j)
        at = int((gaps if red is None else np.where(red[i] != red[j], gaps, np.inf)).argmin())
        k, place = divmod(at, len(family.points) - 1)
        found.append(Scan(batch, batch[k], orders[batch[k]], place, Pair(int(i[at]), int(j[at]), float(gaps[at]))))
    return found


class Story:
    def __init__(self, run: Run, grid: int, colors: str, no_shifts: bool) -> None:
        self.red, self.color_note = red_points(run, colors)
        self.p, self.q, self.least = exact_pair(run.points, self.red)
        self.run = run = with_roles(run, (self.p, self.q))
        self.kind = "pair" if self.red is None else "red-blue pair"
        self.board = Storyboard(run, *pseudocode(self.kind))
        self.family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=1 if no_shifts else None)
        self.eps = proven_eps(grid, 2)
        self.scans = scans(self.family, self.red)
        self.winner = min(range(len(self.scans)), key=lambda number: self.scans[number].pair.distance)
        self.best = self.scans[self.winner].pair
        self.plane = plane(run.root)
        rows = [
            Row(
                ordering_title(self.family, k, batch), order, place, place + 2, f"shortest: {run.length(pair.distance)}"
            )
            for batch, k, order, place, pair in self.scans
        ]
        self.shelf = Shelf("The orderings", rows, run.names, text_colors(self.red))

    def said(self, pair: Pair) -> str:
        return pair_words(self.run, pair)

    def marked(self, pair: Pair, color: str, words: str) -> list[Layer]:
        return pair_marks(self.plane, self.run.points, pair, self.red, color, words)

    def open(self) -> None:
        run, board, red, count = self.run, self.board, self.red, len(self.run.points)
        board.stage(self.plane, self.shelf.panel)
        board.keep(outline(self.plane, run), self.shelf.frame())
        board.keep(colored_points(self.plane, run.points, run.names, red, [self.p, self.q, *self.best[:2]]))
        everyone = all_pairs(count)
        everyone = everyone if red is None else everyone[red[everyone[:, 0]] != red[everyone[:, 1]]]
        question = f"Which two of these {count:,} points" if red is None else "Which red point and which blue point"
        pairs = math.comb(count, 2) if red is None else int(red.sum() * (~red).sum())
        board.step(
            f"{question} are closest? Trying everything takes {counted(pairs, self.kind)}. On a line we would sort, "
            f"and compare neighbors only. Can a few orderings do that for the plane? {self.color_note}".strip(),
            links(self.plane, run.points, everyone, FAINT, 1).named(f"every {self.kind}"),
        )

    def scan(self) -> None:
        run, board, shelf, family = self.run, self.board, self.shelf, self.family
        board.chapter("Scan")
        board.step(
            f"A grid of g = {family.grid} gives {counted(family.size, 'ordering')}. Each lists the points cell by cell "
            "in a quadtree: it finishes one side of a boundary before it crosses to the other."
            + f" A step will take {len(self.scans[0].batch):,} of them, and show their best."
            * (family.grid > 2),
            ordering_walls(self.plane, family, self.scans[0].k),
            line=1,
        )
        self.ask_about_the_first()
        best, holder = NO_PAIR, 0
        for row, (batch, k, order, _, pair) in enumerate(self.scans):
            is_again = set(pair[:2]) == set(best[:2])
            if is_better := pair.distance < best.distance:
                verdict = f"That beats {run.length(best.distance)}." if row else "That is the best so far."
                best, holder = pair, row
            elif is_again:
                verdict = "We have that pair already." + " Orderings often agree on close points." * (row == holder + 1)
            else:
                verdict = f"That does not beat {self.said(best)}."
            board.step(
                f"{batch_name(family, batch)}: the shortest consecutive {self.kind} is {self.said(pair)}. {verdict}",
                ordering_walls(self.plane, family, k),
                ordering_curve(self.plane, run.points, order),
                [shelf.entries(row + 1), shelf.remarks(row + 1), shelf.tint([row])],
                self.marked(pair, CHANGE, "shortest here"),
                [] if is_better or is_again else self.marked(best, RESULT, "best so far"),
                [] if is_better else shelf.tint([holder], RESULT),
                line=4 if is_better and row else 3,
            )
            if row == self.winner:
                board.cover(self.plane)
        board.keep(shelf.entries(), shelf.remarks(), shelf.tint([self.winner], RESULT))
        is_missed = ratio(best.distance, self.least) > ROUNDING
        board.step(
            f"The answer is {self.said(best)}, after {family.size:,} × {len(run.points) - 1:,} consecutive pairs. "
            + (
                f"The true closest {self.kind} is nearer: no ordering had it side by side."
                if is_missed
                else f"No {self.kind} is closer."
            )
            + " What does the theorem promise?",
            self.marked(best, RESULT, "the answer"),
            line=5,
        )

    def ask_about_the_first(self) -> None:
        first, pair = self.scans[0], listed(self.run.names, (self.p, self.q))
        between = int(np.ptp(np.argsort(first.order)[[self.p, self.q]])) - 1
        reason = f"{counted(between, 'point comes', 'points come')} between them: a boundary can part close points."
        self.board.ask(
            Question.choose(
                f"The closest {self.kind} is {pair}. Are they consecutive in ordering {first.k}?",
                ["Yes", "No"],
                "No" if between else "Yes",
                reason if between else "No other point is visited between the two.",
            ),
            lasso(self.plane, self.run.points[[self.p, self.q]]),
        )

    def prove(self) -> None:
        run, board = self.run, self.board
        view = PairView(run, self.family, self.p, self.q, ZOOM_TITLE)
        names = [{self.p: f"p = {name}", self.q: f"q = {name}"}.get(r, name) for r, name in enumerate(run.names)]
        points = [
            data_points(panel, run.points, run.names, chosen=view.pair)
            if self.red is None
            else colored_points(panel, run.points, names, self.red, view.pair)
            for panel in view.panels
        ]
        show_subcells(board, view, f"Call the true closest {self.kind} p and q.", points)
        first, last = np.sort(view.ends(view.order))
        way = view.order[first : last + 1]
        way = way if way[0] == self.p else way[::-1]
        if self.red is None:
            got_in = f"the subcells are larger, and {listed(run.names, view.between, 2)} did get in"
            there = got_in if len(way) > 2 else "nothing is between them"
            board.step(
                "A point listed between p and q shares a subcell with one of them. Then "
                f"{given_all_shifts(view)}some consecutive pair is within ε{PQ}. Once ε < 1 that would beat the "
                f"closest pair, which cannot be. Here {there}.",
                [view.zoom.path(run.points[way], RESULT, 4).raised(6).named("from p to q in this ordering")],
                view.span(view.strip, view.order),
            )
            return
        # From blue p to red q the color must change: take the last blue before the first red.
        a, b = way[self.red[way].argmax() - 1 :][:2]
        place = np.argsort(view.order)[[a, b]].min()
        legs = [
            run.length(math.dist(*run.points[list(leg)]))
            for leg in ((a, b), (a, self.p), (self.p, self.q), (self.q, b))
        ]
        board.step(
            f"From blue p to red q the color must change: here at {listed(run.names, (a, b))}. Each is in a subcell, "
            f"so {given_all_shifts(view)}within ε{PQ} of p or q. "
            f"By the triangle inequality they are at most (1\u00a0+\u00a02ε){PQ} apart. "
            f"Here {legs[0]} ≤ {' + '.join(legs[1:])}.",
            links(view.zoom, run.points, [(a, self.p), (self.p, self.q), (self.q, b)], BOUND, 3, "dash")
            .raised(12)
            .named("the way around by p and q"),
            links(view.zoom, run.points, (a, b), RESULT).raised(11).named("consecutive, red and blue"),
            view.strip.spans(place, place + 2, None, RESULT, 4, 0.1).raised(5),
        )

    def update(self, new: tuple[float, float] | None, delete: int | None) -> Updates:
        run, board = self.run, self.board
        spot = spot_in_root(run, new, open_spot(run))
        gone = int(self.p if delete is None else delete)
        red = None if self.red is None else np.append(self.red, True)
        updates = Updates(with_point(run, spot), red, gone, no_shifts=self.family.shifted.count == 1)
        board.chosen = {"new": tuple(spot.tolist()), "delete": gone}
        board.names |= {"point": updates.run.names, "new": ["The new point"]}
        updates.tell(board, self.plane)
        return updates

    def library_agrees(self) -> bool:
        """Whether the functions that the lesson's Python calls give what is on screen."""
        points, red = self.run.points, self.red
        if red is None:
            return math.isclose(closest_pair(points).distance, self.least)
        found = bichromatic_pair(points[red], points[~red], grid=self.family.grid, bounds=self.run.root)
        # Coinciding points stand in the order of their rows, which the colors have changed.
        is_comparable = self.family.shifted.count > 1 and self.least > 0
        return not is_comparable or math.isclose(found.distance, self.best.distance)

    def check(self, updates: Updates) -> None:
        run, found = self.run, ratio(self.best.distance, self.least)
        bound = max(1, self.eps) if self.red is None else 1 + 2 * self.eps
        formula = "1 + 2ε = " if self.red is not None else "ε = " * (self.eps > 1)
        passed = 1 / ROUNDING <= found <= bound * ROUNDING
        faults = [f"{times(worst)} after an update" for worst in updates.broken_promises()[:1]]
        faults += ["the library differs"] * (not self.library_agrees())
        self.board.stage(self.plane, self.shelf.panel)
        self.board.check(
            Check(
                f"The scan's {self.kind} is nearly the closest, also after updates.",
                f"≤ {times(bound)} the least distance",
                ", ".join([times(found) + " the least distance" * (not faults), *faults]),
                passed and not faults,
            ),
            f"Checked without orderings, the closest {self.kind} is {self.said(Pair(self.p, self.q, self.least))}. "
            f"The scan's is {times(found)} that, and the bound at g = {self.family.grid} is {formula}{times(bound)}."
            + " It is broken: every ordering in use has a boundary between those two." * (not passed)
            + " Exactness is proven from g = 16 on, where ε < 1." * (self.red is None and passed),
            self.marked(self.best, RESULT, "the answer"),
            lasso(self.plane, run.points[[self.p, self.q]]).named(f"the closest {self.kind}"),
            guilty=[] if passed else missed(self.plane, run.points, (self.p, self.q)),
        )

    def code(self, updates: Updates) -> str:
        family, red, new = self.family, self.red, self.board.chosen["new"]
        grid, no_shifts = family.grid, family.shifted.count == 1
        shifts = ", shifts=1" * no_shifts
        lines = [
            f"pairs = lso_viz.OrderingFamily(points, grid={grid}, bounds=bounds{shifts}).adjacent_pairs()",
            'print("scan:", np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1).min())',
            *["# From here on, with all shifts:"] * no_shifts,
        ]
        if red is None:
            lines += ['print("exact:", lso_viz.closest_pair(points))', "closest = lso_viz.DynamicClosestPair(points)"]
        else:
            lines[1:1] = [
                f'is_red = np.array([color == "r" for color in "{"".join(np.where(red, "r", "b"))}"])',
                "pairs = pairs[is_red[pairs[:, 0]] != is_red[pairs[:, 1]]]",
            ]
            lines += [
                "red, blue = points[is_red], points[~is_red]",
                f"print(lso_viz.bichromatic_pair(red, blue, grid={grid}, bounds=bounds))",
                f"closest = lso_viz.DynamicBichromaticPair(red, blue, grid={GRID}, bounds=bounds)",
            ]
        lines += [f"closest.insert({new})" if red is None else f'closest.insert({new}, "red")']
        return "\n".join([*lines, f"closest.delete({updates.gone_id})", 'print("after the updates:", closest.pair)'])


def build(
    run: Run, grid: int, colors: str, new: tuple[float, float] | None, delete: int | None, no_shifts: bool
) -> Walkthrough:
    story = Story(run, grid, colors, no_shifts)
    story.open()
    story.scan()
    if story.least > 0:
        story.prove()
    updates = story.update(new, delete)
    story.check(updates)
    best, size = story.best, story.family.size
    story.board.results["pair"] = {"point": [run.names[best.i], run.names[best.j]], "distance": [best.distance] * 2}
    return story.board.finish(
        f"Orderings turn a search in the plane into scans along lines. These {size:,} cost {size:,} × (n − 1) "
        f"distances, fewer than all pairs from n = {2 * size + 1:,} on. "
        + (
            "And an update touches only a point's neighbors in each."
            if story.red is None
            else "In d dimensions the paper keeps a red-blue pair current in O(log n · log²(1/ε) / εᵈ) time per "
            "update, and O(n log(1/ε) / εᵈ) space."
        ),
        story.marked(best, RESULT, "the answer"),
        code=story.code(updates),
    )


LESSON = Lesson(
    name="closest-pair",
    title="Closest pairs",
    summary="Compare only neighbors in each ordering, and keep the answer current as points come and go.",
    statement=r"Take orderings with locality $\varepsilon$. If $\varepsilon < 1$, the closest pair is consecutive in "
    r"one of them. Some consecutive red-blue (bichromatic) pair is at most $1 + 2\varepsilon$ times as far apart as "
    r"the closest one. An update takes $O(\log n)$ time per ordering.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[
        example("parted", "A close pair astride a boundary", "parted_pair"),
        example("red-blue", "Red and blue", "red_blue", grid=4),
        CLUSTERS,
        LATTICE,
        CITIES,
    ],
    settings=[
        grid_setting(2, 4, 8, 16),
        Choice(
            "colors",
            "Colors",
            "With two, the pair must be red and blue. The data's classes give the colors; without any, rows alternate.",
            "auto",
            options={"auto": "as in the data", "one": "one color", "two": "red and blue"},
        ),
        Place("new", "Insert at", "Where the new point goes. Drag its star."),
        Pick("delete", "Then delete", "The point that is deleted after the insertion."),
        NO_SHIFTS,
    ],
    least=2,
    experiment=Experiment(
        "when the scan pays off", "Count the pairs that a scan measures, on more and more points.", count_comparisons
    ),
)
