"""Locality-sensitive hashing, and the k closest pairs by climbing tries of hash codes."""

from lso_viz.core.hashing.closest_pairs import ClosestPairs, k_closest_pairs

__all__ = ["ClosestPairs", "k_closest_pairs"]
