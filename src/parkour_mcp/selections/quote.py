"""Checking a quotation: a verdict, the place of the source's wording, and a link to it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote as percent_encode

from parkour_mcp.document import Document, Format, Span
from parkour_mcp.document.caveats import Caveat
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.document.quotes import Finding, Verdict, check_quote
from parkour_mcp.document.scans import unread_scans
from parkour_mcp.document.search import rank
from parkour_mcp.document.words import LINK_TARGET
from parkour_mcp.envelope import Front, echo, say
from parkour_mcp.selections.found import Quotation
from parkour_mcp.selections.view import Scope, View

_CANDIDATES = 40
_LINK_WORDS = 4
CAVEATS = {
    Caveat.ELIDED_NEGATION: say("the elision leaves out a negation; quote the passage whole"),
    Caveat.JOINS_SECTIONS: say("the elision joins words from two sections; quote them apart"),
    Caveat.TORN_OUT: say("the quotation is cut from a sign, a unit or the rest of a compound"),
    Caveat.STRUCK_OUT: say("the source has struck these words out"),
    Caveat.BESIDE_NEGATION: say("in the source a negation stands directly beside these words"),
    Caveat.PART_OF_A_QUANTITY: say("the quotation cuts a number from its comparison or its unit"),
    Caveat.RECOGNISED: say("checked against OCR text, which may be misread; see the picture"),
}


@dataclass(frozen=True)
class Quote:
    text: str

    def is_met_by(self, indexed: Indexed) -> bool:
        return self._check([indexed])[1].verdict is Verdict.EXACT

    def take(self, scope: Scope) -> Quotation:
        number, finding, likeliest = self._check([view.indexed for view in scope.views])
        view = scope.views[number]
        link = _link(view.document, finding.span, view.url) if finding.span else ""
        front = Front(quote=finding.verdict) + self._advice(scope, finding)
        return Quotation(finding, number, finding.span or likeliest, link, front)

    @property
    def _words(self) -> str:
        return " ".join(re.findall(r"\w+", LINK_TARGET.sub("", self.text).lower()))

    def _check(self, documents: Sequence[Indexed]) -> tuple[int, Finding, Span | None]:
        """The document that agrees best, what was found in it, and its likeliest passage."""
        checked = [
            (number, check_quote(documents[number].document, self.text, spans), spans)
            for number, spans in self._likely(documents).items()
        ]
        number, finding, spans = min(checked, key=lambda each: each[1].distance)
        return number, finding, spans[0] if spans else None

    def _likely(self, documents: Sequence[Indexed]) -> dict[int, list[Span]]:
        """Where to look in each document that may hold it, the likeliest first."""
        likely: dict[int, list[Span]] = {}
        for number, indexed in enumerate(documents):
            if (at := indexed.document.text.find(self.text.strip())) >= 0:
                likely[number] = [Span(at, at + len(self.text))]
        for hit in rank(documents, [self._words])[:_CANDIDATES] if self._words else ():
            span = documents[hit.document].slices[hit.slice].span
            likely.setdefault(hit.document, []).append(span)
        return likely or {0: []}

    def _advice(self, scope: Scope, finding: Finding) -> Front:
        if finding.caveat:
            return Front(warning=CAVEATS[finding.caveat])
        if finding.verdict is Verdict.CLOSE:
            return Front(warning=say("the source's wording differs; quote it as the fence has it"))
        if finding.verdict is Verdict.EXACT:
            return Front()
        if any(unread_scans(view.document) for view in scope.views):
            return Front(warning=say("the words may be on a scanned page that was not read"))
        search = scope.fetch(search=echo(self._words[:200])) if self._words else scope.fetch()
        hint = say("do not cite these words from this source; see what it does say: {}", search)
        front = Front(hint=hint)
        return front + scope.document.whole_front if isinstance(scope, View) else front


def _link(document: Document, span: Span, url: str) -> str:
    if page := document.page_at(span.start):
        return f"{url}#page={page}"
    if document.format is Format.CODE:
        return f"{url}#L{document.line_at(span.start)}"
    text = document.text[span.start : span.end]
    if document.format.is_markdown:
        # The page does not spell footnote marks or TeX this way, so the link must span them.
        text = re.sub(r"\[\^[^\]]*\]|\$[^$]*\$|[|^]", "\n", LINK_TARGET.sub("", text))
        text = re.sub(r"(?m)^[>#\s-]+|[*`\[\]]|~~", "", text)
    runs = [line.split() for line in text.split("\n") if line.strip()] or [[]]
    if len(runs) == 1 and len(runs[0]) <= 2 * _LINK_WORDS:
        ends = [runs[0]]
    else:
        ends = [runs[0][:_LINK_WORDS], runs[-1][-_LINK_WORDS:]]
    encoded = (percent_encode(" ".join(words), safe="", errors="replace") for words in ends)
    return f"{url}#:~:text=" + ",".join(encoded).replace("-", "%2D")
