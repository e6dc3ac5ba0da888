"""Notation that has to agree across lessons."""

# The distance from p to q, with spaces that a line cannot break at.
PQ = "‖p\u00a0−\u00a0q‖"

ORDERINGS_PAPER = "Chan, Har-Peled and Jones, On Locality-Sensitive Orderings and Their Applications, 2020."


def shift_name(shift: int, count: int) -> str:
    return f"shift {shift}/{count}" if shift else "shift 0"
