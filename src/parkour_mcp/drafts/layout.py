"""A draft's paragraphs, block quotes, footnotes and reference list, without its code."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from parkour_mcp.document import Role
from parkour_mcp.document.markup import regions_in
from parkour_mcp.scholar.references.names import PARTICLE
from parkour_mcp.scholar.references.prose import opens_a_reference
from parkour_mcp.scholar.references.wrapping import HEADING, ListItem, items_in

BLANK = "\ue000"
"""Stands for each character of inline code, a formula or a tag."""
_NOT_PROSE = (
    r"\A---\n(?:\w[\w-]*:.*\n)(?:.*\n){0,200}?(?:---|\.\.\.)$|<!--[\s\S]*?(?:-->|\Z)"
    r"|<(pre|script|style)\b[\s\S]*?(?:</\1>|\Z)"
)
_INLINE = (
    r"(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)\1(?!`)|<code>.{0,1000}?</code>"
    r"|\$\$[^$]{1,2000}\$\$|(?<![\\\w/])\$(?=[^\s$0-9])[^$\n]{1,200}(?<=\S)\$"
)
_DEFINITION = r""" {0,3}\[([^\^\[\]][^\[\]]*)\]: *<?([^\s<>]+)>?(?: +["'(].*)? *"""
_PAGE_NOTE = r"\^\{?([0-9]{1,3})\}? ?(?=[^\W\d]|[\[<])"  # at the foot of a PDF's page
_NOTE = rf" {{0,3}}\[\^([^\]\s]+)\]: ?|{_PAGE_NOTE}"
_INLINE_NOTE = r"(?<![`(/])\^\[((?:[^\[\]]|\[[^\[\]]{0,500}\]){4,4000}+)\]"
LISTED = rf"\s*\\?\[(?:[0-9]{{1,3}}|@[^\]]+)\\?\]:? +(?:[^a-z\s]|{PARTICLE}|https?:|doi|arXiv)"
_OPENS_A_BLOCK = rf"\s*(?:[-*+•] |[0-9]{{1,3}}[.)] |\||#{{1,6}} )|{LISTED}"
_AFTER_THE_LIST = (
    r"(?i)(?:[A-Z] )?(?:appendi(?:x|ces)|supplementa|acknowledge?ment|figure legends).{0,60}"
)
_NAMES_THE_LIST = r"(?i)^#.*(?:references|bibliography|cited)"
AFTER_A_BLOCK_QUOTE = r"(?<=[.!?])\s\((?=[^()]*[0-9])[^()]{1,80}\)\.?\s*$"
"""`… for ever. (p. 4)`"""
_CITES = r"https?://|\b10\.[0-9]{4}|\b(?:19|20)[0-9]{2}\b|(?i:arxiv|pmid|ibid)"


class ChunkKind(Enum):
    PROSE = auto()
    BLOCK_QUOTE = auto()
    NOTE = auto()


@dataclass(frozen=True)
class Chunk:
    """A paragraph, a list item, a table row, a block quote or a footnote."""

    line: int
    text: str
    kind: ChunkKind = ChunkKind.PROSE
    label: str = ""

    @cached_property
    def masked(self) -> str:
        """Of the same length, without inline code and formulas."""
        return re.sub(_INLINE, lambda found: BLANK * len(found[0]), self.text)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def line_at(self, offset: int) -> int:
        return self.line + bisect_left(self._line_ends, offset)


@dataclass
class DraftLayout:
    chunks: list[Chunk] = field(default_factory=list)
    entries: list[ListItem] = field(default_factory=list)
    """Of the reference list, with their lines in the draft."""
    targets: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The line and the address of each link label, in lower case."""


def without_code(text: str) -> str:
    """Line for line, without code blocks, comments and front matter."""
    kept, done = [], 0
    for code in (region for region in regions_in(text) if region.role is Role.CODE):
        kept += [text[done : code.start], "\n" * text.count("\n", code.start, code.end)]
        done = code.end
    prose = "".join([*kept, text[done:]])
    return re.sub(_NOT_PROSE, lambda found: "\n" * found[0].count("\n"), prose, flags=re.M)


def lay_out(text: str) -> DraftLayout:
    text = re.sub(r"<blockquote>([\s\S]{0,8000}?)</blockquote>", _marked, without_code(text))
    layout = DraftLayout()
    lines = _with_notes_apart(text, layout.chunks).split("\n")
    for number, line in enumerate(lines):
        found = re.fullmatch(_DEFINITION, line)
        if found and re.search("[/.#]", found[2]):
            layout.targets.setdefault(found[1].lower(), (number + 1, found[2]))
            lines[number] = ""
    for start, end in list(_reference_lists(lines)):
        notes = [line if re.match(_PAGE_NOTE, line) else "" for line in lines[start:end]]
        rest = (line.removeprefix(note) for line, note in zip(lines[start:end], notes, strict=True))
        listed = items_in("\n".join(rest))
        is_surely_one = re.search(_NAMES_THE_LIST, lines[start - 1])
        if is_surely_one or 2 * sum(map(_is_an_entry, listed)) >= len(listed):
            layout.entries += moved(listed, start + 1)
            lines[start:end] = notes
    layout.chunks += _chunks(lines)
    return layout


def moved(items: list[ListItem], first_line: int) -> list[ListItem]:
    for item in items:
        item.line += first_line
    return items


def _with_notes_apart(text: str, notes: list[Chunk]) -> str:
    """`^[A remark.]` becomes a mark, and its text one of the `notes`."""
    whole = Chunk(1, text)

    def mark(found: re.Match[str]) -> str:
        label = f"inline-{len(notes)}"
        notes.append(Chunk(whole.line_at(found.start()), found[1], ChunkKind.NOTE, label))
        return f"[^{label}]" + "\n\u200b" * found[1].count("\n")

    return re.sub(_INLINE_NOTE, mark, text)


def _marked(found: re.Match[str]) -> str:
    return re.sub(r"(?m)^", "> ", re.sub(r"</?(?:p|cite|footer)>", "", found[1]))


def _is_an_entry(item: ListItem) -> bool:
    """Under a heading such as `Notes` there may be ordinary prose."""
    is_listed = item.is_marked and re.search(_CITES, item.text)
    return bool(is_listed or opens_a_reference(item.text) or re.match(r"<?https?:", item.text))


def _reference_lists(lines: list[str]) -> Iterator[tuple[int, int]]:
    start, depth = None, 0
    for number, line in enumerate(lines):
        level = len(line) - len(line.lstrip("#"))
        title = re.sub(r"\{#.*", "", line[:100]).strip("#*_ \t")
        is_heading = re.fullmatch(HEADING, title)
        ends_it = (level and (level <= depth or not depth)) or re.fullmatch(_AFTER_THE_LIST, title)
        if start is not None and (is_heading or ends_it or line.startswith("[^")):
            yield start, number
            start = None
        if is_heading:
            start, depth = number + 1, level
    if start is not None:
        yield start, len(lines)


def _chunks(lines: list[str]) -> Iterator[Chunk]:
    before = ""
    for start, end in _runs(lines):
        text = "\n".join(lines[start:end])
        is_nested = re.match(_OPENS_A_BLOCK, text) or re.match(r"\s|[-*+0-9]", before)
        if note := re.match(_NOTE, text):
            yield Chunk(start + 1, text[note.end() :], ChunkKind.NOTE, note[1] or note[2])
        elif text.lstrip().startswith(">"):
            yield Chunk(start + 1, re.sub(r"(?m)^[ \t>]*", "", text), ChunkKind.BLOCK_QUOTE)
        elif before.endswith(":") and re.search(AFTER_A_BLOCK_QUOTE, text[-100:]):
            yield Chunk(start + 1, text, ChunkKind.BLOCK_QUOTE)  # its indent was lost, as in a PDF
        elif not text.startswith(("    ", "\t")) or is_nested:
            yield Chunk(start + 1, text)
        elif _reads_as_prose(text):
            is_set_off = before.endswith(":") and not re.match(r'\s*["“]', text)
            yield Chunk(start + 1, text, ChunkKind.BLOCK_QUOTE if is_set_off else ChunkKind.PROSE)
        else:
            continue
        before = text


def _reads_as_prose(text: str) -> bool:
    """Markdown indents code, and plain text indents paragraphs and long quotations."""
    has_code_signs = re.search(r"[{};]$| = |\w\(|^\s*[$#]| --?[a-z]", text, re.M)
    return not has_code_signs and len(text.split()) > 5


def _runs(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The first line of each chunk, and the line after its last."""
    start = None
    for number, line in enumerate(lines):
        if start is not None and _ends_before(lines, start, number):
            yield start, number
            start = None
        if start is None and line.strip():
            start = number
    if start is not None:
        yield start, len(lines)


def _ends_before(lines: list[str], start: int, number: int) -> bool:
    first, line = lines[start], lines[number]
    if not line.strip():
        goes_on = "".join(lines[number + 1 : number + 2]).startswith(("    ", "\t"))
        return not (goes_on and re.match(_NOTE, first))
    is_quote, was_quote = (each.lstrip().startswith(">") for each in (line, first))
    opens = re.match(_OPENS_A_BLOCK, line) or re.match(_NOTE, line)
    return is_quote != was_quote or first.startswith("#") or bool(opens)
