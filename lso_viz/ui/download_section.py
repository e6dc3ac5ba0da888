"""Downloading the data on screen, and the lesson's results."""

from functools import partial

import streamlit as st

from lso_viz.data.downloads import FILE_NAMES, result_file, table_file
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit


def download_section(visit: Visit) -> None:
    """Each file is made when its button is clicked, since edits rerun the player alone."""
    if not visit.is_open:
        return
    files = {f"{name}.csv": partial(_result, visit, name) for name in visit.walkthrough.results}
    if (table := visit.scene.table) is not None:
        name = FILE_NAMES[type(table)]
        files = {name: partial(_data, visit)} | {f"result-{n}" if n == name else n: make for n, make in files.items()}
    with st.container(horizontal=True):
        for name, make in files.items():
            st.download_button(
                as_plain_text(f"Download {name}"),
                make,
                name,
                "text/csv" if name.endswith(".csv") else "text/plain",
                on_click="ignore",
            )


def _data(visit: Visit) -> bytes:
    table = visit.scene.shown
    assert table is not None
    return table_file(table)


def _result(visit: Visit, name: str) -> bytes:
    return result_file(visit.walkthrough.results[name])
