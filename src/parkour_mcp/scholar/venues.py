"""Whether two names are one journal's or one conference's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from parkour_mcp.scholar.text import folded

_LONGEST = 300
_MOST_PARTS = 10
_MOST_WORDS = 30
# Words that one spelling of a name has and another leaves out.
_GENERIC = re.compile(
    r"the|of|on|in|and|for|an|de[rs]?|du|la|fur|und|proc(?:eedings)?|annual|annu|int(?:l|ernational)?"
    r"|conf(?:erence)?|symp(?:osium)?|meeting|adv(?:ances)?|chapter|joint|ieee|cvf|rsj|acm|siam"
    r"|sig[a-z]{2,5}(?<!signal)(?<!signals)|series|ser|section|sect|part|vol(?:ume)?|no|pp|pages"
    r"|eds?|editors?|edition|press|appear|to|engl|online|papers|track|[0-9]\w*|e[0-9]+"
    r"|jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|(?:twenty|thirty|forty)\w*"
    r"|first|second|third|\w+(?:teen|tie)th|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th"
)
_COUNTRY = r"\b(?:of the united states of america|u\.? ?s\.? ?a)\b"
_BETWEEN_PARTS = r"[,;:?()\[\]]| [-–—] |(?<=\w{5})\. "
_MEETING = r"(?i)conf|proc|symp|meeting|\b(?:19|20)[0-9]{2}\b"
# Names of one venue that its letters do not show.
_ALIASES = (
    r"\bwww\b|\bweb conf|world wide web|thewebconf",
    r"\bsiggraph\b|\btrans\w*\.? (?:on )?graph",
    r"\bnaacl\b|conference of the north|north american chapter",
    r"\bne?u?r?ips\b|neural inf",
    r"\bp?vldb\b|very large data",
    r"\bsigmod\b|management of data",
    r"\bchi\b|human factors in comput",
    r"\bapj[ls]?\b|astrophys\w*\.? j",
)
_SERIES = (
    r"lecture notes in|\blncs\b|\bpmlr\b|proceedings of machine learning research|\bceur\b|procedia"
    r"|proceedings of the acm on|communications in computer and information|leibniz international"
    r"|conference (?:proceeding )?series|workshop and conference proc|\bspie\b"
    r"|\bsig\w+ (?:notices|record)"
)
_REPOSITORY = (
    r"r[xχ]iv|\bcorr\b|preprint|\bssrn\b|research square|zenodo|openreview|repository|\bhal\b"
    r"|\bpubmed\b|\bsubmitted\b|under review|manuscript|working paper|tech\w*\.? rep"
)


def names_a_venue(text: str) -> bool:
    """Not a preprint server, nor only numbers and stock words."""
    text = folded(text[:_LONGEST])
    return not re.search(_REPOSITORY, text) and any(map(_is_a_name, _words(text)))


def is_series(venue: str) -> bool:
    """Many conferences publish in it, so it does not tell which one this was."""
    return bool(re.search(_SERIES, folded(venue[:_LONGEST])))


def same_venue(cited: str, registered: str) -> bool:
    """Abbreviations, acronyms, stock words, numbers and places make no difference."""
    ours, theirs = folded(cited[:_LONGEST]), folded(registered[:_LONGEST])
    if any(re.search(alias, ours) and re.search(alias, theirs) for alias in _ALIASES):
        return True
    if _has_acronym(ours, theirs) or _has_acronym(theirs, ours):
        return True
    others = list(_spellings(theirs))
    return any(
        _shortens(one, other) or _shortens(other, one)
        for one in _spellings(ours)
        for other in others
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|[0-9]\w*", re.sub(_COUNTRY, " ", text)))[:_MOST_WORDS]


def _is_telling(word: str) -> bool:
    return not _GENERIC.fullmatch(word)


def _is_a_name(word: str) -> bool:
    """`SIGIR` is one by itself, though longer names often leave it out."""
    return _is_telling(word) or word.startswith("sig")


def _spellings(name: str) -> Iterator[tuple[str, ...]]:
    """The words of each run of its parts: a name may come with editors, a place or pages."""
    parts = re.split(_BETWEEN_PARTS, name)[:_MOST_PARTS]
    runs = (parts[start:end] for start, end in combinations(range(len(parts) + 1), 2))
    worded = (_before_numbers(_words(" ".join(run))) for run in runs)
    return iter({words for words in worded if any(len(w) > 1 and _is_telling(w) for w in words)})


def _before_numbers(words: tuple[str, ...]) -> tuple[str, ...]:
    """`lancet 351 e12` is `lancet`, and `2021 ieee conference` is whole."""
    for at, word in enumerate(words):
        if word.isdigit() and any(map(_is_telling, words[:at])):
            return words[:at]
    return words


def _has_acronym(short: str, long: str) -> bool:
    """`AAAI` stands among the words of its conference's full name."""
    telling = [word for word in _words(short) if _is_a_name(word)]
    is_meeting = bool(re.search(_MEETING, long))
    return len(telling) == 1 and len(telling[0]) < 9 and is_meeting and telling[0] in _words(long)


def abbreviates(short: str, word: str) -> bool:
    """`natl` does `national`."""
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _shortens(short: Sequence[str], long: Sequence[str]) -> bool:
    """Each telling word of `short` stands for one or more of `long`, which may go on a little."""
    reached = {0}
    for word in short:
        starts = {later for at in reached for later in _skipping(long, at)}
        ends = {end for at in starts for end in _stands_for(word, long, at)}
        reached = ends if _is_telling(word) else reached | ends
        if not reached:
            return False
    done, left = (
        sum(map(_is_telling, part)) for part in (long[: max(reached)], long[max(reached) :])
    )
    return done > left


def _skipping(words: Sequence[str], at: int) -> Iterator[int]:
    """This place, and those after the stock words that stand here."""
    while at < len(words):
        yield at
        if _is_telling(words[at]):
            return
        at += 1


def _stands_for(word: str, words: Sequence[str], at: int) -> set[int]:
    """Where the words end that it abbreviates, or whose first letters it is made of."""
    ends = {at + 1} if abbreviates(word, words[at]) else set()
    reached = {(0, at)}
    while reached:
        done, place = reached.pop()
        for size in range(1, min(len(word) - done, 5) + 1):
            if not words[place].startswith(word[done : done + size]):
                break
            if word[done + size :] in ("", "s") and done:
                ends.add(place + 1)
            reached |= {(done + size, later) for later in _skipping(words, place + 1)}
    return ends
