"""Stretches of text with one look each, written as a line of Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from parkour_mcp.convert.notation import NOT_A_POWER, destination, scripted

_NOT_A_POWER = re.compile(NOT_A_POWER)
_RUNS_CODE = re.compile(r"\s*(?:javascript|vbscript|data):", re.IGNORECASE)


class Shift(Enum):
    NONE = ""
    RAISED = "^"
    LOWERED = "_"

    @classmethod
    def named(cls, alignment: str) -> Shift:
        return {"superscript": cls.RAISED, "subscript": cls.LOWERED}.get(alignment, cls.NONE)


class RunLook(NamedTuple):
    link: str = ""
    struck: bool = False
    bold: bool = False
    italic: bool = False
    code: bool = False
    shift: Shift = Shift.NONE


class Run(NamedTuple):
    text: str
    look: RunLook = RunLook()


# What stands around a run, outermost first, by the place of its switch in a RunLook.
_MARKS = {1: "~~", 2: "**", 3: "*", 4: "`"}


def markdown(runs: Iterable[Run]) -> str:
    pieces = []
    for link, alike in groupby(_with_shifts(runs), lambda run: run.look.link):
        text = _marked(list(alike), 1)
        is_plain = not link or _RUNS_CODE.match(link) or text.strip() == link
        pieces.append(text if is_plain else _wrapped(text, "[", f"]({destination(link)})"))
    return _tidy("".join(pieces))


def plain(runs: Iterable[Run]) -> str:
    """For a title: no emphasis and no links, but what is raised or struck stays so."""
    return markdown(Run(text, RunLook(struck=look.struck, shift=look.shift)) for text, look in runs)


def _with_shifts(runs: Iterable[Run]) -> Iterator[Run]:
    """Editors split a word into runs anywhere, so a raised stretch is joined first."""
    written = (run for run in runs if run.text)
    stretches = [(shift, list(alike)) for shift, alike in groupby(written, lambda r: r.look.shift)]
    for index, (shift, alike) in enumerate(stretches, 1):
        if shift is Shift.NONE:
            yield from alike
        else:
            following = stretches[index][1][0].text if index < len(stretches) else ""
            text = "".join(run.text for run in alike)
            yield Run(_shifted(text, shift, following), alike[0].look)


def _shifted(text: str, shift: Shift, following: str) -> str:
    core = text.strip()
    if not core or (shift is Shift.RAISED and _NOT_A_POWER.fullmatch(core)):
        return text
    runs_on = text.endswith(core) and following[:1].isalnum()
    return text.replace(core, scripted(shift.value, core, runs_on), 1)


def _marked(runs: Sequence[Run], switch: int) -> str:
    if switch not in _MARKS or not any(any(run.look[switch:-1]) for run in runs):
        return "".join(run.text for run in runs)
    pieces = []
    for is_on, alike in groupby(runs, lambda run: run.look[switch]):
        text, mark = _marked(list(alike), switch + 1), _MARKS[switch]
        if is_on:
            text = "\n".join(_wrapped(line, mark, mark) for line in text.split("\n"))
        pieces.append(text)
    return "".join(pieces)


def _wrapped(text: str, opening: str, closing: str) -> str:
    """Spaces stay outside the marks."""
    core = text.strip()
    return text.replace(core, f"{opening}{core}{closing}", 1) if core else text


def _tidy(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.replace("\xad", "").split("\n"))
    return "\n".join(filter(None, lines))
