"""RIS, with the tags that Zotero and EndNote read."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.exports.common import address, page_range, warning
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import Author, WorkKind

_TYPES = {
    WorkKind.ARTICLE: "JOUR",
    WorkKind.PREPRINT: "UNPB",
    WorkKind.CONFERENCE_PAPER: "CPAPER",
    WorkKind.BOOK: "BOOK",
    WorkKind.CHAPTER: "CHAP",
    WorkKind.REPORT: "RPRT",
    WorkKind.THESIS: "THES",
    WorkKind.SOFTWARE: "COMP",
    WorkKind.DATASET: "DATA",
    WorkKind.WEBPAGE: "ELEC",
}


def write(entries: Sequence[Entry]) -> str:
    return "\n".join(map(_entry, entries))


def _entry(entry: Entry) -> str:
    work = as_described(entry.work)
    first, last = page_range(work)
    tags = [
        ("TY", _TYPES.get(work.kind, "GEN")),
        ("ID", entry.key),
        *(("AU", _name(author)) for author in work.authors),
        *(("A2", _name(editor)) for editor in work.editors),
        ("TI", work.title),
        ("T2", work.venue),
        ("PY", str(work.year or "")),
        ("DA", work.date.replace("-", "/") if work.month else ""),
        ("VL", work.volume),
        ("IS", work.issue),
        ("SP", first),
        ("EP", last),
        ("PB", work.publisher),
        ("SN", work.number or work.isbn),
        ("CY", work.place),
        ("ET", work.version or work.edition),
        ("DO", shown_doi(work.doi)),
        ("AN", f"PMID:{work.pmid}" if work.pmid else f"arXiv:{work.arxiv}" if work.arxiv else ""),
        ("UR", address(work)),
        ("Y2", str(entry.accessed or "").replace("-", "/")),
        ("N1", warning(entry)),
        ("N1", one_line(entry.notes)),
    ]
    return "".join(f"{tag}  - {value}\n" for tag, value in tags if value) + "ER  - \n"


def _name(author: Author) -> str:
    """A final comma is how EndNote marks a name that must not be turned round."""
    return author.name.replace(",", "") + "," if author.name else author.inverted
