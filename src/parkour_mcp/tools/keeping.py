"""Keeping a quotation that was found exact, with its source."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from parkour_mcp.document import Span
from parkour_mcp.document.quotes import Verdict
from parkour_mcp.document.words import LINK_TARGET
from parkour_mcp.envelope import Front, NextCall, echo, ident, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError
from parkour_mcp.library import Opened
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.scholar.notices import announce
from parkour_mcp.scholar.page_tags import web_page
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.shelf.quotations import MAX_QUOTATIONS, KeptQuotation, together
from parkour_mcp.scholar.shelf.rows import Rows
from parkour_mcp.scholar.shelf.shelves import TOOL, Shelf, summary
from parkour_mcp.selections.found import Quotation
from parkour_mcp.selections.quote import CAVEATS
from parkour_mcp.settings import KEEP_QUOTES
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.shelving import Shelving, standing_of

_LISTING = NextCall(TOOL, action=say("list"), query=say("quotations"))
_UNSURE_VERSIONS = (TextVersion.ACCEPTED, TextVersion.SUBMITTED, TextVersion.UNSTATED)


class Evidence(NamedTuple):
    quote: str
    found: Quotation
    source: Opened

    @property
    def is_exact(self) -> bool:
        return self.found.finding.verdict is Verdict.EXACT


class Keeping:
    def __init__(self, context: Context, shelving: Shelving) -> None:
        self._context = context
        self._shelving = shelving

    @property
    def is_on(self) -> bool:
        return self._context.settings.switch(KEEP_QUOTES.name, default=True)

    async def unasked(self, evidence: Evidence) -> Front:
        """For a fetch tool's answer, which a fault of the shelf never fails."""
        source = evidence.source
        if not (self.is_on and evidence.is_exact):
            return Front()
        if source.is_private or (source.job and source.job.steps):  # actions may have signed in
            query = echo(f"{link(source.url)} {evidence.quote}")
            asking = NextCall(TOOL, action=say("keep"), query=query)
            way = say("; to keep it: {}", asking) if not source.job else say("")
            return Front(kept=say("no, as its source may be private{}", way))
        try:
            return await self.keep(evidence, self._shelving.shelf(), _LISTING)
        except ParkourError as error:
            return Front(warning=say("the quotation was not kept: {}", error.told))

    async def keep(self, evidence: Evidence, shelf: Shelf, listing: NextCall) -> Front:
        """`listing` is the call that shows that shelf's quotations."""
        now, source = self._context.clock.now(), self._shelving.recalled(evidence.source)
        kept = _kept(evidence._replace(source=source), now.date())
        if source.work:
            checked = await standing_of(source.work, source, self._context)
            entry = Entry(checked.work, now)
        else:
            entry = Entry(web_page(source.url, source.document), now, accessed=now.date())

        def add(rows: Rows) -> Front:
            _add(rows, entry, kept, listing)
            state = say("{}; see {}", summary(rows.counts()), listing)
            alert = announce(entry.work, None).only("alert")
            return alert + Front(kept=ident(kept.id, r"q:\w+"), shelf=state)

        return await shelf.grow(add)


def _add(rows: Rows, source: Entry, kept: KeptQuotation, listing: NextCall) -> None:
    """An entry that is there keeps its description, which may be the user's own."""
    row = next(iter(rows.matching(source.work)), None)
    known = rows.get(row) if row else source
    quotations = together(known.quotations, (kept,))
    if len(quotations) > max(MAX_QUOTATIONS, len(known.quotations)):
        cause = say("its source already has {} quotations", MAX_QUOTATIONS)
        raise ParkourError(cause, say("remove some; see {}", listing))
    entry = replace(known, quotations=quotations, accessed=source.accessed or known.accessed)
    if row:
        rows.rewrite(row, entry)
    else:
        rows.put(entry)


def _kept(evidence: Evidence, today: date) -> KeptQuotation:
    finding, source = evidence.found.finding, evidence.source
    document, span = source.document, finding.span
    assert span
    text = one_line(evidence.quote)
    passage = one_line(LINK_TARGET.sub("]", document.text[span.start : span.end]))
    cautions = [str(CAVEATS[finding.caveat])] if finding.caveat else []
    if source.version in _UNSURE_VERSIONS:
        cautions.append(f"checked against {source.version.value}")
    return KeptQuotation(
        text,
        evidence.found.link,
        today,
        one_line(" > ".join(document.path(document.section_at(span.start))), 400),
        _pages(source, span),
        "" if _words(passage) == _words(text) else passage,
        tuple(cautions),
    )


def _pages(source: Opened, span: Span) -> str:
    ends = (source.document.printed_page_at(at) for at in (span.start, span.end - 1))
    return one_line("-".join(dict.fromkeys(filter(None, ends))))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
