"""Every line that holds a literal text. It answers "all" and "how many", which ranking cannot."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from parkour_mcp.document import Document, Format, Role, Span
from parkour_mcp.document.escapes import any_spelling
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.words import LINK_TARGET
from parkour_mcp.envelope import Front, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.selections.found import Listing, Match, Matches
from parkour_mcp.selections.view import Scope, View

_LONG_LINE = 2000  # in a longer one, such as minified JSON, each match stands for itself
_CONTEXT = 120
# A reader sees none of these between two words, so they do not keep the words apart.
_SPACE = re.compile(r"\s")
_MARKUP = rf"(?:{LINK_TARGET.pattern}|[*`\[\\])"


@dataclass(frozen=True)
class Find:
    text: str
    skip: int = 0
    """The number of matches that earlier answers have shown."""

    def take(self, scope: Scope) -> Matches | Listing:
        bounds = [self._bounds(view.indexed) for view in scope.views]
        total = sum(map(len, bounds)) // 2
        front = Front(find=echo(self.text), total_matches=total)
        if isinstance(scope, View) and not self.skip:
            front += scope.document.whole_front  # a count is of what was read
        if not total:
            ranked = scope.fetch(search=echo(self.text))
            return Listing(front + Front(hint=say("for other forms of the words: {}", ranked)))
        again = scope.fetch(find=echo(self.text))
        if self.skip >= total:
            raise BadInput(say("offset {} is past the {} matches", self.skip, total), again)
        matches = list(islice(_from(self.skip, bounds), scope.budget))  # each costs a token or more
        return Matches(matches, total, again, self.skip, front)

    def _bounds(self, indexed: Indexed) -> array[int]:
        """Each match's start and end. They are kept, or reading on would search again each time."""
        text, bounds = indexed.last_find
        if text != self.text:
            bounds = array("I", chain.from_iterable(self._lines(indexed.document)))
            indexed.last_find = self.text, bounds
        return bounds

    def _lines(self, document: Document) -> Iterator[Span]:
        pattern = _pattern(self.text, document.format)
        is_address = bool(re.search(r"\w[./:#]|[./#]\w", self.text))
        at = 0
        while found := pattern.search(document.text, at):
            if not is_address and _is_in_a_target(document, found.start()):
                at = found.start() + 1
                continue
            span, is_whole = _around(document.text, Span(*found.span()))
            yield span
            at = span.end if is_whole else found.end()


def _from(skip: int, bounds: Sequence[array[int]]) -> Iterator[Match]:
    for number, each in enumerate(bounds):
        for at in range(2 * skip, len(each), 2):
            yield Match(number, Span(each[at], each[at + 1]))
        skip = max(0, skip - len(each) // 2)


def _pattern(text: str, format: Format) -> re.Pattern[str]:
    """Any space matches any other, and a line break, since plain text is wrapped anywhere."""
    if format is Format.JSON:
        return re.compile(any_spelling(text), re.IGNORECASE)
    joint = f"{_MARKUP}{{0,6}}" if format.is_markdown else ""
    space = rf"(?:[^\S\n]++\n?|\n)[^\S\n]*+{joint}"
    words = (joint.join(map(re.escape, re.findall(r"\w+|.", word))) for word in text.split())
    return re.compile((joint + space).join(words), re.IGNORECASE)


def _is_in_a_target(document: Document, offset: int) -> bool:
    """Whether the offset is in a link's or an image's address, which the page does not show."""
    for role in (Role.LINK, Role.FIGURE):
        region = document.regions.at(role, offset)
        if region and (opening := document.text.rfind("](", region.start, offset + 1)) >= 0:
            return not _SPACE.search(document.text, opening, offset)
    return False


def _around(text: str, found: Span) -> tuple[Span, bool]:
    """The lines that hold a match, and whether they are whole."""
    low, high = max(0, found.start - _LONG_LINE), min(len(text), found.end + _LONG_LINE)
    start = text.rfind("\n", low, found.start) + 1 or low
    end = at if (at := text.find("\n", found.end, high)) >= 0 else high
    if end - start <= _LONG_LINE:
        return Span(start, end), True
    return Span(max(start, found.start - _CONTEXT), min(end, found.end + _CONTEXT)), False
