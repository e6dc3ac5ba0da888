"""What the lessons on hashing share: their examples, and the three kinds of item they take."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from lso_viz.core.hashing import Cosine, Euclidean, Hyperplanes, Jaccard, Slabs
from lso_viz.core.hashing.spaces import Space
from lso_viz.core.inputs import Floats, InputError, Ints
from lso_viz.data.shipped import DATASETS, digits
from lso_viz.data.tables import PointTable, TextTable
from lso_viz.figures.cuts import Cuts
from lso_viz.figures.images import image_frames, images
from lso_viz.figures.palette import INK, STRUCTURE, wash
from lso_viz.figures.panel import TITLE_HEIGHT, Layer, Panel
from lso_viz.figures.plane import data_points, plane, shorten, view_around
from lso_viz.figures.sheet import HEADING, letters_in, row_heights, sheet, spots
from lso_viz.story.lesson import Run
from lso_viz.story.settings import Choice
from lso_viz.story.words import counted, number

MOST_ITEMS = 2000
MOST_DRAWN_PAIRS = 400
MOST_LISTED = 14
LIST_WIDTH = 450

METRIC = Choice(
    "metric",
    "Compare points by",
    "Euclidean distance is hashed by slabs, cosine distance by hyperplanes. Lines of text always use Jaccard distance "
    "between their sets of words, and MinHash.",
    "euclidean",
    options={"euclidean": "distance", "cosine": "angle"},
)


@cache
def notices() -> TextTable:
    return TextTable((DATASETS / "notices.txt").read_text(encoding="utf-8").splitlines())


@cache
def some_digits() -> PointTable:
    return digits().take(np.arange(300))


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
        self.noun = "line" if self.metric == "jaccard" else "point"
        if self.metric == "cosine" and not self.data.any(axis=1).all():
            name = shorten(run.names[self.data.any(axis=1).argmin()], 40)
            raise InputError(
                f"{name} is at the origin, so it has no direction. Move it, or compare points by distance."
            )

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
            members = csr_array((np.ones(len(cells)), tuple(np.transpose(cells))))
            shared = (members @ members.T).toarray()
            union = shared.diagonal()[:, None] + shared.diagonal() - shared
            return np.asarray((1 - shared / union)[np.triu_indices(len(rows), 1)])
        points = self.data[rows]
        if self.metric == "cosine":
            points = points / np.abs(points).max(axis=1)[:, None]
            return np.asarray(pdist(points / np.linalg.norm(points, axis=1)[:, None], "sqeuclidean") / 2)
        # A power of two rescales exactly, and keeps tiny squares from vanishing.
        scale = 2.0 ** min(int(np.frexp(np.abs(points).max())[1]), 0)
        return np.asarray(pdist(points / scale) * scale)

    def told(self, distance: float) -> str:
        return self.run.length(distance) if self.metric == "euclidean" else number(distance)

    def view(self, height: int) -> "View":
        if self.is_planar:
            return PlaneView(self, height)
        is_digits = (
            self.metric != "jaccard" and self.data.shape[1] == 64 and 0 <= self.data.min() <= self.data.max() <= 16
        )
        return (ImageView if is_digits else ListView)(self, height)

    @property
    def code(self) -> str:
        """Python that defines `sets`, if the items are sets."""
        sets = 'import re\nsets = [set(re.findall(r"\\w+", line.lower())) for line in lines]\n'
        return sets * (self.metric == "jaccard")


class View(ABC):
    """The items' panel. The plane shows all points all the time; a list shows a few items, or a few pairs."""

    panel: Panel
    always: Sequence[Layer] = ()

    @abstractmethod
    def items(self, rows: Ints) -> list[Layer]: ...

    @abstractmethod
    def pairs(self, pairs: Ints, color: str, legend: str, dash: str = "solid") -> list[Layer]: ...

    def cuts(self, hashes: Any, origin: Floats, width: float) -> Cuts | None:
        return None


def pair_ids(pairs: Ints) -> Ints:
    return np.asarray(pairs.min(axis=1) * MOST_ITEMS + pairs.max(axis=1))


