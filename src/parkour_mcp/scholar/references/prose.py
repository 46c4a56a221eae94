"""One reference as a style guide has it, or a sentence that cites a work."""

from __future__ import annotations

import re
from dataclasses import replace

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.references.names import ET_AL, YEAR, opening_names
from parkour_mcp.scholar.references.reference import Reference, first_url
from parkour_mcp.scholar.text import plain

BREAK = "\xad"
"""Stands where a line ended in a hyphen, which may or may not be the word's own."""
_LONGEST = 4000
_GAP = "|"  # stands where an identifier or an address was
_NOT_PROSE = (
    r"(?i)(?:https?://|\bdoi[:.] ?|\b10\.[0-9]{4,9}/|\barxiv(?:\.org|: ?(?=\S*[0-9]))"
    r"|\b[a-z-]{2,20}/[0-9]{7}|\bpmc?id:? ?)\S*"
)
_DATE = rf"\((?:{YEAR}|n\.d\.|in press)[^()]{{0,30}}\)|{YEAR}(?=[.,:]?(?: |$))|n\.d\."
_BEFORE_TITLE = rf"[.,:]? ?(?:\((?i:eds?)\.?\)[.,]? ?|(?i:eds?)\. )?(?:(?:{_DATE})[.,:]? ?)?"
# All that stands before the date, in a style that has it after the authors.
_BYLINE = (
    r"[^\W\d](?:[^\d.()]|(?<!\w{3})\.){1,1500}?"
    rf"(?=\.? \((?:{YEAR}|n\.d\.)[^()]{{0,30}}\)[.,]? [^|]|\. {YEAR}\. [^|]|, “)"
)
_ONE_WORD_AUTHOR = rf"[A-Z]\w+(?=\. [A-Z“\"]\S* [^|]*?\w[.,]\W.*{YEAR})"
_TWO_SMALL_WORDS = r"\b[a-z]{4,} (?!of|for|and)[a-z]"
_LONGEST_ORGANISATION = 12  # words
_ENCLOSED = (
    r"""[“"](.+?)[,.]?[”"]|[‘'](.+?)[,.]?[’'](?!\w)|\*([^*]+?)\.?\*|_([^_]+?)\.?_|\[([^\]]+)\]"""
)
_SENTENCE_END = (
    r"(?<!\b[A-Z])(?<!\bvs)(?<!\bSt)\.(?= |$)|(?<=[?!]) (?=[A-Z*_]|arXiv)| ?\|| \([0-9]{4}\)"
)
_NO_VENUE = r"(?i)\||\b(?:retrieved|accessed|available|url|doi|epub|isbn)\b|\[online\]"
_OF_A_PAPER = (
    r"(?i)\b(?:journal|proc(?:eedings)?|conference|symposium|workshop|arxiv|advances in|vol)\b"
    r"|[0-9]\*?(?: ?\([0-9–-]+\))?\*?[,:] ?(?:pp?\. ?)?e?[0-9]|[0-9]\([0-9]+\)"
)
_PLACE_IN_A_VENUE = r"[.,:]? ?(?:[0-9]|pages|pp\.|vol|\()"
_KEPT_SMALL = r"(?:with|from|into|over|under|between|through|without|among|versus|than|that)\b"
_OF_A_SENTENCE = (
    r"^(?:This|These|It|They|There|As|But|However)\b"
    r"|\b(?:was|were|been|[Ww]e|[Oo]ur|[Mm]y|[Ss]ee|showed|shows|found|reported|argued|argues"
    r"|[Aa]ccording)\b"
    # An identifier after a preposition, in brackets, behind a link's words or amid the words.
    r"|\b(?:in|on|at|by|from|per|cf\.) \(?\||(?<!\] )[(\[]\||\w \[[^\]]*\] \(\||\| [a-z]{2,} [a-z]"
)


