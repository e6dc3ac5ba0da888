"""The tables against a comparison of all codes, and the measured collision rates against their formula."""

import numpy as np

from lso_viz.core.hashing import Euclidean, Jaccard
from lso_viz.core.inputs import Floats
from lso_viz.figures.palette import BOUND, CHANGE, FAULT
from lso_viz.figures.plane import crosses, rings
from lso_viz.lessons._hashing.definitions import is_the_collision_chance
from lso_viz.lessons._hashing.items import all_differ
from lso_viz.lessons.lsh.families import TRIALS, amplified
from lso_viz.lessons.lsh.hashed import Hashed
from lso_viz.lessons.lsh.picture import Picture
from lso_viz.story.storyboard import Storyboard
from lso_viz.story.walkthrough import Check

FALSE_ALARM = 1e-4
MOST_RECOUNTED = 150  # rows


def plausible_rates(chances: Floats) -> tuple[Floats, Floats]:
    """Bounds that the measured rates of all these pairs keep to, except with probability `FALSE_ALARM`."""
    hits, p = np.arange(TRIALS + 1), np.clip(chances, 1e-9, 1 - 1e-9)[:, None]
    log_factorials = np.log(np.maximum(hits, 1)).cumsum()
    log_ways = log_factorials[-1] - log_factorials - log_factorials[::-1]
    at_most = np.exp(log_ways + hits * np.log(p) + (TRIALS - hits) * np.log1p(-p)).cumsum(axis=1)
    tail = FALSE_ALARM / len(chances) / 2
    return (at_most < tail).sum(axis=1) / TRIALS, (at_most < 1 - tail).sum(axis=1) / TRIALS


def lists_the_right_pairs(hashed: Hashed) -> bool:
    """Whether, among the first rows, each pair with equal codes in some table is a candidate exactly once."""
    count = min(len(hashed.items), MOST_RECOUNTED)
    collide, listed = np.zeros((count, count), bool), np.zeros((count, count), np.int64)
    for table, hashes in zip(hashed.tables, hashed.functions, strict=True):
        codes = hashed.space.symbols(hashes)[:count]
        collide |= (codes[:, None] == codes).all(axis=2)
        first, second = table.candidates[np.maximum(*table.candidates.T) < count].T
        np.add.at(listed, (first, second), 1)
    return np.array_equal(np.triu(collide, 1), listed)


def symbols_are_right(hashed: Hashed) -> bool:
    """Whether the first table's codes are, for the rows that the story follows, what its cuts or orders define."""
    space, hashes, codes = hashed.space, hashed.functions[0], hashed.tables[0].codes[hashed.rows]
    if isinstance(space, Jaccard):
        ranks = np.multiply.outer(space.keys, hashes.multipliers)
        words = ([word in space.sets[row] for word in space.elements] for row in hashed.rows)
        return np.array_equal(codes, [ranks[is_in].min(axis=0) for is_in in words])
    points = hashed.items.data[hashed.rows]
    if isinstance(space, Euclidean):
        offsets = (points - space.center) / space.width
        from_middle = offsets @ hashes.directions + hashes.offsets - (codes + 0.5)
        return bool((np.abs(from_middle) <= 0.5 + 1e-6)[np.abs(offsets).max(axis=1) < 1e6].all())
    heights = points / np.abs(points).max(axis=1, keepdims=True) @ hashes.normals
    return bool((np.where(codes, heights, -heights) >= -1e-9).all())


def check(board: Storyboard, hashed: Hashed, picture: Picture) -> None:
    rates, tables = hashed.rates, len(hashed.tables)
    chances = amplified(hashed.family.collision(hashed.distances), hashed.length, tables)
    low, high = plausible_rates(chances)
    strays, errors = np.flatnonzero((rates < low) | (rates > high)), np.abs(rates - chances)
    worst = int(strays[errors[strays].argmax()] if len(strays) else errors.argmax())
    verdict = "That is far more than chance explains." if len(strays) else "Chance alone explains that."
    if hashed.reuse and len(strays):
        verdict += " Tables with the same functions all make the same mistakes."
    told = (
        f"Of these {len(rates)} pairs, {hashed.name(worst)} stray most from the curve: they collide in "
        f"{rates[worst]:.0%} of {TRIALS} trials, where the formula says {chances[worst]:.0%}. {verdict}"
    )
    measured = f"in {rates[worst]:.0%}, for the worst pair"
    if not (is_sound := lists_the_right_pairs(hashed) and (hashed.reuse or all_differ(hashed.functions))):
        told, measured = "The candidates are not the pairs that collide in independent tables.", "faulty tables"
    elif not (is_sound := symbols_are_right(hashed)):
        told, measured = "Some symbols are not those that the hash functions define.", "wrong symbols"
    elif not (is_sound := is_the_collision_chance(hashed.family.collision, hashed.space, of_bits=False)):
        told, measured = "The formula is not the chance that these hash functions agree.", "a wrong formula"
    at, across, panel = np.column_stack([picture.across, rates]), picture.across[worst], picture.chart
    board.check(
        Check(
            "Pairs collide as often as the formula says.",
            f"in {low[worst]:.0%} to {high[worst]:.0%} of trials",
            measured,
            is_sound and not len(strays),
        ),
        told,
        picture.curve(hashed.length, tables).named(f"theory: K = {hashed.length}, L = {tables}"),
        picture.measured(rates),
        panel.segments((across, low[worst]), (across, high[worst]), BOUND, 5).named("what chance allows"),
        crosses(panel, at[strays], 12) if len(strays) else rings(panel, at[worst]),
        picture.pair(worst, FAULT if len(strays) else CHANGE, "worst pair"),
    )
