"""CSL-JSON, for Pandoc, Zotero and other citation processors."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from parkour_mcp.scholar.exports.common import address, warning
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import Author, WorkKind

_TYPES = {
    WorkKind.ARTICLE: "article-journal",
    WorkKind.PREPRINT: "article",
    WorkKind.CONFERENCE_PAPER: "paper-conference",
    WorkKind.OTHER: "document",
}
"""The other kinds have CSL's names."""


def write(entries: Sequence[Entry]) -> str:
    items = (json.dumps(_item(entry), ensure_ascii=False) for entry in entries)
    return "[\n" + ",\n".join(items) + "\n]\n"


def _item(entry: Entry) -> dict[str, object]:
    work, seen = as_described(entry.work), entry.accessed
    date = [part for part in (work.year, work.month, work.day) if part]
    is_preprint = work.kind is WorkKind.PREPRINT
    in_series = work.kind in (WorkKind.REPORT, WorkKind.BOOK)
    return _present(
        {
            "id": entry.key,
            "type": _TYPES.get(work.kind, work.kind.value),
            "title": work.title,
            "author": [_name(author) for author in work.authors],
            "editor": [_name(editor) for editor in work.editors],
            "issued": {"date-parts": [date]} if date else None,
            "container-title": "" if is_preprint or in_series else work.venue,
            "collection-title": work.venue if in_series else "",
            "publisher": (is_preprint and work.venue) or work.publisher,
            "volume": work.volume,
            "issue": work.issue,
            "page": work.pages,
            "number": f"arXiv:{work.arxiv}" if is_preprint and work.arxiv else work.number,
            "publisher-place": work.place,
            "edition": work.edition,
            "version": work.version,
            "ISBN": work.isbn,
            "DOI": shown_doi(work.doi),
            "PMID": work.pmid,
            "PMCID": work.pmcid,
            "URL": address(work),
            "accessed": seen and {"date-parts": [[seen.year, seen.month, seen.day]]},
            "note": warning(entry),
            "annote": entry.notes,
        }
    )


def _name(author: Author) -> dict[str, object]:
    return _present(
        {
            "literal": author.name,
            "family": author.family,
            "given": author.given,
            "non-dropping-particle": author.particle,
            "suffix": author.suffix,
        }
    )


def _present(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value}
