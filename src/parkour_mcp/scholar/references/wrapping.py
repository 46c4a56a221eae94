"""Where each entry of a reference list starts, however its lines were broken."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from parkour_mcp.scholar.references.names import CAPITAL, PARTICLE, YEAR, opening_names
from parkour_mcp.scholar.references.prose import BREAK, described, opens_a_reference
from parkour_mcp.scholar.references.reference import identifiers_in

HEADING = (
    r"(?i)(?:[0-9IVX]{1,4}\.? )?(?:references?(?: list| cited| and notes)?|bibliography|works cited"
    r"|literature(?: cited)?|sources|citations|(?:end|foot)?notes|literatur(?:verzeichnis)?"
    r"|r[eé]f[eé]rences|referencias|bibliograf[ií]a|bibliographie|参考文献):?"
)
_NAME_NEXT = f"(?={CAPITAL}|{PARTICLE})"
_MARKER = (
    r"(?:[-*•+] +)?(?:\\?\[(?P<key>[^\s\[\]\\]{1,80})\\?\](?![(\[]):? *(?=\S)"
    rf"|\(?(?P<number>[0-9]{{1,4}})(?:\\?[.)](?: +|{_NAME_NEXT})| +{_NAME_NEXT}))|[-*•+] +"
)
_ENDS = r"""(?:[.)\]>0-9][*_”"]?|https?://\S+|\b10\.[0-9]{4}\S+)$"""
_ADDRESS_AT_END = r"(?i)(?:https?:|\bdoi[:.]|\b10\.)\S*$"
_VENUE_AND_NUMBERS = r"[^0-9(]{2,80}(?:[0-9]{4}(?: \w{3}(?: [0-9]+)?)?[;.]?$|[0-9]+[\w ]{0,7}[;:(])"
_ABBREVIATED_JOURNAL = r"[A-Z]\. (?:[A-Z][a-z]{1,8}\.[ .,]*){2,5}(?:[0-9(]|$)"  # not a Dr J. Chem
_SAME_AUTHORS = r"[—_-]{2,}(?=[.,] | \()"
_AFTERTHOUGHT = (
    r"[^A-Z*“\"]|(?:In|Proc\w*|Retrieved|Accessed|Available|Epub|Erratum|Published|Reprinted"
    r"|Original|Last|Conf\w*|Int\w*|Annual|Workshop|IEEE|ACM)\b"
)
_MOST_LINES = 80  # of one entry
_LONGEST_GAP = 20  # in the numbering


@dataclass
class ListItem:
    line: int
    """Counted from 0."""
    text: str
    mark: str = ""
    """Its number or key."""
    indent: int = 0
    is_marked: bool = False


def items_in(text: str) -> list[ListItem]:
    items: list[ListItem] = []
    after_blank = False
    for number, raw in _lines(text):
        line = raw.strip()
        if line.startswith("#") or re.fullmatch(HEADING, line.strip("*_")):
            continue
        last = items[-1] if items else None
        is_a_page_number = (
            line.isdigit() and len(line) < 4 and not (last and last.text[-1] in "-–/")
        )
        if not line or is_a_page_number:
            after_blank = after_blank or not line
            continue
        indent = len(raw) - len(raw.lstrip())
        marker = re.match(_MARKER, line)
        if marker and _starts_an_item(marker, last):
            mark = marker["key"] or marker["number"] or ""
            items.append(ListItem(number, line[marker.end() :], mark, indent, is_marked=True))
        elif (
            last
            and number - last.line < _MOST_LINES
            and _continues(last, line, indent, after_blank)
        ):
            last.text = _joined(last.text, line)
        else:
            items.append(ListItem(number, _with_authors(line, last), indent=indent))
        after_blank = False
    return items


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Text from a PDF may have `[1] … [2] …` in one line."""
    expected = 1
    for number, line in enumerate(text.expandtabs(4).split("\n")):
        start = 0
        for found in re.finditer(r"(?:^ *|(?<=[.0-9)/] ))\\?\[([0-9]{1,4})\\?\] ", line):
            if not found.start():
                expected = int(found[1]) + 1
            elif int(found[1]) == expected > 1:
                yield number, line[start : found.start()]
                start, expected = found.start(), expected + 1
        yield number, line[start:]


def _with_authors(line: str, last: ListItem | None) -> str:
    """`———. 1984.` repeats those of the entry before."""
    dash = re.match(_SAME_AUTHORS, line)
    return last.text[: opening_names(last.text)[1]] + line[dash.end() :] if dash and last else line


def _starts_an_item(marker: re.Match[str], last: ListItem | None) -> bool:
    """A wrapped line may open with a year, a page or `[Online]`."""
    if key := marker["key"]:
        is_key = key[0] in "@^" or re.fullmatch(r"[A-Za-z+]*[0-9]{1,4}[a-z]?", key)
        return bool(is_key)
    if not marker["number"] or last is None:
        return True
    number = int(marker["number"])
    if not last.mark.isdigit():
        return number == 1 and bool(re.search(_ENDS + "|:$", last.text[-500:]))
    step, is_bare = number - int(last.mark), marker[0].strip().isdigit()
    if step == 1 or is_bare:  # a footnote at the end of a PDF's page starts the count again
        return step == 1 or (step <= 0 and bool(described(marker.string[marker.end() :]).year))
    is_near = number == 1 or 0 <= step <= _LONGEST_GAP
    return is_near and not last.text.endswith(("-", "–", ",", ":", "pp."))


def _continues(last: ListItem, line: str, indent: int, after_blank: bool) -> bool:
    if _splits_a_link(last.text, line):
        return True
    has_ended = bool(re.search(_ENDS, last.text[-500:]))
    if len(last.text.split()) < 3 and identifiers_in(last.text):  # a list of identifiers
        return False
    if last.is_marked:
        return not (after_blank and has_ended) or indent > last.indent or _is_a_tail(last, line)
    if re.search(r"[^\W\d][,-]$", last.text[-2:]) and " " in last.text and not after_blank:
        return True
    if not opens_a_reference(last.text):
        return not after_blank and not has_ended and line.split()[0].isalpha() and line[0].islower()
    if not has_ended:
        return not (opens_a_reference(line) and described(last.text).year and described(line).year)
    so_far = described(last.text)
    if _is_a_tail(last, line) or not so_far.title:
        return True
    is_cut_short = re.search(rf"\b{CAPITAL}\.$", last.text[-3:]) or re.match(
        _VENUE_AND_NUMBERS, line
    )
    if is_cut_short and not (so_far.year or after_blank):
        return True
    if re.match(_ABBREVIATED_JOURNAL, line) and not after_blank:
        return True
    if opens_a_reference(line) or re.match(_SAME_AUTHORS, line):
        return False
    # Two entries must not pass as one because the second is in a style that we do not know.
    has_its_own_year = re.search(YEAR, described(line).line) and not re.match(_AFTERTHOUGHT, line)
    if so_far.year and so_far.venue and has_its_own_year and indent <= last.indent:
        return False
    is_closed = re.search(_ADDRESS_AT_END, last.text[-500:]) and not _is_broken(last.text, line)
    return not after_blank and (indent > last.indent or not is_closed)


def _is_a_tail(last: ListItem, line: str) -> bool:
    """An identifier on a line of its own belongs to an entry that has none of its kind."""
    own = {each.scheme for each in identifiers_in(last.text, prose=True)}
    named = identifiers_in(line) if len(line.split()) < 3 else []
    return len(named) == 1 and named[0].scheme not in own


def _is_broken(text: str, line: str) -> bool:
    """Whether an address at the end of the text goes on in the line."""
    address = re.search(_ADDRESS_AT_END, text[-500:])
    word = line.split()[0]
    if not address or re.match(r"(?i)https?:|doi\b(?!\.org)|pmid|arxiv|[(\[]", word):
        return False
    if address[0].endswith(("-", "_", ":", "=")) or re.search(
        r"(?:\b10\.[0-9]*|doi\.org)/?$", address[0]
    ):
        return True
    is_a_piece = re.search(r"[0-9/]|\.\w", word) and not identifiers_in(word)
    return bool(is_a_piece) and (address[0].endswith((".", "/")) or word == line)


def _splits_a_link(text: str, line: str) -> str:
    """The end of a link whose text goes on in the line, as at the foot of a PDF's column."""
    link = re.match(r"\[[^\[\]]*(\]\(\S+?\))", line)
    return link[1] if link and text.endswith(link[1]) else ""


def _joined(text: str, line: str) -> str:
    if end := _splits_a_link(text, line):
        return f"{text.removesuffix(end)} {line[1:]}"
    if _is_broken(text, line) or (re.search(r"\w[–-]$", text) and not line[0].islower()):
        return text + line
    return (
        text[:-1] + BREAK + line if re.search(r"[^\W\d][-\xad]$", text[-2:]) else f"{text} {line}"
    )
