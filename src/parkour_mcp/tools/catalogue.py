"""The tools that are on, as a client sees them under the active profile.

They are read from `catalogue.json`, so the server can list them before it has imported their code,
which is a third of its start-up. `scripts/write_reference.py` writes that file from the code.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Self

from parkour_mcp.envelope import echo, joined, say
from parkour_mcp.errors import BadInput, NotConfigured
from parkour_mcp.settings import Settings
from parkour_mcp.toolspec import Tool, nearest

STORED = Path(__file__).with_suffix(".json")
_COMPLEMENTS = {
    "desktop": "Use it as the fallback when web_fetch is refused with PERMISSIONS_ERROR.",
    "code": "Unlike WebFetch, it keeps the details that a summary drops.",
}
_OPT_IN = ("semantic_scholar", "SemanticScholar")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Listing(NamedTuple):
    name: str
    title: str
    description: str
    schema: dict[str, Any]
    read_only: bool
    destructive: bool

    @classmethod
    def of(cls, tool: Tool[Any]) -> Self:
        schema = tool.arguments.input_schema()
        return cls(
            tool.name, tool.title, tool.description, schema, tool.read_only, tool.destructive
        )


class Catalogue:
    def __init__(
        self, settings: Settings, profile: str = "desktop", only: Collection[str] | None = None
    ) -> None:
        self._profile = profile
        self.listings = [
            Listing(**fields)
            for fields in json.loads(STORED.read_bytes())
            if fields["name"] not in _OPT_IN or settings.accepts_s2_terms
        ]
        if only is not None:
            if not settings.accepts_s2_terms and any(name in _OPT_IN for name in only):
                advice = say("accept its API licence with S2_ACCEPT_TOS=1")
                raise NotConfigured(say("the Semantic Scholar tool is off"), advice)
            wanted = {self.find(name).name for name in only}
            self.listings = [each for each in self.listings if each.name in wanted]
        self.names = {each.name: self.name_of(each) for each in self.listings}

    def name_of(self, listing: Listing) -> str:
        return listing.title if self._profile == "code" else listing.name

    def describe(self, text: str) -> str:
        """Fill in `{complement}` and `{tool_name}`; drop a sentence about a tool that is off."""
        text = text.replace("{complement}", _COMPLEMENTS[self._profile])
        sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
        kept = (s for s in sentences if self.names.keys() >= set(_PLACEHOLDER.findall(s)))
        return _PLACEHOLDER.sub(lambda found: self.names[found[1]], " ".join(kept))

    def find(self, name: str) -> Listing:
        """Either profile's name is understood."""
        for listing in self.listings:
            if name in (listing.name, listing.title):
                return listing
        known = [self.name_of(each) for each in self.listings]
        cause = say("unknown tool {}; did you mean {}?", echo(name), echo(nearest(name, known)))
        raise BadInput(cause, say("the tools are {}", joined(map(echo, known))))
