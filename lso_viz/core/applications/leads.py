"""A closest pair under updates, from one lead per point that is followed up only when it is the most promising."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sortedcontainers import SortedList

from lso_viz.core.applications.pairs import Pair


class Lead(NamedTuple):
    """What a point's latest search found. No point present at that time was closer than `distance`."""

    distance: float
    is_open: bool  # the search stopped at that distance and found nobody; sorts after the finds that it ties with
    id: int
    partner: int
    effort: int


class Leads:
    """Of any two points, the one searched later has a lead no longer than their distance. So the shortest lead
    is the closest pair, if its partner is still there. Otherwise its point searches again."""

    def __init__(self, search: Callable[[int, int], Lead], ids: Iterable[int]) -> None:
        self._search = search
        self._by_id = {id: search(id, 0) for id in ids}
        self._ascending = SortedList(self._by_id.values())
        self._settle()

    @property
    def pair(self) -> Pair | None:
        if not self._ascending or (lead := self._ascending[0]).distance == math.inf:
            return None
        return Pair(min(lead.id, lead.partner), max(lead.id, lead.partner), lead.distance)

    def add(self, id: int) -> None:
        self._follow(id, 0)
        self._settle()

    def remove(self, id: int) -> None:
        self._ascending.remove(self._by_id.pop(id))
        self._settle()

    def _follow(self, id: int, effort: int) -> None:
        self._by_id[id] = self._search(id, effort)
        self._ascending.add(self._by_id[id])

    def _settle(self) -> None:
        while self._ascending and (lead := self._ascending[0]).distance < math.inf and lead.partner not in self._by_id:
            self._ascending.pop(0)
            self._follow(lead.id, lead.effort + lead.is_open)
