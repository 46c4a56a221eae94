"""One file of a book, with its ids, links and images made to hold in the whole."""

from __future__ import annotations

import html
import re
from functools import partial
from urllib.parse import quote

from parkour_mcp.convert.epub.book import Book
from parkour_mcp.convert.html.page import fragment, with_end_tags
from parkour_mcp.decoding import decode
from parkour_mcp.document import Document, Format
from parkour_mcp.document.regions import MEMBER

_TAG = re.compile(r"<[a-zA-Z][^<>]*+>")
_REFERENCE = re.compile(r"""(?<=\s)(id|href|src)\s*=\s*("[^"]*"|'[^']*')""")
_OUTSIDE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
# Covers and comics show a picture through SVG.
_SVG_IMAGE = re.compile(r"""<svg\b[^<>]*+>\s*<image\b[^<>]*?href=("[^"<]*"|'[^'<]*')[^<>]*+>""")
_UNDESCRIBED = re.compile(r"""<img\b(?![^<>]*\salt\s*=\s*["'][^"'])""")


def read_chapter(book: Book, path: str) -> Document:
    content = book.archive.read(path)
    if Format.by_signature(content):
        source = f'<img src="/{quote(path)}">'
    else:
        source = _SVG_IMAGE.sub(r"<img src=\1><svg>", decode(content, "application/xhtml+xml"))
    rewrite = partial(_REFERENCE.sub, partial(_rewritten, book, path))
    source = _TAG.sub(lambda tag: rewrite(tag[0]), _UNDESCRIBED.sub('<img alt="picture"', source))
    return fragment(with_end_tags(source), "")


def _rewritten(book: Book, path: str, attribute: re.Match[str]) -> str:
    name, value = attribute[1], html.unescape(attribute[2][1:-1]).strip()
    if name == "id":
        value = book.anchor(path, value)
    elif _OUTSIDE.match(value):
        return attribute[0]
    elif name == "src":
        value = MEMBER + quote(book.path(path, value))
    else:
        value = f"#{book.anchor_of(path, value)}"
    book.archive.allowance.spend(len(value))
    return f'{name}="{html.escape(value)}"'
