"""The one way onto the shelf: each answer about a work gets its notices and its `shelf` line."""

from __future__ import annotations

import re
from dataclasses import replace

from parkour_mcp.calls import time_left
from parkour_mcp.document import Document
from parkour_mcp.envelope import Front, NextCall, Safe, say
from parkour_mcp.library import Opened
from parkour_mcp.memo import Memo
from parkour_mcp.net.urls import host_of
from parkour_mcp.scholar.identifiers import ARXIV_DOI, normalise_doi, safe_doi, split_arxiv
from parkour_mcp.scholar.notices import announce
from parkour_mcp.scholar.shelf.entry import Entry, names
from parkour_mcp.scholar.shelf.rows import Counts, Rows
from parkour_mcp.scholar.shelf.shelves import TOOL, summary
from parkour_mcp.scholar.shelf.store import StoreError
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.versions import cited_doi, doi_rank, is_preprint
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.base import Context

_LOCK_WAIT = 2.0  # reading goes on while another process holds the store
_DAY = 86_400
_VENUES = {
    "citation_conference_title": WorkKind.CONFERENCE_PAPER,
    "citation_inbook_title": WorkKind.CHAPTER,
    "citation_journal_title": WorkKind.ARTICLE,
}


class Shelving:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._shelved: Memo[bool] = Memo(context.clock, 2000)

    async def shelve(self, opened: Opened, in_part: bool) -> Front:
        """`in_part` is for a call that asks for an outline or a part, or continues an answer."""
        work = work_of(opened)
        if work is None:
            return Front()
        front = await self._track(work, in_part and bool(self._shelved.get(names(work)[0])))
        if not in_part:
            self._context.crossref.forget_faults()  # so that opening it again checks again
        return front

    async def _track(self, opened: Work, reading_on: bool) -> Front:
        """Reading on in a work does not bring it back once the user has removed it."""
        checked = await self._context.crossref.check(opened)
        entry = Entry(checked.work, self._context.clock.now())

        def keep(rows: Rows) -> tuple[Work | None, Counts]:
            removed = reading_on and not rows.matching(entry.work)
            return None if removed else rows.put(entry)[0].work, rows.counts()

        shelf = replace(self._context.shelves.open(), patience=min(_LOCK_WAIT, time_left() / 2))
        try:
            kept, counts = await (shelf.change(keep) if reading_on else shelf.grow(keep))
        except StoreError as error:
            warning = say("not shelved: {}; {}", error.cause, error.hint or say("try again"))
            return _standing(opened, checked.work, checked.gap) + Front(warning=warning)
        self._shelved.put(names(opened)[0], True, _DAY)
        state = summary(counts) if kept else say("{}, without this work", summary(counts))
        reminder = say("{}; see {}", state, NextCall(TOOL, action=say("list")))
        return _standing(opened, kept or checked.work, checked.gap) + Front(shelf=reminder)


def _standing(opened: Work, known: Work, gap: Safe | None) -> Front:
    return announce(known, gap) + Front(relation=_relation(opened, known))


def _relation(opened: Work, known: Work) -> Safe | None:
    """`known` has every version that the registries or the shelf have linked to it."""
    journal = cited_doi(known)
    if doi_rank(journal) < 3:
        return None
    if is_preprint(opened):
        return say("preprint of {}", safe_doi(journal)) if journal != opened.doi else None
    earlier = [doi for doi in known.dois if doi_rank(doi) < 3]
    earlier += [ARXIV_DOI + known.arxiv] if known.arxiv else []
    return say("published version of {}", safe_doi(earlier[0])) if earlier else None


def work_of(opened: Opened) -> Work | None:
    if opened.work and opened.work.title:
        return opened.work
    # If its record could not be had, the text's own word must do until it can.
    return _declared(opened.url, opened.document, opened.work.doi if opened.work else "")


def _declared(url: str, document: Document, doi: str = "") -> Work | None:
    """The paper that a page says it is, in the `citation_` tags that publishers set."""
    meta = document.meta
    doi = doi or ("citation_doi" in meta and normalise_doi(meta["citation_doi"])) or ""
    if not doi and "citation_arxiv_id" in meta and host_of(url).endswith("arxiv.org"):
        paper = split_arxiv(meta["citation_arxiv_id"])
        doi = ARXIV_DOI + paper[0] if paper else ""
    if not doi:
        return None
    venue = next((name for name in _VENUES if name in meta), "")
    date = meta.get("citation_publication_date") or meta.get("citation_date", "")
    year = re.search(r"[12][0-9]{3}", date)
    pages = (meta.get("citation_firstpage"), meta.get("citation_lastpage"))
    return Work(
        plain(meta.get("citation_title", "")) or document.title,
        WorkKind.PREPRINT if doi_rank(doi) < 3 else _VENUES.get(venue, WorkKind.OTHER),
        tuple(map(Author.parse, meta.get("citation_author", "").splitlines())),
        year=int(year[0]) if year else None,
        venue=meta.get(venue, ""),
        volume=meta.get("citation_volume", ""),
        issue=meta.get("citation_issue", ""),
        pages="-".join(dict.fromkeys(filter(None, pages))),
        publisher=meta.get("citation_publisher", ""),
        doi=doi,
        source="page",
    )
