"""Notation that has to agree across lessons."""

# The distance from p to q, with spaces that a line cannot break at.
PQ = "‖p\u00a0−\u00a0q‖"

ORDERINGS_PAPER = "Chan, Har-Peled and Jones, On Locality-Sensitive Orderings and Their Applications, 2020."


def shift_name(shift: int, count: int) -> str:
    return f"shift {shift}/{count}" if shift else "shift 0"


def tree_levels(tree: int, stride: int) -> str:
    """The levels of the ordinary quadtree that an ε-quadtree has: "−1, 2, 5, …"."""
    return ", ".join(str(step * stride - tree) for step in range(3)).replace("-", "−") + ", …"
