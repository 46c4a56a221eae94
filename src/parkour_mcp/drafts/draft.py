"""What a draft cites and quotes. Lines are counted from 1."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from parkour_mcp.scholar.references import Reference


@dataclass(frozen=True)
class Cited:
    """A page, a work, or a work with its page. Two mentions of one are equal."""

    line: int = field(compare=False)
    url: str = ""
    reference: Reference | None = None


class Mark(NamedTuple):
    """Where a paragraph points at sources: a link, `[1]`, `(Meer, 2025)`."""

    start: int
    end: int
    cited: tuple[Cited, ...]


@dataclass(frozen=True)
class Quoted:
    line: int
    text: str
    sources: tuple[Cited, ...]
    """It passes if any of them has it."""
    is_attributed: bool
    """If not, its sources are only the nearest citations."""


class Grade(Enum):
    """In the order of the report."""

    PROBLEM = "problems"
    NOT_CHECKED = "not checked"
    CAUTION = "passed, with a caution"
    PASSED = "passed"


@dataclass(frozen=True)
class Assessment:
    line: int
    subject: str
    grade: Grade
    remark: str
    other_lines: tuple[int, ...] = ()


@dataclass
class Manuscript:
    cited: list[Cited] = field(default_factory=list)
    quoted: list[Quoted] = field(default_factory=list)
    settled: list[Assessment] = field(default_factory=list)
    """What needs no source to be opened, such as a footnote that is not defined."""
