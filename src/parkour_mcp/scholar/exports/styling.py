"""What the citation styles share. They are written by hand; docs/research.md says why."""

from __future__ import annotations

import re
from dataclasses import replace

from parkour_mcp.scholar.exports.common import page_range, warning
from parkour_mcp.scholar.shelf.entry import Entry
from parkour_mcp.scholar.versions import as_described
from parkour_mcp.scholar.work import Author, Work, WorkKind

STOPS = (".", "?", "!")
IN_A_BOOK = (WorkKind.CHAPTER, WorkKind.CONFERENCE_PAPER)
_RUN_TOGETHER = 3  # `AJ` is two initials, and `ANNA` a name
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def described(entry: Entry) -> Work:
    work = as_described(entry.work)
    return work if work.title else replace(work, title="[Untitled]")


def listed(separator: str, *parts: object) -> str:
    return separator.join(str(part) for part in parts if part)


def sentences(*parts: str) -> str:
    """Each ends in a stop, unless it brings its own."""
    return " ".join(part if part.endswith(STOPS) else f"{part}." for part in parts if part)


def initials(person: Author) -> str:
    """`J.-P. A.` A name in a script without capitals has none, and is kept whole."""
    words = re.findall(r"[^\s.]+", person.given.replace(".-", "-"))
    return " ".join(filter(None, map(_initials, words)))


def _initials(word: str) -> str:
    if word.lower() == word.upper():
        return word
    if word.isalpha() and word.isupper() and len(word) <= _RUN_TOGETHER:
        return " ".join(f"{letter}." for letter in word)
    letters = (re.search(r"[^\W\d_]", part) for part in re.split("[-‐]", word))
    return "-".join(f"{letter[0].upper()}." for letter in letters if letter)


def initials_first(person: Author) -> str:
    return person.name or listed(", ", listed(" ", initials(person), person.surname), person.suffix)


def pages(work: Work) -> str:
    return listed("–", *page_range(work))


def labelled_pages(work: Work) -> str:
    return work.pages and f"{'pp.' if page_range(work)[1] else 'p.'} {pages(work)}"


def edition(work: Work) -> str:
    """`2nd ed.` A first edition is not mentioned."""
    said = re.sub(r"(?i)\s*\bed(?:n|ition)?\.?$", "", work.edition)
    digits = re.fullmatch(r"([0-9]{1,3})(?:st|nd|rd|th|\.)?", said)
    if not digits and said.lower() not in _ORDINALS:
        return said and f"{said} ed."
    number = int(digits[1]) if digits else _ORDINALS.index(said.lower()) + 1
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 20 else number % 10, "th")
    return f"{number}{ending} ed." if number > 1 else ""


def flagged(reference: str, entry: Entry) -> str:
    said = warning(entry)
    return f"{reference} [{said}]" if said else reference
