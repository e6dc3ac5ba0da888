"""The examples that several chapters share."""

from functools import partial

from lso_viz.core.cells import Cube
from lso_viz.data.shipped import cities, shipped_points
from lso_viz.story.lesson import Preset

# A side of 16 keeps the first few halvings whole.
ROOT = Cube((0.0, 0.0), 16.0)


def example(name: str, title: str, dataset: str = "", **settings: object) -> Preset:
    return Preset(name, title, partial(shipped_points, dataset or name), settings, ROOT)


TWELVE = example("twelve", "Twelve points")
CLUSTERS = example("clusters", "Three clusters")
LATTICE = example("lattice", "A lattice")
CITIES = Preset("cities", "300 European cities", cities)