class PlaneView(View):
    def __init__(self, items: Items, height: int) -> None:
        root, self._points = items.run.root, items.data
        by_angle = items.metric == "cosine"
        self.panel = plane(view_around([root.low, root.high, np.zeros(2)]) if by_angle else root, height=height)
        origin = [self.panel.dots((0, 0), STRUCTURE, 12, "cross-thin", STRUCTURE, 2).named("origin")] * by_angle
        self.always = [*origin, *data_points(self.panel, self._points, items.run.names)]

    def items(self, rows: Ints) -> list[Layer]:
        return []

    def pairs(self, pairs: Ints, color: str, legend: str, dash: str = "solid") -> list[Layer]:
        shown = pairs[:: len(pairs) // MOST_DRAWN_PAIRS + 1]
        legend += f" ({len(shown)} of {len(pairs):,} drawn)" * (len(shown) < len(pairs))
        first, second = self._points[shown.T]
        lines = self.panel.segments(first, second, color, 4 if len(pairs) < 30 else 1.2, dash)
        # A pair too close to show its line gets a ring.
        hidden = np.hypot(*(self.panel.pixels(first) - self.panel.pixels(second)).T) < 14
        halos = self.panel.dots(first[hidden & (len(pairs) <= 12)], color, 22, "circle-open", edge_width=2.5)
        return [lines.linked("pair", pair_ids(shown)).named(legend).raised(3), halos]

    def cuts(self, hashes: Hyperplanes | Slabs, origin: Floats, width: float) -> Cuts:
        if isinstance(hashes, Slabs):
            return Cuts(self.panel, origin, hashes.directions.T / width, hashes.offsets, slabs=True)
        return Cuts(self.panel, np.zeros(2), hashes.normals.T, np.zeros(hashes.normals.shape[1]), slabs=False)


class ListView(View):
    """Lines of text, or points by their first coordinates."""

    capacity = 6  # pairs

    def __init__(self, items: Items, height: int) -> None:
        self._items, self._room = items, height - TITLE_HEIGHT
        title = (
            "The lines" if items.metric == "jaccard" else f"Points with {counted(items.data.shape[1], 'coordinate')}"
        )
        self.panel = sheet(title, LIST_WIDTH, height)

    def _entries(self, rows: Ints, at: Floats) -> list[Layer]:
        run = self._items.run
        if isinstance(run.table, TextTable):
            contents = [run.table.lines[row][:100] for row in rows]
        else:
            contents = [", ".join(map(number, run.points[row, :24])) for row in rows]
        names = [shorten(run.names[row], 10) for row in rows]
        indent = 14 + 9 * max(map(len, names))
        contents = [shorten(text, letters_in(LIST_WIDTH - 20 - indent, 15)) for text in contents]
        return [
            self.panel.boxes(at - (2, 11), at + np.array([LIST_WIDTH - 30, 11])).linked("point", rows).unseen(),
            self.panel.text(at, names, INK, 16, "middle right", bold=True),
            self.panel.text(at + np.array([indent, 0]), contents, INK, 15, "middle right"),
        ]

    def items(self, rows: Ints) -> list[Layer]:
        shown = rows[:MOST_LISTED]
        entries = self._entries(shown, spots(16, row_heights(self.panel, len(shown))[0]))
        note = "Jaccard distance = 1 − words in both / words in either" * (self._items.metric == "jaccard")
        if len(shown) < len(self._items):
            note = f"{len(shown)} of {len(self._items):,} shown. {note.replace('Jaccard distance', 'Distance')}"
        return [*entries, self.panel.text((16, HEADING / 2), [note], STRUCTURE, 15, "middle right")]

    def _cards(self, count: int) -> tuple[Floats, Floats, Floats]:
        """Each pair's two corners, and where the items go."""
        pitch = (self._room - 4) / self.capacity
        tops = 4 + pitch * np.arange(count)
        inside = spots(16, tops[:, None] + (pitch - 6) / 2 + np.array([-11, 11]))
        return spots(8, tops), spots(LIST_WIDTH - 8, tops + pitch - 6), inside

    def pairs(self, pairs: Ints, color: str, legend: str, dash: str = "solid") -> list[Layer]:
        shown = pairs[: self.capacity]
        if not len(shown):
            return [self.panel.text((LIST_WIDTH / 2, self._room / 2), ["no pairs"], STRUCTURE, 18)]
        legend += f" ({len(shown)} of {len(pairs):,} shown)" * (len(shown) < len(pairs))
        lows, highs, inside = self._cards(len(shown))
        cards = self.panel.boxes(lows, highs, wash(color, 0.08), color, 2, dash)
        return [cards.linked("pair", pair_ids(shown)).named(legend), *self._entries(shown.ravel(), inside)]


class ImageView(ListView):
    """Points with 64 coordinates from 0 to 16, as 8 x 8 images."""

    capacity = 12
    _SIDE = 52

    def _entries(self, rows: Ints, at: Floats) -> list[Layer]:
        names = [shorten(self._items.run.names[row], 9) for row in rows]
        return [
            image_frames(self.panel, at, self._SIDE).linked("point", rows),
            *images(self.panel, self._items.data[rows], at, self._SIDE),
            self.panel.text(at + np.array([0, self._SIDE / 2 + 11]), names, INK, 13),
        ]

    def items(self, rows: Ints) -> list[Layer]:
        down, across = np.divmod(np.arange(len(rows[:20])), 5)
        return self._entries(rows[:20], spots(LIST_WIDTH * (across + 0.5) / 5, 36 + down * self._room / 4.05))

    def _cards(self, count: int) -> tuple[Floats, Floats, Floats]:
        down, across = np.divmod(np.arange(count), 3)
        lows = spots(3 + across * LIST_WIDTH / 3, 2 + down * (self._room - 2) / 4)
        inside = spots(lows[:, :1] + np.array([37, 107]), lows[:, 1:] + self._SIDE / 2 + 6)
        return lows, lows + np.array([LIST_WIDTH / 3 - 6, 82]), inside
