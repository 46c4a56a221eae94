"""Any discussion as a Document: a forum topic, an issue, a comment tree."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from parkour_mcp.document.builder import Builder
from parkour_mcp.document.formats import Format
from parkour_mcp.document.model import Document
from parkour_mcp.envelope import FETCH, Front, NextCall, Safe, joined, link, say
from parkour_mcp.envelope.fence import one_line, visible
from parkour_mcp.envelope.tokens import tokens

_READABLE_DEPTH = 10  # below this, an outline line names its parent: indents are hard to count
_LOOKS_LIKE_A_HEADER = re.compile(r'[()>~"\u2012-\u2015（）]| - ')


@dataclass(frozen=True)
class Comment:
    id: str
    """What `section=` takes."""
    author: str
    body: str
    """Markdown."""
    time: datetime | None = None
    score: int | None = None
    parent: str | None = None
    """The id of the comment that it answers. One whose parent is absent stands at the top."""
    labels: Sequence[str] = ()
    """Such as "accepted answer" or "src/app.py:12". Never text that the author chooses freely."""
    aliases: Sequence[str] = ()
    """The #fragments that the site uses for it."""


@dataclass(frozen=True)
class Gap:
    """Comments that were not loaded."""

    count: int
    url: str
    """Fetching it loads them, or the first batch of them."""
    parent: str | None = None
    """The id of the comment that they answer."""
    exact: bool = True
    """False if `count` is only the least that there can be."""
    are_answers: bool = False
    """On a question-and-answer site, where "comments" are something else."""

    @property
    def amount(self) -> str:
        return f"{self.count}{'' if self.exact else '+'}" if self.count else "any"

    def line(self, one: str, several: str) -> str:
        noun = one if self.amount == "1" else several
        return one_line(f"[{self.amount} further {noun} not loaded: {self.url}]")


class _Placed(NamedTuple):
    comment: Comment
    depth: int


@dataclass(frozen=True)
class Thread:
    title: str
    comments: Sequence[Comment]
    """The opening post first. Siblings keep this order."""
    facts: Sequence[tuple[str, object]] = ()
    """`Label: value` lines under the title."""
    gaps: Sequence[Gap] = ()

    def builder(self) -> Builder:
        """The thread, written; more sections can follow. `front()` belongs with the result."""
        builder = Builder(self.title)
        builder.fields(self.facts)
        placed = list(self._in_reading_order())
        gaps: dict[str | None, list[Gap]] = {comment.id: [] for comment, _ in placed}
        for gap in self.gaps:
            gaps.setdefault(gap.parent if gap.parent in gaps else None, []).append(gap)
        for comment, depth in placed:
            _write(builder, comment, depth, gaps[comment.id])
        for gap in gaps.get(None, ()):
            noun = "answer" if gap.are_answers else "comment"
            line = gap.line(noun, f"{noun}s")
            builder.heading(f"More {noun}s", 2, entry=line)
            builder.text(line)
        return builder

    def front(self) -> Front:
        """The count of what was not loaded, and the call that loads the most of it."""
        if not self.gaps:
            return Front()
        largest = max(self.gaps, key=lambda gap: gap.count)
        call = NextCall(FETCH, url=link(largest.url))
        what = joined(filter(None, (self._unloaded(True), self._unloaded(False))), " and ")
        if len(self.gaps) == 1:
            return Front(note=say("{} not loaded; load them with {}", what, call))
        where = say("in {} places, each marked with its URL", len(self.gaps))
        return Front(note=say("{} not loaded, {}; the largest is {}", what, where, call))

    def document(self, front: Front | None = None) -> Document:
        return self.builder().build((front or Front()) + self.front(), Format.THREAD)

    def _unloaded(self, answers: bool) -> Safe | None:
        gaps = [gap for gap in self.gaps if gap.are_answers == answers]
        if not gaps:
            return None
        total = sum(gap.count for gap in gaps)
        noun = say("answer") if answers else say("comment")
        counted = say("1 {}", noun) if total == 1 else say("{} {}s", total, noun)
        if not total:
            return say("any further {}s", noun)
        return counted if all(gap.exact for gap in gaps) else say("at least {}", counted)

    def _in_reading_order(self) -> Iterator[_Placed]:
        by_id = {comment.id: comment for comment in self.comments}
        replies: dict[str | None, list[Comment]] = {}
        for comment in by_id.values():
            parent = comment.parent if comment.parent in by_id else None
            replies.setdefault(parent, []).append(comment)
        seen: set[str] = set()
        # Every comment is offered as a root last, so that a cycle of parents loses none.
        for root in [*replies.get(None, []), *by_id.values()]:
            stack = [_Placed(root, 0)]
            while stack:
                comment, depth = placed = stack.pop()
                if comment.id not in seen:
                    seen.add(comment.id)
                    yield placed
                    stack += [
                        _Placed(each, depth + 1) for each in replies.get(comment.id, [])[::-1]
                    ]


def quoted(text: str) -> str:
    """A person's words as a block quote, so that no line of them can pass for a header of ours."""
    lines = visible(text).strip("\n").rstrip().split("\n")
    return "\n".join(f"> {line}" if line else ">" for line in lines) if any(lines) else ""


def signature(author: str) -> str:
    """A name that could pass for the rest of a header, such as "Ann (moderator)", gets quotes."""
    name = one_line(author, 60) or "[unknown]"
    return json.dumps(name, ensure_ascii=False) if _LOOKS_LIKE_A_HEADER.search(name) else name


def when(time: datetime) -> str:
    with contextlib.suppress(OverflowError):  # at either end of the calendar
        time = time.astimezone(UTC) if time.tzinfo else time
    return f"{time:%Y-%m-%d %H:%M}"


def _write(builder: Builder, comment: Comment, depth: int, gaps: Sequence[Gap]) -> None:
    title = f"{comment.id} — {signature(comment.author)}"
    details = [
        *([f"score {comment.score}"] if comment.score is not None else []),
        *([when(comment.time)] if comment.time else []),
        *comment.labels,
    ]
    answering = [*details, f"reply to {comment.parent}"] if comment.parent else details
    entry = title + _bracketed(details if 0 < depth <= _READABLE_DEPTH else answering)
    entry += f" ~{tokens(comment.body)}"
    entry += "".join(f" [{gap.amount} not loaded]" for gap in gaps)
    for alias in comment.aliases:
        builder.anchor(alias)
    builder.heading(title, depth + 2, comment.id, entry=entry, line=title + _bracketed(answering))
    builder.text(quoted(comment.body))
    for gap in gaps:
        builder.text(gap.line("reply", "replies"))


def _bracketed(details: list[str]) -> str:
    return f" ({', '.join(details)})" if details else ""
