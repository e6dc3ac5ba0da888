"""The controls of every lesson that uses shifts or orderings."""

from lso_viz.core.shifts import shift_count
from lso_viz.story.settings import Choice, Pick, Switch

P = Pick("p", "p", "One of the two points to follow. Click a point to choose it.")
Q = Pick("q", "q", "The other point to follow.")
NO_SHIFTS = Switch("no_shifts", "No shifts", "Use the unshifted quadtree alone.", breaks=True)
EVEN_SHIFTS = Switch("even_shifts", "Four shifts", "Shift by quarters instead of thirds.", breaks=True)
ONE_TREE = Switch("one_tree", "One ε-quadtree", "Keep tree 0 and drop the others.", breaks=True)
ONE_PATH = Switch("one_path", "One path", "Keep path 0 and drop the others.", breaks=True)


def grid_setting(*options: int, default: int = 2) -> Choice:
    about = "A cell splits into g × g subcells. A finer grid is more accurate, and takes more trees and orderings."
    return Choice("grid", "Grid, g", about, default, options=options)


def shifts_in_use(no_shifts: bool, even_shifts: bool) -> int:
    return 1 if no_shifts else 4 if even_shifts else shift_count(2)
