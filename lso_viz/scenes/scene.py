"""The scene, and the walkthrough that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from lso_viz.core.cells import Cube, root_cell
from lso_viz.core.inputs import LARGEST_COORDINATE, InputError
from lso_viz.data.samples import check_storable
from lso_viz.data.tables import DistanceTable, PointTable, Table, TextTable, caption_of, column_titles
from lso_viz.scenes.catalog import LESSONS, find_lesson
from lso_viz.scenes.edits import Edit, edited, no_such_row, with_edit
from lso_viz.scenes.preamble import preamble
from lso_viz.story.lesson import Lesson, Preset, Run
from lso_viz.story.settings import Pick, Place, Selection
from lso_viz.story.walkthrough import Walkthrough
from lso_viz.story.words import counted

_ROWS = {PointTable: "point", DistanceTable: "matrix row", TextTable: "text line"}
# Below this, squared distances underflow.
SMALLEST_SPREAD = 1e-150
# The kinds of target whose ids are rows of the table.
_ROW_KINDS = ("point", "vertex")


@dataclass(frozen=True)
class Scene:
    """The whole state of a lesson. Each change gives a new scene."""

    lesson: Lesson
    # A preset's name ("lesson.preset" for another lesson's), or the reader's own table.
    source: str | Table
    settings: Mapping[str, Any] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    root: Cube | None = None  # by default that of the unedited data
    step: int | str = 1  # its number from 1, or its id

    @classmethod
    def start(cls, lesson: Lesson, source: str | Table | None = None) -> Self:
        """A scene with the default settings, or those of one of the lesson's presets."""
        source = lesson.presets[0].name if source is None else source
        own = lesson.preset(source).settings if isinstance(source, str) and "." not in source else {}
        return cls(lesson, source, {setting.name: setting.default for setting in lesson.settings} | dict(own))

    @property
    def preset(self) -> Preset | None:
        if not isinstance(self.source, str):
            return None
        owner, _, name = self.source.rpartition(".")
        return (find_lesson(owner) if owner else self.lesson).preset(name)

    @property
    def is_readers(self) -> bool:
        """Whether the data is the reader's work, which other lessons offer too."""
        return bool(self.edits) or not isinstance(self.source, str) or "." in self.source

    @cached_property
    def unedited(self) -> Table | None:
        if not isinstance(self.source, str):
            return self.source
        assert self.preset is not None
        return self.preset.load() if self.preset.load else None

    @cached_property
    def table(self) -> Table | None:
        """The edited data."""
        table = self._widened(self.unedited)
        return None if table is None else edited(table, self.edits)

    @property
    def shown(self) -> Table | None:
        """The data on screen: of more coordinates than a planar lesson can show, the first two."""
        return self._shown(self.table)

    def with_settings(self, changes: Mapping[str, Any]) -> Self:
        parsed = {name: self.lesson.setting(name).parse(value) for name, value in changes.items()}
        return replace(self, settings={**self.settings, **parsed})

    def with_data(self, table: Table) -> Self:
        """The same settings on other data, except those that named its rows or places."""
        reset = {s.name: s.default for s in self.lesson.settings if isinstance(s, Pick | Selection | Place)}
        return type(self)(self.lesson, table, {**self.settings, **reset}, step=self.step)

    def with_axes(self, x: int, y: int) -> Self:
        """The same points with these two columns first, where a planar lesson takes them from."""
        table = self.table
        assert isinstance(table, PointTable)
        if x == y:
            raise InputError("Choose two different columns.")
        titles = column_titles(table)
        order = [x, y, *(axis for axis in range(len(titles)) if axis not in (x, y))]
        return self.with_data(replace(table, coords=table.coords[:, order], columns=[titles[axis] for axis in order]))

    def with_edit(self, edit: Edit) -> Self:
        settings, changed = dict(self.settings), replace(self, edits=with_edit(self.edits, edit))

        def renumbered(rows: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(row - (row > edit.row) for row in rows if row != edit.row) if edit.verb == "remove" else rows

        for setting in self.lesson.settings:
            if not (isinstance(setting, Pick | Selection) and setting.kind in _ROW_KINDS):
                continue
            if (value := settings[setting.name]) is None:
                continue
            if isinstance(setting, Pick):
                settings[setting.name] = next(iter(renumbered((value,))), None)
            elif setting.groups and value:
                # A group stays only if it is whole, and still a group in the changed table.
                groups = [renumbered(g) for g in setting.groups(self.shown, value) if len(renumbered(g)) == len(g)]
                whole = [g for g in groups if list(map(len, setting.groups(changed.shown, g))) == [len(g)]]
                settings[setting.name] = sum(whole, ())
            else:
                settings[setting.name] = renumbered(value)
        return replace(changed, settings=settings)

    def refitted(self) -> Self:
        shown = self.shown
        return replace(self, root=root_cell(shown.coords)) if isinstance(shown, PointTable) else self

    def carried_to(self, lesson: Lesson) -> "Scene":
        """This scene's data in another lesson."""
        foreign = isinstance(self.source, str) and "." not in self.source
        source = f"{self.lesson.name}.{self.source}" if foreign else self.source
        if isinstance(source, str):  # A preset that comes home is the lesson's own again.
            source = source.removeprefix(f"{lesson.name}.")
        return replace(Scene.start(lesson, source), edits=self.edits, root=self.root)

    def run(self) -> Run:
        """The lesson's input, checked against what it takes."""
        lesson, table = self.lesson, self.shown
        if table is None and not (self.preset and self.preset in lesson.presets):
            raise InputError("That example has no data to bring into this lesson.")
        if table is not None:
            self._check_fits(table)
        root = self._root_of(table) if isinstance(table, PointTable) else None
        name = self.source if isinstance(self.source, str) and not self.is_readers and lesson.name in LESSONS else None
        code = preamble(lesson.name, name if table is self.unedited else None, table, root)
        return Run(lesson, table, self.settings, root, code, "" if table is None else caption_of(table))

    def walkthrough(self, only: str = "") -> Walkthrough:
        """With `only`, the id of a step, the other steps have no layers. If there is no such step, all have theirs."""
        built = self.lesson.build(replace(self.run(), only=only), **self.settings)
        return built if not only or any(step.id == only for step in built.steps) else self.walkthrough()

    def _widened(self, table: Table | None) -> Table | None:
        """Points on a line get a second coordinate where the lesson needs one."""
        if not isinstance(table, PointTable) or not self.lesson.planar or table.coords.shape[1] > 1:
            return table
        note = f"The data has one coordinate, so the second starts at 0. {table.note}".strip()
        return replace(table, coords=np.pad(table.coords, ((0, 0), (0, 1))), columns=None, note=note)

    def _shown(self, table: Table | None) -> Table | None:
        if not isinstance(table, PointTable) or not self.lesson.planar or table.coords.shape[1] <= 2:
            return table
        x, y = column_titles(table)[:2]
        note = f"Of {table.coords.shape[1]} coordinates, columns {x[:30]} and {y[:30]} are used here. {table.note}"
        return replace(table, coords=table.coords[:, :2], columns=[x, y], note=note.strip())

    def _check_fits(self, table: Table) -> None:
        lesson, noun = self.lesson, _ROWS[type(table)]
        if not isinstance(table, lesson.takes):
            takes = " or ".join(_ROWS[kind] + "s" for kind in lesson.takes) or "no data"
            raise InputError(f"This lesson takes {takes}, not {noun}s.")
        if len(table) < lesson.least:
            raise InputError(f"This lesson needs at least {counted(lesson.least, noun)}.")
        if len(table) > lesson.most:
            raise InputError(f"This lesson takes at most {counted(lesson.most, noun)}, not {len(table):,}.")
        if isinstance(table, PointTable) and 0 < np.ptp(table.coords, axis=0).max() < SMALLEST_SPREAD:
            raise InputError(f"The points lie within {SMALLEST_SPREAD:g} of each other. Use a smaller unit.")
        if not isinstance(self.source, str):
            check_storable(self.source)
        for setting in lesson.settings:
            if isinstance(setting, Pick | Selection) and setting.kind in _ROW_KINDS:
                value = self.settings[setting.name]
                if value is not None and (row := max(np.atleast_1d(value), default=0)) >= len(table):
                    raise InputError(f"{setting.title} {no_such_row(row, len(table))}")

    def _root_of(self, table: PointTable) -> Cube:
        """The root cell stays put through edits, unless a point has left it."""
        unedited = self._shown(self._widened(self.unedited))
        assert isinstance(unedited, PointTable)
        root = self.root or (self.preset and self.preset.root) or root_cell(unedited.coords)
        fits = len(root.corner) == table.coords.shape[1] and root.holds(table.coords)
        return _with_room(root if fits else root_cell(table.coords))


def _with_room(root: Cube) -> Cube:
    """A root in which a lesson can place points of its own: it spans floats on every axis, and stays in range."""
    # A root is narrower than that only where an axis has one large value, such as a time in nanoseconds.
    side = max(root.side, float(np.spacing(np.abs(root.low).max())))
    if (root.low + side <= LARGEST_COORDINATE).all():
        return Cube(root.corner, side)
    low = np.minimum(root.low, LARGEST_COORDINATE - side).clip(-LARGEST_COORDINATE)
    return root_cell(np.array([low, np.minimum(root.low + side, LARGEST_COORDINATE)]))
