"""A lesson's page: the player, and under it the reader's data and the experiment."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lso_viz.scenes.catalog import find_lesson
from lso_viz.ui.component import mount, player_is_up
from lso_viz.ui.data_section import data_section, follow_scene
from lso_viz.ui.download_section import download_section
from lso_viz.ui.experiment_section import experiment_section
from lso_viz.ui.table_section import table_section
from lso_viz.ui.visit import Visit, visit_to


def show_lesson(name: str) -> None:
    visit = visit_to(find_lesson(name))
    # Edits rerun the player alone, unless the table is open and has to follow them.
    (_player if st.session_state.get("show-table") else st.fragment(_player))(visit)
    if not _wants_sections():
        return
    st.session_state["sections-shown"] = True
    with st.container(key="below"):
        if visit.lesson.takes:
            data_section(visit)
            table_section(visit)
        else:
            download_section(visit)
        if visit.lesson.experiment:
            experiment_section(visit, visit.lesson.experiment)


def _player(visit: Visit) -> None:
    mount(f"player-{visit.lesson.name}", visit.reply, visit.answer)
    follow_scene(visit)
    context = get_script_run_ctx()
    if _wants_sections() and "sections-shown" not in st.session_state and context and context.fragment_ids_this_run:
        st.rerun()


def _wants_sections() -> bool:
    """The widgets below the player load some thirty scripts, so on a first visit they wait for its picture."""
    return player_is_up() and not st.context.is_embedded