def described(text: str) -> Reference:
    """What the text says of its work, but for its identifiers."""
    halved = re.findall(rf"(?<!\w)(\w+){BREAK}(\w+)", text[:_LONGEST])
    text = _bare(text)
    line = re.sub(_NOT_PROSE, _GAP, text.replace("](", "] ("))
    whole = Reference(
        one_line(text, 80),
        line=line.rstrip("|([< "),
        url=first_url(text),
        broken_words=tuple(map("".join, halved)),
    )
    names, end = _authors(line)
    if not names and (company := re.match(_ONE_WORD_AUTHOR, line)):
        names, end = [company[0]], company.end()
    lead = re.compile(_BEFORE_TITLE).match(line, end)
    start = lead.end() if lead and names else 0
    title, rest = _title(line[start:], ends_at_comma=line[:start].endswith(", "))
    rest = re.split(_NO_VENUE, rest)[0]
    is_paper = bool(re.search(_OF_A_PAPER, rest))
    goes_on_as_a_sentence = re.match(r"[a-z]+ ", title) and not is_paper
    if not names or goes_on_as_a_sentence:
        return _without_authors(whole, line, opens_with_names=bool(names))
    year = (
        re.search(YEAR, line[end:start]) or re.search(rf"\({YEAR}\)", rest) or re.search(YEAR, rest)
    )
    return replace(
        whole,
        title=title,
        authors=tuple(name for name in names if name != ET_AL),
        has_more_authors=ET_AL in names,
        year=year[1] if year else "",
        venue=re.sub(r"^In\b:? ?", "", re.sub("[*_]", "", rest).strip(" .,;:(<[")),
        is_paper=is_paper,
        is_searchable=True,
    )


def opens_a_reference(text: str) -> bool:
    """Not `Marine Biology, 12(3)`, with which a wrapped line may open too."""
    text = _bare(text).rstrip("-")
    names, end = _authors(text)
    if len(names) != 1 or re.match(rf"[.,]? (?:{_DATE})(?!;)", text[end:]):
        return bool(names)
    is_a_person = re.search(r"\b[A-Z]{1,3}\b", names[0]) or len(text[end:].split()) > 3
    return bool(is_a_person) and not re.match(_PLACE_IN_A_VENUE, text[end:])


def is_title_case(text: str) -> bool:
    long_words = re.findall(rf"(?!{_KEPT_SMALL})\b(?<![-'’])[^\W\d_]{{4,}}", text)
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words)


def _bare(text: str) -> str:
    return plain(text[:_LONGEST].replace(BREAK, "").replace("**", ""))


def _authors(line: str) -> tuple[list[str], int]:
    names, end = opening_names(line)
    byline = re.match(_BYLINE, line)
    if not byline or byline.end() <= end + 1:
        return names, end
    is_a_list = "," in byline[0] and not re.search(_TWO_SMALL_WORDS, byline[0])
    if is_a_list and (names or opening_names(byline[0].partition(", ")[2])[0]):
        return [*names, ET_AL], byline.end()  # the rest is in a style that we do not know
    is_short = len(byline[0].split()) <= _LONGEST_ORGANISATION
    is_dated = not line.startswith(", “", byline.end())
    is_organisation = (
        is_short and is_dated and not re.search(rf"{_OF_A_SENTENCE}|{_TWO_SMALL_WORDS}", byline[0])
    )
    return ([byline[0]], byline.end()) if is_organisation else (names, end)


def _title(text: str, ends_at_comma: bool) -> tuple[str, str]:
    """And what follows it."""
    enclosed = re.match(_ENCLOSED, text)
    if enclosed and not re.match(r":| [a-z]{3}", text[enclosed.end() :]):  # “Ebb”: a study of …
        return enclosed[enclosed.lastindex or 0], text[enclosed.end() :].removeprefix(" (|")
    stop = re.search(_SENTENCE_END + (r"|, (?=[A-Z*_]|in\b)" if ends_at_comma else ""), text)
    return (text[: stop.start()], text[stop.end() :]) if stop else (text, "")


def _without_authors(whole: Reference, line: str, opens_with_names: bool) -> Reference:
    """A bare title, or a sentence."""
    title, _ = _title(line, ends_at_comma=False)
    is_sentence = opens_with_names or (
        bool(re.search(_OF_A_SENTENCE, line)) and not is_title_case(title)
    )
    return replace(
        whole,
        title=title.strip("([< "),
        is_sentence=is_sentence,
        is_searchable=not is_sentence,
    )
