"""Which lines are headings, prose, code and lists, as markdown-it-py reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

_RAW_HTML = re.compile(r"<!--|<(?:pre|script|style|textarea)[\s>]", re.IGNORECASE)
_NO_TITLE = re.compile(r"^\s*(?:\||\$\$|:::|</?[a-zA-Z][\w-]*[\s/>]|\[[^\]\n]*\]:)", re.MULTILINE)
_COMPONENT_END = re.compile(r"^</[A-Z][a-z]\w*>$", re.MULTILINE)
# The parser lets no line that is indented so far interrupt a paragraph.
_DEEPLY_INDENTED = re.compile(r"^(?: {4}| *\t)[ \t]*+(?=#|```|~~~)", re.MULTILINE)
_SETEXT_LINES = 3  # above more lines than these, the author meant a rule
_DEEPEST = 100


class BlockKind(Enum):
    PROSE = auto()
    HEADING = auto()
    FENCED = auto()
    INDENTED = auto()
    LIST = auto()
    """The others do not overlap. This one holds some of them."""


class MarkdownBlock(NamedTuple):
    kind: BlockKind
    lines: range
    level: int = 0
    title: str = ""


_KINDS = {
    "fence": BlockKind.FENCED,
    "code_block": BlockKind.INDENTED,
    "bullet_list_open": BlockKind.LIST,
    "ordered_list_open": BlockKind.LIST,
    "paragraph_open": BlockKind.PROSE,
    "heading_open": BlockKind.PROSE,
}


def blocks(text: str, is_mdx: bool = False) -> Iterator[MarkdownBlock]:
    """MDX has no indented code. Sites publish it as `.md` too, so its components tell it."""
    tokens = [] if is_mdx else _parser(False).parse(text)
    if is_mdx or any(t.type == "inline" and _COMPONENT_END.search(t.content) for t in tokens):
        tokens = _parser(True).parse(_DEEPLY_INDENTED.sub("   ", text))
    quotations = 0
    for index, token in enumerate(tokens):
        quotations += token.nesting if token.tag == "blockquote" else 0
        if token.map and (kind := _KINDS.get(token.type)):
            lines = range(*token.map)
            if token.type == "heading_open" and not quotations:
                title = tokens[index + 1].content
                if _starts_a_section(token, title, tokens[index - 1]):
                    yield MarkdownBlock(BlockKind.HEADING, lines, int(token.tag[1]), title)
                    continue
            yield MarkdownBlock(kind, lines)


def _starts_a_section(heading: Token, title: str, before: Token) -> bool:
    if heading.markup.startswith("#"):
        return before.type != "list_item_open"
    return not heading.level and title.count("\n") < _SETEXT_LINES and not _NO_TITLE.search(title)


@cache
def _parser(is_mdx: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import blockquote, html_block

    def raw_html(state: StateBlock, line: int, last: int, silent: bool) -> bool:
        """Most generators read Markdown inside any other tag, with or without a blank line."""
        is_raw = _RAW_HTML.match(state.src, _first_mark(state, line))
        return bool(is_raw) and html_block(state, line, last, silent)

    def quotation(state: StateBlock, line: int, last: int, silent: bool) -> bool:
        """Left to itself, the rule reads on to the next blank line each time: quadratic."""
        end = line
        while not silent and end < last and state.src.startswith(">", _first_mark(state, end)):
            end += 1
        return blockquote(state, line, max(end, line + 1), silent)

    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST})
    parser.disable(["inline", "text_join", "reference", *["code"] * is_mdx])
    parser.block.ruler.at("html_block", raw_html, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.at("blockquote", quotation, {"alt": ["paragraph", "blockquote", "list"]})
    return parser


def _first_mark(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]
