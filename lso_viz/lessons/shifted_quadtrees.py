"""Two points' smallest common cell under each shift, why an odd number works, and Chan's nearest neighbor."""

import math

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats, Ints, lengths
from lso_viz.core.shifts import ShiftedQuadtrees, shift_count
from lso_viz.figures.cell_comparison import CellComparison
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, FIRST, RESULT, STRUCTURE, group_color, wash
from lso_viz.figures.plane import (
    crosses,
    curve,
    data_points,
    in_view,
    plane,
    rings,
    squares,
    tinted_squares,
    view_around,
)
from lso_viz.figures.strip import ABOVE_STRIP, Strip
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, example
from lso_viz.lessons._orderings.cells import shifted_grid, shifted_tree_lines
from lso_viz.lessons._orderings.pairs import chosen_pair, near_pairs, with_roles
from lso_viz.lessons._orderings.settings import EVEN_SHIFTS, NO_SHIFTS, P, Q, shifts_in_use
from lso_viz.lessons._orderings.words import shift_name
from lso_viz.story.lesson import Experiment, Lesson, Progress, Run
from lso_viz.story.storyboard import Layers, Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

MOST_FOR_ALL_PAIRS = 200
NEIGHBORS_CHECKED = 5
DASHES = ("solid", "dash", "dot", "dashdot")

PSEUDOCODE = (
    "for each shift i/m (m = 3 in the plane):",
    "  move the grid by i/m on each axis",
    "  find the smallest cell with p and q",
    "nearest neighbor of p:",
    "  in each shift's depth-first order,",
    "    try the points before and after p",
    "  return the closest one tried",
)


def side_ratios(trees: ShiftedQuadtrees, i: Ints, j: Ints) -> Floats:
    """Per shift and pair, the common cell's side over the pair's gap ‖p − q‖∞."""
    return np.asarray(trees.common_sides(i, j) / np.abs(trees.points[i] - trees.points[j]).max(axis=1))


