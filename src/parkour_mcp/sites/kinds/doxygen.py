"""Doxygen: lists of pages, topics and classes with their briefs, and names in `search/`."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, urljoin

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of

_BEFORE_TOPICS = re.compile(r"Doxygen 1\.(?:[0-8]\.|9\.[0-7]\b)")
_INITIALS = re.compile(r'\b0: "([^"]*)"')
_NAME = re.compile(r"^ *\['[^']*',\['([^']*)',(.*)", re.MULTILINE)
_NODE = re.compile(r'^ *\[ "(.{1,500}?)", "([^"]*)", (?:"(\w+)")?', re.MULTILINE)
_LISTS = ("annotated", "modules", "topics", "files", "namespaces", "concepts")
_MOST_BRANCHES = 2
_PLACE = re.compile(r"\['([^']*)',\d,'([^']*)'\]")


def _root(start: Start) -> str | None:
    if "doxygen" not in start.source.lower():
        return None
    return start.folder_with(r"(?:doxygen|tabs)\.css|dynsections\.js")


async def _gather(survey: Survey) -> list[Payload]:
    lists = await survey.every("pages.html", "annotated.html")
    groups = "modules.html" if _BEFORE_TOPICS.search(survey.start.source) else "topics.html"
    topics = await survey.first(groups, "files.html")
    return await survey.front_page() + topics + lists + await _gather_tree(survey, lists)


async def _gather_tree(survey: Survey, lists: list[Payload]) -> list[Payload]:
    """The side bar's tree has the pages' headings. Its branches stand in for `pages.html`."""
    if not survey.start.folder_with(r"navtreedata\.js"):
        return []
    trunk = await survey.first("navtreedata.js", html=False)
    if not trunk or any(each.name == "pages.html" for each in lists):
        return trunk
    branches = [name for *_, name in _NODE.findall(trunk[0].text()) if name and name not in _LISTS]
    return trunk + await survey.every(*(f"{name}.js" for name in branches[:_MOST_BRANCHES]))


async def _gather_names(survey: Survey, initials: str) -> list[Payload]:
    """The search's files are numbered in the order of the initials that `searchdata.js` lists."""
    if not survey.start.folder_with(r"search/search(?:data)?\.js"):
        return await _name_lists(survey, initials)
    data = await survey.first("search/searchdata.js", html=False)
    listed = _INITIALS.search(data[0].text()) if data else None
    numbers = [listed[1].index(each) for each in initials if listed and each in listed[1]]
    return await survey.every(*(f"search/all_{number:x}.js" for number in numbers))


async def _name_lists(survey: Survey, initials: str) -> list[Payload]:
    """A site without a search lists its global names and its members, by initial if many."""
    files: list[Payload] = []
    for name in ("globals", "functions"):
        split = await survey.every(*(f"{name}_{quote(each)}.html" for each in initials))
        files += split or await survey.every(f"{name}.html")
    return files


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    for file in files:
        if file.extension != ".js":
            yield from links_of(file)
        elif file.name.startswith("all_"):
            yield from _names(file)
        else:
            nodes = _NODE.findall(file.text())
            yield from (IndexEntry(urljoin(file.url, path), title) for title, path, _ in nodes)


def _names(file: Payload) -> Iterator[IndexEntry]:
    for name, places in _NAME.findall(file.text()):
        for path, scope in _PLACE.findall(places):
            yield IndexEntry(urljoin(file.url, path), "", html.unescape(scope), html.unescape(name))


KIND = IndexKind(say("Doxygen index"), _gather, _entries, _root, _gather_names)
