"""A call that names members of an archive is the same call on their own addresses."""

from __future__ import annotations

from collections.abc import Sequence
from urllib.parse import quote

from parkour_mcp.document import Format
from parkour_mcp.document.regions import MEMBER
from parkour_mcp.envelope import Front, say
from parkour_mcp.library import Opened, member_place
from parkour_mcp.selections import View


def addresses(opened: Opened, typed: str, names: Sequence[str]) -> list[str]:
    """Empty unless a name is a member's. The others then name places in the archive's listing."""
    places = [member_place(opened, name) for name in names]
    archive = typed.strip().partition("#")[0] + opened.member
    return [
        archive + (place or f"#{MEMBER}{quote(name, errors='replace')}")
        for name, place in zip(names, places, strict=True)
        if any(places)
    ]


def other_selections(opened: Opened, view: View) -> Front:
    kind = opened.document.format
    if not opened.member or kind.traits.has_members or kind is Format.IMAGE:
        return Front()
    way = say("its outline: {}; that url takes section, search, find and quote too", view.outline())
    return Front(see_also=way)
