"""A page's words from PDFium, in the order in which they were drawn."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple, TypeVar

import pypdfium2.raw as pdfium

from parkour_mcp.convert.pdf.links import Hotspot
from parkour_mcp.convert.pdf.model import BREAK, MIDDLE, PdfWord, Style, Tag
from parkour_mcp.convert.pdf.rect import Rect

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmb[x\d]|cmssbx|[se][fc]bx|T[BZ]I?$", re.I)
_ITALIC = re.compile(r"ital|obli|cmti|cmsl|sfti|-it$", re.I)
_MONO = re.compile(r"mono(?!type)|courier|consol|menlo|nimbusmon|typewriter|tt\d|txtt|code", re.I)
_BOLD_WEIGHT = 700
_LIGATURES = ("fi ", "fl ", "ﬁ ", "ﬂ ", "ﬃ ")
_GONE = "\ufdd0"  # takes the place of an accent that has joined its letter
_SPELLED_OUT = {
    **{0xFB00 + n: letters for n, letters in enumerate(("ff", "fi", "fl", "ffi", "ffl", "st"))},
    # Fonts share a glyph between a Han character and its Kangxi radical, and may name the radical.
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)},
    **dict.fromkeys((0x02, 0xFFFE), BREAK),
    **dict.fromkeys((0xF0B7, 0xF0A7), "•"),  # the bullets of Symbol and Wingdings
    **dict.fromkeys(range(0xFDD0, 0xFDF0), ""),  # noncharacters, which serve as marks here
}
_TEX_OPERATORS = str.maketrans("PXQYRZSTpq", "∑∑∏∏∫∫⋃⋂√√")  # where CMEX keeps them
_COMBINING = "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0304\u0307\u0328"
_ACCENTS = dict(zip("¨´`ˆ˜ˇ˘˚˝¸¯˙˛", _COMBINING, strict=True))
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_MOST_ACCENTS = 400  # on a page
_ACCENT_REACH = 120  # characters: PDFium puts an accent after the run of text that it lies over

_Key = TypeVar("_Key")


class _Setting(NamedTuple):
    style: Style
    turn: int
    """Its direction, in right angles."""
    baseline: float
    tag: Tag | None


class WordReader:
    """Asks PDFium about each word's ends alone: a call for each character is too slow."""

    def __init__(self, handle: Any, tags: Mapping[int, Tag], links: Sequence[Hotspot]) -> None:
        self._handle, self._tags, self._links = handle, tags, links
        self._links_by_line: dict[tuple[float, int], list[Hotspot]] = {}
        self._box = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._origin = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)
        self._styles: dict[tuple[bytes, float], Style] = {}

    def read(self) -> dict[int, list[PdfWord]]:
        """By their direction, in right angles."""
        text = self._with_accents_joined(self._text())
        by_turn: dict[int, list[PdfWord]] = defaultdict(list)
        drawn_by, near = None, list[Hotspot]()
        style, turn, y, tag = _Setting(Style(0), 0, 0, None)
        for found in _WORD.finditer(text):
            first, stop = found.span()
            before = text[first - 1] if first else " "
            if text.endswith(_LIGATURES, 0, first):
                before = "\n"  # a space after one may have no width, and is no space then
            last_owner = self._owner(stop - 1)
            # Most words lie in the object that the last one did, and are no link.
            if (
                last_owner == drawn_by
                and not near
                and before == " "
                and (letters := self._spelled(found[0]))
            ):
                left, right = self._reach(first, stop - 1, turn)
                by_turn[turn].append(PdfWord(letters, left, right, y, style, True, "", tag))
                continue
            for owner, start, end in self._pieces(first, stop - 1, last_owner):
                if owner != drawn_by:
                    drawn_by, (style, turn, y, tag) = owner, self._setting(start)
                    near = self._links_along(y - MIDDLE * style.size, turn) if self._links else []
                for link, low, high in self._by_link(start, end, turn, near):
                    if letters := self._spelled(text[low : high + 1]):
                        left, right = self._reach(low, high, turn)
                        word = PdfWord(letters, left, right, y, style, bool(before), link, tag)
                        _add(word, by_turn[turn], before)
                        before = ""
        return dict(by_turn)

    def _text(self) -> str:
        """One character for each of PDFium's indexes."""
        count = max(0, pdfium.FPDFText_CountChars(self._handle))
        units = (ctypes.c_ushort * (2 * count + 1))()
        if pdfium.FPDFText_GetText(self._handle, 0, count, units) == count + 1:
            text = bytes(units)[: 2 * count].decode("utf-16-le", "replace")
            if len(text) == count:
                return text
        codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        return "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)

    def _spelled(self, word: str) -> str:
        if not word.isascii() or word[-1] == "\x02":
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            word = word.translate(_SPELLED_OUT)
        if len(word) == 1 and b"CMEX" in self._name.value:
            return word.translate(_TEX_OPERATORS)
        return word

    def _with_accents_joined(self, text: str) -> str:
        """TeX draws an accent by itself, over or under its letter."""
        if not _ACCENT.search(text):
            return text
        letters = list(text)
        for found in islice(_ACCENT.finditer(text), _MOST_ACCENTS):
            at = found.start()
            if (base := self._letter_under(at, text)) is None:
                continue
            joined = unicodedata.normalize(
                "NFC", letters[base].replace("ı", "i") + _ACCENTS[found[0]]
            )
            if len(joined) == 1:
                letters[base], letters[at] = joined, _GONE
                self._close_up(letters, at)
        return "".join(letters)

    def _letter_under(self, accent: int, text: str) -> int | None:
        x, y = self._place(accent).middle
        for index in (accent + 1, accent + 2, *range(accent - 1, accent - _ACCENT_REACH, -1)):
            if 0 <= index < len(text) and text[index].isalpha() and text[index] not in _ACCENTS:
                box = self._place(index)
                if box.left < x < box.right and abs(box.middle[1] - y) < 0.45 * box.height:
                    return index
        return None

    def _close_up(self, letters: list[str], at: int) -> None:
        """PDFium took the steps to the accent and back for spaces."""
        before, after = at - 1, at + 1
        while before > 0 and letters[before].isspace():
            before -= 1
        while after < len(letters) - 1 and letters[after].isspace():
            after += 1
        if before >= 0 and after < len(letters):
            left, right = self._place(before), self._place(after)
            if abs(right.left - left.right) < 0.1 * left.height:
                letters[before + 1 : after] = _GONE * (after - before - 1)

    def _links_along(self, y: float, turn: int) -> list[Hotspot]:
        if (y, turn) not in self._links_by_line:
            upright = (
                (Hotspot(box.turned(turn), to) for box, to in self._links) if turn else self._links
            )
            self._links_by_line[y, turn] = [
                each for each in upright if each.box.top < y < each.box.bottom
            ]
        return self._links_by_line[y, turn]

    def _by_link(
        self, first: int, last: int, turn: int, links: list[Hotspot]
    ) -> list[tuple[str, int, int]]:
        def address(index: int) -> str:
            x = sum(self._reach(index, index, turn)) / 2
            return next((link.address for link in links if link.box.left < x < link.box.right), "")

        return list(_runs(first, last, address)) if links else [("", first, last)]

    def _owner(self, index: int) -> bytes:
        return bytes(pdfium.FPDFText_GetTextObject(self._handle, index))

    def _pieces(self, first: int, last: int, owner: bytes) -> Iterable[tuple[bytes, int, int]]:
        """A word is in pieces where its font or its baseline changes."""
        if first == last or owner == self._owner(first):
            return [(owner, first, last)]
        return _runs(first, last, self._owner)

    def _place(self, index: int) -> Rect:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        return Rect(box.left, -box.top, box.right, -box.bottom)

    def _reach(self, first: int, last: int, turn: int) -> tuple[float, float]:
        """From left to right, with the text held upright."""
        if turn:
            left, _, right, _ = Rect.around((self._place(first), self._place(last))).turned(turn)
            return left, right
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._handle, first, box)
        left, right = box.left, box.right
        if last > first:
            pdfium.FPDFText_GetLooseCharBox(self._handle, last, box)
        # In Hebrew and Arabic the last letter is the leftmost.
        return (left, box.right) if left <= box.left else (box.left, right)

    def _setting(self, index: int) -> _Setting:
        handle, matrix, (x, y) = self._handle, self._matrix, self._origin
        pdfium.FPDFText_GetMatrix(handle, index, matrix)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        angle = math.atan2(matrix.b, matrix.a)
        turn = round(angle / (math.pi / 2)) % 4 if math.isfinite(angle) else 0
        baseline = (-y.value, x.value, y.value, -x.value)[turn]
        if not 2 < size < 1000:  # a Type 3 font keeps its scale to itself
            low, high = self._reach(index, index, (turn + 1) % 4)
            size = high - low if 2 < high - low < 1000 else 10
        style = self._style(index, round(size, 1))
        return _Setting(style, turn, baseline if math.isfinite(baseline) else 0, self._tag(index))

    def _style(self, index: int, size: float) -> Style:
        self._name.value = b""
        pdfium.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), None)
        key = self._name.value, size
        if key not in self._styles:
            name = key[0].decode("latin-1").rpartition("+")[2]
            bold, italic, mono = (bool(face.search(name)) for face in (_BOLD, _ITALIC, _MONO))
            bold = bold or pdfium.FPDFText_GetFontWeight(self._handle, index) >= _BOLD_WEIGHT
            self._styles[key] = Style(size, bold, italic, mono)
        return self._styles[key]

    def _tag(self, index: int) -> Tag | None:
        if not self._tags:
            return None
        owner = pdfium.FPDFText_GetTextObject(self._handle, index)
        return self._tags.get(pdfium.FPDFPageObj_GetMarkedContentID(owner))


def _add(word: PdfWord, words: list[PdfWord], before: str) -> None:
    """Some files draw each letter by itself, and PDFium may then see a line break after each."""
    if words and before in "\n":
        last, size = words[-1], word.style.size
        alike = (last.style, last.link, last.tag) == (word.style, word.link, word.tag)
        reach = 0.1 if before else 0.3
        if (
            alike
            and abs(word.y - last.y) < 0.05 * size
            and abs(word.left - last.right) < reach * size
        ):
            words[-1] = last._replace(text=last.text + word.text, right=word.right)
            return
    words.append(word)


def _runs(first: int, last: int, key: Callable[[int], _Key]) -> Iterator[tuple[_Key, int, int]]:
    for value, group in groupby(range(first, last + 1), key):
        indexes = list(group)
        yield value, indexes[0], indexes[-1]
