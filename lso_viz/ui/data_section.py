"""Uploading or pasting a table of points."""

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.data.geography import lay_flat
from lso_viz.data.point_files import parse_points
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit


def data_section(visit: Visit) -> None:
    st.subheader("Your data", anchor=False)
    st.caption(
        "One row per point. Columns x and y, or longitude and latitude, are the coordinates, and a text column "
        "gives the names. Your data stays out of the address, and follows you to the other lessons."
    )
    upload, paste = st.columns(2)
    upload.file_uploader("Upload a table", key="upload", on_change=_load_upload, args=(visit,))
    with paste.form("paste", border=False):
        st.text_area("Or paste one", key="pasted", placeholder="name,x,y\nhome,0,0\nwork,3,4")
        st.form_submit_button("Use these points", on_click=lambda: _load(visit, st.session_state["pasted"].encode()))
    if refusal := st.session_state.pop("refusal", None):
        st.error(as_plain_text(refusal))


def _load_upload(visit: Visit) -> None:
    if file := st.session_state["upload"]:
        _load(visit, file.getvalue())


def _load(visit: Visit, content: bytes) -> None:
    try:
        visit.show(visit.scene.with_data(lay_flat(parse_points(content))))
    except InputError as error:
        st.session_state["refusal"] = str(error)
