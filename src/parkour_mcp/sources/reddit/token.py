"""The application-only OAuth grant, with the user's own client id."""

from __future__ import annotations

import asyncio
import base64
from urllib.parse import urlencode

from parkour_mcp.envelope import say
from parkour_mcp.errors import NotConfigured, UnexpectedShape
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential, Service
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.reddit.limits import heed_limit
from parkour_mcp.sources.reddit.refusals import refusal

REDDIT = Service(say("Reddit"), cool_down=60)

_URL = "https://www.reddit.com/api/v1/access_token"
_WITH_SECRET = {"grant_type": "client_credentials"}
_WITHOUT_SECRET = {
    "grant_type": "https://oauth.reddit.com/grants/installed_client",
    "device_id": "DO_NOT_TRACK_THIS_DEVICE",
}
_MARGIN = 60.0


class _Grant(Model):
    access_token: str = ""
    expires_in: float = 3600
    error: str = ""


class Tokens:
    def __init__(self, context: Context, client_id: str, secret: str) -> None:
        self._context = context
        self._secret = secret
        pair = base64.b64encode(f"{client_id}:{secret}".encode("utf-8", "replace")).decode()
        self._basic = Credential(("www.reddit.com",), f"Basic {pair}")
        self._lock = asyncio.Lock()
        self._token: Credential | None = None
        self._expires = 0.0

    async def current(self, rejected: Credential | None = None) -> Credential:
        async with self._lock:
            now = self._context.clock.monotonic()
            if self._token is None or self._token is rejected or now >= self._expires:
                grant = await self._grant()
                self._token = Credential(("oauth.reddit.com",), f"bearer {grant.access_token}")
                self._expires = now + grant.expires_in - min(_MARGIN, grant.expires_in / 2)
            return self._token

    def not_accepted(self, detail: str = "") -> NotConfigured:
        hint = say(
            "the user should check REDDIT_CLIENT_ID, that REDDIT_CLIENT_SECRET is set if and only"
            " if the app has a secret, and that Reddit still admits the app. Without a client id,"
            " a third-party archive is read"
        )
        return NotConfigured(say("Reddit did not accept the client id"), hint, detail=detail)

    async def _grant(self) -> _Grant:
        response = await self._request()
        heed_limit(self._context, REDDIT, response)
        if response.status in (400, 401):
            raise self.not_accepted()
        if response.status != 200:
            raise refusal(response) if response.status == 403 else response.error()
        grant = response.json(_Grant)
        if grant.error:
            raise self.not_accepted(grant.error[:200])
        if not grant.access_token:
            raise UnexpectedShape(REDDIT.name, "It has no access token.")
        return grant

    async def _request(self) -> Response:
        return await self._context.http.request(
            "POST",
            _URL,
            service=REDDIT,
            credential=self._basic,
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            body=urlencode(_WITH_SECRET if self._secret else _WITHOUT_SECRET).encode(),
            follow=False,
            tolerate=range(400, 600),
        )
