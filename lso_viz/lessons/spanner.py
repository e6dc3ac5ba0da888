"""Edges gather ordering by ordering; then a route through them, vertices knocked out, and Kruskal's tree."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from lso_viz.core.applications.graphs import edge_batches, kruskal, successors
from lso_viz.core.applications.pairs import distances
from lso_viz.core.applications.routes import gaps_left, recursive_route
from lso_viz.core.inputs import Flags, InputError, Ints
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.core.runs import distinct_pairs
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, FAULT, FIRST, INK, PAPER, RESULT, SECOND, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import crosses, data_points, dot_size, plane, rings, tinted_squares
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.batches import batch_name, batches, ordering_title
from lso_viz.lessons._applications.experiments import refine_the_spanner
from lso_viz.lessons._applications.marks import MOST_POINTS_ON_A_CURVE, links, ordering_curve
from lso_viz.lessons._applications.oracles import (
    MOST_SOURCES,
    exact_tree,
    shortest_route,
    worst_first_hop,
    worst_stretch,
)
from lso_viz.lessons._applications.ratios import ROUNDING, times
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, example
from lso_viz.lessons._orderings.pairs import chosen_pair, with_roles
from lso_viz.lessons._orderings.settings import NO_SHIFTS, P, Q, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.settings import Number, Selection
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed

MOST_EDGES = 60_000
MOST_ROUTE_STEPS = 8

PSEUDOCODE = (
    "for each ordering:",
    "  join each point to the next",
    "route(p, q): take the edge a–b between",
    "    their subcells, route(p, a), route(b, q)",
    "for k faults: join each to the next k + 1",
    "tree: add edges, shortest first,",
    "    unless they close a cycle",
)


def among(edges: Ints, others: Ints) -> Flags:
    """Which of some edges `i < j` are also in `others`."""
    return np.isin(edges @ (1 << 32, 1), others @ (1 << 32, 1))


class Story:
    def __init__(self, run: Run, grid: int, p: int | None, q: int | None, faults: int, no_shifts: bool) -> None:
        along = run.points.sum(axis=1) if np.ptp(run.points.sum(axis=1)) else run.points[:, 0]
        self.p, self.q = chosen_pair(run, p, q, lambda: (int(along.argmin()), int(along.argmax())))
        self.run = run = with_roles(run, (self.p, self.q))
        self.points, self.count, self.faults = run.points, len(run.points), faults
        self.board = Storyboard(run, *PSEUDOCODE)
        self.board.chosen = {"p": self.p, "q": self.q}
        self.board.names["vertex"] = run.names
        self.family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=1 if no_shifts else None)
        self.eps = proven_eps(grid, 2)
        self.edges = self.graph(0)
        self.spare = self.graph(faults) if faults else self.edges
        self.straight = math.dist(*run.points[[self.p, self.q]])
        self.route = shortest_route(run.points, self.edges, self.p, self.q)
        self.tree = kruskal(run.points, self.edges)
        self.plane = self.panel("The graph")

    def graph(self, faults: int) -> Ints:
        edges = distinct_pairs(edge_batches(self.family, faults), self.count)
        if len(edges) > MOST_EDGES:
            raise InputError(
                f"That graph has {len(edges):,} edges, too many to draw. Take a smaller g, or fewer faults."
            )
        return edges

    def panel(self, title: str) -> Panel:
        panel = plane(self.run.root, title)
        self.board.keep(data_points(panel, self.points, self.run.names, chosen=(self.p, self.q)))
        return panel

    def network(self, panel: Panel, edges: Ints, color: str = wash(STRUCTURE, 0.55), weight: float = 1) -> Layer:
        width = weight * float(np.clip(18 / math.sqrt(len(self.edges)), 0.4, 1.6))
        return links(panel, self.points, edges, color, width).raised(-2)

    def walk(self, panel: Panel, route: list[int], words: str, color: str = RESULT) -> Layer:
        return links(panel, self.points, list(pairwise(route)), color, 4.5).raised(2).named(words)

    def stretch(self, edges: list[tuple[int, int]]) -> float:
        return sum(math.dist(*self.points[list(edge)]) for edge in edges) / self.straight

    def gather(self) -> None:
        board, family, pairs = self.board, self.family, math.comb(self.count, 2)
        orders, seen, rows, fresh = np.vstack(list(family.all_orders())), self.edges[:0], [], []
        for batch in batches(family):
            here = distinct_pairs([successors(orders[batch])], self.count)
            fresh.append(here[~among(here, seen)])
            seen, order = np.vstack([seen, fresh[-1]]), orders[batch[0]]
            rows.append(Row(ordering_title(family, batch[0], batch), order, 0, self.count, f"{len(fresh[-1]):,} new"))
        shelf = Shelf("The orderings", rows, self.run.names)
        board.stage(self.plane, shelf.panel)
        board.keep(shelf.frame())
        everyone = np.column_stack(np.triu_indices(self.count if self.count <= 30 else 0, 1))
        board.step(
            f"A straight road between every two of these {self.count:,} points makes {counted(pairs, 'road')}. Can far "
            "fewer keep every trip nearly as short? Such a network is a spanner. A trip's stretch is its length "
            "divided by the straight distance.",
            self.network(self.plane, everyone, FAINT, 0.7).named("all pairs"),
        )
        board.chapter("Gather edges")
        total, drawn = 0, list[Layer]()
        for row, (batch, new) in enumerate(zip(batches(family), fresh, strict=True)):
            total += len(new)
            told = f"{batch_name(batch)}: join each point to the next. "
            if row:
                told += f"That adds {counted(len(new), 'edge')} to make {total:,}. Those we already have cost nothing."
            else:
                told += f"With {counted(total, 'edge')} everything is connected, but trips may take long detours."
            board.step(
                told,
                list(drawn),
                self.network(self.plane, new, CHANGE, 2).raised().named("new edges"),
                [shelf.entries(row + 1), shelf.remarks(row + 1), shelf.tint([row])],
                line=2,
            )
            drawn.append(self.network(self.plane, new).named("edges"))
        board.step(
            f"The graph has {counted(len(self.edges), 'edge')} of the {pairs:,} possible. Each ordering adds at "
            f"most n − 1, so there are always fewer than {family.size:,}n. Why should its trips be short? "
            "Follow p and q.",
            [drawn, shelf.entries(), shelf.remarks()],
        )
        board.keep(drawn)

    def follow(self) -> None:
        board, names, family = self.board, self.run.names, self.family
        levels = recursive_route(family, self.p, self.q)
        side = self.panel("The proof's route")
        board.chapter("A route")
        board.stage(self.plane, side)
        taken: list[tuple[int, int]] = []
        for depth in range(min(len(levels), MOST_ROUTE_STEPS)):
            is_last = depth == min(len(levels), MOST_ROUTE_STEPS) - 1
            crossings = [crossing for level in levels[depth : None if is_last else depth + 1] for crossing in level]
            edges, gaps = [(c.a, c.b) for c in crossings], [] if is_last else gaps_left(crossings)
            cells = [
                family.shifted.cell(witness.ordering.shift, row, max(witness.side_bits - family.trees, 0))
                for p, q, _, _, witness in crossings[:40]
                for row in (p, q)
            ]
            subcells = [
                tinted_squares(side, [cell.low for cell in half], [cell.side for cell in half], color)
                .raised(-12)
                .named(f"subcell on {role}'s side")
                for half, color, role in ((cells[::2], FIRST, "p"), (cells[1::2], SECOND, "q"))
            ]
            if depth == 0:
                k = family.number(crossings[0].witness.ordering)
                board.step(
                    f"Ordering {k} visits the subcell of p and that of q one after the other. So exactly one of its "
                    "edges leads from one subcell into the other. If the subcells are small, that edge is most "
                    "of the trip.",
                    ordering_curve(side, self.points, family.order(k)) if self.count <= MOST_POINTS_ON_A_CURVE else [],
                    subcells,
                    links(side, self.points, (self.p, self.q), BOUND, 2, "dash").named("still to cover"),
                    line=3,
                )
                reason = f"In ordering {k}, {listed(names, edges[0])} are consecutive."
                board.ask(
                    Question("Click an end of the edge from one subcell into the other.", edges[0], reason, "point")
                )
            told = (
                f"That edge joins {listed(names, edges[0])}."
                if depth == 0
                else (
                    f"Treat each gap as a trip of its own, with its own ordering and smaller subcells. That adds "
                    f"{counted(len(edges), 'edge')}{', with all deeper rounds' * (depth + 1 < len(levels) * is_last)}."
                )
            )
            left = f"This leaves {counted(len(gaps), 'gap')}, each inside one subcell." if gaps else "No gap is left."
            board.step(
                f"{told} {left}",
                subcells,
                links(side, self.points, taken, RESULT, 4).named("the route so far"),
                [
                    links(panel, self.points, edges, CHANGE, 4.5).raised().named("taken now")
                    for panel in (side, self.plane)
                ],
                links(side, self.points, gaps, BOUND, 2, "dash").named("still to cover"),
                line=4 if depth else 3,
            )
            taken += edges
        board.step(
            f"The proof's route has stretch {times(self.stretch(taken))}, and the shortest path "
            f"{times(self.stretch(list(pairwise(self.route))))}. For ε < 1/2 the gaps shrink so fast that the "
            f"stretch is at most (1 + 2ε)/(1 − 2ε). That takes g = 32. Here the locality ε is {self.eps:.2f}, so "
            "we measure.",
            links(side, self.points, taken, CHANGE, 4).named("the proof's route"),
            self.walk(self.plane, self.route, "the shortest path"),
        )
        board.cover(self.plane)

    def knock_out(self, removed: tuple[int, ...]) -> Flags:
        """Tells what the loss of some vertices does. Returns which survive."""
        board, faults = self.board, self.faults
        gone = [row for row in removed if row < self.count] or self.route[1:-1][(len(self.route) - 2) // 2 :][
            : min(faults, 1)
        ]
        alive = np.isin(np.arange(self.count), gone, invert=True)
        plain, tough = self.panel("Joined to the next point"), self.panel(f"Joined to the next {faults + 1}")
        for panel in plain, tough:
            size = dot_size(self.count) + 6
            board.keep(panel.dots(self.points).linked("vertex").unseen())
            board.keep(panel.dots(self.points[gone], PAPER, size, "circle-x", INK, 2).raised(3).named("knocked out"))
        left, spare = (edges[alive[edges].all(axis=1)] for edges in (self.edges, self.spare))
        board.chapter("Knock out")
        board.stage(plain, tough)
        said = []
        for panel, edges in (plain, left), (tough, spare):
            route = shortest_route(self.points, edges, self.p, self.q)
            said.append(f"has stretch {times(self.stretch(list(pairwise(route))))}" if route else "is impossible")
            board.keep(self.network(panel, left).named("edges"), self.walk(panel, route, "the shortest path"))
            if panel is plain:
                lost = f"Knock out {listed(self.run.names, gone, 3)}" if gone else "Nothing is knocked out yet"
                board.step(
                    f"{lost}: {counted(len(self.edges) - len(left), 'edge is', 'edges are')} lost, and the trip from p "
                    f"to q {said[0]}. Click points to choose which are out. How can a graph be ready for that?",
                    links(plain, self.points, self.edges[~among(self.edges, left)], STRUCTURE, 1.5, "dot").named(
                        "lost"
                    ),
                )
        board.step(
            f"To survive k = {counted(faults, 'fault')} (a fault is a lost point), join each point "
            f"to the next k + 1 = {faults + 1} in every ordering: "
            f"{counted(len(self.spare), 'edge')} in all. Survivors that have become consecutive "
            f"are then still joined. The trip {said[1]}."
            + f" With {len(gone)} knocked out, more than k, nothing is promised."
            * (len(gone) > faults),
            self.network(tough, spare[~among(spare, left)], wash(CHANGE, 0.7)).named("spare edges"),
            line=5,
        )
        return alive

    def grow_tree(self) -> float:
        board, tree, exact = self.board, self.tree, exact_tree(self.points)
        side, width = self.panel("The exact tree, from all pairs"), min(4, dot_size(self.count) / 2)
        weight, least = (distances(self.points, *edges.T).sum() for edges in (tree, exact))
        board.chapter("Spanning tree")
        board.stage(self.plane, side)
        board.keep(links(side, self.points, exact, RESULT, width))
        done = 0
        for part in np.array_split(tree, min(3, len(tree))):
            longest = self.run.length(math.dist(*self.points[part[-1]]))
            board.step(
                "The minimum spanning tree, in the second picture, is the shortest network that connects everything. "
                * (not done)
                + "Kruskal's algorithm takes the graph's edges, shortest first, unless they close a cycle. "
                f"Up to length {longest} it has {done + len(part):,} of {len(tree):,}.",
                links(self.plane, self.points, tree[:done], RESULT, width).named("tree edges"),
                links(self.plane, self.points, part, CHANGE, width).named("taken now"),
                line=6,
            )
            done += len(part)
        lacking = exact[~among(exact, self.edges)]
        board.step(
            f"From {counted(len(self.edges), 'edge')} instead of {math.comb(self.count, 2):,}, the tree is "
            f"{times(weight / least)} as long as the exact one. The graph lacks {len(lacking) or 'none'} of that "
            f"tree's edges. With all shifts the ratio is at most 1 + 2ε, which is {times(1 + 2 * self.eps)} at this g.",
            links(self.plane, self.points, tree, RESULT, width).named("tree edges"),
            links(self.plane, self.points, tree[~among(tree, exact)], CHANGE, width + 1).raised().named("differs"),
            links(side, self.points, lacking, CHANGE, width + 1).raised().named("differs"),
        )
        board.results["tree"] = self.table(tree)
        return float(weight / least)

    def table(self, edges: Ints) -> dict[str, Sequence[Any]]:
        ends = {word: [self.run.names[row] for row in rows] for word, rows in zip(("from", "to"), edges.T, strict=True)}
        return {**ends, "length": distances(self.points, *edges.T).tolist()}

    def check(self, alive: Flags, weight: float) -> float:
        names, bound = self.run.names, 1 + self.eps
        hop, pair = max(
            worst_first_hop(self.points, self.edges, alive | True), worst_first_hop(self.points, self.spare, alive)
        )
        i, j, stretch = worst_stretch(self.points, self.edges)
        side = self.panel("The worst stretch")
        passed = hop <= bound * ROUNDING and 1 / ROUNDING <= weight <= 1 + 2 * self.eps
        sampled = f" from {MOST_SOURCES} of the points" * (self.count > MOST_SOURCES)
        hop_told = f"the worst is {times(hop)}" if hop < math.inf else f"{listed(names, pair)} are cut apart"
        self.board.stage(self.plane, side)
        self.board.check(
            Check(
                "The spanning tree, and each point's shortest edge, are nearly as short as can be.",
                f"tree ≤ {times(1 + 2 * self.eps)}, edge ≤ {times(bound)} the best",
                f"tree {times(weight)}, " + (f"edge {times(hop)} the best" if hop < math.inf else "graph in pieces"),
                passed,
            ),
            f"The worst stretch{sampled} is {times(stretch)}, for {listed(names, (i, j))}. No bound covers it at this "
            "g. So we check what holds at every g: the tree's length, and that each point keeps an edge at most 1 + ε "
            f"times its nearest distance. Here {hop_told}.",
            self.walk(side, shortest_route(self.points, self.edges, i, j), "the worst trip", CHANGE),
            links(side, self.points, (i, j), BOUND, 2.5, "dash").named("straight"),
            rings(side, self.points[[i, j]]),
            rings(self.plane, self.points[pair], BOUND).named("the worst nearest pair") if hop > ROUNDING else [],
            guilty=[
                crosses(self.plane, self.points[pair]).named("no short edge"),
                links(self.plane, self.points, pair, FAULT, 3),
            ],
        )
        return stretch


def build(
    run: Run, grid: int, p: int | None, q: int | None, faults: int, removed: tuple[int, ...], no_shifts: bool
) -> Walkthrough:
    story = Story(run, grid, p, q, faults, no_shifts)
    story.gather()
    story.follow()
    alive = story.knock_out(removed)
    weight = story.grow_tree()
    stretch = story.check(alive, weight)
    story.board.results["edges"] = story.table(story.edges)
    side = story.panel("Its spanning tree")
    story.board.stage(story.plane, side)
    return story.board.finish(
        f"Joining neighbors in a few orderings gives O(n) edges that stand in for all pairs: here {len(story.edges):,} "
        f"edges, a measured stretch of {times(stretch)}, and a tree {times(weight)} as long as the shortest. A finer "
        "grid buys shorter trips with more edges, and more successors buy safety from faults.",
        links(side, run.points, story.tree, RESULT, min(4, dot_size(story.count) / 2)).named("tree edges"),
        code=f"""
