"""The reader matches two sets by hand, then sees greedy, the optimum, the earth move, and greedy's bad case."""

import math

import numpy as np

from lso_viz.core.cells import Cube
from lso_viz.core.inputs import Floats
from lso_viz.core.transport import Matching, emd_matching, greedy_bad_case, greedy_matching
from lso_viz.core.transport.matching import all_distances
from lso_viz.data.tables import PointTable
from lso_viz.figures.cost_board import MOST_IN_TABLE, CostBoard
from lso_viz.figures.matchings import staircases
from lso_viz.figures.palette import BOUND, CHANGE, FAULT, INK, RESULT, SECOND, STRUCTURE, wash
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses, dot_size, plane, rings
from lso_viz.lessons._examples import CITIES, example
from lso_viz.lessons._transport.bad_case import grow_the_bad_case, race_greedy
from lso_viz.lessons._transport.certificates import MOST_BY_BRUTE_FORCE, is_greedy, least_by_brute_force, price_bound
from lso_viz.lessons._transport.examples import LATTICES, TWO_DIGITS, UNEVEN_CLUSTERS, two_sets_table
from lso_viz.lessons._transport.ratios import ROUNDING, ratio
from lso_viz.lessons._transport.two_sets import SIDE_WIDTH, TwoSets
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import Selection, Switch
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, number

MOST_GREEDY_STEPS = 8

PSEUDOCODE = (
    "cost(pile, hole) ← |Δx| + |Δy|",
    "greedy: while points are free:",
    "  join the closest free pile and hole",
    "optimum: the matching of least",
    "  total cost (assignment problem)",
    "EMD(A, B) ← that total",
)


