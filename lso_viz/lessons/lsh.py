"""Hash functions add one symbol at a time to each item's code; then collision rates meet their curve."""

import math
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.cells import Cube
from lso_viz.core.hashing import k_closest_pairs
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.data.shipped import shipped_points
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.code_table import CodeTable
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, FIRST, INK, RESULT, SECOND, STRUCTURE
from lso_viz.figures.panel import STAGE_HEIGHT, Layer
from lso_viz.figures.plane import crosses, rings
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
from lso_viz.story.storyboard import Storyboard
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
        self.run, self.board = run, Storyboard(run, *PSEUDOCODE)
        self.length, self.tables, self.seed, self.reuse = length, tables, seed, reuse
        self.items = items = Items(run, metric)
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
        self.along = np.linspace(0, min(top, {"jaccard": 1, "cosine": 2}.get(items.metric, top)), 120)
        y_axis = axis("chance of a collision", tickformat=".0%")
        x_axis = axis(self.family.distance_name, exponentformat="power")
        self.chart = chart("Collisions", x_axis, y_axis, (0, top), (-0.04, 1.04), RIGHT_WIDTH)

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

    def hash(self) -> None:
        board, items, rows = self.board, self.items, self.rows
        title = "Codes" if len(rows) == len(items) else f"Codes of {len(rows)} of the {len(items):,} {items.noun}s"
        table = CodeTable(title, RIGHT_WIDTH, rows, self.run.names, self.length)
        marked = [] if items.is_planar else [table.around(self.places[self.near], color=FIRST).named("near pair")]
        board.stage(self.view.panel, table.panel)
        board.keep(self.view.always, table.frame(), marked)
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
                    *self.cuts.regions(column, items.data),
                    self.cuts.lines(slice(column, column + 1), CHANGE, 3),
                ]
            board.keep(table.symbols(slice(column, column + 1), texts))
            near, far = ("agrees" if each else "differs" for each in together[[self.near, self.far], column])
            so_far = f"on all {column + 1} symbols so far" if column else "on this symbol"
            board.step(
                f"{self.family.tell(self.hashes, column)} The near pair {near}, and the far pair {far}. Pairs that "
                f"agree {so_far}: {together.all(axis=1).sum()} of {len(self.pairs)}.",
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
        shared = [row for row, code in zip(self.rows.tolist(), texts, strict=True) if texts.count(code) > 1]
        if 0 < len(shared) < len(texts):
            prompt = f"Equal codes will share a bucket. Click a {self.items.noun} in the table that will have company."
            reason = f"{listed(self.run.names, shared, 8)} each agree with another row on every symbol."
            self.board.ask(Question(prompt, shared, reason, kind="point"))

    def fill_tables(self) -> None:
        board, count = self.board, len(self.items)
        board.chapter("Buckets")
        seen: Flags = np.tri(count, dtype=bool)
        self.candidates = np.empty((0, 2), np.int64)
        for number in range(self.tables):
            buckets = np.unique(self.symbols[:, number], axis=0, return_inverse=True)[1].ravel()
            colliding = buckets[:, None] == buckets
            new, seen = np.argwhere(colliding & ~seen), seen | colliding
            new = new[np.argsort(-np.isin(new, self.rows).sum(axis=1), kind="stable")]  # the table's own pairs first
            rows = self.rows[buckets[self.rows].argsort(kind="stable")]
            table = CodeTable(f"Table {number + 1}, sorted by code", RIGHT_WIDTH, rows, self.run.names, self.length)
            _, firsts, sizes = np.unique(buckets[rows], return_index=True, return_counts=True)
            told = (
                f"K = {self.length} symbols make a code. Sort by it, and equal codes land in one bucket. Only the "
                f"pairs in a bucket need comparing: {counted(len(new), 'candidate')} out of {math.comb(count, 2):,}."
                if number == 0
                else "Chance can part a near pair, so try again. " * (number == 1) + f"Table {number + 1} adds "
                f"{counted(len(new), 'candidate')}, with {'the same' if self.reuse else 'fresh'} functions."
            )
            i, j = sorted(self.pairs[self.near])
            board.stage(self.view.panel, table.panel)
            board.step(
                f"{told} The near pair {'collides here' if colliding[i, j] else 'is parted here'}.",
                table.frame(),
                table.symbols(slice(None), self.family.spelled(self.symbols[rows, number])),
                table.around(firsts[sizes > 1], (firsts + sizes - 1)[sizes > 1]).named("a shared bucket"),
                self.lines(number, self.length),
                self.view.pairs(self.candidates, RESULT, "earlier candidates") if self.items.is_planar else [],
                self.view.pairs(new, CHANGE, "new candidates"),
                line=4 if number == 0 else 5,
            )
            self.candidates = np.vstack([self.candidates, new])

    def curve(self, length: int, tables: int, color: str = BOUND, dash: str = "dash") -> Layer:
        chances = amplified(self.family.collision(self.along), length, tables)
        return self.chart.path(np.column_stack([self.along, chances]), color, 2.5, dash)

    def measured(self, rates: Floats) -> list[Layer]:
        at = np.column_stack([self.distances, rates])
        return [
            self.chart.dots(at, INK, 7).linked("pair", pair_ids(self.pairs)).named("a pair, measured"),
            self.chart.dots(at[self.near], FIRST, 14, "square").raised().named("near pair"),
            self.chart.dots(at[self.far], SECOND, 15, "diamond").raised().named("far pair"),
        ]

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
        board.keep(self.listing, self.followed)
        board.step(
            f"Was that luck? Each dot is a pair, and how often {TRIALS} fresh functions gave it the same symbol. Call "
            f"that chance p. {self.family.formula} It is {self.both(p)}.",
            self.curve(1, 1).named("theory: p"),
            self.measured(agree[:, :, 0, 0].mean(axis=1)),
        )
        self.ask_for_the_power(float(p[self.near]))
        earlier = [self.curve(1, 1, FAINT, "solid").named("earlier curves")]
        board.step(
            f"A whole code agrees only if all K = {length} independent symbols do, with probability {power}: "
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
            f"With L = {tables} independent tables a pair is lost only if each one parts it. It becomes a candidate "
            f"with probability {formula}: {self.both(amplified(p, length, tables))}.",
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
        at, distance = np.column_stack([self.distances, rates]), self.distances[worst]
        self.board.check(
            Check(
                "Pairs collide as often as the formula says.",
                f"in {low[worst]:.0%} to {high[worst]:.0%} of trials",
                f"in {rates[worst]:.0%}, for the worst pair",
                not len(strays),
            ),
            f"Of {len(rates)} pairs, {self.name(worst)} lie farthest from the curve: candidates in {rates[worst]:.0%} "
            f"of {TRIALS} trials, where the formula says {chances[worst]:.0%}. {verdict}",
            self.result,
            self.chart.segments((distance, low[worst]), (distance, high[worst]), BOUND, 5).named("what chance allows"),
            crosses(self.chart, at[strays], 12) if len(strays) else rings(self.chart, at[worst]),
            self.follow(worst, FAULT if len(strays) else CHANGE, "worst pair"),
        )

    def finish(self) -> Walkthrough:
        length, tables = self.length, self.tables
        self.board.results["candidates"] = {
            side: [self.run.names[row] for row in rows]
            for side, rows in zip(("first", "second"), self.candidates.T, strict=True)
        }
        # Three times the length, and as many tables as keep the curve's halfway point where it is.
        halfway = 1 - 0.5 ** (1 / tables)
        more = round(np.log(0.5) / np.log1p(-(halfway**3)))
        return self.board.finish(
            "K pushes the curve down and L lifts it again. Raise both, and it sharpens toward a step: near pairs "
            f"collide, far ones do not. The price is in tables: {more:,} of them for K = {3 * length}, to keep the "
            "step in its place. But where should it go? The next lesson lets the data decide.",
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
    number=13,
    title="Locality-sensitive hashing",
    summary="Random cuts give each item a code, and near items are the likeliest to get the same one.",
    statement=r"Let one random function give two items the same symbol with probability $p$, which falls as their "
    r"distance grows. With $L$ tables of $K$ functions each, all independent, they share a bucket in some table with "
    r"probability $1 - (1 - p^K)^L$.",
    paper="Indyk and Motwani, Approximate Nearest Neighbors, 1998. Families: Broder; Charikar; Datar et al.",
    build=build,
    presets=[
        Preset(
            "hyperplanes",
            "Hyperplanes: directions",
            partial(shipped_points, "directions"),
            {"metric": "cosine"},
            Cube((-8.0, -8.0), 16.0),
        ),
        Preset(
            "slabs",
            "Slabs: five close pairs",
            partial(shipped_points, "five_pairs"),
            {"length": 2, "seed": 6},
            Cube((0.0, 0.0), 16.0),
        ),
        Preset("minhash", "MinHash: near-duplicate lines", notices, {"length": 3}),
        Preset("lattice", "A lattice", partial(shipped_points, "lattice"), root=Cube((0.0, 0.0), 16.0)),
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
