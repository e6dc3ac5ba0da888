"""A zigzag through n items turns around the circle while the adjacency matrix fills."""

import math
from collections import Counter
from itertools import combinations, pairwise
from string import ascii_uppercase

import numpy as np

from lso_viz.core.walecki import path_joining, walecki_paths
from lso_viz.figures.complete_graph import ItemView, PairMatrix
from lso_viz.figures.palette import CHANGE, FAINT, FAULT, FIRST, RESULT, SECOND, STRUCTURE, group_color
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import crosses
from lso_viz.figures.strip import Strip
from lso_viz.lessons._orderings.experiments import race_random_orders
from lso_viz.lessons._orderings.settings import ONE_PATH
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import Number, Pick
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted

MOST_ITEMS = 32
SQUARES = (4, 9, 16, 25)

PSEUDOCODE = (
    "put the items 0 … n − 1 on a circle",
    "path 0 zigzags: 0, 1, −1, 2, −2, … mod n",
    "for k = 1 … ⌈n/2⌉ − 1:",
    "  path k is path 0 with k added to all",
    "a and b are neighbors in the path",
    "  numbered ⌊((a + b) mod n) / 2⌋",
)


class Story:
    def __init__(self, run: Run, n: int, a: int, b: int, one_path: bool) -> None:
        self.board, self.n, self.a, self.b = Storyboard(run, *PSEUDOCODE), n, a, b
        self.paths = walecki_paths(n)[: 1 if one_path else None]
        self.circle, self.matrix = ItemView.circle(n), PairMatrix(n, "Which path joins each pair")
        self.strip = Strip(n, "The path as an order")
        self.numbers = [str(item) for item in range(n)]
        self.letters = list(ascii_uppercase[:n]) if n in SQUARES else self.numbers
        self.board.names["item"] = [f"{i} = {self.letters[i]}" for i in range(n)] if n in SQUARES else self.numbers
        self.board.names["pair"] = [f"{x} and {y}: path {path_joining(x, y, n)}" for x in range(n) for y in range(n)]
        self.board.chosen = {"a": a, "b": b}
        self.thickness = 3 if n <= 12 else 1.5

    def order(self, k: int, names: list[str], length: int | None = None) -> Layer:
        path = self.paths[k, :length]
        return self.strip.entries(np.arange(len(path)), [names[item] for item in path], path, "item")

    def zigzag(self) -> None:
        board, circle, n, path = self.board, self.circle, self.n, self.paths[0]
        board.stage(circle.panel, self.matrix.panel, self.strip.panel)
        board.keep(circle.edges(*np.triu_indices(n, 1), FAINT, 1).raised(-1), circle.items(self.numbers))
        board.keep(self.matrix.frame(), self.strip.frame())
        board.step(
            f"Line up {n} items, and only {n - 1} of their {counted(math.comb(n, 2), 'pair')} "
            f"{'is' if n == 2 else 'are'} neighbors. How many line-ups does it take until every pair has been "
            f"neighbors? Draw each pair as an edge. A line-up is then a path that visits every item once, called a "
            f"Hamiltonian path.",
            line=1,
        )
        board.chapter("The zigzag")
        for length in range(2, n + 1):
            x, y = path[length - 2 : length]
            move = f"{length - 1} {'clockwise' if length % 2 == 0 else 'counterclockwise'}"
            if length == 5:
                board.ask(
                    Question("Click the item that comes next.", [y], f"The next stride is {move}, to {y}.", "item")
                )
            board.step(
                (f"Start at 0 and go {move}, to {y}." if length == 2 else f"From {x}, go {move}, to {y}.")
                + (
                    " That is every item once: path 0 is complete."
                    if length == n
                    else " Each stride is one longer than the last, and turns around."
                    if length == 3
                    else f" Now {x} and {y} are neighbors, so their two boxes in the table get a 0, for path 0."
                    if length == 2
                    else f" Now {x} and {y} are neighbors too."
                ),
                circle.edges(path[: length - 1], path[1:length], group_color(0), self.thickness).named("path 0"),
                circle.edges([x], [y], CHANGE, 5).raised().named("new edge"),
                self.matrix.filled(path[: length - 1], path[1:length], group_color(0), 0),
                self.matrix.outlined([x], [y], CHANGE),
                self.order(0, self.numbers, length),
                self.strip.tint(length - 2, length),
                line=2,
            )

    def turn(self) -> None:
        board, circle, n = self.board, self.circle, self.n
        board.chapter("Turn it")
        joined = np.zeros((n, n), dtype=bool)
        self.colored: list[Layer] = []
        for k, path in enumerate(self.paths):
            x, y, earlier = path[:-1], path[1:], self.paths[:k]
            new = ~joined[x, y]
            joined[x, y] = joined[y, x] = True
            self.colored.append(circle.edges(x, y, group_color(k), self.thickness).named(f"path {k}" * (n <= 16)))
            board.keep(self.matrix.filled(x[new], y[new], group_color(k), k))
            if k:
                board.step(
                    f"Turn the zigzag by one place: path {k} starts at {k}. "
                    + (
                        f"All {n - 1} of its edges are new, since they run in two directions that no earlier path took."
                        if new.all()
                        else f"With n odd, this last path repeats {counted(int((~new).sum()), 'edge')} of path 0."
                    )
                    + f" Pairs joined so far: {joined.sum() // 2} of {math.comb(n, 2)}.",
                    circle.edges(earlier[:, :-1].ravel(), earlier[:, 1:].ravel(), STRUCTURE, 1).named("earlier paths"),
                    circle.edges(x, y, group_color(k), 5).raised().arriving(turn=-360 / n).named(f"path {k}"),
                    self.matrix.outlined(x, y, CHANGE),
                    self.order(k, self.numbers),
                    line=4,
                )
        board.chapter("Which path?")
        board.step(
            f"{counted(len(self.paths), 'path')} of {counted(n - 1, 'edge')} "
            f"{'joins' if len(self.paths) == 1 else 'join'} {joined.sum() // 2} of "
            f"{counted(math.comb(n, 2), 'pair')}. Look "
            f"at the table: each path runs along two diagonals, which wrap around. On each, row plus column is "
            f"the same, mod {n}.",
            self.colored,
            self.order(len(self.paths) - 1, self.numbers),
        )
        board.cover(circle.panel)

    def ends(self, view: ItemView) -> list[Layer]:
        return [view.ring([self.a], FIRST, "square").named("a"), view.ring([self.b], SECOND, "diamond").named("b")]

    def pair_in_order(self, k: int, names: list[str]) -> list[Layer]:
        places = np.argsort(self.paths[k])[[self.a, self.b]]
        tints = [self.strip.tint(at, at + 1, color) for at, color in zip(places, (FIRST, SECOND), strict=True)]
        return [self.order(k, names), *tints]

    def find_path(self) -> None:
        board, circle, n, a, b = self.board, self.circle, self.n, self.a, self.b
        k, total = path_joining(a, b, n), (a + b) % n
        shown = min(k, len(self.paths) - 1)
        path = self.paths[shown]
        parallel = np.flatnonzero((path[:-1] + path[1:]) % n == total)
        board.step(
            f"Add an edge's two ends, mod {n}. Parallel edges have the same sum, and path k is made of the sums 2k and "
            f"2k\u00a0+\u00a01. For a\u00a0=\u00a0{a} and b\u00a0=\u00a0{b} the sum is "
            f"{a + b}{f' ≡ {total}' * (a + b != total)}, so they are neighbors in path {k}"
            + (". No search is needed." if k == shown else ", which the switch has taken away."),
            circle.edges(path[:-1], path[1:], group_color(shown), 2).named(f"path {shown}"),
            circle.edges(path[parallel], path[parallel + 1], group_color(shown), 4).named(f"sum {total}"),
            circle.edges([a], [b], CHANGE if k == shown else FAULT, 8).raised(2).named("the edge from a to b"),
            self.ends(circle),
            self.matrix.outlined([a], [b], CHANGE if k == shown else FAULT),
            self.pair_in_order(shown, self.numbers),
            line=6,
        )
        if n > 4:
            x, y = 35 + a, 68 + b  # different items below 100, whose sum wraps around
            prompt, right = f"With 100 items, which path joins {x} and {y}?", path_joining(x, y, 100)
            choices = sorted({right, (x + y) % 100, (x + y) // 2, y - x})
            reason = f"The sum is {x + y} ≡ {(x + y) % 100} mod 100. Halve it, rounding down."
            board.ask(Question.choose(prompt, [str(choice) for choice in choices], str(right), reason))

    def on_the_grid(self) -> None:
        board, grid, a, b = self.board, ItemView.grid(self.n), self.a, self.b
        k = min(path_joining(a, b, self.n), len(self.paths) - 1)
        board.stage(self.circle.panel, grid.panel, self.strip.panel)
        board.chapter("On a grid")
        board.keep(grid.cells(), grid.items(self.letters))
        for number, path in enumerate(self.paths):
            if number in (0, k):
                adjacent = bool(np.ptp(np.argsort(path)[[a, b]]) == 1)
                drawers, ends = (self.circle.edges, grid.arcs), path[np.isin(path, (a, b))]
                board.step(
                    "The items can be a cell's subcells, numbered row by row from the lower left: 0 is A, 1 is B, and "
                    "so on. "
                    * (number == 0)
                    + f"Path {number} reads {''.join(self.letters[item] for item in path)}. "
                    + f"In it, {self.letters[a]} and {self.letters[b]} are "
                    + ("neighbors, wherever they lie in the grid." if adjacent else "apart."),
                    [draw(path[:-1], path[1:], STRUCTURE, 2.5).named(f"path {number}") for draw in drawers],
                    [draw(ends[:1], ends[1:], CHANGE, 7).raised(2).named("the edge from a to b") for draw in drawers]
                    * adjacent,
                    [self.ends(view) for view in (self.circle, grid)],
                    self.pair_in_order(number, self.letters),
                )
        board.stage(self.circle.panel, self.matrix.panel, self.strip.panel)

    def check(self) -> None:
        n, circle = self.n, self.circle
        seen = Counter(tuple(sorted(edge)) for path in self.paths.tolist() for edge in pairwise(path))
        missing = [pair for pair in combinations(range(n), 2) if pair not in seen]
        twice = [pair for pair, times in seen.items() if times > 1]
        orders = all(sorted(path) == list(range(n)) for path in self.paths.tolist())
        edges = [set(map(frozenset, pairwise(path))) for path in self.paths.tolist()]
        by_formula = all({a, b} in edges[path_joining(a, b, n) % len(edges)] for a, b in seen)
        x, y = np.reshape(missing[:1] or twice or list(seen), (-1, 2)).T
        color = FAULT if missing else CHANGE if twice else RESULT
        self.board.check(
            Check(
                f"Any two items are neighbors in {'at least' if n % 2 else 'exactly'} one path, and the formula finds "
                f"it.",
                f"all {counted(math.comb(n, 2), 'pair')}",
                f"{counted(len(seen), 'pair')}, {len(twice) or 'none'} of them twice",
                orders and by_formula and not missing and (n % 2 == 1 or not twice),
            ),
            "The check reads every path and ticks off its neighbors. "
            + (
                f"{counted(len(missing), 'pair is', 'pairs are')} never ticked, such as {x[0]} and {y[0]}."
                if missing
                else f"No pair is missed, and {counted(len(twice), 'pair comes', 'pairs come')} twice, as n is odd."
                if twice
                else "Every pair is ticked exactly once, so not one edge is wasted."
            ),
            circle.edges(x, y, color, 4 if len(x) < n else 1.5).named(
                "missed" if missing else "twice" if twice else "once"
            ),
            self.order(len(self.paths) - 1, self.numbers),
            self.matrix.outlined(x, y, color) if len(x) < n else [],
            guilty=crosses(self.matrix.panel, np.column_stack([[*x, *y], [*y, *x]]) + 0.5, 14).named("never neighbors"),
        )


def build(run: Run, n: int, a: int | None, b: int | None, one_path: bool) -> Walkthrough:
    # A choice outlives a change of n by wrapping around the circle.
    first = n // 4 if a is None else a % n
    second = n // 2 if b is None else b % n
    story = Story(run, n, first, second if second != first else (first + 1) % n, one_path)
    story.zigzag()
    story.turn()
    story.find_path()
    if n in SQUARES:
        story.on_the_grid()
    story.check()
    story.board.results["paths"] = {f"path {k}": path.tolist() for k, path in enumerate(story.paths)}
    return story.board.finish(
        f"{counted((n + 1) // 2, 'order')} can make every two of {n} items neighbors"
        + (", and no fewer could: each order joins only n − 1 pairs. " if n > 2 else ". ")
        + "Take the items to be a cell's subcells, and any two of those follow each other in some depth-first order.",
        story.colored,
        story.pair_in_order(min(path_joining(story.a, story.b, n), len(story.paths) - 1), story.numbers),
        code=f"""
print(lso_viz.walecki_paths({n}))
print("{story.a} and {story.b} are neighbors in path", lso_viz.path_joining({story.a}, {story.b}, {n}))
""",
    )


LESSON = Lesson(
    name="walecki",
    title="Walecki's zigzags",
    summary="Turn one zigzag around a circle, and every two items become neighbors in one of only n/2 orders.",
    statement=r"For $k = 0, \ldots, \lceil n/2 \rceil - 1$, take the order $k$, $k+1$, $k-1$, $k+2$, … "
    r"modulo $n$. Any two "
    r"of the $n$ items are neighbors in one of these orders, and for even $n$ in exactly one.",
    paper="Walecki's construction, in Lucas, Récréations mathématiques, volume 2, 1883.",
    build=build,
    presets=[
        Preset("eight", "Eight items"),
        Preset("sixteen", "A 4 × 4 grid, A to P", settings={"n": 16, "a": 2, "b": 9}),
        Preset("odd", "An odd number", settings={"n": 7}),
    ],
    settings=[
        Number("n", "Items, n", "Squares (4, 9, 16, 25) are also shown as a grid.", 8, low=2, high=MOST_ITEMS),
        Pick("a", "Item a", "One of the two items to join. Click an item to choose it.", kind="item"),
        Pick("b", "Item b", "The other item.", kind="item"),
        ONE_PATH,
    ],
    takes=(),
    experiment=Experiment(
        "zigzags against shuffles", "Would random orders do as well? Count how many it takes.", race_random_orders
    ),
)
