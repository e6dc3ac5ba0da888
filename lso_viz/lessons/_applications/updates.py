"""The closest-pair lesson's insertion and deletion, as the dynamic structures record them."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from lso_viz.core.applications import DynamicBichromaticPair, DynamicClosestPair, NeighborIndex, Pair
from lso_viz.core.applications.graphs import successors
from lso_viz.core.applications.pairs import NO_PAIR, shortest
from lso_viz.core.inputs import Flags, Floats, Ints
from lso_viz.core.orderings import proven_eps
from lso_viz.figures.palette import CHANGE, PAPER, RESULT, STRUCTURE
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import point_labels
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.colors import pair_marks, pair_words, text_colors
from lso_viz.lessons._applications.marks import links
from lso_viz.lessons._applications.oracles import exact_pair
from lso_viz.lessons._applications.ratios import ROUNDING, ratio
from lso_viz.lessons._orderings.words import shift_name
from lso_viz.story.lesson import Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, listed

GRID, PATHS = 2, 2

Structure: TypeAlias = DynamicClosestPair | DynamicBichromaticPair | NeighborIndex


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
    """Inserts the last point of `run`, then deletes row `gone`. The structures number red points first.

    With `no_shifts`, only a structure's unshifted orderings count, and the answer is their best adjacency.
    """

    def __init__(self, run: Run, red: Flags | None, gone: int, no_shifts: bool) -> None:
        self.run, self.red, self.gone, self.no_shifts = run, red, gone, no_shifts
        points, self.new = run.points[:-1], len(run.points) - 1
        self.is_exact = red is None and not no_shifts
        self._rows = np.append(np.arange(self.new) if red is None else np.argsort(~red[:-1], kind="stable"), self.new)
        self.gone_id = int(np.flatnonzero(self._rows == gone)[0])
        structure: Structure
        if red is None:
            structure = (
                NeighborIndex(points, None, GRID, run.root) if no_shifts else DynamicClosestPair(points, run.root)
            )
            structure.insert(run.points[-1])
        else:
            structure = DynamicBichromaticPair(points[red[:-1]], points[~red[:-1]], grid=GRID, bounds=run.root)
            structure.insert(run.points[-1], "red" if red[-1] else "blue")
        self.inserted = self._state(structure)
        structure.delete(self.gone_id)
        self.deleted = self._state(structure)

    def _state(self, structure: Structure) -> State:
        kept, rows = structure.orders, np.append(self._rows, -1)
        assert kept is not None
        orders = [rows[kept.order(k)] for k in range(PATHS if self.no_shifts else kept.size)]
        if self.no_shifts or isinstance(structure, NeighborIndex):
            pair = self._best_adjacency(orders)
        else:
            pair = structure.pair
            pair = pair and Pair(int(rows[pair.i]), int(rows[pair.j]), pair.distance)
        return State(orders, rows[kept.last_beside[: len(orders)]], pair)

    def _best_adjacency(self, orders: list[Ints]) -> Pair | None:
        i, j = successors(np.array(orders))
        counts = slice(None) if self.red is None else self.red[i] != self.red[j]
        best = shortest(self.run.points, [(i[counts], j[counts])])
        return best if best.i >= 0 else None

    def broken_promises(self) -> list[float]:
        """After each update, the answer's distance over the least one, if that is not within the bound."""
        eps, everyone, broken = proven_eps(GRID, 2), np.arange(len(self.run.points)), []
        bound = 1 if self.is_exact else eps if self.red is None else 1 + 2 * eps
        for state, rows in (self.inserted, everyone), (self.deleted, np.delete(everyone, self.gone)):
            colors = None if self.red is None else self.red[rows]
            if colors is not None and colors.all() == colors.any():
                continue
            least = exact_pair(self.run.points[rows], colors)[2]
            if state.pair is None or not np.isin(state.pair[:2], rows).all():
                broken.append(math.inf)
                continue
            # The bound is loose, but no answer may be worse than a pair that stands side by side.
            found, adjacent = ratio(state.pair.distance, least), self._best_adjacency(state.orders) or NO_PAIR
            broken += [found] * (not 1 / ROUNDING <= found <= min(bound, ratio(adjacent.distance, least)) * ROUNDING)
        return broken

    def tell(self, board: Storyboard, plane: Panel) -> None:
        run, new, gone = self.run, self.new, self.gone
        name, gone_name = listed(run.names, [new]), listed(run.names, [gone])
        before = State([order[order != new] for order in self.inserted.orders], self.inserted.beside, None)
        color = text_colors(self.red)[new] if self.red is not None else CHANGE
        star = plane.dots(run.points[new], color, 20, "star").linked("new", 0).raised(2).named(f"{name}: drag it")
        board.chapter("Insert")
        arrival = [star, point_labels(plane, run.points[[new]], [name], [0])]
        board.keep(arrival)
        kept = (
            "the three shifted depth-first orders"
            if self.is_exact
            else f"the {'two unshifted' if self.no_shifts else 'six'} orderings for g = {GRID}"
        )
        board.step(
            f"A new point, {name}, arrives. Must we sort again? No: keep {kept} in search trees, which find its place "
            "in O(log n). Only there do adjacencies, the pairs that stand side by side, change."
            + " A point that could be in the closest pair also looks a little farther."
            * self.is_exact,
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
        title = "closest pair" if self.is_exact else "best pair" if self.red is None else "best red-blue pair"
        return f"The {title}: {pair_words(self.run, state.pair)}."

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
            layers += pair_marks(plane, points, state.pair, self.red, RESULT, "the answer")
        return layers

    def _shelve(self, board: Storyboard, plane: Panel, state: State, marked: bool = True) -> list[Layer]:
        rows, paths = [], 1 if self.is_exact else PATHS
        for k, (order, beside) in enumerate(zip(state.orders, state.beside, strict=True)):
            start = np.flatnonzero(order == beside[0])[0] if beside[0] >= 0 else 0
            stop = np.flatnonzero(order == beside[1])[0] + 1 if beside[1] >= 0 else len(order)
            title = shift_name(k // paths, 3) + f", path {k % paths}" * (paths > 1)
            rows.append(Row(title, order, int(start), int(stop)))
        shelf = Shelf("Kept sorted", rows, self.run.names, text_colors(self.red))
        board.stage(plane, shelf.panel)
        return [*shelf.frame(), shelf.entries(), shelf.tint(range(len(rows)) if marked else ())]
