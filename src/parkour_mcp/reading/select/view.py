"""What every selection shares: the document, the call that asked, and the token budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from parkour_mcp.document import Document, Section, Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import FETCH, OUTLINE, Front, NextCall, Reply, Safe, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.render import render
from parkour_mcp.envelope.safe import Argument
from parkour_mcp.envelope.tokens import tokens

DEFAULT_TOKENS = 5000
_LEAST_ROOM = 20  # an answer always moves forward, even if its frontmatter fills the budget
_TITLE = 160
_PATH = 4


@dataclass(frozen=True)
class View:
    indexed: Indexed
    address: NextCall
    """A fetch call with the arguments that name this document, and no others."""
    front: Front
    max_tokens: int = DEFAULT_TOKENS

    @property
    def document(self) -> Document:
        return self.indexed.document

    def fetch(self, **arguments: Argument | None) -> NextCall:
        budget = None if self.max_tokens == DEFAULT_TOKENS else self.max_tokens
        return NextCall(FETCH, **self.address.arguments, **arguments, max_tokens=budget)

    def outline(self, **arguments: Argument | None) -> NextCall:
        return NextCall(OUTLINE, **self.address.arguments, **arguments)

    def within_budget(self, write: Callable[[int], Reply]) -> Reply:
        """Call `write` with less and less room until the whole answer fits."""
        room = self.max_tokens - tokens(render(Reply(self.front, "."))) - 10
        while True:
            part = write(max(room, _LEAST_ROOM))
            # How to go on in this document comes before the document's hints to others.
            front = part.front.only("hint") + self.front + part.front
            reply = Reply(front, part.body, part.is_error)
            excess = tokens(render(reply)) - self.max_tokens
            if excess <= 0 or room <= _LEAST_ROOM:
                return reply
            room -= max(excess, room // 20)

    def titled(self, body: str, shown: Sequence[Span] = ()) -> str:
        """Put the title above the body, unless a span that is shown holds it."""
        document = self.document
        own = next((s for s in document.sections[:20] if s.heading.title == document.title), None)
        if not document.title or (own and any(a <= own.own.start < b for a, b in shown)):
            return body
        return f"# {one_line(document.title, _TITLE)}\n\n{body}"

    def place(self, span: Span, section: Section | None) -> str:
        """Where a span lies: `Parent > Heading`, then its page."""
        path = [one_line(title, 70) for title in self.document.path(section)]
        if len(path) > _PATH:
            path = [path[0], "…", *path[1 - _PATH :]]
        first, last = (
            self.document.page_at(at) for at in (span.start, max(span.start, span.end - 3))
        )
        pages = (f"p. {first}" if first == last else f"pp. {first}-{last}") if first else ""
        return ", ".join(filter(None, (" > ".join(path), pages)))


def entry(section: Section, indent: int = 0, title: str = "") -> str:
    """A section's line in an outline."""
    heading = section.heading
    name = title or one_line(heading.title, _TITLE)
    line = f"{name} (#{one_line(section.anchor, 200)}) ~{section.tokens}"
    return f"{'  ' * min(indent, 20)}- {heading.entry if heading.entry and not title else line}"


def reference(section: Section) -> Safe:
    """How a hint names a section without repeating outside text."""
    return say("@{}", section.number)
