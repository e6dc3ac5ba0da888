"""Lessons for scripts and notebooks."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from lso_viz.core.inputs import InputError, as_points
from lso_viz.data.geography import lay_flat
from lso_viz.data.tables import PointTable, Table
from lso_viz.scenes.catalog import find_lesson
from lso_viz.scenes.scene import Scene
from lso_viz.story.walkthrough import Walkthrough


def lesson(
    name: str, data: ArrayLike | Table | None = None, *, preset: str | None = None, **settings: Any
) -> Walkthrough:
    """A lesson's walkthrough: of its default example, of another `preset`, or of your `data`, which is an
    array of points or what a reader returned."""
    if data is not None and preset is not None:
        raise InputError("Give data or a preset, not both.")
    # Copied, since a walkthrough that is saved later must still hold the data that it shows.
    table = deepcopy(data if data is None or isinstance(data, Table) else PointTable(as_points(data, "data")))
    source = lay_flat(table) if isinstance(table, PointTable) else table
    scene = Scene.start(find_lesson(name), preset if source is None else source).with_settings(settings)
    return replace(scene.walkthrough(), scene=scene)


def preset(lesson: str, name: str | None = None) -> Table:
    """The data of one of a lesson's examples, by default its first."""
    table = Scene.start(find_lesson(lesson), name).unedited
    if table is None:
        raise InputError(f"The lesson {lesson} has no data.")
    return deepcopy(table)  # The lessons share the original.
