"""Which IETF document a URL names, and whether it asks for the record or the text."""

from __future__ import annotations

import re
from typing import NamedTuple

from parkour_mcp.sources.base import Ask

EDITOR = "https://www.rfc-editor.org"
DATATRACKER = "https://datatracker.ietf.org"

RFC = r"rfc0*(?P<rfc>[1-9][0-9]{0,4})"
SERIES = r"(?P<series>std|bcp|fyi)[ -]?0*(?P<member>[1-9][0-9]{0,3})"
DRAFT = r"(?P<draft>draft-[a-z0-9][a-z0-9._+-]{0,150}?)"

_FOLDERS = {
    "rfc-editor.org": "rfc|info",
    "datatracker.ietf.org": "doc|doc/html",
    "tools.ietf.org": "html|rfc|id",
    "ietf.org": "rfc|archive/id|id",
}
_NAME = rf"(?:{RFC}|{SERIES}|{DRAFT}(?:/(?P<revision>[0-9]{{2}}))?)"
_SUFFIX = r"(?:\.(?P<suffix>json|html|txt|xml|pdf))?"


class IetfTarget(NamedTuple):
    name: str
    """`rfc9110`, `bcp14`, or a draft's name, perhaps with its revision."""
    wants_text: bool = False
    file: str = ""
    """The URL, when it is itself a file with the text."""


def target_of(ask: Ask) -> IetfTarget | None:
    host = ask.host.removeprefix("www.")
    if host not in _FOLDERS:
        return None
    found = re.fullmatch(rf"/(?P<folder>{_FOLDERS[host]})/{_NAME}{_SUFFIX}/?", ask.path.lower())
    if not found:
        return None
    if found["series"]:
        return None if found["suffix"] else IetfTarget(found["series"] + found["member"])
    draft = "-".join(filter(None, (found["draft"], found["revision"])))
    is_file = found["suffix"] not in (None, "json")
    wants_text = is_file or "html" in found["folder"] or ask.targeted or bool(ask.fragment)
    retired = host == "tools.ietf.org"
    return IetfTarget(
        draft or f"rfc{found['rfc']}", wants_text, ask.url * (is_file and not retired)
    )