class Story:
    def __init__(self, run: Run, p: int | None, q: int | None, count: int) -> None:
        self.trees = ShiftedQuadtrees(run.points, run.root, count)
        self.p, self.q = self.pair = chosen_pair(run, p, q, self.unluckiest_neighbors)
        self.run = with_roles(run, self.pair)
        self.board = Storyboard(self.run, *PSEUDOCODE)
        self.board.chosen = {"p": self.p, "q": self.q}
        self.board.names["shift"] = [shift_name(shift, count) for shift in range(count)]
        self.gap = float(np.abs(run.points[self.p] - run.points[self.q]).max())
        self.factor = 2 * max(count, shift_count(2))
        self.cells = self.common_cells(self.p, self.q)
        self.plane = plane(run.root)
        self.comparison = CellComparison(run.root, run.points[[*self.pair]], self.cells, self.factor * self.gap)

    def unluckiest_neighbors(self) -> tuple[int, int]:
        i, j, distances = near_pairs(self.trees.points)
        # A pair that can be seen makes the better example.
        visible = np.minimum(distances / self.trees.root.side * 100, 1)
        worst = (side_ratios(self.trees, i, j)[0] * visible**2).argmax()
        return int(i[worst]), int(j[worst])

    def common_cells(self, i: int, j: int) -> list[Cube]:
        return [
            self.trees.cell(shift, i, int(bits)) for shift, bits in enumerate(self.trees.common_bits([i], [j])[:, 0])
        ]

    def compare_shifts(self) -> None:
        run, board, count = self.run, self.board, self.trees.count
        board.stage(self.plane, self.comparison.panel)
        board.keep(data_points(self.plane, run.points, run.names, chosen=self.pair))
        board.keep(self.comparison.frames(board.names["shift"]))
        board.keep(squares(self.plane, run.root.low, run.root.side, color=FAINT))
        board.step(
            f"p and q differ by at most {run.length(self.gap)} on either axis: call that their gap. A quadtree keeps "
            f"two points together only if a small cell holds both, and a cell boundary may run right between them. "
            f"Can a few quadtrees serve every pair?",
            shifted_tree_lines(self.plane, self.trees, 0),
        )
        board.chapter("Shift the grid")
        for shift, cell in enumerate(self.cells):
            move = run.root.side / count
            lines = [
                line.arriving(move, move) if shift else line
                for line in shifted_tree_lines(self.plane, self.trees, shift)
            ]
            board.keep(self.comparison.cell(shift, STRUCTURE), self.comparison.outcome(shift, run.length(cell.side)))
            board.step(
                (
                    f"Slide the grid down and left by {shift}/{count} of the root's side. (A shifted tree's top cell "
                    f"is twice as wide, so it still covers every point.) Now the smallest cell with p and q"
                    if shift
                    else "With shift 0, the grid is the usual one. The smallest cell that holds both p and q"
                )
                + f" has side {run.length(cell.side)}, which is {number(cell.side / self.gap)} times their gap.",
                lines,
                tinted_squares(self.plane, cell.low, cell.side).linked("shift", shift).named("smallest common cell"),
                self.comparison.cell(shift, CHANGE).raised(),
                line=3 - bool(shift),
            )
            if shift == 0 and count > 1:
                self.ask_for_best_shift()
        best = min(range(count), key=lambda shift: self.cells[shift].side)
        cell, bound = self.cells[best], self.factor * self.gap
        holds = cell.side <= bound
        board.chapter("The best shift")
        board.keep(self.comparison.bound_line(f"{self.factor} × gap = {run.length(bound)}"))
        self.best: Layers = [
            shifted_tree_lines(self.plane, self.trees, best),
            tinted_squares(self.plane, cell.low, cell.side, RESULT if holds else FAULT).named("the best shift's cell"),
            self.comparison.cell(best, RESULT if holds else FAULT).raised(),
        ]
        board.step(
            f"The promise is that some shift gives a cell of side at most {self.factor} times the gap, here "
            f"{run.length(bound)}. The best is {shift_name(best, count)}, with side {run.length(cell.side)}"
            + (". Was that luck?" if holds else ": the promise is broken."),
            self.best,
        )
        board.cover(self.plane)

    def ask_for_best_shift(self) -> None:
        sides, names = [cell.side for cell in self.cells], self.board.names["shift"]
        best = [shift for shift, side in enumerate(sides) if side == min(sides)]
        prompt = f"The grid will slide by steps of 1/{len(sides)}. Which shift gives the smallest cell?"
        reason = "The finer the lines that part p and q, the smaller their cell. Step on to see each one."
        self.board.ask(Question(prompt, best, reason, choices=names))

    def explain_oddness(self) -> None:
        run, board, trees, count = self.run, self.board, self.trees, self.trees.count
        side_bits = trees.bits + math.floor(math.log2(self.factor * self.gap) - math.log2(run.root.side))
        side = math.ldexp(run.root.side, min(side_bits - trees.bits, 0))
        ends = run.points[[*self.pair]]
        zoom = plane(Cube(tuple(ends.mean(axis=0) - 0.8 * side), 1.6 * side), "Around p and q", editable=False)
        board.stage(self.plane, zoom)
        board.chapter("Why an odd number")
        board.keep(data_points(zoom, run.points, run.names, chosen=self.pair))
        window = squares(self.plane, ends.mean(axis=0) - 0.8 * side, 1.6 * side, dash="dot")
        if side_bits > trees.bits:
            board.step(
                "p and q are so far apart that even a root, of twice the side, keeps the promise. Choose a closer "
                "pair to see the argument.",
                window,
            )
            return
        cells = [trees.cell(shift, self.p, side_bits) for shift in range(count)]
        lines = [
            shifted_grid(zoom, cell, side, group_color(shift), 2.5, DASHES[shift]).named(shift_name(shift, count))
            for shift, cell in enumerate(cells)
        ]
        spacing = {
            1: "One grid leaves no choice: if a line passes between p and q, they are parted.",
            3: "As 3 is odd, halving cells never makes the grids line up: their lines take turns, "
            f"{run.length(side / 3)} apart. That is more than the gap.",
            4: "Quarters are themselves halvings, so for small cells the four grids fall on top of each other.",
        }[count]
        board.step(
            f"Take the largest cells within the promise, of side {run.length(side)}, in every shift at once. {spacing}",
            window,
            lines,
        )
        cut = [shift for shift, bits in enumerate(trees.common_bits([self.p], [self.q])[:, 0]) if bits > side_bits]
        spared = [shift for shift in range(count) if shift not in cut]
        board.step(
            (
                "So at most one vertical and one horizontal line can pass between p and q. Two axes spoil at most two "
                "of the three shifts. "
                if count == 3
                else "So one line between p and q can spoil every shift at once. "
            )
            + f"Spoiled here: {listed(board.names['shift'], cut) or 'none'}. Spared: "
            f"{listed(board.names['shift'], spared) or 'none'}.",
            window,
            lines,
            zoom.boxes(ends.min(axis=0), ends.max(axis=0), wash(CHANGE, 0.3), CHANGE).named("between p and q"),
            [
                tinted_squares(zoom, cells[shift].low, side, RESULT).raised(-12).named("holds both")
                for shift in spared[:1]
            ],
        )

    def find_neighbor(self) -> None:
        run, board, trees, p = self.run, self.board, self.trees, self.p
        candidates, distances = trees.candidates()[p], lengths(run.points - run.points[p])
        nearest = int(np.where(np.arange(len(distances)) == p, np.inf, distances).argmin())
        whole = plane(run.root, height=ABOVE_STRIP)
        near = view_around(run.points[p] + np.array([[-1], [1]]) * (distances[[nearest, self.q]].max()), 3)
        zoom = plane(near, "Around p", ABOVE_STRIP, editable=False)
        panels = whole, zoom
        board.keep(data_points(panel, run.points, run.names, chosen=[p]) for panel in panels)
        board.keep(squares(whole, run.root.low, run.root.side, color=FAINT))
        board.keep(squares(whole, near.low, near.side, dash="dot").named("the enlarged part"))
        board.chapter("Nearest neighbor")
        for shift in range(trees.count):
            order = trees.order(shift)
            place = int(np.flatnonzero(order == p)[0])
            strip = Strip.around(place, place + 1, len(order), f"Depth-first order, {shift_name(shift, trees.count)}")
            beside, tried = (
                candidates[shift][candidates[shift] >= 0],
                candidates[: shift + 1][candidates[: shift + 1] >= 0],
            )
            best = int(tried[distances[tried].argmin()])
            found = [panel.path(run.points[[p, best]], RESULT, 5).raised(8).named("closest so far") for panel in panels]
            board.stage(*panels, strip.panel)
            board.step(
                (
                    "A small common cell is a short interval, so p's neighbors in these orders are worth trying. "
                    * (not shift)
                )
                + f"With {shift_name(shift, trees.count)}, p stands next to {listed(run.names, beside)}. The closest "
                f"so far is {listed(run.names, [best])}, at {run.length(distances[best])}.",
                [curve(panel, run.points[order], wash(STRUCTURE, 0.6)).named("this order") for panel in panels],
                [
                    rings(panel, run.points[beside][in_view(panel, run.points[beside])]).named("tried now")
                    for panel in panels
                ],
                found,
                strip.filled(order, run.names),
                strip.tint(np.argsort(order)[beside], np.argsort(order)[beside] + 1),
                strip.tint(place, place + 1, FIRST).raised(),
                line=6,
            )
        ratio = distances[best] / distances[nearest] if distances[nearest] else 1
        board.step(
            f"After at most {2 * trees.count} tries the answer is {listed(run.names, [best])}, at {number(ratio)} "
            f"times the true nearest distance. With three shifts it is never beyond 6√2 ≈ 8.49 times: the shift that "
            f"puts p and its nearest neighbor in a small cell also puts a point of that cell next to p.",
            found,
            strip.filled(order, run.names),
            zoom.discs(run.points[p], distances[nearest], wash(BOUND, 0.08), BOUND, 2, "dash").named(
                "true nearest distance"
            ),
            line=7,
        )

    def check(self) -> None:
        run, trees, count = self.run, self.trees, len(self.run.points)
        everyone = count <= MOST_FOR_ALL_PAIRS
        i, j, _ = near_pairs(run.points, count if everyone else NEIGHBORS_CHECKED)
        ratios = side_ratios(trees, i, j)
        worst = int(ratios.min(axis=0).argmax())
        pair, ratio, shift = [int(i[worst]), int(j[worst])], ratios[:, worst].min(), int(ratios[:, worst].argmin())
        rows, _, nearest = near_pairs(run.points)
        stretch, most_stretch = (trees.neighbors()[0][rows] / nearest).max(), self.factor * math.sqrt(2)
        cells = self.common_cells(*pair)
        passed = bool(ratio <= self.factor * (1 + 1e-9) and stretch <= most_stretch)
        zoom = plane(view_around([cells[shift].low, cells[shift].high], 1.5), "The worst pair", editable=False)
        color = BOUND if passed else FAULT
        self.board.stage(self.plane, zoom)
        self.board.check(
            Check(
                f"{'All pairs' if everyone else 'Near pairs'} share a small cell. Each neighbor found is nearly as "
                f"close as the nearest.",
                f"cell ≤ {self.factor}× gap, neighbor ≤ {number(most_stretch)}×",
                f"cell {number(ratio)}× gap, neighbor {number(stretch)}×",
                passed,
            ),
            f"Of {'all pairs' if everyone else 'the near pairs'}, {listed(run.names, pair)} fare worst: their best "
            f"cell, with {shift_name(shift, trees.count)}, is {number(ratio)} times as wide as their gap. The bound "
            f"is {self.factor}.",
            data_points(zoom, run.points, run.names),
            [tinted_squares(panel, cells[shift].low, cells[shift].side, color) for panel in (self.plane, zoom)],
            [rings(panel, run.points[pair], color).named("the worst pair") for panel in (self.plane, zoom)],
            guilty=crosses(self.plane, run.points[pair]).named("no small common cell"),
        )


