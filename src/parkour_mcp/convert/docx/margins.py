"""What a Word document holds beside its body: comments, headers and footers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from parkour_mcp.convert.xmltree import parse_xml
from parkour_mcp.document import Builder, Document
from parkour_mcp.document.thread import quoted, signature
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadReply

_ROOT = re.compile(rb"\A[^<]*(?:<\?[^<>]*>\s*)?<(?:\w+:)?(hdr|ftr|comments|document)[\s>]")
_SIGNS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": "^", "subscript": "_"}
# A second copy of a drawing, tracked removals, and a paragraph's tab stops.
_UNSEEN = ("Fallback", "del", "moveFrom", "pPr")
_PASSAGE = 200
_MOST_OPEN = 100  # comments on one word; bounds the work on ranges that never close


def with_margins(document: Document, parts: Mapping[str, bytes]) -> Document:
    """The document, then a section for each kind that it has."""
    kinds = {name: found[1] for name, part in parts.items() if (found := _ROOT.match(part))}

    def trees(kind: bytes) -> list[Element]:
        return [parse_xml(parts[name]) for name in sorted(kinds) if kinds[name] == kind]

    builder = Builder()
    builder.embed(document, below=0)
    bare = builder.length
    try:
        if comments := [each for tree in trees(b"comments") for each in tree.iterfind("comment")]:
            _write_comments(builder, comments, _passages(trees(b"document")))
        _write_running(builder, "Page headers", trees(b"hdr"))
        _write_running(builder, "Page footers", trees(b"ftr"))
    except BadReply:
        lost = say("its comments, headers and footers could not be read and are left out")
        return replace(document, front=document.front + Front(warning=lost))
    if builder.length == bare:
        return document
    whole = builder.build()
    return replace(document, text=whole.text, headings=whole.headings, regions=whole.regions)


def _write_comments(builder: Builder, comments: list[Element], passages: dict[str, str]) -> None:
    builder.heading("Comments", 1)
    for comment in comments:
        day = one_line(comment.get("date", ""))[:10]
        passage = passages.get(comment.get("id", ""))
        about = [signature(comment.get("author", "")), day, passage and f"on “{passage}”"]
        builder.text(f"Comment by {', '.join(filter(None, about))}:")
        builder.text(quoted("\n\n".join(_paragraphs(comment))))


def _write_running(builder: Builder, title: str, trees: list[Element]) -> None:
    """Sections repeat their headers, and a bare page number says nothing."""
    lines = (line for tree in trees for line in _paragraphs(tree))
    if worded := dict.fromkeys(line for line in lines if not re.fullmatch(r"\W*\d{0,3}\W*", line)):
        builder.heading(title, 1)
        builder.text(quoted("\n\n".join(worded)))


def _passages(bodies: list[Element]) -> dict[str, str]:
    """The start of the words that each comment is attached to, by its id."""
    passages: dict[str, str] = {}
    growing: set[str] = set()
    for piece in (piece for body in bodies for piece in _pieces(body)):
        if isinstance(piece, str):
            for name in growing:
                passages[name] = passages.get(name, "") + piece[: _PASSAGE + 1]
            growing = {name for name in growing if len(passages[name]) <= _PASSAGE}
        elif piece.tag == "commentRangeEnd":
            growing.discard(piece.get("id", ""))
        elif len(growing) < _MOST_OPEN:
            growing.add(piece.get("id", ""))
    return {name: one_line(text, _PASSAGE) for name, text in passages.items()}


def _paragraphs(element: Element) -> list[str]:
    text = "".join(piece for piece in _pieces(element) if isinstance(piece, str))
    return [line for each in text.split("\n") if (line := one_line(each))]


def _pieces(element: Element) -> Iterator[str | Element]:
    """The text in order, with the elements that open and close a comment's passage."""
    if element.tag in _UNSEEN:
        return
    if element.tag in ("commentRangeStart", "commentRangeEnd"):
        yield element
    elif element.tag == "t":
        yield element.text or ""
    elif element.tag == "vertAlign":
        yield _SCRIPTS.get(element.get("val", ""), "")
    elif element.tag == "textpath":  # a watermark
        yield f"\n{element.get('string', '')}\n"
    elif element.tag in _SIGNS:
        yield _SIGNS[element.tag]
    for child in element:
        yield from _pieces(child)
    if element.tag == "p":
        yield "\n"
