"""`keep`: checking a quotation and keeping it, when the user asks."""

from __future__ import annotations

import asyncio
import re
from urllib.parse import urlsplit
from urllib.request import url2pathname

from parkour_mcp.document.quotes import MAX_QUOTE
from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, echo, link, say
from parkour_mcp.errors import BadInput, NotConfigured, NotFound
from parkour_mcp.library import Library, Need
from parkour_mcp.selections import Quote, View
from parkour_mcp.settings import KEEP_QUOTES
from parkour_mcp.tools.keeping import Evidence, Keeping
from parkour_mcp.tools.shelf.call import Call


class Quoting:
    def __init__(self, library: Library, keeping: Keeping) -> None:
        self._library = library
        self._keeping = keeping

    async def keep(self, call: Call) -> Reply:
        if not self._keeping.is_on:
            advice = say("the user can unset {}", echo(KEEP_QUOTES.name))
            raise NotConfigured(say("keeping quotations is switched off"), advice)
        typed, quote = _address_and_quote(call.query)
        need = Need(targeted=True, is_met_by=quote.is_met_by)
        opened = await self._library.open(self._library.address(typed, need), need)
        fetch = NextCall(FETCH, url=echo(typed))
        found = await asyncio.to_thread(quote.take, View(opened.indexed, opened.url, address=fetch))
        evidence = Evidence(quote.text, found, opened)
        if not evidence.is_exact:
            cause = say("nothing was kept: the source does not have these words exactly")
            raise NotFound(cause, say("see what it has: {}", fetch.but(quote=echo(quote.text))))
        kept = await self._keeping.keep(evidence, call.shelf, call.then("list", "quotations"))
        return Reply(Front(source=link(opened.url)) + found.front + kept)


def _address_and_quote(query: str) -> tuple[str, Quote]:
    parts = re.fullmatch(r"(?s)(\S+)\s+(.+)", query)
    if parts is None:
        hint = say("write the source's URL or DOI, a space, then the quotation")
        raise BadInput(say("query needs two parts"), hint)
    if len(parts[2]) > MAX_QUOTE:
        raise BadInput(say("the quotation is over {} characters", MAX_QUOTE), say("shorten it"))
    # Only the command line's library opens a path.
    is_file = parts[1].startswith("file:")
    return url2pathname(urlsplit(parts[1]).path) if is_file else parts[1], Quote(parts[2])
