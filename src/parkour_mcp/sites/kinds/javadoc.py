"""Javadoc: `index-all.html` has every member's first sentence; a large API has only the names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.addresses import folder_of
from parkour_mcp.sites.kind import IndexEntry, IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of
from parkour_mcp.sites.scripts import data_in

_PACKAGES, _MEMBERS = "package-search-index.js", "member-search-index.js"


def _root(start: Start) -> str | None:
    if "javadoc" not in start.source[:2000].lower():
        return None
    stated = start.stated(r"""\bpathtoroot\s*=\s*["']([./]*)["']""")
    return stated or start.folder_with(r"stylesheet\.css") or folder_of(start.url)


async def _gather(survey: Survey) -> list[Payload]:
    is_split = survey.start.folder_with("index-files/")
    if not is_split and (whole := await survey.every("index-all.html")):
        return whole
    classes = await survey.first("allclasses-index.html", "allclasses-noframe.html")
    return classes + await survey.every(_PACKAGES, _MEMBERS)


def _entries(files: Sequence[Payload], _: Start) -> Iterator[IndexEntry]:
    scripts = {each.name: each for each in files if each.extension == ".js"}
    for page in files:
        if page.name not in scripts:
            yield from links_of(page)
    if scripts.keys() == {_PACKAGES, _MEMBERS}:
        yield from _members(scripts[_PACKAGES], scripts[_MEMBERS])


def _members(packages: Payload, members: Payload) -> Iterator[IndexEntry]:
    """`m` is a module, `p` a package, `c` a class, `l` a label and `u` an anchor."""
    root = folder_of(members.url)
    modules = {each["l"]: f"{each['m']}/" for each in data_in(packages) if "m" in each}
    for member in data_in(members):
        package, anchor = member["p"], member.get("u") or member.get("url") or member["l"]
        folder = modules.get(package, "") + (package and package.replace(".", "/") + "/")
        yield IndexEntry(f"{root}{folder}{member['c']}.html#{anchor}", term=member["l"])


KIND = IndexKind(say("Javadoc index"), _gather, _entries, _root)
