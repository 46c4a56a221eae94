"""How a check, a run, a job or a step ended, and lists of them with the failures first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from parkour_mcp.envelope import Front, Safe, ident, joined, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.response import Model
from parkour_mcp.sources.github.writing import fetch, row

_MOST_CALLS = 5


class Standing(Enum):
    """In the order in which they are listed."""

    FAILED = "failed"
    WAITING = "awaiting action"
    CANCELLED = "cancelled"
    UNFINISHED = "unfinished"
    PASSED = "passed"
    OTHER = "skipped or neutral"

    @classmethod
    def of(cls, state: str) -> Standing:
        return _STANDINGS.get(state, cls.OTHER)


_STANDINGS = {
    **dict.fromkeys(("failure", "error", "timed_out", "startup_failure"), Standing.FAILED),
    **dict.fromkeys(("queued", "in_progress", "requested", "pending"), Standing.UNFINISHED),
    **dict.fromkeys(("action_required", "waiting"), Standing.WAITING),
    "cancelled": Standing.CANCELLED,
    "success": Standing.PASSED,
}


class Progress(Model):
    name: str
    status: str
    conclusion: str = ""

    @property
    def state(self) -> str:
        return self.conclusion or self.status

    @property
    def standing(self) -> Standing:
        return Standing.of(self.state)

    def front(self, kind: Safe, url: str) -> Front:
        front = Front(type=kind, state=ident(self.state, "|".join([*_STANDINGS, "skipped"])))
        if self.status == "completed":
            return front
        later = fetch(url).but(refresh=True)
        return front + Front(note=say("it has not finished; later: {}", later))


class BuildResult(NamedTuple):
    name: str
    state: str
    url: str
    """Where it is read. A status from outside GitHub may have none."""
    detail: str = ""

    @property
    def standing(self) -> Standing:
        return Standing.of(self.state)


def outcome_rows(outcomes: Sequence[BuildResult]) -> str:
    ranked = sorted(outcomes, key=lambda each: list(Standing).index(each.standing))
    return "\n".join(map(outcome_row, ranked))


def outcome_row(outcome: BuildResult) -> str:
    name = f"- {outcome.state}: {one_line(outcome.name, 200)}"
    return one_line(f"{row(name, one_line(outcome.detail, 200))} {outcome.url}")


def tally(outcomes: Sequence[BuildResult]) -> Safe:
    counts = Counter(each.standing for each in outcomes)
    return joined(say("{} {}", counts[each], each) for each in Standing if counts[each])


def calls_to_failures(outcomes: Sequence[BuildResult]) -> Front:
    failed = [each.url for each in outcomes if each.standing is Standing.FAILED and each.url]
    calls = (Front(hint=say("read a failure: {}", fetch(url))) for url in failed[:_MOST_CALLS])
    return sum(calls, Front())
