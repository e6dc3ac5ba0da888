"""A family of orderings in as many batches as a shelf has rows, and their names."""

import math
from collections.abc import Iterator

from lso_viz.core.orderings import OrderingFamily
from lso_viz.figures.shelf import ROWS
from lso_viz.lessons._orderings.words import shift_name


def batches(family: OrderingFamily) -> Iterator[range]:
    """The orderings' numbers in at most six equal batches, one per row of a shelf."""
    each = math.ceil(family.size / ROWS)
    return (range(first, min(first + each, family.size)) for first in range(0, family.size, each))


def ordering_title(family: OrderingFamily, k: int, batch: range | None = None) -> str:
    """An ordering's number and parts, or the batch that it stands for."""
    if batch is not None and len(batch) > 1:
        return f"Ordering {k:,}, one of {batch[0]:,} to {batch[-1]:,}"
    shift, _, path = family.ordering(k)
    return f"Ordering {k}: {shift_name(shift, family.shifted.count)}, path {path}"


def batch_name(family: OrderingFamily, batch: range) -> str:
    """What narration calls a batch. It points out the first under each new shift."""
    name = f"Ordering {batch[0]}" if len(batch) == 1 else f"Orderings {batch[0]:,} to {batch[-1]:,}"
    shift, tree, path = family.ordering(batch[0])
    return name + ", with the boundaries shifted" * (shift > 0 and tree == path == 0)
