"""One call's page: what it may load, what it is waiting for, and where it has been sent."""

from __future__ import annotations

import asyncio
import contextlib
from functools import cache
from importlib.resources import files
from typing import Self, TypeVar

from playwright.async_api import BrowserContext, Error, Frame, Page, Request, Response, Route
from pydantic import TypeAdapter, ValidationError

from parkour_mcp.envelope import Safe, ident, link, say
from parkour_mcp.errors import BadReply, ParkourError, Refused, TooLarge, Unreachable, Unreadable
from parkour_mcp.net.browser.proxy import Proxy
from parkour_mcp.net.browser.relay import Relay
from parkour_mcp.net.guard import Guard
from parkour_mcp.net.urls import host_of, port_of

T = TypeVar("T")

FROZEN_SECONDS = 10
_BRINGS_CONTENT = ("document", "script", "stylesheet", "xhr", "fetch")
_MAX_POPUPS = 3


@cache
def script(name: str) -> str:
    return (files(__package__) / "scripts" / f"{name}.js").read_text(encoding="utf-8")


class Tab:
    page: Page

    def __init__(self, proxy: Proxy, relay: Relay, guard: Guard, check_all: bool) -> None:
        self._proxy = proxy
        self._relay = relay
        self._guard = guard
        self._check_all = check_all
        self._popups = 0
        self.follows_popups = False
        self.skipped = {"image", "media", "font"}
        """Kinds of request that bring no text."""
        self.pending: set[Request] = set()
        self.response: Response | None = None
        """To the latest navigation of the page."""
        self.failed: Request | None = None
        """That navigation, if it failed."""

    @classmethod
    async def open(
        cls, context: BrowserContext, proxy: Proxy, relay: Relay, guard: Guard, check_all: bool
    ) -> Self:
        """`check_all` is for engines that might bypass a proxy for loopback."""
        tab = cls(proxy, relay, guard, check_all)
        tab.page, *_ = await asyncio.gather(
            context.new_page(), context.add_init_script(script("prepare"))
        )
        await context.route("**/*", tab._admit)
        context.on("page", tab._on_popup)
        context.on("request", tab._on_request)
        context.on("response", tab._on_response)
        context.on("requestfinished", lambda request: tab.pending.discard(request))
        context.on("requestfailed", tab._on_failure)
        return tab

    @property
    def withheld(self) -> list[Safe]:
        """What the page asked for and we did not let it have."""
        failures = self._proxy.failures.values()
        refused = sum(isinstance(error, Refused) for error in failures)
        by_guard = say("the address guard refused {} of the hosts it asked for", refused)
        by_size = [error.cause for error in failures if isinstance(error, TooLarge)]
        return ([by_guard] if refused else []) + by_size[:1]

    @property
    def is_navigating(self) -> bool:
        """Whether the page is waiting for its next document to begin."""
        answered = self.response.request if self.response else None
        return any(each != answered and self._is_navigation(each) for each in self.pending)

    def is_lost(self, error: Error) -> bool:
        closed = "closed" in error.message and not self._popups  # a pop-up may close itself
        return closed or self.page.is_closed() or "crashed" in error.message

    async def ask(self, frame: Frame, name: str, shape: type[T], argument: object = None) -> T:
        """Run one of our scripts. The page can tamper with it, so its result is checked."""
        try:
            async with asyncio.timeout(FROZEN_SECONDS):
                result = await frame.evaluate(script(name), argument)
            return TypeAdapter(shape).validate_python(result)
        except TimeoutError:
            raise frozen() from None
        except ValidationError:
            raise tampered() from None

    async def dominant_frame(self) -> Frame | None:
        """The iframe that holds the page's content, if one does."""
        if not self.page.main_frame.child_frames:
            return None
        try:
            async with asyncio.timeout(FROZEN_SECONDS):
                element = (await self.page.evaluate_handle(script("dominant"))).as_element()
                frame = await element.content_frame() if element else None
        except TimeoutError:
            raise frozen() from None
        # A frame that never got a document would keep a script waiting for one.
        return (
            frame if frame and frame.url.startswith(("http", "about:", "blob:", "data:")) else None
        )

    async def navigation_ended(self) -> None:
        """The event that says why a navigation failed can come just after the failure."""
        for _ in range(50):
            if not any(map(self._is_navigation, self.pending)):
                return
            await asyncio.sleep(0.01)

    def navigation_error(self) -> ParkourError | None:
        if self.failed is None:
            return None
        host, failure = host_of(self.failed.url), self.failed.failure or ""
        if known := self._proxy.failures.get(host):
            return known
        if any(word in failure.upper() for word in ("ABORT", "CANCEL", "INTERRUPT")):
            return None  # a download, a 204 or a newer navigation: the page stays as it is
        elsewhere = say("try again later, or use another source")
        if "REDIRECT" in failure:
            return BadReply(
                say("{} redirects in a loop or away from the web", link(host)), elsewhere
            )
        code = ident(failure.removeprefix("net::"), r"[A-Z0-9_]{3,60}") or say("a network error")
        return Unreachable(say("the browser could not load {}: {}", link(host), code), elsewhere)

    async def _admit(self, route: Route, request: Request) -> None:
        """The proxy is the guard. Stopping a navigation here leaves the page on the screen."""
        allowed = request.resource_type not in self.skipped
        if allowed and (self._check_all or self._is_navigation(request)):
            try:
                await self._guard.check_for_proxy(host_of(request.url), port_of(request.url))
            except Refused as refusal:
                self._proxy.record(host_of(request.url), refusal)
                allowed = False
        with contextlib.suppress(Error):  # the page may have gone
            if allowed and self._relay.takes(request, self._is_navigation(request)):
                await self._relay.answer(route, request)
            else:
                await (route.continue_() if allowed else route.abort("aborted"))

    def _is_navigation(self, request: Request) -> bool:
        if not request.is_navigation_request():
            return False
        try:
            return request.frame == self.page.main_frame
        except Error:  # a pop-up's first request comes before its frame
            return self.follows_popups

    def _on_request(self, request: Request) -> None:
        if request.resource_type in _BRINGS_CONTENT:
            self.pending.add(request)

    def _on_response(self, response: Response) -> None:
        if self._is_navigation(response.request):
            self.response, self.failed = response, None

    def _on_failure(self, request: Request) -> None:
        self.pending.discard(request)
        if self._is_navigation(request):
            self.failed = request

    async def _on_popup(self, popup: Page) -> None:
        """A window that a step opens is what the caller wants to read."""
        if self.follows_popups and self._popups < _MAX_POPUPS and not popup.is_closed():
            self._popups += 1
            opener, self.page = self.page, popup
            popup.once("close", lambda _: self._return_to(opener, popup))
        else:
            with contextlib.suppress(Error):
                await popup.close()

    def _return_to(self, opener: Page, popup: Page) -> None:
        if self.page == popup:
            self.page, self.response, self.failed = opener, None, None


def tampered() -> Unreadable:
    cause = say("the page's scripts stop it from being read")
    return Unreadable(cause, say("read it without requires_js"))


def frozen() -> Unreadable:
    return Unreadable(
        say("the page stopped responding: a script does not end, or the page is too large"),
        say("read it without requires_js"),
    )
