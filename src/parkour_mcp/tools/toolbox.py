"""The tools that are on, under the active profile's names. Every call ends in an envelope."""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parkour_mcp.calls import DEADLINE, Progress, within_deadline
from parkour_mcp.envelope import Reply, echo, joined, say
from parkour_mcp.envelope.render import render
from parkour_mcp.errors import BadInput, ParkourError
from parkour_mcp.toolspec import Delegate, Tool, nearest

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool


class Toolbox:
    def __init__(
        self,
        tools: Sequence[Tool[Any]],
        profile: str,
        only: Collection[str] | None = None,
        deadline: float = DEADLINE,
    ) -> None:
        self._all = {tool.name: tool for tool in tools}
        self._profile = profile
        self._deadline = deadline
        self.tools = list(tools)
        if only is not None:
            wanted = {self._find(name).name for name in only}
            self.tools = [tool for tool in tools if tool.name in wanted]
        self.names = {tool.name: self.name_of(tool) for tool in self.tools}

    def name_of(self, tool: Tool[Any]) -> str:
        return tool.title if self._profile == "code" else tool.name

    def describe(self, text: str) -> str:
        """Fill in `{tool_name}`, and drop any sentence that names a tool that is off."""
        sentences = re.split(r"(?<=\.) (?=[A-Z])", text)
        kept = (
            s for s in sentences if all(name in self.names for name in re.findall(r"\{(\w+)\}", s))
        )
        return re.sub(r"\{(\w+)\}", lambda found: self.names[found[1]], " ".join(kept))

    async def call(
        self, name: str, arguments: Mapping[str, Any], progress: Progress | None = None
    ) -> Answer:
        try:
            reply = await within_deadline(self._run(name, arguments), self._deadline, progress)
        except ParkourError as error:
            reply = error.reply()
        except Exception as error:
            # Its message could hold outside text or a key, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s in %s\n%s", type(error).__name__, name, frames)
            cause = say("an internal error stopped this call; it is in the server's log")
            reply = ParkourError(cause, say("try other arguments or another source")).reply()
        return self.answer(reply)

    def answer(self, reply: Reply) -> Answer:
        return Answer(render(reply, self.names), reply.is_error)

    async def _run(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        tool = self._find(name)
        result = await tool.run(tool.arguments.parse(arguments))
        if not isinstance(result, Delegate):
            return result
        reader = self._all[result.tool]
        reply = await reader.run(reader.arguments.parse(result.arguments))
        assert isinstance(reply, Reply)
        return reply.plus(result.front)

    def _find(self, name: str) -> Tool[Any]:
        """Either profile's name is understood."""
        for tool in self.tools:
            if name in (tool.name, tool.title):
                return tool
        known = [self.name_of(tool) for tool in self.tools]
        cause = say("unknown tool {}; did you mean {}?", echo(name), echo(nearest(name, known)))
        raise BadInput(cause, say("the tools are {}", joined(map(echo, known))))
