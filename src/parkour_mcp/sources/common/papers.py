"""The one rendering of a Work, as a document and as a row of a list.

A source never shelves and never words a retraction. It returns `await present(...)`, or
`Citable(its own document, work)`, or `Handover(url, work=work)`. With every answer the fetch
tool then checks the Work, shelves it and adds the `alert`, `note` and `shelf` lines.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from parkour_mcp.document import Document
from parkour_mcp.document.builder import Builder
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.scholar.citation import byline, placement
from parkour_mcp.scholar.copies import TextVersion
from parkour_mcp.scholar.identifiers import safe_doi, shown_doi
from parkour_mcp.scholar.work import Author, Work
from parkour_mcp.sources.base import Citable, Context

_MAX_AUTHORS = 30
_MAX_AFFILIATIONS = 15


async def present(
    context: Context,
    work: Work,
    front: Front,
    *,
    fields: Iterable[tuple[str, object]] = (),
    sections: Iterable[tuple[str, str]] = (),
    body: Document | None = None,
) -> Citable:
    """Check a work against Crossref, and render it: title, record, abstract.

    `front` has the source's `api`, `full_text` and hints; `doi` is added to it. `fields` are more
    `Label: value` lines, left out when empty. `sections` (heading, Markdown) follow the abstract,
    and then `body`, a full text without a title, whose headings should start at level 2.
    """
    final = (await context.crossref.check(work)).work
    published = final.doi != work.doi and bool(work.doi)
    page = Builder(work.title or final.title or "Untitled")
    page.fields(
        [
            *_people(work),
            ("Date", work.date),
            ("In", placement(work) if work.venue != "arXiv" else ""),
            ("Publisher", work.publisher if work.publisher != work.venue else ""),
            ("Version", work.version),
            (
                "Published as",
                f"{placement(final)} ({final.year}), {final.doi}" if published else "",
            ),
            ("arXiv", work.arxiv),
            ("PMID", work.pmid),
            ("PMCID", work.pmcid),
            *fields,
        ]
    )
    for heading, text in (("Abstract", work.abstract or final.abstract), *sections):
        if text.strip():
            page.heading(heading, 2)
            page.text(text)
    if body:
        page.embed(body, below=0)
    document = page.build(Front(doi=safe_doi(work.doi) if work.doi else None) + front)
    return Citable(document, work, None if body else TextVersion.ABSTRACT)


def work_row(number: int, work: Work, *facts: str, excerpt: str = "") -> str:
    """A search hit for `listing`. Listing a work neither checks nor shelves it."""
    name = str(work.identifiers[0]) if work.identifiers else work.url
    venue = work.venue if work.venue != "arXiv" else ""  # its id says so
    about = (byline(work), str(work.year or ""), venue, shown_doi(name), *facts)
    lines = [
        f"{number}. {one_line(work.title, 300) or 'Untitled'}",
        " · ".join(one_line(each, 200) for each in about if each),
        one_line(excerpt, 300),
    ]
    return "\n   ".join(filter(None, lines))


def _people(work: Work) -> list[tuple[str, str]]:
    """Affiliations are numbered, so that each is printed once."""
    shown = work.authors[:_MAX_AUTHORS]
    every = list(dict.fromkeys(place for author in shown for place in author.affiliations))
    places = every[:_MAX_AFFILIATIONS]
    listed = [f"[{at}] {one_line(place, 200)}" for at, place in enumerate(places, 1)]
    if len(every) > len(places):
        listed.append(f"and {len(every) - len(places)} more")
    return [
        ("Authors", _names(work.authors, places)),
        ("Affiliations", "; ".join(listed)),
        ("Editors", _names(work.editors, [])),
    ]


def _names(people: Sequence[Author], places: list[str]) -> str:
    def named(person: Author) -> str:
        marks = [str(at) for at, place in enumerate(places, 1) if place in person.affiliations]
        return f"{person} [{','.join(marks)}]" if marks else str(person)

    more = len(people) - _MAX_AUTHORS
    return ", ".join(map(named, people[:_MAX_AUTHORS])) + (f" and {more} more" if more > 0 else "")
