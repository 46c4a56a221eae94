"""From a draft's text to all that it cites and quotes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from parkour_mcp.convert.markdown import from_markdown
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.drafts import latex, quotations
from parkour_mcp.drafts.citations import Citations, Sources, entry, linked
from parkour_mcp.drafts.draft import Assessment, Grade, Manuscript, Mark
from parkour_mcp.drafts.layout import (
    LISTED,
    Chunk,
    ChunkKind,
    DraftLayout,
    lay_out,
    moved,
    without_code,
)
from parkour_mcp.scholar.references import Reference, bibtex
from parkour_mcp.scholar.references.lists import references_in
from parkour_mcp.scholar.references.prose import described
from parkour_mcp.scholar.references.text import as_typed
from parkour_mcp.scholar.references.wrapping import ListItem, items_in

MAX_DRAFT = 2_000_000  # characters
INCLUDED = r"\\(?:input|include|subfile)\{([^{}\n]+)\}"
_BIBTEX_ENTRY = (
    r"(?m)^[ \t]*@[A-Za-z]{2,30}\s?\{.*(?:\n(?![ \t]*@|\n|```).*|\n+(?=\n\s*(?:\w+ *=|\})))*"
)
_BY_KEY = r"\\\w*cite|\[-?@\w"
_LINK = r"https?://|www\.|\][(\[]"
_SHORT_FORM = r"[^\s,]+(?: [^\s,]+){0,2}(?=,)"  # `Holm, Ebb, 23` in a later footnote
_BESIDE_A_CITATION = 15  # characters, such as a page number


def read_draft(text: str, bibliography: Sequence[Reference] = ()) -> Manuscript:
    """BibTeX entries in the text count as its bibliography too."""
    draft = Manuscript()
    text, pasted = _without_bibtex(as_typed(text))
    if re.search(latex.SIGNS, Chunk(1, without_code(text)).masked):
        draft.settled += _not_included(text)
        text = latex.as_markdown(text)
    layout = lay_out(text)
    entries = [*bibliography, *(reference for _, reference in pasted)]
    citations = Citations(draft, layout.targets, entries)
    _Reader(draft, citations).read(layout)
    if not re.search(_BY_KEY, text):
        draft.cited += (entry(line, reference) for line, reference in pasted)
    draft.cited += (each for line, url in layout.targets.values() for each in linked(line, url))
    _settle_local_links(draft, text)
    return draft


def _without_bibtex(text: str) -> tuple[str, list[tuple[int, Reference]]]:
    """In a code block, an entry is an example unless the draft cites by key."""
    whole = Chunk(1, text if re.search(_BY_KEY, text) else without_code(text))
    found = list(re.finditer(_BIBTEX_ENTRY, whole.text))
    references = bibtex.read("\n".join(each[0] for each in found))
    keys = {re.split(r"[{,]", each[0])[1].strip(): whole.line_at(each.start()) for each in found}
    rest = re.sub(_BIBTEX_ENTRY, lambda each: "\n" * each[0].count("\n"), text)
    return rest, [(keys.get(each.label, 1), each) for each in references]


def _not_included(source: str) -> list[Assessment]:
    whole = Chunk(1, re.sub(latex.COMMENT, "", source))
    body = max(0, whole.text.find("\\begin{document}"))
    return [
        Assessment(
            whole.line_at(each.start()), each[0], Grade.NOT_CHECKED, "its text was not given"
        )
        for each in re.compile(INCLUDED).finditer(whole.text, body)
    ]


def _settle_local_links(draft: Manuscript, text: str) -> None:
    local = [each for each in draft.cited if each.url and not re.match("(?i)https?://", each.url)]
    own = Indexed(from_markdown(text)) if any(each.url[0] == "#" for each in local) else None
    for link in local:
        grade, remark = Grade.NOT_CHECKED, "it is relative, and the draft has no address"
        if own and link.url[0] == "#":
            exists = link.url in ("#", "#top") or own.find(link.url) is not None
            grade = Grade.PASSED if exists else Grade.PROBLEM
            remark = "it is in the draft" if exists else "the draft has no such heading"
        draft.settled.append(Assessment(link.line, f"link {link.url}", grade, remark))
    settled = set(local)
    draft.cited = [each for each in draft.cited if each not in settled]


class _Reader:
    def __init__(self, draft: Manuscript, citations: Citations) -> None:
        self._draft = draft
        self._citations = citations
        self._last_note: Sources = ()

    def read(self, layout: DraftLayout) -> None:
        """The reference list first, then the footnotes, which may cite it, and then the text."""
        body: list[Chunk] = []
        notes = sorted((c for c in layout.chunks if c.kind is ChunkKind.NOTE), key=lambda c: c.line)
        entries = list(layout.entries)
        for chunk in (each for each in layout.chunks if each.kind is not ChunkKind.NOTE):
            if listed := _as_entries(chunk):
                entries += listed
            else:
                body.append(chunk)
        marks: set[str] = set()
        for item in entries:
            mark = f"^{item.mark}" if item.mark in marks else item.mark  # a PDF's footnote
            marks.add(item.mark)
            self._define(mark, Chunk(item.line, item.text), is_listed=True)
        for note in notes:
            self._define(f"^{note.label}", note, is_listed=False)
        self._text(body)

    def _define(self, mark: str, chunk: Chunk, is_listed: bool) -> None:
        text = re.sub(r"^(?:See(?: also)?|Cf\.) ", "", " ".join(chunk.text.split()))
        text = re.sub(r"\\(?=[^\w\s]|_)|\u200b", "", text)
        said = described(text)
        has_byline = (said.authors or said.has_more_authors) and said.title
        is_a_link = re.search(_LINK, text) and not has_byline
        if re.match(r"(?i)\W*(?:ibid|id\.)", text):
            sources = self._last_note
        elif (has_byline and said.year) or (is_listed and not is_a_link):
            sources = self._entry(chunk.line, text)
        else:
            sources = tuple(each for found in self._prose(chunk, ()) for each in found.cited)
            short_form = re.match(_SHORT_FORM, text)
            sources = sources or (self._citations.by_name(short_form[0]) if short_form else ())
        self._last_note = sources
        self._citations.define(mark, sources)
        if sources and (is_listed or said.authors):
            self._citations.define_names(text, sources)

    def _entry(self, line: int, text: str) -> Sources:
        references = references_in(text)
        if not any(each.identifier or each.malformed for each in references):
            references = [described(text)]
        sources = tuple(entry(line, each) for each in references)
        self._draft.cited += sources
        return sources

    def _prose(self, chunk: Chunk, earlier: Sequence[Mark]) -> list[Mark]:
        marks = list(self._citations.marks(chunk))
        self._draft.quoted += quotations.in_marks(chunk, marks, earlier)
        return marks

    def _text(self, chunks: Sequence[Chunk]) -> None:
        marked = [list(self._citations.marks(chunk)) for chunk in chunks]
        for at, (chunk, marks) in enumerate(zip(chunks, marked, strict=True)):
            earlier = marked[at - 1] if at else []
            if chunk.kind is not ChunkKind.BLOCK_QUOTE or quotations.is_callout(chunk):
                self._draft.quoted += quotations.in_marks(chunk, marks, earlier)
                continue
            is_signed = at + 1 < len(chunks) and _is_a_signature(chunks[at + 1], marked[at + 1])
            signed_by = marked[at + 1] if is_signed else []
            introduces = at and not chunks[at - 1].text.rstrip().endswith((".", "!", "?"))
            lead = quotations.in_last_sentence(chunks[at - 1], earlier) if introduces else []
            for quoted in quotations.in_block(chunk, marks, signed_by, lead or earlier):
                is_attributed = quoted.is_attributed or bool(introduces and earlier)
                self._draft.quoted.append(replace(quoted, is_attributed=is_attributed))


def _as_entries(chunk: Chunk) -> list[ListItem]:
    """Entries of a reference list that has no heading."""
    if chunk.kind is not ChunkKind.PROSE or chunk.text.startswith(("#", "|")):
        return []
    first = described(re.sub(r"^\s*(?:[-*+•]|[0-9]+[.)]) ", "", chunk.text))
    has_initials = bool(first.authors and re.search(r"\b[A-Z]{1,2}\b", first.authors[0]))
    is_entry = first.title and first.year and (has_initials or (first.authors and first.is_paper))
    if re.match(LISTED, chunk.text) or is_entry:
        return moved(items_in(chunk.text), chunk.line)
    return []


def _is_a_signature(chunk: Chunk, marks: Sequence[Mark]) -> bool:
    """`— Meer [1]`, or a citation by itself."""
    rest = len(chunk.text) - sum(mark.end - mark.start for mark in marks)
    opens_so = re.match(r"\s*(?:—|–|--|[*_]*Source)", chunk.text)
    return (
        bool(marks)
        and chunk.kind is ChunkKind.PROSE
        and bool(opens_so or rest < _BESIDE_A_CITATION)
    )
