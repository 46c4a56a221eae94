"""Finding a draft's quotations, and the sources to which each is attributed."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from parkour_mcp.drafts.draft import Cited, Mark, Quoted
from parkour_mcp.drafts.layout import AFTER_A_BLOCK_QUOTE, Chunk
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.references.prose import is_title_case

_MOST_SOURCES = 6  # of one quotation
_NEARBY = 2  # citations before its sentence, or else after it
_SHORT = 4  # words; a shorter one is mostly a term, or in scare quotes
_LONG = 8  # words; one that is as long is a quotation even if nobody is said to have said it
_REACH = 300  # characters of a sentence before a quotation that tell how it is introduced
_LONGEST_TITLE = 30  # words
_CITATION = "\x01"  # stands for each character of one, in the patterns below
_IN_MARKS = re.compile(
    r"""“([^“”]{1,8000})[”"]|(?<![\w"=])"(?=\S)([^"“”]{1,8000})(?<=\S)["”]|„([^„“”]{1,8000})[“”]"""
    r"|«([^«»]{1,8000})»|「([^「」]{1,8000})」"
    r"|(?<!\w)‘((?:[^‘’']|['’](?=\w)|(?<=s)’(?= [a-z][^‘.]{0,300}\S’(?!\w))){1,2000})['’]"
    r"|(?<![^\s(])'(?=[^\W\d])((?:[^']|'(?=\w)){1,600})(?<=\S)'(?=[.,]? ?[(\[\x01])"
)
_NOT_WORDING = r"(?<=\])\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?(?:\s+\"[^\"]*\")?\)|<[a-z][^<>]*>"
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\b[A-Zp])(?<!\bpp)(?<!\b[ei]\.[ge])(?<!\bcf)(?<!\b[DM]r)(?<!\bvs)[.!?]"
    r"""["”’')*_]*+(?:[ (,;]{0,3}\x01++\)?){0,20}[\s\u200b]++(?=[*_(]*+[^a-z0-9])|。"""
)
_REPORTS = re.compile(
    r"(?i)\b(?:sa(?:ys?|id|ying)|writ(?:es?|ing)|wrote|according to|words|puts? it|reads|told"
    r"|(?:stat|not|argu|conclud|observ|describ|declar|defin|quot|promis|advis|continu)(?:es?|ed|ing)"
    r"|(?:add|claim|report|explain|warn|remark|insist|assert|admit|recommend|suggest)(?:s|ed|ing)?"
    r"|calls?|called (?:it|this|them)|f(?:inds?|ound))\b|:\s*$|^\W*\(pp?\. "
)
_NAMES_A_TERM = re.compile(
    r"(?i)\b(?:so-called|called|termed|dubbed|named|(?:en)?titled|labell?ed|known as|such as|e\.g\."
    r"|the (?:term|word|phrase)|click|press|select|type|search(?:ed|ing)? for),?\s+[*_\[]*$"
)
_CALLOUT = r"(?i)\s*(?:\[!\w+\]|\W{0,4}(?:note|tip|warning|caution|important|todo|tl;dr)\b\**[:!.])"
_SIGNATURE = r"(?:(?<![^\n])\s*|(?<=[.!?\"”]) )(?:—|–|--|Source:)[^\n]{0,400}\s*\Z"
_BETWEEN_MARKS = r"[\W_]{0,6}(?:(?:see|in|from|source|and|pp?\. ?[0-9–-]+)\W{1,3})?"


class _Around(NamedTuple):
    """The citations that a quotation may belong to, the likeliest kind first."""

    own: Sequence[Mark]
    """A link whose text it is, or those that stand directly after it."""
    in_sentence: Sequence[Mark]
    nearby: Sequence[Mark]


def in_marks(chunk: Chunk, marks: Sequence[Mark], earlier: Sequence[Mark]) -> Iterator[Quoted]:
    """`earlier` are the marks of the paragraph before."""
    wording = re.sub(_NOT_WORDING, lambda found: _CITATION * len(found[0]), chunk.masked)
    quotes = list(_IN_MARKS.finditer(wording))
    # No sentence ends inside a quotation, but one may end with it.
    insides = ((quote.start() + 1, quote.end() - 2) for quote in quotes)
    outline = _without_citations(_filled(wording, insides, "x"), marks)
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(outline)), len(outline) + 1]
    for quote in quotes:
        at = bisect_right(ends, quote.start())
        start, end = ends[at - 1], ends[bisect_left(ends, quote.end(), at)]
        lead = outline[max(start, quote.start() - _REACH) : quote.start()]
        rest = outline[quote.end() : min(end, quote.end() + _REACH)]
        text = _tidied(chunk.text[slice(*quote.span(quote.lastindex or 0))])
        if not _is_a_name(text, lead):
            around = _marks_around(chunk, marks, quote, (start, end))
            is_reported = bool(_REPORTS.search(lead) or _REPORTS.search(rest))
            yield from _attributed(chunk.line_at(quote.start()), text, around, earlier, is_reported)