edges = lso_viz.spanner(points, grid={grid}, bounds=bounds){"  # with all shifts" * no_shifts}
with_spares = lso_viz.spanner(points, grid={grid}, faults={faults}, bounds=bounds)
tree = lso_viz.approximate_mst(points, grid={grid}, bounds=bounds)
print(len(edges), "edges,", len(with_spares), "with spares,", len(tree), "in the tree")
""",
    )


LESSON = Lesson(
    name="spanner",
    number=9,
    title="Spanners and spanning trees",
    summary="Join neighbors in every ordering: few edges, short trips, and a nearly minimal spanning tree.",
    statement=r"Join consecutive points in orderings with locality $\varepsilon < 1/2$. Every trip then has stretch at "
    r"most $(1 + 2\varepsilon)/(1 - 2\varepsilon)$, and the graph's minimum spanning tree is within $1 + 2\varepsilon$ "
    r"of the true one. With $k + 1$ successors, the stretch survives any $k$ lost vertices.",
    paper=ORDERINGS_PAPER,
    build=build,
    presets=[example("towns", "Fifteen towns"), CLUSTERS, LATTICE, CITIES],
    settings=[
        grid_setting(2, 4, 8),
        P,
        Q,
        Number("faults", "Faults, k", "How many knocked-out points the graph must survive.", 1, low=0, high=3),
        Selection(
            "removed", "Knock out", "Points to knock out. Click them in the steps on knocking out.", kind="vertex"
        ),
        NO_SHIFTS,
    ],
    least=2,
    experiment=Experiment(
        "proven against measured",
        "Build the spanner of 300 random points with finer and finer grids. Where does the proof start to apply?",
        refine_the_spanner,
    ),
)
