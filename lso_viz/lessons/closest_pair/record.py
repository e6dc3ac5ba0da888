"""One run of the scan and of the two updates, beside the answer of brute force."""

from dataclasses import dataclass

import numpy as np

from lso_viz.core.applications.dynamic import ShortestAdjacency
from lso_viz.core.applications.pairs import Pair, Scan, scan_orderings
from lso_viz.core.distances import distances, nearest_others
from lso_viz.core.inputs import Flags, Floats, InputError
from lso_viz.core.orderings import OrderingFamily
from lso_viz.lessons._applications.extra_point import Guest, add_guest, open_spot
from lso_viz.lessons._applications.updates import State
from lso_viz.lessons._orderings.pairs import TOO_CLOSE, magnification, with_roles
from lso_viz.lessons.closest_pair.colors import red_points
from lso_viz.story.lesson import Run

# Updates keep so few orderings that all of them can be shown.
UPDATE_GRID = 2
BLURRED = 1e-155  # The square of a shorter distance keeps too few digits.


@dataclass(frozen=True)
class Record:
    run: Run
    red: Flags | None
    color_note: str
    truth: Pair  # by brute force: p and q
    family: OrderingFamily
    scan: Scan
    guest: Guest  # the new point, which is red
    kept_family: OrderingFamily  # the orderings that the updates keep, of the data and the new point
    inserted: State
    deleted: State
    answers: tuple[Pair | None, Pair | None]  # after the insertion, and after the deletion

    @property
    def kind(self) -> str:
        return "pair" if self.red is None else "red-blue pair"

    @property
    def red_with_guest(self) -> Flags | None:
        return None if self.red is None else np.append(self.red, True)


def record_run(
    run: Run, grid: int, colors: str, new: tuple[float, float] | None, delete: int | None, no_shifts: bool
) -> Record:
    red, color_note = red_points(run, colors)
    truth, shifts = brute_force(run.points, red), 1 if no_shifts else None
    is_blurred = truth.distance * magnification(run.points) < BLURRED
    if is_blurred and (run.points[truth.i] != run.points[truth.j]).any():
        raise InputError(TOO_CLOSE)
    guest = add_guest(with_roles(run, (truth.i, truth.j)), new, open_spot(run), "new")
    run = guest.without
    family = OrderingFamily(run.points, grid=grid, bounds=run.root, shifts=shifts)
    kept_family = OrderingFamily(guest.run.points, grid=UPDATE_GRID, bounds=run.root, shifts=shifts)
    red_ids = None if red is None else set(np.flatnonzero(red).tolist())
    kept = ShortestAdjacency(run.points, UPDATE_GRID, run.root, shifts, red_ids)
    inserted, first_answer = State.after(kept.insert(guest.spot, is_red=True), kept, kept_family), kept.pair
    deleted = State.after(kept.delete(truth.i if delete is None else delete), kept, kept_family)
    scan, answers = scan_orderings(family, red), (first_answer, kept.pair)
    return Record(run, red, color_note, truth, family, scan, guest, kept_family, inserted, deleted, answers)


def brute_force(points: Floats, red: Flags | None) -> Pair:
    """The closest pair; with colors, the closest blue and red point, in that order."""
    scale = magnification(points)
    if red is None:
        partners, gaps = nearest_others(points * scale)
        return Pair(int(gaps.argmin()), int(partners[gaps.argmin()]), float(gaps.min() / scale))
    blues, reds = np.flatnonzero(~red), np.flatnonzero(red)
    table = distances(points[blues] * scale, points[reds] * scale)
    row, column = np.unravel_index(table.argmin(), table.shape)
    return Pair(int(blues[row]), int(reds[column]), float(table[row, column] / scale))
