"""The tools that are on, as a client sees them under the active profile."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any

from parkour_mcp.envelope import echo, joined, say
from parkour_mcp.errors import BadInput
from parkour_mcp.toolspec import Tool, nearest

_COMPLEMENTS = {
    "desktop": "Use it as the fallback when web_fetch is refused with PERMISSIONS_ERROR.",
    "code": "Unlike WebFetch, it keeps the details that a summary drops.",
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Catalogue:
    def __init__(
        self,
        tools: Sequence[Tool[Any]],
        profile: str = "desktop",
        only: Collection[str] | None = None,
    ) -> None:
        self._profile = profile
        self.tools = [tool for tool in tools if tool.why_off is None]
        if only is not None:
            for tool in tools:
                if tool.why_off and (tool.name in only or tool.title in only):
                    raise tool.why_off
            wanted = {self.find(name).name for name in only}
            self.tools = [tool for tool in self.tools if tool.name in wanted]
        self.names = {tool.name: self.name_of(tool) for tool in self.tools}

    def name_of(self, tool: Tool[Any]) -> str:
        return tool.title if self._profile == "code" else tool.name

    def describe(self, text: str) -> str:
        """Fill in `{complement}` and `{tool_name}`; drop a sentence about a tool that is off."""
        text = text.replace("{complement}", _COMPLEMENTS[self._profile])
        sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
        kept = (s for s in sentences if self.names.keys() >= set(_PLACEHOLDER.findall(s)))
        return _PLACEHOLDER.sub(lambda found: self.names[found[1]], " ".join(kept))

    def find(self, name: str) -> Tool[Any]:
        """Either profile's name is understood."""
        for tool in self.tools:
            if name in (tool.name, tool.title):
                return tool
        known = [self.name_of(each) for each in self.tools]
        cause = say("unknown tool {}; did you mean {}?", echo(name), echo(nearest(name, known)))
        raise BadInput(cause, say("the tools are {}", joined(map(echo, known))))
