"""What a Reddit URL asks for."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlencode

from parkour_mcp.sources.base import Ask

SITE = "https://www.reddit.com"
DEEPER = "_"
"""Reddit's id for "continue this thread"."""

_ID = r"[a-z0-9]{1,13}"
_PLACE = r"/(?:r|u|user)/[\w-]{1,40}"
_SUFFIX = re.compile(r"\.(?:json|rss|compact|mobile|i)/?$")
_THREAD = re.compile(
    rf"(?:{_PLACE})?/(?:comments|gallery|tb)/(?P<post>{_ID})(?:/[^/]*(?:/(?P<comment>{_ID}))?)?",
    re.ASCII | re.IGNORECASE,
)
_SHARE = re.compile(rf"{_PLACE}/s/\w{{1,32}}", re.ASCII)
_BOARD = re.compile(
    r"(?:/r/(?P<name>\w{1,30}(?:\+\w{1,30}){0,19}))?"
    r"(?:/(?P<view>best|hot|new|top|rising|controversial|comments|search))?",
    re.ASCII | re.IGNORECASE,
)
_USER = re.compile(
    r"/(?:u|user)/(?P<name>[\w-]{1,30})(?:/(?P<view>overview|submitted|posts|comments))?", re.ASCII
)
# Other subdomains (ads, developers, chat) have front pages of their own.
_MAIN_HOST = re.compile(r"(?:(?:www|old|new|m|i|amp|ssl|pay|api|oauth|[a-z]{2}(?:-[a-z]{2})?)\.)*")
_COMMENT_ORDERS = ("top", "new", "controversial", "old", "qa")
_LISTING_OPTIONS = {
    "sort": r"relevance|hot|top|new|comments|controversial",
    "t": r"hour|day|week|month|year|all",
    "after": rf"t[13]_{_ID}",
    "before": r"[0-9]{1,10}",
}


@dataclass(frozen=True)
class RedditThread:
    post: str
    comment: str = ""
    """Only its branch is wanted."""
    sort: str = "confidence"
    more: str = ""
    """Our own parameter: the first of the unloaded comments that are wanted, or DEEPER."""

    @property
    def url(self) -> str:
        options = {"sort": "" if self.sort == "confidence" else self.sort, "more": self.more}
        query = urlencode({name: value for name, value in options.items() if value})
        branch = f"_/{self.comment}/" if self.comment else ""
        return f"{SITE}/comments/{self.post}/{branch}{'?' if query else ''}{query}"


@dataclass(frozen=True)
class RedditList:
    subreddit: str = ""
    user: str = ""
    view: str = "hot"
    """An order, "search", or a tab of a profile."""
    options: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> str:
        if self.user:
            return f"/user/{self.user}/{self.view}"
        return f"/r/{self.subreddit}/{self.view}" if self.subreddit else f"/{self.view}"

    @property
    def title(self) -> str:
        place = f"u/{self.user}" if self.user else f"r/{self.subreddit}" if self.subreddit else ""
        return f"{place or 'Reddit'}: {self.options.get('q') or self.view}"

    def url(self, **changes: str) -> str:
        query = urlencode(self.options | changes)
        return f"{SITE}{self.path}{'?' if query else ''}{query}"


@dataclass(frozen=True)
class Share:
    path: str


def parse(ask: Ask) -> RedditThread | RedditList | Share | None:
    if ask.host in ("redd.it", "www.redd.it"):
        post = ask.path.strip("/").lower()
        return RedditThread(post) if re.fullmatch(_ID, post) else None
    if ask.host != "reddit.com" and not ask.host.endswith(".reddit.com"):
        return None
    path = _SUFFIX.sub("", ask.path).rstrip("/")
    if found := _THREAD.fullmatch(path):
        return _discussion(found, ask.query)
    if _SHARE.fullmatch(path):
        return Share(path)
    if found := _USER.fullmatch(path):
        view = {None: "overview", "posts": "submitted"}.get(found["view"], found["view"])
        return RedditList(user=found["name"], view=view, options=_options(ask.query))
    found = _BOARD.fullmatch(unquote(path))
    if found and (found["name"] or _MAIN_HOST.fullmatch(ask.host.removesuffix("reddit.com"))):
        return _board(found["name"] or "", (found["view"] or "hot").lower(), ask.query)
    return None


def _discussion(found: re.Match[str], query: dict[str, str]) -> RedditThread:
    sort, more = query.get("sort", ""), query.get("more", "")
    return RedditThread(
        found["post"].lower(),
        (found["comment"] or "").lower(),
        sort if sort in _COMMENT_ORDERS else "confidence",
        more if re.fullmatch(f"{_ID}|{DEEPER}", more) else "",
    )


def _board(subreddit: str, view: str, query: dict[str, str]) -> RedditList:
    options = _options(query)
    if view == "search":
        options = {"q": query.get("q", "").strip()} | options
        subreddit = "" if query.get("restrict_sr") in ("0", "off", "false") else subreddit
    return RedditList(subreddit, view=view, options=options)


def _options(query: dict[str, str]) -> dict[str, str]:
    return {
        name: query[name]
        for name, pattern in _LISTING_OPTIONS.items()
        if re.fullmatch(pattern, query.get(name, ""))
    }
