"""The titles, labels and definitions of reStructuredText. Plain text often shares its titles."""

from __future__ import annotations

import re
from collections.abc import Iterator

from parkour_mcp.document import Definition, Heading
from parkour_mcp.envelope.fence import one_line

_ADORNMENT = r"[!-/:-@\[-`{-~]"
_TITLE = re.compile(
    rf"^(?:(?P<over>(?P<top>{_ADORNMENT})(?P=top)++)[ \t]*\n[ \t]*)?"
    rf"(?P<title>\S.{{0,300}}+)\n(?P<under>(?P<mark>{_ADORNMENT})(?P=mark)++)[ \t]*$",
    re.MULTILINE,
)
_LABEL = re.compile(r"^\.\. _`?([^:`\n]+)`?:[ \t]*\n(?:\n|\.\. _[^\n:]*:[ \t]*\n){0,20}", re.M)
_ROLE = re.compile(r"(?::[\w:-]{1,40}:)?`{1,2}[~!]?([^`<]*)(?:<[^`]*)?`{1,2}_{0,2}")
_DIRECTIVE = re.compile(
    r"^( {0,24}+)\.\. (?:\w+:)?(?:(?:class|static)?method|function|class|attribute|property|data"
    r"|exception|decorator|(?:cmd)?option|envvar|confval|macro|type|member|describe):: ++(.++)",
    re.MULTILINE,
)
_SURE_LENGTH = 4  # docutils accepts an underline of this length under a longer title


def underlined_headings(text: str) -> list[Heading]:
    """Each kind of underline is a level, in the order in which they first appear."""
    levels: dict[tuple[str, bool], int] = {}
    headings: list[Heading] = []
    previous_end = -1
    for found in _TITLE.finditer(text):
        start, title = found.start(), found["title"].strip()
        above = text[text.rfind("\n", 0, max(0, start - 1)) + 1 : start]
        opens_block = not above.strip() or start == previous_end + 1 or above.startswith("..")
        if (
            (opens_block or (above[0] == " " and len(found["under"]) >= len(title)))
            and found["top"] in (None, found["mark"])
            and len(found["under"]) >= min(len(title), _SURE_LENGTH)
            and any(char.isalnum() for char in title)
        ):
            level = levels.setdefault((found["mark"], bool(found["over"])), len(levels) + 1)
            title = one_line(_ROLE.sub(r"\1", title))
            headings.append(Heading(title, level, start, _identifier(title)))
            previous_end = found.end()
    return headings


def labels(text: str) -> dict[str, int]:
    """Each `.. _label:` names what follows it."""
    found: dict[str, int] = {}
    at = 0
    while label := _LABEL.search(text, at):
        found |= dict.fromkeys((label[1], _identifier(label[1])), label.end())
        at = label.end(1)
    return found


def directives(text: str) -> Iterator[Definition]:
    """Sphinx's `.. function:: name(...)` and its like, each with the block indented under it."""
    for found in _DIRECTIVE.finditer(text):
        block = re.compile(rf"(?:\n++ {{{len(found[1]) + 1}}}.*+)++").match(text, found.end())
        if block:
            yield Definition((found[2].strip(),), found.start(), found.end(), block.end())


def _identifier(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
