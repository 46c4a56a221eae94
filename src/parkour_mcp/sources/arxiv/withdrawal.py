"""Signs that a paper has been withdrawn. Its feed has only the authors' words for it."""

from __future__ import annotations

import re

_PAPER = r"(?:paper|article|manuscript|submission|preprint|work|draft|version|note|study|report)"
_IT = rf"(?:(?:this|the|our|my) (?:current |present )?{_PAPER}|this)"
_BEEN = r"(?:(?:has|have|is|was|been|being|now|hereby|temporarily|administratively) )"
_GONE = r"(?:withdrawn|retracted|removed by arxiv)\b"
_NOT_ELSEWHERE = r"(?! from (?!(?:the )?arxiv))"  # a conference, say
_STATED = (
    rf"^\W*{_GONE}(?=$|\W\W|\W$| (?:by|due|because|for|since|as|at|pending|from|\w*ing)\b)",
    rf"\b(?:this|our|my) {_PAPER} {_BEEN}*{_GONE}",
    rf"(?:^|[.;:!,] |\()(?:{_IT}|{_PAPER}) {_BEEN}*{_GONE}",
    r"\b(?:we|i|authors?)(?: (?:have|has|am|are|hereby|decided|would|like|wants?|wish|need|to))*"
    rf" withdr[ae]w(?:n|s|ing)? (?:{_IT}|it)\b(?! {_PAPER})",
)
_IN_A_COMMENT = rf"(?:^|[.;:!,] |[(\[])(?:it )?{_BEEN}*{_GONE}"
_MARKED = r'class="error"[^<>]{0,200}>\s*This paper has been withdrawn'


def is_mentioned(text: str) -> bool:
    return bool(re.search(r"(?i)withdr[ae]w|retracted|removed by arxiv", text))


def is_stated(comment: str, abstract: str) -> bool:
    """An abstract may be about withdrawn drugs, so it must say so in more words."""
    tries = [
        (_IN_A_COMMENT, comment),
        *((p, text) for p in _STATED for text in (comment, abstract)),
    ]
    return any(re.search(pattern + _NOT_ELSEWHERE, text, re.I) for pattern, text in tries)


def is_marked(page: str) -> bool | None:
    """The paper's own page is definite. None if this is some other page."""
    return bool(re.search(_MARKED, page)) if "citation_arxiv_id" in page else None
