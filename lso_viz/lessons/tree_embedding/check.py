"""The live check: the tree's least cost has a certificate, and every pair's path is measured."""

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.figures.palette import BOUND, FAULT
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._transport.faults import first_fault
from lso_viz.lessons._transport.ratios import ROUNDING, agree, least_stretched
from lso_viz.lessons._transport.weights import plain_means, plain_sides
from lso_viz.lessons.tree_embedding.fairness import shifts_are_uniform
from lso_viz.lessons.tree_embedding.record import Embedded
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number


def _cells_are_right(found: Embedded) -> bool:
    """Whether each drawn cell holds its points, and has a place of its own on the grid from the root's corner."""
    drawn, seen = found.drawn, len(found.drawn.corners)
    nodes, points = np.nonzero(drawn.nodes < seen)
    nodes = drawn.nodes[nodes, points]
    offsets, steps = (
        drawn.points[points] - drawn.corners[nodes],
        (drawn.corners - drawn.corners[0]) / drawn.sides[:seen, None],
    )
    rounding = ROUNDING * drawn.sides[0] + 4 * np.spacing(np.abs(drawn.points).max())
    # Rounding can give two cells one corner, if they are narrow enough.
    places = np.column_stack([drawn.level[:seen], steps.round()])[drawn.sides[:seen] > rounding]
    return bool(
        len(np.unique(places, axis=0)) == len(places)
        and (np.abs(offsets - drawn.sides[nodes, None] / 2) <= drawn.sides[nodes, None] / 2 + rounding).all()
        and (np.abs(steps - steps.round()) * drawn.sides[:seen, None] <= rounding).all()
    )


def _levels_are_right(found: Embedded) -> bool:
    """Whether each pair is made in the smallest drawn cell around it."""
    above_a, above_b = found.nodes_above(found.bottom_up)
    return np.array_equal((above_a == above_b).sum(axis=0) - 1, found.bottom_up.levels.clip(0, len(above_a) - 1))


def check(board: Storyboard, found: Embedded, f_a: Floats, f_b: Floats) -> None:
    """The two vectors have an entry for each drawn node."""
    run, sets, drawn, matching = found.run, found.sets, found.drawn, found.matching
    a, b = np.arange(2 * sets.size).reshape(2, -1)
    weights = 2 * plain_sides(drawn) if found.weights == "indyk" else plain_means(drawn, np.append(a, b))
    # Whatever the matching, a node's surplus of one set must cross the edge above it.
    count_a, count_b = (np.bincount(drawn.nodes[:, side].ravel(), minlength=len(weights)) for side in (a, b))
    least, paid = float(weights @ np.abs(count_a - count_b)), float(found.paid.sum())
    gap = float(np.abs(f_a - f_b).sum())
    i, j, tightest = least_stretched(drawn.distances(drawn.weights, a, b), sets.costs)
    farthest = max(paid, gap, key=lambda cost: abs(cost - least))
    faults = {
        "the root is too small": drawn.sides[0] < 4 * run.root.side,
        "the root is too large": drawn.sides[0] >= 8 * run.root.side,
        "the shift is biased": not shifts_are_uniform(),
        "a last cell holds different points": np.ptp(drawn.nodes[-2]) != np.ptp(drawn.nodes[-1]),
        "a cell is wrong": not _cells_are_right(found),
        "a weight is wrong": not agree(drawn.weights, weights),
        "a vector is wrong": not agree([f_a, f_b], [weights * count_a, weights * count_b]),
        "a pair is made on the wrong level": not _levels_are_right(found),
        "a point is used twice": not len(set(matching.a)) == len(set(matching.b)) == sets.size,
        "a length is wrong": not agree(matching.lengths, sets.costs[matching.a, matching.b]),
    }
    fault = first_fault(faults)
    # A wasteful pair leaves a cell that another point enters.
    above_a, above_b = found.nodes_above(matching)
    apart = above_a != above_b
    wasteful = np.flatnonzero((apart & np.isin(above_a, above_b[apart])).any(axis=0))[:1]
    guilty_a, guilty_b = (matching.a[wasteful[0]], matching.b[wasteful[0]]) if len(wasteful) else (i, j)
    guilty = np.array([sets.a[guilty_a], sets.b[guilty_b]])
    told = (
        f"The nodes' surpluses force a cost of {run.length(least)}. Our matching costs {run.length(paid)}, and the "
        f"vectors are {run.length(gap)} apart. The least stretched pair, {sets.names(i, j)}, has a factor of "
        f"{number(tightest)}."
    )
    board.stage(drawn.plane, drawn.panel)
    board.check(
        Check(
            "Matching and vectors both give the tree's least cost. No distance shrinks.",
            f"cost {number(least)}, stretch ≥ 1",
            fault or f"cost {number(farthest)}, stretch {number(tightest)}",
            not fault and agree(farthest, least) and tightest >= 1 - ROUNDING,
        ),
        f"{told} The crossed pair passed up a partner lower in the tree." if len(wasteful) else told,
        rings(drawn.plane, [sets.a[i], sets.b[j]], BOUND).named("the least stretched pair"),
        drawn.lit(drawn.route(i, sets.size + j), BOUND),
        drawn.lit(drawn.route(guilty_a, sets.size + guilty_b), FAULT).raised() if len(wasteful) else [],
        guilty=[crosses(drawn.plane, guilty), drawn.plane.path(guilty, FAULT, 2).raised(6)],
    )
