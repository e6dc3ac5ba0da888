"""The app's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from lso_viz.ui.navigation import run_current_page
from lso_viz.ui.routes import routes
from lso_viz.ui.server import SameOriginOnly, lifespan


# Defined here because pages are found beside the entry function's file. With a script in its place,
# a cold server would run the file in pages/ on its own.
def main() -> None:
    run_current_page()


app = st.App(main, lifespan=lifespan, routes=routes(), middleware=[Middleware(SameOriginOnly)])
