"""The text of a cell, from its stored value, its type and its style."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office import runs
from parkour_mcp.convert.office.dates import days_since_1900
from parkour_mcp.convert.office.display import BUILT_IN, displayed
from parkour_mcp.convert.office.package import (
    NOTHING,
    Omission,
    PackagePart,
    child,
    integer,
    is_true,
    value,
)
from parkour_mcp.convert.office.runs import Run, RunLook, Shift
from parkour_mcp.convert.office.symbols import as_drawn, is_symbol_font

_ESCAPE = re.compile(r"_x((?!D[89A-F])[0-9A-F]{4})_", re.IGNORECASE)
_LONGEST_FORMULA = 500


class _Style(NamedTuple):
    code: str = ""
    is_struck: bool = False
    symbol_font: str = ""


_PLAIN = _Style()


class Cells:
    """Also counts the formulas, by what they have stored."""

    def __init__(self, workbook: PackagePart, from_1904: bool) -> None:
        self._package = workbook.package
        self._from_1904 = from_1904
        self._styles = dict(_styles(workbook.companion_tree("styles")))
        self._strings = [
            self.rich_text(each)
            for part in workbook.companions("sharedStrings")[:1]
            if part
            for each in part.records("sst")
            if each.tag == "si"
        ]
        self.without_value = self.with_zero = self.with_other_value = 0

    def text(self, cell: Element) -> str:
        kind, stored, formula = cell.get("t"), cell.findtext("v"), cell.findtext("f")
        style = self._styles.get(cell.get("s", "0"), _PLAIN)
        if formula is not None:
            if stored is None or (not stored and kind != "str"):
                self.without_value += 1
                return f"={formula[:_LONGEST_FORMULA] or '(formula)'}"
            self.with_zero += stored == "0"
            self.with_other_value += stored != "0"
        if kind == "inlineStr":
            text = self.rich_text(child(cell, "is"))
        else:
            text = self._value(kind, stored, style.code) if stored else ""
        if style.symbol_font or style.is_struck:  # each makes its own copy of a shared string
            self._package.spend(len(text))
        if style.symbol_font:
            text = as_drawn(self._package, text, style.symbol_font)
        return f"~~{text}~~" if style.is_struck and text and "~~" not in text else text

    def rich_text(self, element: Element) -> str:
        """A reading aid for Japanese, `rPh`, is not shown."""
        pieces = [Run(_unescaped(element.findtext("t", "")))]
        for run in element.findall("r"):
            font = child(run, "rPr")
            look = RunLook(struck=_is_struck(font), shift=Shift.named(value(font, "vertAlign")))
            text = _unescaped(run.findtext("t", ""))
            pieces.append(Run(as_drawn(self._package, text, value(font, "rFont")), look))
        return runs.markdown(pieces) if len(pieces) > 1 else pieces[0].text.strip()

    def _value(self, kind: str | None, stored: str, code: str) -> str:
        if kind == "s":
            index = integer(stored.strip(), -1)
            return self._strings[index] if 0 <= index < len(self._strings) else "[text missing]"
        if kind == "b":
            return "TRUE" if is_true(stored) else "FALSE"
        if kind in ("str", "e"):
            return _unescaped(stored).strip()
        if kind == "d" and code:
            with suppress(ValueError):
                return displayed(str(days_since_1900(datetime.fromisoformat(stored))), code)
        text = displayed(stored, code, self._from_1904)
        if not text and stored != "0":  # the code `;;;` hides a number
            self._package.omitted.append(Omission.HIDDEN_TEXT)
        return text


def _styles(root: Element) -> Iterator[tuple[str, _Style]]:
    own = {
        integer(each.get("numFmtId")): each.get("formatCode", "") for each in child(root, "numFmts")
    }
    codes, fonts = BUILT_IN | own, dict(enumerate(child(root, "fonts")))
    for index, style in enumerate(child(root, "cellXfs")):
        font = fonts.get(integer(style.get("fontId")), NOTHING)
        name = value(font, "name")
        code = codes.get(integer(style.get("numFmtId")), "")
        yield str(index), _Style(code, _is_struck(font), name if is_symbol_font(name) else "")


def _is_struck(font: Element) -> bool:
    return any(is_true(each.get("val", "on")) for each in font.findall("strike"))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text
