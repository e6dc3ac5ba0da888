"""A randomly shifted quadtree gets weights, is matched bottom-up, and turns each set into an ℓ₁ vector."""

import math
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from lso_viz.core.transport import Matching
from lso_viz.core.transport.matching import all_distances, cheapest
from lso_viz.figures.cost_board import CostBoard
from lso_viz.figures.matchings import set_marks
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, INK, RESULT, SHADE, STRUCTURE, wash
from lso_viz.figures.plane import crosses, grid_lines, plane, rings, squares
from lso_viz.lessons._examples import CITIES, example
from lso_viz.lessons._transport.drawn_tree import DrawnTree
from lso_viz.lessons._transport.examples import LATTICES, TWO_DIGITS, UNEVEN_CLUSTERS
from lso_viz.lessons._transport.ratios import ROUNDING, ratio, ratios
from lso_viz.lessons._transport.stretch import COLORS, DIMENSIONS, NAMES, compare_shifts, raise_the_dimension, tree_on
from lso_viz.lessons._transport.stretch_experiment import shift_again_and_again
from lso_viz.lessons._transport.two_sets import SIDE_WIDTH, TwoSets
from lso_viz.lessons._transport.vectors import show_the_vectors
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.settings import SEED, Choice, Switch
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import number

MOST_LEVEL_STEPS = 7
MOST_SPOKES = 60

PSEUDOCODE = (
    "shift a large root cell at random",
    "halve cells until all points part",
    "weight the edge down to each cell:",
    "  d × its side, or a mean distance",
    "for each node, deepest first:",
    "  pair off A with B; pass the rest up",
    "f(A)[cell] ← weight × |A ∩ cell|",
    "Flowtree: same pairs, true distances",
)


