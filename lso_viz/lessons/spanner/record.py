"""One run: the graph, the proof's route in it, its tree, and the graph after two updates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lso_viz.core.applications.dynamic import Adjacencies
from lso_viz.core.applications.pairs import pair_lengths
from lso_viz.core.applications.spanners import Crossing, join_successors, lightest_tree, proof_route
from lso_viz.core.graphs import Forest, dijkstra
from lso_viz.core.inputs import Flags, Floats, InputError, Ints
from lso_viz.core.orderings import OrderingFamily, proven_eps
from lso_viz.lessons._applications.extra_point import Guest, add_guest, open_spot
from lso_viz.lessons._applications.updates import State
from lso_viz.lessons._orderings.pairs import chosen_pair, with_roles
from lso_viz.story.lesson import Run

MOST_EDGES = 60_000
MOST_PLACES_ON_FINE_GRIDS = 400_000  # points times orderings, from g = 16 on


@dataclass(frozen=True)
class Record:
    run: Run
    p: int
    q: int
    faults: int
    family: OrderingFamily
    orders: Ints
    edges: Ints
    spare: Ints  # the edges to the next `faults + 1`
    rounds: list[list[Crossing]]  # of the proof's route
    route: list[int]  # the shortest
    tree: Forest
    guest: Guest
    inserted: State
    deleted: State
    later_edges: tuple[Ints, Ints]  # after the insertion, and after the deletion

    @property
    def eps(self) -> float:
        return proven_eps(self.family.grid, 2)

    @cached_property
    def stable_edges(self) -> Ints:
        """Those that both updates leave."""
        return self.edges[among(self.edges, self.later_edges[0]) & among(self.edges, self.later_edges[1])]

    @property
    def proof_edges(self) -> Ints:
        return np.array([(each.u, each.v) for crossings in self.rounds for each in crossings])

    def lengths(self, edges: ArrayLike) -> Floats:
        return pair_lengths(self.guest.run.points, *np.array(edges, dtype=np.int64).reshape(-1, 2).T)

    def stretch(self, edges: ArrayLike) -> float:
        """Of a trip from p to q."""
        return float(self.lengths(edges).sum() / self.lengths((self.p, self.q))[0])

    @property
    def route_eps(self) -> float:
        """The locality that the proof's route met: its longest gap, as a share of the trip that left it."""
        p, q, u, v = np.array([each[:4] for crossings in self.rounds for each in crossings]).T
        gaps = np.maximum(pair_lengths(self.run.points, p, u), pair_lengths(self.run.points, v, q))
        return float((gaps[gaps > 0] / pair_lengths(self.run.points, p, q)[gaps > 0]).max(initial=0))


def record_run(
    run: Run, grid: int, p: int | None, q: int | None, faults: int, new: tuple[float, float] | None, no_shifts: bool
) -> Record:
    sums = (run.points - run.points.min(axis=0)).sum(axis=1)
    along = sums if np.ptp(sums) else run.points[:, 0]
    p, q = chosen_pair(run, p, q, lambda: (int(along.argmin()), int(along.argmax())))
    guest = add_guest(with_roles(run, (p, q)), new, open_spot(run), "new")
    run, count = guest.without, len(run.points)
    family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=1 if no_shifts else None)
    if grid >= 16 and count > (most := MOST_PLACES_ON_FINE_GRIDS // family.size):
        raise InputError(
            f"g = {grid} has {family.size:,} orderings, which this lesson can follow for up to {most:,} points. "
            "Take a smaller g, or fewer points."
        )
    orders = np.vstack(list(family.all_orders()))
    edges, spare = (join_successors([orders], count, lost) for lost in (0, faults))
    if len(spare) > MOST_EDGES:
        raise InputError(f"That graph has {len(spare):,} edges, too many to draw. Take a smaller g, or fewer faults.")
    route = shortest_route(run.points, edges, p, q)
    kept = Adjacencies(run.points, grid, run.root, family.shifted.count)
    inserted, with_guest = State.after(kept.insert(guest.spot), kept, family), kept.edges
    deleted = State.after(kept.delete(route[len(route) // 2]), kept, family)
    rounds, tree, later = proof_route(family, p, q), lightest_tree(run.points, edges), (with_guest, kept.edges)
    return Record(run, p, q, faults, family, orders, edges, spare, rounds, route, tree, guest, inserted, deleted, later)


def shortest_route(points: Floats, edges: Ints, p: int, q: int) -> list[int]:
    """The rows along a shortest path from `p` to `q`, or none if there is no path."""
    return dijkstra(len(points), edges, pair_lengths(points, *edges.T), p).route(q)


def among(edges: Ints, others: Ints) -> Flags:
    """Which of some edges `i < j` are also in `others`."""
    weights = np.array([1 << 32, 1], np.int64)
    codes, known = edges @ weights, np.sort(np.append(others @ weights, -1))
    return np.asarray(known.take(np.searchsorted(known, codes), mode="clip") == codes)


def stretch_bound(eps: float) -> float:
    return (1 + 2 * eps) / (1 - 2 * eps) if eps < 1 / 2 else np.inf
