"""The data as a table, for editing by keyboard."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.data.tables import DistanceTable, PointTable, column_titles, names_of
from lso_viz.scenes.edits import Edit
from lso_viz.scenes.scene import Scene
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit

MOST_COLUMNS = 64


@dataclass
class _Draft:
    """The scene on which the editor was opened. Streamlit reports all changes since then, each time.

    Opening it anew after each change would take away the keyboard's focus.
    """

    base: Scene
    result: Scene
    key: str = field(default_factory=lambda: f"table-{secrets.token_hex(4)}")


def table_section(visit: Visit) -> None:
    if not st.toggle("Edit as a table", key="show-table") or not visit.is_open:
        st.session_state.pop("table-draft", None)
        return
    draft: _Draft | None = st.session_state.get("table-draft")
    if draft is None or draft.result is not visit.scene:
        draft = st.session_state["table-draft"] = _Draft(visit.scene, visit.scene)
    table = draft.base.table
    if not isinstance(table, PointTable | DistanceTable):
        st.info("Only points and distances can be edited as a table.")
        return
    values = table.coords if isinstance(table, PointTable) else table.matrix
    if values.shape[1] > MOST_COLUMNS:
        st.info(f"The table shows at most {MOST_COLUMNS} columns, and this data has {values.shape[1]:,}.")
        return
    names = names_of(table)
    titles = column_titles(table) if isinstance(table, PointTable) else names
    st.caption("Arrow keys move, Enter edits a cell, and Enter again confirms it.")
    st.data_editor(
        {"name": names} | {str(i): column for i, column in enumerate(values.T)},
        key=draft.key,
        column_config={
            str(i): st.column_config.NumberColumn(title, required=True, format="plain")
            for i, title in enumerate(titles)
        },
        disabled=["name"],
        num_rows="dynamic" if isinstance(table, PointTable) else "fixed",
        hide_index=True,
        on_change=lambda: _apply(visit, draft, table),
    )
    if refusal := st.session_state.pop("table-refusal", None):
        st.error(as_plain_text(refusal))


def table_edits(table: PointTable | DistanceTable, changes: dict[str, Any]) -> list[Edit]:
    """The edits that `st.data_editor` reports, in an order that keeps row numbers valid."""
    changed = {int(row): cells for row, cells in changes["edited_rows"].items()}
    if isinstance(table, DistanceTable):
        return [Edit("entry", r, (int(c), _number(v))) for r, cells in changed.items() for c, v in cells.items()]
    axes = range(table.coords.shape[1])
    return [
        *(
            Edit("move", r, tuple(_number(cells.get(str(a), table.coords[r, a])) for a in axes))
            for r, cells in changed.items()
        ),
        *(Edit("add", 0, tuple(_number(cells.get(str(a))) for a in axes)) for cells in changes["added_rows"]),
        *(Edit("remove", row) for row in sorted(changes["deleted_rows"], reverse=True)),
    ]


def _number(cell: float | None) -> float:
    if cell is None:
        raise InputError("Every cell needs a number.")
    return float(cell)


def _apply(visit: Visit, draft: _Draft, table: PointTable | DistanceTable) -> None:
    scene = replace(draft.base, step=visit.scene.step)
    try:
        for edit in table_edits(table, st.session_state[draft.key]):
            scene = scene.with_edit(edit)
        visit.show(scene)
        draft.result = scene
    except InputError as error:
        st.session_state["table-refusal"] = str(error)
        st.session_state.pop("table-draft", None)  # so that the table shows the scene again
