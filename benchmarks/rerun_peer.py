"""The player's peer: the same pictures, stepped by `st.button` and `st.plotly_chart` in a fragment.

The figures are built once and cached, so a rerun does no more than send and draw one.
"""

import numpy as np
import streamlit as st

import lso_viz


@st.cache_resource
def figures(name, path, count):
    walkthrough = lso_viz.lesson(name, lso_viz.read_points(path) if path else None)
    return [walkthrough.figure(step) for step in np.linspace(0, len(walkthrough.steps) - 1, count, dtype=int)]


@st.fragment
def stepper(pictures):
    clicks = st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Next step")
    figure = pictures[clicks % len(pictures)].update_layout(meta=clicks)
    st.plotly_chart(figure, key="chart", theme=None)


st.set_page_config(layout="wide")
stepper(figures(st.query_params["lesson"], st.query_params.get("file"), int(st.query_params["pictures"])))
