"""The one way onto the shelf: each answer about a work gets its notices and its `shelf` line."""

from __future__ import annotations

from dataclasses import replace

from parkour_mcp.calls import time_left
from parkour_mcp.clock import DAY
from parkour_mcp.envelope import Front, NextCall, Safe, say
from parkour_mcp.library import Opened
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.scholar.crossref import Checked
from parkour_mcp.scholar.identifiers import ARXIV_DOI, safe_doi
from parkour_mcp.scholar.notices import announce
from parkour_mcp.scholar.page_tags import declared_paper
from parkour_mcp.scholar.shelf.entry import Entry, names
from parkour_mcp.scholar.shelf.rows import Counts, Rows
from parkour_mcp.scholar.shelf.shelves import TOOL, Shelf, summary
from parkour_mcp.scholar.shelf.store import StoreError
from parkour_mcp.scholar.versions import cited_doi, is_journal_doi, is_preprint, is_preprint_doi
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Context

_LOCK_WAIT = 2.0  # reading goes on while another process holds the store
_WORKS_REMEMBERED = 2000
_ADDRESSES_REMEMBERED = 500
_PRIVATE = say("the document is private; opening its DOI would check it")


class Shelving:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._shelved: Memo[bool] = Memo(context.clock, _WORKS_REMEMBERED)
        self._seen: Memo[tuple[Work, TextVersion | None]] = Memo(
            context.clock, _ADDRESSES_REMEMBERED
        )

    def shelf(self) -> Shelf:
        return replace(self._context.shelves.open(), patience=min(_LOCK_WAIT, time_left() / 2))

    def recalled(self, opened: Opened) -> Opened:
        """With its work. A copy's own address does not say which paper led to it."""
        seen = None if opened.work else self._seen.get(opened.url)
        work, version = seen or (work_of(opened), opened.version)
        return replace(opened, work=work, version=version)

    async def shelve(self, opened: Opened, in_part: bool) -> Front:
        """`in_part` is for a call that asks for an outline or a part, or continues an answer."""
        work = work_of(opened)
        if work is None:
            return Front()
        self._seen.put(opened.url, (work, opened.version), DAY)
        reading_on = in_part and bool(self._shelved.get(names(work)[0]))
        front = await self._track(work, await standing_of(work, opened, self._context), reading_on)
        if not in_part:
            self._context.crossref.forget_faults()  # so that opening it again checks again
        return front

    async def _track(self, opened: Work, checked: Checked, reading_on: bool) -> Front:
        """Reading on in a work does not bring it back once the user has removed it."""
        entry = Entry(checked.work, self._context.clock.now())

        def keep(rows: Rows) -> tuple[Work | None, Counts]:
            removed = reading_on and not rows.matching(entry.work)
            return None if removed else rows.put(entry)[0].work, rows.counts()

        shelf = self.shelf()
        try:
            kept, counts = await (shelf.change(keep) if reading_on else shelf.grow(keep))
        except StoreError as error:
            warning = say("not shelved: {}", error.told)
            return _standing(opened, checked.work, checked.gap) + Front(warning=warning)
        self._shelved.put(names(opened)[0], True, DAY)
        state = summary(counts) if kept else say("{}, without this work", summary(counts))
        reminder = say("{}; see {}", state, NextCall(TOOL, action=say("list")))
        return _standing(opened, kept or checked.work, checked.gap) + Front(shelf=reminder)


def _standing(opened: Work, known: Work, gap: Safe | None) -> Front:
    return announce(known, gap) + Front(relation=_relation(opened, known))


def _relation(opened: Work, known: Work) -> Safe | None:
    """`known` has every version that the registries or the shelf have linked to it."""
    journal = cited_doi(known)
    if not is_journal_doi(journal):
        return None
    if is_preprint(opened):
        return say("preprint of {}", safe_doi(journal)) if journal != opened.doi else None
    earlier = [doi for doi in known.dois if is_preprint_doi(doi)]
    earlier += [ARXIV_DOI + known.arxiv] if known.arxiv else []
    return say("published version of {}", safe_doi(earlier[0])) if earlier else None


async def standing_of(work: Work, opened: Opened, context: Context) -> Checked:
    """A private document's DOI is withheld, but for a host that only the blanket switch opens."""
    privacy, url = context.http.privacy, opened.url
    is_unnamed = url.startswith("http") and privacy.covers_host(url) and not privacy.is_named(url)
    if opened.is_private and not (context.settings.allow_private and is_unnamed):
        return Checked(work, _PRIVATE)
    return await context.crossref.check(work)


def work_of(opened: Opened) -> Work | None:
    if opened.work and opened.work.title:
        return opened.work
    # If its record could not be had, the text's own word must do until it can.
    return declared_paper(opened.url, opened.document, opened.work.doi if opened.work else "")
