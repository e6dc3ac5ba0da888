"""A lesson's experiment, run on request."""

import streamlit as st

from lso_viz.figures.layout import plot_figure
from lso_viz.story.lesson import Experiment
from lso_viz.ui.experiment_jobs import Job
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit

POLL_SECONDS = 0.5


@st.fragment
def experiment_section(visit: Visit, experiment: Experiment) -> None:
    st.subheader(as_plain_text(f"Experiment: {experiment.title}"), anchor=False)
    st.write(as_plain_text(experiment.about))
    owner, job = st.session_state.get("experiment", (None, None))
    if st.button("Run the experiment", type="primary") and visit.is_open:
        if job:
            job.stop()
        owner, job = st.session_state["experiment"] = visit, Job(visit.scene)
    if owner is not visit:
        st.session_state.pop("experiment", None)
    elif not job.is_over():
        _progress(job)
    elif job.refusal:
        st.error(as_plain_text(job.refusal))
    else:
        for number, plot in enumerate(job.findings):
            figure = plot_figure(plot, st.context.theme.type == "dark")
            st.plotly_chart(figure, theme=None, config={"displayModeBar": False}, key=f"finding-{number}")
            st.write(as_plain_text(plot.caption))


@st.fragment(run_every=POLL_SECONDS)
def _progress(job: Job) -> None:
    """Short reruns instead of one long one, so that the reader can go on editing meanwhile."""
    if job.is_over():
        st.rerun()
    st.progress(job.share or 0.0, "Waiting for other readers' experiments…" if job.share is None else "Running…")
    st.button("Stop", on_click=job.stop)
