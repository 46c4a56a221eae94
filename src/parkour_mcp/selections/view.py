"""What a selection is taken from, one document or several, and the call that asked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from parkour_mcp.document import Document, Format, Section, Span
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import OUTLINE, Front, NextCall, Safe, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.safe import Argument

DEFAULT_TOKENS = 5000
_TITLE = 160
_PATH = 4  # titles
_STEP = 70  # characters of each
_SELECTIONS = frozenset(("section", "search", "find", "slices", "quote", "offset"))


@dataclass(frozen=True, kw_only=True)
class Frame:
    """What stands around any selection in the answer."""

    address: NextCall
    """A fetch call with the arguments that name what is read, and no others."""
    front: Front = field(default_factory=Front)
    max_tokens: int = DEFAULT_TOKENS
    share: int | None = None
    """The budget, where other documents take the rest of `max_tokens`."""
    footer: str = ""
    """Outside text that ends the answer, such as a rendered page's interactive elements."""
    offers_pictures: bool = True
    """Whether a figure in the answer brings the hint at its picture."""

    @property
    def budget(self) -> int:
        return self.share or self.max_tokens

    def fetch(self, **arguments: Argument | None) -> NextCall:
        """With a selection or an offset, a call is served from the cache and runs no actions."""
        budget = None if self.max_tokens == DEFAULT_TOKENS else self.max_tokens
        call = self.address.but(**arguments, max_tokens=budget)
        runs_actions = "actions" in call.arguments and _SELECTIONS.isdisjoint(call.arguments)
        return call.but(offset=0) if runs_actions else call

    def outline(self, **arguments: Argument | None) -> NextCall:
        """The outline tool takes no actions. A read from the top lists the sections too."""
        if "actions" in self.address.arguments:
            return self.fetch()
        return NextCall(OUTLINE, **self.address.arguments, **arguments)


@dataclass(frozen=True)
class View(Frame):
    """One document."""

    indexed: Indexed
    url: str
    has_site: bool = False
    """Whether it is a page among others, which `scope="site"` would search."""

    @property
    def document(self) -> Document:
        return self.indexed.document

    @property
    def views(self) -> Sequence[View]:
        return (self,)

    def titled(self, body: str, shown: Sequence[Span] = ()) -> str:
        """Put the title above the body, unless a span that is shown holds it."""
        document = self.document
        own = next((s for s in document.sections[:20] if s.heading.title == document.title), None)
        if not document.title or (own and any(a <= own.own.start < b for a, b in shown)):
            return body
        return f"# {one_line(document.title, _TITLE)}\n\n{body}"

    def place(self, span: Span, section: Section | None, term: str = "") -> str:
        """Where a span lies: `Parent > Heading`, then its page."""
        path = [one_line(title, _STEP) for title in (*self.document.path(section), term) if title]
        if len(path) > _PATH:
            path = [path[0], "…", *path[1 - _PATH :]]
        pages = self.document.pages_of(span)
        paged = f"pp. {pages[0]}-{pages[-1]}" if pages[1:] else f"p. {pages[0]}" if pages else ""
        return ", ".join(filter(None, (" > ".join(path), paged)))

    def citation(self, span: Span, section: Section | None, term: str = "") -> str:
        """Where a span lies among several documents: its address, then its place."""
        anchor = quote(self._nearest_anchor(span, section), safe="/:=@!$&'*+,;~", errors="replace")
        place = self.place(span, section, term) or one_line(self.document.title, _TITLE)
        address = one_line(self.url).replace(" ", "%20") + (f"#{anchor}" if anchor else "")
        return f"{address} ({place})" if place else address

    def _nearest_anchor(self, span: Span, section: Section | None) -> str:
        document = self.document
        if page := document.page_at(span.start):
            return f"page={page}"
        if document.format is Format.CODE:
            return f"L{document.line_at(span.start)}"
        if own := self._anchor_of_definition(span):
            return own
        floor = section.own.start if section else 0
        heading_end = document.text.find("\n", floor)
        since = ((at, name) for name, at in document.anchors.items() if heading_end < at <= span[0])
        if nearest := max(since, default=None):
            return nearest[1]
        if section is None:
            return ""
        is_the_top = section.heading.title == document.title and not section.heading.anchor
        return "" if is_the_top else section.anchor

    def _anchor_of_definition(self, span: Span) -> str:
        document = self.document
        line_end = document.text.find("\n", span.start, span.end)
        around = [each for each in document.definitions if each.start <= line_end < each.end]
        if not around:
            return ""
        start, end = around[-1].start, around[-1].meaning
        inside = ((at, name) for name, at in document.anchors.items() if start <= at < end)
        return min(inside, default=(0, ""))[1]


@dataclass(frozen=True)
class Pool(Frame):
    """Several documents that are searched as one."""

    views: Sequence[View]

    def titled(self, body: str, shown: Sequence[Span] = ()) -> str:
        return body


Scope = View | Pool


def entry(section: Section, indent: int = 0, title: str = "") -> str:
    """A section's line in an outline."""
    heading = section.heading
    name = title or one_line(heading.title, _TITLE)
    line = f"{name} (#{one_line(section.anchor, 200)}) ~{section.tokens}"
    return f"{'  ' * min(indent, 20)}- {heading.entry if heading.entry and not title else line}"


def reference(section: Section) -> Safe:
    """How a hint names a section without repeating outside text."""
    return say("@{}", section.number)
