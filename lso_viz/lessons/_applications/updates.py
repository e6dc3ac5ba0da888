"""The closest-pair lesson's insertion and deletion, as the dynamic structures record them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lso_viz.core.applications import DynamicBichromaticPair, DynamicClosestPair, Pair
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.figures.palette import CHANGE, PAPER, RESULT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import point_labels
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.colors import text_colors
from lso_viz.lessons._applications.marks import links
from lso_viz.lessons._orderings.words import shift_name
from lso_viz.story.lesson import Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, listed

GRID = 2


def open_spot(run: Run) -> Floats:
    """A spot near the middle with room around it, where a new point's adjacencies are easy to see."""
    spots = run.root.low + run.root.side * (0.21 + 0.1 * np.indices((7, 7)).reshape(2, -1).T)
    return np.asarray(spots[cdist(spots, run.points).min(axis=1).argmax()])


class State(NamedTuple):
    """A structure after an update, in the lesson's rows."""

    orders: list[Ints]
    beside: Ints  # per order, the rows on either side of the updated point, or -1
    pair: Pair | None


class Updates:
    """Inserts the last point of `run`, then deletes row `gone`. The structures number red points first."""

    def __init__(self, run: Run, red: Flags | None, gone: int) -> None:
        self.run, self.red, self.gone = run, red, gone
        points, self.new = run.points[:-1], len(run.points) - 1
        self._rows = np.append(np.arange(self.new) if red is None else np.argsort(~red[:-1], kind="stable"), self.new)
        structure: DynamicClosestPair | DynamicBichromaticPair
        if red is None:
            structure = DynamicClosestPair(points, run.root)
            structure.insert(run.points[-1])
        else:
            structure = DynamicBichromaticPair(points[red[:-1]], points[~red[:-1]], grid=GRID, bounds=run.root)
            structure.insert(run.points[-1], "red" if red[-1] else "blue")
        self.inserted = self._state(structure)
        structure.delete(int(np.flatnonzero(self._rows == gone)[0]))
        self.deleted = self._state(structure)

    def _state(self, structure: DynamicClosestPair | DynamicBichromaticPair) -> State:
        orders, pair, rows = structure.orders, structure.pair, np.append(self._rows, -1)
        assert orders is not None
        pair = pair and Pair(int(rows[pair.i]), int(rows[pair.j]), pair.distance)
        return State([rows[orders.order(k)] for k in range(orders.size)], rows[orders.last_beside], pair)

    def tell(self, board: Storyboard, plane: Panel) -> None:
        run, new, gone = self.run, self.new, self.gone
        name, gone_name = listed(run.names, [new]), listed(run.names, [gone])
        before = State([order[order != new] for order in self.inserted.orders], self.inserted.beside, None)
        color = text_colors(self.red)[new] if self.red is not None else CHANGE
        star = plane.dots(run.points[new], color, 20, "star").linked("new", 0).raised(2).named(f"{name}: drag it")
        board.chapter("Insert")
        arrival = [star, point_labels(plane, run.points[[new]], [name], [0])]
        board.keep(arrival)
        kept = "the three shifted depth-first orders" if self.red is None else f"the six orderings for g = {GRID}"
        board.step(
            f"A new point, {name}, arrives. Must we start again? Keep {kept} in sorted containers, which find "
            "its place in each by binary search."
            + " To stay exact, a point that may be in the closest pair looks a few places farther."
            * (self.red is None),
            self._shelve(board, plane, before, marked=False),
            line=6,
        )
        made, broken = self._adjacencies(self.inserted, new)
        count, orders = len(made) + len(broken), len(before.orders)
        choices = sorted({orders, count, 2 * count + 1, orders * new})
        reason = "In each order it breaks one adjacency and makes two, or at an end just makes one."
        prompt = f"Over the {orders} orders, how many adjacencies will be broken or made?"
        board.ask(Question.choose(prompt, [f"{choice:,}" for choice in choices], f"{count:,}", reason))
        board.step(
            f"{name} takes its place in each order: {counted(len(broken), 'adjacency', 'adjacencies')} "
            f"broken, {len(made)} made, all others untouched. {self._answer(self.inserted)}",
            self._shelve(board, plane, self.inserted),
            self._changes(plane, made, broken, self.inserted),
            line=6,
        )
        broken, made = self._adjacencies(self.deleted, gone)
        hole = plane.dots(run.points[gone], PAPER, 16, edge=STRUCTURE, edge_width=2).raised(3).named("deleted")
        board.chapter("Delete")
        board.step(
            f"Deleting {gone_name} is the reverse: its neighbors close the gap. "
            f"{counted(len(broken), 'adjacency goes', 'adjacencies go')}, and "
            f"{counted(len(made), 'is', 'are')} new. "
            f"{self._answer(self.deleted)}",
            self._shelve(board, plane, self.deleted),
            self._changes(plane, made, broken, self.deleted),
            hole,
            line=7,
        )
        board.drop(arrival)

    def _answer(self, state: State) -> str:
        if state.pair is None:
            return "No pair is left."
        pair = f"{listed(self.run.names, state.pair[:2])}, {self.run.length(state.pair.distance)} apart"
        return f"The closest pair: {pair}." if self.red is None else f"The best red-blue pair: {pair}."

    @staticmethod
    def _adjacencies(state: State, row: int) -> tuple[Ints, Ints]:
        """Those that involve the updated point, and those that skip it."""
        others = state.beside[state.beside >= 0]
        return np.column_stack([np.full(len(others), row), others]), state.beside[state.beside.min(axis=1) >= 0]

    def _changes(self, plane: Panel, made: ArrayLike, broken: ArrayLike, state: State) -> list[Layer]:
        points = self.run.points
        layers = [
            links(plane, points, broken, STRUCTURE, 2, "dot").named("broken"),
            links(plane, points, made, CHANGE, 3).named("made"),
        ]
        if state.pair:
            layers.append(links(plane, points, state.pair[:2], RESULT, 6).raised(2).named("the answer"))
        return layers

    def _shelve(self, board: Storyboard, plane: Panel, state: State, marked: bool = True) -> list[Layer]:
        rows, paths = [], len(state.orders) // 3
        for k, (order, beside) in enumerate(zip(state.orders, state.beside, strict=True)):
            start = np.flatnonzero(order == beside[0])[0] if beside[0] >= 0 else 0
            stop = np.flatnonzero(order == beside[1])[0] + 1 if beside[1] >= 0 else len(order)
            title = shift_name(k // paths, 3) + f", path {k % paths}" * (paths > 1)
            rows.append(Row(title, order, int(start), int(stop)))
        shelf = Shelf("Kept sorted", rows, self.run.names, text_colors(self.red))
        board.stage(plane, shelf.panel)
        return [*shelf.frame(), shelf.entries(), shelf.tint(range(len(rows)) if marked else ())]
