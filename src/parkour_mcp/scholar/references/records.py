"""CSL-JSON, and the tables that Web of Science, Scopus, PubMed and Zotero export."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice

from pydantic import ValidationError

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.csl import Item
from parkour_mcp.scholar.references.names import opening_names
from parkour_mcp.scholar.references.reference import Reference, reference
from parkour_mcp.scholar.work import WorkKind

_COMMENTS = r"(?:\s*+(?:(?://|[#%;]).*|/\*[\s\S]*?\*/))*+\s*+"
_BEFORE_JSON = rf'{_COMMENTS}(?=(?:\[\s*)?\{{\s*")'
_COLUMNS = {
    "title": ("title", "article title", "document title", "ti"),
    "doi": ("doi", "di"),
    "authors": ("authors", "author", "au"),
    "date": ("year", "publication year", "py", "date"),
    "venue": ("source title", "publication title", "journal", "journal/book", "venue", "so"),
    "pmid": ("pmid", "pubmed id", "pm"),
    "url": ("url", "link"),
}
_ABOVE_THE_HEADER = 10  # lines


def read_csl(text: str) -> list[Reference] | None:
    """None unless it is JSON, which may have comments above it."""
    above = re.match(_BEFORE_JSON, text)
    if above is None:
        return None
    line_for_line = "\n" * above[0].count("\n") + text[above.end() :]
    try:
        data = json.loads(line_for_line, strict=False, parse_float=_whole)
    except (ValueError, RecursionError) as error:
        cause = say("it is not valid JSON at line {}", getattr(error, "lineno", 1))
        raise BadInput(cause, say("export it as CSL-JSON again")) from None
    items = data.get("items", data.get("references", [data])) if isinstance(data, dict) else data
    listed = items if isinstance(items, list) else [items]
    references = [_from_csl(each, f"entry {number}") for number, each in enumerate(listed, 1)]
    if all(each.unreadable for each in references):
        hint = say("give CSL-JSON; a shelf's own JSON export is for import")
        raise BadInput(say("this JSON holds no item with a title or a DOI"), hint)
    return references


def _whole(number: str) -> str:
    """A spreadsheet or a data frame turns a year or a PMID into `2018.0`."""
    return number.removesuffix(".0")


def _from_csl(data: object, place: str) -> Reference:
    try:
        item = Item.model_validate(data)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"][:1])) or "it"
        return Reference(place, unreadable=f"{field} is not as CSL-JSON has it")
    assert isinstance(data, dict)
    work, key = item.work(), str(data.get("citation-key") or data.get("id") or "")
    if not (work.title or item.doi or item.url or item.pmid):
        return Reference(place, unreadable="it has no title or DOI")
    return reference(
        key or place,
        key="" if "://" in key else key,
        title=work.title,
        doi=item.doi,
        others=[f"PMID:{item.pmid}", item.url, item.number, str(data.get("note", ""))],
        authors=(author.inverted for author in work.authors),
        date=work.date,
        venue=work.venue,
        is_paper=work.kind in (WorkKind.ARTICLE, WorkKind.CONFERENCE_PAPER),
    )


def read_table(text: str) -> list[Reference] | None:
    """None unless a header near the top names two columns that a bibliography has."""
    lines = io.StringIO(text)
    for header in islice(lines, _ABOVE_THE_HEADER):
        for delimiter in "\t,;":
            names = [each.strip(' "\n').lower() for each in header.split(delimiter)]
            columns = {
                field: names.index(name)
                for field, spellings in _COLUMNS.items()
                for name in reversed(spellings)
                if name in names
            }
            if len(columns) > 1 and not columns.keys().isdisjoint(("title", "doi")):
                return _rows(lines, delimiter, columns, is_quoted="ti" not in names)
    return None


def _rows(
    lines: Iterable[str], delimiter: str, columns: Mapping[str, int], is_quoted: bool
) -> list[Reference]:
    """Web of Science does not quote its cells, and a title may open with a quotation mark."""
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    try:
        cells = [
            {name: "".join(row[at : at + 1]).strip() for name, at in columns.items()}
            for row in rows
        ]
    except csv.Error:
        cause = say("the table cannot be read {} lines below its header", rows.line_num)
        raise BadInput(cause, say("look there for a quotation mark that is not closed")) from None
    filled = (each for each in cells if any(each.values()))
    return [_from_row(each, f"row {number}") for number, each in enumerate(filled, 1)]


def _from_row(cells: Mapping[str, str], label: str) -> Reference:
    listed = cells.get("authors", "")
    names = listed.split(";") if ";" in listed else opening_names(listed + ".")[0] or [listed]
    return reference(
        label,
        title=cells.get("title", ""),
        doi=cells.get("doi", ""),
        others=["PMID:" + _whole(cells.get("pmid", "")), cells.get("url", "")],
        authors=names,
        date=cells.get("date", ""),
        venue=cells.get("venue", ""),
        is_paper=bool(cells.get("venue")),
    )
