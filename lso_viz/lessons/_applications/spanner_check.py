"""The spanner lesson's live check. Its grids are too coarse for the bound on stretch, so it checks what does hold."""

import math

import numpy as np

from lso_viz.core.inputs import Flags
from lso_viz.figures.palette import BOUND, CHANGE
from lso_viz.figures.plane import rings
from lso_viz.lessons._applications.marks import links, missed
from lso_viz.lessons._applications.network import Network, among
from lso_viz.lessons._applications.oracles import (
    MOST_SOURCES,
    least_tree_length,
    shortest_route,
    worst_first_hop,
    worst_stretch,
)
from lso_viz.lessons._applications.ratios import ROUNDING, times
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import listed


def check_network(network: Network, route: list[tuple[int, int]], alive: Flags, weight: float) -> float:
    """`weight` is the tree's length over the exact one's. Returns the worst stretch."""
    points, names, bound = network.points, network.run.names, 1 + network.eps
    hop, pair = max(worst_first_hop(points, network.edges, alive | True), worst_first_hop(points, network.spare, alive))
    i, j, stretch = worst_stretch(points, network.edges)
    side, faults = network.panel("The worst stretch"), _faults(network, route, alive)
    hops_hold = hop <= bound * ROUNDING
    sampled = f" from {MOST_SOURCES} of the points" * (network.count > MOST_SOURCES)
    hop_told = (
        f"The worst is {times(hop)}{'' if hops_hold else ', too long'}."
        if hop < math.inf
        else f"But {listed(names, pair)} are cut apart."
    )
    network.board.stage(network.plane, side)
    network.board.check(
        Check(
            "The spanning tree, and each point's shortest edge, are nearly as short as can be.",
            f"tree ≤ {times(1 + 2 * network.eps)}, edge ≤ {times(bound)} the best",
            ", ".join(
                [
                    f"tree {times(weight)}",
                    f"edge {times(hop)} the best" if hop < math.inf else "graph in pieces",
                    *faults,
                ]
            ),
            hops_hold and 1 / ROUNDING <= weight <= 1 + 2 * network.eps and not faults,
        ),
        f"The worst stretch{sampled} is {times(stretch)}, for {listed(names, (i, j))}; no bound covers it at this g. "
        "So we check the tree, and that each point has an edge at most 1 + ε times as long as the way to its nearest "
        f"neighbor. {hop_told}",
        network.walk(side, shortest_route(points, network.edges, i, j), "the worst trip", CHANGE),
        links(side, points, (i, j), BOUND, 2.5, "dash").named("straight"),
        rings(side, points[[i, j]]),
        rings(network.plane, points[pair], BOUND).named("nearest neighbors with no edge")
        if hops_hold and hop > ROUNDING
        else [],
        guilty=[] if hops_hold else missed(network.plane, points, pair),
    )
    return stretch


def _faults(network: Network, route: list[tuple[int, int]], alive: Flags) -> list[str]:
    """The bounds leave room for small mistakes. These invariants leave none."""
    orders, steps = network.orders, np.array(route)
    survivors = network.consecutive(orders[alive[orders]].reshape(len(orders), -1))
    leaving, arriving = np.append(steps[:, 0], network.q), np.append(steps[:, 1], network.p)
    holds = {
        "wrong edges": np.array_equal(network.edges, network.consecutive(orders)),
        "too few spare edges": (~alive).sum() > network.faults or among(survivors, network.spare).all(),
        "a broken route": among(np.sort(steps), network.edges).all() and sorted(leaving) == sorted(arriving),
        "not the graph's least tree": math.isclose(
            network.length(network.tree), least_tree_length(network.points, network.edges)
        ),
    }
    return [fault for fault, is_fine in holds.items() if not is_fine]
