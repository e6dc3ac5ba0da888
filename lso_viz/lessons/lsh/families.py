"""The three families in the lesson's words, and how often their whole symbols agree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.hashing import Euclidean, Jaccard, families
from lso_viz.core.hashing.spaces import Space
from lso_viz.core.inputs import Floats, Ints

TRIALS = 400


def amplified(p: ArrayLike, length: int, tables: int) -> Floats:
    """The chance that all of `length` symbols agree, in at least one of the tables."""
    with np.errstate(divide="ignore"):
        return np.asarray(-np.expm1(tables * np.log1p(-(np.asarray(p) ** length))))


def trials(space: Space, length: int, tables: int, rng: np.random.Generator) -> Ints:
    """`(items, TRIALS, tables, length)` symbols, from fresh functions in every trial."""
    return space.symbols(space.draw(TRIALS * tables * length, rng)).reshape(-1, TRIALS, tables, length)


@dataclass(frozen=True)
class Family:
    name: str
    distance_name: str
    nearness: str
    symbol: str  # LaTeX: one hash function
    chance: str  # LaTeX: its collision chance
    reason: str  # for that chance, as a sentence
    collision: Callable[[ArrayLike], Floats]
    plotted: Callable[[Floats], Floats] = np.asarray  # distances, as `distance_name` measures them

    def curve(self, farthest: float, length: int, tables: int) -> Floats:
        """`(k, 2)`: the chance of becoming a candidate, by plotted distance."""
        along = farthest * np.linspace(0, 1, 120) ** 2  # an angle grows fastest near distance 0
        return np.column_stack([self.plotted(along), amplified(self.collision(along), length, tables)])


def family_of(space: Space) -> Family:
    if isinstance(space, Jaccard):
        return Family(
            "MinHash",
            "Jaccard distance",
            "are near in their words",
            r"h(A) = \text{the word of } A \text{ that comes first in the order}",
            r"P = |A \cap B| \,/\, |A \cup B|",
            "Two lines agree if the first of all their words is in both.",
            families.minhash_collision,
        )
    if isinstance(space, Euclidean):
        return Family(
            "slabs",
            "Euclidean distance",
            "are near",
            r"h(x) = \lfloor (x \cdot y) / w + \beta \rfloor",
            r"P(D) = \text{the mean of } \max(0, 1 - {|(p - q) \cdot y|} / w)",
            "The wider a gap, the likelier a slab's edge falls into it.",
            partial(families.slab_collision, width=space.width),
        )
    return Family(
        "hyperplanes",
        "angle θ, in degrees",
        "are near in direction",
        r"h(x) = 1 \text{ if } x \cdot y > 0, \text{ and otherwise } 0",
        r"P = 1 - \theta / 180^\circ",
        "A hyperplane parts a pair only inside their angle θ.",
        families.hyperplane_collision,
        lambda distances: np.degrees(np.arccos(np.clip(1 - distances, -1, 1))),
    )


def spelled(space: Space, hashes: Any, codes: Ints) -> list[list[str]]:
    """Symbols as a reader sees them. A MinHash symbol is a rank, and stands for the word that has it."""
    if not isinstance(space, Jaccard):
        return [[str(symbol).replace("-", "−") for symbol in code] for code in codes.tolist()]
    ranks = np.multiply.outer(space.keys, hashes.multipliers)
    return [[str(space.elements[word]) for word in (ranks == code).argmax(axis=0)] for code in codes]


def tell_function(space: Space, hashes: Any, column: int) -> str:
    """What one function does."""
    if isinstance(space, Jaccard):
        first = (space.keys * hashes.multipliers[column]).argsort()[:3]
        order = ", ".join(str(space.elements[word])[:10] for word in first)
        if column:
            return f"Another random order: {order}, …"
        return f"Shuffle all words: {order}, … A line's symbol h is its word that comes first."
    if isinstance(space, Euclidean):
        if column:
            return f"Slabs of another random direction, thickness and place fill column {column + 1}."
        return (
            "Project onto a random vector y, cut into pieces of width w, and slide them by a random β. The symbol h "
            "is the number of a point's slab."
        )
    if column:
        return f"Another random hyperplane fills column {column + 1}."
    return "Cut space by a hyperplane through the origin, across a random vector y. The symbol h is a point's side."
