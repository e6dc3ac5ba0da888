"""Plain, slow, exact versions of the tree algorithms, in fractions."""

from fractions import Fraction

import numpy as np


def fractions(points):
    return [tuple(Fraction(float(x)) for x in point) for point in points]


def into_unit_cube(points):
    exact = fractions(points)
    low = [min(axis) for axis in zip(*exact, strict=True)]
    side = max(x - corner for point in exact for x, corner in zip(point, low, strict=True)) or 1
    just_inside = 1 - Fraction(1, 2**400)
    return [tuple(min((x - c) / side, just_inside) for x, c in zip(point, low, strict=True)) for point in exact]


def recursive_cells(points, side=1, grid=2, visits=None, rows=None, depth=0):
    """(depth, rows, is a leaf) for each non-empty cell, depth first."""
    rows = list(range(len(points))) if rows is None else rows
    is_leaf = len({points[row] for row in rows}) == 1
    yield depth, rows, is_leaf
    if is_leaf:
        return
    child_side, children = Fraction(side) / grid, {}
    for row in rows:
        child = sum(x // child_side % grid * grid**axis for axis, x in enumerate(points[row]))
        children.setdefault(child, []).append(row)
    for child in sorted(children, key=visits and visits.index):
        yield from recursive_cells(points, child_side, grid, visits, children[child], depth + 1)


def recursive_order(points, **tree):
    return [row for _, rows, is_leaf in recursive_cells(points, **tree) if is_leaf for row in rows]


def zigzag(k, n):
    return [(k + (step + 1) // 2 * (1 if step % 2 else -1)) % n for step in range(n)]


def is_local(points, order, i, j, eps):
    first, last = sorted((list(order).index(i), list(order).index(j)))
    between = points[order[first + 1 : last]]
    nearer = np.minimum(*(np.linalg.norm(between - points[end], axis=1) for end in (i, j)))
    return bool((nearer <= eps * np.linalg.norm(points[i] - points[j])).all())
