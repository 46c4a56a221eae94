"""Whether two spellings are one title, and where a title stands in a line of text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from parkour_mcp.scholar.tex import untexed
from parkour_mcp.scholar.text import folded

_LONGEST = 2000
_WORD = r"[^\W_]+"
_MARKS = (
    r"\b(?:retracted|withdrawn)(?: article| chapter)?:|^rfc ?[0-9]+:"
    r"|[(\[](?:retracted|withdrawn|rfc ?[0-9]|version |[0-9]+[a-z]{2} ed)[^()\[\]]{0,80}[)\]]"
)
_SUBTITLE = r"[:?!.] | [-–(]|—"
_SPELLINGS = (
    ("[ao]e", "e"),
    ("(?<=...)our", "or"),
    ("(?<=..[iy])z", "s"),
    ("(?<=..)ll", "l"),
    ("(?<=...)s$", ""),
    ("(?<=..[bt])re$", "er"),
    ("ph", "f"),
)


def is_cited_as(title: str, cited: str) -> bool:
    """Case, accents, punctuation, TeX, spelling and a dropped subtitle make no difference.

    Another word or number does, and so does a subtitle that `title` lacks.
    """
    given = words_of(spelled_out(cited))
    return any(_end(form, given, 0) == len(given) for form in _forms(title))


def same_title(first: str, second: str) -> bool:
    """For two records, either of which may lack the subtitle."""
    return is_cited_as(first, second) or is_cited_as(second, first)


def around(title: str, line: str) -> Iterator[tuple[str, str]]:
    """What stands before and after each mention of a title in a line, spelled out."""
    text = spelled_out(line)
    found = list(re.finditer(_WORD, text))
    words = [each[0] for each in found]
    for form in filter(None, _forms(title)):
        for at, word in enumerate(found):
            if end := _end(form, words, at):
                yield text[: word.start()], text[found[end - 1].end() :]


def spelled_out(text: str) -> str:
    text = re.sub(_MARKS, " ", folded(untexed(text[:_LONGEST])).replace("&", " and "))
    text = re.sub("[α-ω]", lambda found: unicodedata.name(found[0]).split()[-1].lower(), text)
    return re.sub(r"\b(?:the|an?) ", "", text)


def words_of(text: str) -> list[str]:
    return re.findall(_WORD, text)


def search_words(title: str) -> list[str]:
    """For an index's query: in lower case and without signs, so that none is an operator."""
    return re.findall(r"\w+(?:['’.]\w+)*", title.lower())


def _forms(title: str) -> list[list[str]]:
    """The words of the whole, then of each part that a subtitle could follow."""
    text = spelled_out(title)
    ends = [len(text), *(found.start() for found in re.finditer(_SUBTITLE, text))]
    return [words_of(text[:end]) for end in ends[:10]]


def _end(title: Sequence[str], words: Sequence[str], at: int) -> int | None:
    """Where a title that starts at `words[at]` ends. Either side may split or join words."""
    done = 0
    while done < len(title):
        if at == len(words):
            return None
        if joined := _joined(title, done, words, at):
            done, at = joined
        elif _alike(title[done], words[at]):
            done, at = done + 1, at + 1
        else:
            return None
    return at


def _joined(ones: Sequence[str], i: int, others: Sequence[str], j: int) -> tuple[int, int] | None:
    """The positions after the shortest runs of words that have the same letters."""
    one, other = ones[i], others[j]
    while one != other:
        if other.startswith(one) and (i := i + 1) < len(ones):
            one += ones[i]
        elif one.startswith(other) and (j := j + 1) < len(others):
            other += others[j]
        else:
            return None
    return i + 1, j + 1


def _alike(one: str, other: str) -> bool:
    """British or American, singular or plural, or a long word short of one letter.

    A changed letter or a changed beginning is another word: `adsorption`, `atypical`, `reduces`.
    """
    if not (one + other).isalpha() or min(len(one), len(other)) < 4:
        return False
    if _respelled(one) == _respelled(other):
        return True
    short, long = sorted((one, other), key=len)
    return len(long) > 7 and any(long[:at] + long[at + 1 :] == short for at in range(3, len(long)))


def _respelled(word: str) -> str:
    for pattern, plain in _SPELLINGS:
        word = re.sub(pattern, plain, word)
    return word
