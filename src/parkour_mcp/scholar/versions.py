"""Telling whether two records are one work, and making one record of them."""

from __future__ import annotations

import re
from dataclasses import fields, replace
from enum import IntEnum

from parkour_mcp.scholar.identifiers import ARXIV_DOI
from parkour_mcp.scholar.text import folded
from parkour_mcp.scholar.titles import same_title
from parkour_mcp.scholar.work import WEB, Notice, Work, WorkKind

# bioRxiv and medRxiv, told by their digits from the journals under the same prefix; Research
# Square, SSRN, Preprints.org, ChemRxiv, TechRxiv, OSF and Authorea.
_PREPRINT_DOI = (
    r"10\.(?:(?:1101|64898)/[0-9]|21203/|2139/ssrn|20944/|26434/|36227/|312[0-9]{2}/osf|22541/)"
)
_OF_THE_WORK = ("title", "authors", "abstract", "arxiv", "category", "pmid", "pmcid")
"""What one version may lend to another. A preprint's venue or date is not the article's."""


class DoiRank(IntEnum):
    """Whose DOI it is. The highest is the one to cite."""

    NONE = 0
    ARXIV = 1
    PREPRINT = 2
    JOURNAL = 3


def doi_rank(doi: str) -> DoiRank:
    if not doi:
        return DoiRank.NONE
    if doi.startswith(ARXIV_DOI):
        return DoiRank.ARXIV
    return DoiRank.PREPRINT if re.match(_PREPRINT_DOI, doi) else DoiRank.JOURNAL


def is_journal_doi(doi: str) -> bool:
    return doi_rank(doi) is DoiRank.JOURNAL


def is_preprint_doi(doi: str) -> bool:
    return doi_rank(doi) in (DoiRank.ARXIV, DoiRank.PREPRINT)


def merge(old: Work, new: Work) -> Work:
    """The more final version's record, its gaps filled from the other. Notices are never lost."""
    old, new = as_described(old), as_described(new)
    lead, other = sorted((new, old), key=lambda w: _standing(w, old.doi == new.doi), reverse=True)
    same = is_preprint(lead) == is_preprint(other)
    names = [field.name for field in fields(Work)] if same else _OF_THE_WORK
    gaps = {name: getattr(other, name) for name in names if not getattr(lead, name)}
    if same and lead.kind is WorkKind.OTHER:
        gaps["kind"] = other.kind
    if lead.year and lead.year != other.year:
        gaps |= {"month": lead.month, "day": lead.day}
    gaps |= {
        "other_dois": (*lead.other_dois, *other.dois),
        "notices": _distinct((*old.notices, *new.notices)),
    }
    return replace(lead, **gaps)


def cited_doi(work: Work) -> str:
    """The DOI to cite it by: a journal's, even if only the preprint's record has been seen."""
    return max(work.dois, key=doi_rank, default="")


def as_cited(work: Work) -> Work:
    """Under its journal's DOI, if it has one. That is the shelf's name for it."""
    doi = cited_doi(work)
    kind = WorkKind.PREPRINT if doi != work.doi and is_preprint(work) else work.kind
    return replace(work, kind=kind, doi=doi, other_dois=work.dois)


def as_described(work: Work) -> Work:
    """Undoes `as_cited` while the type, date and venue are still those of the preprint."""
    if work.kind is not WorkKind.PREPRINT or doi_rank(work.doi) <= DoiRank.ARXIV:
        return work
    own = [doi for doi in work.dois if is_preprint_doi(doi)]
    if work.arxiv and (work.venue.lower() == "arxiv" or (not own and work.source != "doi")):
        own = [ARXIV_DOI + work.arxiv]
    return replace(work, doi=max(own, key=doi_rank), other_dois=work.dois) if own else work


def is_stand_in(work: Work) -> bool:
    """Whether its journal DOI is known, but not yet the record that goes with it."""
    return is_journal_doi(work.doi) and not is_journal_doi(as_described(work).doi)


def is_preprint(work: Work) -> bool:
    return work.kind is WorkKind.PREPRINT or is_preprint_doi(work.doi)


def plausibly_one(first: Work, second: Work) -> bool:
    """Titles change on the way to a journal, but some author stays."""
    ones, others = ({folded(a.family or a.name) for a in w.authors} for w in (first, second))
    return bool(ones & others) or same_title(first.title, second.title)


def _standing(work: Work, same_doi: bool) -> tuple[int, ...]:
    """The registry's record of a DOI, then the more final version, then the fuller record."""
    return (
        same_doi and work.source == "doi",
        not is_preprint(work),
        doi_rank(work.doi),
        work.source in ("doi", "arxiv", "ietf"),
        work.source != WEB,
        bool(work.volume or work.pages or work.month),
    )


def _distinct(notices: tuple[Notice, ...]) -> tuple[Notice, ...]:
    """One of each. A notice without a DOI says nothing more than one of its kind that has one."""
    cited = {notice.change for notice in notices if notice.doi}
    kept: dict[object, Notice] = {}
    for notice in sorted(notices, key=lambda each: each.date or "unknown"):
        if notice.doi or notice.change not in cited:
            kept.setdefault((notice.change, notice.doi), notice)
    return tuple(kept.values())
