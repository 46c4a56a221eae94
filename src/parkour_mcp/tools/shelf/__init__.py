"""The `research_shelf` tool and the `research://shelf` resource."""

from __future__ import annotations

from typing import Any

from parkour_mcp.envelope import Reply
from parkour_mcp.library import Library
from parkour_mcp.scholar.shelf.shelves import TOOL
from parkour_mcp.scholar.verify import Verifier
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.keeping import Keeping
from parkour_mcp.tools.shelf import editing, viewing
from parkour_mcp.tools.shelf.adding import Adding
from parkour_mcp.tools.shelf.call import Call, ShelfArguments
from parkour_mcp.tools.shelf.checking import Checking
from parkour_mcp.tools.shelf.quoting import Quoting
from parkour_mcp.toolspec import Resource, Tool

_DESCRIPTION = (
    "This project's bibliography, kept between conversations. Opened papers and RFCs and exact"
    " quotations arrive by themselves. Before citing, verify that references exist and are not"
    " retracted. query by action: list: active, retracted, all or quotations. add, confirm, remove:"
    " IDs (DOI, arXiv id, PMID:1, RFC9110, ISBN, URL); add takes BibTeX too. score: 'ID 8'. note:"
    " 'ID text'. keep: 'URL quotation'. verify: IDs or any reference list; empty checks the shelf."
    " export: bibtex, ris, json, csl-json, apa, ieee or vancouver, then any of confirmed,"
    " with_retracted, 'since 2h'. import: a JSON export."
)


class ShelfTool:
    def __init__(
        self, context: Context, verifier: Verifier, library: Library, keeping: Keeping
    ) -> None:
        self._context = context
        checking = Checking(verifier, Adding(context, library), context.clock)
        self._actions = {
            "list": viewing.listed,
            "export": viewing.Exporting(context.clock).run,
            "add": checking.run,
            "verify": checking.run,
            "confirm": editing.confirm,
            "score": editing.score,
            "note": editing.note,
            "keep": Quoting(library, keeping).keep,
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