class Story:
    def __init__(self, run: Run, clicks: tuple[int, ...], trust_greedy: bool) -> None:
        self.run, self.board, self.sets = run, Storyboard(run, *PSEUDOCODE), TwoSets(run)
        sets = self.sets
        self.distances = all_distances(sets.a, sets.b)
        self.greedy = greedy_matching(sets.a, sets.b)
        self.best = self.greedy if trust_greedy else emd_matching(sets.a, sets.b)
        self.trust_greedy = trust_greedy
        # The reader's i-th click on A goes with their i-th click on B.
        a, b = (np.searchsorted(rows, [c for c in clicks if c in rows]) for rows in (sets.rows_a, sets.rows_b))
        pairs = min(len(a), len(b))
        self.yours = Matching(a[:pairs], b[:pairs], self.distances[a[:pairs], b[:pairs]])
        self.waiting = np.vstack([sets.a[a[pairs:]], sets.b[b[pairs:]]])
        self.plane = plane(run.root)
        self.tabled = tabled = min(sets.size, MOST_IN_TABLE)
        self.headings = np.array([sets.rows_a[:tabled], sets.rows_b[:tabled]])
        piles, holes = ([run.names[row] for row in side] for side in self.headings)
        title = "Costs" if tabled == sets.size else f"Costs, with a table of the first {tabled} piles and holes"
        self.costs = CostBoard(title, SIDE_WIDTH, 3, max(self.greedy.cost, self.yours.cost), (piles, holes))

    def bar(self, place: int, label: str, lengths: Floats, color: str) -> list[Layer]:
        share = f", with {len(lengths):,} of {self.sets.size:,} pairs" * (len(lengths) < self.sets.size)
        total = self.run.length(lengths.sum()) + share if len(lengths) else "no pairs yet"
        return self.costs.bar(place, f"{label}: {total}", lengths, color)

    def open(self) -> None:
        run, board, sets, yours = self.run, self.board, self.sets, self.yours
        drawn = [
            sets.links(self.plane, yours, INK).named("your pairs"),
            rings(self.plane, self.waiting).named("waiting for a partner"),
        ]
        board.stage(self.plane, self.costs.panel)
        few, table = self.tabled == sets.size, self.distances[: self.tabled, : self.tabled]
        ends = np.stack(np.broadcast_arrays(sets.a[: self.tabled, None], sets.b[: self.tabled]), axis=2)
        board.keep(
            sets.marks(self.plane, a="set A: piles", b="set B: holes"),
            self.costs.table([number(each) for each in table.flat], self.headings.ravel()),
            self.plane.dots(ends).linked("pair", np.arange(table.size).repeat(2)).unseen(),
        )
        board.keep(self.bar(0, "Yours", yours.lengths, INK))
        board.step(
            f"Set A is {counted(sets.size, 'pile')} of earth, and set B as many holes. Each pile must fill one hole. "
            f"Carrying costs its distance. What is the least total cost?{sets.told}",
            drawn,
        )
        row, column = self.best.a[self.best.lengths.argmax()], self.best.b[self.best.lengths.argmax()]
        if not few:
            row, column = np.unravel_index(table.argmax(), table.shape)
        across, up = np.abs(sets.a[row] - sets.b[column])
        board.step(
            f"Earth travels along the axes, like a taxi. For {sets.names(row, column)} that is {number(across)} across "
            f"plus {number(up)} {'down' if sets.b[column, 1] < sets.a[row, 1] else 'up'}: {run.length(across + up)}. "
            "This is the ℓ₁ distance." + " The table has it for every pile and hole." * few,
            staircases(self.plane, sets.a[[row]], sets.b[[column]], CHANGE, 4).named("an ℓ₁ route"),
            self.costs.mark(row, column, CHANGE),
            sets.name_pair(self.plane, row, column),
            line=1,
        )
        board.chapter("Your matching")
        board.step(
            "Your turn: click a pile, then a hole, until each has one partner. That is a matching. A line shows who "
            "goes with whom, and costs their ℓ₁ distance. A second click on a point takes it back."
            if len(yours.a) < sets.size
            else f"Every pile has a hole, and your matching costs {run.length(yours.cost)}. Could it be cheaper? "
            "Step on to see how an algorithm does.",
            drawn,
            rings(self.plane, np.delete(sets.a, yours.a, axis=0), STRUCTURE).raised(-1).named("a pile without a hole")
            if few
            else [],
            self.costs.mark(yours.a, yours.b, INK),
            line=1,
        )

    def be_greedy(self) -> None:
        run, board, sets, greedy = self.run, self.board, self.sets, self.greedy
        board.chapter("Greedy")
        board.step(
            "An algorithm could be greedy: join the closest free pile and hole, and repeat. It never undoes a choice.",
            self.bar(1, "Greedy", greedy.lengths[:0], STRUCTURE),
            line=2,
        )
        if sets.size > 1:
            reason = f"Each time, another pile is at least as close to a free hole as {sets.names(greedy.a[-1])} is."
            prompt = "Click the pile that greedy will serve last."
            board.ask(Question(prompt, [int(sets.rows_a[greedy.a[-1]])], reason, kind="point"))
        for batch in np.array_split(np.arange(sets.size), min(sets.size, MOST_GREEDY_STEPS)):
            first, done = int(batch[0]), int(batch[-1]) + 1
            pair, length = sets.names(greedy.a[first], greedy.b[first]), run.length(greedy.lengths[done - 1])
            if len(batch) > 1:
                told = (
                    f"With this many piles, a step takes {len(batch)} of greedy's pairs at once, up to {length} apart."
                )
            elif done == sets.size:
                told = f"Only {pair} are left, {length} apart, and greedy has no choice."
            elif first:
                so_far = run.length(greedy.lengths[:done].sum())
                told = f"Of those still free, {pair} are closest, {length} apart. That makes {so_far} so far."
            else:
                told = f"The closest pile and hole are {pair}, {length} apart. Greedy joins them for good."
            board.step(
                told + f" Its total is {run.length(greedy.cost)}." * (done == sets.size),
                sets.links(self.plane, greedy, STRUCTURE, slice(first)).named("greedy's pairs"),
                sets.links(self.plane, greedy, CHANGE, batch).raised().named("joined now"),
                self.costs.veil(greedy.a[:first], greedy.b[:first]),
                self.costs.mark(greedy.a[:first], greedy.b[:first], STRUCTURE),
                self.costs.mark(greedy.a[batch], greedy.b[batch], CHANGE),
                self.bar(1, "Greedy", greedy.lengths[:done], STRUCTURE),
                line=3,
            )
        board.keep(self.bar(1, "Greedy", greedy.lengths, STRUCTURE))

    def optimize(self) -> None:
        run, board, sets, best, greedy = self.run, self.board, self.sets, self.best, self.greedy
        saving = greedy.cost > best.cost * (1 + ROUNDING)
        if not self.trust_greedy:
            reason = f"The cheapest matching costs {run.length(best.cost)}, and greedy's {run.length(greedy.cost)}."
            board.ask(
                Question.choose("Can any matching beat greedy's?", ["Yes", "No"], "Yes" if saving else "No", reason)
            )
        if self.trust_greedy:
            told = "We skip the search for the cheapest matching, and take greedy's for the answer. Is that safe?"
        else:
            told = f"The cheapest matching costs {run.length(best.cost)}: this is the Earth Mover's Distance, EMD. " + (
                f"Greedy pays {number(ratio(greedy.cost, best.cost))} times that: its early bargains force long trips."
                if saving
                else "Greedy happens to do as well here."
            )
            if len(self.yours.a) == sets.size:
                extra = self.yours.cost - best.cost
                told += (
                    f" Yours is {run.length(extra)} dearer." if extra > ROUNDING * best.cost else " Yours is optimal!"
                )
        board.chapter("The optimum")
        board.keep(self.bar(2, "Answer" if self.trust_greedy else "Optimum", best.lengths, RESULT))
        board.keep(self.costs.mark(best.a, best.b, RESULT))
        self.answer = sets.links(self.plane, best, RESULT, below=True).raised().named("the answer")
        board.step(
            told, sets.links(self.plane, greedy, wash(STRUCTURE, 0.4)).named("greedy's pairs"), self.answer, line=4
        )
        board.cover(self.plane)

    def move_the_earth(self) -> None:
        run, sets, best = self.run, self.sets, self.best
        piles, holes = sets.a[best.a], sets.b[best.b]
        bends = np.column_stack([holes[:, 0], piles[:, 1]])
        across, up = np.abs(holes - piles).sum(axis=0)
        self.board.step(
            f"Now move the earth. First every pile travels across, until it is in line with its hole: "
            f"{run.length(across)} in all.",
            staircases(self.plane, piles, bends, RESULT, sets.line_width).named("routes"),
            self.loads(piles, bends),
            line=6,
        )
        self.board.step(
            f"Then up or down into the hole: {run.length(up)} more, {run.length(best.cost)} together. A has become B. "
            "The more alike two sets are, the less work this takes.",
            staircases(self.plane, piles, holes, RESULT, sets.line_width).named("routes"),
            self.loads(bends, holes),
            line=6,
        )

    def loads(self, starts: Floats, ends: Floats) -> list[Layer]:
        """The earth, at `ends`. A few loads glide there, each in a layer of its own."""
        size = 1.9 * dot_size(2 * len(ends))

        def earth(at: Floats) -> Layer:
            return self.plane.dots(at, wash(SECOND, 0.35), size, edge=SECOND).named("the earth")

        if len(ends) > MOST_IN_TABLE:
            return [earth(ends)]
        return [earth(end).arriving(*(start - end)) for start, end in zip(starts, ends, strict=True)]

    def check(self) -> None:
        run, sets, best = self.run, self.sets, self.best
        distances = np.abs(sets.a[:, :1] - sets.b[:, 0]) + np.abs(sets.a[:, 1:] - sets.b[:, 1])
        if sets.size <= MOST_BY_BRUTE_FORCE:
            least = least_by_brute_force(distances)
            proof = f"Trying all {counted(math.factorial(sets.size), 'matching')} finds none below {run.length(least)}."
        else:
            least = price_bound(distances, best)
            proof = (
                "There are too many matchings to try. But let each hole pay a reward, and each pile go where its cost "
                f"less reward is least. Those amounts plus all rewards make {run.length(least)}: no matching costs "
                "less."
            )
        is_least = (
            math.isclose(best.cost, least, rel_tol=ROUNDING) and len(set(best.a)) == len(set(best.b)) == sets.size
        )
        was_greedy = is_greedy(distances, self.greedy)
        worst, verdict = int(best.lengths.argmax()), "optimal" if is_least else "not optimal"
        ends = np.array([sets.a[best.a[worst]], sets.b[best.b[worst]]])
        self.board.stage(self.plane, self.costs.panel)
        self.board.keep(self.answer)
        self.board.check(
            Check(
                "The answer's cost meets a proven lower bound.",
                f"no matching below {run.length(least)}",
                f"the answer costs {run.length(best.cost)}" if was_greedy else "greedy passed up a closer pair",
                is_least and was_greedy,
            ),
            f"{proof} The answer costs {run.length(best.cost)}, so it is {verdict}. Its longest trip is marked.",
            rings(self.plane, ends, BOUND).named("the longest trip"),
            guilty=[crosses(self.plane, ends), sets.links(self.plane, best, FAULT, np.array([worst]), True).raised(2)],
        )


