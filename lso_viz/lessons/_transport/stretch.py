"""How much a tree embedding stretches: over many shifts, and as the dimension grows."""

import math
from functools import cache

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.core.transport import TreeEmbedding
from lso_viz.core.transport.grid import ShiftedGrid
from lso_viz.core.transport.matching import l1_lengths
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.palette import CHANGE, INK, group_color
from lso_viz.figures.panel import Layer
from lso_viz.figures.plane import rings
from lso_viz.figures.ratio_rows import RatioRows, log_axis
from lso_viz.lessons._transport.ratios import ratios
from lso_viz.lessons._transport.two_sets import SIDE_WIDTH, TwoSets
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.words import number

NAMES = {"indyk": "Indyk", "aik": "AIK", "cjlw": "CJLW"}
COLORS = {"Indyk": group_color(0), "AIK": group_color(3), "CJLW": group_color(2), "Flowtree": group_color(1)}
DIMENSIONS = (2, 4, 16, 64, 256)
RANDOM_POINTS = 32
SHIFTS_PER_DIMENSION = 8


def tree_on(sets: TwoSets, weights: str, seed: int) -> TreeEmbedding:
    """The tree down to the level that parts all points. Deeper levels would change no distance between them."""
    depth = max(ShiftedGrid(sets.points, seed, sets.run.root).nesting.depth, 1)
    return TreeEmbedding(sets.points, weights, seed=seed, bounds=sets.run.root, depth=depth)


def estimates(sets: TwoSets, weights: str, seed: int) -> tuple[float, float]:
    """Tree EMD and Flowtree, under one shift."""
    tree = TreeEmbedding(sets.points, weights, seed=seed, bounds=sets.run.root)
    matching = tree.matching(sets.a, sets.b)
    return float(tree.distances(sets.a[matching.a], sets.b[matching.b]).sum()), matching.cost


def compare_shifts(board: Storyboard, sets: TwoSets, weights: str, chosen: int, true: float, pairs: Layer) -> None:
    """The step that puts the `chosen` shift, with its `pairs`, beside many others. `true` is the EMD."""
    shifts = 24 if sets.size <= 50 else 8
    seeds = [chosen, *(seed for seed in range(shifts) if seed != chosen)][:shifts]
    in_tree, flow = ratios([estimates(sets, weights, seed) for seed in seeds], true).T
    name = NAMES[weights]
    spread = RatioRows(
        f"{shifts} shifts", "estimate ÷ EMD", {f"Tree EMD, {name}": in_tree, "Flowtree": flow}, SIDE_WIDTH
    )
    board.stage(pairs.panel, spread.panel)
    board.step(
        f"That was one shift. Over {shifts} shifts, {name}'s tree EMD is {number(in_tree.min())} to "
        f"{number(in_tree.max())} times EMD, with mean {number(in_tree.mean())}; Flowtree's mean is "
        f"{number(flow.mean())}. Theory bounds only the mean. One shift can be far worse: try other seeds.",
        pairs,
        spread.layers([COLORS[name], COLORS["Flowtree"]]),
        rings(spread.panel, [spread.spots(0)[0], spread.spots(1)[0]]).named("this shift"),
        line=1,
    )


def stretches(dimension: int, weights: str, shifts: int) -> Floats:
    """`(shifts, 16)`: tree distance over true distance, for pairs among 32 random points in a cube."""
    points = np.random.default_rng(dimension).random((RANDOM_POINTS, dimension))
    a, b = np.split(points, 2)
    trees = (TreeEmbedding(points, weights, seed=seed, depth=dimension.bit_length() + 9) for seed in range(shifts))
    return np.array([tree.distances(a, b) for tree in trees]) / l1_lengths(a - b)


@cache
def _by_dimension() -> dict[str, Floats]:
    return {
        weights: np.array([stretches(dimension, weights, SHIFTS_PER_DIMENSION).ravel() for dimension in DIMENSIONS])
        for weights in NAMES
    }


def raise_the_dimension(board: Storyboard, dimension: int) -> None:
    measured, chosen = _by_dimension(), DIMENSIONS.index(dimension)
    means = {weights: each.mean(axis=1) for weights, each in measured.items()}
    highest = 2.5 * means["indyk"].max()
    across = axis("dimension, d", type="log", tickvals=DIMENSIONS)
    growth = chart("Mean stretch", across, log_axis("", highest), (0.2, 2.55), (0, math.log10(highest)), 464)

    def stage(*weightings: str) -> list[Layer]:
        by_label = {f"{NAMES[each]}: mean {number(means[each][chosen])}": measured[each][chosen] for each in weightings}
        title = f"{RANDOM_POINTS} random points, d = {dimension}"
        rows = RatioRows(title, "tree distance ÷ true distance", by_label, SIDE_WIDTH)
        board.stage(growth, rows.panel)
        return rows.layers([COLORS[NAMES[each]] for each in weightings])

    def curve(weights: str) -> list[Layer]:
        at, color = np.column_stack([DIMENSIONS, means[weights]]), COLORS[NAMES[weights]]
        return [
            growth.path(at, color, 3),
            growth.dots(at, color, 9),
            growth.text(at[-1] * (1, 1.25), [NAMES[weights]], INK, 18, "top left", halo=True),
        ]

    def now(*weightings: str) -> Layer:
        return rings(growth, [(dimension, means[each][chosen]) for each in weightings], CHANGE).named("this dimension")

    board.chapter("Higher dimensions")
    board.keep(curve("indyk"), curve("cjlw"))
    board.step(
        f"Leave the plane, for {RANDOM_POINTS} random points in d dimensions. Indyk's weight d × side allows for "
        f"points in opposite corners of a cell, so its stretch grows with d: {number(means['indyk'][chosen])} at d = "
        f"{dimension}. CJLW's is {number(means['cjlw'][chosen])}. Each dot in a row is one pair under one shift.",
        stage("indyk", "cjlw"),
        now("indyk", "cjlw"),
        line=4,
    )
    factor = TreeEmbedding(np.zeros((RANDOM_POINTS, dimension)), "aik").factor
    board.step(
        "But far points almost never share a small shifted cell. So Andoni, Indyk and Krauthgamer (AIK) use "
        "λ × side, where λ is a logarithm of the number of points, or d if that is less. "
        + (
            f"Here λ = {number(factor)}, and the stretch is {number(means['aik'][chosen])}, at a tiny risk "
            "of shrinking a distance."
            if factor < dimension
            else f"At d = {dimension} that is Indyk's tree again; raise the dimension to see them part."
        ),
        stage(*NAMES),
        curve("aik"),
        now("aik"),
        line=4,
    )
