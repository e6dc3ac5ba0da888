"""The locality-sensitive ordering theorem as its proof, for one pair of points."""

import numpy as np

from lso_viz.core.inputs import lengths
from lso_viz.core.locality import PartialFamily, measured_eps
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.core.shifts import shift_count
from lso_viz.core.walecki import path_joining
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, RESULT, wash
from lso_viz.figures.plane import (
    crosses,
    curve,
    squares,
    tinted_squares,
)
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, example
from lso_viz.lessons._orderings.cells import shifted_tree_lines
from lso_viz.lessons._orderings.pair_view import PairView, pairs_to_test
from lso_viz.lessons._orderings.pairs import chosen_pair, with_roles
from lso_viz.lessons._orderings.settings import (
    EVEN_SHIFTS,
    NO_SHIFTS,
    ONE_PATH,
    ONE_TREE,
    P,
    Q,
    grid_setting,
    shifts_in_use,
)
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER, PQ, shift_name
from lso_viz.story.lesson import Experiment, Lesson, Progress, Run
from lso_viz.story.settings import Pick, Switch
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

PSEUDOCODE = (
    "take the shift with the smallest cell",
    "take the ε-quadtree that has this cell",
    "find the subcells of p and of q",
    "take the path that joins those two",
    "go depth-first, along that path in all cells",
)


