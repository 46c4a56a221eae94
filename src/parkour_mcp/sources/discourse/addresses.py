"""What a forum's URLs mean. Nothing here makes a request."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from parkour_mcp.sources.base import Ask

# Narrow, so that an archive's copy of a forum is not taken for a forum.
_FOLDER = r"(?:/[\w.~-]+){0,3}?"
_PLACES = "t|n|p|c|u|g|tag|tags|latest|top|hot|search|categories|login"
_PATH = re.compile(rf"({_FOLDER})(/(?:{_PLACES})(?:/.*)?|/?)")
_NUMBER = "[0-9]{1,18}"
# In /t/12/3 the first number is the topic; a slug may start with digits, but is never all digits.
_TOPIC = re.compile(
    rf"/[tn]/(?:(?![0-9]+/)[^/]+/)?({_NUMBER})(?:/({_NUMBER})|/last|/print|/summary)?/?"
)
_LIST = re.compile(
    r"(/(?:latest|top|hot|c(?:/[^/.]+){0,3}?/[0-9]+|tag/[^/.]+(?:/[0-9]+)?)(?:/l/[a-z]+)?)/?"
)


@dataclass(frozen=True)
class ForumAddress:
    root: str
    """The forum's own URL, with its subfolder and without a final slash."""
    rest: str

    @property
    def forum(self) -> str:
        """The same over http and https."""
        return self.root.partition("://")[2]

    @property
    def topic(self) -> int | None:
        found = _TOPIC.fullmatch(self.rest)
        return int(found[1]) if found else None

    @property
    def post(self) -> int:
        """The number of the post that a permalink names; otherwise 1."""
        found = _TOPIC.fullmatch(self.rest)
        return max(1, int(found[2] or 1)) if found else 1

    @property
    def list_path(self) -> str | None:
        found = _LIST.fullmatch(self.rest)
        return found[1] if found else None


def split(ask: Ask) -> ForumAddress | None:
    """The URL as a forum would read it. Its looks do not show that it is a forum's."""
    parts, found = urlsplit(ask.url), _PATH.fullmatch(ask.path)
    if found is None:
        return None
    return ForumAddress(f"{parts.scheme}://{parts.netloc.lower()}{found[1]}", found[2])
