"""Hash functions add one symbol at a time to each item's code; then collision rates meet their curve."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lso_viz.core.cells import Cube
from lso_viz.core.hashing import k_closest_pairs
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.data.shipped import shipped_points
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.code_table import CodeTable, pair_marks
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, FIRST, INK, SECOND, STRUCTURE
from lso_viz.figures.panel import STAGE_HEIGHT, Layer
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._examples import LATTICE, example
from lso_viz.lessons._hashing.curve_experiment import shape_the_curve
from lso_viz.lessons._hashing.examples import notices, some_digits
from lso_viz.lessons._hashing.families import (
    TRIALS,
    Family,
    HyperplaneFamily,
    MinHashFamily,
    SlabFamily,
    amplified,
    plausible_rates,
)
from lso_viz.lessons._hashing.items import METRIC, MOST_ITEMS, Items, chance
from lso_viz.lessons._hashing.views import MOST_LISTED, pair_ids, view_of
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import SEED, Number, Switch
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, superscript

RIGHT_WIDTH = 520

PSEUDOCODE = (
    "for each of L tables:",
    "  for each of K random functions:",
    "    add its symbol to every code",
    "  equal codes share a bucket",
    "candidates ← pairs sharing a bucket",
)

_NEARNESS = {"euclidean": "are near", "cosine": "are near in direction", "jaccard": "are near in their words"}


def rows_to_follow(items: Items) -> Ints:
    """All rows if they fit in the table, else a few close pairs and some rows from all over."""
    if len(items) <= MOST_LISTED:
        return np.arange(len(items))
    close = k_closest_pairs(items.data, 3, items.metric, recall=1).pairs.ravel().tolist()
    spread = np.linspace(0, len(items) - 1, MOST_LISTED).astype(int).tolist()
    return np.array(list(dict.fromkeys(close + spread))[:MOST_LISTED])


def bucket_numbers(codes: Ints) -> NDArray[np.int16]:
    """Each code's rank among the different ones. Narrow integers make comparing all pairs quick."""
    order = np.lexsort(codes.T[::-1])
    numbers = np.zeros(len(codes), np.int16)
    numbers[order[1:]] = np.diff(codes[order], axis=0).any(axis=1).cumsum()
    return numbers


def family_of(items: Items, distances: Floats, seed: int) -> Family:
    if items.metric == "jaccard":
        return MinHashFamily(items.data, seed)
    if items.metric == "cosine":
        return HyperplaneFamily(items.data)
    root = items.run.root
    if items.is_planar:  # from the root cell, so that the slabs stay put while a point is dragged
        return SlabFamily(items.data, (root.low + root.high) / 2, root.side / 3)
    return SlabFamily(items.data, items.data[0], max(2 * float(np.median(distances)), root.side / 1e6))