class Story:
    def __init__(self, run: Run, family: PartialFamily, p: int | None, q: int | None, worst: bool) -> None:
        self.family = family
        self.lacks_cells = family.one_tree or family.shifted.count != shift_count(2)
        self.eps = proven_eps(family.grid, 2)
        self.i, self.j, self.tested_all = pairs_to_test(run.points)
        self.measured, self.farthest = measured_eps(family, self.i, self.j)
        self.p, self.q = chosen_pair(
            run, None if worst else p, None if worst else q, self.worst_pair if worst else self.telling_pair
        )
        self.run = with_roles(run, (self.p, self.q))
        self.board = Storyboard(self.run, *PSEUDOCODE)
        self.board.chosen = {"p": self.p, "q": self.q}
        self.view = PairView(self.run, family, self.p, self.q, "Around p and q, enlarged")
        self.plane = self.view.plane

    def worst_pair(self) -> tuple[int, int]:
        return int(self.i[self.measured.argmax()]), int(self.j[self.measured.argmax()])

    def telling_pair(self) -> tuple[int, int]:
        """A pair far enough apart to see, with points between them."""
        distances = lengths(self.family.points[self.i] - self.family.points[self.j]) / self.family.root.side
        best = (np.abs(distances - 0.25) + (self.farthest < 0)).argmin()
        return int(self.i[best]), int(self.j[best])

    def open(self) -> None:
        board, view = self.board, self.view
        order = self.family.shifted.order(0)
        strip, between = view.strip_of(order, "The plain depth-first order")
        board.stage(self.plane, view.zoom, strip.panel)
        board.keep(view.points())
        board.keep(view.filled(strip, order))
        board.step(
            f"In the plain depth-first order, {counted(len(between), 'point lies', 'points lie')} between p and q, "
            f"wherever they may be in the plane. We want an order in which everything between p and q is close to one "
            f"of the two. Can a short list of orders do that for every pair?",
            view.ringed(between, "between p and q"),
            view.span(strip, order),
        )

    def prove(self) -> None:
        run, board, view, family = self.run, self.board, self.view, self.family
        (shift, tree, path), (a, b), grid = view.witness.ordering, view.witness.children, family.grid
        cell, level = view.cell, family.shifted.bits + 1 - view.witness.side_bits
        board.chapter("The proof")
        board.keep(squares(panel, cell.low, cell.side, width=2.5) for panel in view.panels)
        board.step(
            f"First, the shift. With {shift_name(shift, family.shifted.count)}, p and q have their smallest common "
            f"cell: its side is {run.length(cell.side)}, and they are {run.length(view.distance)} apart. Three shifted "
            f"quadtrees promise a side of at most 6 times their distance."
            + " But a switch has taken some of their cells away, so this is only the best that is left."
            * self.lacks_cells,
            shifted_tree_lines(self.plane, family.shifted, shift),
            [tinted_squares(panel, cell.low, cell.side).named("the common cell") for panel in view.panels],
            line=1,
        )
        board.keep(view.fine_grid(FAINT))
        board.step(
            f"Second, the tree. That cell is on level {level} below the shifted quadtree's doubled root, so it is a "
            f"node of ε-quadtree {tree}. There it has g × g = {family.children:,} subcells, each of side "
            f"{run.length(cell.side / grid)}.",
            [layer.raised().named("subcells") for layer in view.fine_grid(CHANGE)],
            line=2,
        )
        board.keep(view.subcells())
        board.step(
            f"Number the subcells row by row, from 0 at the lower left. p is in subcell {a}, and q in subcell {b}. "
            f"They differ, or a smaller cell would have held both.",
            view.subcell_numbers(),
            line=3,
        )
        joining = path_joining(a, b, family.children)
        choices = sorted({joining, (joining + 1) % family.paths, abs(a - b) % family.paths, (a + b) % family.paths})
        reason = f"({a} + {b}) mod {family.children} is {(a + b) % family.children}. Halve it, rounding down."
        prompt = f"Which of the {family.paths} Walecki paths joins subcells {a} and {b}?"
        board.ask(Question.choose(prompt, [str(choice) for choice in choices], str(joining), reason))
        board.step(
            f"Third, the path. Of Walecki's {family.paths} paths through the {family.children:,} subcells, path "
            f"{path} steps straight from one of the two to the other. It leaps wildly elsewhere, but that does not "
            f"matter for this pair."
            if path == joining
            else f"Third, the path. Path {joining} would step straight from {a} to {b}, but the switch has left only "
            f"path 0.",
            view.walecki_path(),
            line=4,
        )

    def read_the_order(self) -> None:
        run, board, view = self.run, self.board, self.view
        path = view.witness.ordering.path
        board.chapter("The ordering")
        board.stage(self.plane, view.zoom, view.strip.panel)
        board.keep(view.filled(view.strip, view.order), view.subcell_intervals())
        board.step(
            f"Go depth-first through that tree, visiting every cell's children along path {path}. A subcell's points "
            f"are "
            "one interval of the order, and these two intervals " + ("touch." if view.is_confined else "do not touch."),
            curve(self.plane, run.points[view.order], wash(RESULT, 0.5)).named("this order")
            if len(view.order) <= 64
            else [],
            line=5,
        )
        self.discs = view.discs(view.diagonal)
        board.step(
            (
                f"So whatever lies between p and q ({listed(run.names, view.between) or 'here, nothing'}) comes from "
                f"those two subcells. It is no farther from p or q than a subcell's diagonal, "
                if view.is_confined
                else "Now points from other subcells come between p and q. They need not lie within a subcell's "
                "diagonal, "
            )
            + f"{run.length(view.diagonal)}, which is {number(view.diagonal / view.distance, 2)} times the distance "
            f"from p to q.",
            self.discs,
            view.ringed(view.between, "between p and q"),
            view.span(view.strip, view.order),
        )
        board.cover(view.zoom)
        board.chapter("How small is ε?")
        board.step(
            f"The locality ε bounds a subcell's diagonal ÷ {PQ} for all pairs. The cell's side is at most 6{PQ}, "
            f"a subcell's "
            f"is g = {self.family.grid} times less, and its diagonal √2 times more. So ε\u00a0=\u00a06√2/g = 8.49/g = "
            f"{number(self.eps)}. "
            + (
                "But with a part of the proof switched off, this promise can fail."
                if self.lacks_cells or self.family.one_path
                else "That worst case is far wider than this pair needs."
                if view.diagonal < self.eps * view.distance / 1.5
                else "Each doubling of g halves it."
            ),
            self.discs,
            self.plane.discs(run.points[[self.p, self.q]], self.eps * view.distance, None, BOUND, 2, "dot").named(
                "ε‖p − q‖, the worst case"
            ),
        )

    def browse(self, chosen: int | None) -> None:
        run, board, view, family = self.run, self.board, self.view, self.family
        k = 0 if chosen is None else chosen % family.size
        board.chosen["ordering"] = k
        shifts = [shift_name(shift, family.shifted.count) for shift in range(family.shifted.count)]
        board.names["ordering"] = [
            f"{k}: {shifts[shift]}, tree {tree}, path {path}"
            for k, (shift, tree, path) in enumerate(np.ndindex(len(shifts), family.trees, family.paths))
        ]
        order = family.order(k)
        strip, between = view.strip_of(order, f"Ordering {board.names['ordering'][k]}")
        board.chapter("The whole family")
        board.stage(self.plane, view.zoom, strip.panel)
        board.step(
            f"Other pairs need other choices: {counted(len(shifts), 'shift')} × {counted(family.trees, 'tree')} × "
            f"{counted(family.paths, 'path')} make {counted(family.size, 'ordering')}, however many points there are. "
            f"This is number {k}, with {counted(len(between), 'point')} between p and q. To see another, use "
            f"“Browse ordering”.",
            [curve(panel, run.points[order], wash(RESULT, 0.7)).named("this order") for panel in view.panels],
            view.filled(strip, order),
            view.span(strip, order),
        )

    def check(self) -> None:
        run, family = self.run, self.family
        worst = int(self.measured.argmax())
        eps, stray, pair = float(self.measured[worst]), int(self.farthest[worst]), self.worst_pair()
        view = PairView(with_roles(run, pair), family, *pair, "The worst pair's cell, enlarged")
        passed = eps <= self.eps * (1 + 1e-9)
        pairs = f"{'all ' * self.tested_all}{counted(len(self.i), 'pair' if self.tested_all else 'sampled pair')}"
        self.board.stage(view.plane, view.zoom, view.strip.panel)
        self.board.check(
            Check(
                f"In the proof's order, any point between p and q is within ε{PQ} of p or q.",
                f"ε ≤ {number(self.eps)}",
                f"ε = {number(eps, 2)}, on {pairs}",
                passed,
            ),
            f"The check measured every point between the two ends, for {pairs}. "
            + (
                f"The worst pair is {listed(view.run.names, pair)}: {listed(view.run.names, [stray])} comes between "
                f"them, at {number(eps, 2)} times their distance from the nearer one. The promise is "
                f"{number(self.eps)}."
                if eps
                else "No pair has a point between them, other than a copy of one end."
            ),
            view.points(),
            view.fine_grid(FAINT),
            view.subcells(),
            [squares(panel, view.cell.low, view.cell.side, width=2.5) for panel in view.panels],
            view.filled(view.strip, view.order),
            view.span(view.strip, view.order),
            view.ringed(
                np.array([stray] if eps else [], dtype=int), "the farthest between", CHANGE if passed else FAULT
            ),
            guilty=[
                crosses(self.plane, run.points[[*pair]]).named("the guilty pair"),
                crosses(view.plane, run.points[[*pair]]).named("the guilty pair"),
            ],
        )


