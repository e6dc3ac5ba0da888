"""A file or pasted text on its way into a lesson."""

import secrets
import threading
from dataclasses import replace
from typing import Any

from lso_viz.core.inputs import InputError
from lso_viz.data.geography import lay_flat
from lso_viz.data.reading.any_file import Answers, Reading, parse_table
from lso_viz.data.samples import fitting_sample
from lso_viz.data.tables import DistanceTable, PointTable, Table
from lso_viz.story.words import counted
from lso_viz.ui.visit import Visit

# A large file takes many times its size while it is read, so large files take turns.
_LARGE_BYTES = 1 << 20
_LARGE_FILE_TURN = threading.Lock()


class Intake:
    """The content, what the reader has settled about it, and how its last reading went.

    Only the bytes are kept. They are read again when an answer changes.
    """

    def __init__(self, visit: Visit, content: bytes) -> None:
        self.visit, self.content, self.answers = visit, content, Answers()
        self.key = secrets.token_hex(4)
        self.answer()

    def answer(self, **changes: Any) -> None:
        """Reads the content with these changes to the answers, and shows it if the lesson takes it."""
        self.answers, self.reading = replace(self.answers, **changes), Reading()
        self.summary = self.refusal = ""
        self.sample: Table | None = None
        try:
            with _LARGE_FILE_TURN if len(self.content) > _LARGE_BYTES else threading.Lock():
                table = parse_table(self.content, self.visit.lesson.takes, self.answers, self.reading)
        except InputError as error:
            self.refusal = str(error)
            return
        table = lay_flat(table) if isinstance(table, PointTable) else table
        self.sample = fitting_sample(table, self.visit.lesson.most)
        self._show(table)

    def use_sample(self) -> None:
        if self.sample is not None:
            sample, self.sample = self.sample, None
            self._show(sample)

    def _show(self, table: Table) -> None:
        try:
            self.visit.show(self.visit.scene.with_data(table))
        except InputError as error:
            self.summary, self.refusal = "", str(error)
        else:
            self.summary, self.refusal = f"Read {described(table)}. {table.note}".strip(), ""


def described(table: Table) -> str:
    if isinstance(table, PointTable):
        return f"{counted(len(table), 'point')} with {counted(table.coords.shape[1], 'coordinate')}"
    if isinstance(table, DistanceTable):
        return f"the distances among {counted(len(table), 'item')}"
    return f"{counted(len(table), 'line')} of text"
