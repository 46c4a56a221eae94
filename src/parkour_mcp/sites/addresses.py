"""What the addresses of a site's pages say: which page, which edition, which sort."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote, urljoin, urlsplit

from parkour_mcp.net.allowance import site_of
from parkour_mcp.net.urls import is_web

_LANGUAGES = "ar|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|pl|pt|ro|ru|sv|th|tr|uk|vi|zh"
_LANGUAGE = re.compile(rf"(?:{_LANGUAGES})(?:[-_](?:[a-z]{{2}}|han[st]))?", re.IGNORECASE)
_EDITION = re.compile(
    r"v?\d{1,3}(?:\.(?:\d+|x))*(?:-?(?:alpha|beta|rc|dev)[\d.]*)?|(?:\d{4}|v\d+)(?:\.\d+)+"
    rf"|latest|stable|current|next|nightly|devel|{_LANGUAGE.pattern}",
    re.IGNORECASE,
)
_USUAL_EDITION = re.compile(r"en(?:[-_]\w+)?|stable|current|latest", re.IGNORECASE)
_BOUNDING = re.compile(rf"docs?|documentation|manual|{_EDITION.pattern}", re.IGNORECASE)
_DATED = re.compile(r"/(?:19|20)\d\d/.*")
_SPELLING = re.compile(r"(?:/index)?(?:\.html?)?(?:\.mdx?)?/?$")
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|ico|webp|css|m?js|json|xml|rss|atom|zip|gz|tgz|bz2|xz|tar|7z|exe|msi"
    r"|dmg|deb|rpm|jar|whl|epub|mp[34]|webm|woff2?|ttf|asc|sig)$"
    # Listings of source, and the whole site again on one page.
    r"|/(?:_modules|_sources|src-html|class-use)/|(?:_source|-members|\.rs)\.html$"
    r"|/(?:all|print|genindex[\w-]*|index-all|py-modindex)\.html$",
    re.IGNORECASE,
)
_RELEASE_NOTES = re.compile(
    r"/(?:releases?|release[-_]?(?:notes?|log|history)|release-[\d.-]+|relnotes|change[-_]?logs?"
    r"|changes|whats[-_]?new|news|[\d.-]*announce(?:ments?)?)(?:[/.]|[-_]v?\d|$)",
    re.IGNORECASE,
)
_RELEASE_TITLE = re.compile(r"release notes|change ?log|what.s new", re.IGNORECASE)


def folder_of(url: str) -> str:
    return urljoin(url, ".")


def page_key(url: str) -> str:
    """Equal for `guide`, `guide/`, `guide.html`, `guide/index.html` and `guide.md`."""
    parts = urlsplit(url)
    path = _SPELLING.sub("", unquote(parts.path), count=1)
    return site_of(url) + path + (f"?{parts.query}" if parts.query else "")


def is_within(url: str, folder: str) -> bool:
    inside = f"{unquote(urlsplit(url).path)}/".startswith(unquote(urlsplit(folder).path))
    return inside and site_of(url) == site_of(folder)


def is_page_in(url: str, folder: str) -> bool:
    is_valid = url.isprintable() and is_web(url)
    return is_valid and is_within(url, folder) and not _NOT_A_PAGE.search(urlsplit(url).path)


def is_release_notes(url: str, title: str, root: str) -> bool:
    below_root = urlsplit(url).path.removeprefix(urlsplit(root).path.rstrip("/"))
    return bool(_RELEASE_NOTES.search(below_root) or _RELEASE_TITLE.search(title))


def bound_of(url: str, links: Iterable[str]) -> str:
    """The folder that a search must stay in: that of the version, the language or the manual.

    `/docs/15` is such a folder if it links to pages in that, and `/errors/404` is a page.
    """
    if not any(link.startswith(f"{url}/") for link in links):
        url = folder_of(url)
    names = _DATED.sub("/", urlsplit(url).path).split("/")
    marks = (n for n, name in enumerate(names) if _BOUNDING.fullmatch(name))
    return urljoin(url, "/" + "".join(f"{name}/" for name in names[1 : max(marks, default=0) + 1]))


def folders_between(url: str, bound: str) -> list[str]:
    """From the bound down to the page's own folder."""
    names = urlsplit(url).path[len(urlsplit(bound).path) :].split("/")[:-1]
    return [bound + "".join(f"{name}/" for name in names[:n]) for n in range(len(names) + 1)]


def other_editions(urls: Iterable[str], own: str, is_one_version: bool = False) -> set[str]:
    """Those in another version or language than `own`.

    A folder named `v1` or `it` is only taken for an edition if it repeats a page of ours.
    A generator's index is of one version, but may hold its translations.
    """
    marks = _LANGUAGE if is_one_version else _EDITION
    editions: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for url in urls:
        edition, rest = _edition(url, marks)
        editions[edition][rest] = url
    ours = _edition(own, marks)[0]
    if len(editions.get(ours, ())) <= 1 < len(editions):  # a page that only offers the editions
        ours = max(editions, key=lambda each: (_usualness(each), len(editions[each])))
    our_pages = editions.get(ours, {})
    return {
        url
        for edition, pages in editions.items()
        if edition != ours and not pages.keys().isdisjoint(our_pages)
        for url in pages.values()
    }


def edition_of(url: str) -> tuple[str, ...]:
    return _edition(url, _EDITION)[0]


def _edition(url: str, marks: re.Pattern[str]) -> tuple[tuple[str, ...], str]:
    """The names in its path that look like a version or a language, and the rest."""
    names = page_key(url).split("/")
    edition = tuple(name for name in names[1:] if marks.fullmatch(name))
    return edition, "/".join(name for name in names if name not in edition)


def _usualness(edition: tuple[str, ...]) -> int:
    return sum(bool(_USUAL_EDITION.fullmatch(name)) for name in edition)