class Story:
    def __init__(self, run: Run, weights: str, seed: int, ignore_cells: bool) -> None:
        self.run, self.board, self.sets = run, Storyboard(run, *PSEUDOCODE), TwoSets(run)
        sets, self.chosen, self.seed, self.ignore_cells = self.sets, weights, seed, ignore_cells
        self.trees = {name: tree_on(sets, name, seed) for name in ("indyk", "cjlw")}
        self.tree, self.plane = self.trees[weights], plane(run.root)
        self.drawn = drawn = DrawnTree(run, self.tree, sets.rows, self.plane, "The tree")
        self.weights = {name: drawn.weights(tree) for name, tree in self.trees.items()}
        self.true = all_distances(sets.a, sets.b)
        self.best = cheapest(self.true)
        self.in_tree = drawn.distances(self.weights[weights], *np.arange(2 * sets.size).reshape(2, -1))
        self.bottom_up = self.tree.matching(sets.a, sets.b)
        self.matching: Matching = self.bottom_up
        if ignore_cells:
            self.matching = Matching(np.arange(sets.size), np.arange(sets.size), self.true.diagonal())
        self.above_a, self.above_b = drawn.nodes[:, self.matching.a], drawn.nodes[:, sets.size + self.matching.b]
        self.meeting_level = (self.above_a == self.above_b).sum(axis=0) - 1
        self.paid = self.in_tree[self.matching.a, self.matching.b]
        self.board.names["cell"] = drawn.names

    def shift(self) -> None:
        run, board, sets, drawn, root = self.run, self.board, self.sets, self.drawn, self.tree.grid.root
        board.stage(self.plane, drawn.panel)
        board.keep(sets.marks(self.plane))
        board.step(
            "Exact EMD is too slow to try on every set of a large collection. On a tree, matching is easy. Can the "
            f"lengths of a tree's paths stand in for the distances between these points?{sets.told}",
            drawn.edges(np.arange(len(drawn.level)), FAINT),
            drawn.hanging(sets.size),
        )
        wide = plane(root, "Zoomed out", editable=False)
        spare = (SIDE_WIDTH - wide.width) // 2  # as wide as the tree, so that the plane stays put
        wide = replace(wide, width=SIDE_WIDTH, margin=(spare, spare, 0, 0))
        board.stage(self.plane, wide)
        board.chapter("The shifted tree")
        board.step(
            f"Put a much larger square around the points, of side {run.length(root.side)}, and shift it by a random "
            "amount on each axis. Any grid cuts between some close points. The shift makes that unlikely for "
            "any one pair.",
            squares(wide, root.low, root.side, color=CHANGE, width=3).named("the root cell"),
            grid_lines(wide, root.low, root.side, 4, FAINT).named("its first cuts"),
            squares(wide, run.root.low, run.root.side, SHADE, FAINT),
            [set_marks(wide, at, name, 6) for at, name in ((sets.a, "A"), (sets.b, "B"))],
            wide.segments(root.low, run.root.low, INK, 2, "dot").named("the shift"),
            line=1,
        )

    def split(self) -> None:
        run, board, drawn = self.run, self.board, self.drawn
        board.stage(self.plane, drawn.panel)
        for levels in np.array_split(np.arange(1, drawn.depth + 1), min(drawn.depth, MOST_LEVEL_STEPS)):
            last = int(levels[-1])
            new, old = np.flatnonzero(np.isin(drawn.level, levels)), np.flatnonzero(drawn.level < levels[0])
            cells, before = (int((drawn.level == level).sum()) for level in (last, levels[0] - 1))
            told = (
                f"Level {last} halves the cells"
                if len(levels) == 1
                else f"Levels {levels[0]} to {last} halve the cells"
            )
            told += f" to side {run.length(float(self.tree.grid.side(last)))}. "
            if cells == before:
                told += "No cut falls between points, so each node gets one child. Such edges count too."
            else:
                told += f"The points now lie in {cells:,} cells, and each of those is a node."
            if last == drawn.depth:
                told += " No two different points share a cell any more."
            board.step(
                told, drawn.grown(old), [each.raised().named("new") for each in drawn.grown(new, CHANGE)], line=2
            )
        board.keep(drawn.grown(drawn.cells), drawn.stalks(STRUCTURE), drawn.hanging(self.sets.size))

    def weigh(self) -> None:
        run, board, sets, drawn, best = self.run, self.board, self.sets, self.drawn, self.best
        indyk, cjlw = self.weights.values()
        lengths = drawn.distances(indyk, best.a, sets.size + best.b).diagonal()
        stretch = ratios(lengths, best.lengths)
        pair = int(stretch.argmax())
        i, j, true = int(best.a[pair]), int(best.b[pair]), best.lengths[pair]
        board.chapter("Weights")
        leftmost = drawn.nodes[1:, drawn.order[0]]
        board.step(
            "Hang each point below its cell. Now each edge needs a length, its weight. Indyk takes the dimension, "
            "d = 2, times the side of the cell below: the farthest that two points in that cell can be apart. A "
            "point's own edge stands for all further halvings.",
            drawn.lit(leftmost).named("weights by level"),
            drawn.labels(leftmost, indyk[leftmost]),
            sets.links(self.plane, best, RESULT).named("the true optimum"),
            line=4,
        )
        worst = stretch >= stretch[pair] * (1 - ROUNDING)
        board.ask(
            Question(
                "Which pair of the true optimum is farthest apart in the tree, for its distance? Click one of the two.",
                [*sets.rows_a[best.a[worst]].tolist(), *sets.rows_b[best.b[worst]].tolist()],
                f"A cut parts {sets.names(i, j)} early, so their path is {number(stretch[pair])} times their distance."
                if true
                else "Each pair's points coincide, so they are 0 apart in the tree too.",
                kind="point",
            )
        )
        route = drawn.route(i, sets.size + j)
        shown = [rings(self.plane, [sets.a[i], sets.b[j]]), drawn.lit(route).named("their path")]
        board.step(
            f"The tree distance of two points is the weight of the path between them. {sets.names(i, j)} are "
            f"{run.length(true)} apart, but {run.length(lengths[pair])} in the tree: a stretch of "
            f"{number(stretch[pair])}. The weights assume that points sit in far corners of their cells.",
            shown,
            drawn.labels(route, indyk[route]),
            line=4,
        )
        if not len(route):
            return
        node = int(route[0])
        below, above = drawn.below(node), drawn.below(drawn.parent[node])
        starts, ends = (sets.points[each.ravel()] for each in np.meshgrid(below[:MOST_SPOKES], above[:MOST_SPOKES]))
        few = len(below) * len(above) <= MOST_SPOKES
        board.step(
            "Chen, Jayaram, Levi and Waingarten (CJLW) look at the data instead. This edge gets the mean distance "
            f"from the {f'{len(below):,} points' if len(below) > 1 else 'point'} in the cell below it to the "
            f"{len(above):,} in the cell above: {run.length(cjlw[node])}, where Indyk charges "
            f"{run.length(indyk[node])}.",
            drawn.outlines([node], CHANGE, 2.5, wash(CHANGE)).named("the cell below"),
            self.plane.segments(starts, ends, wash(INK, 0.45), 1.2).named("distances averaged") if few else [],
            drawn.lit([node]),
            drawn.labels(route[:1], cjlw[route[:1]]),
            line=4,
        )
        board.step(
            f"On the same path, CJLW's weights add up to {run.length(cjlw[route].sum())}: a stretch of "
            f"{number(ratio(cjlw[route].sum(), true))}. The path is the mean length of a walk between the two, through "
            "a random point of each cell, so it is never too short.",
            shown,
            drawn.labels(route, cjlw[route]),
            line=4,
        )

    def match(self) -> None:
        run, board, sets, drawn, level = self.run, self.board, self.sets, self.drawn, self.meeting_level
        meeting = self.above_a[level, np.arange(sets.size)]
        levels = np.unique(level)[::-1]
        total = f" The total is {run.length(self.paid.sum())}{'' if self.ignore_cells else ': the tree EMD'}."
        board.chapter("Match bottom-up")
        for number_done, batch in enumerate(np.array_split(levels, min(len(levels), MOST_LEVEL_STEPS))):
            now, earlier = np.flatnonzero(np.isin(level, batch)), np.flatnonzero(level > batch[0])
            if number_done == 1 and not self.ignore_cells and not drawn.drawing.is_crowded and batch[0] <= drawn.depth:
                reason = f"It is the deepest node with free points of both sets: {self.pair(now[0])}."
                answers = meeting[level == batch[0]].tolist()
                board.ask(Question("Click a node of the tree where the next pair is made.", answers, reason, "cell"))
            a, b = self.above_a[:, now], self.above_b[:, now]
            where = (
                "In shared leaves"
                if batch[-1] > drawn.depth
                else f"{'Up to' if len(batch) > 1 else 'At'} level {batch[-1]}"
            )
            who = f"{self.pair(now[0])} are paired" if len(now) == 1 else f"{len(now):,} pairs are made"
            if self.ignore_cells:
                why = "We ignore the cells, and pair the first point of A with the first of B, and so on."
            elif number_done:
                why = "Points that found no partner climb on."
            else:
                why = (
                    "On a tree, greedy is optimal if it works upward. Each node pairs off all the A and B below it "
                    "that it can: a higher partner only adds edges."
                )
            board.step(
                f"{why} {where}, {who}, for {run.length(self.paid[now].sum())} by {NAMES[self.chosen]}'s weights."
                + total * bool(batch[-1] == levels[-1]),
                sets.links(self.plane, self.matching, RESULT, earlier).named("paired earlier"),
                sets.links(self.plane, self.matching, CHANGE, now).raised().named("paired now"),
                drawn.outlines(meeting[now], CHANGE, 2, wash(CHANGE, 0.1)),
                drawn.lit(np.union1d(a[a != b], b[a != b])),
                drawn.drawing.nodes(np.unique(meeting[now]), CHANGE, grow=3).raised(3),
                rings(drawn.panel, drawn.at[[*self.above_a[-1, earlier], *self.above_b[-1, earlier]]], RESULT, 22)
                if sets.size <= 10
                else [],
                line=6,
            )
            if not number_done:
                board.cover(self.plane)

    def pair(self, place: int) -> str:
        return self.sets.names(self.matching.a[place], self.matching.b[place])

    def flow(self) -> None:
        run, board, sets, matching, best = self.run, self.board, self.sets, self.bottom_up, self.best
        rows = {
            NAMES[name]: tree.distances(sets.a[matching.a], sets.b[matching.b]) for name, tree in self.trees.items()
        }
        rows |= {"Flowtree": matching.lengths, "EMD": best.lengths}
        costs = CostBoard("Estimates of EMD", SIDE_WIDTH, 4, max(each.sum() for each in rows.values()))
        pairs = sets.links(self.plane, matching, COLORS["Flowtree"]).named("the tree's pairs")
        board.chapter("Flowtree")
        board.stage(self.plane, costs.panel)
        board.step(
            "A closer estimate, called Flowtree, keeps the tree's pairs but pays their true distances: "
            f"{run.length(matching.cost)}, against an EMD of {run.length(best.cost)}. It is a real matching, so it is "
            "never below EMD. It errs only where the tree chose the wrong partner.",
            pairs,
            sets.links(self.plane, best, wash(RESULT, 0.6), below=True).raised(-1).named("the true optimum"),
            [
                costs.bar(place, f"{name}: {run.length(parts.sum())}", parts, COLORS.get(name, RESULT))
                for place, (name, parts) in enumerate(rows.items())
            ],
            line=8,
        )
        compare_shifts(board, sets, self.chosen, self.seed, best.cost, pairs)

    def check(self, gap: float) -> None:
        run, sets, drawn = self.run, self.sets, self.drawn
        least = float(self.in_tree[linear_sum_assignment(self.in_tree)].sum())
        stretch = np.where(self.true > 0, ratios(self.in_tree, self.true), np.inf)
        i, j = divmod(int(stretch.argmin()), sets.size)
        tightest = ratio(self.in_tree[i, j], self.true[i, j])
        farthest = max(self.paid.sum(), gap, key=lambda cost: abs(cost - least))
        agree = math.isclose(farthest, least, rel_tol=ROUNDING)
        route = drawn.route(i, sets.size + j)
        weights = np.column_stack(list(self.weights.values()))[route]
        are_right = np.allclose(
            weights, np.reshape([drawn.by_definition(node) for node in route], (-1, 2)), ROUNDING, 0
        )
        # A wasteful pair leaves a cell that another point enters.
        apart = self.above_a != self.above_b
        wasteful = (apart & np.isin(self.above_a, self.above_b[apart])).any(axis=0)
        first = wasteful.argmax()
        guilty_a, guilty_b = (self.matching.a[first], self.matching.b[first]) if wasteful.any() else (i, j)
        guilty = np.array([sets.a[guilty_a], sets.b[guilty_b]])
        self.board.stage(self.plane, drawn.panel)
        self.board.check(
            Check(
                "Matching and vectors both give the tree's least cost. No distance shrinks.",
                f"cost {number(least)}, stretch ≥ 1",
                f"cost {number(farthest)}, stretch {number(tightest)}" if are_right else "a weight is wrong",
                are_right and agree and tightest >= 1 - ROUNDING,
            ),
            f"An exact solver, given all path lengths, finds a least cost of {run.length(least)}. Our matching costs "
            f"{run.length(self.paid.sum())}, and the vectors are {run.length(gap)} apart. The least stretched pair, "
            f"{sets.names(i, j)}, has a factor of {number(tightest)}."
            + " The crossed pair passed up a partner lower in the tree."
            * bool(wasteful.any()),
            rings(self.plane, [sets.a[i], sets.b[j]], BOUND).named("the least stretched pair"),
            drawn.lit(route, BOUND),
            drawn.lit(drawn.route(guilty_a, sets.size + guilty_b), FAULT).raised() if wasteful.any() else [],
            guilty=[crosses(self.plane, guilty), self.plane.path(guilty, FAULT, 2).raised(6)],
        )


