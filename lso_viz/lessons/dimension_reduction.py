"""What a scan costs, and what PCA and a random map do to distances and neighbors."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from lso_viz.core.inputs import Floats, lengths
from lso_viz.core.neighbors import jl_dimension, ratio_band
from lso_viz.data.drawn_images import hoops, single_pixels
from lso_viz.data.shipped import digits
from lso_viz.figures.cards import Cards, card_table
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.images import image_frames
from lso_viz.figures.palette import BOUND, CHANGE, FAULT, GROUPS, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import crosses, dot_size, rings, shorten
from lso_viz.lessons._neighbors.experiments import distortion_by_dimension
from lso_viz.lessons._neighbors.projection_views import LEFT, RIGHT, Shelves, flat_map, ratio_chart
from lso_viz.lessons._neighbors.study import MOST_MEASURED, PCA, RANDOM, Study, spread_rows
from lso_viz.story.lesson import Experiment, Lesson, Preset, Run
from lso_viz.story.settings import SEED, Choice, Number, Pick, Switch
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check, Question, Walkthrough
from lso_viz.story.words import counted, listed, number

DIMENSIONS = [2**power for power in range(10)]
# Where the lemma says nothing, the check uses a band that all pairs stay in, but for this chance.
CHANCE_OF_A_MISS = 1e-3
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
        self.both = [self.shelves.reduced(self.by_pca), self.shelves.reduced(self.at_random)]
        self.pairs = counted(math.comb(len(study.measured), 2), "pair")
        self.pairs += f" among {len(study.measured)} of the points" * (len(study.measured) < study.count)

    def side_by_side(self, panel: Panel, vectors: Floats, captions: list[str], footer: str) -> list[Layer]:
        pitch = panel.width / len(vectors)
        side = min(pitch - 30, 300)
        at = np.column_stack([pitch * (np.arange(len(vectors)) + 0.5), np.full(len(vectors), 270)])
        return [
            image_frames(panel, at, side),
            *self.cards.pictures(panel, vectors, at, side),
            panel.text(at - (0, side / 2 + 22), [shorten(text, int(pitch / 9)) for text in captions], INK, 17),
            panel.text([panel.width / 2, 50], [footer], INK, 19, bold=True),
        ]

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
            f"Here are {study.count:,} points with {counted(study.dimension, 'coordinate')} each, drawn as shades: an "
            "image is such a point. Finding the ones nearest to a query takes long when there are many coordinates. "
            "How many can we do without?",
            self.side_by_side(large, run.points[[query]], [run.names[query]], counted(study.dimension, "number")),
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
            self.side_by_side(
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
            f"A scan measures every point and keeps the {study.k} nearest: {number(3 * run.points.size)} operations. "
            "For 10⁸ photographs of 65,000 pixels it is about 2×10¹³, for each query. So let us shorten every point "
            "to m numbers first.",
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
            f"Principal component analysis, PCA, studies the points and keeps the directions in which they spread "
            f"most. With m = {m} we can look at the result, which holds {spread:.0%} of their variance. A scan of it "
            f"finds {by_pca.kept[0].sum()} of the {study.k} true neighbors.",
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
            + f" At m = {m}, it finds {at_random.kept[0].sum()} of the {study.k}.",
            layers,
            self.shelves.reduced(by_pca),
            self.shelves.reduced(at_random),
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
        board, ratios, m = self.board, self.by_pca.ratios, self.m
        board.chapter("Distances")
        panel, layers = ratio_chart(self.by_pca)
        board.stage(self.shelves.panel, panel)
        board.step(
            f"Now take m = {m:,}, and divide each distance after the map by the distance before, for all {self.pairs}. "
            f"PCA never stretches, so no ratio passes 1. But it promises no least ratio: here {np.nanmin(ratios):.2f}.",
            layers,
            self.both,
            line=4,
        )
        (low, high), ratios = ratio_band(m), self.at_random.ratios
        panel, layers = ratio_chart(self.at_random, (low, high))
        board.stage(self.shelves.panel, panel)
        board.step(
            f"The random map errs both ways, by a law that ignores the data: any one pair's ratio is distributed as "
            f"√(χ²ₘ/m), and lands in the band from {low:.2f} to {high:.2f} with probability 95%. Under this one map, "
            f"{np.mean((ratios >= low) & (ratios <= high)):.1%} of the pairs do.",
            layers,
            self.both,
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
            f"No linear map to fewer dimensions keeps all distances. This one cannot see "
            f"{self.study.dimension - m:,} of the directions. Move the query along them, and it becomes a different "
            f"point with the very same {counted(m, 'number')}. A promise can only cover points fixed beforehand.",
            self.side_by_side(panel, np.array([start, start + unseen]), ["query", "made to fool this map"], footer),
            self.both,
        )

    def shrink(self) -> None:
        study, board = self.study, self.board
        sizes = [m for m in DIMENSIONS if m <= study.dimension]
        sizes = sizes[:: -1 if len(sizes) <= 7 else -2]
        x_axis = axis("dimensions m", type="log", tickvals=sizes)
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
            board.step(
                ("Which neighbors survive as m falls? " if done == 1 else "")
                + f"At m = {m:,} a scan takes {'as much work' if speed == 1 else f'1/{number(speed)} of the work'}. "
                f"Over {len(study.queries)} queries, PCA finds {found[-1][0]:.0f}% of the true neighbors, and the "
                f"random map {found[-1][1]:.0f}%. The rest are impostors, which only look near.",
                self.curves,
                [self.shelves.reduced(each) for each in maps],
                line=5,
            )
        board.results["neighbors found, %"] = dict(
            zip(("m", PCA, RANDOM), (sizes, *zip(*found, strict=True)), strict=True)
        )

    def lemma(self, eps: float) -> None:
        study, needed = self.study, jl_dimension(self.study.count, eps)
        counts = np.unique(np.geomspace(2, 1e9, 60).round())
        curve = np.column_stack([counts, [jl_dimension(int(count), eps) for count in counts]])
        x_axis, top = axis("points n", type="log", dtick=2, exponentformat="power"), 1.1 * curve[-1, 1]
        panel = chart(f"What the lemma asks, for ε = {eps:g}", x_axis, axis("dimensions"), (0, 9), (0, top), RIGHT)
        verdict = (
            f"no fewer than the {study.dimension:,} we have"
            if needed >= study.dimension
            else f"{'and' if needed <= self.m else 'but'} we use {self.m:,} of {study.dimension:,}"
        )
        self.board.chapter("Johnson-Lindenstrauss")
        self.board.stage(self.shelves.panel, panel)
        self.board.step(
            f"The Johnson-Lindenstrauss lemma covers all pairs of n given points at once. To keep their squared "
            f"distances within 1 ± {eps:g}, it asks for m = {needed:,} here, {verdict}. That grows only as ln n "
            f"({jl_dimension(10**8, eps):,} for 10⁸ points), and not at all with the dimension.",
            panel.path(curve, BOUND, 3, "dash").named("m in the lemma"),
            panel.path([(1, self.m), (1e9, self.m)] if self.m < top else [], INK, 2).named("our m"),
            panel.dots([study.count, needed], CHANGE, 15).named("these points"),
            self.both,
        )

    def check(self, eps: float) -> None:
        run, study, ratios = self.run, self.study, self.at_random.ratios
        if self.m >= jl_dimension(study.count, eps):
            low, high = math.sqrt(1 - eps), math.sqrt(1 + eps)
            claim, told = "The lemma holds for this map", f"The lemma wants each ratio within √(1 ± {eps:g})."
        else:
            low, high = ratio_band(self.m, 1 - CHANCE_OF_A_MISS / len(ratios))
            claim = "The lemma is silent at this m, but χ² bounds all pairs"
            told = f"At m = {self.m:,} the lemma says nothing. So widen the band until at least 999 maps in 1,000 "
            told += "keep every pair in it."
        worst = int(np.nanargmax(np.maximum((1 - ratios) / (1 - low), (ratios - 1) / (high - 1))))
        ends, inside = study.pair(worst), bool(low <= ratios[worst] <= high)
        # The scan and the worst ratio, again, by code that the library does not share.
        distances = cdist(run.points[[self.query]], np.delete(run.points, self.query, axis=0))[0]
        scanned = np.allclose(np.sort(distances)[: study.k], study.distances_to(study.neighbors)[0], 1e-9, 0)
        offset = run.points[ends[0]] - run.points[ends[1]]
        before, after = math.hypot(*offset), math.hypot(*self.at_random.projection.matrix @ offset)
        faults = [
            fault
            for fault, holds in (
                ("PCA stretches", np.nanmax(self.by_pca.ratios) <= 1 + 1e-8),
                ("wrong neighbors", scanned),
                ("wrong ratio", math.isclose(after / before, ratios[worst], rel_tol=1e-5, abs_tol=1e-9)),
            )
            if not holds
        ]
        (panel, layers), pair = ratio_chart(self.at_random, (low, high)), card_table("The worst pair", LEFT)
        at = ratios[worst], panel.y_range[1] / 40
        guilty = [] if inside else [crosses(panel, at).named("outside the band")]
        self.board.stage(pair, panel)
        self.board.check(
            Check(
                f"{claim}. PCA stretches none.",
                f"ratios {number(low, 2)} to {high:.2f}",
                ", ".join([f"ratios {number(np.nanmin(ratios), 2)} to {np.nanmax(ratios):.2f}", *faults]),
                inside and not faults,
            ),
            f"{told} The worst of {self.pairs} has the ratio {number(ratios[worst])}, "
            + (
                "inside."
                if inside
                else "outside: the map stretches by √m."
                if study.unscaled
                else "outside: a miss. Try another seed."
            ),
            layers,
            self.side_by_side(
                pair,
                run.points[ends],
                [run.names[row] for row in ends],
                f"distance {number(before)} before, {number(after)} after",
            ),
            rings(panel, at, CHANGE if inside else FAULT).named("the worst pair"),
            guilty=guilty,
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
    story.check(eps)
    sampled = min(study.count, MOST_MEASURED)
    story.board.stage(story.shelves.panel, story.survival)
    return story.board.finish(
        "PCA fits the data, and does well when a few directions hold most of it, but it may crush any one pair. A "
        "random map fits nothing, yet keeps all pairs of n points once m is of the order ln n / ε². That is hundreds "
        "of dimensions: too many for Voronoi cells.",
        story.curves,
        story.both,
        code=f"""
