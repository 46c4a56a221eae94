"""Paper and author ids, from what people type and paste."""

from __future__ import annotations

import re
from urllib.parse import quote, unquote

from parkour_mcp.scholar.identifiers import Scheme, doi_path, parse_identifier

SITE = "https://www.semanticscholar.org"
HOSTS = ("semanticscholar.org", "www.semanticscholar.org", "api.semanticscholar.org")

_OWN_URL = r"(?i)(?:https?://)?(?:(?:www|api)\.)?semanticscholar\.org(/[^?#]*)(?:[?#].*)?"
_HASH = "[0-9a-f]{40}"


def paper_id(text: str) -> str | None:
    """As the API spells it."""
    text = text.strip()
    if url := re.fullmatch(_OWN_URL, text):
        return paper_at(url[1])
    if re.fullmatch(_HASH, text.lower()):
        return text.lower()
    if corpus := re.fullmatch(r"(?i)corpus ?id:? ?([0-9]{1,12})", text):
        return f"CorpusId:{corpus[1]}"
    if other := re.fullmatch(r"(?i)(mag|acl|pmcid|url): ?(?!pmc)(\S+)", text):
        return f"{other[1].upper()}:{other[2]}"
    return _external(text)


def _external(text: str) -> str | None:
    found = parse_identifier(text)
    match found:
        case None:
            return None
        case Scheme.DOI, doi:
            typed = re.search(re.escape(doi), text, re.IGNORECASE)
            return f"DOI:{typed[0] if typed else doi}"
        case Scheme.RFC, number:
            return f"DOI:10.17487/RFC{number:0>4}"
    return f"{found.scheme.name}:{found.value.removeprefix('PMC')}"


def paper_at(path: str) -> str | None:
    """The site's own pages, and the API host's short links such as `/CorpusID:5`."""
    if page := re.fullmatch(rf"/(?:paper|reader)/(?:[^/]*/)?({_HASH})(?:/.*)?", path.lower()):
        return page[1]
    rest = unquote(path[1:]).removesuffix("/")
    if rest.startswith("arxiv/"):
        rest = rest.replace("/", ":", 1)
    return None if re.fullmatch(_OWN_URL, rest) else paper_id(rest)


def paper_path(paper: str) -> str:
    """A DOI and an old arXiv id keep their slashes."""
    scheme, _, value = paper.partition(":")
    if scheme in ("DOI", "ARXIV"):
        return f"{scheme}:{doi_path(value)}"
    return quote(paper, safe=":", errors="replace")


def paper_url(paper: str) -> str:
    if re.fullmatch(_HASH, paper):
        return f"{SITE}/paper/{paper}"
    return f"https://api.semanticscholar.org/{paper_path(paper)}"


def author_id(text: str) -> str | None:
    url = re.fullmatch(_OWN_URL, text.strip())
    found = re.fullmatch(
        r"/author/(?:[^/]*/)?([0-9]{1,12})/?", url[1] if url else f"/author/{text.strip()}"
    )
    return found[1] if found else None
