"""Comparing what a reference says with the records of the work that its identifier names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.citation import byline
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.titles import around, is_cited_as, spelled_out, words_of
from parkour_mcp.scholar.work import Work, WorkKind

_YEAR = r"(?<![\w–-])((?:1[89]|20)[0-9]{2})[a-z]?(?![\w–-])"
# What ends a part of a reference. A colon or a dash does not: a subtitle may follow it.
_STOP = rf"""[.,;?!"“”‘()\[\]*_|。，]|(?<!\w)['’]|['’](?!\w)|{_YEAR}"""
_FILLER = (
    r"and|et|al|eds?|in|of|on|at|by|for|from|see|also|cf|vol|no|pp|art|article|paper|preprint"
    r"|doi|url|link|arxiv|corr|abs|pmid|pmcid|rfc|online|available|retrieved|accessed|please|add"
    r"|check|verify|jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|\w*[0-9]\w*|[a-z]"
)


def has_title(reference: Reference, records: Sequence[Work]) -> bool:
    """True too if it gives no title, as in `A. Meer, Coast. Lett. 12, 45 (2025)`."""
    if reference.title:
        return any(_is_titled(work, reference.title) for work in records)
    without_capitals = re.sub(r"\b[A-Z]{2,5}\b", " ", reference.line)  # initials and acronyms
    is_shouted = reference.line.isupper()
    rest = spelled_out(reference.line if is_shouted else without_capitals)
    return not _unexplained(rest, records) or _beside_title(reference.line, records) is not None


def differences(reference: Reference, records: Sequence[Work]) -> list[str]:
    """Remarks on its authors and its year. Any of the work's versions may bear them out."""
    before, after = _beside_title(reference.line, records) or (spelled_out(reference.line), "")
    remarks = []
    people = [person for work in records for person in (*work.authors, *work.editors)]
    # A collaboration's record does not list its members.
    if any(person.family for person in people):
        known = {word for person in people for word in _name(person.family or person.name)}
        strangers = [name for name in reference.authors if known.isdisjoint(_name(name))]
        if strangers:
            remarks.append(f"not among its authors: {one_line('; '.join(strangers), 120)}")
        elif _unexplained(before, records) and known.isdisjoint(_name(f"{before} {after}")):
            remarks.append(f"it is by {one_line(byline(records[-1]), 120)}")
    cited = re.findall(_YEAR, reference.year or f"{before} {after}")
    years = [str(work.year) for work in records if work.year]
    if cited and years and set(cited).isdisjoint(years):
        remarks.append(f"its year is {years[-1]}, not {cited[0]}")
    return remarks


def _is_titled(work: Work, title: str) -> bool:
    # Archives name a release `owner/project: v1.0`, and people cite `project`.
    is_release = work.kind is WorkKind.SOFTWARE and folded(title) in folded(work.title)
    return is_release or is_cited_as(work.title, title)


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
        and not any(place.startswith(word[:3]) and _abbreviates(word, place) for place in places)
    ]


def _abbreviates(short: str, word: str) -> bool:
    """`natl` does `national`."""
    letters = iter(word)
    return all(letter in letters for letter in short)


def _name(text: str) -> set[str]:
    """Its words, with `Mueller` and `Müller` alike."""
    words = words_of(re.sub("(?<=[aou])e", "", folded(text)))
    return {word for word in words if len(word) > 1 or not word.isascii()}
