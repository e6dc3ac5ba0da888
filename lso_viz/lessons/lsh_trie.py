"""L tries are climbed from their leaves until the k closest pairs are unlikely to be hiding."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from scipy.linalg import hadamard

from lso_viz.core.hashing import Euclidean
from lso_viz.core.hashing.climb import Climb, Visit
from lso_viz.core.inputs import Ints
from lso_viz.data.shipped import cities
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, INK, RESULT
from lso_viz.figures.panel import Layer
from lso_viz.lessons._examples import example
from lso_viz.lessons._hashing.audit import Audit
from lso_viz.lessons._hashing.climb_experiment import study_the_climb
from lso_viz.lessons._hashing.cost import Cost
from lso_viz.lessons._hashing.examples import notices, some_digits
from lso_viz.lessons._hashing.items import METRIC, MOST_ITEMS, Items, chance
from lso_viz.lessons._hashing.trie_panels import PANEL_HEIGHT, Forest, Scoreboard
from lso_viz.lessons._hashing.views import pair_ids, view_of
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import SEED, Choice, Number, Switch
from lso_viz.story.storyboard import Layers
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number, superscript

MOST_DETAILED_VISITS = 18

PSEUDOCODE = (
    "hash all items into L tries of depth K",
    "for depth i = K…0, for trie j = 1…L:",
    "  compare the pairs new at this depth",
    "  keep the k closest so far",
    "  p ← P(a bit agrees) for the k-th",
    "  stop if P(missing such a pair) ≤ δ",
)

_BITS = {
    "euclidean": "Random parallel cuts divide space into slabs, marked 0, 1, 0, 1 in turn. That gives each point a bit",
    "cosine": "A random hyperplane through the origin gives each point a bit: the side it is on",
    "jaccard": "MinHash picks a line's first word in a random order, and that word gives the line a random bit",
}


class Story:
    def __init__(self, run: Run, items: Items, climb: Climb, early: bool) -> None:
        self.run, self.items, self.climb, self.early = run, items, climb, early
        self.board = items.storyboard(*PSEUDOCODE)
        self.visits: list[Visit] = []
        for visit in climb.visits():
            self.visits.append(visit)
            if early and visit.p is not None:
                break
        self.k = climb.best.k
        self.view = view_of(items, PANEL_HEIGHT)
        self.forest = Forest(climb, run.names, self.view)
        self.scores = Scoreboard(climb, run.names)
        self.overview = self.view.items(np.arange(len(items)))
        self.lines = cache(self._lines)

    def _lines(self, trie: int, depth: int, explained: bool = False) -> list[Layer]:
        """In the plane, the cuts of a trie's first `depth` hash functions."""
        space, (hashes, functions) = self.climb.space, self.climb.functions_of(trie)
        origin, width = (space.center, space.unit) if isinstance(space, Euclidean) else (np.zeros(2), 1.0)
        if not (cuts := self.view.cuts(hashes, origin, width)):
            return []
        lines = cuts.lines(slice(functions.start, functions.start + depth), width=1 if len(self.items) < 100 else 0.5)
        return [
            lines.named(f"cuts of trie {trie + 1}"),
            *(cuts.regions(functions.start, self.view.taken, True) if explained else []),
        ]

    def name(self, rows: Iterable[int]) -> str:
        return listed(self.run.names, rows)

    def open(self) -> None:
        board, climb, noun = self.board, self.climb, self.items.noun
        board.stage(self.view.panel, self.forest.panel, self.scores.panel)
        board.keep(self.view.always, self.forest.always, self.scores.always)
        board.step(
            f"Which {'pair' if self.k == 1 else f'{self.k} pairs'} of these {len(self.items):,} {noun}s "
            f"{'is' if self.k == 1 else 'are'} closest? Brute force compares {climb.space.pair_count:,}. Hashing can "
            "bring up the close pairs first. But how can we know when to stop, without looking at the rest?",
            self.overview,
            self.forest.large[0].cut_off(0).whole(self.run.names),
        )
        board.chapter("Build the tries")
        board.step(
            f"{_BITS[self.items.metric]}. Close {noun}s tend to get the same one. File them by it, in a binary "
            "tree called a trie: 0 goes left, and 1 goes right.",
            self.overview,
            self.lines(0, 1, True),
            self.forest.large[0].cut_off(1).whole(self.run.names),
            line=1,
        )
        code = int(climb.trie(0).prefixes(climb.depth)[climb.trie(0).rows.argmin()])
        leaves = len(climb.trie(0).buckets(climb.depth)) - 1
        board.step(
            f"K = {climb.depth} such bits make a code, and the code is a path down to a leaf: {self.name([0])}'s is "
            f"{code:0{climb.depth}b}. The {noun}s under a node are its bucket: they agree on every bit so far. Trie 1 "
            f"has {counted(leaves, 'leaf', 'leaves')}.",
            self.overview,
            self.lines(0, climb.depth),
            self.forest.showing(0),
            self.forest.large[0].path_to(0).named(f"the code of {self.name([0])}"),
            line=1,
        )
        if climb.trie_count > 1:
            board.step(
                f"One unlucky bit can part a close pair. So there are L = {climb.trie_count} tries, each with hash "
                "functions of its own. This is trie 2. All of them are drawn small beside it.",
                self.overview,
                self.lines(1, climb.depth),
                self.forest.showing(1),
                line=1,
            )
        board.cover(self.forest.panel)

    def search(self) -> None:
        detailed = len(self.visits) <= MOST_DETAILED_VISITS
        board, before, asked = self.board, None, False
        top: list[Layer] = []
        drawn: list[Layer] = []
        for visit in self.visits:
            drawing = self.forest.large[visit.trie]
            scene: list[Layers] = [
                self.lines(visit.trie, visit.depth),
                self.forest.showing(visit.trie),
                drawing.level(visit.depth),
            ]
            if visit.trie == 0:
                board.chapter(f"Depth {visit.depth}")
                if before is not None and detailed:
                    board.step(self.tell_climb(visit), scene, self.forest.read(before), top, drawn, line=2)
                    asked = asked or self.ask_which_nodes(visit)
            scene += [self.forest.read(visit), drawing.meetings(visit.depth)]
            if detailed:
                new = self.view.pairs(self.new_pairs(visit), CHANGE, "compared now")
                board.step(self.tell_new(visit), scene, top, new, line=3)
            known = pair_ids(visit.pairs[:0] if before is None else before.pairs)
            places = np.flatnonzero(~np.isin(pair_ids(visit.pairs), known)).tolist()
            if places or before is None:
                top, drawn = self.scores.top(visit), self.view.pairs(visit.pairs, RESULT, "closest so far")
            entering = self.scores.around(places).named("new in the top k")
            if detailed and places:
                board.step(self.tell_top(visit, places), scene, top, drawn, entering, line=4)
            if visit is self.visits[-1]:
                self.ask_whether_it_stops(visit)
            heading = (
                f"Trie {visit.trie + 1} at depth {visit.depth}, in one step: {counted(visit.compared, 'new pair')}. "
            )
            told = heading * (not detailed) + self.tell_rule(visit, before, briefly=not detailed)
            board.step(told, scene, top, drawn, self.scores.rule(visit), [] if detailed else entering, line=6)
            before = visit
        self.answer = self.view.pairs(self.visits[-1].pairs, RESULT, "the answer")
        self.top = top
        self.ending: list[Layers] = [self.forest.showing(self.visits[-1].trie), self.forest.read(self.visits[-1]), top]

    def new_pairs(self, visit: Visit) -> Ints:
        batches = map(np.column_stack, self.climb.trie(visit.trie).new_pairs(visit.depth))
        return np.concatenate([np.empty((0, 2), np.int64), *batches])[: visit.compared]

    def tell_climb(self, visit: Visit) -> str:
        return (
            f"Every trie has been read at depth {visit.depth + 1}, and that was not enough. Climb to depth "
            f"{visit.depth}: the last bit is forgotten, so two buckets with the same parent become one."
        )

    def ask_which_nodes(self, visit: Visit) -> bool:
        drawing = self.forest.large[0]
        at, joining = drawing.at(visit.depth), drawing.joining(visit.depth)
        if not 0 < len(joining) < len(at) <= 30:
            return False
        reason = "Only a node with two children does. Pairs under the same child were compared one level down."
        self.board.ask(
            Question(f"Click a node at depth {visit.depth} that brings new pairs.", joining.tolist(), reason, "node"),
            self.forest.panel.dots(at, FAINT, 15, "square", CHANGE, 2).raised(2).linked("node"),
        )
        return True

    def ask_whether_it_stops(self, visit: Visit) -> None:
        if visit.p is not None and visit.depth > 0 and not self.early:
            prompt = f"The rule is about to say stop. Are the top {self.k} then certain to be right?"
            reason = f"The rule bounds a risk: each closer pair escapes with probability up to {number(visit.miss)}."
            certain = visit.miss == 0
            choices = ["Yes, certain", "No, only likely"]
            reason = "The k-th distance is 0, and nothing can beat that." if certain else reason
            self.board.ask(Question.choose(prompt, choices, choices[not certain], reason))

    def tell_new(self, visit: Visit) -> str:
        where, so_far = f"Trie {visit.trie + 1}, depth {visit.depth}", self.comparisons(visit)
        if visit.trie:
            told = f"{where}: do the same with this trie's buckets."
        elif visit.depth == self.climb.depth:
            told = f"{where}: compare the {self.items.noun}s that share a leaf, since all their bits agree."
        else:
            told = f"{where}: where two buckets join, compare each {self.items.noun} of one with each of the other."
        if not visit.compared:
            return f"{told} That brings no new pair."
        return f"{told} That makes {counted(visit.compared, 'pair')}, and {counted(so_far, 'comparison')} so far."

    def comparisons(self, last: Visit) -> int:
        return sum(v.compared for v in self.visits if (-v.depth, v.trie) <= (-last.depth, last.trie))

    def tell_top(self, visit: Visit, places: list[int]) -> str:
        best = f"{self.name(visit.pairs[places[0]])}, at distance {self.items.told(visit.distances[places[0]])}"
        told = f"One pair enters the top {self.k}: {best}."
        if len(places) > 1:
            told = f"{len(places)} pairs enter the top {self.k}. They are led by {best}."
        if visit.p is None:
            return f"{told} That leaves {counted(self.k - len(visit.pairs), 'place')} to fill."
        return f"{told} To get in now, a pair has to beat {self.items.told(visit.distances[-1])}."

    def tell_rule(self, visit: Visit, before: Visit | None, briefly: bool) -> str:
        if visit.p is None:
            return f"With fewer than {counted(self.k, 'pair')} in hand, any pair at all would be welcome. So go on."
        if visit.depth == 0:
            return "At the root all items share one bucket, so every pair has been compared. Nothing can be missing."
        limit, p = self.items.told(visit.distances[-1]), chance(visit.p)
        if visit.p == 1:
            return f"Every pair in the top {self.k} is at distance 0. Nothing can beat that: stop."
        verdict = (
            f"We accept a risk of δ\u00a0=\u00a0{number(self.climb.delta)}, so {'stop' if visit.stops else 'go on'}."
        )
        if self.early and not visit.stops:
            verdict = "That is too likely, but the switch stops us anyway."
        read = f"{counted(visit.trie + 1, 'trie')} read at depth {visit.depth}"
        if visit.depth < self.climb.depth and (rest := self.climb.trie_count - visit.trie - 1):
            read += f" and {rest} at depth {visit.depth + 1}"
        if before is not None and before.p is not None:
            change = f"The k-th distance is still {limit}, so p stays {p}."
            if visit.distances[-1] < before.distances[-1]:
                change = f"The k-th distance fell to {limit}, so p is now {p}."
            return (
                f"{change} With {read}, the risk of missing a given closer pair drops from {number(before.miss)} to "
                f"{number(visit.miss)} at most. {verdict}"
            )
        meeting = f", so it shares a bucket here with probability ≥ p{superscript(visit.depth)}" * (not briefly)
        return (
            f"Could a pair closer than {limit} be hiding? Each of its bits agrees with probability ≥ p = {p}{meeting}. "
            f"It escapes {read} with probability ≤ {number(visit.miss)}. {verdict}"
        )

    def check(self, recall: float) -> None:
        last = self.visits[-1]
        audit = Audit(self.items, self.climb, last)
        told = (
            f"Brute force confirms the top {self.k}. The hardest pair to find is the farthest, "
            f"{self.name(last.pairs[-1])}: the rule is set by it, and closer pairs are safer still."
        )
        worst = [*self.answer, self.scores.around([self.k - 1], BOUND).named("the k-th pair")]
        if len(missed := audit.missed):
            why = "Having k pairs is no sign that they are the right ones."
            why = why if self.early else f"The promise allows that: each pair runs a risk of up to {1 - recall:.0%}."
            which = "the pair" if len(missed) == 1 else f"{len(missed)} pairs, among them"
            told = f"We missed {which} {self.name(missed[0])}. {why}"
            worst = self.view.pairs(missed, FAULT, "missed", "dot")
        self.board.check(
            Check(
                "The search finds the k closest pairs.",
                f"{recall:.0%} of them, on average",
                f"{audit.hits} of {self.k}" + (", by a faulty search" if audit.fault else " in this run"),
                not audit.fault and audit.hits >= recall * self.k,
            ),
            audit.fault or told,
            self.ending,
            worst,
            self.scores.remark(f"brute force confirms {audit.hits} of {self.k}", FAULT if len(missed) else RESULT),
            guilty=worst if self.items.is_planar and len(missed) else (),
        )
        self.cost = Cost(self.items, self.climb, audit.distances, audit.kth)

    def finish(self, recall: float, seed: int) -> Walkthrough:
        climb, last, items = self.climb, self.visits[-1], self.items
        self.board.results["pairs"] = items.named(last.pairs) | {"distance": last.distances.tolist()}
        space = {"cosine": "Cosine(points)", "jaccard": f"Jaccard(sets, seed={seed})"}.get(items.metric)
        if isinstance(climb.space, Euclidean):
            space = f"Euclidean(points, width={climb.space.unit!r})"
        shape = f"depth={climb.depth}, tries={climb.trie_count}"
        breaking = "    if visit.p is not None:\n        break\n" * self.early
        data = "sets" if items.metric == "jaccard" else "points"
        self.cost.explain(self.board, self.view.panel, self.scores, [self.answer, self.top])
        self.board.stage(self.view.panel, self.forest.panel, self.scores.panel)
        work, scan = climb.comparisons, climb.space.pair_count
        return self.board.finish(
            "The stopping rule lets the data choose the code length: the climb's expected work is within a constant "
            "factor of the best fixed depth's. With high contrast it ends early. With contrast near 1, brute force is "
            f"cheaper. Here the contrast is {number(self.cost.contrast)}.",
            self.ending,
            self.answer,
            self.scores.remark(
                f"{counted(work, 'comparison')}, against {scan:,} by brute force", RESULT if work < scan else INK
            ),
            code=f"""
{items.code}from lso_viz.core import hashing

space = hashing.{space}
climb = hashing.Climb(space, k={self.k}, delta={1 - recall:.2g}, {shape}, seed={seed})
for visit in climb.visits():
    print(visit.depth, visit.trie + 1, visit.compared, visit.miss)
{breaking}print(visit.pairs)

# In practice, let the library choose the tries:
print(lso_viz.k_closest_pairs({data}, {self.k}, "{items.metric}", recall={recall}).pairs)
""",
        )


