"""BibTeX, in the entry types that both classic styles and biblatex know."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote

from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.dates import MONTHS
from parkour_mcp.scholar.exports.common import address, page_range, warning
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.tex import MATHS, escaped, is_plain_maths, with_accents
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import Author, Work, WorkKind

_TYPES = {  # the entry type, and its fields for the venue and for the publisher
    WorkKind.ARTICLE: ("article", "journal", "publisher"),
    WorkKind.CONFERENCE_PAPER: ("inproceedings", "booktitle", "publisher"),
    WorkKind.BOOK: ("book", "series", "publisher"),
    WorkKind.CHAPTER: ("incollection", "booktitle", "publisher"),
    WorkKind.REPORT: ("techreport", "type", "institution"),
    WorkKind.THESIS: ("phdthesis", "series", "school"),
}
_MISC = ("misc", "howpublished", "publisher")


def write(entries: Sequence[Entry]) -> str:
    return "\n".join(map(_entry, entries))


def _entry(entry: Entry) -> str:
    work = as_described(entry.work)
    kind, venue, publisher = _TYPES.get(work.kind, _MISC)
    if work.kind is WorkKind.ARTICLE and not work.venue:  # an @article must name its journal
        kind, venue, publisher = _MISC
    fields = {
        "author": " and ".join(map(_name, work.authors)),
        "editor": " and ".join(map(_name, work.editors)),
        "title": _title(work),
        venue: escaped(work.venue),
        "year": str(work.year or ""),
        "volume": escaped(work.volume),
        "number": escaped(work.number or work.issue),
        "pages": escaped("--".join(filter(None, page_range(work)))),
        publisher: escaped(work.publisher),
        "address": escaped(work.place),
        "edition": escaped(work.edition),
        "version": escaped(work.version),
        "isbn": escaped(work.isbn),
        "doi": _verbatim(shown_doi(work.doi)),
        "eprint": work.arxiv,
        "archiveprefix": "arXiv" if work.arxiv else "",
        "primaryclass": escaped(work.category),
        "pmid": work.pmid,
        "url": _verbatim(address(work)),
        "urldate": str(entry.accessed or ""),
        "note": escaped(warning(entry)),
        "annote": escaped(one_line(entry.notes)),  # unlike `note`, styles do not print it
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    if work.month:
        lines.append(f"  month = {MONTHS[work.month][:3].lower()},\n")
    return f"@{kind}{{{entry.key},\n{''.join(lines)}}}\n"


def _name(author: Author) -> str:
    """`van Beethoven, Jr., Ludwig`. Braces keep BibTeX from splitting what is one part."""
    if author.name:
        return f"{{{escaped(author.name)}}}"

    def part(text: str, whole: bool = False) -> str:
        fragile = whole or re.search(r"(?i)[,$%&#_]|\b(?:and|others)\b", text)
        return f"{{{escaped(text)}}}" if text and fragile else escaped(text)

    family = part(author.family, whole=" " in author.family and not author.given)
    surname = f"{part(author.particle)} {family}".strip()
    if author.suffix:
        return f"{surname}, {part(author.suffix)}, {part(author.given) or '{}'}"
    return f"{surname}, {part(author.given)}" if author.given else surname


def _title(work: Work) -> str:
    """Styles lower-case whatever is not in braces, and only the author knows which are names."""
    title = with_accents(work.title) if work.arxiv else work.title

    def piece(found: re.Match[str]) -> str:
        text = found[0]
        if found[1]:
            return f"{{{text}}}" if is_plain_maths(text) else escaped(text)
        cased = text[1:] if found.start() == 0 and len(text) > 1 else text
        is_article = found.start() == 0 and text == "A"
        return f"{{{text}}}" if cased != cased.lower() and not is_article else escaped(text)

    return re.sub(rf"({MATHS})|[^\W_]+|.", piece, title)


def _verbatim(text: str) -> str:
    """`doi` and `url` are not read as TeX, so only what would break the entry is encoded."""
    return re.sub(r"[{}\\]", lambda found: quote(found[0]), text)
