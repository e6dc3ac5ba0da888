"""The dimension-reduction lesson's steps, in order."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from lso_viz.data.tables import PointTable
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.deferred import deferred
from lso_viz.figures.images import image_frames
from lso_viz.figures.palette import CHANGE, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import dot_size, rings
from lso_viz.lessons.dimension_reduction.cards import Cards, card_table
from lso_viz.lessons.dimension_reduction.check import check
from lso_viz.lessons.dimension_reduction.maps import one_pair, ratios, two_maps
from lso_viz.lessons.dimension_reduction.promises import collide, lemma, shrink
from lso_viz.lessons.dimension_reduction.shadow import shadow
from lso_viz.lessons.dimension_reduction.study import MOST_MEASURED, PCA, RANDOM, Maps, Study, spread_rows
from lso_viz.lessons.dimension_reduction.views import LEFT, RIGHT, Shelves
from lso_viz.story.lesson import Run
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question, Walkthrough
from lso_viz.story.words import counted, listed, number

maps_of_example = lru_cache(maxsize=4)(Maps)


def build(
    run: Run, query: int | None, k: int, m: int, eps: float, angle: int, seed: int, unscaled: bool
) -> Walkthrough:
    assert isinstance(run.table, PointTable)
    # The examples' points are read-only and shared by all readers, and so is what has been measured of them.
    maps = (Maps if run.points.flags.writeable else maps_of_example)(run.table)
    study, board = Study(run.table, maps, query or 0, k, seed, unscaled), Storyboard(run)
    shelves, kept = Shelves(study, Cards(run.points, run.names)), min(m, study.dimension)
    board.chosen["query"] = query or 0
    board.highest |= {"m": study.dimension, "k": study.count - 1}
    opening(board, shelves, kept)
    scanning(board, shelves, k)
    if study.dimension > 1:
        shadow(board, study, angle)
    else:
        board.unused.add("angle")
    two_maps(board, shelves)
    one_pair(board, shelves, m)
    ratios(board, shelves, kept)
    survival, curves = shrink(board, shelves)
    collide(board, shelves, kept)
    lemma(board, shelves, kept, eps)
    check(board, study, shelves.cards, kept, eps)
    sampled = min(study.count, MOST_MEASURED)
    undivided = (
        f"at_random = lso_viz.Projection(at_random.matrix * {kept}**0.5, at_random.center)\n" if unscaled else ""
    )
    board.stage(shelves.panel, survival)
    return board.finish(
        "PCA fits the data, and does well when a few directions hold most of it, but it may crush any one pair. A "
        "random map fits nothing, yet keeps all pairs of n points once d′ is of the order ln n / ε². That is hundreds "
        "of dimensions: too many for Voronoi cells.",
        curves,
        shelves.reduced(study.reduce(PCA, kept), study.reduce(RANDOM, kept)),
        code=f"""
