"""An Actions job's log, cleaned and cut into its steps. This runs in a worker.

The log does not say where a step begins. The API gives each step's times to the second, and
several steps may share one; within it, the line with which a runner opens a step decides.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

from parkour_mcp.document import Builder, Document, code_block
from parkour_mcp.envelope.tokens import tokens

_STAMP = re.compile(r"\ufeff?([0-9]{4}-[0-9-]{5}T[0-9:]{8})(?:\.[0-9]+)?Z ?")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][A-Z0-9])")
_GROUP, _ERROR = "##[group]", "##[error]"
_RUN, _POST = "Run ", "Post job cleanup"
_COMPLETE = ("Evaluate and set job outputs", "Cleaning up orphan processes")
_OPENERS = (_GROUP + _RUN, _POST, *_COMPLETE)
# How compilers and test runners begin or mark a failure's line.
_SUSPECT = re.compile(
    r"^\W{0,8}(?:FAIL(?:ED|URE)?\b|ERROR\b|not ok |Traceback |panic:|fatal:)"
    r"|^\W{0,8}\w*(?:Error|Exception):"
    r"|\berror(?:\[\w+\]| [A-Z]+[0-9]+)?: |\bFAILED\b|panicked at"
)
_LEADING_CHARACTERS = 4000
_LEADING_LINES = 60
_FOLLOWING_LINES = 15  # an error's message may go on
_MOST_SUSPECTS = 6
_AROUND_A_SUSPECT = 3
_LONGEST_LINE = 400
_MOST_EXCERPTS = 3


class StepRun(NamedTuple):
    anchor: str
    name: str
    state: str
    started: str
    """In UTC, as the log writes it: `2026-03-01T09:30:00`. Empty if it is not known."""
    ended: str
    failed: bool


class SplitLog(NamedTuple):
    steps: Document
    """A section of level 2 for each step."""
    failures: list[tuple[StepRun, str]]
    """Each with the lines that show it."""


@dataclass
class _Lines:
    texts: list[str] = field(default_factory=list)
    seconds: list[str] = field(default_factory=list)
    """Never falling, so that they can be bisected."""
    openers: list[int] = field(default_factory=list)
    """The lines that may begin a step."""


def split_log(body: bytes, steps: Sequence[StepRun], job_failed: bool) -> SplitLog:
    lines = _read(body.decode("utf-8-sig", "replace"))
    steps = steps or [StepRun("log", "Log", "", "", "", False)]
    bounds = pairwise([*_starts(lines, steps), len(lines.texts)])
    outputs = [
        (step, lines.texts[start:end]) for step, (start, end) in zip(steps, bounds, strict=True)
    ]
    builder = Builder()
    for step, output in outputs:
        shown = f"{step.name} ({step.state})" if step.state else step.name
        block = code_block("\n".join(output)) if any(output) else "[No output.]"
        entry = f"{shown} (#{step.anchor}) ~{tokens(block)}"
        builder.heading(step.name, 2, step.anchor, entry=entry, line=shown)
        builder.text(block)
    failed = [(step, output) for step, output in outputs if step.failed and output]
    if job_failed and not failed:
        failed = [each for each in outputs if _last_error(each[1]) is not None] or outputs[-1:]
    excerpts = [(step, _excerpt(output)) for step, output in failed[:_MOST_EXCERPTS]]
    return SplitLog(builder.build(), [each for each in excerpts if each[1]])


def _read(log: str) -> _Lines:
    lines, second, depth = _Lines(), "", 0
    for line in re.split(r"\r*\n|\r+", _ESCAPE.sub("", log).rstrip("\r\n")):
        if stamp := _STAMP.match(line):
            second, line = max(second, stamp[1]), line[stamp.end() :]
        if line.startswith("##[start-action"):  # a composite action's steps open as a job's do
            depth += 1
        elif line.startswith("##[end-action"):
            depth = max(0, depth - 1)
        elif not line.startswith("##[endgroup]"):
            if not depth and line.startswith(_OPENERS):
                lines.openers.append(len(lines.texts))
            lines.texts.append(line.removeprefix(_GROUP))
            lines.seconds.append(second)
    return lines


def _starts(lines: _Lines, steps: Sequence[StepRun]) -> list[int]:
    """A step that cannot be found gets no lines."""
    seconds = lines.seconds
    timed = bool(seconds) and all(step.started and step.ended for step in steps)
    timed = timed and seconds[0] <= steps[-1].ended and seconds[-1] >= steps[-1].started
    found: list[int | None] = [0]
    least = 1
    for previous, step in pairwise(steps):
        low = max(least, bisect_left(seconds, step.started)) if timed else least
        high = bisect_right(seconds, step.ended) if timed else len(seconds)
        # The log's clock may lag, so the line after the step's last second may still open it.
        start = _opener(lines, step, low, high + 1)
        if start is None and timed:
            start = _by_time(lines, previous, low, high)
        found.append(start)
        least = least if start is None else start + 1
    starts, following = [], len(seconds)
    for start in reversed(found):
        following = following if start is None else start
        starts.append(following)
    return starts[::-1]


def _opener(lines: _Lines, step: StepRun, low: int, high: int) -> int | None:
    within = lines.openers[bisect_left(lines.openers, low) : bisect_left(lines.openers, high)]
    usual = _COMPLETE if step.name == "Complete job" else (_RUN,)
    for words in (step.name, _POST if step.name.startswith("Post ") else usual):
        start = next((at for at in within if lines.texts[at].startswith(words)), None)
        if start is not None:
            return start
    return None


def _by_time(lines: _Lines, previous: StepRun, low: int, high: int) -> int | None:
    """In the second that two steps share, an error belongs to the one that failed."""
    shared = lines.texts[low : bisect_right(lines.seconds, previous.ended)]
    if previous.failed and (error := _last_error(shared)) is not None:
        low += error + 1
    return low if low < high else None


def _last_error(output: Sequence[str]) -> int | None:
    return next((at for at in range(len(output))[::-1] if output[at].startswith(_ERROR)), None)


def _excerpt(output: list[str]) -> str:
    """The lines that lead up to the last error, after any earlier ones that look like a cause."""
    error = _last_error(output)
    end = len(output) if error is None else error + 1
    start, room = end, _LEADING_CHARACTERS
    while start and room > 0 and end - start < _LEADING_LINES:
        start -= 1
        room -= min(len(output[start]), _LONGEST_LINE)
    shown = set(range(start, min(end + _FOLLOWING_LINES, len(output))))
    for at in _suspects(output[:start]):
        shown.update(range(max(0, at - _AROUND_A_SUSPECT), min(end, at + _AROUND_A_SUSPECT + 1)))
    kept = []
    for before, at in pairwise([-1, *sorted(shown), len(output)]):
        if at - before > 1:
            kept.append(f"[… {at - before - 1:,} lines …]")
        kept += [_clipped(line) for line in output[at : at + 1]]
    return "\n".join(kept).strip()


def _suspects(output: Sequence[str]) -> list[int]:
    """The runner's own marks come before our guesses."""
    marked = (at for at, line in enumerate(output) if line.startswith(_ERROR))
    guessed = (at for at, line in enumerate(output) if _SUSPECT.search(line, 0, _LONGEST_LINE))
    return list(islice(marked, _MOST_SUSPECTS)) or list(islice(guessed, _MOST_SUSPECTS))


def _clipped(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} […]"
