"""From a paper's record to the best of its open copies that can be read."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from parkour_mcp.calls import time_left
from parkour_mcp.clock import Clock
from parkour_mcp.document import Format
from parkour_mcp.document.indexed import work_on
from parkour_mcp.envelope import Front, Safe, link, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.library.need import Need
from parkour_mcp.library.opened import Opened
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.copies import OpenCopy, TextVersion, has_body, prose_length
from parkour_mcp.scholar.identifiers import safe_doi
from parkour_mcp.scholar.page_tags import declared_paper, declared_pdf

_MOST_TRIES = 6
_TO_ANSWER = 12.0  # seconds kept for falling back on the abstract
_SHORT_PAPER = 1500  # characters of prose that a letter or an editorial has
_FILES = (Format.PDF, Format.DOCX)
_NO_BODY = say("it does not hold the paper's text")
_PARTLY = say("a page that may hold only the abstract or a part of the text")

Open = Callable[[str, Need], Awaitable[Opened]]


class FullTexts:
    def __init__(self, open_one: Open, clock: Clock) -> None:
        self._open = open_one
        # So that reading on in a paper neither knocks again nor changes to another copy.
        self._failures: Memo[Safe] = Memo(clock)

    async def best(self, record: Opened, need: Need) -> Opened:
        """The record itself if no copy can be read, or if it alone has what is needed."""
        waiting, tried = list(record.copies or ()), dict[str, Safe]()
        pages: list[Opened] = []
        title = record.work.title if record.work else ""
        while waiting and len(tried) < _MOST_TRIES:
            copy = waiting.pop(0)
            if copy.url in tried:
                continue
            opened = await self._attempt(copy.url, replace(need, steps=None), bool(waiting))
            if isinstance(opened, Safe):
                tried[copy.url] = opened
            elif _is_the_text(opened, title):
                return await _better(_as_copy(opened, record, copy), record, need)
            else:
                tried[copy.url] = _NO_BODY
                pages += [opened] if opened.document.original else []
                if pdf := declared_pdf(opened.url, opened.document):
                    waiting.insert(0, copy._replace(url=pdf))
        return await _last_resort(record, pages, need, tried)

    async def _attempt(self, url: str, need: Need, others_wait: bool) -> Opened | Safe:
        """Or why it could not be opened."""
        if need.refresh:
            self._failures.forget(url)
        if known := self._failures.get(url):
            return known
        spare = max(time_left() - _TO_ANSWER, time_left() / 3)
        try:
            async with asyncio.timeout(spare * 2 / 3 if others_wait else spare):
                return await self._open(url, need)
        except ParkourError as error:
            self._failures.put(url, error.cause)
            return error.cause
        except TimeoutError:
            return say("it timed out")


def as_publishers_page(opened: Opened, need: Need) -> Opened:
    """A page that says it is a paper may lack the text, and may say where that is."""
    page = opened.document
    if opened.version or (opened.work and opened.work.title):  # its source has said what it is
        return opened
    pdf, paper = declared_pdf(opened.url, page), declared_paper(opened.url, page)
    is_abstract = (pdf or paper) and not has_body(page, page.title)
    front = Front(
        full_text=link(pdf) if pdf else None,
        version=_PARTLY if is_abstract and need.targeted else None,
    )
    version = TextVersion.ABSTRACT if is_abstract else None
    return replace(opened, front=opened.front + front, version=version)


def _is_the_text(opened: Opened, title: str) -> bool:
    if opened.is_abstract:
        return False
    if opened.work or opened.document.format in _FILES:  # a source vouches for it
        return bool(opened.document.text.strip())
    return has_body(opened.document, title)


def _as_copy(opened: Opened, record: Opened, copy: OpenCopy) -> Opened:
    """A source's own word on the version is better than the index's."""
    version = opened.version or copy.version
    return _of_the_work(opened, record, version, Front(version=version))


def _of_the_work(opened: Opened, record: Opened, version: TextVersion, said: Front) -> Opened:
    doi = record.work.doi if record.work else ""
    front = Front(doi=safe_doi(doi) if doi and "doi" not in opened.front else None) + said
    return replace(
        opened, front=front + opened.front, work=record.work, version=version, focus=record.focus
    )


async def _better(copy: Opened, record: Opened, need: Need) -> Opened:
    if not need.is_met_by or await _meets(copy, need) or not await _meets(record, need):
        return copy
    info = say("this is in the record, and was not found in the copy at {}", link(copy.url))
    return replace(record, front=record.front + Front(version=record.version, info=info))


async def _last_resort(
    record: Opened, pages: list[Opened], need: Need, tried: dict[str, Safe]
) -> Opened:
    """A page that is not clearly the paper may still have more of it than the record has."""
    for page in () if await _meets(record, need) else pages:
        is_longer = prose_length(page.document) > _SHORT_PAPER + len(record.document.text)
        if is_longer or await _meets(page, need):
            return _of_the_work(page, record, TextVersion.ABSTRACT, Front(version=_PARTLY))
    failures = (Front(info=say("not read: {}: {}", link(url), why)) for url, why in tried.items())
    warning = say("no open full text could be read, so this is only the record and abstract")
    return replace(record, front=sum(failures, record.front + Front(warning=warning)))


async def _meets(opened: Opened, need: Need) -> bool:
    if need.is_met_by is None:
        return False
    return await work_on([opened.indexed], partial(need.is_met_by, opened.indexed))