def build(run: Run, weights: str, dimension: int, seed: int, ignore_cells: bool) -> Walkthrough:
    story = Story(run, weights, seed, ignore_cells)
    story.shift()
    story.split()
    story.weigh()
    story.match()
    gap = show_the_vectors(story.board, story.sets, story.drawn, story.tree)
    story.flow()
    raise_the_dimension(story.board, dimension)
    story.check(gap)
    story.board.results["matching"] = story.sets.columns(story.matching) | {"tree distance": story.paid.tolist()}
    return story.board.finish(
        "A random tree turns EMD into an ℓ₁ distance between vectors, and those can be hashed and searched. The "
        "price is some stretch. CJLW's weights stretch least, but they need the points in advance. The next lesson "
        "lifts that restriction.",
        story.sets.links(story.plane, story.bottom_up, RESULT).named("the tree's pairs"),
        code=f"""
{story.sets.code}
tree = lso_viz.TreeEmbedding(np.vstack([a, b]), "{weights}", seed={seed}, bounds=bounds)
print("tree EMD:", tree.emd(a, b))
print("distance of the vectors:", abs(tree.embed(a) - tree.embed(b)).sum())
print("Flowtree:", tree.matching(a, b).cost, "EMD:", lso_viz.emd(a, b))
""",
    )


