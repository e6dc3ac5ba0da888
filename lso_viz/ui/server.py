"""The server's start-up, and its guard against other sites."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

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
