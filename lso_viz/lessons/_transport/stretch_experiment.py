"""The experiment on stretch: many shifts of the points on screen, then many dimensions."""

import numpy as np

from lso_viz.core.transport import emd
from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.ratio_rows import log_axis
from lso_viz.lessons._transport.ratios import ratios
from lso_viz.lessons._transport.stretch import COLORS, NAMES, RANDOM_POINTS, estimates, stretches
from lso_viz.lessons._transport.two_sets import TwoSets
from lso_viz.story.lesson import Progress, Run
from lso_viz.story.words import number


def shift_again_and_again(run: Run, progress: Progress) -> list[Plot]:
    sets = TwoSets(run)
    shifts, rounds, true = 120 if sets.size <= 50 else 30, [], emd(sets.a, sets.b)
    for seed in range(shifts):
        rounds.append([estimates(sets, "indyk", seed)[0], *estimates(sets, "cjlw", seed)])
        progress(0.6 * (seed + 1) / shifts)
    ascending, shares = np.sort(ratios(rounds, true), axis=0).T, 100 * np.arange(1, shifts + 1) / shifts
    dimensions, means = 2 ** np.arange(1, 9), []
    for done, dimension in enumerate(dimensions.tolist(), 1):
        means.append([stretches(dimension, weights, 10).mean() for weights in NAMES])
        progress(0.6 + 0.4 * done / len(dimensions))
    indyk, aik, cjlw = means[-1]
    shown = np.linspace(0, shifts - 1, 21).round().astype(int)
    return [
        Plot(
            f"Your sets under {shifts} shifts. On average Indyk gives {number(ascending[0].mean())} times EMD, CJLW "
            f"{number(ascending[1].mean())} and Flowtree {number(ascending[2].mean())}. The least ratio of all is "
            f"{number(ascending.min())}.",
            axis("shifts, from best to worst (%)"),
            log_axis("estimate ÷ EMD", ascending.max()),
            [
                *(
                    Series(name, shares[shown], each[shown], color=COLORS[name])
                    for name, each in zip(("Indyk", "CJLW", "Flowtree"), ascending, strict=True)
                ),
                Series("never below EMD", [0, 100], [1, 1], True),
            ],
        ),
        Plot(
            f"On {RANDOM_POINTS} random points in 256 dimensions the mean stretch is {number(indyk)} for Indyk, "
            f"{number(aik)} for AIK and {number(cjlw)} for CJLW. The dashed line shows a slope, not a bound.",
            axis("dimension, d", type="log", tickvals=dimensions.tolist()),
            log_axis("mean stretch", indyk),
            [
                *(
                    Series(name, dimensions, each, color=COLORS[name])
                    for name, each in zip(NAMES.values(), np.transpose(means), strict=True)
                ),
                Series("proportional to d", dimensions, indyk * dimensions / dimensions[-1], True),
            ],
        ),
    ]
