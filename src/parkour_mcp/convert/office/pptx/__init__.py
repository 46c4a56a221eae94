"""PowerPoint presentations: a section and a page for each slide."""

from __future__ import annotations

from collections.abc import Iterator

from parkour_mcp.convert.archive.zipped import Zip
from parkour_mcp.convert.office import blocks
from parkour_mcp.convert.office.blocks import BlockWriter, TextBlock
from parkour_mcp.convert.office.drawings import Drawings
from parkour_mcp.convert.office.package import Package, PackagePart, child, is_true
from parkour_mcp.convert.office.pptx.slide import Slide, Templates
from parkour_mcp.document import Document, Format, Payload, Role
from parkour_mcp.document.thread import quoted

_NOTES = "Speaker's notes"
_DEFAULT_TITLE = "PowerPoint Presentation"


def convert(payload: Payload, format: Format = Format.PPTX) -> Document:
    package = Package(Zip(payload.body, format))
    main = package.main("ppt/presentation.xml")
    writer, templates, running = BlockWriter(package), Templates(), set[str]()
    lists = (*main.of_kind("commentAuthors"), *main.of_kind("authors"))
    authors = {each.get("id"): each.get("name", "") for part in lists for each in part.tree()}
    for number, listed in enumerate(child(main.required_tree(), "sldIdLst"), 1):
        part = main.related(listed.get("id"))
        slide = Slide(part, templates, running)
        title = ": ".join(filter(None, (f"Slide {number}", slide.title())))
        is_shown = is_true(slide.root.get("show", "1"))
        writer.page()
        writer.heading(title, 1, f"slide-{number}", line="" if is_shown else f"{title} (hidden)")
        writer.add(slide.blocks())
        for notes in part.of_kind("notesSlide"):
            if text := blocks.joined(Slide(notes, templates, running).blocks()):
                writer.add([TextBlock(f"{_NOTES}:\n\n{quoted(text)}", Role.NOTE, _NOTES)])
        writer.add(_comments(part, authors))
    return writer.finish(format, package.title().replace(_DEFAULT_TITLE, ""))


def _comments(slide: PackagePart, authors: dict[str | None, str]) -> Iterator[TextBlock]:
    """Older ones are plain text. Newer ones have paragraphs, and replies."""
    for part in slide.of_kind("comments"):
        for thread in part.tree().iterfind("cm"):
            for each in (thread, *child(thread, "replyLst")):
                paragraphs = Drawings(part).paragraphs(child(each, "txBody"))
                text = each.findtext("text") or blocks.joined(paragraphs)
                date = each.get("dt") or each.get("created", "")
                yield blocks.comment(authors.get(each.get("authorId"), ""), date, "", text)
