"""Serving Streamable HTTP at /mcp."""

from __future__ import annotations

import hmac
import socket
import sys
from urllib.parse import urlsplit

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from parkour_mcp.app import App
from parkour_mcp.envelope import echo, say
from parkour_mcp.errors import NotConfigured
from parkour_mcp.net.guard import literal_address
from parkour_mcp.server import build_server
from parkour_mcp.server.cancelling import Cancellable

TOKEN = "PARKOUR_HTTP_TOKEN"


class _Gate:
    """Keeps out web pages (Origin), DNS rebinding (Host) and strangers (the token)."""

    def __init__(self, inner: ASGIApp, token: str | None) -> None:
        self._inner = inner
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal or self._inner)(scope, receive, send)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        if "origin" in headers and not _is_loopback_url(headers["origin"]):
            return PlainTextResponse("Requests from web pages are not accepted.", 403)
        if self._token is None:
            local = _is_loopback_url("//" + headers.get("host", ""))
            return None if local else PlainTextResponse("The Host must be loopback.", 421)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.encode(), self._token.encode()):
            return None
        return PlainTextResponse("A bearer token is needed.", 401, {"WWW-Authenticate": "Bearer"})


def _is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host == "localhost"


def _is_loopback_url(url: str) -> bool:
    try:
        return _is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


async def serve(app: App, host: str, port: int) -> None:
    settings = app.context.settings
    token = settings.key(TOKEN)
    if token is None and not _is_loopback(host):
        cause = say("serving on {} needs a bearer token", echo(host))
        raise NotConfigured(cause, settings.how_to_set(TOKEN))
    # The SDK checks these headers only for three spellings of loopback; the gate does it for all.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server = build_server(app)
    inner = server.streamable_http_app(stateless_http=True, transport_security=unchecked)
    gate = _Gate(Cancellable(inner), token)
    config = uvicorn.Config(gate, log_level="warning", timeout_graceful_shutdown=2)
    with _listen(host, port) as listener:
        shown = f"[{host}]" if ":" in host else host
        address = f"http://{shown}:{listener.getsockname()[1]}/mcp"
        print(f"Serving MCP at {address}", file=sys.stderr, flush=True)
        async with app:
            await _Server(config).serve([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, *_: object) -> None:
        """uvicorn would raise the signal again on its way out, before the app has closed."""
        self.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError):
        cause = say("cannot listen on {} port {}", echo(host), port)
        raise NotConfigured(cause, say("choose another --host or --port")) from None
