"""Edges gather ordering by ordering; then a route through them, vertices knocked out, and Kruskal's tree."""

import math
from itertools import pairwise

import numpy as np

from lso_viz.core.applications.pairs import distances
from lso_viz.core.inputs import Flags
from lso_viz.core.orderings import OrderingFamily
from lso_viz.figures.palette import BOUND, CHANGE, FAINT, INK, PAPER, STRUCTURE, wash
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import dot_size
from lso_viz.figures.shelf import Row, Shelf
from lso_viz.lessons._applications.batches import batch_name, batches, ordering_title
from lso_viz.lessons._applications.experiments import refine_the_spanner
from lso_viz.lessons._applications.marks import all_pairs, links
from lso_viz.lessons._applications.network import Network, among
from lso_viz.lessons._applications.oracles import (
    exact_tree,
    shortest_route,
)
from lso_viz.lessons._applications.ratios import times
from lso_viz.lessons._applications.route import follow_route
from lso_viz.lessons._applications.spanner_check import check_network
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, example
from lso_viz.lessons._orderings.pairs import chosen_pair, with_roles
from lso_viz.lessons._orderings.settings import NO_SHIFTS, P, Q, grid_setting
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER
from lso_viz.story.lesson import Experiment, Lesson, Run
from lso_viz.story.settings import Number, Selection
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Walkthrough
from lso_viz.story.words import counted, listed

PSEUDOCODE = (
    "for each ordering:",
    "  join each point to the next",
    "route(p, q): take the edge a–b between",
    "    their subcells, route(p, a), route(b, q)",
    "for k faults: join each to the next k + 1",
    "tree: add edges, shortest first,",
    "    unless they close a cycle",
)


def gather(network: Network) -> None:
    board, family, plane, count = network.board, network.family, network.plane, network.count
    pairs, seen, rows, fresh = math.comb(count, 2), network.edges[:0], [], []
    for batch in batches(family):
        here = network.consecutive(network.orders[batch])
        fresh.append(here[~among(here, seen)])
        seen, title = np.vstack([seen, fresh[-1]]), ordering_title(family, batch[0], batch)
        rows.append(Row(title, network.orders[batch[0]], 0, count, f"{len(fresh[-1]):,} new"))
    shelf = Shelf("The orderings", rows, network.run.names)
    board.stage(plane, shelf.panel)
    board.keep(shelf.frame())
    board.step(
        f"A straight road between every two of these {count:,} points makes {counted(pairs, 'road')}. Can far fewer "
        "keep every trip nearly as short? Such a network is a spanner. A trip's stretch is its length divided by the "
        "straight distance.",
        network.drawn(plane, all_pairs(count), FAINT, 0.7).named("all pairs"),
    )
    board.chapter("Gather edges")
    total, drawn = 0, list[Layer]()
    for row, (batch, new) in enumerate(zip(batches(family), fresh, strict=True)):
        total += len(new)
        told = f"{batch_name(family, batch)}: join each point to the next. "
        if not row:
            told += f"With {counted(total, 'edge')} everything is connected, but trips may take long detours."
        elif not len(new):
            told += "All those edges are there already."
        else:
            told += f"That adds {counted(len(new), 'edge')} to make {total:,}."
            told += " The others are there already." * (len(new) < len(batch) * (count - 1))
        board.step(
            told,
            list(drawn),
            network.drawn(plane, new, CHANGE, 2).raised().named("new edges"),
            [shelf.entries(row + 1), shelf.remarks(row + 1), shelf.tint([row])],
            line=2,
        )
        drawn.append(network.drawn(plane, new).named("edges"))
    board.step(
        f"The graph has {counted(len(network.edges), 'edge')} of the {pairs:,} possible. Each ordering adds at most "
        f"n − 1, so there are always fewer than {family.size:,}n. Why should its trips be short? Follow p and q.",
        [drawn, shelf.entries(), shelf.remarks()],
        links(plane, network.points, (network.p, network.q), BOUND, 2, "dash").named("straight"),
    )
    board.keep(drawn)


