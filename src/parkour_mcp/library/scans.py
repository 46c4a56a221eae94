"""Reading a document's scanned pages as they are asked for, within the call's time."""

from __future__ import annotations

import asyncio
import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from parkour_mcp.calls import step, time_left
from parkour_mcp.convert import pictures
from parkour_mcp.convert.ocr import Tesseract
from parkour_mcp.document import Role
from parkour_mcp.document.indexed import Indexed, work_on
from parkour_mcp.document.scans import page_of, unread_scans, with_scan_read
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, echo, joined, link, numbered, say
from parkour_mcp.errors import ParkourError, Unreadable
from parkour_mcp.library.holdings import Holdings
from parkour_mcp.library.need import Need
from parkour_mcp.library.opened import Opened
from parkour_mcp.sources.base import Context

_AT_ONCE = min(4, os.cpu_count() or 1)
_SHARE = 0.75  # of the time that is left; selecting and answering need the rest


@dataclass
class Reading:
    """A document with as many of its scans as have been read."""

    url: str
    indexed: Indexed
    languages: Sequence[str] = ()
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def weight(self) -> int:
        return self.indexed.weight


class Scans:
    def __init__(self, context: Context, holdings: Holdings) -> None:
        self._context = context
        self._holdings = holdings
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def read(self, opened: Opened, need: Need) -> Opened:
        if not unread_scans(opened.document):
            return opened
        key = ("scans", opened.url, hash(opened.document.original), opened.document.fingerprint)
        begin = partial(_begin, opened)
        reading = (await self._holdings.get(key, Need(keeps_positions=True), begin)).holding
        obstacle = None
        try:
            tesseract = await Tesseract.find(self._context.settings)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(time_left() * _SHARE), reading.turn:
                    await self._read_wanted(reading, need, tesseract)
        except ParkourError as error:
            obstacle = error
        front = _about_read(reading) + await _about_unread(reading, need, obstacle)
        return replace(opened, indexed=reading.indexed, front=opened.front + front)

    async def _read_wanted(self, reading: Reading, need: Need, tesseract: Tesseract) -> None:
        """What is wanted is asked again after each few pages, since their text may suffice."""
        original = reading.indexed.document.original
        if original is None:
            raise Unreadable(say("the file is part of a larger answer"), say("open it alone"))
        while wanted := (await _wanted(reading.indexed, need))[:_AT_ONCE]:
            with step(say("reading {} with OCR", numbered("page", wanted))):
                texts = [self._text(original.body, page, tesseract) for page in wanted]
                outcomes = await asyncio.gather(*texts, return_exceptions=True)
            for page, outcome in zip(wanted, outcomes, strict=True):
                if isinstance(outcome, BaseException):
                    raise outcome
                reading.indexed = Indexed(with_scan_read(reading.indexed.document, page, outcome))
                reading.languages = tesseract.languages

    async def _text(self, pdf: bytes, page: int, tesseract: Tesseract) -> str:
        async with self._places:
            return await tesseract.read(
                await self._context.workers.run(pictures.for_ocr, pdf, page)
            )


async def _begin(opened: Opened, _: Reading | None) -> Reading:
    return Reading(opened.url, opened.indexed)


async def _wanted(indexed: Indexed, need: Need) -> list[int]:
    def unread() -> list[int]:
        document = indexed.document
        if need.reads:
            scans = [each for span in need.reads(indexed) for each in unread_scans(document, span)]
        else:
            scans = unread_scans(document) if need.is_met_by and not need.is_met_by(indexed) else []
        return sorted(set(map(page_of, scans)))

    return await work_on([indexed], unread)


def _about_read(reading: Reading) -> Front:
    regions = list(reading.indexed.document.regions.of(Role.RECOGNISED))
    if not regions:
        return Front()
    pages = numbered("page", [page_of(each) for each in regions])
    languages = joined(map(echo, reading.languages), "+")
    told = say("the text of {} comes from OCR ({}), and may be misread", pages, languages)
    blank = [page_of(each) for each in regions if each.start == each.end]
    note = say("OCR found no words on {}", numbered("page", blank)) if blank else None
    return Front(
        ocr=told, note=note, see_also=_picture(reading, (blank or [page_of(regions[0])])[0])
    )


async def _about_unread(reading: Reading, need: Need, obstacle: ParkourError | None) -> Front:
    unread = [page_of(each) for each in unread_scans(reading.indexed.document)]
    if not unread:
        return Front()
    pages, wanted = numbered("page", unread), await _wanted(reading.indexed, need)
    if obstacle:
        why = joined(filter(None, (obstacle.cause, obstacle.hint)), "; ")
        warning = say("scanned, and not read: {}. {}", pages, why)
        return Front(warning=warning, hint=_picture(reading, (wanted or unread)[0]))
    if wanted:
        warning = say("time ran out before OCR read {}", numbered("page", wanted))
        return Front(warning=warning, hint=say("the same call again reads on"))
    return Front(note=say("scanned, and read with OCR once asked for: {}", pages))


def _picture(reading: Reading, page: int) -> Safe:
    call = NextCall(FETCH, url=link(reading.url), section=say("page={}", page), picture=True)
    return say("to see a page: {}", call)
