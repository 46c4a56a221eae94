"""The one HTTP client: redirects, size caps, pacing, retries and credentials."""

from __future__ import annotations

import io
import ssl
from collections.abc import Callable, Container, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack
from urllib.parse import urlencode

import httpx2

from parkour_mcp import __version__
from parkour_mcp.calls import step
from parkour_mcp.clock import Clock
from parkour_mcp.envelope import link, say
from parkour_mcp.errors import BadInput, BadReply, NotConfigured, Refused, TooLarge, Unreachable
from parkour_mcp.net.allowance import spend
from parkour_mcp.net.completeness import Completeness
from parkour_mcp.net.private import Privacy
from parkour_mcp.net.response import Response
from parkour_mcp.net.service import Credential, Pacer, Service
from parkour_mcp.net.transport import Transport, proxy_failed
from parkour_mcp.net.urls import host_of, resolve
from parkour_mcp.settings import Settings
from parkour_mcp.trace import timed

MIB = 1 << 20
PLAIN_LIMIT = 5 * MIB
LARGE_LIMIT = 50 * MIB
MAX_REDIRECTS = 10
USER_AGENT = f"Parkour/{__version__} (MCP web reader)"

_TIMEOUTS = {"connect": 15.0, "read": 30.0, "write": 30.0, "pool": 30.0}
_REDIRECTS = (301, 302, 303, 307, 308)
_FOR_ONE_SITE = ("Cookie", "Authorization", "Referer")
_PASSING_FAULTS = (502, 503, 504)
_RETRY_PAUSE = 0.5
_SHORT_WAIT = 3.0
_ERROR_BODY = 256 * 1024

Limit = int | Callable[[Mapping[str, str], bytes], int]
"""Bytes after decompression, or a function of the headers and the body's first bytes."""


class Options(TypedDict, total=False):
    service: Service | None
    params: Mapping[str, str | int | None]
    headers: Mapping[str, str]
    credential: Credential | None
    limit: Limit
    tolerate: Container[int]
    follow: bool
    retry: bool
    body: bytes


@dataclass(frozen=True)
class _Outgoing:
    method: str
    url: str
    service: Service | None = None
    params: Mapping[str, str | int | None] = field(default_factory=dict)
    """Added to the URL's query; None is left out."""
    headers: Mapping[str, str] = field(default_factory=dict)
    credential: Credential | None = None
    limit: Limit = LARGE_LIMIT
    tolerate: Container[int] = ()
    """Error statuses that are returned instead of raised."""
    follow: bool = True
    retry: bool = True
    """Whether a reset, a 502-504 or a short Retry-After earns one more try. Never for a POST."""
    body: bytes = b""


class _Dropped(Unreachable):
    """The connection broke; a second try may work."""


class Client:
    def __init__(
        self, settings: Settings, transport: Transport, clock: Clock, privacy: Privacy
    ) -> None:
        self._settings = settings
        self._transport = transport
        self._clock = clock
        self.pacer = Pacer(clock)
        self.privacy = privacy

    async def get(self, url: str, **options: Unpack[Options]) -> Response:
        return await self.request("GET", url, **options)

    async def request(self, method: str, url: str, **options: Unpack[Options]) -> Response:
        request = _Outgoing(method, url, **options)
        if query := urlencode({k: v for k, v in request.params.items() if v is not None}):
            request = replace(request, url=url + ("&" if "?" in url else "?") + query)
        response = await self._with_retry(request)
        if response.status < 400 or response.status in request.tolerate:
            return response
        if response.status in _service(request).throttles_with:
            wait = response.retry_after(self._clock.now())
            raise self.pacer.cool_down(_service(request), wait)
        raise response.error()

    async def close(self) -> None:
        await self._transport.aclose()

    async def _with_retry(self, request: _Outgoing) -> Response:
        may_retry = request.retry and request.method in ("GET", "HEAD")
        try:
            response = await self._follow(request)
        except _Dropped:
            if not (may_retry and await self.pacer.pause(_RETRY_PAUSE)):
                raise
            return await self._follow(request)
        wait = response.retry_after(self._clock.now())
        if wait is None and response.status in _PASSING_FAULTS:
            wait = _RETRY_PAUSE
        passing = response.status in (429, *_PASSING_FAULTS) and may_retry
        if passing and wait is not None and wait <= _SHORT_WAIT and await self.pacer.pause(wait):
            return await self._follow(request)
        return response

    async def _follow(self, request: _Outgoing) -> Response:
        service = _service(request)
        await self.pacer.turn(service)
        cookies = httpx2.Cookies()  # some sites redirect until they see their cookie
        for _ in range(MAX_REDIRECTS + 1):
            shown = self.privacy.shown(request.url)
            with (
                step(say("fetching from {}", link(host_of(request.url)))),
                timed("request", method=request.method, url=shown) as facts,
            ):
                response = await self._send(request, service, cookies)
                facts.update(status=response.status, bytes=len(response.body))
            location = response.headers.get("location")
            if not (request.follow and location and response.status in _REDIRECTS):
                return response
            sent, request = request.url, _redirected(request, response.status, location)
            self.privacy.note_redirect(sent, request.url)
        raise too_many_redirects()

    async def _send(
        self, request: _Outgoing, service: Service, cookies: httpx2.Cookies
    ) -> Response:
        outgoing = self._build(request, service)
        spend(request.url)
        if cookies:
            _add_cookies(outgoing, cookies)
        try:
            reply = await self._transport.handle_async_request(outgoing)
            reply.request = outgoing
            async with aclosing(reply):
                if reply.status_code in _REDIRECTS:
                    cookies.extract_cookies(reply)
                body = await _read(reply, request.limit) if request.method != "HEAD" else b""
        except (httpx2.HTTPError, OSError) as error:
            raise _translate(error, host_of(request.url)) from None
        if request.credential:  # error pages sometimes quote the key that they reject
            secret = request.credential.value.split()[-1].encode()
            body = body.replace(secret, b"[credential]") if reply.status_code >= 400 else body
        body = self.privacy.blanked(body) if self.privacy.covers(request.url) else body
        url = self.privacy.shown(request.url)
        return Response(url, reply.status_code, reply.headers, body, service.name)

    def _build(self, request: _Outgoing, service: Service) -> httpx2.Request:
        headers = {
            "User-Agent": self._user_agent(service),
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate, br, zstd",
            **request.headers,
            **self.privacy.headers_for(request.url),
        }
        if (credential := request.credential) and credential.applies_to(request.url):
            if not (credential.value.isascii() and credential.value.isprintable()):
                raise NotConfigured(
                    say("the key for {} holds characters that no key has", service.name),
                    say("the user should copy the key again, alone on one line"),
                )
            headers[credential.header] = credential.value
        extensions: dict[str, Any] = {"timeout": _TIMEOUTS}
        try:
            return httpx2.Request(
                request.method,
                request.url,
                headers=headers,
                content=request.body or None,
                extensions=extensions,
            )
        except (httpx2.InvalidURL, ValueError):
            cause = say("{} is not a valid URL", link(request.url))
            raise BadInput(cause, say("check the address")) from None

    def _user_agent(self, service: Service) -> str:
        if service.wants_contact and (contact := self._settings.contact):
            return f"{USER_AGENT[:-1]}; mailto:{contact})"
        return USER_AGENT


