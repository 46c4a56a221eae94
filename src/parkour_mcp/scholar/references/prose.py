"""One reference as a style guide has it, or a sentence that cites a work."""

from __future__ import annotations

import re
from dataclasses import replace

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.references.names import ET_AL, YEAR, opening_names
from parkour_mcp.scholar.references.reference import Reference, first_url

_LONGEST = 4000
_GAP = "|"  # stands where an identifier or an address was
_NOT_PROSE = (
    r"(?i)(?:https?://|\bdoi[:.] ?|\b10\.[0-9]{4,9}/|\barxiv[:.]|\b[a-z-]{2,20}/[0-9]{7}"
    r"|\bpmc?id:? ?)\S*"
)
_DATE = rf"\((?:{YEAR}|n\.d\.|in press)[^()]{{0,30}}\)|{YEAR}(?=[.,:]? )|n\.d\."
_BEFORE_TITLE = rf"[.,:]? ?(?:\((?i:eds?)\.?\)[.,]? ?|(?i:eds?)\. )?(?:(?:{_DATE})[.,:]? ?)?"
_ORGANISATION = (
    rf"[^\W\d][^\d.()]{{1,100}}?(?=\.? \((?:{YEAR}|n\.d\.)[^()]{{0,30}}\)[.,]? |\. {YEAR}\. )"
)
_ENCLOSED = (
    r"""[“"](.+?)[,.]?[”"]|[‘'](.+?)[,.]?[’'](?!\w)|\*([^*]+?)\.?\*|_([^_]+?)\.?_|\[([^\]]+)\]"""
)
_SENTENCE_END = r"(?<!\b[A-Z])(?<!\bvs)(?<!\bSt)\.(?= |$)|(?<=[?!]) (?=[A-Z*_])| ?\|| \([0-9]{4}\)"
_NO_VENUE = r"(?i)\||\b(?:retrieved|accessed|available|url|doi|epub|isbn)\b|\[online\]"
_OF_A_PAPER = (
    r"(?i)\b(?:journal|proc(?:eedings)?|conference|symposium|workshop|arxiv|advances in|vol)\b"
    r"|[0-9]\*?(?: ?\([0-9–-]+\))?\*?[,:] ?(?:pp?\. ?)?e?[0-9]"
)
_KEPT_SMALL = r"(?:with|from|into|over|under|between|through|without|among|versus|than|that)\b"
_OF_A_SENTENCE = (
    r"\b(?:was|were|[Ww]e|[Oo]ur|[Mm]y|[Ss]ee|showed|shows|found|reported|argued|argues"
    r"|[Aa]ccording)\b|\b(?:in|on|at|by|from|per|cf\.) \(?\||(?<!\] )[(\[]\||\| [a-z]{2,} [a-z]"
)


def described(text: str) -> Reference:
    """What the text says of its work, but for its identifiers."""
    text = one_line(text[:_LONGEST])
    line = re.sub(_NOT_PROSE, _GAP, text)
    whole = Reference(one_line(text, 80), line=line.rstrip("|([< "), url=first_url(text))
    names, end = _authors(line)
    lead = re.compile(_BEFORE_TITLE).match(line, end)
    start = lead.end() if lead and names else 0
    title, rest = _title(line[start:], ends_at_comma=line[:start].endswith(", "))
    if not names or (title[:1].islower() and title.split()[0].islower() and line[start - 2] != "."):
        return _without_authors(whole, line, opens_with_names=bool(names))
    rest = re.split(_NO_VENUE, rest)[0]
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
        is_paper=bool(re.search(_OF_A_PAPER, rest)),
        is_searchable=True,
    )


def opens_a_reference(text: str) -> bool:
    return bool(_authors(text[:_LONGEST])[0])


def is_title_case(text: str) -> bool:
    long_words = re.findall(rf"(?!{_KEPT_SMALL})\b(?<![-'’])[^\W\d_]{{4,}}", text)
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words)


def _authors(line: str) -> tuple[list[str], int]:
    names, end = opening_names(line)
    organisation = re.match(_ORGANISATION, line)
    if organisation and organisation.end() > end + 1 and (not names or "," not in organisation[0]):
        return [organisation[0]], organisation.end()
    return names, end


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
