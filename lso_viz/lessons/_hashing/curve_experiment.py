"""The experiment on collision curves: how K and L shape them, in each family."""

import numpy as np

from lso_viz.figures.chart import Plot, Series, axis
from lso_viz.figures.palette import group_color
from lso_viz.lessons._hashing.families import TRIALS, HyperplaneFamily, MinHashFamily, SlabFamily, amplified
from lso_viz.story.lesson import Progress, Run


def shape_the_curve(run: Run, progress: Progress) -> list[Plot]:
    """Item 0 against twelve others, at distances that are known by construction."""
    seed, length, tables = (run.settings[name] for name in ("seed", "length", "tables"))
    rng, steps = np.random.default_rng(seed), np.arange(13)
    angles, gaps = steps / 12 * np.pi / 2, steps / 12
    cases = [
        (HyperplaneFamily(np.column_stack([np.cos(angles), np.sin(angles)])), 1 - np.cos(angles)),
        (SlabFamily(gaps[:, None], np.zeros(1), 1.0), gaps),
        (MinHashFamily([set(map(str, range(13 - step))) for step in steps], seed), steps / 13),
    ]
    plots = []
    for family, distances in cases:
        series = []
        for place, shape in enumerate(dict.fromkeys([(1, 1), (length, tables), (12, 20)])):
            symbols = family.trials(*shape, rng)
            rates = (symbols == symbols[0]).all(axis=3).any(axis=2).mean(axis=1)
            along, chances = family.curve(distances[-1], *shape).T
            name = "K = {}, L = {}".format(*shape)
            series += [
                Series(name, family.plotted(distances), rates, color=group_color(place)),
                Series(f"{name}, theory", along, chances, theory=True, color=group_color(place)),
            ]
        error = np.abs(rates - amplified(family.collision(distances), 12, 20)).max()
        caption = (
            f"With {family.name}, {TRIALS} trials at each distance. One formula, 1 − (1 − pᴷ)ᴸ, serves every family. "
            f"The steepest curve is at most {error:.3f} from its measurements."
        )
        unit = ", in slab widths" * (family.name == "slabs")
        plots.append(
            Plot(caption, axis(family.distance_name + unit), axis("chance of a collision", tickformat=".0%"), series)
        )
        progress(len(plots) / len(cases))
    return plots
