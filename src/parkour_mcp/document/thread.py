"""Any discussion as a Document: a forum topic, an issue, a comment tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from parkour_mcp.document.builder import Builder
from parkour_mcp.document.model import Document, Format
from parkour_mcp.envelope import Front
from parkour_mcp.envelope.fence import one_line, visible
from parkour_mcp.envelope.tokens import tokens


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
    """Such as "accepted answer" or "src/app.py:12"."""
    aliases: Sequence[str] = ()
    """The #fragments that the site uses for it."""
    unloaded: str = ""
    """A line about replies that were not loaded, with the URL that loads them."""


@dataclass(frozen=True)
class Thread:
    title: str
    comments: Sequence[Comment]
    """The opening post first. Siblings keep this order."""
    facts: Sequence[tuple[str, object]] = ()
    """`Label: value` lines under the title."""

    def builder(self) -> Builder:
        """The thread, written; more sections can follow."""
        builder = Builder(self.title)
        builder.fields(self.facts)
        for comment, parent, depth in self._in_reading_order():
            _write(builder, comment, parent, depth)
        return builder

    def document(self, front: Front | None = None) -> Document:
        return self.builder().build(front, Format.THREAD)

    def _in_reading_order(self) -> Iterator[tuple[Comment, Comment | None, int]]:
        by_id = {comment.id: comment for comment in self.comments}
        replies: dict[str | None, list[Comment]] = {}
        for comment in by_id.values():
            replies.setdefault(comment.parent if comment.parent in by_id else None, []).append(
                comment
            )
        seen: set[str] = set()
        # Every comment is offered as a root last, so that a cycle of parents loses none.
        for root in [*replies.get(None, []), *by_id.values()]:
            stack: list[tuple[Comment, Comment | None, int]] = [(root, None, 0)]
            while stack:
                comment, parent, depth = stack.pop()
                if comment.id not in seen:
                    seen.add(comment.id)
                    yield comment, parent, depth
                    stack += [(each, comment, depth + 1) for each in replies.get(comment.id, [])][
                        ::-1
                    ]


def _write(builder: Builder, comment: Comment, parent: Comment | None, depth: int) -> None:
    title = f"{comment.id} — {one_line(comment.author, 60) or '[unknown]'}"
    details = [
        *([f"score {comment.score}"] if comment.score is not None else []),
        *([_when(comment.time)] if comment.time else []),
        *comment.labels,
    ]
    entry = f"{title}{_bracketed(details)} ~{tokens(comment.body)}"
    line = title + _bracketed([*details, *([f"reply to {parent.id}"] if parent else [])])
    for alias in comment.aliases:
        builder.anchor(alias)
    builder.heading(title, depth + 2, comment.id, entry=entry, line=line)
    # Quoted, so that no line of a comment can pass for the header of another.
    lines = visible(comment.body).strip("\n").rstrip().split("\n")
    builder.text("\n".join(f"> {each}".rstrip() for each in lines) if any(lines) else "")
    builder.text(f"[{one_line(comment.unloaded)}]" if comment.unloaded else "")


def _when(time: datetime) -> str:
    return f"{time.astimezone(UTC) if time.tzinfo else time:%Y-%m-%d %H:%M}"


def _bracketed(details: list[str]) -> str:
    return f" ({', '.join(details)})" if details else ""