def build(run: Run, clicks: tuple[int, ...], trust_greedy: bool) -> Walkthrough:
    story = Story(run, clicks, trust_greedy)
    story.open()
    story.be_greedy()
    story.optimize()
    story.move_the_earth()
    grow_the_bad_case(story.board)
    story.check()
    story.board.results["matching"] = story.sets.columns(story.best)
    return story.board.finish(
        "EMD compares two whole sets by their cheapest matching. Greedy can miss that by any factor. For s points a "
        "side, the exact Hungarian algorithm takes up to s³ steps, and the best flow methods about s². Next we move to "
        "a tree, where matching is easy.",
        code=f"""
{story.sets.code}
print("greedy:", lso_viz.greedy_matching(a, b).cost)
print("EMD:", lso_viz.emd(a, b))
""",
    )


def _bad_case() -> PointTable:
    a, b = (np.pad(side, ((0, 0), (0, 1))).round(4) for side in greedy_bad_case(2, eta=0.02))
    return two_sets_table(a, b)


LESSON = Lesson(
    name="emd",
    title="Earth Mover's Distance",
    summary="How far apart are two sets of points? Match them as cheaply as you can, and see why greedy cannot.",
    statement=r"For sets $A$ and $B$ of $s$ points each, $\mathrm{EMD}(A, B)$ is the least "
    r"$\sum_i \|a_i - b_{\pi(i)}\|_1$ over all matchings $\pi$. On $n = 2s$ points of a line, greedy can pay "
    r"nearly $\frac{4}{3} n^{\log_2 1.5} - 1$ times as much.",
    paper="Reingold and Tarjan, On a Greedy Heuristic for Complete Matching, 1981.",
    build=build,
    presets=[
        example("piles", "Five piles, five holes"),
        Preset("bad-case", "Bad case for greedy", _bad_case, root=Cube((-0.5, -4.0), 10.0)),
        UNEVEN_CLUSTERS,
        LATTICES,
        TWO_DIGITS,
        CITIES,
    ],
    settings=[
        Selection("clicks", "Your matching", "Click a pile, then its hole, and so on. Click a point again to free it."),
        Switch("trust_greedy", "Trust greedy", "Take greedy's matching for the answer.", breaks=True),
    ],
    experiment=Experiment(
        "how bad does greedy get?",
        "Run greedy and the exact method on ever larger sets: the bad case, and random points.",
        race_greedy,
    ),
    least=2,
)