class Story:
    def __init__(self, run: Run, metric: str, length: int, tables: int, seed: int, reuse: bool) -> None:
        self.length, self.tables, self.seed, self.reuse = length, tables, seed, reuse
        self.items = items = Items(run, metric)
        self.run, self.board = run, items.storyboard(*PSEUDOCODE)
        self.rows = rows_to_follow(items)
        self.places = np.column_stack(np.triu_indices(len(self.rows), 1))  # of each pair, in `rows`
        self.pairs, self.distances = self.rows[self.places], items.brute_force(self.rows)
        self.near, self.far = self.distances.argsort(kind="stable")[[0, 2 * len(self.distances) // 3]]
        self.family = family_of(items, self.distances, seed)
        self.rng = np.random.default_rng(seed)
        self.hashes = self.family.draw(length * tables, self.rng)
        self.symbols = self.as_used(self.family.symbols(self.hashes).reshape(-1, tables, length))
        self.view = view_of(items, STAGE_HEIGHT)
        self.cuts = self.view.cuts(self.hashes, self.family.origin, self.family.width)
        self.followed = [self.follow(self.near, FIRST, "near pair"), self.follow(self.far, SECOND, "far pair", "dot")]
        self.listing = self.view.items(self.rows)
        top = 1.05 * float(self.distances.max()) or 1.0
        self.farthest = min(top, {"jaccard": 1, "cosine": 2}.get(items.metric, top))
        self.across = self.family.plotted(self.distances)
        y_axis = axis("chance of a collision", tickformat=".0%")
        x_axis = axis(self.family.distance_name, exponentformat="power")
        right = 1.05 * float(self.across.max()) or 1.0
        self.chart = chart("Collisions", x_axis, y_axis, (0, right), (-0.04, 1.04), RIGHT_WIDTH)

    def as_used(self, symbols: Ints) -> Ints:
        """`(..., tables, length)` symbols, or with the switch on, those of the first table in every table."""
        return np.broadcast_to(symbols[..., :1, :], symbols.shape) if self.reuse else symbols

    def name(self, pair: int) -> str:
        return listed(self.run.names, self.pairs[pair])

    def follow(self, pair: int, color: str, legend: str, dash: str = "solid") -> list[Layer]:
        """In the plane, what a pair's distance measures: the gap between them, or their angle."""
        if not self.items.is_planar:
            return []
        if self.items.metric == "euclidean":
            return self.view.pairs(self.pairs[[pair]], color, legend, dash)
        return [self.view.panel.segments((0, 0), self.run.points[self.pairs[pair]], color, 3, dash).named(legend)]

    def lines(self, table: int, count: int) -> list[Layer]:
        first = 0 if self.reuse else table * self.length
        return [self.cuts.lines(slice(first, first + count))] if self.cuts else []

    def table(self, title: str, rows: Ints) -> CodeTable:
        title += f" ({len(rows)} of {len(self.items):,} {self.items.noun}s)" * (len(rows) < len(self.items))
        return CodeTable(title, RIGHT_WIDTH, rows, self.run.names, self.length)

    def hash(self) -> None:
        board, items, rows = self.board, self.items, self.rows
        table = self.table("Codes", rows)
        board.stage(self.view.panel, table.panel)
        board.keep(self.view.always, table.frame(), table.flags(*self.pairs[[self.near, self.far]]))
        board.step(
            f"An ordinary hash function scatters similar {items.noun}s. We want the opposite. "
            f"{self.name(self.near)} {_NEARNESS[items.metric]}, so they should collide: get the same code. "
            f"{self.name(self.far)} should not. Can that be done without comparing any two?",
            self.listing,
            self.followed,
        )
        board.chapter("Hash")
        texts = self.family.spelled(self.symbols[rows, 0])
        for column in range(self.length):
            together = (self.symbols[self.pairs[:, 0], 0] == self.symbols[self.pairs[:, 1], 0])[:, : column + 1]
            new_cuts = []
            if self.cuts:
                new_cuts = [
                    *self.cuts.regions(column, self.view.taken),
                    self.cuts.lines(slice(column, column + 1), CHANGE, 3),
                ]
            board.keep(table.symbols(slice(column, column + 1), texts))
            near, far = together[[self.near, self.far], column]
            verdict = f"The near pair {'agrees' if near else 'differs'}, and " + (
                "so does the far pair." if near == far else f"the far pair {'agrees' if far else 'differs'}."
            )
            board.step(
                f"{self.family.tell(self.hashes, column)} {verdict} Of the table's {len(self.pairs)} pairs, "
                f"{counted(together.all(axis=1).sum(), 'agrees', 'agree')}{' on every symbol so far' * (column > 0)}.",
                self.listing,
                self.followed,
                self.lines(0, column),
                new_cuts,
                table.column(column).named("the new symbol"),
                line=3,
            )
            if column == min(1, self.length - 1) and items.is_planar:
                board.cover(self.view.panel)
        self.ask_for_a_collision(texts)

    def ask_for_a_collision(self, texts: list[list[str]]) -> None:
        """Asks for the rarer kind of row, so that a guess is unlikely to be right."""
        is_alone = np.array([texts.count(code) == 1 for code in texts])
        wants_alone = 2 * is_alone.sum() <= len(texts)
        if answers := self.rows[is_alone == wants_alone].tolist():
            prompt = f"Click a {self.items.noun} whose whole code {'no other' if wants_alone else 'another'} row has."
            reason = (
                "Every other row differs in at least one symbol from"
                if wants_alone
                else "Some other row agrees on every symbol with"
            )
            reason += f"{' each of' * (len(answers) > 1)} {listed(self.run.names, answers, 8)}."
            self.board.ask(Question(prompt, answers, reason, kind="point"))

    def fill_tables(self) -> None:
        board, count = self.board, len(self.items)
        board.chapter("Buckets")
        parted: Flags = ~np.tri(count, dtype=bool)  # by every table so far; each pair once
        self.candidates = np.empty((0, 2), np.int64)
        for number in range(self.tables):
            buckets = bucket_numbers(self.symbols[:, number])
            is_new = parted & (buckets[:, None] == buckets)
            parted ^= is_new
            new = np.column_stack(np.divmod(np.flatnonzero(is_new), count))
            rows = self.rows[buckets[self.rows].argsort(kind="stable")]
            table = self.table(f"Table {number + 1}, sorted by code", rows)
            _, firsts, sizes = np.unique(buckets[rows], return_index=True, return_counts=True)
            i, j = self.pairs[self.near]
            board.stage(self.view.panel, table.panel)
            board.step(
                f"{self.tell_table(number, len(new), is_new)} "
                f"The near pair {'collides' if buckets[i] == buckets[j] else 'is parted'} here.",
                table.frame(),
                table.flags(*self.pairs[[self.near, self.far]]),
                table.symbols(slice(None), self.family.spelled(self.symbols[rows, number])),
                table.around(firsts[sizes > 1], (firsts + sizes - 1)[sizes > 1]).named("a shared bucket"),
                self.lines(number, self.length),
                self.view.candidates(rows, self.candidates, new),
                line=4 if number == 0 else 5,
            )
            self.candidates = np.vstack([self.candidates, new])

    def tell_table(self, number: int, count: int, is_new: Flags) -> str:
        if number == 0:
            return (
                f"K = {counted(self.length, 'symbol makes', 'symbols make')} a code. A hash table files equal codes in "
                f"one bucket. Only pairs that share a bucket need comparing: {counted(count, 'candidate')} out of "
                f"{math.comb(len(self.items), 2):,} pairs."
            )
        told = "One unlucky symbol can part a near pair, so try again. " * (number == 1)
        told += f"Table {number + 1}, with {'the same' if self.reuse else 'fresh'} functions, adds "
        told += counted(count, "candidate")
        if len(rescued := np.flatnonzero(is_new[self.pairs.min(axis=1), self.pairs.max(axis=1)])):
            told += f"{', such as' if count > 1 else ':'} {self.name(rescued[self.distances[rescued].argmin()])}"
        return f"{told}."

    def curve(self, length: int, tables: int, color: str = BOUND, dash: str = "dash") -> Layer:
        return self.chart.path(self.family.curve(self.farthest, length, tables), color, 2.5, dash)

    def measured(self, rates: Floats) -> list[Layer]:
        at = np.column_stack([self.across, rates])
        dots = self.chart.dots(at, INK, 7).linked("pair", pair_ids(self.pairs)).named("a pair, measured")
        return [dots, *pair_marks(self.chart, at[self.near], at[self.far])]

    def both(self, chances: ArrayLike) -> str:
        near, far = np.asarray(chances)[[self.near, self.far]]
        return f"{chance(near)} for the near pair and {chance(far)} for the far one"

    def measure(self) -> Floats:
        """Returns how often each pair became a candidate."""
        board, length, tables = self.board, self.length, self.tables
        symbols = self.as_used(self.family.among(self.rows).trials(length, tables, self.rng))
        agree = np.array([symbols[i] == symbols[j] for i, j in self.places])  # (pairs, trials, tables, length)
        p, power = self.family.collision(self.distances), f"p{superscript(length)}"
        board.chapter("How likely?")
        board.stage(self.view.panel, self.chart)
        ends = self.view.members("pair", self.pairs.ravel(), pair_ids(self.pairs).repeat(2))
        board.keep(self.listing, self.followed, ends)
        board.step(
            f"Was that luck? Each dot shows how often {TRIALS} fresh functions gave a pair the same symbol. Call "
            f"that chance p. {self.family.formula} It is {self.both(p)}.",
            self.curve(1, 1).named("theory: p"),
            self.measured(agree[:, :, 0, 0].mean(axis=1)),
        )
        self.ask_for_the_power(float(p[self.near]))
        earlier = [self.curve(1, 1, FAINT, "solid").named("earlier curves")]
        board.step(
            f"A whole code agrees only if each of its K = {length} independent symbols does, with probability {power}: "
            f"{self.both(p**length)}. A longer code weeds out far pairs fast, but it loses near ones too.",
            earlier,
            self.curve(length, 1).named(f"theory: {power}"),
            self.measured(agree[:, :, 0].all(axis=2).mean(axis=1)),
            line=4,
        )
        rates: Floats = np.mean(np.any(np.all(agree, axis=3), axis=2), axis=1)
        formula = f"1 − (1 − {power}){superscript(tables)}".replace(" ", "\N{NO-BREAK SPACE}")
        self.result = [self.curve(length, tables).named(f"theory: K = {length}, L = {tables}"), *self.measured(rates)]
        board.step(
            f"With L = {counted(tables, 'independent table')}, a pair is lost only if each one parts it. It becomes a "
            f"candidate with probability {formula}: {self.both(amplified(p, length, tables))}."
            + " But our tables are copies of one."
            * (self.reuse and tables > 1),
            earlier,
            self.curve(length, 1, FAINT, "solid"),
            self.result,
            line=5,
        )
        return rates

    def ask_for_the_power(self, p: float) -> None:
        values = sorted([p / self.length, p**self.length, p, 1 - (1 - p) ** self.length])
        choices = list(dict.fromkeys(map(chance, values)))
        if len(choices) > 1:
            prompt = f"The near pair has p = {chance(p)}. How likely is it to agree on all {self.length} symbols?"
            reason = "The functions are independent, so the chances multiply."
            self.board.ask(Question.choose(prompt, choices, chance(p**self.length), reason))

    def check(self, rates: Floats) -> None:
        chances = amplified(self.family.collision(self.distances), self.length, self.tables)
        low, high = plausible_rates(chances)
        strays = np.flatnonzero((rates < low) | (rates > high))
        errors = np.abs(rates - chances)
        worst = int(strays[errors[strays].argmax()] if len(strays) else errors.argmax())
        verdict = "Chance alone explains that." if not len(strays) else "That is far more than chance explains."
        verdict += " Tables with the same functions all make the same mistakes." * (self.reuse and len(strays) > 0)
        at, across = np.column_stack([self.across, rates]), self.across[worst]
        pair = self.follow(worst, FAULT if len(strays) else CHANGE, "worst pair")
        self.board.check(
            Check(
                "Pairs collide as often as the formula says.",
                f"in {low[worst]:.0%} to {high[worst]:.0%} of trials",
                f"in {rates[worst]:.0%}, for the worst pair",
                not len(strays),
            ),
            f"Of these {len(rates)} pairs, {self.name(worst)} stray most from the curve: they collide in "
            f"{rates[worst]:.0%} of {TRIALS} trials, where the formula says {chances[worst]:.0%}. {verdict}",
            self.result,
            self.chart.segments((across, low[worst]), (across, high[worst]), BOUND, 5).named("what chance allows"),
            crosses(self.chart, at[strays], 12) if len(strays) else rings(self.chart, at[worst]),
            pair,
        )

    def finish(self) -> Walkthrough:
        length, tables = self.length, self.tables
        self.board.results["candidates"] = self.items.named(self.candidates)
        # Three times the length, and as many tables as keep the curve's halfway point where it is.
        halfway = 1 - 0.5 ** (1 / tables)
        more = round(np.log(0.5) / np.log1p(-(halfway**3)))
        return self.board.finish(
            "A larger K pushes the curve down, and a larger L lifts it. Raise both, and it sharpens toward a step: "
            f"near pairs collide, far ones do not. The price is in tables: {more:,} of them for K = {3 * length}, "
            "to keep the step in its place. But where should it go? The next lesson lets the data decide.",
            self.curve(1, 1, STRUCTURE, "dot").named("K = 1, L = 1"),
            self.curve(length, tables).named(f"K = {length}, L = {tables}"),
            self.curve(3 * length, more, CHANGE, "solid").named(f"K = {3 * length}, L = {more:,}"),
            code=f"""
{self.items.code}from lso_viz.core import hashing

rng = np.random.default_rng({self.seed})
{self.family.code(length * tables, self.seed)}
codes = symbols.reshape(-1, {tables}, {length}){"[:, :1]" * self.reuse}  # item, table, symbol
collide = (codes[:, None] == codes).all(axis=3).any(axis=2)
print(np.triu(collide, 1).sum(), "candidate pairs")
""",
        )


def build(run: Run, metric: str, length: int, tables: int, seed: int, reuse: bool) -> Walkthrough:
    story = Story(run, metric, length, tables, seed, reuse)
    story.hash()
    story.fill_tables()
    story.check(story.measure())
    return story.finish()


LESSON = Lesson(
    name="lsh",
    title="Locality-sensitive hashing",
    summary="Random cuts give each item a code, and near items are the likeliest to get the same one.",
    statement=r"Let one random function give two items the same symbol with probability $p$, which falls as their "
    r"distance grows. With $L$ tables of $K$ functions each, all independent, they share a bucket in some table with "
    r"probability $1 - (1 - p^K)^L$.",
    paper="Indyk and Motwani, Approximate Nearest Neighbors: Towards Removing the Curse of Dimensionality, 1998.",
    build=build,
    presets=[
        Preset(
            "hyperplanes",
            "Hyperplanes: directions",
            partial(shipped_points, "directions"),
            {"metric": "cosine"},
            Cube((-8.0, -8.0), 16.0),
        ),
        example("slabs", "Slabs: five close pairs", "five_pairs", length=2, seed=6),
        Preset("minhash", "MinHash: near-duplicate lines", notices, {"length": 3}),
        LATTICE,
        Preset("digits", "300 handwritten digits", some_digits, {"metric": "cosine", "length": 6}),
    ],
    settings=[
        METRIC,
        Number("length", "Symbols, K", "How many hash functions make one code.", 4, low=1, high=6),
        Number("tables", "Tables, L", "How many codes each item gets.", 3, low=1, high=6),
        SEED,
        Switch("reuse", "Same functions in every table", "Take the independence of the tables away.", breaks=True),
    ],
    experiment=Experiment(
        "shape the curve",
        "For each of the three families: how often do two items at a known distance collide, as K and L grow?",
        shape_the_curve,
    ),
    takes=(PointTable, TextTable),
    planar=False,
    least=3,
    most=MOST_ITEMS,
)
