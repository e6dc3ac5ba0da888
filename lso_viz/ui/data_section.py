"""The reader's own data: uploading or pasting it, choosing its columns, and downloading it."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lso_viz.core.inputs import InputError
from lso_viz.data.samples import fitting_sample
from lso_viz.data.tables import DistanceTable, PointTable, TextTable, column_titles
from lso_viz.scenes.scene import Scene
from lso_viz.ui.download_section import download_section
from lso_viz.ui.intake import Intake, described
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.preview import preview
from lso_viz.ui.visit import Visit

_HOW_TO = {
    PointTable: "Points: one row each, as CSV, text, .xlsx, .npy or JSON. Columns x and y, or longitude and latitude, "
    "are the coordinates; a text column gives the names, and a class column the colors or sets.",
    DistanceTable: "Distances: a square matrix, with or without labels, or its lower triangle.",
    TextTable: "Text: one item a line.",
}


def data_section(visit: Visit) -> None:
    st.subheader("Your data", anchor=False)
    how_to = " ".join(_HOW_TO[kind] for kind in visit.lesson.takes)
    st.caption(f"{how_to} Your data stays out of the address, and follows you to the other lessons.")
    upload, paste = st.columns(2)
    upload.file_uploader("Upload a table", key="upload", on_change=_take_upload, args=(visit,))
    with paste.form("paste", border=False):
        st.text_area("Or paste one", key="pasted", placeholder="name,x,y\nhome,0,0\nwork,3,4")
        st.form_submit_button("Use this data", on_click=lambda: _take(visit, st.session_state["pasted"].encode()))
    intake: Intake | None = st.session_state.get("intake")
    if intake and intake.visit is not visit:
        intake = st.session_state["intake"] = None
    # The containers keep what follows in place, and so keep its state and the keyboard's focus.
    with st.container():
        if intake:
            preview(intake)
        elif visit.is_open:
            _offer_sample_of_carried(visit)
    with st.container():
        if visit.is_open:
            _ask_for_axes(visit)
        if refusal := st.session_state.pop("refusal", None):
            st.error(as_plain_text(refusal))
    download_section(visit)


def follow_scene(visit: Visit) -> None:
    """Called after the player. If an edit there has changed what this page offers below it, reruns the page."""
    offer = visit.is_open and (type(visit.scene.table), _spare_axes(visit.scene), list(visit.walkthrough.results))
    before, st.session_state["offer"] = st.session_state.get("offer"), offer
    context = get_script_run_ctx()
    if offer != before and context and context.fragment_ids_this_run:
        st.rerun()


def _take_upload(visit: Visit) -> None:
    if file := st.session_state["upload"]:
        _take(visit, file.getvalue())
    else:
        st.session_state["intake"] = None


def _take(visit: Visit, content: bytes) -> None:
    if not visit.is_open:  # The tab has not yet sent the scene that its address names.
        visit.show(Scene.start(visit.lesson))
    st.session_state["intake"] = Intake(visit, content)


def _offer_sample_of_carried(visit: Visit) -> None:
    """For data from another lesson that is too large for this one."""
    carried: Scene | None = st.session_state.get("carried")
    if not carried or carried is visit.scene or not isinstance(table := carried.table, visit.lesson.takes):
        return
    if len(table) > visit.lesson.most and (sample := fitting_sample(table, visit.lesson.most)) is not None:
        st.info(f"You brought {described(table)}, and this lesson takes at most {visit.lesson.most:,}.")
        st.button(
            f"Use a random sample of {len(sample):,}",
            type="primary",
            on_click=lambda: _show(visit, lambda: visit.scene.with_data(sample)),
        )


def _spare_axes(scene: Scene) -> list[str]:
    """The coordinates' names, if there are more than the lesson can show."""
    table = scene.table
    if scene.lesson.planar and isinstance(table, PointTable) and table.coords.shape[1] > 2:
        return column_titles(table)
    return []


def _ask_for_axes(visit: Visit) -> None:
    if not (titles := _spare_axes(visit.scene)):
        return

    def choose(axis: int, key: str) -> None:
        pair, chosen = [0, 1], st.session_state[key]
        # Taking the other axis's column swaps the two.
        pair = [1, 0] if chosen == 1 - axis else [chosen if each == axis else each for each in pair]
        if _spare_axes(visit.scene) == titles:
            _show(visit, lambda: visit.scene.with_axes(*pair))

    st.write(f"This lesson draws two of your {len(titles):,} coordinates. Which two?")
    with st.container(horizontal=True):
        for axis, label in enumerate(("Across", "Up")):
            key = f"axis-{axis}-{hash(tuple(titles))}"
            st.selectbox(
                label, range(len(titles)), axis, titles.__getitem__, key, on_change=choose, args=(axis, key), width=240
            )


def _show(visit: Visit, make: Callable[[], Scene]) -> None:
    try:
        visit.show(make())
    except InputError as error:
        st.session_state["refusal"] = str(error)
