"""What the browser fetches before Streamlit connects: the page that starts the app, and Plotly."""

import gzip
from functools import cache
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from lso_viz.player.bundle import plotly_script
from lso_viz.scenes.catalog import LESSONS

PLOTLY_PATH = f"lso-viz/plotly-{version('plotly')}.js"
_STREAMLIT_FILES = Path(st.__file__).with_name("static")
# Unless told where the server is, Streamlit first tries the lesson's name as its base path.
_HEAD_START = f"""<script>
  window.__streamlit = {{ BACKEND_BASE_URL: new URL(".", location).href }};
  window.lsoPlotly = new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), {{ src: "{PLOTLY_PATH}", onload, onerror }})));
</script>"""
# Has Chrome compile Plotly on another core as it arrives, instead of piece by piece while the page waits.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"


def routes() -> list[Route]:
    # Streamlit does not put its base path in front of an app's own routes.
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = [Route(f"{base}/{name}", _serve_page) for name in ("", "lectures", *LESSONS)]
    return [*pages, Route(f"{base}/{PLOTLY_PATH}", _serve_plotly)]


def _serve_page(request: Request) -> Response:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache"})


@cache
def _page() -> str:
    page = (_STREAMLIT_FILES / "index.html").read_text(encoding="utf-8")
    # Streamlit would ask for its component support only once a component has arrived.
    support = [f"./static/js/{file.name}" for file in _STREAMLIT_FILES.glob("static/js/BidiComponent.*.js")]
    early = "".join(f'<script type="module" src="{path}"></script>' for path in support)
    return page.replace("</head>", f"{_HEAD_START}{early}</head>")


def _serve_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(plotly_script(), headers=headers, media_type="text/javascript")
    return Response(_compressed_plotly(), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript")


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(_COMPILE_HINT + plotly_script(), 6)
