"""A commit's checks: GitHub's check runs, and the statuses that outside services report."""

from __future__ import annotations

import asyncio
import re
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from parkour_mcp.document import Builder, Document
from parkour_mcp.document.thread import quoted
from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.response import Model
from parkour_mcp.net.urls import is_web
from parkour_mcp.sources.base import Handover
from parkour_mcp.sources.github import outcomes
from parkour_mcp.sources.github.api import PAGE, GitHubApi
from parkour_mcp.sources.github.outcomes import BuildResult, Progress, Standing
from parkour_mcp.sources.github.targets import WEB, Repo, Target
from parkour_mcp.sources.github.writing import finish, present, row, unloaded

MOST_PAGES = 3
_MOST_NAMED = 5
_JOB_URL = re.compile(rf"{re.escape(WEB)}/[\w.-]+/[\w.-]+/actions/runs/[0-9]+/job/[0-9]+")
_LEVELS = ("failure", "warning")


class _Output(Model):
    title: str = ""
    summary: str = ""
    text: str = ""
    annotations_count: int | None = None


class _CheckApp(Model):
    slug: str = ""
    name: str = ""


class _CheckRun(Progress):
    id: int
    head_sha: str = ""
    html_url: str = ""
    details_url: str = ""
    output: _Output = Field(default_factory=_Output)
    app: _CheckApp = Field(default_factory=_CheckApp)

    def outcome(self, repo: Repo) -> BuildResult:
        url = self.html_url if _JOB_URL.fullmatch(self.html_url) else repo.web("runs", self.id)
        return BuildResult(self.name, self.state, url, self.output.title)


class _CheckRuns(Model):
    check_runs: tuple[_CheckRun, ...]


class _CommitStatus(Model):
    context: str
    state: str
    description: str = ""
    target_url: str = ""

    def outcome(self) -> BuildResult:
        url = self.target_url if is_web(self.target_url) else ""
        return BuildResult(self.context, self.state, url, self.description)


class _Statuses(Model):
    statuses: tuple[_CommitStatus, ...]


class _Annotation(Model):
    path: str
    start_line: int = 0
    annotation_level: str = ""
    title: str = ""
    message: str = ""
    raw_details: str = ""


@dataclass(frozen=True)
class Checks:
    found: list[BuildResult]
    shortfall: Front

    @property
    def fact(self) -> tuple[str, str]:
        failed = [each.name for each in self.found if each.standing is Standing.FAILED]
        return "Failed checks", present(*failed[:_MOST_NAMED], len(failed) > _MOST_NAMED and "…")

    @property
    def front(self) -> Front:
        return Front(checks=outcomes.tally(self.found) if self.found else None) + self.shortfall

    @property
    def calls(self) -> Front:
        return outcomes.calls_to_failures(self.found)

    def write(self, builder: Builder) -> None:
        if self.found:
            builder.heading("Checks", 2, "checks")
            builder.text(outcomes.outcome_rows(self.found))


async def load(api: GitHubApi, repo: Repo, sha: str, page: int = 1) -> Checks:
    """A list that fails is announced, and does not fail what the checks are shown with."""
    paging = {"per_page": PAGE, "page": page if page > 1 else None}
    runs, statuses = await asyncio.gather(
        api.pages(repo.api("commits", sha, "check-runs", **paging), _CheckRuns, page, MOST_PAGES),
        api.pages(repo.api("commits", sha, "status", **paging), _Statuses, page, MOST_PAGES),
    )
    found = [run.outcome(repo) for each in runs.loaded for run in each.check_runs]
    found += [status.outcome() for each in statuses.loaded for status in each.statuses]
    url = repo.web("commit", sha, "checks")
    shortfall = unloaded(say("checks"), runs, url) + unloaded(say("statuses"), statuses, url)
    return Checks(found, shortfall)


async def beside(api: GitHubApi, target: Target, sha: str) -> Checks:
    """For a pull request or a commit, whose later pages do not repeat them."""
    return await load(api, target.repo, sha) if sha and target.page == 1 else Checks([], Front())


async def checks_page(api: GitHubApi, target: Target) -> Document:
    checks = await load(api, target.repo, target.tail, target.page)
    builder = Builder(f"Checks of {target.repo}@{target.tail}")
    builder.text(outcomes.outcome_rows(checks.found))
    has_none = not checks.found and "warning" not in checks.shortfall
    whole = checks.calls + Front(note=say("no checks are reported") if has_none else None)
    return finish(builder, Front(type=say("checks")) + checks.front, whole)


async def check_run(api: GitHubApi, target: Target) -> Document | Handover:
    repo = target.repo
    run = await api.json(repo.api("check-runs", target.tail), _CheckRun)
    if run.app.slug == "github-actions":  # its job has the same number, and the log
        return Handover(repo.web("actions/jobs", target.tail))
    builder, output = Builder(run.name), run.output
    facts = [("Result", present(run.state, output.title)), ("By", run.app.name)]
    builder.fields([*facts, ("Commit", run.head_sha), ("Details", run.details_url)])
    builder.text(quoted(f"{output.summary}\n\n{output.text}"))
    front = run.front(say("check"), repo.web("runs", target.tail))
    if output.annotations_count != 0:
        notes = await annotations_of(api, target, target.tail, repo.web("runs", target.tail))
        notes.write(builder)
        front += notes.shortfall
    return finish(builder, front)


class Annotations(NamedTuple):
    found: list[_Annotation]
    shortfall: Front

    def write(self, builder: Builder) -> None:
        if self.found:
            builder.heading("Annotations", 2, "annotations")
        for note in sorted(self.found, key=_severity):
            # What a runner says of the job as a whole is filed under this folder.
            place = "" if note.path == ".github" else f"{note.path}:{note.start_line}"
            builder.text(one_line(row(note.annotation_level or "note", place, note.title)))
            builder.text(quoted(f"{note.message}\n{note.raw_details}"))


async def annotations_of(api: GitHubApi, target: Target, check_id: str, url: str) -> Annotations:
    page = target.page if target.page > 1 else None
    first = target.repo.api("check-runs", check_id, "annotations", per_page=PAGE, page=page)
    pages = await api.pages(first, list[_Annotation], target.page, MOST_PAGES)
    found = [note for each in pages.loaded for note in each]
    return Annotations(found, unloaded(say("annotations"), pages, url))


def _severity(note: _Annotation) -> int:
    level = note.annotation_level
    return _LEVELS.index(level) if level in _LEVELS else len(_LEVELS)
