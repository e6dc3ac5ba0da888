"""What a scan costs, and what PCA and a random map do to distances and neighbors."""

import math

import numpy as np

from lso_viz.core.inputs import lengths
from lso_viz.core.neighbors import jl_dimension, ratio_band
from lso_viz.data.drawn_images import hoops, single_pixels
from lso_viz.data.shipped import digits
from lso_viz.figures.cards import Cards, card_table
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.images import image_frames
from lso_viz.figures.palette import BOUND, CHANGE, GROUPS, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.plane import dot_size, rings
from lso_viz.lessons._neighbors.experiments import distortion_by_dimension
from lso_viz.lessons._neighbors.projection_check import check_maps
from lso_viz.lessons._neighbors.projection_views import (
    LEFT,
    RIGHT,
    Shelves,
    flat_map,
    pair_cards,
    ratio_chart,
    ratio_ring,
)
from lso_viz.lessons._neighbors.study import MOST_MEASURED, PCA, RANDOM, Study, spread_rows
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import SEED, Choice, Number, Pick, Switch
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Question, Walkthrough
from lso_viz.story.words import counted, listed, number

DIMENSIONS = [2**power for power in range(10)]
PSEUDOCODE = (
    "scan: measure the query to every point",
    "PCA: A ← the m widest directions",
    "random: A ← Gaussian entries / √m",
    "store A·x in place of each point x",
    "scan the short vectors instead",
)


