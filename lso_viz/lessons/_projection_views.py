"""The dimension-reduction lesson's measurements, and its recurring pictures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtr

from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.core.neighbors import Projection, distortion, nearest_neighbors, pca, random_projection
from lso_viz.core.neighbors.projections import pair_at
from lso_viz.figures.cards import Cards, card_table
from lso_viz.figures.chart import axis, chart
from lso_viz.figures.images import image_frames
from lso_viz.figures.palette import BOUND, CHANGE, FIRST, INK, RESULT, STRUCTURE, wash
from lso_viz.figures.panel import Layer, Panel
from lso_viz.figures.plane import dot_size, plane, rings, role_mark, view_around
from lso_viz.lessons._neighbors_experiments import spread_rows
from lso_viz.story.lesson import Run

LEFT, RIGHT = 520, 464
MOST_MEASURED, MOST_QUERIES, MOST_MAPPED = 150, 50, 600
MOST_COORDINATES = 2_000_000
BINS = 50
PCA, RANDOM = "PCA", "Random map"


@dataclass(frozen=True, eq=False)
class Reduction:
    """What one map does to the lesson's points."""

    study: "Study"
    kind: str
    projection: Projection

    @property
    def m(self) -> int:
        return len(self.projection.matrix)

    @cached_property
    def images(self) -> Floats:
        return self.projection(self.study.points)

    @cached_property
    def neighbors(self) -> Ints:
        return self.study.neighbors_in(self.images)

    @cached_property
    def kept(self) -> np.ndarray:
        """Which of `neighbors` are true ones. One that ties with the k-th true neighbor is."""
        study = self.study
        return np.asarray(study.distances_to(self.neighbors) <= study.radii[:, None] * (1 + 1e-9))

    @cached_property
    def ratios(self) -> Floats:
        return distortion(self.study.points[self.study.measured], self.projection)


class Study:
    """Neighbors are measured for some queries, the reader's first; ratios, for all pairs of some distinct points."""

    def __init__(self, run: Run, query: int, k: int, seed: int, unscaled: bool) -> None:
        self.points, self.seed, self.unscaled = run.points, seed, unscaled
        self.count, self.dimension = run.points.shape
        if run.points.size > MOST_COORDINATES:
            raise InputError(f"This lesson takes at most {MOST_COORDINATES:,} coordinates, not {run.points.size:,}.")
        sample = spread_rows(self.count, MOST_MEASURED)
        self.measured = np.sort(list({self.points[row].tobytes(): row for row in sample[::-1]}.values()))
        if not np.ptp(self.points[self.measured], axis=0).any():
            raise InputError("The points coincide, or nearly all do, so there are no distances to keep.")
        self.k = min(k, self.count - 1)
        self.queries = np.array(list(dict.fromkeys([query, *spread_rows(self.count, MOST_QUERIES).tolist()])))
        self.neighbors = self.neighbors_in(self.points)
        self.radii = self.distances_to(self.neighbors)[:, -1]
        self.directions = pca(self.points, min(self.points.shape))
        self._reductions: dict[tuple[str, int], Reduction] = {}

    def neighbors_in(self, space: Floats) -> Ints:
        """Each query's k nearest points other than itself."""
        rows = nearest_neighbors(space, space[self.queries], self.k + 1)[1]
        others_first = np.argsort(rows == self.queries[:, None], axis=1, kind="stable")
        return np.take_along_axis(rows, others_first[:, : self.k], axis=1)

    def distances_to(self, neighbors: Ints) -> Floats:
        return np.asarray(np.linalg.norm(self.points[neighbors] - self.points[self.queries, None], axis=2))

    def reduce(self, kind: str, m: int) -> Reduction:
        if (kind, m) not in self._reductions:
            if kind == PCA:
                rows = self.directions.matrix[:m]
                projection = Projection(np.pad(rows, ((0, m - len(rows)), (0, 0))), self.directions.center)
            else:
                projection = random_projection(self.points, m, self.seed)
                if self.unscaled:
                    projection = Projection(projection.matrix * m**0.5, projection.center)
            self._reductions[kind, m] = Reduction(self, kind, projection)
        return self._reductions[kind, m]

    def pair(self, position: int) -> Ints:
        """The rows of the pair at a position in the ratios."""
        return np.asarray(self.measured[np.ravel(pair_at(np.array([position]), len(self.measured)))])


