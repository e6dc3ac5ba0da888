"""A large tree's edges in few strokes."""

import numpy as np

from lso_viz.core.inputs import Floats, Ints


def edge_strokes(at: Floats, parent: Ints, nodes: Ints) -> Floats:
    """`(k, 4)`: the edges down to some nodes, with each run of vertical ones as one stroke.

    Node `v` is drawn at `at[v]`. The numbers ascend on every way down, and `nodes` is in that order.
    """
    is_vertical = at[nodes, 0] == at[parent[nodes], 0]
    slanted, vertical = nodes[~is_vertical], nodes[is_vertical]
    vertical = vertical[at[vertical, 0].argsort(kind="stable")]
    continues = np.zeros(len(vertical), dtype=bool)
    continues[1:] = parent[vertical[1:]] == vertical[:-1]
    tops, bottoms = np.append(slanted, vertical[~continues]), np.append(slanted, vertical[~np.roll(continues, -1)])
    return np.hstack([at[parent[tops]], at[bottoms]])
