"""The live check: every weight by its definition, and every pair's path under each."""

import math

import numpy as np

from lso_viz.core.transport.embedding import aik_factor
from lso_viz.figures.palette import BOUND
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._transport.ratios import ROUNDING, agree, least_stretched
from lso_viz.lessons._transport.weights import plain_means, plain_sides
from lso_viz.lessons.tree_weights.record import SMALL_FACTOR, Weighted
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number


def check(board: Storyboard, found: Weighted) -> None:
    sets, drawn, sides = found.sets, found.drawn, plain_sides(found.drawn)
    factor = SMALL_FACTOR if found.run.settings["small_factor"] else 2  # In the plane, λ is capped at d.
    plain = {"Indyk": 2 * sides, "AIK": factor * sides, "CJLW": plain_means(drawn, np.arange(2 * sets.size))}
    are_right = all(agree(found.weights[name], weights) for name, weights in plain.items())
    # In high dimensions, λ is such that the chances e^-λ of 2s² pairs add up to δ.
    are_right &= math.isclose(2 * sets.size**2 * math.exp(-aik_factor(256, sets.size)), 0.01)
    least = {name: least_stretched(table, sets.costs) for name, table in found.in_tree.items()}
    name = min(least, key=lambda each: least[each][2])
    i, j, tightest = least[name]
    holds, ends = tightest >= 1 - ROUNDING, [sets.a[i], sets.b[j]]
    board.stage(drawn.plane, drawn.panel)
    board.check(
        Check(
            "In the plane, none of the three weights shrinks a distance.",
            "stretch ≥ 1",
            f"stretch {number(tightest)}" if are_right else "a weight is wrong",
            holds and are_right,
        ),
        f"Brute force {'confirms' if are_right else 'refutes'} the weights. From A to B, the least stretch is that of "
        f"{sets.names(i, j)} under {name}'s weights: {number(tightest)}. "
        f"{'No distance shrinks.' if holds else 'The tree shrinks their distance.'}",
        rings(drawn.plane, ends, BOUND).named("the least stretched pair"),
        drawn.lit(drawn.route(i, sets.size + j), BOUND),
        guilty=[] if holds else crosses(drawn.plane, ends),
    )
