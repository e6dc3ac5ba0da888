"""The live check: the random map keeps its band, but for a stated chance, and PCA stretches nothing."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from lso_viz.core.neighbors.projections import jl_dimension, ratio_band, ratio_chance
from lso_viz.figures.palette import CHANGE, FAULT
from lso_viz.figures.plane import crosses
from lso_viz.lessons.dimension_reduction.cards import Cards
from lso_viz.lessons.dimension_reduction.study import PCA, RANDOM, Maps, Reduction, Study
from lso_viz.lessons.dimension_reduction.views import pair_cards, ratio_chart, ratio_ring
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number

# Where the lemma says nothing, the check uses a band that all pairs stay in, but for this chance.
CHANCE_OF_A_MISS = 1e-3
# What is less likely than this is taken for a fault, and not for bad luck.
NO_CHANCE = 1e-9
CHECKED_QUERIES = 3
# PCA's directions depend on no setting, so they are checked once.
_PCA_VERDICTS = WeakKeyDictionary[Maps, bool]()


def check(board: Storyboard, study: Study, cards: Cards, m: int, eps: float) -> None:
    at_random = study.reduce(RANDOM, m)
    ratios = at_random.ratios
    if m >= jl_dimension(study.count, eps):
        low, high = math.sqrt(1 - eps), math.sqrt(1 + eps)
        claim = "The random map keeps every distance in the lemma's band."
        told = f"Our d′ is enough for the lemma, whose band for the ratios is √(1 ± {eps:g})."
    else:
        low, high = ratio_band(m, 1 - CHANCE_OF_A_MISS / len(ratios))
        claim = "The lemma is silent at this d′. The random map keeps a wider band."
        told = (
            f"At d′ = {m:,} the lemma says nothing. So widen the band for one pair until at least 999 maps in 1,000 "
            "keep every pair in it."
        )
    worst = int(np.argmax(np.maximum((1 - ratios) / (1 - low), (ratios - 1) / (high - 1))))
    is_inside, faults = bool(low <= ratios[worst] <= high), _faults(study, m, eps, worst)
    is_bad_luck = not is_inside and not (study.unscaled and m > 1) and not faults
    chance = len(ratios) * _chance_outside(m, low, high)
    miss = f"This map missed, as up to {number(100 * chance, 2)}% of maps may. Another seed draws another."
    verdict = "inside" if is_inside else "outside, by bad luck" if is_bad_luck else "outside"
    if not is_inside and study.unscaled:
        verdict += ": the map stretches by √d′"
    pair, pictures = pair_cards(at_random, cards, study.pair(worst), "The worst pair")
    panel, histogram = ratio_chart(at_random, (low, high))
    ring = ratio_ring(panel, ratios[worst], CHANGE if is_inside or is_bad_luck else FAULT)
    board.stage(pair, panel)
    board.check(
        Check(
            f"{claim} PCA stretches nothing.",
            f"ratios {number(low, 2)} to {high:.2f}",
            ", ".join([f"ratios {number(ratios.min(), 2)} to {ratios.max():.2f}", *faults]),
            (is_inside or is_bad_luck) and not faults,
            miss=miss if is_bad_luck else "",
        ),
        f"{told} The worst of {study.measured_pairs} has the ratio {number(ratios[worst])}, {verdict}.",
        pictures,
        histogram,
        ring,
        guilty=[] if is_inside else crosses(panel, ring.outline).named("outside the band"),
    )


def _faults(study: Study, m: int, eps: float, worst: int) -> list[str]:
    """Measures the scan, PCA and the worst ratio again, by other code than ran."""
    at_random, queries = study.reduce(RANDOM, m), study.queries[:CHECKED_QUERIES]
    # A query's least distance is to itself.
    nearest = np.sort([np.linalg.norm(study.points - study.points[row], axis=1) for row in queries])[:, 1 : study.k + 1]
    offset = np.subtract(*study.points[study.pair(worst)])
    offset /= np.abs(offset).max()  # or the image of a tiny offset would lose its digits
    ratio = math.hypot(*at_random.projection.matrix @ offset) / math.hypot(*offset)
    if study.maps not in _PCA_VERDICTS:
        _PCA_VERDICTS[study.maps] = _is_widest_first(study.maps)
    holds = {
        "PCA stretches": study.reduce(PCA, m).ratios.max() <= 1 + 1e-8,
        "PCA misses a wider direction": _PCA_VERDICTS[study.maps],
        "wrong neighbors": np.allclose(nearest, study.distances[:CHECKED_QUERIES], 1e-9, 0),
        "wrong ratio": math.isclose(ratio, at_random.ratios[worst], rel_tol=1e-5, abs_tol=1e-9),
        "not a Gaussian map": study.unscaled or all(_is_plausible(study.reduce(RANDOM, each)) for each in (m, 1)),
        "wrong band": math.isclose(_chance_outside(m, *at_random.band), 0.05),
        "wrong chances": math.isclose(ratio_chance(2, 1), 1 - math.exp(-1)),  # With two dimensions it has this form.
        "off center": np.abs(at_random.projection(at_random.projection.center[None])).max() == 0,
        "the lemma asks too little": _lemma_is_enough(study.count, eps),
        "the lemma asks too much": _lemma_is_least(study.count, eps),
    }
    return [fault for fault, is_fine in holds.items() if not is_fine]


def _is_plausible(at_random: Reduction) -> bool:
    """Whether a Gaussian map could well have these entries, and these ratios."""
    entries, ratios = at_random.projection.matrix * at_random.m**0.5, at_random.ratios
    return (
        _tail(entries.size, float((entries**2).mean())) > NO_CHANCE
        and abs(entries.sum()) < 6.5 * entries.size**0.5
        and len(ratios) * _tail(at_random.m, ratios.max() ** 2) > NO_CHANCE
    )


def _chance_outside(m: int, low: float, high: float) -> float:
    return ratio_chance(m, low) + 1 - ratio_chance(m, high)


def _lemma_is_enough(count: int, eps: float) -> bool:
    """Whether at the lemma's dimension one pair strays with chance at most 2/n², as its proof needs."""
    return _chance_outside(jl_dimension(count, eps), math.sqrt(1 - eps), math.sqrt(1 + eps)) <= 2 / count**2


def _lemma_is_least(count: int, eps: float) -> bool:
    """Whether with one dimension fewer, the proof's bound on one tail would be above 1/n²."""
    return math.exp(-(jl_dimension(count, eps) - 1) * (eps * eps / 4 - eps**3 / 6)) > 1 / count**2


def _tail(count: int, mean: float) -> float:
    """Chernoff's bound on the chance that the mean of `count` squared Gaussians is as far from 1 as this one."""
    return float((mean * math.exp(1 - mean)) ** (count / 2))


def _is_widest_first(maps: Maps) -> bool:
    """Principal directions hold all the variance, in descending order, and are uncorrelated."""
    centered = maps.space.points - maps.space.points.mean(axis=0)
    centered /= np.abs(centered).max()
    images = centered @ maps.directions.matrix.T / np.linalg.norm(centered)
    shares, products = (images**2).sum(axis=0), images.T @ images
    np.fill_diagonal(products, 0)
    return bool(max(abs(shares.sum() - 1), np.diff(shares).max(initial=0), np.abs(products).max()) < 1e-6)
