import streamlit as st

from lso_viz.player.gallery import gallery_json
from lso_viz.ui.component import mount

st.session_state.pop("visit", None)
with st.container(key="home"):
    st.title("What is close to what?", anchor=False)
    st.markdown(
        """
Comparing every pair of *n* points takes *n*² steps. This course is about the algorithms that do better, and
why they can be trusted. It assumes big-O notation and nothing else.

Each lesson runs a real algorithm one step at a time. Step with **←** and **→** or a clicker, predict what comes
next, drag the points or load your own, and watch a live check test the claim against brute force.
"""
    )
    mount("gallery", {"chapters": gallery_json()})
