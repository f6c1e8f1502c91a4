"""Holds a route to the server's allowed host names, which Streamlit checks only for its pages."""

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

NOT_ALLOWED = "Orderlens does not answer to this host name. Start it with --allow-host NAME."


def _only_allowed(app: ASGIApp, /) -> ASGIApp:
    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        is_allowed = is_host_allowed(Headers(scope=scope).get("host"))
        await (app if is_allowed else PlainTextResponse(NOT_ALLOWED, 403))(scope, receive, send)

    return checked


ONLY_ALLOWED = [Middleware(_only_allowed)]
