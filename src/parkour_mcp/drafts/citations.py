"""Following a draft's links, numbers, keys, footnotes and names to what they cite."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from parkour_mcp.drafts.draft import Assessment, Cited, Grade, Manuscript, Mark
from parkour_mcp.drafts.layout import Chunk
from parkour_mcp.scholar.authors import name_words
from parkour_mcp.scholar.identifiers import parse_identifier, shown_doi
from parkour_mcp.scholar.references import Reference
from parkour_mcp.scholar.references.names import CAPITAL, PARTICLE, YEAR
from parkour_mcp.scholar.references.prose import is_title_case
from parkour_mcp.scholar.references.reference import URL

_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]{0,300}\]){0,2000}+"
_NAME = rf"{CAPITAL}[^\W\d_]++(?:[-'’](?!s\b)[^\W\d_]++)*+"
_NUMBERS = r"[0-9]{1,3}(?:\s?[,;–-]\s?[0-9]{1,3}){0,50}"
_MARK = re.compile(
    rf"(?P<image>!)?\[(?P<label>(?:[^\[\]]|\[{_BRACKETED}\]){{0,2000}}+)\]"
    r"""\(\s*(?P<target><[^<>\n]*>|(?:[^\s()]|\([^\s()]*+\))*+)(?:\s+["'][^\n]{0,300}?["'])?\s*\)"""
    r"""|<a\s[^<>]{0,500}?href=["'](?P<href>[^"'<>]*)["'][^<>]*>(?:[^<>]{0,500}</a>)?|<img\s[^<>]*>"""
    rf"|<(?P<enclosed>https?://[^\s<>]+)>|(?P<url>{URL}|\bwww\.[\w-]+\.[^\s<>()\[\]]*[\w/])"
    r"""|(?P<identifier>(?i:\bdoi:\s?)?\b10\.[0-9]{4,9}/[^\s"“”\[\]|]*[^\s"“”\[\]|.,;:*_]"""
    r"|(?i:\barxiv:\s?[\w./-]*[0-9]|\bpmid:?\s?[0-9]+)|\bPMC[0-9]{4,}|\bRFC\s?[0-9]{1,5}\b)"
    r"|(?:\[(?P<shown>[^\[\]0-9^@][^\[\]]{0,500})\](?=\[[^\^@]))?"
    r"\\?\[(?P<bracket>[^\[\]\\]{0,500})\\?\](?!\()"
    r"|(?<![\w@])@(?P<key>\w(?:[\w:./-]*\w)?)"
    rf"|(?:(?<=[.,;\"”’)])|(?<=[a-z]{{4}}))(?:\^\{{?|<sup>)"
    rf"(?P<raised>{_NUMBERS})(?:[\^}}]|</sup>)?"
    r"|(?:(?<=[.,;\"”’)])|(?<=[a-z]{4}))(?P<small>[⁰¹²³⁴-⁹]{1,3})"
    rf"|(?<=[\"”] )\((?P<round>{_NUMBERS})\)"
    rf"|\b(?:{PARTICLE}){{0,2}}(?P<name>{_NAME})"
    rf"(?P<others>,?\set\sal\.?|,?\s(?:and|&)\s(?:{PARTICLE}){{0,2}}{_NAME})?"
    r"(?:['’]s)?(?P<joint>,?\s[(\[]?)(?P<year>(?:1[5-9]|20)[0-9]{2}[a-z]?)\b"
    r"(?:[,:]\s?(?:pp?\.\s?)?[0-9–-]{1,9}\b)?\)?"
    rf"|\((?:{PARTICLE}){{0,2}}(?P<surname>{_NAME})"
    rf"(?:\set\sal\.|\sand\s{_NAME})?(?:,?\s(?![0-9]{{4}})[0-9–-]{{1,9}})?\)"
)
_SMALL_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_NO_AUTHOR = r"[A-Z]+|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*|Spring|Fall"
_NO_TITLE = r"(?i)\b(?:paper|study|article|report|preprint|abstract|text|pdf|rfc|section)\b"
_FEWEST_TITLE_WORDS = 4
_MOST_NAMESAKES = 4
_OPENING = 300  # characters of an entry, which hold its authors
Sources = tuple[Cited, ...]


class Citations:
    """Knows what the draft defines, and adds to the draft what its text cites."""

    def __init__(
        self,
        draft: Manuscript,
        targets: Mapping[str, tuple[int, str]],
        bibliography: Sequence[Reference],
    ) -> None:
        self._draft = draft
        self._targets = targets
        self._bibliography = {each.label.lower(): each for each in bibliography}
        self._uncited = bibliography
        """Until `\\nocite{*}` has cited them all."""
        self._has_keys = bool(bibliography)
        self._marked: dict[str, Sources] = {}
        self._by_name: dict[tuple[str, str, bool], list[Cited]] = {}

    def define(self, mark: str, sources: Sources) -> None:
        """`mark` is `1`, `^note`, `@key` or `Mee25`."""
        self._marked.setdefault(mark.lower(), sources)
        self._has_keys |= mark.startswith("@")

    def define_names(self, entry: str, sources: Sources) -> None:
        reference = sources[0].reference
        first = name_words(reference.authors[0] if reference and reference.authors else "")
        years = {
            "",
            *re.findall(r"\b(?:1[5-9]|20)[0-9]{2}[a-z]?\b", entry),
            *re.findall(YEAR, entry),
        }
        for word in set(name_words(entry[:_OPENING])):
            for year in years:
                self._by_name.setdefault((word, year, word in first), []).extend(sources)

    def by_name(self, name: str, year: str = "") -> Sources:
        """The entries with that first author, or else with that name anywhere."""
        word = "".join(name_words(name)[-1:])
        as_first, anywhere = (self._by_name.get((word, year, each), ()) for each in (True, False))
        return tuple((as_first or (anywhere if year else ()))[:_MOST_NAMESAKES])

    def marks(self, chunk: Chunk) -> Iterator[Mark]:
        for found in _MARK.finditer(chunk.masked):
            sources = self._follow(found, chunk.line_at(found.start()))
            self._draft.cited += sources
            if sources:
                yield Mark(*found.span(), sources)

    def _follow(self, found: re.Match[str], line: int) -> Sources:
        if found["image"]:
            return ()
        if address := found["target"] or found["href"] or found["enclosed"] or found["url"]:
            return linked(line, address, found["label"] or "")
        if found["identifier"]:
            return _identified(line, found["identifier"])
        if found["bracket"] is not None:
            return self._bracket(found, line)
        if key := found["key"]:
            return self._keyed(key, line) if key.lower() in self._bibliography else ()
        if numbers := found["raised"] or found["small"] or found["round"]:
            marks = _each_number(numbers.translate(_SMALL_DIGITS))
            known = (self._marked.get(f"^{mark}") or self._marked.get(mark, ()) for mark in marks)
            return tuple(each for sources in known for each in sources)
        if found["name"]:
            return self._author_and_year(found, line)
        return self.by_name(found["surname"] or "")

    def _bracket(self, found: re.Match[str], line: int) -> Sources:
        inside, shown = " ".join(found["bracket"].split()), found["shown"] or ""
        if target := self._targets.get((inside or shown).lower()):
            return linked(line, target[1], shown)
        if inside.lower() in self._marked:
            return self._marked[inside.lower()]
        if re.fullmatch(r"\^\S+", inside):
            return self._dangling(
                line, f"footnote [{inside}]", "it is not defined", is_problem=True
            )
        if keys := re.findall(r"(?<!\w)@([^\s;,]+)", inside):
            return tuple(each for key in keys for each in self._keyed(key, line))
        if numbers := re.fullmatch(rf"({_NUMBERS})(?:, (?:pp?|ch|sec)\..*)?", inside):
            marks = _each_number(numbers[1])
            return () if "0" in marks else tuple(s for n in marks for s in self._numbered(n, line))
        if " " in shown and inside:
            return self._dangling(
                line, f"link [{shown}][{inside}]", "its label is not defined", is_problem=True
            )
        return tuple(each for mark in self.marks(Chunk(line, inside)) for each in mark.cited)

    def _numbered(self, number: str, line: int) -> Sources:
        if target := self._targets.get(number):
            return linked(line, target[1])
        if number in self._marked:
            return self._marked[number]
        has_list = "1" in self._marked or "1" in self._targets
        why = "the reference list has no such entry" if has_list else "no numbered list was found"
        return self._dangling(line, f"citation [{number}]", why, has_list)

    def _keyed(self, key: str, line: int) -> Sources:
        if key == "*":
            self._draft.cited += (entry(line, each) for each in self._uncited)
            self._uncited = ()
            return ()
        if known := self._bibliography.get(key.lower()):
            return (entry(line, known),)
        if f"@{key.lower()}" in self._marked:
            return self._marked[f"@{key.lower()}"]
        if re.match(r"(?:fig|tbl|eq|sec|lst)[:-]", key):  # Pandoc's cross-references
            return ()
        is_given = self._has_keys
        why = "the bibliography has no such key" if is_given else "its .bib file was not given"
        return self._dangling(line, f"citation {key}", why, is_given)

    def _author_and_year(self, found: re.Match[str], line: int) -> Sources:
        name, year = found["name"], found["year"]
        if sources := self.by_name(name, year) or self.by_name(name, year[:4]):
            return sources
        before = found.string[max(0, found.start() - 2) : found.start()]
        is_set_apart = found["joint"].startswith(",") and before.endswith(("(", "; "))
        is_narrative = "(" in found["joint"] and (found["others"] or self.by_name(name))
        is_citation = "et" in (found["others"] or "").split() or is_set_apart or is_narrative
        if not is_citation or re.fullmatch(_NO_AUTHOR, name):
            return ()
        subject = f"citation {name}{' '.join(['', *(found['others'] or '').split()])} {year}"
        if not self._by_name:
            return self._dangling(line, subject, "no reference list was found", is_problem=False)
        return self._dangling(
            line, subject, "the reference list has no such entry", is_problem=True
        )

    def _dangling(self, line: int, subject: str, why: str, is_problem: bool) -> Sources:
        """It still stands between a quotation and any other citation."""
        grade = Grade.PROBLEM if is_problem else Grade.NOT_CHECKED
        self._draft.settled.append(Assessment(line, subject, grade, why))
        return (Cited(line),)


def linked(line: int, address: str, label: str = "") -> Sources:
    """A link to a DOI or the like is a reference, and its text may claim a title or an author."""
    url = re.sub(r"\\(?=[^\w\s]|_)", "", address.strip("<>").strip()).replace("&amp;", "&")
    if re.match(r"(?i)(?!https?:|doi:|arxiv:)[a-z][a-z+.-]+:(?![0-9])|$", url):  # mailto: and such
        return ()
    url = "https://" + url if url.startswith("www.") else url
    identifier = parse_identifier(url)
    if identifier is None:
        return (Cited(line, url),)
    label = " ".join(html.unescape(label).strip('*_“”"').split())
    reference = Reference(shown_doi(str(identifier)), identifier)
    year = re.search(YEAR, label)
    if named := re.fullmatch(
        rf"((?:{PARTICLE}){{0,2}}{_NAME}) et al\.?[,( ]*[0-9a-z]{{0,5}}\)?", label
    ):
        reference = replace(
            reference, authors=(named[1],), has_more_authors=True, year=year[1] if year else ""
        )
    elif _claims_a_title(label):
        reference = replace(reference, title=label)
    return (Cited(line, url if "://" in url else "", reference),)


def entry(line: int, reference: Reference) -> Cited:
    return Cited(line, reference.url, reference)


def _claims_a_title(label: str) -> bool:
    is_long = len(label.split()) >= _FEWEST_TITLE_WORDS
    return is_long and is_title_case(label) and not re.search(rf"{_NO_TITLE}|{YEAR}|[|(]", label)


def _identified(line: int, text: str) -> Sources:
    identifier = parse_identifier(text)
    label = shown_doi(str(identifier or text))
    return (Cited(line, "", Reference(label, identifier, malformed="" if identifier else text)),)


def _each_number(text: str) -> list[str]:
    """`1, 3-5` has four."""
    ranges = re.findall(r"([0-9]+)(?:\s?[–-]\s?([0-9]+))?", text)
    return [str(n) for low, high in ranges for n in range(int(low), int(high or low) + 1)][:100]
