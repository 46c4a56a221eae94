"""Headings in the manner of RFCs. The numbers must run in order, which lists and data do not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from parkour_mcp.document import Heading
from parkour_mcp.envelope.fence import one_line

_ALONE = r"(?:\A\n?|(?<=\n\n)|(?<=\n \n)|(?<=\f\n)|(?<=\f))"
_NUMBERED = re.compile(
    rf"{_ALONE}(?P<indent> {{0,40}}+)(?P<title>"
    r"(?:(?i:appendix|annex) (?P<appendix>[A-Z](?:\.\d{1,3}){0,8})\b[.:]?"
    r"|(?P<number>\d{1,3}(?:\.\d{1,3}){0,8}|[A-Z](?:\.\d{1,3}){1,8}|[A-Z](?=\.))\.?)"
    r"(?:[ \t]{1,9}+(?P<words>\S.{0,100}+))?(?P<rest>\n.{1,100}+){0,2}+)"
    r"(?=(?P<after>\n\n|\n?\Z|\n))"
)
_UNNUMBERED = re.compile(rf"{_ALONE}[A-Z][A-Za-z'’,/() -]{{2,60}}+(?=\n\n)")
_IN_CONTENTS = re.compile(r"(?:\. ?\.|  |\t) ?\d{1,4}$|\[Page \w+\]", re.MULTILINE)
_APPENDICES = 1000  # what A counts as, so that appendices follow the sections

_Number = tuple[int, ...]


class _Candidate(NamedTuple):
    number: _Number
    heading: Heading
    end: int
    weight: int


class _Chain(NamedTuple):
    weight: int
    last: _Candidate
    before: _Chain | None


def numbered_headings(text: str) -> list[Heading]:
    indented = 3 * text.count("\n ") > text.count("\n") - text.count("\n\n")
    chain = _longest_chain(_candidates(text, indented))
    with_text = sum(bool(text[a.end : b.heading.start].strip()) for a, b in pairwise(chain))
    if len(chain) < 2 or 3 * with_text < len(chain) - 1:
        return []
    headings = [candidate.heading for candidate in chain]
    if indented:  # only headings and page furniture start at the margin
        headings += _unnumbered(text, chain[0].heading.start, chain[-1].heading.start)
    return sorted(headings, key=lambda heading: heading.start)


def _candidates(text: str, indented: bool) -> Iterator[_Candidate]:
    for found in _NUMBERED.finditer(text):
        label = found["appendix"] or found["number"]
        first, *others = label.split(".")
        words, at_margin = (found["words"] or "").strip(), not found["indent"]
        title = found["title"]
        if _IN_CONTENTS.search(title) or not (words or found["appendix"]):
            continue
        if found["rest"] and not (_is_wrapped(found) and indented):
            if not (at_margin and len(words) < 60 and not re.match(r"\s*\d", found["rest"])):
                continue
            title = title.partition("\n")[0]
        sentence = title.endswith((".", ",", ";", ":")) and not (at_margin and indented)
        if (sentence and not words.isupper()) or not (at_margin or others or words.isupper()):
            continue
        top = int(first) if first.isdigit() else _APPENDICES + ord(first) - ord("A")
        number = (top, *map(int, others))
        number = number[:1] if number[1:] == (0,) else number
        anchor = f"{'section' if first.isdigit() else 'appendix'}-{label}"
        heading = Heading(one_line(title), len(number), found.start("indent"), anchor)
        yield _Candidate(number, heading, found.start("title") + len(title), 1 + 2 * at_margin)


def _is_wrapped(found: re.Match[str]) -> bool:
    """A long title goes on under its own first word."""
    first, second = found["title"].split("\n")[:2]
    hanging = len(second) - len(second.lstrip()) > len(found["indent"]) + 3
    return len(first) > 45 and hanging and found["after"] != "\n"


def _longest_chain(candidates: Iterator[_Candidate]) -> list[_Candidate]:
    under: dict[_Number, _Chain] = {}  # the best chain that ends in or below each number
    for candidate in candidates:
        number = candidate.number
        earlier = (under[each] for each in _predecessors(number) if each in under)
        fitting = (chain for chain in earlier if chain.last.number < number)
        before = max(fitting, key=lambda chain: chain.weight, default=None)
        if before is None and number[0] not in (0, 1, 2):
            continue
        chain = _Chain(candidate.weight + (before.weight if before else 0), candidate, before)
        for prefix in (number[:length] for length in range(len(number) + 1)):
            if prefix not in under or chain.weight >= under[prefix].weight:
                under[prefix] = chain
    found: list[_Candidate] = []
    link = under.get(())
    while link:
        found.append(link.last)
        link = link.before
    return found[::-1]


def _predecessors(number: _Number) -> Iterator[_Number]:
    """A number or two may be missing."""
    while number:
        *parent, last = number
        yield from ((*parent, last - step) for step in (1, 2, 3))
        if last > 3 and last != _APPENDICES:
            return
        number = tuple(parent)
        if number or last == _APPENDICES:
            yield number


def _unnumbered(text: str, first: int, last: int) -> Iterator[Heading]:
    """Abstract, Acknowledgments and the like, before and after the numbered sections."""
    for found in (*_UNNUMBERED.finditer(text, 0, first), *_UNNUMBERED.finditer(text, last + 1)):
        if "   " not in found[0].strip():
            yield Heading(one_line(found[0]), 1, found.start() + found[0].startswith("\n"))
