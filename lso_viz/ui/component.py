"""The player's script as a Streamlit component."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from lso_viz.player import bundle
from lso_viz.ui.navigation import page_of
from lso_viz.ui.server import plotly_path


@cache
def _renderer() -> ComponentRenderer:
    # Plotly puts its styles in the document's head, which a shadow root would not see.
    script = bundle.script("address", "editor", "streamlit")
    return st.components.v2.component("lso_player", js=script, css=bundle.styles(), isolate_styles=False)


def mount(key: str, data: dict[str, Any], answer: Callable[[Mapping[str, Any]], None] | None = None) -> None:
    """Shows the player or the gallery. `answer` gets the player's requests, ahead of the rerun they cause."""

    def on_request() -> None:
        request = st.session_state[key].get("request")
        if answer and request and "action" in request:
            answer(request)

    shown = _renderer()(key=key, data=data | {"plotly": plotly_path()}, on_request_change=on_request)
    if (request := shown.get("request")) and "go" in request:
        st.switch_page(page_of(request["go"]))
