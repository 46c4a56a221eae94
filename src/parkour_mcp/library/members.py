"""A member of an archive has an address of its own: `book.zip#member=docs/a.md#a-heading`."""

from __future__ import annotations

from dataclasses import replace
from urllib.parse import quote, unquote

from parkour_mcp.convert.archive import limits
from parkour_mcp.document import Section
from parkour_mcp.document.regions import MEMBER
from parkour_mcp.library.loader import Loader
from parkour_mcp.library.opened import Opened

_LONGEST_PATH = 150  # a longer one would be cut in a hint, so the member's number stands for it


async def open_member(opened: Opened, loader: Loader) -> Opened:
    """The member that the address points at, or what was opened if it points at none."""
    name, _, rest = opened.focus.partition("#")
    section = _named(opened, unquote(name.removeprefix(MEMBER)))
    archive = opened.document
    if section is None or archive.original is None:
        return opened
    place = _place(section)
    limits.check_depth((opened.member + place).count("#"))
    url = opened.url + place
    indexed = await loader.member(archive.original, archive.format, _path(section), url)
    member = replace(
        opened,
        indexed=indexed,
        url=url,
        member=opened.member + place,
        focus=rest,
        front=opened.front + indexed.document.front,
        from_source=False,
    )
    return await open_member(member, loader)


def member_place(opened: Opened, name: str) -> str | None:
    """What follows an archive's address for the member of that name, if it has one."""
    section = _named(opened, name.strip().removeprefix("#").removeprefix(MEMBER))
    return _place(section) if section else None


def _named(opened: Opened, name: str) -> Section | None:
    """By its path, or by an end of it that no member as near the top shares, or by `@number`."""
    document = opened.document
    if not (name and document.format.traits.has_members):
        return None
    members = {_path(each): each for each in document.sections if each.anchor.startswith(MEMBER)}
    by_number = {f"@{each.number}": each for each in members.values()}
    if exact := members.get(name) or by_number.get(name):
        return exact
    ending = "/" + name.replace("\\", "/").removeprefix("./").lstrip("/").casefold()
    fitting = [path for path in members if f"/{path}".casefold().endswith(ending)]
    least_depth = min((path.count("/") for path in fitting), default=0)
    topmost = [path for path in fitting if path.count("/") == least_depth]
    return members[topmost[0]] if len(topmost) == 1 else None


def _path(section: Section) -> str:
    return section.anchor.removeprefix(MEMBER)


def _place(section: Section) -> str:
    path = quote(_path(section), errors="replace")
    is_usable = len(path) <= _LONGEST_PATH and unquote(path) == _path(section)
    return f"#{MEMBER}{path if is_usable else f'@{section.number}'}"
