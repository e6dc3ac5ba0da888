"""What the app adds to Streamlit's web server."""

import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from lso_viz.player.bundle import plotly_script
from lso_viz.scenes.catalog import all_lessons


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Readies the process before its first visitor."""
    keep_uploads_in_memory()
    all_lessons()
    yield


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload of more than 1 MB to a temporary file. Streamlit caps the size on its own."""
    MultiPartParser.spool_max_size = 0  # never


@cache
def plotly_path() -> str:
    # Streamlit does not put its base path in front of an app's own routes.
    parts = [st.get_option("server.baseUrlPath").strip("/"), "lso-viz", f"plotly-{version('plotly')}.js"]
    return "/" + "/".join(filter(None, parts))


def plotly_route() -> Route:
    compressed = cache(lambda: gzip.compress(plotly_script(), 6))

    def serve(request: Request) -> Response:
        headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(plotly_script(), headers=headers, media_type="text/javascript")
        return Response(compressed(), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript")

    return Route(plotly_path(), serve)


class PreloadPlotly:
    """Has the browser fetch Plotly along with the page, instead of once the player is mounted."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_hint(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    headers.append("Link", f"<{plotly_path()}>; rel=preload; as=script")
            await send(message)

        await self.app(scope, receive, with_hint)


class SameOriginOnly:
    """Refuses requests made by other sites' pages. Streamlit would look up this machine's public address
    on the internet to judge them."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        responder = self.app
        if scope["type"] != "lifespan":
            headers = Headers(scope=scope)
            if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
                refusal = PlainTextResponse("Requests from other sites are refused.", 403)
                responder = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await responder(scope, receive, send)