class Story:
    def __init__(self, run: Run, study: Study, m: int) -> None:
        self.run, self.study, self.board = run, study, Storyboard(run, *PSEUDOCODE)
        self.query, self.m = int(study.queries[0]), min(m, study.dimension)
        self.cards = Cards(run.points, run.names)
        self.shelves = Shelves(study, self.cards)
        self.by_pca, self.at_random = study.reduce(PCA, self.m), study.reduce(RANDOM, self.m)
        self.both = self.shelves.reduced(self.by_pca, self.at_random)

    def open(self) -> None:
        run, board, study, query = self.run, self.board, self.study, self.query
        gallery, large = card_table("Some of the points", LEFT), card_table("The query", RIGHT)
        # One true neighbor hides among points that are not, for the reader to find.
        rows = np.setdiff1d(spread_rows(study.count, 41), [query, *study.neighbors[0]])[:41]
        rows = np.insert(rows, len(rows) * 3 // 5, study.neighbors[0, 0])
        at = np.column_stack([44 + 72 * (np.arange(len(rows)) % 7), 420 - 74 * (np.arange(len(rows)) // 7)])
        board.stage(gallery, large)
        board.keep(self.cards.of_rows(gallery, rows, at, 56))
        board.step(
            f"Here are {study.count:,} points with {counted(study.dimension, 'coordinate')} each. A card shows "
            "one point's coordinates as shades, so any image is a point. Many coordinates make it slow to find the "
            "points nearest to a query. How many can we do without?",
            self.cards.side_by_side(large, run.points[[query]], [run.names[query]], counted(study.dimension, "number")),
        )
        nearest, distances = int(study.neighbors[0, 0]), lengths(run.points - run.points[query])
        reason = f"{listed(run.names, [nearest])}, at distance {number(distances[nearest])}."
        answers = rows[distances[rows] <= distances[nearest]].tolist()
        board.ask(Question("Click the card that is nearest to the query.", answers, reason, kind="point"))

        one, ends = card_table("One distance", RIGHT), run.points[[query, nearest]]
        vectors = np.vstack([ends, np.abs(ends[0] - ends[1]) + self.cards.low])
        board.chapter("The scan")
        board.stage(gallery, one)
        board.step(
            f"To measure one distance, subtract coordinate by coordinate, square, add up, and take the root. That is "
            f"about 3 operations for each coordinate: {3 * study.dimension:,} here.",
            self.cards.side_by_side(
                one, vectors, ["query", run.names[nearest], "difference"], f"distance {number(distances[nearest])}"
            ),
            image_frames(gallery, at[rows == nearest], 56, CHANGE, 4).raised().named("being measured"),
            line=1,
        )

        x_range, y_range = (-0.03 * study.count, 1.03 * study.count), (0, 1.06 * distances.max())
        scan = chart("Every distance to the query", axis("row"), axis("distance"), x_range, y_range, RIGHT)
        others = np.delete(np.arange(study.count), query)
        at = np.column_stack([np.arange(study.count), distances])
        board.stage(self.shelves.panel, scan)
        board.keep(self.shelves.exact())
        board.step(
            f"A scan measures every point and keeps the k = {study.k} nearest, the query's true neighbors. That is "
            f"{number(3 * run.points.size)} operations, or about 2×10¹³ for 10⁸ photographs of 65,000 pixels. So let "
            "us shorten every point to m numbers first.",
            scan.dots(at[others], wash(STRUCTURE, 0.7), dot_size(study.count) + 1, edge_width=0).linked(
                "point", others
            ),
            rings(scan, at[study.neighbors[0]], RESULT, 16),
            line=1,
        )

    def flatten(self) -> None:
        study, board, m = self.study, self.board, min(2, self.study.dimension)
        by_pca, at_random = study.reduce(PCA, m), study.reduce(RANDOM, m)
        spread = (by_pca.images**2).sum() / ((study.points - study.directions.center) ** 2).sum()
        board.chapter("Two maps")
        panel, layers = flat_map(by_pca, self.cards)
        board.stage(self.shelves.panel, panel)
        board.step(
            "Principal component analysis, PCA, keeps the m directions in which the points spread most. At "
            f"m = {m} they hold {spread:.0%} of the variance, and a scan finds {by_pca.kept[0].sum()} of "
            f"{counted(study.k, 'true neighbor')}. A point that only seems near after the map is an impostor.",
            layers,
            self.shelves.reduced(by_pca),
            line=2,
        )
        board.cover(panel)
        panel, layers = flat_map(at_random, self.cards)
        board.stage(self.shelves.panel, panel)
        board.step(
            "A random map does not even look at the points. Each new coordinate is a sum of the old ones with random "
            "Gaussian weights, "
            + (
                "here not divided by √m."
                if study.unscaled
                else "divided by √m to keep squared lengths right on average."
            )
            + f" At m = {m}, a scan finds {at_random.kept[0].sum()} of {study.k}.",
            layers,
            self.shelves.reduced(by_pca, at_random),
            line=3,
        )
        board.ask(
            Question.choose(
                "Which map can make a distance longer?",
                ["PCA", "random", "both"],
                "random",
                "PCA only drops perpendicular directions, and a shadow is never longer than its object.",
            )
        )

    def ratios(self) -> None:
        board, study, m = self.board, self.study, self.m
        crushed = int(np.nanargmin(self.by_pca.ratios))
        pair, ratio = study.pair(crushed), self.by_pca.ratios[crushed]
        table, cards = pair_cards(self.by_pca, self.cards, pair, "The pair that PCA shrinks most")
        panel, histogram = ratio_chart(self.by_pca)
        board.chapter("Distances")
        board.stage(table, panel)
        board.step(
            f"Now take m = {m:,}. A pair's ratio is its distance after the map divided by its distance before; we "
            f"measure {study.measured_pairs}. PCA never stretches, so no ratio passes 1. But nothing holds a ratio "
            f"up: this pair's is {ratio:.2f}.",
            [cards, histogram, ratio_ring(panel, ratio)],
            line=4,
        )
        (low, high), ratios = ratio_band(m), self.at_random.ratios
        table, cards = pair_cards(self.at_random, self.cards, pair, "The same pair under the random map")
        panel, histogram = ratio_chart(self.at_random, (low, high))
        board.stage(table, panel)
        board.step(
            f"{'Divided by √m, a' if study.unscaled else 'The'} random map errs both ways, and treats all pairs "
            "alike: a ratio is distributed as √(χ²ₘ/m), the root mean square of m Gaussians. It lands in the band from "
            f"{low:.2f} to {high:.2f} with probability 95%. {'Undivided' if study.unscaled else 'Under this one map'}, "
            f"{np.mean((ratios >= low) & (ratios <= high)):.1%} of the pairs do.",
            [cards, histogram, ratio_ring(panel, ratios[crushed])],
            line=4,
        )

    def collide(self) -> None:
        """Shows two different points with one image, which every map to fewer dimensions has."""
        points, matrix, m = self.run.points, self.at_random.projection.matrix, self.m
        if m >= self.study.dimension:
            return
        start = points[self.query]
        toward = points[lengths(points - start).argmax()] - start
        unseen = toward - matrix.T @ np.linalg.solve(matrix @ matrix.T, matrix @ toward)
        panel, before, after = (
            card_table("Two points that the map confuses", RIGHT),
            lengths(unseen),
            lengths(matrix @ unseen),
        )
        footer = (
            f"distance {number(float(before))} before, {number(round(float(after / before), 9) * float(before))} after"
        )
        self.board.stage(self.shelves.panel, panel)
        self.board.step(
            f"No linear map to fewer dimensions keeps all distances. The random map cannot see "
            f"{self.study.dimension - m:,} of the directions: move the query that way, and it keeps the very same "
            f"{counted(m, 'number')}. So a promise can only cover points that are fixed beforehand.",
            self.cards.side_by_side(
                panel, np.array([start, start + unseen]), ["query", "made to fool this map"], footer
            ),
            self.both,
        )

    def shrink(self) -> None:
        study, board = self.study, self.board
        sizes = [m for m in DIMENSIONS if m <= study.dimension]
        sizes = sizes[:: -1 if len(sizes) <= 7 else -2]
        x_axis = axis("dimensions, m", type="log", tickvals=sizes)
        x_range, y_axis = (math.log10(sizes[0]) + 0.1, math.log10(sizes[-1]) - 0.1), axis("% of true neighbors found")
        self.survival = panel = chart(f"Over {len(study.queries)} queries", x_axis, y_axis, x_range, (0, 104), RIGHT)
        board.chapter("Neighbors")
        board.stage(self.shelves.panel, panel)
        found = []
        for done, m in enumerate(sizes, 1):
            maps = study.reduce(PCA, m), study.reduce(RANDOM, m)
            found.append([100 * each.kept.mean() for each in maps])
            self.curves = []
            for each, shares, color, symbol in zip(
                maps, np.transpose(found), GROUPS[2:4], ("circle", "diamond"), strict=True
            ):
                at = np.column_stack([sizes[:done], shares])
                self.curves += [panel.path(at, color, 3), panel.dots(at, color, 13, symbol).named(each.kind)]
            speed = study.dimension / m
            work = "saves no work yet" if speed == 1 else f"takes 1/{number(speed)} of the work"
            board.step(
                "Which neighbors survive as m falls? "
                * (done == 1)
                + f"At m = {m:,} a scan {work}. Over {len(study.queries)} queries, it finds {found[-1][0]:.0f}% of the "
                f"true neighbors after PCA, and {found[-1][1]:.0f}% after the random map."
                + " With all directions, PCA only turns the points."
                * (speed == 1),
                self.curves,
                self.shelves.reduced(*maps),
                line=5,
            )
        board.results["neighbors found, %"] = dict(
            zip(("m", PCA, RANDOM), (sizes, *zip(*found, strict=True)), strict=True)
        )

    def lemma(self, eps: float) -> None:
        study, needed = self.study, jl_dimension(self.study.count, eps)
        counts = np.unique(np.geomspace(2, 1e9, 60).round())
        curve = np.column_stack([counts, [jl_dimension(int(count), eps) for count in counts]])
        x_axis, top = axis("points, n", type="log", dtick=2, exponentformat="power"), 1.1 * curve[-1, 1]
        panel = chart(
            f"What the lemma asks, for ε = {eps:g}", x_axis, axis("dimensions, m"), (-0.4, 9), (0, top), RIGHT
        )
        verdict = (
            f"which is no saving on {study.dimension:,}"
            if needed >= study.dimension
            else f"{'and' if needed <= self.m else 'but'} we use {self.m:,} of {study.dimension:,}"
        )
        self.board.chapter("Johnson-Lindenstrauss")
        self.board.stage(self.shelves.panel, panel)
        self.board.step(
            f"The Johnson-Lindenstrauss lemma covers all pairs of n given points at once. To keep their squared "
            f"distances within 1 ± {eps:g}, it asks for m = {needed:,} here, {verdict}. But m grows only as ln n "
            f"({jl_dimension(10**8, eps):,} for 10⁸ points), and not at all with the dimension.",
            panel.path(curve, BOUND, 3, "dash").named("m in the lemma"),
            panel.path([(0.1, self.m), (1e9, self.m)] if self.m < top else [], INK, 2).named("our m"),
            panel.dots([study.count, needed], CHANGE, 15).named("these points"),
            self.both,
        )


def build(run: Run, query: int | None, k: int, m: int, eps: float, seed: int, unscaled: bool) -> Walkthrough:
    study = Study(run, query or 0, k, seed, unscaled)
    story = Story(run, study, m)
    story.board.chosen["query"] = story.query
    story.open()
    story.flatten()
    story.ratios()
    story.shrink()
    story.collide()
    story.lemma(eps)
    check_maps(story.board, study, story.cards, story.m, eps)
    sampled = min(study.count, MOST_MEASURED)
    undivided = f"at_random = lso_viz.Projection(at_random.matrix * {story.m}**0.5, at_random.center)\n"
    story.board.stage(story.shelves.panel, story.survival)
    return story.board.finish(
        "PCA fits the data, and does well when a few directions hold most of it, but it may crush any one pair. A "
        "random map fits nothing, yet keeps all pairs of n points once m is of the order ln n / ε². That is hundreds "
        "of dimensions: too many for Voronoi cells.",
        story.curves,
        story.both,
        code=f"""
sample = points[np.arange({sampled}) * len(points) // {sampled}]
at_random = lso_viz.random_projection(points, {story.m}, seed={seed})
{undivided * unscaled}for projection in lso_viz.pca(points, {story.m}), at_random:
    images = projection(points)
    distances, rows = lso_viz.nearest_neighbors(images, images[[{story.query}]], k={study.k + 1})
    print("the query and its neighbors:", rows[0])
    ratios = lso_viz.distortion(sample, projection)
    print("ratios from", np.nanmin(ratios), "to", np.nanmax(ratios))
""",
    )


LESSON = Lesson(
    name="dimension-reduction",
    title="Dimension reduction",
    summary="Shorten handwritten digits by PCA and at random, and see which distances and neighbors survive.",
    statement=r"For any $n$ points, $0 < \varepsilon < 1$ and "
    r"$m \ge 4 \ln n / (\varepsilon^2/2 - \varepsilon^3/3)$, "
    r"some linear map to $m$ dimensions keeps all their squared distances within $1 \pm \varepsilon$. A random map "
    r"does so with probability at least $1/n$.",
    paper="Johnson and Lindenstrauss, Extensions of Lipschitz Mappings into a Hilbert Space, 1984. "
    "This bound: Dasgupta and Gupta, 2003.",
    build=build,
    presets=[
        Preset("digits", "1,797 handwritten digits", digits, {"query": 45}),
        Preset("hoops", "The lemma: 4,096 dimensions", hoops, {"query": 62, "m": 256}),
        Preset("twins", "Bad case for PCA: twins", single_pixels, {"k": 3}),
    ],
    settings=[
        Pick("query", "Query", "The point whose neighbors are wanted."),
        Number("k", "Neighbors, k", "How many neighbors to find.", 5, low=1, high=7),
        Choice(
            "m", "Dimensions, m", "How many numbers a point keeps; at most as many as it has.", 16, options=DIMENSIONS
        ),
        Number("eps", "Error, ε", "The lemma's allowance on squared distances.", 0.5, low=0.1, high=0.9, step=0.05),
        SEED,
        Switch("unscaled", "Do not divide by √m", "Leave the random map's entries at variance 1.", breaks=True),
    ],
    experiment=Experiment(
        "many random maps",
        "Draw many random maps for each m. How far does one pair stray, and how far the worst of all pairs?",
        distortion_by_dimension,
    ),
    planar=False,
    least=2,
)
