"""rustdoc: a crate's `all.html` names its items, and its front page describes its modules."""

from __future__ import annotations

import re

from parkour_mcp.document import Payload
from parkour_mcp.envelope import say
from parkour_mcp.sites.kind import IndexKind, Start, Survey
from parkour_mcp.sites.markup import links_of_all


def _root(start: Start) -> str | None:
    crate = re.search(r'data-current-crate="(\w+)"', start.source)
    crates = start.stated(r'data-root-path="([./]*)"')
    return crate and crates and f"{crates}{crate[1]}/"


async def _gather(survey: Survey) -> list[Payload]:
    return await survey.front_page() + await survey.every("all.html")


KIND = IndexKind(say("rustdoc index"), _gather, links_of_all, _root)
