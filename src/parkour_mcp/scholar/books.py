"""A book by its ISBN, from Open Library."""

from __future__ import annotations

from parkour_mcp.envelope import say
from parkour_mcp.errors import UnexpectedShape
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.text import plain
from parkour_mcp.scholar.work import BY_ISBN, Author, Work, WorkKind

OPEN_LIBRARY = Service(say("Open Library"), interval=1.0, wants_contact=True)
BOOKS = "https://openlibrary.org/api/books.json"  # without `.json` it has answered 404


class _Named(Model):
    name: str


class _Edition(Model):
    title: str
    subtitle: str = ""
    authors: tuple[_Named, ...] = ()
    publishers: tuple[_Named, ...] = ()
    publish_places: tuple[_Named, ...] = ()
    publish_date: str = ""


async def book(http: Client, isbn: str) -> Work | None:
    """None if Open Library does not have it, which is no proof that it does not exist."""
    key = f"ISBN:{isbn}"
    asked = {"bibkeys": key, "jscmd": "data", "format": "json"}
    editions = (await http.get(BOOKS, params=asked, service=OPEN_LIBRARY)).json(dict[str, _Edition])
    if not editions:
        return None
    if key not in editions:
        raise UnexpectedShape(OPEN_LIBRARY.name, "It lists another ISBN.")
    edition = editions[key]
    return Work(
        plain(": ".join(filter(None, (edition.title, edition.subtitle)))),
        WorkKind.BOOK,
        tuple(dict.fromkeys(Author.parse(each.name) for each in edition.authors)),
        year=loose_date(edition.publish_date)[0],
        publisher=next((each.name for each in edition.publishers), ""),
        place=next((each.name for each in edition.publish_places), ""),
        isbn=isbn,
        source=BY_ISBN,
    )
