"""The chapters that introduce PCA and the random map, and measure what they do to distances."""

import math

import numpy as np

from lso_viz.figures.chart import axis, chart
from lso_viz.figures.palette import BOUND, STRUCTURE, wash
from lso_viz.lessons.dimension_reduction.cards import Cards, card_table
from lso_viz.lessons.dimension_reduction.study import PCA, RANDOM
from lso_viz.lessons.dimension_reduction.views import (
    LEFT,
    RIGHT,
    Shelves,
    flat_map,
    pair_cards,
    ratio_chart,
    ratio_ring,
)
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question
from lso_viz.story.words import counted, number


def two_maps(board: Storyboard, shelves: Shelves) -> None:
    study, m = shelves.study, min(2, shelves.study.dimension)
    by_pca, at_random = study.reduce(PCA, m), study.reduce(RANDOM, m)
    spread = (by_pca.images.points**2).sum() / ((study.points - study.maps.directions.center) ** 2).sum()
    board.chapter("Two maps")
    panel, layers = flat_map(study, by_pca)
    board.stage(shelves.panel, panel)
    board.step(
        "pca",
        "Principal component analysis, PCA, keeps the first d′ principal directions of all d dimensions. That is how "
        f"this picture was made, with d′ = {m}. It holds {spread:.0%} of the variance, and a scan of it finds "
        f"{study.kept(by_pca)[0].sum()} of {counted(study.k, 'true neighbor')}. "
        "A point that only seems near is an impostor.",
        layers,
        shelves.reduced(by_pca),
        line=2,
    )
    board.cover(panel)
    panel, layers = flat_map(study, at_random)
    board.stage(shelves.panel, panel)
    board.step(
        "random",
        "A random map does not even look at the points. Each new coordinate is a sum of the old ones, with weights "
        "drawn independently from the bell curve, or Gaussian. "
        f"At d′ = {m} that is a poor picture: a scan finds {study.kept(at_random)[0].sum()} of {study.k}.",
        layers,
        shelves.reduced(by_pca, at_random),
        line=3,
    )
    reason = "PCA only drops perpendicular directions, and a shadow is never longer than its object."
    board.ask(Question.choose("Which map can make a distance longer?", ["PCA", "random", "both"], "random", reason))


def one_pair(board: Storyboard, shelves: Shelves, asked: int) -> None:
    """Shows why one distance survives: each row of the matrix gives a Gaussian guess at it."""
    study, m = shelves.study, min(asked, shelves.study.dimension)
    at_random, difference = study.reduce(RANDOM, m), np.subtract(*study.points[study.pair(0)])
    weights = at_random.projection.matrix * (1 if study.unscaled else m**0.5)
    distance = math.hypot(*difference)
    sums = weights @ difference / distance
    table, vectors = card_table("One row of weights, and one pair", LEFT), np.array([weights[0], difference])
    vectors /= np.abs(vectors).max(axis=1, keepdims=True)
    footer = f"weighted sum {number(sums[0] * distance)};  distance D = {number(distance)}"
    cards = Cards(np.array([-1.0, 1.0]), []).side_by_side(table, vectors, ["weights", "a difference, p − q"], footer)
    edges, x = np.linspace(-4, 4, 21), np.linspace(-4, 4, 81)
    counts, bell = np.histogram(sums.clip(-4, 4), edges)[0], 0.4 * m * np.exp(-(x**2) / 2) / (2 * np.pi) ** 0.5
    top = 1.1 * max(counts.max(), bell.max())
    panel = chart(f"The sums of {counted(m, 'row')}", axis("weighted sum / D"), axis("rows"), (-4, 4), (0, top), RIGHT)
    lows, highs = np.column_stack([edges[:-1], 0 * counts]), np.column_stack([edges[1:], counts])
    curve = panel.path(np.column_stack([x, bell]), BOUND, 2.5, "dash").named("the standard Gaussian")
    board.chapter("One pair")
    board.stage(table, panel)
    board.keep(cards, curve)
    board.step(
        "gaussian",
        "Why should random weights keep a distance D? The map is linear, so follow the difference p − q. A weighted "
        "sum of its coordinates is a sum of independent Gaussians, and so is Gaussian itself, with standard deviation "
        "exactly D. Its square is D² on average.",
        panel.dots([sums[0].clip(-4, 4), top / 40], STRUCTURE, 14).named("this row"),
        line=3,
    )
    take = f"Take d′ = {counted(m, 'row')}" if m == asked else f"Take d′ = {m:,}, all the coordinates that there are,"
    if study.unscaled:
        effect = f"and add the squares. Undivided, that is {number((sums**2).sum())} D²."
    else:
        effect = f"and divide each by √d′, so that the squares are averaged: {number((sums**2).mean())} D²."
    board.step(
        "chi-square",
        f"{take} {effect} A sum of d′ squared standard Gaussians Z is called chi-square, χ².",
        panel.boxes(lows[counts > 0], highs[counts > 0], wash(STRUCTURE, 0.55), STRUCTURE, 1),
        line=3,
        formula=r"\|Wp - Wq\|^2 = D^2 \, (Z_1^2 + \dots + Z_{d′}^2)" + ("" if study.unscaled else " / d′"),
    )


def ratios(board: Storyboard, shelves: Shelves, m: int) -> None:
    study = shelves.study
    by_pca, at_random = study.reduce(PCA, m), study.reduce(RANDOM, m)
    told = f"But nothing holds a ratio up: at d′ = {m:,}"
    if m > 2 and by_pca.ratios.min() > 0.999:
        by_pca, told = (
            study.reduce(PCA, 2),
            f"These points fit in d′ = {m:,} directions, but nothing holds a ratio up: at d′ = 2",
        )
    crushed = int(by_pca.ratios.argmin())
    pair, ratio = study.pair(crushed), by_pca.ratios[crushed]
    table, cards = pair_cards(by_pca, shelves.cards, pair, "The pair that PCA shrinks most")
    panel, histogram = ratio_chart(by_pca)
    board.chapter("All pairs")
    board.stage(table, panel)
    board.step(
        "pca-ratios",
        f"A pair's ratio is its distance after the map over its distance before. We measure {study.measured_pairs}. "
        f"PCA never stretches, so no ratio passes 1. {told}, the least is {ratio:.2f}.",
        [cards, histogram, ratio_ring(panel, ratio)],
        line=4,
    )
    (low, high), found = at_random.band, at_random.ratios
    table, cards = pair_cards(at_random, shelves.cards, pair, "The same pair under the random map")
    panel, histogram = ratio_chart(at_random, (low, high))
    board.stage(table, panel)
    board.step(
        "random-ratios",
        f"{'Divided by √d′, a' if study.unscaled else 'The'} random map errs both ways, and treats all pairs alike: "
        f"every ratio is distributed as √(χ²/d′). At d′ = {m:,} it lands in the band from {low:.2f} to {high:.2f} with "
        f"probability 95%. {'Undivided' if study.unscaled else 'Under this one map'}, "
        f"{np.mean((found >= low) & (found <= high)):.1%} of the pairs do.",
        [cards, histogram, ratio_ring(panel, found[crushed])],
        line=4,
        invite="Lower d′ and watch the band widen.",
    )