def build(run: Run, p: int | None, q: int | None, no_shifts: bool, even_shifts: bool) -> Walkthrough:
    story = Story(run, p, q, shifts_in_use(no_shifts, even_shifts))
    story.compare_shifts()
    story.explain_oddness()
    story.find_neighbor()
    story.check()
    distances, rows = story.trees.neighbors()
    story.board.results["neighbors"] = {
        "name": run.names,
        "neighbor": [run.names[row] for row in rows],
        "distance": distances.tolist(),
    }
    story.board.stage(story.plane, story.comparison.panel)
    return story.board.finish(
        "In one of three shifted quadtrees, any two points share a cell not much larger than their gap. So three "
        "sorted lists, built in O(n log n) time and O(n) space, find a nearest neighbor within a constant factor in "
        "O(log n) time. A factor near 1 takes finer cells.",
        story.best,
        code=f"""
trees = lso_viz.ShiftedQuadtrees(points, bounds, count={story.trees.count})
print("sides of the common cells:", trees.common_sides({story.p}, {story.q}))
distances, rows = trees.neighbors()
print("p's neighbor:", rows[{story.p}], "at", distances[{story.p}])
""",
    )


def shrink_the_gap(run: Run, progress: Progress) -> list[Plot]:
    gaps, counts, series = 0.9 * 2.0 ** -np.arange(3, 15), (1, 4, 3), []
    # Every place where a coarse line of any of these grids can fall.
    centers = np.indices((23, 23)).reshape(2, -1).T / 24 + 1 / 24
    pairs = np.arange(len(centers))
    for done, count in enumerate(counts, 1):
        ends = [np.clip(np.vstack([centers - gap / 2, centers + gap / 2]), 0, 1) for gap in gaps]
        ratios = [side_ratios(ShiftedQuadtrees(points, (0, 1), count), pairs, pairs + len(pairs)) for points in ends]
        series.append(Series(counted(count, "grid"), 1 / gaps, [each.min(axis=0).max() for each in ratios]))
        progress(done / len(counts))
    one, four, three = (np.max(each.y) for each in series)
    return [
        Plot(
            f"With three grids the ratio never passes {number(three)} here, however small the gap. With one grid it "
            f"grows to {number(one)}, and with four to {number(four)}: those two curves lie on top of each other.",
            axis("root's side ÷ gap", type="log", dtick=1),
            axis("best cell's side ÷ gap", type="log", dtick=1),
            [*series, Series("bound for 3 grids", 1 / gaps, np.full(len(gaps), 6), True)],
        )
    ]


LESSON = Lesson(
    name="shifted-quadtrees",
    number=3,
    title="Shifted quadtrees",
    summary="One quadtree may part two close points at its first split. Three shifted ones cannot all do so.",
    statement=r"Let $m = 2\lceil d/2 \rceil + 1$, and shift points of $[0,1)^d$ by $i/m$ on every axis, for "
    r"$i = 0, \ldots, m-1$. For any $p$ and $q$, one of these quadtrees has a cell that holds both, of side at most "
    r"$2m \|p - q\|_\infty$.",
    paper="Chan, Approximate Nearest Neighbor Queries Revisited, 1998.",
    build=build,
    presets=[example("astride", "A pair astride two boundaries", p=0, q=1), CLUSTERS, LATTICE, CITIES],
    settings=[P, Q, NO_SHIFTS, EVEN_SHIFTS],
    least=2,
    experiment=Experiment(
        "one, three or four grids",
        "Put close pairs at 529 awkward places, shrink their gap, and follow the pair whose best cell is worst.",
        shrink_the_gap,
    ),
)
