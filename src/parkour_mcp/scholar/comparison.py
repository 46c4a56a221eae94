"""Comparing what a reference says with the records of a work. Any version may bear it out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.authors import author_difference, name_words, shares_an_author
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.references.names import YEAR
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.titles import around, is_cited_as, spelled_out, words_of
from parkour_mcp.scholar.venues import abbreviates, is_series, names_a_venue, same_venue
from parkour_mcp.scholar.versions import is_preprint
from parkour_mcp.scholar.work import Work, WorkKind

# What ends a part of a reference. A colon or a dash does not: a subtitle may follow it.
_STOP = rf"""[.,;?!"“”‘()\[\]*_|。，]|(?<!\w)['’]|['’](?!\w)|{YEAR}"""
_FILLER = (
    r"and|et|al|eds?|in|of|on|at|by|for|from|see|also|cf|vol|no|pp|art|article|paper|preprint"
    r"|doi|url|link|arxiv|corr|abs|pmid|pmcid|rfc|online|available|retrieved|accessed|please|add"
    r"|check|verify|jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|\w*[0-9]\w*|[a-z]"
)
_WITH_A_VENUE = (WorkKind.ARTICLE, WorkKind.CONFERENCE_PAPER, WorkKind.CHAPTER)


@dataclass(frozen=True)
class Agreement:
    """Each difference is a remark, or empty."""

    authors: str = ""
    venue: str = ""
    year: str = ""
    is_by_others: bool = False
    """Whether it has none of the work's authors."""
    is_venue_unconfirmed: bool = False

    @property
    def differences(self) -> list[str]:
        return list(filter(None, (self.authors, self.venue, self.year)))


def has_title(reference: Reference, records: Sequence[Work]) -> bool:
    """True too if it gives no title, as in `A. Meer, Coast. Lett. 12, 45 (2025)`."""
    if names_title(reference, records):
        return True
    if not reference.line:
        return not reference.title
    without_capitals = re.sub(r"\b[A-Z]{2,5}\b", " ", reference.line)  # initials and acronyms
    is_shouted = reference.line.isupper()
    return not _unexplained(
        spelled_out(reference.line if is_shouted else without_capitals), records
    )


def names_title(reference: Reference, records: Sequence[Work]) -> bool:
    return _is_titled(reference, records) or _beside_title(reference.line, records) is not None


def is_match(reference: Reference, record: Work) -> bool:
    """Whether a search's hit has the title. In prose, the venue could pass for one."""
    if not words_of(record.title):
        return False
    if _is_titled(reference, [record]):
        return True
    if not reference.line or not _names_an_author(reference.line, [record]):
        return False
    if _beside_title(reference.line, [record]):
        return not same_venue(reference.venue, record.title)
    numbers, first_page = words_of(reference.line), words_of(record.pages)[:1]
    is_placed = all(each in numbers for each in (record.volume, *(first_page or [""])))
    return is_placed and has_title(reference, [record])


def compare(reference: Reference, records: Sequence[Work], this_year: int) -> Agreement:
    if reference.shares_line or reference.is_sentence:
        return Agreement()
    if reference.line and not (reference.authors and _is_titled(reference, records)):
        return _loosely(reference, records, this_year)
    lists = [people for work in records for people in (work.authors, work.editors) if people]
    remarks = [author_difference(reference, people) for people in lists] or [""]
    venue, is_unconfirmed = _venue(reference.venue, records)
    return Agreement(
        remarks[0] if all(remarks) else "",
        venue,
        _year(re.findall(YEAR, reference.year), records, this_year),
        is_by_others=bool(lists) and not any(shares_an_author(reference, each) for each in lists),
        is_venue_unconfirmed=is_unconfirmed,
    )


def _loosely(reference: Reference, records: Sequence[Work], this_year: int) -> Agreement:
    """For prose whose parts could not be told apart."""
    before, after = _beside_title(reference.line, records) or (spelled_out(reference.line), "")
    has_people = any(person.family for work in records for person in (*work.authors, *work.editors))
    names_someone = has_people and bool(_unexplained(before, records))
    is_by_others = names_someone and not _names_an_author(f"{before} {after}", records)
    return Agreement(
        "it names none of its authors" if is_by_others else "",
        year=_year(re.findall(YEAR, f"{before} {after}"), records, this_year),
        is_by_others=is_by_others,
    )


def _venue(cited: str, records: Sequence[Work]) -> tuple[str, bool]:
    """The difference, and whether the records can neither confirm nor refute the venue."""
    is_subtitle = any(f"? {folded(cited)}" in folded(work.title) for work in records)
    if is_subtitle or not names_a_venue(cited):
        return "", False
    if any(same_venue(cited, name) for work in records for name in (work.venue, work.publisher)):
        return "", False
    papers = [work for work in records if work.kind in _WITH_A_VENUE and not is_preprint(work)]
    venues = [w.venue for w in papers if names_a_venue(w.venue) and not is_series(w.venue)]
    if venues and not is_series(cited):
        return f"its venue is not “{one_line(cited, 80)}”", False
    return "", bool(papers) or any(map(is_preprint, records))


def _year(cited: Sequence[str], records: Sequence[Work], this_year: int) -> str:
    """A year's gap is ordinary. A preprint may have been revised or published any time since."""
    dated = [(work.year, is_preprint(work)) for work in records if work.year]
    ends = [(year, max(year, this_year) if is_open else year) for year, is_open in dated]
    spans = [range(first - 1, last + 2) for first, last in ends]
    if not cited or not spans or any(int(year) in span for year in cited for span in spans):
        return ""
    return f"its year is {dated[-1][0]}, not {cited[0]}"


def _names_an_author(text: str, records: Sequence[Work]) -> bool:
    people = (person for work in records for person in (*work.authors, *work.editors))
    known = {word for person in people for word in name_words(person.family or person.name)}
    return any(word in known for word in name_words(text) if len(word) > 1 or not word.isascii())


def _is_titled(reference: Reference, records: Sequence[Work]) -> bool:
    title = reference.title
    # Archives name a release `owner/project: v1.0`, and people cite `project`.
    releases = (work.title for work in records if work.kind is WorkKind.SOFTWARE)
    is_release = not reference.line and any(folded(title) in folded(each) for each in releases)
    return bool(title) and (is_release or any(is_cited_as(work.title, title) for work in records))


def _beside_title(line: str, records: Sequence[Work]) -> tuple[str, str] | None:
    """The rest of a line that has the title as a whole, and not as part of a longer one."""
    titles = [work.title for work in records]
    titles += [w.title.partition("/")[2] for w in records if w.kind is WorkKind.SOFTWARE]
    for before, after in (each for title in titles for each in around(title, line)):
        lead, tail = re.split(_STOP, before)[-1], re.split(_STOP, after)[0]
        is_numbered = re.match(r" (?:\w|[0-9]{2,3})\b", tail)
        if not is_numbered and not _unexplained(f"{lead} {tail}", records):
            return before, after
    return None


def _unexplained(text: str, records: Sequence[Work]) -> list[str]:
    """The words that are no author, venue (perhaps abbreviated), number or stock phrase."""
    people = (str(person) for work in records for person in (*work.authors, *work.editors))
    names = set(words_of(folded(" ".join(people))))
    places = words_of(folded(" ".join(f"{work.venue} {work.publisher}" for work in records)))
    return [
        word
        for word in words_of(text)
        if word not in names
        and not re.fullmatch(_FILLER, word)
        and not any(place.startswith(word[:3]) and abbreviates(word, place) for place in places)
    ]