def in_block(
    chunk: Chunk, marks: Sequence[Mark], signed_by: Sequence[Mark], before: Sequence[Mark]
) -> Iterator[Quoted]:
    """Its source is named at its end, or else in the line after it, or else before it."""
    end = _end_of_wording(chunk, marks)
    text = _tidied(chunk.text[:end].rstrip("( \n\u200b"))
    whole = _IN_MARKS.fullmatch(text.strip("*_"))
    text = _tidied(whole[whole.lastindex or 0]) if whole else text
    line = chunk.line_at(len(chunk.text) - len(chunk.text.lstrip()))
    own = [mark for mark in marks if mark.start >= end] or signed_by
    if _size(text):
        yield Quoted(line, text, _sources(own or before[-_MOST_SOURCES:]), bool(own))


def in_last_sentence(chunk: Chunk, marks: Sequence[Mark]) -> list[Mark]:
    ends = _SENTENCE_END.finditer(_without_citations(chunk.masked, marks))
    start = max((found.end() for found in ends), default=0)
    return [mark for mark in marks if mark.start >= start]


def is_callout(chunk: Chunk) -> bool:
    """Markdown's block quotes also set off the author's own notes."""
    return bool(re.match(_CALLOUT, chunk.text))


def _is_a_name(text: str, lead: str) -> bool:
    """A term, a label or a title."""
    if _size(text) < _LONG and _NAMES_A_TERM.search(lead):
        return True
    return _size(text) < _LONGEST_TITLE and is_title_case(text)


def _attributed(
    line: int, text: str, around: _Around, earlier: Sequence[Mark], is_reported: bool
) -> Iterator[Quoted]:
    """Nothing for scare quotes, and for a phrase that nobody is said to have said."""
    size, close = _size(text), around.own or around.in_sentence
    if size < _SHORT:
        if size > 1 and is_reported and close:
            yield Quoted(line, text, _sources(close), is_attributed=False)
    elif close:
        yield Quoted(line, text, _sources(close), bool(around.own) or is_reported or size >= _LONG)
    elif is_reported:
        sources = _sources(around.nearby or earlier[-_NEARBY:])
        yield Quoted(line, text, sources, is_attributed=bool(around.nearby))
    elif size >= _LONG:
        yield Quoted(line, text, _sources(around.nearby), is_attributed=False)


def _marks_around(
    chunk: Chunk, marks: Sequence[Mark], quote: re.Match[str], sentence: tuple[int, int]
) -> _Around:
    first, inner, after, last = (
        bisect_left(marks, place, key=lambda mark: mark.start)
        for place in (sentence[0], *quote.span(), sentence[1])
    )
    overlapping = marks[max(0, inner - 1) : after]
    covering = [m for m in overlapping if m.start <= quote.start() + 1 and m.end >= quote.end() - 2]
    following = marks[after : min(last, after + _MOST_SOURCES)]
    preceding = marks[max(first, inner - _MOST_SOURCES) : inner]
    # In `A says “…”, but “…” [2]`, the last citation is the second quotation's.
    is_anothers = following and _IN_MARKS.search(chunk.masked, quote.end(), following[0].start)
    return _Around(
        covering or list(_chained(chunk, following, quote.end())),
        preceding if preceding and is_anothers else [*following, *preceding],
        marks[max(0, first - _NEARBY) : first] or marks[last : last + _NEARBY],
    )


def _chained(chunk: Chunk, marks: Sequence[Mark], end: int) -> Iterator[Mark]:
    for mark in marks:
        if not re.compile(_BETWEEN_MARKS).fullmatch(chunk.masked, end, mark.start):
            return
        yield mark
        end = mark.end


def _end_of_wording(chunk: Chunk, marks: Sequence[Mark]) -> int:
    """Before a block quote's signature, and the citations that close it."""
    text = chunk.masked
    signature = re.compile(f"{_SIGNATURE}|{AFTER_A_BLOCK_QUOTE}").search(
        text, max(0, len(text) - 2 * _REACH)
    )
    end = signature.start() if signature else len(text.rstrip())
    for mark in (each for each in reversed(marks) if each.start < end):
        is_a_word = text[max(0, mark.start - 2) : mark.start].strip().isalpha()
        is_linked_wording = is_a_word and "](" in text[mark.start : mark.end]
        if is_linked_wording or not re.compile(_BETWEEN_MARKS).fullmatch(text, mark.end, end):
            break
        end = mark.start
    return end


def _without_citations(text: str, marks: Sequence[Mark]) -> str:
    return _filled(text, ((mark.start, mark.end) for mark in marks), _CITATION)


def _filled(text: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = filler * (end - start)
    return "".join(letters)


def _sources(marks: Iterable[Mark]) -> tuple[Cited, ...]:
    return tuple(dict.fromkeys(each for mark in marks for each in mark.cited))[:_MOST_SOURCES]


def _size(text: str) -> int:
    """In words. Two Chinese or Japanese characters count as one."""
    return len(re.findall(r"[぀-鿿]{1,2}|[^\W぀-鿿][^\s぀-鿿]*", text))


def _tidied(text: str) -> str:
    """Without what is the draft's own: its closing punctuation, its notes and its `[sic]`."""
    text = re.sub(r" ?\[(?:\^[^\]]*|\*?sic\*?|emphasis [a-z ]+)\]", "", one_line(text))
    return re.sub(r"^(?:\.\.\.|…) ?", "", text).rstrip(".,;:!?…。， ")
