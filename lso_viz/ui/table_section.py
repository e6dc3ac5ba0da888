"""The data as a table, for editing by keyboard."""

from typing import Any

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.data.tables import DistanceTable, PointTable, names_of
from lso_viz.scenes.edits import Edit
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit

MOST_COLUMNS = 64


def table_section(visit: Visit) -> None:
    if not st.toggle("Edit as a table", key="show-table") or not visit.is_open:
        return
    table = visit.scene.table
    if not isinstance(table, PointTable | DistanceTable):
        st.info("Only points and distances can be edited as a table.")
        return
    values = table.coords if isinstance(table, PointTable) else table.matrix
    if values.shape[1] > MOST_COLUMNS:
        st.info(f"The table shows at most {MOST_COLUMNS} columns, and this data has {values.shape[1]:,}.")
        return
    names = names_of(table)
    titles = (
        (table.columns or [f"x{i + 1}" for i in range(values.shape[1])]) if isinstance(table, PointTable) else names
    )
    # A new key for each scene makes the editor forget the changes that the scene has taken over.
    key = f"table-{visit.reply['serial']}"
    st.data_editor(
        {"name": names} | {str(i): column for i, column in enumerate(values.T)},
        key=key,
        column_config={
            str(i): st.column_config.NumberColumn(title, required=True, format="plain")
            for i, title in enumerate(titles)
        },
        disabled=["name"],
        num_rows="dynamic" if isinstance(table, PointTable) else "fixed",
        hide_index=True,
        on_change=lambda: _apply(visit, table, st.session_state[key]),
    )
    if refusal := st.session_state.pop("table-refusal", None):
        st.error(as_plain_text(refusal))


def table_edits(table: PointTable | DistanceTable, changes: dict[str, Any]) -> list[Edit]:
    """The edits that `st.data_editor` reports, in an order that keeps row numbers valid."""
    changed = {int(row): cells for row, cells in changes["edited_rows"].items()}
    if isinstance(table, DistanceTable):
        return [Edit("entry", row, (int(c), v)) for row, cells in changed.items() for c, v in cells.items()]
    axes = range(table.coords.shape[1])
    return [
        *(
            Edit("move", r, tuple(float(cells.get(str(a), table.coords[r, a])) for a in axes))
            for r, cells in changed.items()
        ),
        *(Edit("add", 0, tuple(float(cells[str(a)]) for a in axes)) for cells in changes["added_rows"]),
        *(Edit("remove", row) for row in sorted(changes["deleted_rows"], reverse=True)),
    ]


def _apply(visit: Visit, table: PointTable | DistanceTable, changes: dict[str, Any]) -> None:
    scene = visit.scene
    try:
        for edit in table_edits(table, changes):
            scene = scene.with_edit(edit)
        visit.show(scene)
    except InputError as error:
        st.session_state["table-refusal"] = str(error)