sample = points[np.arange({sampled}) * len(points) // {sampled}]
for projection in lso_viz.pca(points, {story.m}), lso_viz.random_projection(points, {story.m}, seed={seed}):
    images = projection(points)
    distances, rows = lso_viz.nearest_neighbors(images, images[[{story.query}]], k={study.k + 1})
    print("the query and its neighbors:", rows[0])
    ratios = lso_viz.distortion(sample, projection)
    print("ratios from", np.nanmin(ratios), "to", np.nanmax(ratios))
""",
    )


LESSON = Lesson(
    name="dimension-reduction",
    number=11,
    title="Dimension reduction",
    summary="Shorten handwritten digits by PCA and at random, and see which distances and neighbors survive.",
    statement=r"For any $n$ points, $0 < \varepsilon < 1$ and $m \ge 4 \ln n / (\varepsilon^2/2 - \varepsilon^3/3)$, "
    r"some linear map to $m$ dimensions keeps all their squared distances within $1 \pm \varepsilon$. A random map "
    r"does so with probability at least $1/n$.",
    paper="Johnson and Lindenstrauss, Extensions of Lipschitz Mappings into a Hilbert Space, 1984.",
    build=build,
    presets=[
        Preset("digits", "1,797 handwritten digits", digits, {"query": 45}),
        Preset("hoops", "The lemma: 4,096 dimensions", hoops, {"query": 62, "m": 256}),
        Preset("twins", "Bad case for PCA: twins", single_pixels, {"k": 3}),
    ],
    settings=[
        Pick("query", "Query", "The point whose neighbors are wanted."),
        Number("k", "Neighbors k", "How many neighbors to find.", 5, low=1, high=7),
        Choice(
            "m", "Dimensions m", "How many numbers a point keeps; at most as many as it has.", 16, options=DIMENSIONS
        ),
        Number("eps", "Error ε", "The lemma's allowance on squared distances.", 0.5, low=0.1, high=0.9, step=0.05),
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
