"""What a page says about itself: title, authors, date and <meta> values."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import turbohtml

from parkour_mcp.convert.html.stylesheet import is_for_screen
from parkour_mcp.document import Heading
from parkour_mcp.envelope.fence import one_line

_TELLING = ("meta", "title", "script", "base", "link", "style", "input")
_MAX_META = 200
_AUTHOR = ("citation_author", "author", "dc.creator", "article:author", "parsely-author")
_DATE = ("citation_publication_date", "citation_date", "article:published_time", "dc.date", "date")
_REPEATED = (
    *("citation_author", "dc.creator", "dcterms.creator"),
    *("dc.identifier", "dcterms.identifier"),
)
_NEXT_LINKS = (
    "a[href]:is([rel~=next i],[accesskey=n],[class*=next i],[aria-label^=next i],"
    "[class*=next i] > *,[class*=pagina] *,[class*=pager] *,[class*=page-links] *)"
)
_SAYS_NEXT = re.compile(r"\W*next(?:\W*$|\W+(?:page|chapter|part)\b|\s*[:\n])", re.IGNORECASE)


@dataclass(frozen=True)
class Metadata:
    title: str
    authors: tuple[str, ...]
    date: str
    meta: dict[str, str]
    """By lower-case name. The values of a name in `_REPEATED` are joined by line feeds."""
    linked_data: list[dict[str, Any]]
    scripts: list[turbohtml.Element]
    """All but those of `linked_data`."""
    base: str
    styles: list[str]
    """The page's own style sheets for the screen."""
    inputs: frozenset[str]
    """The types of its forms' fields."""
    next_page: str

    @property
    def description(self) -> str:
        return self.meta.get("description") or self.meta.get("og:description", "")

    @property
    def types(self) -> frozenset[str]:
        """The schema.org types that the page declares."""
        declared = " ".join(str(thing.get("@type")) for thing in self.linked_data)
        for_sale = "ProductGroup" in declared or self.meta.get("og:type") == "product"
        return frozenset(re.findall(r"\w+", f"{declared} Product" if for_sale else declared))

    def choose_title(self, headings: Sequence[Heading]) -> str:
        """The page's main heading, unless that is only the site's name."""
        stated = [self.meta.get("og:title", ""), self.title]
        top = [heading.title for heading in headings if heading.level == 1]
        first = dict.fromkeys([*top[:5], *(each.title for each in headings[:3] if each.level <= 2)])
        matching = [each for each in first if any(_holds(title, each) for title in stated)]
        if matching and (top or 2 * max(map(len, matching)) > len(self.title)):
            return max(matching, key=len)
        if len(top) == 1 and (not self.title or _words(top[0]) & _words(self.title)):
            return top[0]
        same = (each.title for each in headings[:3] if each.title in stated)
        return next(same, "") or self.title or stated[0]

    def byline(self, opening: str) -> str:
        """Author and date, unless the opening text already states them."""
        separator = "; " if any("," in name for name in self.authors) else ", "
        names = one_line(separator.join(self.authors), 200)
        author = f"By {names}" if names and names not in opening else ""
        return " · ".join(filter(None, (author, "" if self.date in opening else self.date)))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.casefold()))


def _holds(title: str, heading: str) -> bool:
    return re.sub(r"\W", "", heading.casefold()) in re.sub(r"\W", "", title.casefold())


def read_metadata(page: turbohtml.Document) -> Metadata:
    meta: dict[str, str] = {}
    title = base = next_page = ""
    linked: list[dict[str, Any]] = []
    scripts: list[turbohtml.Element] = []
    styles: list[str] = []
    inputs: set[str] = set()
    for element in page.iter_elements(_TELLING):
        tag, kind = element.tag, (element.attr("type") or "").lower()
        if tag == "meta":
            _record(element, meta)
        elif tag == "base":
            base = base or element.attr("href") or ""
        elif tag == "link" and element.matches("[rel~=next i]"):
            next_page = next_page or element.attr("href") or ""
        elif tag == "title" and not element.closest("svg"):
            title = title or one_line(element.text, 300)
        elif tag == "style" and _is_in_force(element):
            styles.append(element.text)
        elif tag == "input":
            inputs.add(kind)
        elif kind == "application/ld+json":
            linked += _things(element.text)
        elif tag == "script":
            scripts.append(element)
    next_page = next_page or _link_to_next(page)
    authors, date = _authors_and_date(linked, meta)
    return Metadata(
        title, authors, date, meta, linked, scripts, base, styles, frozenset(inputs), next_page
    )


def _is_in_force(style: turbohtml.Element) -> bool:
    return is_for_screen(style.attr("media") or "") and not style.closest("noscript,svg,template")


def _link_to_next(page: turbohtml.Document) -> str:
    for link in page.select(_NEXT_LINKS):
        label = link.attr("aria-label") or link.text
        is_next = link.matches("[rel~=next i],[accesskey=n]") or _SAYS_NEXT.match(label[:100])
        if is_next and not (href := link.attr("href") or "#").startswith("#"):
            return href
    return ""


def _authors_and_date(
    linked: list[dict[str, Any]], meta: dict[str, str]
) -> tuple[tuple[str, ...], str]:
    dated = [thing for thing in linked if "datePublished" in thing]
    named = [_names(thing.get("author")) for thing in dated]
    named += [meta.get(name, "").splitlines() for name in _AUTHOR]
    authors = next((each for each in named if each and "://" not in "".join(each)), [])
    dates = [*(str(thing["datePublished"]) for thing in dated), *map(meta.get, _DATE)]
    days = (re.match(r"\d{4}[-/]\d\d[-/]\d\d", each or "") for each in dates)
    date = next((day[0].replace("/", "-") for day in days if day), "")
    return tuple(authors), date


def _record(element: turbohtml.Element, meta: dict[str, str]) -> None:
    content = one_line(element.attr("content") or "", 2000)
    if (element.attr("http-equiv") or "").lower() == "refresh":
        if not element.closest("noscript"):
            meta.setdefault("refresh", content)
        return
    name = (element.attr("name") or element.attr("property") or "").lower()
    if not name or not content or name == "refresh" or name.startswith("parkour:"):
        return  # those names are ours, and a page must not be able to set them
    if name in _REPEATED and name in meta and len(meta[name]) < 20_000:
        meta[name] += "\n" + content
    elif len(meta) < _MAX_META:
        meta.setdefault(name, content)


def _things(source: str) -> Iterator[dict[str, Any]]:
    try:
        waiting = [json.loads(source, strict=False)]
    except (ValueError, RecursionError):
        return
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += item[::-1]
        elif isinstance(item, dict):
            yield item
            waiting.append(item.get("@graph"))


def _names(author: object) -> list[str]:
    people = author if isinstance(author, list) else [author]
    names = (each.get("name") if isinstance(each, dict) else each for each in people)
    return [one_line(name, 200) for name in names if isinstance(name, str) and name.strip()]
