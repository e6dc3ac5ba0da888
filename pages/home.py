import streamlit as st

from lso_viz.player.gallery import COURSE_INTRO, COURSE_TITLE, gallery_json
from lso_viz.ui.component import mount

st.session_state.pop("visit", None)
with st.container(key="home"):
    st.title(COURSE_TITLE, anchor=False)
    st.markdown(
        f"""
{COURSE_INTRO}

Each lesson runs a real algorithm one step at a time. Step with **←** and **→** or a clicker, predict what comes
next, drag the points or load your own, and watch a live check test the claim against brute force. To teach with
it, press **F** in any lesson, or start from one of the **Lectures**.
"""
    )
    mount("gallery", {"chapters": gallery_json()})
