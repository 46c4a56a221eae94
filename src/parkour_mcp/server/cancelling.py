"""Cancellation over HTTP, for clients that send it as a message of its own.

The server keeps no sessions, so that a restart or a bare POST just works. A client is still given
a session id, whose only use is to tell its request ids from another client's.
"""

from __future__ import annotations

import asyncio
import json
import secrets
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SESSION = "mcp-session-id"

_Running = dict[tuple[str, str], asyncio.Event]
"""By session and request id: what is set to cancel the call."""


class Cancellable:
    def __init__(self, inner: ASGIApp) -> None:
        self._inner = inner
        self._running: _Running = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._inner(scope, receive, send)
        exchange = _Exchange(Headers(scope=scope).get(_SESSION), self._running, receive, send)
        try:
            await self._inner(scope, exchange.receive, exchange.send)
            await exchange.finish()
        finally:
            exchange.forget()


class _Exchange:
    """One request and its response. To the SDK, a cancelled call's client has hung up."""

    def __init__(
        self, session: str | None, running: _Running, receive: Receive, send: Send
    ) -> None:
        self._session, self._running = session, running
        self._receive, self._send = receive, send
        self._body = bytearray()
        self._message: dict[str, Any] = {}
        self._cancelled = asyncio.Event()
        self._is_streaming = False

    async def receive(self) -> Message:
        if self._message:
            return await self._hang_up()
        event = await self._receive()
        self._body += event.get("body", b"")
        if not event.get("more_body"):
            self._note(_json_object(self._body))
        return event

    async def send(self, event: Message) -> None:
        starts = event["type"] == "http.response.start"
        if starts and self._message.get("method") == "initialize":
            MutableHeaders(scope=event)[_SESSION] = secrets.token_hex(16)
        self._is_streaming = starts or event.get("more_body", False)
        await self._send(event)

    async def finish(self) -> None:
        if self._is_streaming and self._cancelled.is_set():
            await self._send({"type": "http.response.body"})

    def forget(self) -> None:
        key = self._key(self._message.get("id"))
        if self._running.get(key) is self._cancelled:
            del self._running[key]

    def _note(self, message: dict[str, Any]) -> None:
        self._message = message
        if self._session and message.get("method") == "tools/call":
            self._running[self._key(message.get("id"))] = self._cancelled
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": request_id}}:
                if call := self._running.get(self._key(request_id)):
                    call.set()

    def _key(self, request_id: object) -> tuple[str, str]:
        return self._session or "", str(request_id)

    async def _hang_up(self) -> Message:
        """Once the body has been read, all that can still come is the end."""
        ends = [asyncio.ensure_future(self._receive()), asyncio.create_task(self._cancelled.wait())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in ends:
                each.cancel()
        return {"type": "http.disconnect"}


def _json_object(body: bytearray) -> dict[str, Any]:
    """The SDK answers whatever is malformed."""
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}
