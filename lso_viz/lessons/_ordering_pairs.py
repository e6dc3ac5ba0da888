"""A name that has moved, until every lesson imports it from its own module."""

from lso_viz.lessons._orderings.pair_view import PairView as PairView
