"""What the browser fetches before Streamlit connects: the page that starts the app, and Plotly."""

import gzip
from functools import cache, partial

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from lso_viz.player.bundle import plotly_script
from lso_viz.scenes.catalog import LESSONS, find_lesson
from lso_viz.ui.component import PLOTLY_PATH
from lso_viz.ui.first_page import lesson_page, plain_page


def routes() -> list[Route]:
    # Streamlit does not put its base path in front of an app's own routes.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = [Route(f"{base}/{name}", partial(_serve_page, name)) for name in ("", "lectures", *LESSONS)]
    return [*pages, Route(f"{base}/{PLOTLY_PATH}", _serve_plotly)]


def _serve_page(name: str, request: Request) -> Response:
    page = lesson_page(find_lesson(name), request.query_params) if name in LESSONS else plain_page()
    return HTMLResponse(page, headers={"Cache-Control": "no-store"})


def _serve_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(plotly_script(), headers=headers, media_type="text/javascript")
    return Response(_compressed_plotly(), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript")


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(plotly_script(), 6)
