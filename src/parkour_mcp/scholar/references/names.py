"""The list of authors with which a reference in prose opens, in any common style."""

from __future__ import annotations

import re

YEAR = r"(?<![\w–-])((?:1[5-9]|20)[0-9]{2})[a-z]?(?![\w–-])"
ET_AL = "et al."
CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩЀ-Я]"
PARTICLE = r"(?:v[ao]n|de[lnr]?|della|d[aiu]|d[ao]s|l[ae]|te[nr]|bin|al|el|zu|y)[ -]|d['’]"
# What opens a venue or a title, and would pass for a name.
_NO_NAME = (
    r"(?:In|The|On|See|Proceedings|Journal|Press|University|Conference|Advances|Review|Letters"
    r"|Nature|Science|Transactions|Associates|Springer|International|Available|Retrieved|Accessed)\b"
)
_WORD = rf"(?!{_NO_NAME})(?:{PARTICLE}){{0,2}}{CAPITAL}[^\W\d_]*+(?:[-'’][^\W\d_]++)*+(?<!\b\w)"
_SURNAME = rf"{_WORD}(?: {_WORD}){{0,2}}"
_INITIALS = rf"{CAPITAL}(?:-?{CAPITAL}){{0,2}}\.(?:[ -]?{CAPITAL}\.|-[a-z]\.){{0,3}}"
_BARE_INITIALS = rf"{CAPITAL}(?:[ -]?{CAPITAL}){{0,3}}\b"
_SUFFIX = r"(?:,? (?:[JS]r\b\.?|II\b|III\b|[23][nr]d\b))?"
_IN_FULL = (
    rf"{_WORD}(?: {_INITIALS}| {CAPITAL}(?= ))*(?: (?!{CAPITAL}{{2,3}}\b){_WORD}){{1,3}}{_SUFFIX}"
)
_INVERTED = rf"{_SURNAME}, {_WORD}(?: {_WORD})?(?: {_INITIALS})?"
_WITH_INITIALS_LAST = (
    rf"{_SURNAME},? (?:{_INITIALS}|{_BARE_INITIALS}(?=[,.;:]| [(0-9&]| and| et al)){_SUFFIX}"
)
_WITH_INITIALS_FIRST = rf"{_INITIALS} ?{_SURNAME}{_SUFFIX}"
_STYLES = (
    # The first name, and each later one.
    (_WITH_INITIALS_LAST, f"{_WITH_INITIALS_LAST}|{_WITH_INITIALS_FIRST}"),
    (_WITH_INITIALS_FIRST, _WITH_INITIALS_FIRST),
    (_IN_FULL, f"{_IN_FULL}|{_WITH_INITIALS_FIRST}"),
    (_INVERTED, f"{_IN_FULL}|{_WITH_INITIALS_FIRST}|{_INVERTED}"),
    (rf"{_SURNAME}(?= et al| and | & |,? \(?[0-9]{{4}})", _SURNAME),
)
_BETWEEN = r"[,;]? (?P<last>and|&|und) |[,;] (?P<gap>(?:\. ?){3}|… ?)?"
_ET_AL = r",? (?:et\.? al\b\.?|and others\b)"
_AFTER = r"(?<=\.)|[.,:]| [(\[“\"‘'*0-9–—-]|$"


def opening_names(text: str) -> tuple[list[str], int]:
    """The names, with `ET_AL` where some are left out, and where the list ends."""
    lists = (_names(text, first, later) for first, later in _STYLES)
    return max(lists, key=lambda found: found[1])


def _names(text: str, first: str, later: str) -> tuple[list[str], int]:
    found = re.match(first, text)
    if found is None:
        return [], 0
    names, end = [found[0]], found.end()
    while found := re.compile(f"(?:{_BETWEEN})(?P<name>{later})").match(text, end):
        names += [ET_AL, found["name"]] if found["gap"] else [found["name"]]
        end = found.end()
        if found["last"] and not text.startswith(" and ", end):
            break
    if more := re.compile(_ET_AL).match(text, end):
        names, end = [*names, ET_AL], more.end()
    return (names, end) if re.compile(_AFTER).match(text, end) else ([], 0)
