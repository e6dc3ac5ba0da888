"""Greedy's bad case, as steps and as an experiment."""

import math

import numpy as np

from lso_viz.core.inputs import Floats
from lso_viz.core.transport import emd, emd_matching, greedy_bad_case, greedy_matching
from lso_viz.figures.chart import Plot, Series, axis, chart
from lso_viz.figures.matchings import links, set_marks
from lso_viz.figures.palette import BOUND, CHANGE, INK, RESULT, STRUCTURE
from lso_viz.figures.panel import STAGE_HEIGHT, Panel
from lso_viz.figures.ratio_rows import log_axis
from lso_viz.story.lesson import Progress, Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.words import number

DOUBLINGS = 4
BAD_RATIO = "(4/3) n^0.585 − 1"


def bad_ratio(count: Floats) -> Floats:
    return np.asarray(4 / 3 * count ** math.log2(1.5) - 1)


def grow_the_bad_case(board: Storyboard) -> None:
    board.chapter("Greedy's bad case")
    counts = 2 ** np.arange(1, DOUBLINGS + 2)
    ticks = axis("points, n", tickvals=counts[1:].tolist())
    growth = chart("Greedy ÷ optimum", ticks, axis("", dtick=2), (0, 35), (0, 10), 330)
    curve = np.linspace(2, counts[-1], 31)
    board.keep(growth.path(np.column_stack([curve, bad_ratio(curve)]), BOUND, 2.5, "dash").named(BAD_RATIO))
    seen = []
    for doublings in range(1, DOUBLINGS + 1):
        a, b = (np.pad(side, ((0, 0), (0, 1))) for side in greedy_bad_case(doublings))
        greedy, best, span = greedy_matching(a, b), emd_matching(a, b), b.max()
        seen.append((2 * len(a), greedy.cost / best.cost))
        line = Panel(
            f"{2 * len(a)} points on a line", 660, STAGE_HEIGHT, (-span / 30, span * 31 / 30), (-span / 4, span / 2)
        )
        paid = f"{number(greedy.cost)} against {number(best.cost)}, a ratio of {number(seen[-1][1], 4)}"
        doubled = f"Double it again, to {2 * len(a)} points."
        if doublings == 2:
            doubled = "Put two copies side by side, with a gap a hair shorter than a copy."
        board.stage(line, growth)
        board.step(
            "How bad can greedy get? Take two pairs, with a gap between them a hair shorter than a pair. Greedy "
            f"jumps at the gap, which strands the two ends. It pays {paid}."
            if doublings == 1
            else f"{doubled} Greedy falls for all {len(a) - 1} gaps, and pays {paid}."
            + " The ratio grows without limit, as n to the power 0.585." * (doublings == DOUBLINGS),
            [set_marks(line, at, name, 17 - 2.5 * doublings) for at, name in ((a, "A"), (b, "B"))],
            links(line, a[greedy.a], b[greedy.b], STRUCTURE, 2.5, bow=0.45).named("greedy's pairs"),
            links(line, a[best.a], b[best.b], RESULT, 2.5, bow=-0.2 * doublings**1.5).named("the optimum"),
            growth.dots(seen, [INK] * (doublings - 1) + [CHANGE], 12),
            growth.text(seen, [f"{number(value, 4)}\N{NO-BREAK SPACE}" for _, value in seen], position="top left"),
            line=3,
        )


def race_greedy(run: Run, progress: Progress) -> list[Plot]:
    rng, doublings = np.random.default_rng(0), range(1, 9)
    counts, bad, random = 2.0 ** (np.array(doublings) + 1), [], []
    for doubling in doublings:
        cases = [greedy_bad_case(doubling), *rng.random((10, 2, 2**doubling, 2))]
        worst, *others = (greedy_matching(a, b).cost / emd(a, b) for a, b in cases)
        bad.append(worst)
        random.append(float(np.mean(others)))
        progress(doubling / len(doublings))
    return [
        Plot(
            f"With {counts[-1]:.0f} points, greedy pays {number(bad[-1])} times the optimum in the bad case, but only "
            f"{number(random[-1])} times on random points. Random tests would hardly reveal the flaw.",
            axis("points, n", type="log", tickvals=counts.tolist()),
            log_axis("greedy ÷ optimum", max(bad)),
            [
                Series("the bad case", counts, bad),
                Series("random points in a square, mean of 10", counts, random),
                Series(BAD_RATIO, counts, bad_ratio(counts), True),
            ],
        )
    ]