def too_many_redirects() -> BadReply:
    hint = say("the site may be in a loop or need a login; use another source")
    return BadReply(say("more than {} redirects", MAX_REDIRECTS), hint)


def _add_cookies(outgoing: httpx2.Request, cookies: httpx2.Cookies) -> None:
    """What a redirect has set goes beside the cookies that were given, and wins over them."""
    given = outgoing.headers.pop("Cookie", "")
    cookies.set_cookie_header(outgoing)
    pairs = (each.strip() for each in f"{given};{outgoing.headers.get('Cookie', '')}".split(";"))
    if by_name := {each.partition("=")[0]: each for each in pairs if each}:
        outgoing.headers["Cookie"] = "; ".join(by_name.values())


def _service(request: _Outgoing) -> Service:
    return request.service or Service(link(host_of(request.url)), cool_down=10)


def _redirected(request: _Outgoing, status: int, location: str) -> _Outgoing:
    url = resolve(request.url, location)
    if url is None:
        cause = say("the site redirects to something that is not an http or https URL")
        raise Refused(cause, say("use another source"), detail=location[:300])
    is_elsewhere = host_of(url) != host_of(request.url)
    if is_elsewhere or (request.url.startswith("https:") and not url.startswith("https:")):
        kept = {k: v for k, v in request.headers.items() if k not in _FOR_ONE_SITE}
        request = replace(request, headers=kept)
    if request.method == "POST" and status in (301, 302, 303):
        return replace(request, url=url, method="GET", body=b"")
    if request.body and is_elsewhere:
        cause = say("the service redirects a request with a body to another host")
        raise Refused(cause, say("try again later"))
    return replace(request, url=url)


async def _read(reply: httpx2.Response, limit: Limit) -> bytes:
    """The declared length is checked first, then the stream as it is decompressed."""
    wanted = 200 <= reply.status_code < 300
    declared = reply.headers.get("content-length", "")
    length = int(declared) if declared.isascii() and declared.isdigit() else 0

    def check(size: int, start: bytes) -> None:
        most = limit if isinstance(limit, int) else limit(reply.headers, start)
        if wanted and max(size, length) > most:
            cause = say("the response is larger than the limit of {} MiB", round(most / MIB))
            error = TooLarge(cause, say("look for a smaller or multi-page version"))
            error.limit = most
            raise error

    body, start = io.BytesIO(), b""  # joining a list of chunks would hold a large body twice
    check(0, b"")
    completeness = Completeness(reply)
    async for chunk in reply.aiter_bytes():
        body.write(chunk)
        start = start or chunk[:1024]
        check(body.tell(), start)
        if not wanted and body.tell() > _ERROR_BODY:
            break
    if wanted:
        completeness.check()
    return body.getvalue()


def _translate(error: Exception, name: str) -> Unreachable:
    host, later = link(name), say("try again later, or use another source")
    if isinstance(error, httpx2.TimeoutException | TimeoutError):
        return Unreachable(say("timed out waiting for {}", host), later)
    if tls := _tls_cause(error):
        invalid = isinstance(tls, ssl.SSLCertVerificationError)
        why = say("its certificate is not trusted") if invalid else say("the handshake broke off")
        hint = say("check the URL; for a company's own authority, the user can set PARKOUR_CA_FILE")
        return Unreachable(say("TLS failed for {}: {}", host, why), hint)
    if isinstance(error, httpx2.ProxyError):
        return proxy_failed(name)
    if isinstance(error, httpx2.ConnectError):
        return Unreachable(say("could not connect to {}", host), later)
    if isinstance(error, httpx2.DecodingError):
        return Unreachable(say("{} sent a body that does not decompress", host), later)
    return _Dropped(say("the connection to {} broke before the reply was complete", host), later)


def _tls_cause(error: BaseException | None) -> ssl.SSLError | None:
    while error is not None and not isinstance(error, ssl.SSLError):
        error = error.__cause__ or error.__context__
    waiting = isinstance(error, ssl.SSLWantReadError | ssl.SSLWantWriteError)
    return None if waiting else error
