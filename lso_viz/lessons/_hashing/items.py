"""A lesson's data as items to hash: points by distance, points by angle, or lines by their words."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

from lso_viz.core.hashing import Cosine, Euclidean, Jaccard
from lso_viz.core.hashing.spaces import Space
from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.plane import shorten
from lso_viz.story.lesson import Run
from lso_viz.story.settings import Choice
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.words import number

MOST_ITEMS = 2000

METRIC = Choice(
    "metric",
    "Compare points by",
    "Euclidean distance is hashed by slabs, and the angle at the origin by hyperplanes.",
    "euclidean",
    options={"euclidean": "distance", "cosine": "angle"},
)


def words_of(line: str) -> set[str]:
    return set(re.findall(r"\w+", line.lower()))


def chance(p: float) -> str:
    """A probability, with enough digits that it is not rounded to 1."""
    return f"{p:.6f}".rstrip("0").rstrip(".") if p > 0.999 else number(p)


class Items:
    """A lesson's data, as the hash functions see it: `data` is an array of points or a list of sets."""

    def __init__(self, run: Run, metric: str) -> None:
        self.run = run
        self.data: Any
        if isinstance(run.table, TextTable):
            self.data = [words_of(line) for line in run.table.lines]
        else:
            self.data = run.points
        self.metric = "jaccard" if isinstance(run.table, TextTable) else metric
        self.is_planar = self.metric != "jaccard" and self.data.shape[1] == 2
        self.unit = run.table.unit if isinstance(run.table, PointTable) and metric == "euclidean" else ""
        self.noun = "line" if self.metric == "jaccard" else "point"
        if self.metric == "cosine" and not self.data.any(axis=1).all():
            name = shorten(run.names[self.data.any(axis=1).argmin()], 40)
            raise InputError(
                f"{name} is at the origin, so it has no direction. Move it, or compare points by distance."
            )

    def storyboard(self, *pseudocode: str) -> Storyboard:
        board = Storyboard(self.run, *pseudocode)
        if self.metric == "jaccard":
            board.unused.add(METRIC.name)
        return board

    def __len__(self) -> int:
        return len(self.data)

    def space(self, seed: int) -> Space[Any]:
        if self.metric == "jaccard":
            return Jaccard(self.data, seed)
        # In the plane the slabs' width comes from the root cell, so that they stay put while a point is dragged.
        width = 2 * self.run.root.side / np.sqrt(len(self)) if self.is_planar else None
        return Cosine(self.data) if self.metric == "cosine" else Euclidean(self.data, width)

    @property
    def trie_depth(self) -> int:
        """Enough bits to part most items. Outside the plane, far pairs may agree on well over half of theirs."""
        bits = (len(self) - 1).bit_length()
        return bits + 1 if self.is_planar or self.metric == "jaccard" else min(3 * bits, 27)

    def brute_force(self, rows: Ints) -> Floats:
        """All distances among some rows, in the order of `np.triu_indices`, by code that the search does not share."""
        if self.metric == "jaccard":
            columns: dict[str, int] = {}
            sets = [self.data[row] or {""} for row in rows]
            cells = [(at, columns.setdefault(word, len(columns))) for at, words in enumerate(sets) for word in words]
            members = csr_array((np.ones(len(cells), np.int32), tuple(np.transpose(cells))))
            shared, sizes = (members @ members.T).toarray(), np.diff(members.indptr)
            unions = sizes[:, None] + sizes - shared
            return np.asarray(1 - squareform(shared, checks=False) / squareform(unions, checks=False))
        points = self.data[rows]
        if self.metric == "cosine":
            points = points / np.abs(points).max(axis=1)[:, None]
            return np.asarray(pdist(points / np.linalg.norm(points, axis=1)[:, None], "sqeuclidean") / 2)
        # A power of two rescales exactly, and keeps tiny squares from vanishing.
        scale = 2.0 ** min(int(np.frexp(np.abs(points).max())[1]), 0)
        return np.asarray(pdist(points / scale) * scale)

    def named(self, pairs: Ints) -> dict[str, Sequence[Any]]:
        """Pairs as two columns to download."""
        first, second = np.array(self.run.names, dtype=object).take(pairs.T).tolist()
        return {"first": first, "second": second}

    def told(self, distance: float) -> str:
        return self.run.length(distance) if self.metric == "euclidean" else number(distance)

    @property
    def code(self) -> str:
        """Python that defines `sets`, if the items are sets."""
        sets = 'import re\nsets = [set(re.findall(r"\\w+", line.lower())) for line in lines]\n'
        return sets * (self.metric == "jaccard")
