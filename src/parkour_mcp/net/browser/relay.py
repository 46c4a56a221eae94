"""The browser's requests to a private host, made for it by our own client.

The browser would send added headers on to wherever a redirect leads, and does not know the
user's certificate settings. This way it never holds a token, and no page's script can read one.
"""

from __future__ import annotations

import asyncio
import contextvars
import json
from typing import TYPE_CHECKING, cast

import httpx2

from parkour_mcp.errors import ParkourError
from parkour_mcp.net.client import MAX_REDIRECTS, Client, too_many_redirects
from parkour_mcp.net.response import Response
from parkour_mcp.net.tls import CERTIFICATE_SETTINGS
from parkour_mcp.net.urls import host_of, resolve
from parkour_mcp.settings import Settings

if TYPE_CHECKING:
    from playwright.async_api import Request, Route

    from parkour_mcp.net.browser.proxy import Proxy

_OF_THE_CONNECTION = (
    *("host", "connection", "content-length", "transfer-encoding"),
    *("accept-encoding", "content-encoding", "proxy-authorization"),
)


class Relay:
    """One for each render."""

    def __init__(self, http: Client, settings: Settings, proxy: Proxy) -> None:
        self._http = http
        self._proxy = proxy
        self._has_own_authority = any(map(settings.text, CERTIFICATE_SETTINGS))
        self._redirects = 0
        self._pending: set[asyncio.Task[Response]] = set()

    def takes(self, request: Request, is_navigation: bool) -> bool:
        """A public page may link to a private one, but its scripts and forms get no headers."""
        privacy, url = self._http.privacy, request.url
        needs_trust = self._has_own_authority and url.startswith("https:") and privacy.is_named(url)
        if not (needs_trust or privacy.headers_for(url)):
            return False
        if is_navigation and request.method == "GET":
            return True
        frame = request.frame
        asker = frame.parent_frame if request.is_navigation_request() else None
        return privacy.is_named((asker or frame).url)

    async def answer(self, route: Route, request: Request) -> None:
        try:
            response = await self._fetch(request)
            self._proxy.count(len(response.body))
            target = self._redirect(response)
        except ParkourError as error:
            self._proxy.record(host_of(request.url), error)
            await route.abort("aborted")
            return
        received = cast(httpx2.Headers, response.headers)
        headers = {k: v for k, v in received.items() if k not in _OF_THE_CONNECTION}
        cookies = {"set-cookie": "\n".join(received.get_list("set-cookie"))}
        if target:  # the request after a real redirect would not be offered to us
            literal = json.dumps(target).replace("<", "\\u003c")
            script = f"<script>location.replace({literal})</script>"
            await route.fulfill(headers=cookies, content_type="text/html", body=script)
        else:
            await route.fulfill(
                status=response.status, headers=headers | cookies, body=response.body
            )

    def close(self) -> None:
        for task in self._pending:
            task.cancel()

    async def _fetch(self, request: Request) -> Response:
        sent = await request.all_headers()
        kept = (name for name in sent if name not in _OF_THE_CONNECTION and name[0] != ":")
        fetching = self._http.request(
            request.method,
            request.url,
            headers={name.title(): sent[name] for name in kept},
            body=request.post_data_buffer or b"",
            tolerate=range(400, 600),
            follow=not request.is_navigation_request(),
            retry=False,
        )
        # Playwright calls back in the context of the call that started it, which may be long over.
        task = asyncio.create_task(fetching, context=contextvars.Context())
        self._pending.add(task)
        task.add_done_callback(self._pending.discard)
        return await task

    def _redirect(self, response: Response) -> str | None:
        location = response.headers.get("location") if 300 <= response.status < 400 else None
        self._redirects = self._redirects + 1 if location else 0
        if self._redirects > MAX_REDIRECTS:
            raise too_many_redirects()
        return resolve(response.url, location) if location else None
