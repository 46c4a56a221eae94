"""DOIs, arXiv ids, PubMed ids and RFC numbers, however people spell them."""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple
from urllib.parse import quote, unquote

from parkour_mcp.envelope import Safe, ident, link

ARXIV_DOI = "10.48550/arxiv."
RFC_DOI = "10.17487/rfc"

_MAX_LENGTH = 400
_DOI_URL = r"(?:https?://)?(?:(?:dx|www)\.)?doi\.org/"
_DOI = r"10\.[0-9]{4,9}(?:\.[0-9]+)*/\S+"
_ARXIV = (
    r"(?:arxiv:\s*|(?:https?://)?(?:(?:www|export)\.)?arxiv\.org"
    r"/(?:abs|pdf|html|format|ps|src|e-print)/)?"
    r"(?:([0-9]{4}\.[0-9]{4,5})|([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]{2,12})?/([0-9]{7}))"
    r"(v[0-9]{1,3})?(?:\.pdf)?/?(?:[?#].*)?"
)
_PMID = (
    r"(?:pmid:?\s*|(?:https?://)?"
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pubmed)/)"
    r"0*([1-9][0-9]{0,8})/?(?:[?#].*)?"
)
_PMCID = (
    r"(?:pmcid:?\s*|(?:https?://)?"
    r"(?:pmc\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov/pmc)/articles/)?"
    r"pmc([0-9]{1,9})/?(?:[?#].*)?"
)
_RFC = (
    r"(?:(?:https?://)?(?:(?:www\.)?rfc-editor\.org/(?:rfc|info)"
    r"|(?:datatracker|tools|www)\.ietf\.org/(?:doc/html|doc|html|rfc))/)?"
    r"rfc[ :-]?0*([1-9][0-9]{0,4})(?:\.(?:html|txt|xml|json|pdf))?/?(?:[?#].*)?"
)
_CLOSERS = {")": "(", "]": "[", ">": "<", "}": "{"}


class Scheme(Enum):
    DOI = "doi"
    ARXIV = "arxiv"
    PMID = "pmid"
    PMCID = "pmcid"
    RFC = "rfc"


class Identifier(NamedTuple):
    scheme: Scheme
    value: str
    """Normalised: `10.1000/abc`, `1706.03762` (no version), `9500320`, `PMC123`, `9110`."""

    def __str__(self) -> str:
        """A spelling that `parse_identifier` reads back."""
        prefix = {Scheme.ARXIV: "arXiv:", Scheme.PMID: "PMID:", Scheme.RFC: "RFC"}
        return prefix.get(self.scheme, "") + self.value


def parse_identifier(text: str) -> Identifier | None:
    """Any identifier or its URL. The DOIs of arXiv and of RFCs count as their own schemes."""
    if doi := normalise_doi(text):
        if doi.startswith(ARXIV_DOI) and (paper := split_arxiv(doi.removeprefix(ARXIV_DOI))):
            return Identifier(Scheme.ARXIV, paper[0])
        if doi.startswith(RFC_DOI) and (rfc := _match(_RFC, doi.partition("/")[2])):
            return Identifier(Scheme.RFC, rfc[1])
        return Identifier(Scheme.DOI, doi)
    text = text.strip().rstrip(".,;")
    if paper := split_arxiv(text):
        return Identifier(Scheme.ARXIV, paper[0])
    if found := _match(_PMID, text):
        return Identifier(Scheme.PMID, found[1])
    if found := _match(_PMCID, text):
        return Identifier(Scheme.PMCID, "PMC" + found[1])
    found = _match(_RFC, text)
    return Identifier(Scheme.RFC, found[1]) if found else None


def normalise_doi(text: str | None) -> str:
    """The lower-case DOI in a bare DOI, `doi:...` or a resolver's URL; else ""."""
    text = (text or "").strip()
    if len(text) > _MAX_LENGTH:
        return ""
    text = re.sub(r"(?i)^(?:info:doi/|doi(?::\s*|\s+))", "", text)
    if resolver := re.match(_DOI_URL, text, re.IGNORECASE):
        text = unquote(re.split(r"[?#]", text[resolver.end() :])[0])
    elif "/" not in text:
        text = unquote(text)
    while text and (text[-1] in ".,;\"'" or _is_unbalanced(text)):
        text = text[:-1]
    return text.lower() if text.isprintable() and re.fullmatch(_DOI, text) else ""


def split_arxiv(text: str | None) -> tuple[str, str] | None:
    """The id and the version (`v2`, or "") in an arXiv id or URL, old style or new."""
    found = _match(_ARXIV, (text or "").strip())
    if not found:
        return None
    return found[1] or f"{found[2].lower()}/{found[3]}", (found[4] or "").lower()


def shown_doi(doi: str) -> str:
    """With the capitals that arXiv and the RFC Editor print."""
    return doi.replace(ARXIV_DOI, "10.48550/arXiv.").replace(RFC_DOI, "10.17487/RFC")


def doi_path(doi: str) -> str:
    """The DOI as part of a URL's path. Its `..` cannot climb out of that path."""
    climbs = not {".", ".."}.isdisjoint(doi.split("/"))
    return quote(doi, safe="():" if climbs else "/():")


def doi_url(doi: str) -> str:
    return "https://doi.org/" + doi_path(shown_doi(doi))


def arxiv_url(name: str) -> str:
    return f"https://arxiv.org/abs/{name}"


def pmc_url(pmcid: str) -> str:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/{pmcid}/"


def safe_doi(doi: str) -> Safe:
    """For frontmatter: bare if it is plain, else as an encoded URL."""
    return ident(shown_doi(doi), r"10\.[0-9.]+/[\w./():-]{1,80}") or link(doi_url(doi))


def _match(pattern: str, text: str) -> re.Match[str] | None:
    short = len(text) <= _MAX_LENGTH
    return re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII) if short else None


def _is_unbalanced(text: str) -> bool:
    last = text[-1]
    return last in _CLOSERS and text.count(last) > text.count(_CLOSERS[last])
