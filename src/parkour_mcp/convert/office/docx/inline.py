"""The inside of a paragraph. An element that is not known here is looked into, never skipped."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office import runs
from parkour_mcp.convert.office.docx.context import WordFile
from parkour_mcp.convert.office.docx.fields import Field
from parkour_mcp.convert.office.docx.styles import Font
from parkour_mcp.convert.office.equations import equation
from parkour_mcp.convert.office.package import (
    NOTHING,
    Omission,
    PackagePart,
    child,
    chosen,
    is_true,
)
from parkour_mcp.convert.office.runs import Run, RunLook, Shift
from parkour_mcp.convert.office.symbols import as_drawn

OBJECT_MARK = "[object]"
"""Stands in a sentence for what another program draws, such as an old equation."""
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNPRINTED = ("del", "moveFrom", "delText", "delInstrText", "fldData")
_DRAWINGS = ("drawing", "pict", "object", "contentPart")
_NOTE_MARKS = ("footnoteReference", "endnoteReference")
_PLAIN = Font(RunLook(), "", False, Shift.NONE)
_LONGEST_POWER = 12
_MOST_OPEN_FIELDS = 50


@dataclass
class ParagraphContent:
    """What one paragraph holds."""

    style: str = ""
    pieces: list[tuple[Run, Shift]] = field(default_factory=list)
    bookmarks: list[str] = field(default_factory=list)
    attached: list[Element] = field(default_factory=list)
    """Drawings, and whatever else follows it as a block."""
    hides_text: bool = False

    def runs(self) -> list[Run]:
        """A short stretch that was moved by hand beside other text is a power or an index."""
        stretches = [list(alike) for _, alike in groupby(self.pieces, lambda piece: piece[1])]
        result = []
        for stretch in stretches:
            is_short = sum(len(run.text) for run, _ in stretch) <= _LONGEST_POWER
            for run, nudge in stretch:
                is_shifted = nudge is not Shift.NONE and is_short and len(stretches) > 1
                result.append(Run(run.text, run.look._replace(shift=nudge)) if is_shifted else run)
        return result


class Inline:
    """One is kept for a whole story, since a field may span paragraphs."""

    def __init__(self, file: WordFile, part: PackagePart) -> None:
        self._file = file
        self._part = part
        self._fields: list[Field] = []
        self._link = ""
        self._line = ParagraphContent()
        self._handlers: dict[str, Callable[[Element], None]] = {
            "r": self._run,
            "hyperlink": self._hyperlink,
            "fldSimple": self._simple_field,
            "sdt": self._control,
            "bookmarkStart": lambda mark: self._line.bookmarks.append(mark.get("name", "")),
            "commentRangeStart": lambda mark: file.passages.open(mark.get("id", "")),
            "commentRangeEnd": lambda mark: file.passages.close(mark.get("id", "")),
        }

    def read(self, element: Element, line: ParagraphContent) -> None:
        self._line = line
        self._element(element, _PLAIN)

    def end_paragraph(self) -> None:
        """A field that was never closed must not swallow the rest of the document.

        Its instruction is in `instrText` all the same, and so stays unprinted.
        """
        for each in self._fields:
            each.in_result = True

    def _children(self, element: Element, font: Font = _PLAIN) -> None:
        for each in element:
            self._element(each, font)

    def _element(self, element: Element, font: Font) -> None:
        tag = element.tag
        if tag == "t":
            self._add(element.text or "", font)
        elif tag in self._handlers:
            self._handlers[tag](element)
        elif tag.endswith("Pr") or tag in _UNPRINTED:
            pass
        elif tag in _SIGNS:
            self._add(_SIGNS[tag], font._replace(name=""))
        elif tag == "sym":
            self._symbol(element, font)
        elif tag == "fldChar":
            self._field_mark(element, font)
        elif tag == "instrText":
            for innermost in self._fields[-1:]:
                innermost.instruct(element.text or "")
        elif tag == "ruby":
            self._ruby(element)
        elif tag in ("oMath", "oMathPara"):
            self._add(equation(element), _PLAIN)
        elif tag in (*_DRAWINGS, "tbl", "altChunk", "subDoc"):
            self._attach(element, font)
        elif tag == "AlternateContent":
            self._children(chosen(element), font)
        else:
            self._add(element.text if element.text and element.text.strip() else "", font)
            self._children(element, font)

    def _run(self, run: Element) -> None:
        font = self._file.styles.font(self._line.style, child(run, "rPr"))
        for each in run:
            if each.tag not in _NOTE_MARKS:
                self._element(each, font)
            elif self._is_printed(font):
                notes = self._file.endnotes if each.tag[0] == "e" else self._file.footnotes
                own_mark = self._own_mark(run) if is_true(each.get("customMarkFollows")) else ""
                self._add(f"[^{notes.label(each.get('id', ''), own_mark)}]", _PLAIN)
                if own_mark:
                    return

    def _attach(self, element: Element, font: Font) -> None:
        if self._is_printed(font):
            self._line.attached.append(element)
            self._add(OBJECT_MARK if element.tag == "object" else "", _PLAIN)
        elif font.is_hidden:
            self._line.hides_text = True

    def _own_mark(self, run: Element) -> str:
        marks = [each for each in run if each.tag in ("t", "sym")]
        return "".join(piece.text for piece, _ in self._apart(marks))

    def _apart(self, elements: list[Element]) -> list[tuple[Run, Shift]]:
        """What these would add to the line."""
        before = len(self._line.pieces)
        for each in elements:
            self._element(each, _PLAIN)
        added = self._line.pieces[before:]
        del self._line.pieces[before:]
        return added

    def _is_printed(self, font: Font) -> bool:
        return not font.is_hidden and all(each.in_result for each in self._fields)

    def _add(self, text: str, font: Font) -> None:
        if not text:
            return
        if self._fields and not all(each.in_result for each in self._fields):
            next(each for each in self._fields[::-1] if not each.in_result).instruct(text)
        elif font.is_hidden:
            self._line.hides_text |= not text.isspace()
        else:
            text = as_drawn(self._file.package, text, font.name)
            link = next((each.link for each in self._fields if each.link), self._link)
            self._file.package.spend(len(link))
            self._file.passages.add(text)
            for innermost in self._fields[-1:]:
                innermost.has_shown_text = True
            look = font.look._replace(link=link) if link else font.look
            self._line.pieces.append((Run(text, look), font.nudge))

    def _symbol(self, symbol: Element, font: Font) -> None:
        try:
            character = chr(int(symbol.get("char", ""), 16))
        except (ValueError, OverflowError):
            self._file.package.omitted.append(Omission.SYMBOL)
        else:
            self._add(character, font._replace(name=symbol.get("font", "")))

    def _ruby(self, ruby: Element) -> None:
        self._children(child(ruby, "rubyBase"))
        reading = runs.plain(run for run, _ in self._apart([child(ruby, "rt")]))
        self._add(reading and f"({reading})", _PLAIN)

    def _hyperlink(self, link: Element) -> None:
        outer, place = self._link, link.get("anchor")
        self._link = self._part.address(link.get("id")) + (f"#{place}" if place else "")
        self._children(link)
        self._link = outer

    def _control(self, control: Element) -> None:
        box = child(control, "sdtPr", "checkbox")
        if box is NOTHING:
            self._children(control)
        else:  # its own character may be of any picture font
            self._add("☒" if is_true(child(box, "checked").get("val")) else "☐", _PLAIN)

    def _simple_field(self, element: Element) -> None:
        simple = Field(instruction=element.get("instr", ""))
        simple.start_result()
        outer, before = self._link, len(self._line.pieces)
        self._link = simple.link or outer
        self._children(element)
        if len(self._line.pieces) == before:
            self._add(simple.computed(self._file.package), _PLAIN)
        self._link = outer

    def _field_mark(self, mark: Element, font: Font) -> None:
        kind = mark.get("fldCharType")
        if kind == "begin" and len(self._fields) < _MOST_OPEN_FIELDS:
            self._fields.append(Field(child(mark, "ffData")))
        elif kind == "separate" and self._fields:
            self._fields[-1].start_result()
        elif kind == "end" and self._fields:
            ended = self._fields.pop()
            if not ended.has_shown_text:
                self._add(ended.computed(self._file.package), font._replace(name=""))
