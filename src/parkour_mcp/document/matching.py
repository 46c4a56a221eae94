"""Finding the same words in a source, whichever of their optional marks either side has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from parkour_mcp.document.wording import Word

_MOST_STEPS = 300_000  # only a text that repeats a few words for pages needs more

_Place = tuple[int, int]
"""A word's index, and how many of its characters are already matched."""


def occurrences(wanted: Sequence[Word], source: Sequence[Word], starts: range) -> Iterator[range]:
    """The runs of the source's words that say what is wanted, and begin at one of `starts`."""
    required = [index for index, word in enumerate(wanted) if not word.optional]
    wanted = wanted[required[0] : required[-1] + 1]
    initial, seen = wanted[0].text[:1], set[tuple[_Place, _Place]]()
    for start in starts:
        if len(seen) > _MOST_STEPS:
            return
        if source[start].text[:1] == initial and (end := _end(wanted, source, start, seen)):
            yield range(start, end)


def _end(
    wanted: Sequence[Word], source: Sequence[Word], start: int, seen: set[tuple[_Place, _Place]]
) -> int | None:
    pending = list(_agreeing(wanted, source, (0, 0), (start, 0)))
    while pending:
        ours, theirs = state = pending.pop()
        if state in seen:
            continue
        seen.add(state)
        if ours[0] == len(wanted):
            if not theirs[1]:
                return theirs[0]
        elif theirs[0] < len(source):
            if _may_skip(wanted, ours):
                pending.append(((ours[0] + 1, 0), theirs))
            if _may_skip(source, theirs):
                pending.append((ours, (theirs[0] + 1, 0)))
            pending += _agreeing(wanted, source, ours, theirs)
    return None


def _may_skip(words: Sequence[Word], place: _Place) -> bool:
    return words[place[0]].optional and not place[1]


def _agreeing(
    wanted: Sequence[Word], source: Sequence[Word], ours: _Place, theirs: _Place
) -> Iterator[tuple[_Place, _Place]]:
    """Where both stand after the shorter of their two words, if the other starts with it."""
    our_word, their_word = wanted[ours[0]], source[theirs[0]]
    if (theirs[1] and not our_word.joins) or (ours[1] and not their_word.joins):
        return
    if their_word.is_mark and not our_word.attached:
        return
    our_rest, their_rest = our_word.text[ours[1] :], their_word.text[theirs[1] :]
    size = min(len(our_rest), len(their_rest))
    if our_rest[:size] == their_rest[:size]:
        yield _after(ours, size, our_rest), _after(theirs, size, their_rest)


def _after(place: _Place, size: int, rest: str) -> _Place:
    return (place[0] + 1, 0) if size == len(rest) else (place[0], place[1] + size)
