"""Reddit: through its API with the user's client id, else from a third-party archive."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

from parkour_mcp.calls import optional
from parkour_mcp.document import Document
from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput, NotConfigured, NotFound
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.urls import resolve
from parkour_mcp.settings import Setting
from parkour_mcp.sources.base import Ask, Context, Handover, Route, Source
from parkour_mcp.sources.reddit import writing
from parkour_mcp.sources.reddit.api import RedditApi
from parkour_mcp.sources.reddit.archive import Archive
from parkour_mcp.sources.reddit.discussions import Discussions
from parkour_mcp.sources.reddit.things import Backend
from parkour_mcp.sources.reddit.urls import SITE, RedditList, RedditThread, Share, parse


class Reddit(Source):
    advertised = "Reddit"
    declares = (
        Setting(
            "REDDIT_CLIENT_ID",
            "The id of your own Reddit app; Reddit is then read through its API.",
            secret=True,
            label="Reddit client id",
        ),
        Setting(
            "REDDIT_CLIENT_SECRET",
            "That app's secret, if it has one.",
            secret=True,
            label="Reddit client secret",
        ),
        Setting(
            "PARKOUR_REDDIT_ARCHIVE",
            "`0` stops Reddit being read from a third-party archive when there is no client id.",
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._discussions = Discussions(context.clock)

    def probes(self) -> Sequence[Probe]:
        settings = self.settings
        if settings.key("REDDIT_CLIENT_ID") or not settings.switch("PARKOUR_REDDIT_ARCHIVE", True):
            return []
        url = "https://arctic-shift.photon-reddit.com/api/posts/ids?ids=3hahrw"
        return [Probe("Reddit archive", url, b'"data"')]

    def route(self, ask: Ask) -> Route | None:
        # Reddit's own pages are a login wall to us, so there is nothing to fall back on.
        claim = partial(Route, fallback=False)
        match wanted := parse(ask):
            case RedditThread():
                focus = wanted.comment if wanted.comment and not wanted.more else None
                return claim(f"reddit:{wanted.url}", partial(self._discussion, wanted), focus)
            case RedditList():
                return claim(f"reddit:{wanted.url()}", partial(self._listing, wanted))
            case Share():
                return claim(f"reddit:{wanted.path}", partial(self._share, wanted.path))
        return None

    @cached_property
    def _backend(self) -> Backend:
        if client_id := self.settings.key("REDDIT_CLIENT_ID"):
            return RedditApi(
                self.context, client_id, self.settings.key("REDDIT_CLIENT_SECRET") or ""
            )
        if self.settings.switch("PARKOUR_REDDIT_ARCHIVE", default=True):
            return Archive(self.context)
        raise NotConfigured(
            say("Reddit cannot be read without a client id, and the archive is turned off"),
            say(
                "a user with a Reddit app can {}; or unset PARKOUR_REDDIT_ARCHIVE to read a"
                " third-party copy",
                self.settings.how_to_set("REDDIT_CLIENT_ID"),
            ),
        )

    async def _discussion(self, wanted: RedditThread) -> Document:
        return await self._discussions.load(self._backend, wanted)

    async def _listing(self, wanted: RedditList) -> Document:
        if wanted.view == "search" and not wanted.options["q"]:
            raise BadInput(say("the search has no words"), say("add ?q=WORDS to the URL"))
        return writing.listing(await self._backend.page(wanted))

    async def _share(self, path: str) -> Handover:
        backend = self._backend
        redirect = await optional(self.http.get(SITE + path, follow=False, retry=False))
        target = _discussion_at(redirect.headers.get("location") if redirect else None)
        target = target or _discussion_at(await backend.share_target(path))
        if target is None:
            hint = say("ask the user to open it in a browser and give the address that it leads to")
            raise NotFound(say("the share link could not be resolved"), hint)
        return Handover(target.url)


def _discussion_at(location: str | None) -> RedditThread | None:
    url = resolve(SITE, location) if location else None
    target = parse(Ask(url)) if url else None
    return target if isinstance(target, RedditThread) else None
