"""Markup within a paragraph: code spans, links and ids."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import urljoin

from parkour_mcp.document.markup import without_entities
from parkour_mcp.envelope.fence import one_line

_TICKS = re.compile(r"(?<![\\`])`+")
_TARGET = re.compile(
    r"(?P<lead>(?<!\\)\]\([ \t]*+<?)(?P<inline>(?<=<)[^<>\n]++(?=>)|(?:[^\s()<>\]]|\([^\s()]*\))++"
    r"(?=\s*[)\"'(]))"
    r"|(?P<label>^ {0,3}\[(?!\^)[^\[\]\n]++\]:[ \t]*+<?)(?P<defined>[^\s<>]++)"
    r"(?=>?[ \t]*(?:[\"'(]|$))"
    r"|(?P<tag><[a-zA-Z][^<>]*?\s(?:src|href)=[\"'])(?P<attribute>[^\"'<>\n]+)",
    re.MULTILINE,
)
_LINK_SIGN = re.compile(r"\][(:]|=[\"']")
_ABSOLUTE = re.compile(r"#|[a-zA-Z][\w+.-]*:|[{$]")
_ID = re.compile(r"""<[a-zA-Z][^<>]*?\s(?:id|name)=["']([^"'<>\s]+)""")
_IMAGE = re.compile(r"!\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\])")
_LINK = re.compile(r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*+\)|\[[^\[\]]*\])")
_TAG = re.compile(
    r"</?(?:a|b|i|em|strong|code|kbd|tt|span|img|br|su[bp]|small|div|p|picture|source|font|ins)"
    r"(?:\s[^<>]*)?/?>|<!--[^<>]*-->"
)
_EMPHASIS = re.compile(
    r"(?<![\\*])(\*{1,3}|~~)(?=[^\s*])([^*~]+)(?<![\s\\])\1|(?<![\w\\])(_{1,3})([^_]+)\3(?!\w)"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_LONGEST_TITLE = 1000


def _runs(text: str) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is a code span."""
    ticks = list(_TICKS.finditer(text)) if "`" in text else []
    closers: dict[int, int] = {}
    following: dict[str, int] = {}
    for index in reversed(range(len(ticks))):
        if ticks[index][0] in following:
            closers[index] = following[ticks[index][0]]
        following[ticks[index][0]] = index
    done = 0
    for index, opening in enumerate(ticks):
        if opening.start() >= done and index in closers:
            yield text[done : opening.start()], False
            done = ticks[closers[index]].end()
            yield text[opening.start() : done], True
    yield text[done:], False


def absolute_links(text: str, base_url: str) -> str:
    def resolved(found: re.Match[str]) -> str:
        target = found[found.lastgroup or 0]
        if _ABSOLUTE.match(target):
            return found[0]
        try:
            return found[0].removesuffix(target) + urljoin(base_url, target)
        except ValueError:
            return found[0]

    if text.startswith("$$") or not _LINK_SIGN.search(text):  # a formula's `[a](b)` is no link
        return text
    return "".join(run if code else _TARGET.sub(resolved, run) for run, code in _runs(text))


def ids(text: str) -> list[str]:
    """What the HTML in the text offers a #fragment."""
    runs = _runs(text) if "<" in text else ()
    return [name for run, code in runs if not code for name in _ID.findall(run)]


def plain(text: str) -> str:
    """A heading as it is displayed."""
    protected = "".join(
        re.sub(r"[!-/:-@\[-`{-~]", _as_entity, run.strip("`")) if code else run
        for run, code in _runs(text[:_LONGEST_TITLE])
    )
    protected = _ESCAPE.sub(_as_entity, protected)
    described = (_IMAGE.sub(replacement, protected) for replacement in ("", r"\1"))
    return next(filter(None, map(_unmarked, described)), "")


def _as_entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0][-1])};"


def _unmarked(text: str) -> str:
    text = _TAG.sub("", _LINK.sub(r"\1", text))
    for _ in range(2):  # emphasis within emphasis
        text = _EMPHASIS.sub(r"\2\4", text)
    return one_line(without_entities(text))


def github_slug(title: str) -> str:
    kept = (c for c in title.lower() if c in " -_" or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-")
