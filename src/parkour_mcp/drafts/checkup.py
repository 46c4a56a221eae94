"""One draft's checks: run side by side, and taken up again where a deadline cut them."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import TypeVar

from parkour_mcp.drafts.draft import Assessment, Cited, Grade, Manuscript, Quoted
from parkour_mcp.drafts.links import judge_link
from parkour_mcp.drafts.opening import Opener
from parkour_mcp.drafts.wording import Nearness, Sighting, look_for
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import ParkourError, UnknownHost
from parkour_mcp.library import Need, Opened
from parkour_mcp.net.private import Privacy
from parkour_mcp.scholar.identifiers import Scheme, parse_identifier
from parkour_mcp.scholar.page_tags import declared_paper
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.references.reference import identifiers_in
from parkour_mcp.scholar.verify import RefVerdict, Status, Verifier
from parkour_mcp.scholar.versions import is_preprint_doi

T = TypeVar("T")
_AT_ONCE = 4
_SUBJECT = 120  # characters


class Checkup:
    def __init__(
        self, draft: Manuscript, opener: Opener, verifier: Verifier, privacy: Privacy
    ) -> None:
        self._opener = opener
        self._verifier = verifier
        self._privacy = privacy
        self._draft = draft
        self._links: dict[str, list[int]] = {}
        """Each with the lines that have it."""
        self._references: dict[Reference, list[int]] = {}
        for cited in sorted(draft.cited, key=lambda each: each.line):
            if _is_a_link(cited):
                self._links.setdefault(cited.url, []).append(cited.line)
            if _is_a_reference(cited) and cited.reference:
                self._references.setdefault(cited.reference, []).append(cited.line)
        self._drop_bare_mentions()
        self._judged: dict[str, tuple[Grade, str]] = {}
        self._unknown_hosts: set[str] = set()
        self._verdicts: dict[Reference, RefVerdict] = {}
        self._sightings: dict[Quoted, Sighting] = {}

    @property
    def progress(self) -> tuple[int, int]:
        """The checks that are done, and all of them. A page may add its paper's."""
        done = len(self._judged) + len(self._verdicts) + len(self._sightings)
        return done, len(self._links) + len(self._references) + len(set(self._draft.quoted))

    async def advance(self) -> None:
        """Runs until all is done, or the verifier runs out of time. Cancelling it loses little."""
        links = [url for url in self._links if url not in self._judged]
        # An entry's title may go to the registries only once its link has proved to be public.
        waiting = set(links)
        ready = [each for each in self._references if each.identifier or each.url not in waiting]
        await asyncio.gather(self._open(links), self._verify(ready))
        await self._verify(self._references)
        await self._quote()

    def assessments(self, is_strict: bool = False) -> list[Assessment]:
        """Of what is done, by grade and line. `is_strict` makes any unmatched entry a problem."""
        is_online = any(grade is Grade.PASSED for grade, _ in self._judged.values()) or any(
            verdict.work for verdict in self._verdicts.values()
        )
        earliest = {(each.subject, each.grade): each for each in reversed(self._draft.settled)}
        assessments = list(earliest.values())
        for url, (grade, remark) in self._judged.items():
            is_invented = is_online and url in self._unknown_hosts
            lines = self._links[url]
            assessments.append(
                _assessment(lines, f"link {url}", Grade.PROBLEM if is_invented else grade, remark)
            )
        for reference, verdict in self._verdicts.items():
            grade, lines = _grade(verdict, is_strict), self._references[reference]
            assessments.append(
                _assessment(lines, f"reference {verdict.name}", grade, verdict.outcome)
            )
        for quoted, sighting in self._sightings.items():
            subject = f"quotation “{one_line(quoted.text, _SUBJECT)}”"
            assessments.append(Assessment(quoted.line, subject, *sighting.graded(quoted)))
        return sorted(assessments, key=lambda each: (list(Grade).index(each.grade), each.line))

    def _drop_bare_mentions(self) -> None:
        """A DOI in the text and its entry in the list are one reference."""
        described = {each.identifier: each for each in self._references if each.title}
        for bare in [each for each in self._references if not (each.title or each.authors)]:
            if bare.identifier and bare.identifier in described:
                self._references[described[bare.identifier]] += self._references.pop(bare)

    async def _open(self, links: Iterable[str]) -> None:
        await _side_by_side(self._link, links)
        await self._quote()

    async def _link(self, url: str) -> None:
        opened = await self._opener.open(url, Need(targeted="#" in url))
        self._judged[url] = await judge_link(url, opened)
        if self._privacy.covers(url):
            return
        if isinstance(opened, UnknownHost):
            self._unknown_hosts.add(url)
        paper = _paper_at(url, opened)
        if paper and all(each.identifier != paper.identifier for each in self._references):
            self._references[paper] = self._links[url]

    async def _verify(self, references: Iterable[Reference]) -> None:
        pending = [each for each in references if each not in self._verdicts]
        async with contextlib.aclosing(self._verifier.verdicts(pending)) as verdicts:
            async for verdict in verdicts:
                self._verdicts[verdict.reference] = verdict

    async def _quote(self) -> None:
        def is_ready(quoted: Quoted) -> bool:
            unlocated = (each.reference for each in quoted.sources if not each.url)
            return all(not each or each.identifier or each in self._verdicts for each in unlocated)

        pending = (
            each for each in dict.fromkeys(self._draft.quoted) if each not in self._sightings
        )
        await _side_by_side(self._quotation, filter(is_ready, pending))

    async def _quotation(self, quoted: Quoted) -> None:
        sightings = await asyncio.gather(*(self._sight(quoted, each) for each in quoted.sources))
        unsourced = Sighting(Nearness.UNKNOWN, "no source is cited near it")
        self._sightings[quoted] = min(sightings, default=unsourced)

    async def _sight(self, quoted: Quoted, source: Cited) -> Sighting:
        verdict = self._verdicts.get(source.reference) if source.reference else None
        address = _address(source, verdict)
        if not address:
            return Sighting(Nearness.UNKNOWN, "its source has no address that could be found")
        return await look_for(
            quoted.text, address, _means_the_article(address, verdict), self._opener
        )


