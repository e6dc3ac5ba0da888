"""How much of a reader's own table a scene can hold, and a sample of one that is too large."""

from dataclasses import replace

import numpy as np

from lso_viz.core.inputs import InputError, Ints
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable, names_of

# Together these keep a table's JSON within what a link or a scene file may unpack to.
MOST_NUMBERS = 800_000
MOST_TEXT_BYTES = 2_000_000


def check_storable(table: Table) -> None:
    if (count := _numbers(table)) > MOST_NUMBERS:
        raise InputError(f"A lesson takes at most {MOST_NUMBERS:,} numbers, not {count:,}.")
    if (count := _text_bytes(table)) > MOST_TEXT_BYTES:
        raise InputError(f"A lesson takes at most {MOST_TEXT_BYTES:,} bytes of labels and text, not {count:,}.")


def fitting_sample(table: Table, most: int) -> Table | None:
    """A random sample of a table that has more than `most` rows or cannot be stored, or else None.

    Rows keep their order and their names, and a table always gives the same sample.
    """
    shuffled = np.random.default_rng(0).permutation(len(table))
    count = min(most, len(table))
    if isinstance(table, PointTable):
        count = min(count, MOST_NUMBERS // table.coords.shape[1])
    elif isinstance(table, DistanceTable):
        count = min(count, int(MOST_NUMBERS**0.5))
    if count == len(table) and _text_bytes(table) <= MOST_TEXT_BYTES:
        return None
    while count:
        sample = _taken(table, np.sort(shuffled[:count]))
        if _text_bytes(sample) <= MOST_TEXT_BYTES:
            return replace(sample, note=f"A random sample: {count:,} of {len(table):,} rows. {table.note}".strip())
        count //= 2
    return None


def _taken(table: Table, rows: Ints) -> Table:
    if isinstance(table, PointTable):
        return table.take(rows)
    names = names_of(table)
    labels = [names[row] for row in rows]
    if isinstance(table, DistanceTable):
        return replace(table, matrix=table.matrix[np.ix_(rows, rows)], labels=labels)
    return replace(table, lines=[table.lines[row] for row in rows], labels=labels)


def _numbers(table: Table) -> int:
    if isinstance(table, TextTable):
        return 0
    return int(np.size(table.coords if isinstance(table, PointTable) else table.matrix))


def _text_bytes(table: Table) -> int:
    lists = [value for value in vars(table).values() if isinstance(value, list)]
    return sum(len("".join(texts).encode(errors="replace")) for texts in lists)
