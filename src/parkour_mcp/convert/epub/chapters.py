"""The files of a book, with their ids, links and images made to hold in the whole."""

from __future__ import annotations

import html
import re
from functools import partial
from urllib.parse import quote

from parkour_mcp.convert.epub.book import Book
from parkour_mcp.convert.epub.styles import class_styles
from parkour_mcp.convert.html.page import fragment, with_end_tags
from parkour_mcp.decoding import decode
from parkour_mcp.document import Document, Format
from parkour_mcp.document.regions import MEMBER

_TAG = re.compile(r"<[a-zA-Z][^<>]*+>")
_ATTRIBUTE = re.compile(r"""(?<=\s)(id|href|src|class)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_OUTSIDE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
# Covers and comics show a picture through SVG.
_SVG_IMAGE = re.compile(r"""<svg\b[^<>]*+>\s*<image\b[^<>]*?href=("[^"<]*"|'[^'<]*')[^<>]*+>""")
_UNDESCRIBED = re.compile(r"""<img\b(?![^<>]*\salt\s*=\s*["'][^"'])""")


class Chapters:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._styles = class_styles(book)

    def read(self, path: str) -> Document:
        content = self._book.archive.read(path)
        if Format.by_signature(content):
            source = f'<img src="/{quote(path)}">'
        else:
            source = _SVG_IMAGE.sub(r"<img src=\1><svg>", decode(content, "application/xhtml+xml"))
        source = _UNDESCRIBED.sub('<img alt="picture"', source)
        source = _TAG.sub(lambda tag: _ATTRIBUTE.sub(partial(self._changed, path), tag[0]), source)
        chapter = fragment(with_end_tags(source), "")
        self._book.archive.budget.write(len(chapter.text))
        return chapter

    def _styled(self, classes: str) -> str:
        """A program's numbered class, such as `span3`, may start in the middle of a word."""
        style = ";".join({self._styles[e]: None for e in classes.split() if e in self._styles})
        named = "" if classes[-1:].isdigit() else f'class="{html.escape(classes)}"'
        return f'{named} style="{style}"' if style else named

    def _changed(self, path: str, attribute: re.Match[str]) -> str:
        book, name, value = self._book, attribute[1], html.unescape(attribute[2][1:-1]).strip()
        if name == "class":
            return self._styled(value) if attribute.string.startswith("<span") else attribute[0]
        if name == "id":
            value = book.anchor(path, value)
        elif _OUTSIDE.match(value):
            return attribute[0]
        elif name == "src":
            value = MEMBER + quote(book.path(path, value))
        else:
            value = f"#{book.anchor_of(path, value)}"
        book.archive.budget.write(len(value))
        return f'{name}="{html.escape(value)}"'
