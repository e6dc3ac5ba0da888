"""Locality-sensitive hashing, and the k closest pairs by climbing tries of hash codes."""

from lso_viz.core.hashing.climb import Climb
from lso_viz.core.hashing.closest_pairs import ClosestPairs, k_closest_pairs
from lso_viz.core.hashing.families import CauchySlabs, Hyperplanes, MinHashes, Slabs
from lso_viz.core.hashing.sets import Jaccard
from lso_viz.core.hashing.vectors import Cosine, Euclidean

__all__ = [
    "CauchySlabs",
    "Climb",
    "ClosestPairs",
    "Cosine",
    "Euclidean",
    "Hyperplanes",
    "Jaccard",
    "MinHashes",
    "Slabs",
    "k_closest_pairs",
]
