"""Whether a link, and the place that it names, exist."""

from __future__ import annotations

import re
from functools import partial
from urllib.parse import urlsplit

from parkour_mcp.document import Format
from parkour_mcp.document.indexed import work_on
from parkour_mcp.drafts.draft import Grade
from parkour_mcp.drafts.opening import is_gone, may_lack_text, says_it_is_gone, stands_in
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, ParkourError, TooLarge, Unreadable
from parkour_mcp.library import Opened

_READ_BY_A_SCRIPT = r"[/!?]|(?!page=)\w+="


async def judge_link(url: str, opened: Opened | ParkourError) -> tuple[Grade, str]:
    if isinstance(opened, ParkourError):
        return _unopened(url, opened)
    title = one_line(opened.document.title, 120)
    if why := stands_in(url, opened):
        return Grade.PROBLEM if says_it_is_gone(url, opened) else Grade.NOT_CHECKED, why
    exists = f"it exists: “{title}”" if title else "it exists"
    if not (urlsplit(url).fragment and opened.focus):
        return Grade.PASSED, exists
    find = partial(opened.indexed.find, f"#{opened.focus}")
    if await work_on([opened.indexed], find) is not None:
        return Grade.PASSED, f"{exists}, and so does its anchor"
    if why := may_lack_text(opened) or _hides_anchors(opened):
        return Grade.NOT_CHECKED, f"the page exists, but its anchor was not seen: {why}"
    return Grade.PROBLEM, f"the page exists, but has no anchor #{one_line(opened.focus, 120)}"


def _unopened(url: str, error: ParkourError) -> tuple[Grade, str]:
    if is_gone(error) or isinstance(error, BadInput):
        return Grade.PROBLEM, str(error.cause)
    if isinstance(error, Unreadable | TooLarge) and not urlsplit(url).fragment:
        return Grade.PASSED, "it exists, though it was not read"
    return Grade.NOT_CHECKED, str(error.cause)


def _hides_anchors(opened: Opened) -> str:
    original = opened.document.original
    if re.match(_READ_BY_A_SCRIPT, opened.focus):
        return "it is for the page's scripts"
    is_negotiated = (
        original and opened.document.format is Format.MARKDOWN and original.extension != ".md"
    )
    return "the site sent Markdown, which lacks some anchors" if is_negotiated else ""