async def _side_by_side(check: Callable[[T], Awaitable[None]], items: Iterable[T]) -> None:
    async def work(queue: Iterator[T]) -> None:
        for item in queue:
            await check(item)

    shared = iter(items)
    await asyncio.gather(*(work(shared) for _ in range(_AT_ONCE)))


def _is_a_link(cited: Cited) -> bool:
    """An identifier's own address is checked as a reference, unless it names a place."""
    return bool(cited.url) and ("#" in cited.url or not parse_identifier(cited.url))


def _is_a_reference(cited: Cited) -> bool:
    """An entry for a web page is checked by its link."""
    entry = cited.reference
    return bool(entry and (entry.identifier or entry.malformed or entry.is_paper or not cited.url))


def _paper_at(url: str, opened: Opened | ParkourError) -> Reference | None:
    """A publisher's page stays up when its paper is retracted."""
    if isinstance(opened, ParkourError):
        named = identifiers_in(url) if getattr(opened, "status", 0) in (401, 403) else []
    elif opened.is_private:
        return None
    else:
        work = opened.work or declared_paper(opened.url, opened.document)
        named = [each for each in work.identifiers if each.scheme is Scheme.DOI] if work else []
    return Reference(one_line(url, _SUBJECT), named[0]) if named else None


def _address(source: Cited, verdict: RefVerdict | None) -> str:
    identifier = source.reference and source.reference.identifier
    if (source.url and not identifier) or parse_identifier(source.url):
        return source.url if "://" in source.url else ""
    if identifier:
        return str(identifier)
    work = verdict and verdict.work
    return str(next(iter(work.identifiers), "")) if work else ""


def _means_the_article(address: str, verdict: RefVerdict | None) -> bool:
    """As opposed to a preprint, which is then the very text that is cited."""
    if verdict and verdict.needs_a_look and verdict.reference.identifier is None:
        return True  # it names a venue, and only a preprint was found
    named = parse_identifier(address)
    return bool(named and named.scheme is not Scheme.ARXIV and not is_preprint_doi(named.value))


def _grade(verdict: RefVerdict, is_strict: bool) -> Grade:
    if verdict.is_doubtful:
        is_sure = is_strict or (verdict.reference.is_paper and not verdict.may_pass)
        return Grade.PROBLEM if is_sure else Grade.NOT_CHECKED
    if verdict.status is not Status.FOUND:
        return Grade.PROBLEM if verdict.is_bad else Grade.NOT_CHECKED
    is_doubted = verdict.needs_a_look or (verdict.work and verdict.work.doubts)
    return Grade.CAUTION if is_doubted else Grade.PASSED


def _assessment(lines: Iterable[int], subject: str, grade: Grade, remark: str) -> Assessment:
    first, *others = dict.fromkeys(lines)
    return Assessment(first, one_line(subject, 4 * _SUBJECT), grade, remark, tuple(others))