class Shelves:
    """Three rows of cards: the query's true neighbors, those after PCA, and those after the random map."""

    def __init__(self, study: Study, cards: Cards) -> None:
        self.study, self.cards = study, cards
        self.panel = card_table(f"The {study.k} nearest to the query" if study.k > 1 else "Nearest to the query", LEFT)
        self.pitch = min((LEFT - 20) / (study.k + 1), 100)
        self.side = self.pitch - 16
        self._drawn: dict[Reduction, list[Layer]] = {}

    def _row(self, shelf: int, title: str, rows: Ints) -> tuple[Floats, list[Layer]]:
        top, across = 455 - 152 * shelf, 10 + self.pitch * (np.arange(len(rows)) + 0.5 + (shelf > 0))
        at = np.column_stack([across, np.full(len(rows), top - 34 - self.side / 2)])
        return at, [
            self.panel.text([14, top - 10], [title], INK, 18, "middle right", bold=True),
            self.cards.captions(self.panel, rows, at, self.side, self.pitch),
        ]

    def exact(self) -> list[Layer]:
        study = self.study
        rows = np.append(study.queries[0], study.neighbors[0])
        at, words = self._row(0, f"Query, and its true neighbors in all {study.dimension:,} dimensions", rows)
        return [
            *words,
            *self.cards.of_rows(self.panel, rows, at, self.side),
            self._outline(at[:1], FIRST).named("query"),
            self._outline(at[1:], RESULT).named("true neighbor"),
        ]

    def reduced(self, reduction: Reduction) -> list[Layer]:
        if reduction not in self._drawn:
            rows, kept = reduction.neighbors[0], reduction.kept[0]
            title = f"{reduction.kind} to m = {reduction.m:,}: {kept.sum()} of {len(kept)} survive"
            at, words = self._row(1 if reduction.kind == PCA else 2, title, rows)
            self._drawn[reduction] = [
                *words,
                self._outline(at, INK).linked("point", rows).unseen(),
                *self.cards.pictures(self.panel, self.study.points[rows], at, self.side),
                self._outline(at[kept], RESULT).named("true neighbor"),
                self._outline(at[~kept], CHANGE, "dot").named("impostor"),
            ]
        return self._drawn[reduction]

    def _outline(self, centers: Floats, color: str, dash: str = "solid") -> Layer:
        return image_frames(self.panel, centers, self.side, color, 3, dash).raised()


def flat_map(reduction: Reduction, cards: Cards) -> tuple[Panel, list[Layer]]:
    """The points where a map to two dimensions puts them, some as their cards."""
    study = reduction.study
    at = np.pad(reduction.images, ((0, 0), (0, 2 - reduction.m)))
    panel = plane(view_around(at), f"{reduction.kind} to m = {reduction.m}", editable=False, pad=0.06)
    query, neighbors = study.queries[0], study.neighbors[0]
    rows = np.union1d(spread_rows(study.count, MOST_MAPPED), reduction.neighbors[0])
    # Cards go wherever they cover no other card, nor the query and its neighbors.
    pixels, side, shown = panel.pixels(at[rows]), 30, []
    free = (np.abs(pixels[:, None] - panel.pixels(at[[query, *neighbors]])).max(axis=2) > side).all(axis=1)
    while free.any():
        shown.append(free.argmax())
        free &= np.abs(pixels - pixels[shown[-1]]).max(axis=1) > 1.5 * side
    return panel, [
        panel.dots(at[rows], wash(STRUCTURE, 0.7), dot_size(len(rows)) + 1, edge_width=0)
        .linked("point", rows)
        .raised(-8),
        *cards.of_rows(panel, rows[shown], at[rows[shown]], side),
        panel.dots(at[neighbors], RESULT, 7, edge_width=0).linked("point", neighbors).raised(8),
        rings(panel, at[neighbors], RESULT, 18).raised(6),
        role_mark(panel, at[query], "p").linked("point", query).raised(8).named("query"),
    ]


def ratio_chart(reduction: Reduction, band: tuple[float, float] | None = None) -> tuple[Panel, list[Layer]]:
    """A histogram of the ratios. With a `band`, also that, and the curve that theory gives for a random map."""
    ratios, m = reduction.ratios, reduction.m
    half = max(np.nanmax(np.abs(ratios - 1)), band[1] - 1 if band else 0, 0.2) * 1.12
    edges = np.linspace(max(1 - half, 0), 1 + half, BINS + 1)
    edges += 1 + 1e-9 - edges[np.abs(edges - 1).argmin()]  # No bar straddles 1.
    shares = 100 * np.histogram(np.clip(ratios, edges[0], edges[-1]), edges)[0] / len(ratios)
    expected = 100 * np.diff(chdtr(m, m * np.maximum(edges, 0) ** 2))
    top = 1.12 * max(shares.max(), expected.max() if band else 0)
    x_axis, y_axis = axis("distance after / distance before"), axis("% of the pairs")
    panel = chart(f"{reduction.kind} to m = {m:,}", x_axis, y_axis, (edges[0], edges[-1]), (0, top), RIGHT)
    used = shares > 0
    lows, highs = np.column_stack([edges[:-1].clip(0), 0 * shares])[used], np.column_stack([edges[1:], shares])[used]
    layers = [
        panel.boxes(lows, highs, wash(STRUCTURE, 0.55), STRUCTURE, 1).raised(),
        panel.path([(1, 0), (1, top)], INK, 1.5),
    ]
    if band:
        layers += [
            panel.boxes((band[0], 0), (band[1], top), wash(BOUND, 0.1), BOUND, 1).named("band"),
            panel.path(np.column_stack([(edges[:-1] + edges[1:]) / 2, expected]), BOUND, 2.5, "dash").named("theory"),
        ]
    return panel, layers
