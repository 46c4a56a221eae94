"""Telling when an identifier that two records share is a mistake in one of them."""

from __future__ import annotations

from parkour_mcp.scholar.titles import same_title
from parkour_mcp.scholar.versions import cited_doi, is_journal_doi, plausibly_one
from parkour_mcp.scholar.work import Work


def are_two_preprints(first: Work, second: Work) -> bool:
    """Two arXiv papers may name one DOI, that of their proceedings."""
    is_another = bool(first.arxiv and second.arxiv) and first.arxiv != second.arxiv
    return is_another and not same_title(first.title, second.title)


def are_two_articles(first: Work, second: Work) -> bool:
    """For records with one PubMed id, which indexes other than PubMed sometimes get wrong."""
    if not set(first.dois).isdisjoint(second.dois) or not (first.doi or second.doi):
        return False
    if is_journal_doi(cited_doi(first)) and is_journal_doi(cited_doi(second)):
        return True
    return bool(first.title and second.title) and not plausibly_one(first, second)


def owns_pubmed_id(claimant: Work, holder: Work) -> bool:
    """PubMed's own word wins, and a work that has no other name keeps this one."""
    return bool(holder.doi) and (claimant.source == "pubmed" or not claimant.doi)
