"""Discourse's `raw` Markdown, with its own tags resolved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

_FENCE = re.compile(r"[ >]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})(.*)")
_CODE_SPAN = r"`+[^`]*`+"
_QUOTE_TAG = re.compile(rf"{_CODE_SPAN}|(\[quote(?:=([^\[\]]*))?\])|(\[/quote\])", re.IGNORECASE)
_UPLOAD = re.compile(
    rf"{_CODE_SPAN}"
    r"|upload://(?P<token>[A-Za-z0-9]+)(?P<extension>(?:\.\w+)*)"
    r"|(?P<display>\|(?:attachment|video|audio|\d{1,5}x\d{1,5}(?:, ?\d{1,3}%)?))(?=\]\(upload://)"
)
_MAX_DEPTH = 8


def attribution(author: str, topic: str, post: str, root: str) -> tuple[str, str]:
    """What a quote says of its origin, and the address of the quoted post, if it gives one."""
    known = all(re.fullmatch(r"[0-9]{1,18}", number) for number in (topic, post))
    return f"Quoting {author}".strip(), f"{root}/t/{topic}/{post}" if known else ""


def from_raw(raw: str, root: str, uploads: Mapping[str, str]) -> str:
    """Resolve `[quote]` and `upload://`. Code, and everything else, stays as it was written."""

    def resolved(found: re.Match[str]) -> str:
        if token := found["token"]:
            return uploads.get(token) or f"{root}/uploads/short-url/{token}{found['extension']}"
        return "" if found["display"] else found[0]

    pieces: list[str] = []
    changes: dict[int, int] = {}  # a tag's place among the pieces: how it changes the depth
    opened: list[tuple[int, str]] = []
    for line, is_code in _lines(raw):
        text = line if is_code else _UPLOAD.sub(resolved, line)
        at = 0
        for tag in () if is_code or line.startswith("    ") else _QUOTE_TAG.finditer(text):
            if not (tag[1] or (tag[3] and opened)):
                continue
            pieces += [text[at : tag.start()], tag[0]]
            at = tag.end()
            if tag[1]:
                opened.append((len(pieces) - 1, tag[2] or ""))
            else:  # only a pair of tags is a quote
                start, origin = opened.pop()
                pieces[start], pieces[-1] = _origin(origin, root), ""
                pieces[start] += "" if pieces[start + 1][:1] == "\n" or not origin else "\n"
                changes |= {start: 1, len(pieces) - 1: -1}
        pieces.append(text[at:] + "\n")
    return "\n".join(_nested(pieces, changes))


def _lines(raw: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it is in a code block."""
    fence = ""
    for line in re.split(r"\r\n|\r|\n", raw):
        marks, tag = _FENCE.match(line), line.strip().lower()
        if fence:
            yield line, True
            closes = marks and marks[1].startswith(fence) and not marks[2].strip()
            fence = "" if closes or tag == fence else fence
            continue
        if marks and "`" not in marks[2]:
            fence = marks[1]
        elif tag == "[code]":
            fence = "[/code]"
        yield line, bool(fence)


def _origin(argument: str, root: str) -> str:
    """From `"Ann, post:3, topic:12, username:ann"`."""
    parts = [part.strip() for part in argument.strip("\"'“” ").split(",")]
    named = {name: value.strip() for name, _, value in (part.partition(":") for part in parts[1:])}
    author = named.get("username") or parts[0]
    words, url = attribution(author, named.get("topic", ""), named.get("post", ""), root)
    if not (author or url):
        return ""
    return f"[{words}]({url}):" if url else f"{words}:"


def _nested(pieces: list[str], changes: Mapping[int, int]) -> Iterator[str]:
    """The text between the tags as block quotes, with a blank line between two runs of it."""
    depth = 0
    shared: int | None = None  # the depth that the last run and the next have in common
    for start, end in pairwise(sorted({0, *changes, len(pieces)})):
        depth += changes.get(start, 0)
        shared = None if shared is None else min(shared, depth)
        if text := "".join(pieces[start:end]).strip("\n").rstrip():
            if shared is not None:
                yield _quoted("", shared)
            yield from (_quoted(line, depth) for line in text.split("\n"))
            shared = depth


def _quoted(line: str, depth: int) -> str:
    marks = "> " * min(depth, _MAX_DEPTH)
    return marks + line if line else marks.rstrip()