def build(run: Run, metric: str, k: int, recall: float, tries: int, seed: int, early: bool) -> Walkthrough:
    items = Items(run, metric)
    climb = Climb(items.space(seed), k, 1 - recall, items.trie_depth, tries, seed)
    story = Story(run, items, climb, early)
    story.open()
    story.search()
    story.check(recall)
    return story.finish(recall, seed)


def _equidistant() -> PointTable:
    return PointTable(hadamard(16).astype(np.float64), note="The rows of a Hadamard matrix: all pairs are equally far.")


LESSON = Lesson(
    name="lsh-trie",
    title="Closest pairs from tries",
    summary="Climb tries of hash codes from the leaves, and stop once a closer pair is unlikely to be hiding.",
    statement=r"Let $p$ be the collision probability at the $k$-th distance so far. Stop after trie $j$ at depth $i$ "
    r"once $(1 - p^i)^j \, (1 - p^{i+1})^{L-j} \le \delta$, without the second factor at $i = K$. Then each of the $k$ "
    r"closest pairs is returned with probability at least $1 - \delta$.",
    paper="Aumüller and Ceccarello, Solving k-Closest Pairs in High-Dimensional Data, 2023.",
    build=build,
    presets=[
        example("thirteen", "Five close pairs", "five_pairs"),
        Preset("equidistant", "Bad case: no contrast", _equidistant),
        example("lattice", "A lattice: many ties"),
        example("clusters", "Three clusters", recall=0.99),
        Preset("cities", "300 European cities", cities, {"k": 10, "recall": 0.99}),
        Preset("digits", "300 handwritten digits", some_digits, {"metric": "cosine", "k": 12, "tries": 6}),
        Preset("notices", "Near-duplicate lines", notices),
    ],
    settings=[
        METRIC,
        Number("k", "Pairs, k", "How many closest pairs to find.", 5, low=1, high=12),
        Choice(
            "recall",
            "Recall, 1 − δ",
            "The promised chance of finding each of the k closest pairs.",
            0.9,
            options={0.5: "50%", 0.9: "90%", 0.99: "99%"},
        ),
        Number("tries", "Tries, L", "With more tries the search can stop lower down.", 3, low=1, high=6),
        SEED,
        Switch("early", "Stop at the first k pairs", "Ignore the stopping rule.", breaks=True),
    ],
    experiment=Experiment(
        "recall and work",
        "Is the promise kept over many seeds? And how does the work compare with the best fixed depth, and grow with "
        "the contrast and with n?",
        study_the_climb,
    ),
    takes=(PointTable, TextTable),
    planar=False,
    least=2,
    most=MOST_ITEMS,
)
