"""What orderings solve: closest pairs, nearest neighbors, spanners and spanning trees, also under updates."""

from lso_viz.core.applications.bichromatic import bichromatic_pair
from lso_viz.core.applications.closest import closest_pair
from lso_viz.core.applications.dynamic_bichromatic import DynamicBichromaticPair
from lso_viz.core.applications.dynamic_closest import DynamicClosestPair
from lso_viz.core.applications.graphs import approximate_mst, spanner
from lso_viz.core.applications.neighbor_index import NeighborIndex
from lso_viz.core.applications.pairs import Pair

__all__ = [
    "DynamicBichromaticPair",
    "DynamicClosestPair",
    "NeighborIndex",
    "Pair",
    "approximate_mst",
    "bichromatic_pair",
    "closest_pair",
    "spanner",
]
