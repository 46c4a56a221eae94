"""Identifiers, separated by anything, or a reference list in prose."""

from __future__ import annotations

import re
from dataclasses import replace

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.identifiers import Scheme, shown_doi
from parkour_mcp.scholar.references.prose import described
from parkour_mcp.scholar.references.reference import Reference, identifiers_in, words_in
from parkour_mcp.scholar.references.wrapping import items_in


def read(text: str) -> list[Reference]:
    return [each for item in items_in(text) for each in references_in(item.text)]


def references_in(line: str) -> list[Reference]:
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
    whole = described(line)
    if whole.is_paper:  # one about an RFC is not that RFC
        subjects = identifiers_in(whole.title, prose=True)
        named = [each for each in named if each.scheme is not Scheme.RFC or each not in subjects]
    shared = len({each.scheme for each in named}) < len(named)
    whole = replace(whole, shares_line=shared)
    cited = [replace(whole, label=shown_doi(str(each)), identifier=each) for each in named]
    broken = [_unknown(word) for word, identifiers in found if not identifiers and _is_meant(word)]
    return cited + broken or [whole]


def _unknown(word: str) -> Reference:
    return Reference(one_line(word, 80), malformed=one_line(word, 200) if _is_meant(word) else "")


def _is_meant(word: str) -> bool:
    return bool(re.match(r"(?i)10\.[0-9]*/|(?:doi|arxiv|pmid):.", word))
