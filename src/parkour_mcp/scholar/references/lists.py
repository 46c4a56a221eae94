"""Identifiers, separated by anything, or a reference list with one reference a line."""

from __future__ import annotations

import re

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.references.reference import Reference, identifiers_in, words_in

_NOT_PROSE = r"(?i)(?:https?://|\bdoi[:.]|\b10\.[0-9]{4,9}/|\barxiv[:.]|\b[a-z-]{2,20}/[0-9]{7})\S*"


def read(text: str) -> list[Reference]:
    lines = (
        re.sub(r"^(?:[-*•]|\[?[0-9]{1,4}[.)\]])\s+", "", line.strip()) for line in text.split("\n")
    )
    return [each for line in lines if line and line[0] != "#" for each in _line(line)]


def _line(line: str) -> list[Reference]:
    """Nothing that was meant as an identifier is dropped without a word."""
    line = re.sub(r"\[(?:10\.|doi|arxiv|https?:)[^\s\[\]]{0,400}\]\(", "(", line, flags=re.I)
    line = line.replace("](", "] (")  # a Markdown link's text may be a title
    words = [word for word in words_in(line) if re.search(r"\w", word)]
    found = [(word, identifiers_in(word)) for word in words]
    is_list = 2 * sum(bool(identifiers) for _, identifiers in found) > len(words)
    if is_list or len(words) <= len(re.findall("[,;]", line)) + 1:
        return [
            Reference(shown_doi(str(identifiers[0])), identifiers[0])
            if identifiers
            else _unknown(word)
            for word, identifiers in found
        ]
    named = identifiers_in(line, prose=True)
    text = one_line(re.sub(_NOT_PROSE, "|", line[:4000]), 2000).rstrip("|([< ")
    shared = len({each.scheme for each in named}) < len(named)
    cited = [Reference(shown_doi(str(each)), each, line=text, shares_line=shared) for each in named]
    broken = [_unknown(word) for word, identifiers in found if not identifiers and _is_meant(word)]
    return cited + broken or [Reference(one_line(line, 80))]


def _unknown(word: str) -> Reference:
    return Reference(one_line(word, 80), malformed=one_line(word, 200) if _is_meant(word) else "")


def _is_meant(word: str) -> bool:
    return bool(re.match(r"(?i)10\.[0-9]*/|(?:doi|arxiv|pmid):.", word))