sample = points[np.arange({sampled}) * len(points) // {sampled}]
at_random = lso_viz.random_projection(points, {kept}, seed={seed})
{undivided}for projection in lso_viz.pca(points, {kept}), at_random:
    images = projection(points)
    distances, rows = lso_viz.nearest_neighbors(images, images[[{query or 0}]], k={study.k + 1})
    print("the query and its neighbors:", rows[0])
    ratios = lso_viz.distortion(sample, projection)
    print("ratios from", np.nanmin(ratios), "to", np.nanmax(ratios))
""",
    )


def opening(board: Storyboard, shelves: Shelves, m: int) -> None:
    study, cards, query = shelves.study, shelves.cards, shelves.study.queries[0]
    gallery, large = card_table("Some of the points", LEFT), card_table("The query, q", RIGHT)
    # One true neighbor hides among points that are not, for the reader to find.
    nearest, distances = int(study.neighbors[0, 0]), study.distances_to_all[0]
    rows = np.setdiff1d(spread_rows(study.count, 41), [query, *study.neighbors[0]])[:41]
    rows = np.insert(rows, len(rows) * 3 // 5, nearest)
    at = np.column_stack([44 + 72 * (np.arange(len(rows)) % 7), 420 - 74 * (np.arange(len(rows)) // 7)])
    some = cards.of_rows(gallery, rows, at, 56)  # Keeping these would draw them in every frame of a drag.
    shown = cards.side_by_side(large, study.points[[query]], [cards.names[query]], counted(study.dimension, "number"))
    board.stage(gallery, large)
    board.step(
        "question",
        f"An image is a point, with a coordinate for each pixel. Here are n = {study.count:,} points with d = "
        f"{counted(study.dimension, 'coordinate')} each, drawn as shades. We want those nearest to a query q, to "
        "recognize it. Many coordinates make that slow. How many can we do without?",
        some,
        shown,
    )
    short = card_table("The query, shortened", RIGHT)
    board.stage(gallery, short)
    board.step(
        "claim",
        "Most, if d is large. A random matrix W can shorten all points to d′ numbers, and change no squared distance "
        "among them by more than a share ε. The d′ needed depends on n, but not on d.",
        some,
        _shortened(short, study, m),
        formula=r"\|Wp - Wq\|^2 = (1 \pm \varepsilon)\,\|p - q\|^2, \quad d′ = O(\varepsilon^{-2} \ln n)",
    )
    board.chapter("The scan")
    board.stage(gallery, large)
    told = "First, the slow way: compare the query with every point, and keep the nearest."
    board.step("guess", told, some, shown, line=1)
    reason = f"{listed(cards.names, [nearest])}, at distance {number(distances[nearest])}."
    answers = rows[distances[rows] <= distances[nearest]].tolist()
    board.ask(Question("Click the card that is nearest to the query.", answers, reason, kind="point"))
    one, ends = card_table("One distance", RIGHT), study.points[[query, nearest]]
    vectors, captions = (
        np.vstack([ends, np.abs(ends[0] - ends[1]) + cards.low]),
        ["query", cards.names[nearest], "difference"],
    )
    board.stage(gallery, one)
    board.step(
        "distance",
        "To measure one distance, subtract coordinate by coordinate, square, add up, and take the root. That is about "
        f"3 operations for each coordinate: {3 * study.dimension:,} here.",
        some,
        cards.side_by_side(one, vectors, captions, f"distance {number(distances[nearest])}"),
        image_frames(gallery, at[rows == nearest], 56, CHANGE, 4).raised().named("being measured"),
        line=1,
        formula=r"\|p - q\| = \sqrt{(p_1 - q_1)^2 + \dots + (p_d - q_d)^2}",
    )


@deferred
def _shortened(panel: Panel, study: Study, m: int) -> Iterable[Layer]:
    images = study.reduce(RANDOM, m).images.points
    return Cards(images, []).side_by_side(panel, images[study.queries[:1]], ["Wq"], f"d′ = {counted(m, 'number')}")


def scanning(board: Storyboard, shelves: Shelves, k: int) -> None:
    study, query = shelves.study, shelves.study.queries[0]
    at = np.column_stack([np.arange(study.count), study.distances_to_all[0]])
    x_range, y_range = (-0.03 * study.count, 1.03 * study.count), (0, 1.06 * at[:, 1].max())
    panel = chart("Every distance to the query", axis("row"), axis("distance"), x_range, y_range, RIGHT)
    others = np.delete(np.arange(study.count), query)
    keeps = f"keeps the k = {k} nearest" if k == study.k else f"keeps them all, as there are fewer than k = {k} others"
    board.stage(shelves.panel, panel)
    board.keep(shelves.exact())
    board.step(
        "scan",
        f"A scan measures every point and {keeps}: the query's true neighbors. That is 3nd = "
        f"{number(3 * study.points.size)} operations, or about 2×10¹³ for 10⁸ photographs of 65,000 pixels. So let us "
        "shorten every point first.",
        panel.dots(at[others], wash(STRUCTURE, 0.7), dot_size(study.count) + 1, edge_width=0).linked("point", others),
        rings(panel, at[study.neighbors[0]], RESULT, 16),
        line=1,
    )