def knock_out(network: Network, removed: tuple[int, ...]) -> Flags:
    """Tells what the loss of some points does. Returns which survive."""
    board, points, faults, stops = network.board, network.points, network.faults, network.route[1:-1]
    gone = [row for row in removed if row < network.count] or stops[len(stops) // 2 :][: min(faults, 1)]
    alive = np.isin(np.arange(network.count), gone, invert=True)
    plain, tough = network.panel("After the loss"), network.panel(f"With spare edges, for k = {faults}")
    left, spare = (edges[alive[edges].all(axis=1)] for edges in (network.edges, network.spare))
    trips = []
    for panel, edges in (plain, left), (tough, spare):
        route = shortest_route(points, edges, network.p, network.q)
        trips.append(f"has stretch {times(network.stretch(list(pairwise(route))))}" if route else "is impossible")
        board.keep(network.drawn(panel, left).named("edges"), network.walk(panel, route))
        mark = panel.dots(points[gone], PAPER, dot_size(network.count) + 6, "circle-x", INK, 2)
        board.keep(panel.dots(points).linked("vertex").unseen(), mark.raised(3).named("knocked out"))
    lost = network.edges[~among(network.edges, left)]
    loss = f"Knock out {listed(network.run.names, gone, 3)}: {counted(len(lost), 'edge is', 'edges are')} lost"
    board.chapter("Knock out")
    board.stage(network.plane, plain)
    board.step(
        f"{loss if gone else 'Nothing is knocked out yet'}, and the trip from p to q {trips[0]}. Click points in the "
        "second picture to choose which are out. How can a graph be ready for such faults?",
        network.walk(network.plane, network.route),
        links(plain, points, lost, STRUCTURE, 1.5, "dot").named("lost"),
    )
    board.stage(tough, plain)
    board.step(
        f"To survive k = {counted(faults, 'fault')}, join each point to the next k + 1 = {faults + 1} in every "
        f"ordering: {counted(len(network.spare), 'edge')} in all. Points that become consecutive when k are lost are "
        f"then joined already. The trip {trips[1]}."
        + f" With {len(gone)} knocked out, more than k, nothing is promised."
        * (len(gone) > faults),
        network.drawn(tough, spare[~among(spare, left)], wash(CHANGE, 0.7)).named("spare edges"),
        line=5,
    )
    return alive


def grow_tree(network: Network) -> float:
    """Tells Kruskal's algorithm. Returns its tree's length over that of the exact tree."""
    board, plane, tree, exact = network.board, network.plane, network.tree, exact_tree(network.points)
    side, others = network.panel("The exact tree, from all pairs"), network.edges[~among(network.edges, tree)]
    board.chapter("Spanning tree")
    board.stage(plane, side)
    board.keep(network.branches(side, exact))
    done, reached, lengths = 0, -1.0, distances(network.points, *others.T)
    for part in np.array_split(tree, min(3, len(tree))):
        longest = network.length(part[-1:])
        skipped = np.count_nonzero((reached <= lengths) & (lengths < longest))
        passed = f", and passes over {skipped:,} that would close a cycle" if skipped else ", and none closes a cycle"
        progress = f"{done + len(part):,} of the {counted(len(tree), 'edge')} that it needs"
        board.step(
            f"Up to length {network.run.length(longest)}, it takes {len(part):,} more{passed}. It now has {progress}."
            if done
            else "A minimum spanning tree connects the points by edges of the least total length. Kruskal's algorithm "
            "takes the graph's edges, shortest first, unless they close a cycle. Up to length "
            f"{network.run.length(longest)} it has {progress}.",
            network.branches(plane, tree[:done]),
            network.branches(plane, part, CHANGE, "taken now"),
            line=6,
        )
        done, reached = done + len(part), longest
    lacking, weight = exact[~among(exact, network.edges)], network.length(tree) / network.length(exact)
    board.step(
        f"From {counted(len(network.edges), 'edge')} instead of {math.comb(network.count, 2):,}, the tree is "
        f"{times(weight)} as long as the exact one. The graph lacks {len(lacking) or 'none'} of that tree's edges. "
        f"With all shifts the ratio is at most 1 + 2ε, which is {times(1 + 2 * network.eps)} at this g.",
        network.branches(plane, tree),
        network.branches(plane, tree[~among(tree, exact)], CHANGE, "in one tree only").raised(),
        network.branches(side, exact[~among(exact, tree)], CHANGE, "in one tree only").raised(),
    )
    return weight


def build(
    run: Run, grid: int, p: int | None, q: int | None, faults: int, removed: tuple[int, ...], no_shifts: bool
) -> Walkthrough:
    along = run.points.sum(axis=1) if np.ptp(run.points.sum(axis=1)) else run.points[:, 0]
    p, q = chosen_pair(run, p, q, lambda: (int(along.argmin()), int(along.argmax())))
    run = with_roles(run, (p, q))
    board = Storyboard(run, *PSEUDOCODE)
    board.chosen, board.names["vertex"] = {"p": p, "q": q}, run.names
    family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=1 if no_shifts else None)
    network = Network(run, board, family, p, q, faults)
    gather(network)
    route = follow_route(network)
    alive = knock_out(network, removed)
    weight = grow_tree(network)
    stretch = check_network(network, route, alive, weight)
    board.results = {"tree": network.table(network.tree), "edges": network.table(network.edges)}
    side = network.panel("Its spanning tree")
    board.stage(network.plane, side)
    unshifted = f"""
edges = lso_viz.OrderingFamily(points, grid={grid}, bounds=bounds, shifts=1).adjacent_pairs()
print(len(edges), "edges with no shifts")
# From here on, with all shifts:"""
    return board.finish(
        "Joining neighbors in a few orderings gives O(n) edges that stand in for all pairs: here "
        f"{len(network.edges):,}, with a measured stretch of {times(stretch)} and a tree {times(weight)} as long as "
        "the shortest. A finer grid buys shorter trips with more edges, and spare edges buy safety from faults.",
        network.branches(side, network.tree),
        code=f"""{unshifted * no_shifts}
edges = lso_viz.spanner(points, grid={grid}, bounds=bounds)
with_spares = lso_viz.spanner(points, grid={grid}, faults={faults}, bounds=bounds)
tree = lso_viz.approximate_mst(points, grid={grid}, bounds=bounds)
print(len(edges), "edges,", len(with_spares), "with spares,", len(tree), "in the tree")
""",
    )


LESSON = Lesson(
    name="spanner",
    title="Spanners and spanning trees",
    summary="Join neighbors in every ordering: few edges, short trips, and a nearly minimal spanning tree.",
    statement=r"Join consecutive points in orderings with locality $\varepsilon < 1/2$. Every trip then has stretch at "
    r"most $(1 + 2\varepsilon)/(1 - 2\varepsilon)$, and the graph's minimum spanning tree is within $1 + 2\varepsilon$ "
    r"of the true one. With $k + 1$ successors, the stretch survives any $k$ lost points.",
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
