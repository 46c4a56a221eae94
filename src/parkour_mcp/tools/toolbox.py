"""Runs the tools. Every call ends in an envelope."""

from __future__ import annotations

import logging
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from parkour_mcp.calls import DEADLINE, Progress, remarks, within_deadline
from parkour_mcp.envelope import Front, Picture, Reply, say
from parkour_mcp.envelope.render import render
from parkour_mcp.errors import ParkourError
from parkour_mcp.tools.catalogue import Catalogue
from parkour_mcp.toolspec import Delegate, Tool
from parkour_mcp.trace import timed

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    text: str
    is_error: bool
    pictures: Sequence[Picture] = ()


class Toolbox:
    def __init__(
        self, tools: Sequence[Tool[Any]], catalogue: Catalogue, deadline: float = DEADLINE
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.catalogue = catalogue
        self._deadline = deadline

    async def call(
        self, name: str, arguments: Mapping[str, Any], progress: Progress | None = None
    ) -> Answer:
        try:
            with remarks() as said, timed("call", tool=name):
                reply = await within_deadline(self._run(name, arguments), self._deadline, progress)
        except ParkourError as error:
            reply = error.reply()
        except Exception as error:
            # Its message could hold outside text or a key, so only its type and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s in %s\n%s", type(error).__name__, name, frames)
            cause = say("an internal error stopped this call; it is in the server's log")
            reply = ParkourError(cause, say("try other arguments or another source")).reply()
        return self.answer(reply.plus(sum(said, Front())))

    def answer(self, reply: Reply) -> Answer:
        return Answer(render(reply, self.catalogue.names), reply.is_error, reply.pictures)

    async def _run(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        tool = self.catalogue.find(name)
        result = await tool.run(tool.arguments.parse(arguments))
        if not isinstance(result, Delegate):
            return result
        reader = self.tools[result.tool]
        reply = await reader.run(reader.arguments.parse(result.arguments))
        assert isinstance(reply, Reply)
        return reply.plus(result.front)
