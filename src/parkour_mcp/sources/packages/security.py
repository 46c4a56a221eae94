"""An advisory and a project's OpenSSF Scorecard, as documents."""

from __future__ import annotations

from parkour_mcp.document import Builder, Document, table
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.net.urls import is_web
from parkour_mcp.sources.common.deps_dev import SERVICE, Scorecard, project_url
from parkour_mcp.sources.packages.api import Advisory, DepsDev

_RATINGS = ((9, "critical"), (7, "high"), (4, "medium"), (0.1, "low"), (0, "none"))


def severity(advisory: Advisory) -> str:
    if (score := advisory.score) is None:
        return "unscored"
    return f"{score:.1f} " + next(word for least, word in _RATINGS if score >= least)


async def advisory_document(api: DepsDev, name: str) -> Document:
    advisory = await api.advisory(name)
    builder = Builder(advisory.title or name)
    builder.fields(
        [
            ("Id", advisory.advisory_key.id),
            ("Aliases", ", ".join(advisory.aliases)),
            ("CVSS 3", severity(advisory)),
            ("Vector", advisory.cvss3_vector),
        ]
    )
    front = Front(api=SERVICE.name)
    if is_web(advisory.url):
        full = NextCall(FETCH, url=link(advisory.url))
        front += Front(see_also=say("description, affected and fixed versions: {}", full))
    return builder.build(front)


async def project_document(api: DepsDev, name: str) -> Document:
    project = await api.project(name)
    fuzzed = project.oss_fuzz
    builder = Builder(project.project_key.id or name)
    builder.fields(
        [
            ("Description", project.description),
            ("Homepage", project.homepage),
            ("Licence", project.license),
            ("OSS-Fuzz", fuzzed and f"{fuzzed.line_cover_count} of {fuzzed.line_count} lines"),
        ]
    )
    if not name.startswith("bitbucket.org/"):  # its counts are not collected, and arrive as zeros
        counts = project.stars_count, project.forks_count, project.open_issues_count
        builder.fields(zip(("Stars", "Forks", "Open issues"), counts, strict=True))
    front = Front(api=SERVICE.name)
    if not (project.scorecard and (project.scorecard.checks or project.scorecard.date)):
        return builder.build(front + Front(note=say("this project has no OpenSSF Scorecard")))
    findings = NextCall(FETCH, url=link(project_url(name)), section=say("/scorecard/checks"))
    front += _scorecard(builder, project.scorecard)
    return builder.build(front + Front(see_also=say("each check's findings: {}", findings)))


def _scorecard(builder: Builder, card: Scorecard) -> Front:
    """A negative score means that the check did not run, so those go last."""
    builder.heading("OpenSSF Scorecard", 2)
    rows = [
        (check.name, f"{check.score}/10" if check.score >= 0 else "not scored", check.reason)
        for check in sorted(card.checks, key=lambda check: (check.score < 0, check.score))
    ]
    builder.text(table([("Check", "Score", "Reason"), *rows]))
    return card.front()
