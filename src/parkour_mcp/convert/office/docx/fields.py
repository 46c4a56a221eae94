"""A field has an instruction, which is not printed, and mostly a stored result, which is."""

from __future__ import annotations

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from parkour_mcp.convert.office.package import (
    NOTHING,
    Omission,
    Package,
    child,
    integer,
    is_true,
    value,
)
from parkour_mcp.convert.office.symbols import as_drawn

_LONGEST_INSTRUCTION = 10_000  # a citation manager's is longer, and says nothing that is shown
_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SYMBOL = re.compile(r'\s*SYMBOL\s+(?:0x([0-9a-f]{2,4})|([0-9]{2,4}))(?:.*?\\f\s*"([^"]*))?', re.I)
_RUBY = re.compile(r"\\s\\up\s*[0-9]*\(([^()]*)\)[,;]([^()]*)\)")


@dataclass
class Field:
    form: Element = NOTHING
    """The settings of a form's box or menu."""
    instruction: str = ""
    in_result: bool = False
    has_shown_text: bool = False
    link: str = ""

    def instruct(self, text: str) -> None:
        if len(self.instruction) < _LONGEST_INSTRUCTION:
            self.instruction += text[:_LONGEST_INSTRUCTION]

    def start_result(self) -> None:
        self.in_result = True
        if self.instruction.lstrip().upper().startswith("HYPERLINK"):
            self.link = _link([quoted or bare for quoted, bare in _WORD.findall(self.instruction)])

    def computed(self, package: Package) -> str:
        """What Word draws for the fields that store no result."""
        if (box := child(self.form, "checkBox")) is not NOTHING:
            state = next(box.iterfind("checked"), child(box, "default"))
            return "☒" if state is not NOTHING and is_true(state.get("val", "on")) else "☐"
        if entries := self.form.findall("ddList/listEntry"):
            picked = integer(value(self.form, "ddList", "result"))
            return entries[picked if 0 <= picked < len(entries) else 0].get("val", "")
        if symbol := _SYMBOL.match(self.instruction):
            code = int(symbol[1], 16) if symbol[1] else int(symbol[2])
            return as_drawn(package, chr(code), symbol[3] or "")
        name, _, rest = self.instruction.strip().partition(" ")
        if name.upper() in ("MACROBUTTON", "GOTOBUTTON"):
            return rest.strip().partition(" ")[2]
        if name.upper().startswith(("AUTONUM", "LISTNUM")):
            package.omitted.append(Omission.NUMBER)
            return "[number] "
        if name.upper() == "EQ":
            ruby = _RUBY.search(rest)
            return f"{ruby[2]}({ruby[1]})" if ruby else f"{{EQ {rest}}}"
        return ""


def _link(words: list[str]) -> str:
    address = place = ""
    rest = iter(words[1:])
    for word in rest:
        if word in ("\\l", "\\o", "\\t"):  # a place, a tip and a frame follow these
            following = next(rest, "")
            place = following if word == "\\l" else place
        elif not address and not re.fullmatch(r"\\.", word):
            address = word.replace("\\\\", "\\")
    return f"{address}#{place}" if place else address
