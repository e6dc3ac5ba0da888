"""The spanner lesson's route from p to q, as the proof builds it."""

from itertools import pairwise

from lso_viz.core.applications.routes import Crossing, gaps_left, recursive_route
from lso_viz.figures.palette import BOUND, CHANGE, FIRST, RESULT, SECOND
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import tinted_squares
from lso_viz.lessons._applications.marks import MOST_POINTS_ON_A_CURVE, links, ordering_curve
from lso_viz.lessons._applications.network import Network
from lso_viz.lessons._applications.ratios import times
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, listed

MOST_ROUTE_STEPS = 8
MOST_SUBCELL_PAIRS = 40
# Among more points than this, the eye cannot pick out one edge of an ordering.
MOST_POINTS_TO_ASK_AMONG = 100


def follow_route(network: Network) -> list[tuple[int, int]]:
    """Tells the route, a round of the recursion at a time. Returns its edges."""
    board, points = network.board, network.points
    levels = recursive_route(network.family, network.p, network.q)
    rounds = [*levels[: MOST_ROUTE_STEPS - 1], [each for level in levels[MOST_ROUTE_STEPS - 1 :] for each in level]]
    side, taken = network.panel("The proof's route"), list[tuple[int, int]]()
    board.chapter("A route")
    board.stage(network.plane, side)
    _open(network, side, levels[0][0])
    for depth, crossings in enumerate(filter(None, rounds), 1):
        edges, gaps = [(each.a, each.b) for each in crossings], gaps_left(crossings) * (depth < MOST_ROUTE_STEPS)
        if depth == 1:
            told = f"That edge joins {listed(network.run.names, edges[0])}."
        else:
            trips = "the gap as a trip of its own" if len(levels[depth - 1]) == 1 else "each gap as a trip of its own"
            told = f"Treat {trips}, with its own ordering and smaller subcells. That adds {counted(len(edges), 'edge')}"
            told += ", counting all deeper rounds." if depth == MOST_ROUTE_STEPS < len(levels) else "."
        left = f"{counted(len(gaps), 'gap is', 'gaps are')} left, {'each ' * (len(gaps) > 1)}inside one subcell."
        board.step(
            f"{told} {left if gaps else 'No gap is left.'}",
            _subcells(network, side, crossings),
            links(side, points, taken, RESULT, 4).named("the route so far"),
            [links(panel, points, edges, CHANGE, 4.5).raised().named("taken now") for panel in (side, network.plane)],
            links(side, points, gaps, BOUND, 2, "dash").named("still to cover"),
            line=3 if depth == 1 else 4,
        )
        taken += edges
    board.step(
        f"The proof's route has stretch {times(network.stretch(taken))}, and the shortest path "
        f"{times(network.stretch(list(pairwise(network.route))))}. With locality ε < 1/2 the gaps shrink so fast that "
        "the stretch is at most (1\u00a0+\u00a02ε)/(1\u00a0−\u00a02ε). That takes g = 32 and all shifts. At "
        f"g = {network.family.grid}, ε is {network.eps:.2f}, so we measure.",
        links(side, points, taken, CHANGE, 4).named("the proof's route"),
        network.walk(network.plane, network.route),
    )
    board.cover(network.plane)
    return taken


def _open(network: Network, side: Panel, first: Crossing) -> None:
    k, points, ends = network.family.number(first.witness.ordering), network.points, [first.a, first.b]
    network.board.step(
        f"Ordering {k} visits the subcells of p and q one after the other. So exactly one of its edges leads from one "
        "subcell into the other. If the subcells are small, that edge is most of the trip.",
        ordering_curve(side, points, network.orders[k]) if network.count <= MOST_POINTS_ON_A_CURVE else [],
        _subcells(network, side, [first]),
        links(side, points, (network.p, network.q), BOUND, 2, "dash").named("still to cover"),
        line=3,
    )
    if network.count <= MOST_POINTS_TO_ASK_AMONG:
        reason = f"In ordering {k}, {listed(network.run.names, ends)} are consecutive."
        network.board.ask(Question("Click an end of the edge from one subcell into the other.", ends, reason, "point"))


def _subcells(network: Network, side: Panel, crossings: list[Crossing]) -> list[Layer]:
    family = network.family
    cells = [
        family.shifted.cell(witness.ordering.shift, row, max(witness.side_bits - family.trees, 0))
        for p, q, _, _, witness in crossings[:MOST_SUBCELL_PAIRS]
        for row in (p, q)
    ]
    return [
        tinted_squares(side, [cell.low for cell in half], [cell.side for cell in half], color)
        .raised(-12)
        .named(f"subcell on {role}'s side")
        for half, color, role in ((cells[::2], FIRST, "p"), (cells[1::2], SECOND, "q"))
    ]
