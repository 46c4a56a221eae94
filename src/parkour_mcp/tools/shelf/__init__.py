"""The `research_shelf` tool and the `research://shelf` resource."""

from __future__ import annotations

from typing import Any

from parkour_mcp.envelope import Reply
from parkour_mcp.scholar.shelf.shelves import TOOL
from parkour_mcp.scholar.verify import Verifier
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.shelf import editing, viewing
from parkour_mcp.tools.shelf.call import Call, ShelfArguments
from parkour_mcp.tools.shelf.checking import Checking
from parkour_mcp.toolspec import Resource, Tool

_DESCRIPTION = (
    "This project's bibliography, kept between conversations. Papers, RFCs and citable repositories"
    " arrive when opened; retracted works sit apart. Before citing, verify that references exist,"
    " match their titles and are not retracted. The query for each action: list: active, retracted"
    " or all. add, confirm, remove: IDs (DOI, arXiv id, PMID:1, RFC9110). score: 'ID 8'. note: 'ID"
    " text'. verify: IDs, BibTeX or RIS; empty checks the shelf. export: bibtex, ris, json or"
    " csl-json, then any of confirmed, with_retracted, 'since 2h' (or an ISO time). import: a JSON"
    " export. clear: none."
)


class ShelfTool:
    def __init__(self, context: Context, verifier: Verifier) -> None:
        self._context = context
        checking = Checking(verifier, context.clock)
        self._actions = {
            "list": viewing.listed,
            "export": viewing.Exporting(context.clock).run,
            "add": checking.run,
            "verify": checking.run,
            "confirm": editing.confirm,
            "score": editing.score,
            "note": editing.note,
            "remove": editing.remove,
            "clear": editing.clear,
            "import": editing.restore,
        }

    def tool(self) -> Tool[Any]:
        return Tool(
            TOOL,
            "ResearchShelf",
            _DESCRIPTION,
            ShelfArguments,
            self._run,
            read_only=False,
            destructive=True,
        )

    def resource(self) -> Resource:
        return Resource(
            "research://shelf",
            "Research shelf",
            "The works on this project's shelf, with scores, notes and retractions.",
            lambda: self._run(ShelfArguments.parse({"action": "list", "query": "all"})),
        )

    async def _run(self, given: ShelfArguments) -> Reply:
        call = Call(given, self._context.shelves.open(given.shelf), self._context.clock.now())
        return await self._actions[given.action](call)
