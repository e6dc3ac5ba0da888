"""A depth-first traversal fills a strip and draws a curve; every cell becomes an interval."""

from lso_viz.core.keys import depth_first, keys
from lso_viz.lessons._examples import CITIES, CLUSTERS, LATTICE, TWELVE
from lso_viz.lessons.dfs_order.experiment import count_places_apart
from lso_viz.lessons.dfs_order.story import build
from lso_viz.story.lesson import Experiment, Lesson
from lso_viz.story.listing import Line, Listing
from lso_viz.story.settings import Choice, Switch

LESSON = Lesson(
    name="dfs-order",
    title="Depth-first order",
    summary="Walk the quadtree to put the plane in a line. Cells become intervals, but some neighbors are parted.",
    statement="In a depth-first order of a quadtree, whatever the order of the children, the points of each cell "
    "are consecutive. So all that lies between $p$ and $q$ is in their smallest common cell.",
    paper="Morton, A Computer Oriented Geodetic Data Base and a New Technique in File Sequencing, 1966.",
    build=build,
    needs=("quadtree",),
    listing=Listing(
        Line("give each point a key:", depth_first, "words = keys("),
        Line("  find its quarter on each level", keys, "subcells = "),
        Line("  number those by the child order", keys, "letters = position"),
        Line("sort the points by key", depth_first, "order = np.argsort"),
    ),
    presets=[TWELVE, LATTICE, CLUSTERS, CITIES],
    settings=[
        Choice(
            "child_order",
            "Child order",
            "The order in which the four quarters are visited.",
            "z",
            options={"z": "Z shape (Morton)", "n": "N shape", "u": "U shape", "x": "X shape"},
        ),
        Switch("breadth_first", "Breadth first", "Visit the leaves level by level.", breaks=True, fails_on="twelve"),
    ],
    experiment=Experiment(
        "how far apart do neighbors land?",
        "Put random points in Z-order, and count how many places each one is from its nearest neighbor.",
        count_places_apart,
    ),
)
