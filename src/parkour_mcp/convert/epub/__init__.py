"""EPUB books: the chapters in the spine's order, each read like any other HTML."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import replace

from parkour_mcp.convert.archive import limits
from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.convert.epub.book import Book, ContentsEntry
from parkour_mcp.convert.epub.chapters import Chapters
from parkour_mcp.document import Builder, Document, Format, Heading, Payload
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import Unreadable

_NEAR = 200  # characters between the place that the contents name and the heading that they mean


def convert(payload: Payload, format: Format = Format.EPUB) -> Document:
    book = Book(Zip(payload.body, format))
    if book.is_encrypted():
        raise Unreadable(say("the EPUB is encrypted (DRM)"), say("look for a copy without DRM"))
    book.archive.check_size(book.spine)
    builder, chapters, missing = Builder(), Chapters(book), 0
    builder.fields([("By", "; ".join(book.authors))])
    for path in book.spine:
        builder.anchor(book.anchor(path))
        try:
            chapter = chapters.read(path)
        except limits.Damaged:
            missing += 1
            builder.text("[this chapter is missing or damaged]")
            builder.left_out("chapter")
        else:
            if chapter.text:
                builder.embed(chapter, below=0)
    if missing == len(book.spine):
        raise limits.damaged(format)
    warning = say("left out: missing or damaged chapters ({})", missing) if missing else None
    document = builder.build(Front(warning=warning), format)
    anchors = {name: min(at, len(document.text)) for name, at in document.anchors.items()}
    document = replace(document, title=book.title, anchors=anchors)
    return replace(document, headings=_with_contents(document, book.contents()))


def _with_contents(document: Document, contents: list[ContentsEntry]) -> list[Heading]:
    """Many books mark no headings, and name their chapters only in the table of contents."""
    starts = [heading.start for heading in document.headings]
    places = {heading.anchor: heading.start for heading in document.headings} | {**document.anchors}
    added: dict[int, Heading] = {}
    for title, level, anchor in contents:
        if title and (at := places.get(anchor)) is not None:
            start = document.text.rfind("\n", 0, at) + 1
            following = starts[bisect_left(starts, start) :][:1]
            if not following or following[0] > start + _NEAR:
                added.setdefault(start, Heading(title, level, start))
    return sorted([*document.headings, *added.values()], key=lambda heading: heading.start)
