"""The YAML or TOML block that site generators put at the top of a file."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from parkour_mcp.envelope.fence import one_line

_LONGEST = 50_000
_BLOCK = re.compile(r"(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n+|\Z)")
_FIELD = re.compile(r"""^["']?(\w[\w .:-]{0,60}?)["']? ?(?::(?= |$)|=)(.*(?:\n[ \t].*)*)""", re.M)
_OPENING = re.compile(r"(?:[ \t]*(?:#.*)?\n)*")


class Split(NamedTuple):
    matter: str
    fields: dict[str, str]
    """Top-level values by lower-case key. They are never loaded as YAML, so nothing expands."""
    rest: str


def split_front_matter(text: str) -> Split:
    """A rule above a paragraph is not front matter, and a file that has nothing else keeps it."""
    block = _BLOCK.match(text[:_LONGEST])
    if not block or block.end() == len(text):
        return Split("", {}, text)
    matter = block[2]
    opening = _OPENING.match(matter)
    if matter and not (opening and _FIELD.match(matter, opening.end())):
        return Split("", {}, text)
    fields = {key.lower(): _scalar(value) for key, value in reversed(_FIELD.findall(matter))}
    return Split(matter, fields, text[block.end() :])


def _scalar(source: str) -> str:
    value = one_line(re.sub(r"\A *[>|][-+]?\n", "", source))
    if value.startswith('"'):
        try:
            return one_line(json.JSONDecoder().raw_decode(value)[0], 300)
        except ValueError:
            return one_line(value.strip('"'), 300)
    if value.startswith("'"):
        return one_line(value[1:].rpartition("'")[0].replace("''", "'"), 300)
    return one_line(value.partition(" #")[0], 300)