def build(
    run: Run,
    grid: int,
    p: int | None,
    q: int | None,
    worst: bool,
    ordering: int | None,
    no_shifts: bool,
    even_shifts: bool,
    one_tree: bool,
    one_path: bool,
) -> Walkthrough:
    family = PartialFamily(run.points, grid, run.root, shifts_in_use(no_shifts, even_shifts), one_tree, one_path)
    story = Story(run, family, p, q, worst)
    story.open()
    story.prove()
    story.read_the_order()
    story.browse(ordering)
    story.check()
    view = story.view
    story.board.results["order"] = {"row": view.order.tolist(), "name": [run.names[row] for row in view.order]}
    story.board.stage(view.plane, view.zoom, view.strip.panel)
    shifts = "" if family.shifted.count == shift_count(2) else f", shifts={family.shifted.count}"
    chosen = family.number(view.witness.ordering) if one_tree or one_path else f"family.witness({story.p}, {story.q})"
    return story.board.finish(
        f"A shift, a tree and a path: for every pair, one ordering keeps only near points between them. The list "
        f"depends on ε alone, not on the points, but it is long: {OrderingFamily(run.points[:1], eps=1 / 8).size:,} "
        f"orderings for ε = 1/8. In return, problems about all pairs become problems about neighbors in sorted lists.",
        story.discs,
        code=f"""
family = lso_viz.OrderingFamily(points, grid={grid}, bounds=bounds{shifts})
k = {chosen}
print(family.size, "orderings; this is", family.ordering(k))
print(family.order(k))
""",
    )


def refine_the_grid(run: Run, progress: Progress) -> list[Plot]:
    i, j, tested_all = pairs_to_test(run.points)
    grids, measured, sizes = np.array([2, 4, 8, 16, 32, 64, 128]), [], []
    for done, grid in enumerate(grids.tolist(), 1):
        family = OrderingFamily(run.points, grid=grid, bounds=run.root)
        measured.append(float(measured_eps(family, i, j)[0].max()))
        sizes.append(family.size)
        progress(done / len(grids))
    across = axis("subcells per axis, g", type="log", tickvals=grids.tolist())
    return [
        Plot(
            f"The worst ε on {'all' if tested_all else 'a sample of'} {len(i):,} pairs. It is "
            f"{number(measured[0], 2)} at g = 2, and falls to 0 once no subcell holds a second point.",
            across,
            axis("locality, ε", rangemode="tozero"),
            [
                Series("measured", grids, measured),
                Series("proven, 8.49 / g", grids, [proven_eps(g, 2) for g in grids], True),
            ],
        ),
        Plot(
            f"The price: halving ε more than quadruples the family, up to {sizes[-1]:,} orderings at g = {grids[-1]}.",
            across,
            axis("orderings", type="log", dtick=1),
            [
                Series("family's size", grids, sizes),
                Series("1.5 g² log₂ g", grids, 1.5 * grids**2 * np.log2(grids), True),
            ],
        ),
    ]


LESSON = Lesson(
    name="orderings",
    number=6,
    title="Locality-sensitive orderings",
    summary="A shift, a tree and a path give every pair an order with only near points between them.",
    statement=r"For $0 < \varepsilon \le 1/2$ there are $O(\varepsilon^{-d} \log(1/\varepsilon))$ orderings "
    r"of $[0,1)^d$ such that, for any $p$ and $q$, in one of them every point between the two is within $\varepsilon "
    r"\|p - q\|$ of $p$ or of $q$.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[example("clumps", "Clumps around p and q", p=0, q=1), CLUSTERS, LATTICE, CITIES],
    settings=[
        grid_setting(2, 4, 8, 16, 32, default=8),
        P,
        Q,
        Switch("worst", "Follow the worst pair instead of p and q", "The one with the largest measured ε."),
        Pick("ordering", "Browse ordering", "The ordering shown in the step “The whole family”.", kind="ordering"),
        NO_SHIFTS,
        EVEN_SHIFTS,
        ONE_TREE,
        ONE_PATH,
    ],
    least=2,
    experiment=Experiment(
        "proven against measured", "Measure ε on the points on screen as the grid gets finer.", refine_the_grid
    ),
)
