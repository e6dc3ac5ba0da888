"""A lesson's data as items to hash: points by distance, points by angle, or lines by their words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lso_viz.core.hashing import Cosine, Euclidean, Jaccard
from lso_viz.core.hashing.spaces import Space, Vectors
from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.core.sets import words_of
from lso_viz.data.tables import TextTable
from lso_viz.figures.plane import shorten
from lso_viz.lessons._all_pairs import euclidean_distances
from lso_viz.lessons._hashing.brute_force import cosine_distances, jaccard_distances
from lso_viz.story.lesson import Run
from lso_viz.story.settings import Choice
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.words import listed, number

MOST_ITEMS = 2000

METRIC = Choice(
    "metric",
    "Compare points by",
    "Euclidean distance is hashed by slabs, and the angle at the origin by hyperplanes.",
    "euclidean",
    options={"euclidean": "distance", "cosine": "angle"},
)


def chance(p: float) -> str:
    """A probability, with enough digits that it is not rounded to 1."""
    return f"{min(p, 0.999999):.6g}" if 0.999 < p < 1 else number(p)


def all_differ(functions: Sequence[Any]) -> bool:
    """Whether no two draws of hash functions are the same, as independent ones never are."""
    return len({b"".join(array.tobytes() for array in vars(hashes).values()) for hashes in functions}) == len(functions)


class Items:
    """A lesson's data, as the hash functions see it: `data` is an array of points or a list of sets."""

    def __init__(self, run: Run, metric: str) -> None:
        self.run = run
        self.lines = run.table.lines if isinstance(run.table, TextTable) else []
        self.data: Any = [words_of(line) for line in self.lines] if self.lines else run.points
        self.metric, self.noun = ("jaccard", "line") if self.lines else (metric, "point")
        self.is_planar = not self.lines and run.points.shape[1] == 2
        self.unit = run.unit if metric == "euclidean" else ""
        if self.metric == "cosine" and not run.points.any(axis=1).all():
            name = shorten(run.names[run.points.any(axis=1).argmin()], 40)
            raise InputError(
                f"{name} is at the origin, so it has no direction. Move it, or compare points by distance."
            )

    def __len__(self) -> int:
        return len(self.data)

    def storyboard(self) -> Storyboard:
        board = Storyboard(self.run)
        if self.lines:
            board.unused.add(METRIC.name)
        return board

    def space(self, seed: int, width: float | None = None, center: Floats | None = None) -> Space:
        if self.lines:
            return Jaccard(self.data, seed)
        return Cosine(self.data) if self.metric == "cosine" else Euclidean(self.data, width, center=center)

    def among(self, space: Space, rows: Ints, seed: int) -> Space:
        """A few of the items, for many quick trials. Their symbols agree as often as they do in `space`."""
        if not isinstance(space, Vectors):
            return Jaccard([self.data[row] for row in rows], seed)
        points = space.placed(rows)
        if points.shape[1] > len(points):  # the same lengths and angles, in fewer coordinates
            points = points @ np.linalg.qr(points.T)[0]
        return Cosine(points) if self.metric == "cosine" else Euclidean(points, 1, center=np.zeros(points.shape[1]))

    def brute_force(self, rows: Ints) -> Floats:
        if self.lines:
            return jaccard_distances([self.data[row] for row in rows])
        return (cosine_distances if self.metric == "cosine" else euclidean_distances)(self.data[rows])

    def name(self, rows: Ints | Sequence[int]) -> str:
        return listed(self.run.names, rows)

    def told(self, distance: float) -> str:
        return self.run.length(distance) if self.metric == "euclidean" else number(distance)

    def columns(self, pairs: Ints) -> dict[str, Sequence[Any]]:
        """Pairs to download: by name, by row, and in full if they are lines."""
        table: dict[str, Sequence[Any]] = {}
        for side, rows in zip(("first", "second"), pairs.T, strict=True):
            table[side] = np.array(self.run.names, dtype=object)[rows].tolist()
            table[f"{side} row"] = rows.tolist()
            if self.lines:
                table[f"{side} line"] = np.array(self.lines, dtype=object)[rows].tolist()
        return table

    def code(self, space: Space, seed: int) -> str:
        """Python that imports `hashing` and defines this `space`."""
        call = f"Jaccard(lines, seed={seed})" if self.lines else "Cosine(points)"
        if isinstance(space, Euclidean):
            center = f", center={space.center.tolist()}" if self.is_planar else ""
            if not self.is_planar and np.array_equal(space.center, self.data[0]):
                center = ", center=points[0]"
            call = f"Euclidean(points, width={space.width!r}{center})"
        return f"from lso_viz.core import hashing\n\nspace = hashing.{call}"
