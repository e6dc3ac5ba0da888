"""A closest pair under updates, from one lead per point that is followed up only when it is the most promising."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sortedcontainers import SortedList

from lso_viz.core.applications.pairs import Pair

MOST_SINGLE_SEARCHES = 4


class Lead(NamedTuple):
    """What a point's latest search found. No point present at that time was closer than `distance`."""

    distance: float
    is_open: bool  # the search stopped at that distance and found nobody; sorts after the finds that it ties with
    id: int
    partner: int
    effort: int  # how far the search looked, or the rank of the chain that made it


class Leads:
    """Of any two points, the one searched later has a lead no longer than their distance. So the shortest lead
    is the closest pair, if its partner is still there. Otherwise its point searches again."""

    def __init__(self, search: Callable[[int, int], Lead], first: Iterable[Lead]) -> None:
        self._search = search
        self._by_id: dict[int, tuple[Lead, ...]] = {lead.id: (lead,) for lead in first}
        self._ascending = SortedList(lead for (lead,) in self._by_id.values())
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
        self._forget(id)
        del self._by_id[id]
        self._settle()

    def _note(self, lead: Lead) -> None:
        self._by_id[lead.id] += (lead,)
        self._ascending.add(lead)

    def _forget(self, id: int) -> None:
        for lead in self._by_id.get(id, ()):
            self._ascending.remove(lead)
        self._by_id[id] = ()

    def _follow(self, id: int, effort: int) -> None:
        self._forget(id)
        self._note(self._search(id, effort))

    def _stale(self) -> Iterator[Lead]:
        """The shortest lead, for as long as it has no partner."""
        while self._ascending and (lead := self._ascending[0]).distance < math.inf and lead.partner not in self._by_id:
            yield lead

    def _settle(self) -> None:
        for lead in self._stale():
            self._follow(lead.id, lead.effort + lead.is_open)


class ChainedLeads(Leads):
    """For when any number of points can have the same partner, so that its deletion sends them all searching.

    They then search as a group, along a chain that meets no point twice (Eppstein's conga line, 1995). Groups
    of about one size merge, so there are O(log n), and a deletion breaks O(log n) of their leads. A point
    takes part in O(log n) merges, which makes amortized O(log² n) searches per update.

    `chain(members, rank)` must give leads that cover every pair with a member in it.
    """

    def __init__(
        self, search: Callable[[int, int], Lead], first: Iterable[Lead], chain: Callable[[set[int], int], list[Lead]]
    ) -> None:
        self._chain = chain
        # By rank, the bit length of its first size: a group's remaining members, and the leads that it made.
        self._groups: dict[int, tuple[set[int], list[Lead]]] = {}
        super().__init__(search, first)

    def _forget(self, id: int) -> None:
        super()._forget(id)
        for members, _ in self._groups.values():
            members.discard(id)

    def _settle(self) -> None:
        for lead in islice(self._stale(), MOST_SINGLE_SEARCHES):
            self._follow(lead.id, 0)
        while members := self._take_stale():
            while (rank := len(members).bit_length()) in self._groups:
                members |= self._dissolve(rank)
            self._groups[rank] = members, self._chain(members, rank)
            for lead in self._groups[rank][1]:
                self._note(lead)

    def _take_stale(self) -> set[int]:
        taken = set()
        for lead in self._stale():
            self._forget(lead.id)
            taken.add(lead.id)
        return taken

    def _dissolve(self, rank: int) -> set[int]:
        members, leads = self._groups.pop(rank)
        for lead in leads:
            if lead in (own := self._by_id.get(lead.id, ())):
                self._by_id[lead.id] = tuple(other for other in own if other != lead)
                self._ascending.remove(lead)
        for id in members:
            self._forget(id)
        return members
