"""The answer to `quote=`: a verdict, the source's wording in context, and a link to the place."""

from __future__ import annotations

import re
from urllib.parse import quote as percent_encode

from parkour_mcp.document import Document, Format, Span
from parkour_mcp.document.cutting import boundary, fit, piece
from parkour_mcp.document.quotes import Caveat, Finding, Verdict, check_quote
from parkour_mcp.document.words import LINK_TARGET
from parkour_mcp.envelope import Front, Reply, echo, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.reading.select.view import View

_CANDIDATES = 40
_CONTEXT = 350
_LINK_WORDS = 4
_CAVEATS = {
    Caveat.ELIDED_NEGATION: say("the elision leaves out a negation; quote the passage whole"),
    Caveat.TORN_OUT: say("the quotation starts or ends inside a compound or a number"),
    Caveat.STRUCK_OUT: say("the source has struck these words out"),
    Caveat.AFTER_NEGATION: say("in the source a negation stands directly before these words"),
}


def quote(view: View, quotation: str, url: str) -> Reply:
    document, slices = view.document, view.indexed.slices
    words = " ".join(re.findall(r"\w+", LINK_TARGET.sub("", quotation).lower()))
    ranked = view.indexed.index.search(words)[:_CANDIDATES] if words else []
    likely = [slices[number].span for number, _ in ranked]
    literal = document.text.find(quotation.strip())
    if literal >= 0:
        likely.insert(0, Span(literal, literal + len(quotation)))
    finding = check_quote(document, quotation, likely)
    front = Front(quote=finding.verdict) + _advice(view, finding, words)
    span = finding.span or (likely[0] if likely else None)
    if span is None:
        return Reply(view.front + front, view.titled(""))

    def write(room: int) -> Reply:
        closing = _closing(document, finding, url, room)
        room = max(1, room - fenced_tokens("\n".join(closing)))
        context = _context(document, span, min(_CONTEXT, room)) if finding.span else span
        shown = Span(context.start, fit(document, context, room))
        what = "source" if finding.span else "not the quotation: the most similar passage"
        place = view.place(span, document.section_at(span.start))
        lines = [f"--- {what}{f' ({place})' if place else ''} ---", piece(document, shown)]
        return Reply(front, view.titled("\n".join(lines + closing), [shown]))

    return view.within_budget(write)


def _advice(view: View, finding: Finding, words: str) -> Front:
    if finding.caveat:
        return Front(warning=_CAVEATS[finding.caveat])
    if finding.verdict is Verdict.CLOSE:
        return Front(warning=say("the source's wording differs; quote it as the fence has it"))
    if finding.verdict is Verdict.EXACT:
        return Front()
    search = view.fetch(search=echo(words[:200])) if words else view.fetch()
    hint = say("do not cite these words from this source; see what it does say: {}", search)
    return Front(hint=hint) + view.document.whole_front


def _closing(document: Document, finding: Finding, url: str, room: int) -> list[str]:
    lines = [_difference(pair) for pair in finding.differences[: min(12, max(1, room // 60))]]
    if lines:
        lines[:0] = ["", "--- differences ---"]
    return [*lines, "", f"Link: {_link(document, finding.span, url)}"] if finding.span else lines


def _difference(pair: tuple[str, str]) -> str:
    ours, theirs = (f'"{one_line(text, 120)}"' if text else "nothing" for text in pair)
    return f"- the quotation has {ours}, the source has {theirs}"


def _context(document: Document, span: Span, reach: int) -> Span:
    text, section = document.text, document.section_at(span.start)
    floor = section.own.start if section else 0
    low, high = span.start - reach, span.end + reach
    start = floor if low <= floor else boundary(text, low, span.start - reach // 3)
    return Span(
        start, len(text) if high >= len(text) else boundary(text, span.end + reach // 3, high)
    )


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
