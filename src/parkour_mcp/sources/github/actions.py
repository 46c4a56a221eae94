"""GitHub Actions: a repository's runs, a run's jobs, and a job with its log."""

from __future__ import annotations

import asyncio
import re
from dataclasses import replace
from datetime import UTC, datetime

from parkour_mcp.document import Builder, Document, code_block
from parkour_mcp.envelope import Front, Safe, ident, say
from parkour_mcp.errors import ParkourError
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt_in_time
from parkour_mcp.sources.github import checks, outcomes
from parkour_mcp.sources.github.api import PAGE, GitHubApi, Gone, parsed
from parkour_mcp.sources.github.joblog import SplitLog, StepRun, split_log
from parkour_mcp.sources.github.models import Time
from parkour_mcp.sources.github.outcomes import BuildResult, Progress, Standing
from parkour_mcp.sources.github.targets import Repo, Target
from parkour_mcp.sources.github.writing import (
    day,
    fetch,
    finish,
    list_document,
    more,
    present,
    row,
    unloaded,
)

_STOPPED = (Standing.FAILED, Standing.CANCELLED)
_END_OF_A_STEP = 14_000  # characters; about what one answer holds


class _WorkflowRun(Progress):
    id: int
    name: str = ""
    display_title: str = ""
    event: str = ""
    head_branch: str = ""
    head_sha: str = ""
    path: str = ""
    run_attempt: int = 1
    created_at: Time | None = None

    def outcome(self, repo: Repo) -> BuildResult:
        name, url = present(self.name, self.display_title), repo.web("actions/runs", self.id)
        return BuildResult(name, self.state, url, present(self.head_branch, day(self.created_at)))


class _Runs(Model):
    workflow_runs: tuple[_WorkflowRun, ...]


class _JobStep(Progress):
    number: int
    started_at: Time | None = None
    completed_at: Time | None = None

    def as_run(self) -> StepRun:
        times = _as_logged(self.started_at), _as_logged(self.completed_at)
        stopped = self.standing in _STOPPED
        return StepRun(f"step-{self.number}", self.name, self.state, *times, stopped)


class _ActionsJob(Progress):
    id: int
    run_id: int
    workflow_name: str = ""
    head_sha: str = ""
    check_run_url: str = ""
    steps: tuple[_JobStep, ...] = ()

    def url(self, repo: Repo) -> str:
        return repo.web("actions/runs", self.run_id, "job", self.id)

    def outcome(self, repo: Repo) -> BuildResult:
        at = present(*(step.name for step in self.steps if step.standing is Standing.FAILED))
        return BuildResult(self.name, self.state, self.url(repo), at and f"at {at}")


class _Jobs(Model):
    jobs: tuple[_ActionsJob, ...]


async def runs(api: GitHubApi, target: Target) -> Document:
    """The newest first, of one workflow if the target names it."""
    repo, workflow = target.repo, f"workflows/{target.tail}" if target.rest else ""
    typed = re.findall(r"\b(branch|event|actor|is):(\S+)", target.query.get("query", ""))
    filters = {"status" if name == "is" else name: value for name, value in typed}
    paging = {"per_page": target.per_page(20), "page": target.page}
    response = await api.get(repo.api("actions", workflow, "runs", **paging, **filters))
    found = [each.outcome(repo) for each in (await parsed(response, _Runs)).workflow_runs]
    following = repo.web("actions", workflow, **{**target.query, "page": str(target.page + 1)})
    whole = outcomes.calls_to_failures(found) + more(response, following)
    title = row(f"Workflow runs of {repo}", target.tail, *filters.values())
    return list_document(title, map(outcomes.outcome_row, found), say("workflow runs"), whole)


async def run(api: GitHubApi, target: Target) -> Document:
    repo, page = target.repo, target.page
    path = f"actions/runs/{target.tail}"
    found = await api.json(repo.api(path), _WorkflowRun)
    first = repo.api(path, "jobs", per_page=PAGE, page=page if page > 1 else None)
    pages = await api.pages(first, _Jobs, page, checks.MOST_PAGES)
    jobs = [each.outcome(repo) for listed in pages.loaded for each in listed.jobs]
    builder = Builder(": ".join(filter(None, (found.name, found.display_title))) or "Workflow run")
    builder.fields(
        [
            ("Result", found.state),
            ("Started by", present(found.event, found.head_branch, day(found.created_at))),
            ("Commit", found.head_sha),
            ("Workflow", found.path),
            ("Attempt", found.run_attempt if found.run_attempt > 1 else None),
        ]
    )
    builder.text(outcomes.outcome_rows(jobs))
    front = found.front(say("workflow run"), repo.web(path))
    front += Front(jobs=outcomes.tally(jobs) if jobs else None)
    front += unloaded(say("jobs"), pages, repo.web(path))
    if pages.loaded and not jobs:
        front += _without_jobs(found, repo)
    return finish(builder, front, outcomes.calls_to_failures(jobs))


