"""The distances of all pairs, by code that the searches do not share. Pairs come in the order of `np.triu_indices`."""

from collections import defaultdict

import numpy as np

from lso_viz.core.inputs import Floats, Ints
from lso_viz.lessons._all_pairs import euclidean_distances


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
