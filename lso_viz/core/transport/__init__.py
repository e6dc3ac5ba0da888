"""Earth Mover's Distance: matchings, tree embeddings, and search among sets of points."""

from lso_viz.core.transport.bottom_up import flowtree, flowtree_matching
from lso_viz.core.transport.embedding import TreeEmbedding
from lso_viz.core.transport.index import EmdIndex
from lso_viz.core.transport.matching import Matching, chamfer, emd, emd_matching, greedy_bad_case, greedy_matching

__all__ = [
    "EmdIndex",
    "Matching",
    "TreeEmbedding",
    "chamfer",
    "emd",
    "emd_matching",
    "flowtree",
    "flowtree_matching",
    "greedy_bad_case",
    "greedy_matching",
]
