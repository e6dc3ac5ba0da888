"""What the climb costs: the contrast among the distances, and the two theorems about its work."""

import math

import numpy as np

from lso_viz.core.hashing.climb import Climb
from lso_viz.core.inputs import Floats
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.palette import BOUND, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import STAGE_WIDTH, Layer, Panel
from lso_viz.figures.sheet import spots
from lso_viz.lessons._hashing.items import Items, chance
from lso_viz.lessons._hashing.trie_panels import Scoreboard
from lso_viz.story.storyboard import Layers, Storyboard
from lso_viz.story.words import number

BINS = 30


def exponent(near: float, far: float) -> float:
    """ρ, from the collision probabilities of a near pair and a far one. It is 1 if they give no advantage."""
    if near <= far:
        return 1.0
    return abs(math.log(near) / math.log(far)) if far > 0 else 0.0


class Cost:
    """`distances` are those of all pairs, and `kth` is the k-th smallest of them."""

    def __init__(self, items: Items, climb: Climb, distances: Floats, kth: float) -> None:
        self._items, self._climb, self._distances = items, climb, distances
        self._kth, self._mean = kth, float(distances.mean())
        self.contrast = self._mean / kth if kth else math.inf if self._mean else 1.0

    def explain(self, board: Storyboard, beside: Panel, scores: Scoreboard, answer: Layers) -> None:
        told, space, top = self._items.told, self._climb.space, 1.05 * float(self._distances.max()) or 1.0
        counts = np.bincount((self._distances / top * BINS).astype(int), minlength=BINS)
        edges, height, width = np.linspace(0, top, BINS + 1), 1.15 * counts.max(), STAGE_WIDTH - beside.width - 8
        x_axis = axis("distance" + f" in {self._items.unit}" * bool(self._items.unit), exponentformat="power")

        def marks(panel: Panel, heights: tuple[float, float]) -> list[Layer]:
            return [
                panel.segments((at, 0), (at, up), color, 3, dash).raised(2).named(f"{name}: {told(at)}")
                for at, up, color, dash, name in (
                    (self._kth, heights[0], RESULT, "solid", "k-th smallest"),
                    (self._mean, heights[1], INK, "dot", "mean"),
                )
            ]

        spread = chart("All distances", x_axis, axis("pairs"), (-top / 50, top), (0, height), width, beside.height)
        board.chapter("The cost")
        board.stage(beside, spread, scores.panel)
        board.step(
            "What decides the work? The climb has to reach the k-th distance before most other pairs collide too. So "
            f"compare the two: the mean distance over the k-th smallest is the contrast, here {number(self.contrast)}.",
            answer,
            spread.boxes(spots(edges[:-1], 0), spots(edges[1:], counts), wash(STRUCTURE, 0.4), STRUCTURE, 1),
            marks(spread, (height, height)),
            scores.remark(f"contrast  =  {number(self._mean)} ÷ {number(self._kth)}  =  {number(self.contrast)}", INK),
        )
        near, far = space.collision(self._kth), space.collision(self._mean)
        rho = round(exponent(near, far), 2)
        y_axis = axis("chance that a bit agrees", tickformat=".0%")
        chances = chart("Collisions", x_axis, y_axis, spread.x_range, (0, 1.04), width, beside.height)
        curve = [(at, space.collision(at)) for at in np.linspace(0, self._distances.max(), 40)]
        board.stage(beside, chances, scores.panel)
        board.step(
            f"A bit agrees with chance {chance(near)} at the k-th distance and {chance(far)} at the mean. The ratio of "
            f"their logarithms{', capped,' * (rho == 1)} is ρ = {number(rho)}, and falls as contrast rises. If most "
            "pairs are that far, enough tries need about n to the power 2ρ comparisons. Building the tries costs "
            "extra.",
            answer,
            chances.path(curve, BOUND, 2.5, "dash").named("theory: p"),
            marks(chances, (near, far)),
            scores.remark(f"comparisons  ∝  n^{number(2 * rho)} · k^{number(1 - rho, 2)} · log(n/δ)"),
        )
