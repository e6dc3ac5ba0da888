"""Exporting the scene on screen, or a lecture."""

import mimetypes
import re
from typing import Any

import streamlit as st

from lso_viz.core.inputs import InputError
from lso_viz.export.files import export
from lso_viz.scenes.lecture import Talk
from lso_viz.ui.markdown import as_plain_text

# The words for each choice, its file's extension, and which steps it asks for.
FORMATS = {
    "Web page that plays offline (HTML)": (".html", ""),
    "Slides, one step to a page (PDF)": (".pdf", "steps"),
    "Animation (GIF)": (".gif", "steps"),
    "One picture, for LaTeX (PDF)": (".pdf", "step"),
    "One picture (SVG)": (".svg", "step"),
    "One picture (PNG)": (".png", "step"),
    "Scene file, to open here again (JSON)": (".json", ""),
}


@st.dialog("Export")
def export_dialog(talk: Talk) -> None:
    suffix, asks = FORMATS[st.radio("Format", FORMATS)]
    count, options = len(talk.steps), dict[str, Any]()
    name = re.sub(r"\W+", "-", talk.title.lower()).strip("-") or "lecture"
    if asks == "step":
        options["step"] = st.number_input("Step to draw", 1, count, talk.parts[0].opening + 1) - 1
        name += f"-{options['step'] + 1}"
    elif asks and count > 1:
        first, last = st.slider("Steps", 1, count, (1, count))
        options["steps"] = range(first - 1, last)
    if asks:
        options["dark"] = st.toggle("Dark colors")
    else:
        st.caption("The file holds the scene's data, and a lecture's notes.")
    if st.button("Make the file", type="primary"):
        bar = st.progress(0.0, "Drawing…")
        try:
            content = export(talk, suffix, progress=lambda share: bar.progress(share, "Drawing…"), **options)
        except InputError as error:
            bar.error(as_plain_text(str(error)))
        else:
            label = as_plain_text(f"Download {name}{suffix}")
            bar.download_button(label, content, name + suffix, mimetypes.types_map[suffix], on_click="ignore")
