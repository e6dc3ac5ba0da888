"""Names that have moved, until every lesson imports them from their own modules."""

from lso_viz.lessons._examples import CITIES as CITIES
from lso_viz.lessons._examples import CLUSTERS as CLUSTERS
from lso_viz.lessons._examples import LATTICE as LATTICE
from lso_viz.lessons._examples import ROOT as ROOT
from lso_viz.lessons._examples import TWELVE as TWELVE
from lso_viz.lessons._examples import example as example
from lso_viz.lessons._orderings.cells import cell_names as cell_names
from lso_viz.lessons._orderings.cells import shifted_grid as shifted_grid
from lso_viz.lessons._orderings.cells import shifted_tree_lines as shifted_tree_lines
from lso_viz.lessons._orderings.cells import tree_nodes as tree_nodes
from lso_viz.lessons._orderings.pairs import chosen_pair as chosen_pair
from lso_viz.lessons._orderings.pairs import closest_distinct_pair as closest_distinct_pair
from lso_viz.lessons._orderings.pairs import near_pairs as near_pairs
from lso_viz.lessons._orderings.pairs import require_two_places as require_two_places
from lso_viz.lessons._orderings.pairs import with_roles as with_roles
from lso_viz.lessons._orderings.settings import EVEN_SHIFTS as EVEN_SHIFTS
from lso_viz.lessons._orderings.settings import NO_SHIFTS as NO_SHIFTS
from lso_viz.lessons._orderings.settings import ONE_PATH as ONE_PATH
from lso_viz.lessons._orderings.settings import ONE_TREE as ONE_TREE
from lso_viz.lessons._orderings.settings import P as P
from lso_viz.lessons._orderings.settings import Q as Q
from lso_viz.lessons._orderings.settings import grid_setting as grid_setting
from lso_viz.lessons._orderings.settings import shifts_in_use as shifts_in_use
from lso_viz.lessons._orderings.words import ORDERINGS_PAPER as ORDERINGS_PAPER
from lso_viz.lessons._orderings.words import PQ as PQ
from lso_viz.lessons._orderings.words import shift_name as shift_name
