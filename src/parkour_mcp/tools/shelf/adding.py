"""What `add` shelves besides the registries' works: web pages, books and pasted BibTeX."""

from __future__ import annotations

import asyncio
import re
from dataclasses import replace

from parkour_mcp.calls import time_left
from parkour_mcp.convert.challenge import is_challenge
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError
from parkour_mcp.library import Library, Need
from parkour_mcp.library.holdings import is_outage
from parkour_mcp.scholar.books import book
from parkour_mcp.scholar.citation import byline, quoted_title
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.isbn import IN_TEXT, isbn_digits, normalise_isbn
from parkour_mcp.scholar.notices import describe
from parkour_mcp.scholar.page_tags import web_page
from parkour_mcp.scholar.references import Reference, read_references
from parkour_mcp.scholar.references.reference import first_url, identifiers_in, words_in
from parkour_mcp.scholar.shelf.pasted import as_given
from parkour_mcp.scholar.verify import PER_LOOK_UP, RefVerdict, Status
from parkour_mcp.scholar.work import Work, WorkKind
from parkour_mcp.sources.base import Context
from parkour_mcp.tools.shelving import standing_of, work_of

_OPENING = 2000
_LIST_MARK = r"[-*•]|\[?[0-9]{1,4}[.)\]]"


class Adding:
    def __init__(self, context: Context, library: Library) -> None:
        self._context = context
        self._library = library

    def references(self, query: str) -> list[Reference]:
        """A list may hold URLs and ISBNs too."""
        if listed := _bare_list(query):
            return listed
        return [self._unless_a_page(each) for each in read_references(query)]

    def _unless_a_page(self, reference: Reference) -> Reference:
        """No registry has a web page, and its title may be private."""
        given = as_given(reference, self._context.clock.now())
        is_page = given and given.work.kind is WorkKind.WEBPAGE
        return replace(reference, is_searchable=False) if is_page else reference

    async def completed(self, verdict: RefVerdict) -> RefVerdict:
        """With a work to shelve, where the registries gave none."""
        reference = verdict.reference
        if reference.identifier or reference.malformed:
            return verdict
        if given := as_given(reference, self._context.clock.now()):
            return _as_given(verdict, given.work)
        if reference.title or not (reference.url or isbn_digits(reference.label)):
            return verdict
        try:
            async with asyncio.timeout(min(PER_LOOK_UP, time_left() / 2)):
                return await (self._page if reference.url else self._book)(reference)
        except TimeoutError:
            return RefVerdict(reference, Status.NOT_CHECKED, "timed out", may_pass=True)
        except ParkourError as error:
            remark = f"{error.cause}; to shelve it all the same, give a BibTeX entry"
            return RefVerdict(reference, Status.NOT_CHECKED, remark, may_pass=is_outage(error))

    async def _page(self, reference: Reference) -> RefVerdict:
        opened = await self._library.open(reference.url, Need())
        page, work = opened.document, work_of(opened)
        if work is None and is_challenge(f"{page.title} {page.text[:_OPENING]}"):
            remark = "the site answered with a bot challenge; give a BibTeX entry for it"
            return RefVerdict(reference, Status.NOT_CHECKED, remark)
        if work is None:
            return _found(reference, web_page(opened.url, page))
        checked = await standing_of(work, opened, self._context)
        if checked.gap and not checked.work.retraction:
            remark = f"{quoted_title(work)} exists, but may be retracted: {checked.gap}"
            return RefVerdict(reference, Status.NOT_CHECKED, remark, checked.work, checked.failed)
        return _found(reference, checked.work)

    async def _book(self, reference: Reference) -> RefVerdict:
        isbn = normalise_isbn(reference.label)
        if not isbn:
            return RefVerdict(reference, Status.NO_SUCH, "its check digit is wrong")
        if work := await book(self._context.http, isbn):
            return _found(reference, work)
        return RefVerdict(reference, Status.NO_MATCH, "not in Open Library; give a BibTeX entry")


def _bare_list(query: str) -> list[Reference]:
    """Empty unless it is all identifiers, URLs and ISBNs, and has one of the last two."""
    glued = re.sub(IN_TEXT, lambda found: "ISBN:" + re.sub("[^0-9Xx]", "", found[1]), query)
    listed = []
    for word in words_in(glued):
        if reference := _named(word):
            listed.append(reference)
        elif not re.fullmatch(_LIST_MARK, word):
            return []
    return listed if any(each.identifier is None for each in listed) else []


def _named(word: str) -> Reference | None:
    if identifiers := identifiers_in(word):
        return Reference(shown_doi(str(identifiers[0])), identifiers[0])
    if digits := isbn_digits(word):
        return Reference(f"ISBN:{digits}")
    url = first_url(word) if re.match(r"(?i)<?https?://", word) else ""
    return Reference(one_line(url, 200), url=url) if url else None


def _as_given(verdict: RefVerdict, work: Work) -> RefVerdict:
    """A book with the title of one in a registry may be another edition."""
    is_another = verdict.status is Status.DIFFERS and not verdict.reference.is_paper
    if verdict.work and not is_another:
        return verdict
    remarks = (verdict.reference.is_searchable and verdict.remark, "shelved as given")
    return replace(verdict, work=work, remark="; ".join(each for each in remarks if each))


def _found(reference: Reference, work: Work) -> RefVerdict:
    about = (f"by {byline(work) or 'nobody named'}", work.date or "undated")
    remark = f"{quoted_title(work)}, {one_line(', '.join(about), 200)}"
    if notice := work.retraction:
        return RefVerdict(reference, Status.RETRACTED, f"{remark}; {describe(notice)}", work)
    return RefVerdict(reference, Status.FOUND, remark, work)