LESSON = Lesson(
    name="tree-embedding",
    title="Tree embeddings",
    summary="Replace the plane by a random tree. Matching becomes easy, and each set becomes a vector.",
    statement=r"On a tree, EMD is $\|f(A) - f(B)\|_1$. For $s$ points a side, the expected stretch is $O(d \log s)$ "
    r"for Indyk, $O(\log^2 s)$ for AIK and $\tilde O(\log s)$ for CJLW, if $d$ and the longest distance over the "
    r"shortest are polynomial in $s$. Only AIK can shrink a distance, and rarely does.",
    paper="Chen, Jayaram, Levi and Waingarten, New Streaming Algorithms for High Dimensional EMD and MST, 2022. "
    "Indyk, 2004. AIK, 2008. Flowtree: Backurs et al., 2020.",
    build=build,
    presets=[
        example("cut-pair", "A cut between close points", "cut_pair"),
        UNEVEN_CLUSTERS,
        LATTICES,
        TWO_DIGITS,
        CITIES,
    ],
    settings=[
        Choice(
            "weights",
            "Weights",
            "Used for the matching's cost and the vectors.",
            "indyk",
            options={"indyk": "Indyk", "cjlw": "CJLW"},
        ),
        Choice(
            "dimension",
            "Dimension",
            "Only for the random points of the chapter Higher dimensions.",
            64,
            options=DIMENSIONS,
        ),
        SEED,
        Switch("ignore_cells", "Match without the cells", "Pair the points in the order of their rows.", breaks=True),
    ],
    experiment=Experiment(
        "many shifts, many dimensions",
        "Shift the tree over your points many times. Then raise the dimension, on random points.",
        shift_again_and_again,
    ),
    least=2,
)