def _without_jobs(found: _WorkflowRun, repo: Repo) -> Front:
    if found.standing is not Standing.FAILED or not found.path:
        return Front(note=say("no jobs have started"))
    file = fetch(repo.at("blob", found.head_sha or "HEAD", found.path.partition("@")[0]))
    return Front(note=say("no job started, which usually means an invalid workflow file: {}", file))


async def job(api: GitHubApi, target: Target) -> Document:
    repo = target.repo
    found = await api.json(repo.api("actions/jobs", target.tail), _ActionsJob)
    url, numbered = found.url(repo), re.search(r"/check-runs/([0-9]+)$", found.check_run_url)
    log, notes = await asyncio.gather(
        _log(api, repo, found),
        checks.annotations_of(api, target, numbered[1] if numbered else target.tail, url),
    )
    builder = Builder(" / ".join(filter(None, (found.workflow_name, found.name))))
    run_url = repo.web("actions/runs", found.run_id)
    builder.fields([("Result", found.state), ("Commit", found.head_sha), ("Run", run_url)])
    front = found.front(say("job"), url) + notes.shortfall
    if isinstance(log, Safe):
        _write_steps(builder, found)
        notes.write(builder)
        return finish(builder, front + Front(warning=say("the log is not shown, because {}", log)))
    for step, excerpt in log.failures:
        builder.heading(f"Failure in {step.name}", 2, "failure")
        builder.text(code_block(excerpt))
    notes.write(builder)
    _write_steps(builder, found)
    shift = builder.length
    builder.embed(log.steps, below=0)
    document = finish(builder, front, _more_of_the_failure(log, shift, url))
    return replace(document, summary_end=shift if log.failures else 0)


async def _log(api: GitHubApi, repo: Repo, found: _ActionsJob) -> SplitLog | Safe:
    """The log, or why there is none."""
    if not api.has_token:
        return say("GitHub gives logs only with a token; the user can {}", api.how_to_add_token)
    if found.conclusion == "skipped":
        return say("the job was skipped")
    api.context.workers.warm_up()
    response = await attempt_in_time(api.get(repo.api("actions/jobs", found.id, "logs")), 2 / 3)
    if isinstance(response, ParkourError):
        if found.status != "completed":
            return say("the job has not finished")
        if isinstance(response, Gone):
            return say("it has expired or was deleted")
        return say("of this: {}; {}", response.cause, response.hint or say("try again later"))
    steps = [each.as_run() for each in found.steps if _has_run(each)]
    return await api.context.workers.run(
        split_log, response.body, steps, found.standing in _STOPPED
    )


def _has_run(step: _JobStep) -> bool:
    return step.state not in ("skipped", "queued", "pending")


def _write_steps(builder: Builder, found: _ActionsJob) -> None:
    if found.steps:
        builder.heading("Steps", 2, "steps")
        lines = (row(f"- step-{each.number}: {each.name}", each.state) for each in found.steps)
        builder.text("\n".join(lines))


def _more_of_the_failure(log: SplitLog, shift: int, url: str) -> Front:
    """A long step is entered near its end, where the failure is."""
    anchor = log.failures[0][0].anchor if log.failures else ""
    section = next((each for each in log.steps.sections if each.anchor == anchor), None)
    if section is None:
        return Front()
    call = fetch(url).but(section=ident(anchor, r"[\w-]+"))
    start, end = section.whole
    if end - start <= _END_OF_A_STEP:
        return Front(see_also=say("the failed step in full: {}", call))
    offset = shift + log.steps.text.rfind("\n", start, end - _END_OF_A_STEP) + 1
    return Front(see_also=say("more of the failed step's end: {}", call.but(offset=offset)))


def _as_logged(time: datetime | None) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}" if time else ""
