"""The app's pages and their common frame."""

from pathlib import Path

import streamlit as st

from lso_viz.scenes.catalog import CHAPTERS, find_lesson

LECTURES_PAGE = "pages/lectures.py"
_FRAME_STYLES = Path(__file__).with_name("frame.css")


def page_of(lesson: str) -> str:
    return f"pages/{find_lesson(lesson).name.replace('-', '_')}.py"


def run_current_page() -> None:
    st.set_page_config(layout="wide", page_icon="📐")
    front = [st.Page("pages/home.py", title="lso-viz", default=True), st.Page(LECTURES_PAGE, title="Lectures")]
    sections = {"": front} | {
        title: [st.Page(page_of(name), title=find_lesson(name).title, url_path=name) for name in names]
        for title, _, names in CHAPTERS
    }
    page = st.navigation(sections, position="hidden" if st.context.is_embedded else "top")
    st.html(_FRAME_STYLES)
    if st.context.is_embedded:
        st.html(_FRAME_STYLES.with_name("embedded.css"))
    page.run()
