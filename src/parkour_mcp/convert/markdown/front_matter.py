"""The YAML or TOML block that site generators put at the top of a file."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from parkour_mcp.envelope.fence import one_line

_LONGEST = 50_000
_LONGEST_VALUE = 300
_BLOCK = re.compile(r"(---|\+\+\+)[ \t]*\n((?:.*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n+|\Z)")
_FIELD = re.compile(r"""^["']?(\w[\w .:-]{0,60}?)["']? ?(?::(?= |$)|=)(.*(?:\n[ \t].*)*)""", re.M)
_WORDS_AT_MARGIN = re.compile(r"^\w\S* .*", re.MULTILINE)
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
    if matter and _is_prose(matter):
        return Split("", {}, text)
    fields = {key.lower(): _scalar(value) for key, value in reversed(_FIELD.findall(matter))}
    return Split(matter, fields, text[block.end() :])


def _is_prose(matter: str) -> bool:
    """Prose may start like a field: `Warning: the ladder is cracked.`"""
    opening = _OPENING.match(matter)
    first = _FIELD.match(matter, opening.end()) if opening else None
    if not first or (matter.startswith("\n") and first[1][0].isupper()):
        return True
    unquoted = "" if '"""' in matter or "'''" in matter else matter  # TOML's long strings
    return any(not re.search("[:=]", line) for line in _WORDS_AT_MARGIN.findall(unquoted))


def _scalar(source: str) -> str:
    value = one_line(re.sub(r"\A *[>|][-+]?\n", "", source))
    return one_line(_unquoted(value), _LONGEST_VALUE)


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        try:
            return str(json.JSONDecoder().raw_decode(value)[0])
        except ValueError:
            return value.strip('"')
    if value.startswith("'"):
        return value[1:].rpartition("'")[0].replace("''", "'")
    return value.partition(" #")[0]
