"""The live check: every weight by its definition, and the path of every pair."""

import numpy as np

from lso_viz.figures.palette import BOUND
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._transport.faults import first_fault
from lso_viz.lessons._transport.ratios import ROUNDING, agree, least_stretched
from lso_viz.lessons._transport.weights import plain_means, plain_sides
from lso_viz.lessons.sample_tree.record import Sampled
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import listed, number


def check(board: Storyboard, found: Sampled) -> None:
    drawn, size = found.drawn, found.sets.size
    every, true = np.arange(len(drawn.points)), np.abs(drawn.points[:, None] - drawn.points).sum(axis=2)
    i, j, tightest = least_stretched(drawn.distances(drawn.weights, every, every), true)
    omega, weights = every[2 * size :], found.tree.factor * plain_sides(drawn)
    weights[drawn.nodes[:, omega]] = plain_means(drawn, omega)[drawn.nodes[:, omega]]
    are_right, holds = agree(drawn.weights, weights), tightest >= 1 - ROUNDING
    faults = {
        "a weight is wrong": not are_right,
        "Chamfer is wrong": not agree(found.trips.cost, true[:size, omega].min(axis=1).sum()),
    }
    fault = first_fault(faults)
    board.stage(drawn.plane, drawn.panel)
    board.check(
        Check(
            "No distance shrinks, in the sample or outside it.",
            "stretch ≥ 1",
            fault or f"stretch {number(tightest)}",
            holds and not fault,
        ),
        f"Back to the tree. Brute force {'confirms' if are_right else 'refutes'} its weights. In A, B and Ω, the least "
        f"stretched pair is {listed(found.run.names, drawn.rows[[i, j]])}, with a factor of {number(tightest)}. "
        f"{'No distance shrinks.' if holds else 'The tree shrinks their distance.'}",
        rings(drawn.plane, drawn.points[[i, j]], BOUND).named("the least stretched pair"),
        drawn.lit(drawn.route(i, j), BOUND),
        guilty=[] if holds else crosses(drawn.plane, drawn.points[[i, j]]),
    )
