"""What `packages` and `github` both ask of deps.dev: a project's OpenSSF Scorecard."""

from __future__ import annotations

from urllib.parse import quote

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from parkour_mcp.envelope import Front, ident, say
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service

BASE = "https://api.deps.dev/v3"
SERVICE = Service(say("deps.dev"))


class DepsModel(Model):
    model_config = ConfigDict(alias_generator=to_camel)


class Check(DepsModel):
    name: str = ""
    score: int = -1
    reason: str = ""


class Scorecard(DepsModel):
    """A negative score means that the check did not run."""

    date: str = ""
    overall_score: float = Field(-1, le=10)
    checks: tuple[Check, ...] = ()

    @property
    def is_scored(self) -> bool:
        return self.overall_score >= 0

    def front(self) -> Front:
        score = say("{}/10", round(self.overall_score, 1)) if self.is_scored else say("not scored")
        day = ident(self.date[:10], r"\d{4}-\d\d-\d\d")
        return Front(openssf_scorecard=say("{} (@ {})", score, day) if day else score)


class Scored(DepsModel):
    """A project, of which nothing else is read."""

    scorecard: Scorecard | None = None


def project_url(name: str) -> str:
    """`name` is such as `github.com/owner/repo`."""
    return f"{BASE}/projects/{quote(name, safe='', errors='replace')}"
