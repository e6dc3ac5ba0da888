"""A lesson's experiment, run on request."""

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.figures.layout import plot_figure
from lso_viz.story.lesson import Experiment
from lso_viz.ui.markdown import as_plain_text
from lso_viz.ui.visit import Visit


@st.fragment
def experiment_section(visit: Visit, experiment: Experiment) -> None:
    st.subheader(f"Experiment: {experiment.title}", anchor=False)
    st.write(as_plain_text(experiment.about))
    if st.button("Run the experiment", type="primary") and visit.is_open:
        bar = st.progress(0.0)
        try:
            visit.findings = experiment.run(visit.scene.run(), lambda share: bar.progress(min(float(share), 1.0)))
        except InputError as error:
            st.error(as_plain_text(str(error)))
        bar.empty()
    for plot in visit.findings:
        st.plotly_chart(
            plot_figure(plot, st.context.theme.type == "dark"), theme=None, config={"displayModeBar": False}
        )
        st.write(as_plain_text(plot.caption))
