"""Locality-sensitive hashing, and the k closest pairs by climbing tries of hash codes."""
