"""The dimension-reduction lesson's live check."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from lso_viz.core.neighbors import jl_dimension, ratio_band
from lso_viz.figures.cards import Cards
from lso_viz.figures.palette import CHANGE, FAULT
from lso_viz.figures.plane import crosses
from lso_viz.lessons._neighbors.projection_views import pair_cards, ratio_chart, ratio_ring
from lso_viz.lessons._neighbors.study import PCA, RANDOM, Study
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check
from lso_viz.story.words import number

# Where the lemma says nothing, the check uses a band that all pairs stay in, but for this chance.
CHANCE_OF_A_MISS = 1e-3


def check_maps(board: Storyboard, study: Study, cards: Cards, m: int, eps: float) -> None:
    at_random = study.reduce(RANDOM, m)
    ratios = at_random.ratios
    if m >= jl_dimension(study.count, eps):
        low, high = math.sqrt(1 - eps), math.sqrt(1 + eps)
        claim = "The random map keeps every distance in the lemma's band."
        told = f"Our m is enough for the lemma, whose band for the ratios is √(1 ± {eps:g})."
    else:
        low, high = ratio_band(m, 1 - CHANCE_OF_A_MISS / len(ratios))
        claim = "The lemma is silent at this m. The random map keeps a wider band."
        told = (
            f"At m = {m:,} the lemma says nothing. So widen the band for one pair until at least 999 maps in 1,000 "
            "keep every pair in it."
        )
    worst = int(np.nanargmax(np.maximum((1 - ratios) / (1 - low), (ratios - 1) / (high - 1))))
    is_inside, faults = bool(low <= ratios[worst] <= high), _faults(study, m, worst)
    miss = "the map stretches by √m" if study.unscaled and m > 1 else "a miss. Try another seed"
    pair, pictures = pair_cards(at_random, cards, study.pair(worst), "The worst pair")
    panel, histogram = ratio_chart(at_random, (low, high))
    ring = ratio_ring(panel, ratios[worst], CHANGE if is_inside else FAULT)
    board.stage(pair, panel)
    board.check(
        Check(
            f"{claim} PCA stretches nothing.",
            f"ratios {number(low, 2)} to {high:.2f}",
            ", ".join([f"ratios {number(np.nanmin(ratios), 2)} to {np.nanmax(ratios):.2f}", *faults]),
            is_inside and not faults,
        ),
        f"{told} The worst of {study.measured_pairs} has the ratio {number(ratios[worst])}, "
        + ("inside." if is_inside else f"outside: {miss}."),
        pictures,
        histogram,
        ring,
        guilty=[] if is_inside else crosses(panel, ring.outline).named("outside the band"),
    )


def _faults(study: Study, m: int, worst: int) -> list[str]:
    """Measures the scan, PCA and the worst ratio again, by code that the library does not share."""
    at_random = study.reduce(RANDOM, m)
    # A query's least distance is to itself.
    distances = np.sort(cdist(study.points[study.queries], study.points))[:, 1 : study.k + 1]
    before, after = at_random.lengths_of(study.pair(worst))
    holds = {
        "PCA stretches": np.nanmax(study.reduce(PCA, m).ratios) <= 1 + 1e-8,
        "PCA misses a wider direction": _is_widest_first(study, m),
        "wrong neighbors": np.allclose(distances, study.distances_to(study.neighbors), 1e-9, 0),
        "wrong ratio": math.isclose(after / before, at_random.ratios[worst], rel_tol=1e-5, abs_tol=1e-9),
    }
    return [fault for fault, is_fine in holds.items() if not is_fine]


def _is_widest_first(study: Study, m: int) -> bool:
    """Principal directions hold all the variance, in descending order, and are uncorrelated."""
    centered = study.points - study.points.mean(axis=0)
    centered /= np.abs(centered).max()
    images = centered @ study.directions.matrix.T / np.linalg.norm(centered)
    shares, products = (images**2).sum(axis=0), images[:, :m].T @ images
    np.fill_diagonal(products, 0)
    return bool(max(abs(shares.sum() - 1), np.diff(shares).max(initial=0), np.abs(products).max()) < 1e-6)
