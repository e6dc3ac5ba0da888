"""The distances of all pairs, by code that the searches do not share. Pairs come in the order of `np.triu_indices`."""

from collections import defaultdict

import numpy as np

from lso_viz.core.distances import SHORT, distances
from lso_viz.core.inputs import Floats, Ints

_BLOCK = 32


def euclidean_distances(points: Floats) -> Floats:
    may_underflow = ((points != 0) & (np.spacing(np.abs(points)) < SHORT)).any()
    centered = points - np.median(points, axis=0)
    squares = np.einsum("ij,ij->i", centered, centered)
    found: list[Floats] = []
    for start in range(0, len(points), _BLOCK):
        rows = slice(start, start + _BLOCK)
        sums = squares[rows, None] + squares[start:]
        table = sums - 2 * centered[rows] @ centered[start:].T
        # One product gives |x|² + |y|² - 2 x·y in any dimension. Where most digits cancel, subtract first instead.
        unsure = np.flatnonzero((table <= 1e-3 * sums).any(axis=0))
        table = np.sqrt(table.clip(0))
        table[:, unsure] = distances(points[rows], points[start + unsure])
        if may_underflow:  # `hypot` is slow, but squares nothing.
            for point, row in zip(points[rows], table, strict=True):
                row[row < SHORT] = np.hypot.reduce(points[start:][row < SHORT] - point, axis=1, initial=0)
        found += [row[at + 1 :] for at, row in enumerate(table)]
    return np.concatenate(found)


def cosine_distances(points: Floats) -> Floats:
    points = points / np.abs(points).max(axis=1)[:, None]
    return euclidean_distances(points / np.linalg.norm(points, axis=1)[:, None]) ** 2 / 2


def jaccard_distances(sets: list[set[str]]) -> Floats:
    sets = [words or {""} for words in sets]
    lists = defaultdict(list)
    for row, words in enumerate(sets):
        for word in words:
            lists[word].append(row)
    holders, sizes = {word: np.array(rows) for word, rows in lists.items()}, np.array([len(words) for words in sets])
    found = []
    for row, words in enumerate(sets):
        shared = np.bincount(np.concatenate([holders[word] for word in words]), minlength=len(sets))[row + 1 :]
        found.append(1 - shared / (sizes[row] + sizes[row + 1 :] - shared))
    return np.concatenate(found)


def places_of(pairs: Ints, count: int) -> Ints:
    """Where pairs of rows i < j stand among all pairs."""
    i, j = pairs.T
    return np.asarray(i * count - (i + 1) * (i + 2) // 2 + j)


def closest(all_distances: Floats, count: int, k: int) -> Ints:
    """The k closest pairs among `count` rows, closest first. Ties go by row."""
    near = np.flatnonzero(all_distances <= np.partition(all_distances, k - 1)[k - 1])
    places = near[all_distances[near].argsort(kind="stable")[:k]]
    rows = np.arange(count)
    starts = places_of(np.column_stack([rows, rows + 1]), count)
    first = starts.searchsorted(places, "right") - 1
    return np.column_stack([first, places - starts[first] + first + 1]).astype(np.int64)
