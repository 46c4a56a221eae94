"""The titles, ids and definitions of AsciiDoc."""

from __future__ import annotations

import re
from collections.abc import Iterator

from parkour_mcp.document import Definition, Document, Format, Heading
from parkour_mcp.envelope.fence import one_line

_UNDERLINES = "=-~^+"  # by level
_TITLE = r"(?P<marks>={1,6}|#{1,6}) ++(?P<title>\S.*+)"
# An underline is as long as its title, give or take a character.
_UNDERLINED = r"(?P<above>[^\s\[.|/+=*-].{0,200}+)\n(?P<under>(?P<mark>[-=~^+])(?P=mark)++)"
_DELIMITER = r"(?P<delimiter>(?P<sign>[-.=*_+/])(?P=sign){3,}+|[|,:]={3,}+|```(?=\w*$))\w*+"
_LINE = re.compile(rf"^(?:{_TITLE}|{_DELIMITER}|{_UNDERLINED}) *+$", re.MULTILINE)
_ATTRIBUTES = re.compile(r"(?:^\[.*\] *\n)++\Z", re.MULTILINE)
_ATTRIBUTES_REACH = 400
_ID = re.compile(
    r"""\[\[([\w:.-]++)[^\[\]\n]*+\]\]|^\[\w*+#([\w:-]++)|\bid=["']?([\w:.-]++)""", re.M
)
_UNLISTED = re.compile(r"\[(?:discrete|float)\b")
_TERM = re.compile(r"^(?![ \t]|//)(.{1,300}?)(?<!:)::(?= |$)", re.MULTILINE)
# A description goes on over indented lines, and over the blocks that a `+` attaches to it.
_MEANING = re.compile(
    r".*+(?:\n++[ \t].*+|\n++\+ *+(?=\n)"
    r"|\n(?P<fence>--|-{4,}+|\.{4,}+|={4,}+)\n(?:.*+\n)*?(?P=fence)$"
    r"|\n(?![^\n]{1,300}?::(?: |$)).++)*",
    re.MULTILINE,
)


def is_asciidoc(text: str) -> bool:
    return text.startswith("= ") and "\n== " in text


def outlined(text: str) -> Document:
    headings: list[Heading] = []
    verbatim: list[tuple[int, int]] = []
    at = 0
    while line := _LINE.search(text, at):
        at = line.end()
        if line["delimiter"]:
            closing = re.compile(rf"\n{re.escape(line['delimiter'])} *+$", re.M).search(text, at)
            at = closing.end() if closing else len(text)
            verbatim.append((line.start(), at))
        elif line["title"] or abs(len(line["above"].rstrip()) - len(line["under"])) <= 1:
            headings += _heading(text, line)
        else:
            at = line.start("under")  # it opens a block
    anchors = {_name(found): found.start() for found in reversed(list(_ID.finditer(text)))}
    title = headings[0].title if headings and headings[0].level == 1 else ""
    definitions = list(_definitions(text, verbatim))
    return Document(text, title, Format.ASCIIDOC, headings, anchors, definitions=definitions)


def _heading(text: str, line: re.Match[str]) -> Iterator[Heading]:
    """It starts at the lines above it that give its id or its role."""
    reach = max(0, line.start() - _ATTRIBUTES_REACH)
    above = _ATTRIBUTES.search(text, reach, line.start())
    if above and _UNLISTED.search(above[0]):
        return
    start = above.start() if above else line.start()
    own = _ID.search(text, start, line.end())
    title = one_line(_ID.sub("", line["title"] or line["above"]).replace("`", ""))
    if line["marks"]:
        title, level = title.removesuffix(f" {line['marks']}"), len(line["marks"])
    else:
        level = _UNDERLINES.index(line["mark"]) + 1
    generated = "_" + re.sub(r"[ .-]+", "_", re.sub(r"[^\w .-]", "", title.lower())).strip("_")
    if title:
        yield Heading(title, level, start, _name(own) if own else generated)


def _name(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _definitions(text: str, verbatim: list[tuple[int, int]]) -> Iterator[Definition]:
    borders = [0, *(at for span in verbatim for at in span), len(text)]
    terms: list[re.Match[str]] = []
    end = 0
    for low, high in zip(borders[::2], borders[1::2], strict=True):
        while term := _TERM.search(text, max(low, end), high):
            terms.append(term)
            meaning = _MEANING.match(text, term.end())
            end = meaning.end() if meaning else term.end()
            if end > term.end():
                names = tuple(each[1].strip("`'*+ ").replace("`", "") for each in terms)
                yield Definition(names, terms[0].start(), term.end(), end)
            if end > term.end() or not _TERM.match(text, end + 1):
                terms = []
