"""Issues and pull requests."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from parkour_mcp.document import Builder, Document, Format
from parkour_mcp.document.thread import Thread
from parkour_mcp.envelope import OUTLINE, Front, NextCall, Safe, ident, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.net.response import Model
from parkour_mcp.sources.base import Handover
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github import checks, comments, diffs
from parkour_mcp.sources.github.api import PAGE, GitHubApi
from parkour_mcp.sources.github.comments import IssueComment, Review, ReviewComment, load_list
from parkour_mcp.sources.github.commits import Commit, commit_row
from parkour_mcp.sources.github.diffs import MOST_FILE_PAGES, ChangedFile
from parkour_mcp.sources.github.models import GitHubIssue, GitHubUser, RepositoryName
from parkour_mcp.sources.github.targets import API, Target
from parkour_mcp.sources.github.writing import day, fetch, finish, list_document, present, unloaded

Head = TypeVar("Head", bound=GitHubIssue)
Facts = list[tuple[str, object]]

_CROWDED = 80  # comments; more push the files out of an outline's first window
_MOST_LISTED_FILES = 3000
_MOST_LISTED_COMMITS = 250


class Branch(Model):
    label: str = ""
    sha: str = ""
    repo: RepositoryName | None = None


class Pull(GitHubIssue):
    base: Branch = Field(default_factory=Branch)
    head: Branch
    merged_by: GitHubUser = Field(default_factory=GitHubUser)
    mergeable: bool | None = None
    requested_reviewers: tuple[GitHubUser, ...] = ()
    review_comments: int | None = None
    commits: int | None = None
    changed_files: int | None = None
    additions: int = 0
    deletions: int = 0


async def issue(api: GitHubApi, target: Target) -> Document | Handover:
    head, address, moved = await _head(api, target, "issues", GitHubIssue)
    if head.pull_request:
        return Handover(target.repo.web("pull", target.tail, **target.query))
    posts, pages = await load_list(
        api, f"{address}/comments", list[IssueComment], target.page, head.comments
    )
    opening = [comments.comment("description", head)] if target.page == 1 else []
    url = target.repo.web("issues", target.tail)
    gaps = comments.gaps(url, (pages, head.comments))
    thread = Thread(_title(head), [*opening, *comments.general(posts)], _facts(head), gaps)
    front = _front(say("issue"), head, target) + moved + thread.front()
    front += comments.shortfall(say("comments"), pages, url)
    front += _past_the_end(thread, front, url)
    return finish(thread.builder(), front, format=Format.THREAD)


async def pull(api: GitHubApi, target: Target) -> Document | Handover:
    try:
        head, address, moved = await _head(api, target, "pulls", Pull)
    except NotFound:
        other = await attempt(api.json(target.repo.api("issues", target.tail), GitHubIssue))
        if isinstance(other, GitHubIssue) and not other.pull_request:  # the two share their numbers
            return Handover(target.repo.web("issues", target.tail, **target.query))
        raise
    url = target.repo.web("pull", target.tail)
    expected = head.changed_files if target.page == 1 else 0
    (thread, threads, said), (files, pages), checked = await asyncio.gather(
        _conversation(api, head, address, target.page, url),
        load_list(api, f"{address}/files", list[ChangedFile], 1, expected, MOST_FILE_PAGES),
        checks.beside(api, target, head.head.sha),
    )
    builder = replace(thread, facts=[*thread.facts, checked.fact]).builder()
    checked.write(builder)
    diffs.write_diff(builder, files, threads)
    front = _front(say("pull request"), head, target) + moved + checked.front + said
    front += unloaded(say("files"), pages, f"{url}/files")
    if files and len(thread.comments) > _CROWDED:
        listed = NextCall(OUTLINE, url=link(url), under=say("files"))
        front += Front(see_also=say("the changed files: {}", listed))
    return comments.with_whole_threads(finish(builder, front, checked.calls, Format.THREAD))


async def _conversation(
    api: GitHubApi, head: Pull, address: str, page: int, url: str
) -> tuple[Thread, dict[str, list[str]], Front]:
    """The thread, the review threads on each path, and what is to be said of missing parts."""
    as_issue = "/issues/".join(address.rsplit("/pulls/", 1))
    (posts, of_posts), (reviews, of_reviews), (remarks, of_remarks) = await asyncio.gather(
        load_list(api, f"{as_issue}/comments", list[IssueComment], page, head.comments),
        load_list(api, f"{address}/reviews", list[Review], page, None),
        load_list(api, f"{address}/comments", list[ReviewComment], page, head.review_comments),
    )
    opening = [comments.comment("description", head)] if page == 1 else []
    said = [*opening, *comments.conversation(posts, reviews, remarks)]
    lists = (of_posts, head.comments), (of_reviews, None), (of_remarks, head.review_comments)
    thread = Thread(_title(head), said, _pull_facts(head, reviews), comments.gaps(url, *lists))
    front = thread.front() + comments.shortfall(say("comments"), of_posts, url)
    front += comments.shortfall(say("reviews"), of_reviews, url)
    front += comments.shortfall(say("review comments"), of_remarks, url)
    front += _past_the_end(thread, front, url)
    return thread, comments.threads_by_path(remarks), front


async def pull_files(api: GitHubApi, target: Target) -> Document:
    head, address, moved = await _head(api, target, "pulls", Pull)
    files, pages = await load_list(
        api, f"{address}/files", list[ChangedFile], target.page, head.changed_files, MOST_FILE_PAGES
    )
    builder = Builder(_title(head))
    builder.fields(_branch_facts(head))
    diffs.write_diff(builder, files)
    url = target.repo.web("pull", target.tail)
    front = _front(say("pull request diff"), head, target) + moved
    front += unloaded(say("files"), pages, f"{url}/files")
    if (head.changed_files or 0) > _MOST_LISTED_FILES:
        front += Front(warning=say("GitHub lists only the first {} files", _MOST_LISTED_FILES))
    reviewed = say("with its {} review comments: {}", head.review_comments or 0, fetch(url))
    return finish(builder, front, Front(see_also=reviewed if head.review_comments else None))


async def pull_commits(api: GitHubApi, target: Target) -> Document:
    head, address, moved = await _head(api, target, "pulls", Pull)
    commits, pages = await load_list(
        api, f"{address}/commits", list[Commit], target.page, head.commits
    )
    front = moved + unloaded(say("commits"), pages, target.repo.web("pull", target.tail, "commits"))
    if (head.commits or 0) > _MOST_LISTED_COMMITS:
        front += Front(warning=say("GitHub lists only the first {} commits", _MOST_LISTED_COMMITS))
    if commits and (sha := ident(commits[-1].sha, "[0-9a-f]{7,64}")):
        front += Front(hint=say("read one: {}", target.repo.call("commit").but(ref=sha)))
    return list_document(_title(head), map(commit_row, commits), say("pull request commits"), front)


async def pull_checks(api: GitHubApi, target: Target) -> Document:
    head, _, _ = await _head(api, target, "pulls", Pull)
    return await checks.checks_page(api, replace(target, rest=(head.head.sha,)))


async def _head(
    api: GitHubApi, target: Target, kind: str, shape: type[Head]
) -> tuple[Head, str, Front]:
    """The issue or pull request, its address in the API, and a note if it has moved."""
    asked = target.repo.api(kind, target.tail)
    response = await api.get(asked)
    head = response.json(shape)
    if response.url == asked or not response.url.startswith(f"{API}/"):
        return head, asked, Front()
    return head, response.url, Front(note=say("it has moved to {}", link(head.html_url)))


def _past_the_end(thread: Thread, said: Front, url: str) -> Front:
    if thread.comments or "warning" in said:
        return Front()
    note = say("the comments end before this page, as a page holds {}", PAGE)
    return Front(note=say("{}; from the start: {}", note, fetch(url)))


def _title(head: GitHubIssue) -> str:
    return f"{head.title} (#{head.number})"


def _front(kind: Safe, head: GitHubIssue, target: Target) -> Front:
    page = target.page if target.page > 1 else None
    return Front(type=kind, state=ident(head.standing, "open|closed|merged"), from_page=page)


def _facts(head: GitHubIssue) -> Facts:
    ended = day(head.merged_at or head.closed_at) if head.state != "open" else ""
    return [
        ("State", present(head.full_standing, ended, head.locked and "locked")),
        ("Type", head.type if isinstance(head.type, str | None) else head.type.name),
        ("Labels", head.label_names),
        ("Assignees", ", ".join(each.login for each in head.assignees)),
        ("Milestone", head.milestone and head.milestone.title),
    ]


def _branch_facts(head: Pull) -> Facts:
    deleted = "" if head.head.repo else " (its repository was deleted)"
    changed = head.changed_files
    return [
        ("Branch", f"{head.head.label}{deleted} into {head.base.label}" if head.base.label else ""),
        ("Head commit", head.head.sha),
        ("Commits", head.commits),
        ("Changes", changed and diffs.changes(changed, head.additions, head.deletions)),
    ]


def _pull_facts(head: Pull, reviews: Sequence[Review]) -> Facts:
    decisive = ("APPROVED", "CHANGES_REQUESTED", "DISMISSED")
    verdicts = {each.user.login: each.verdict for each in reviews if each.state in decisive}
    conflicts = head.state == "open" and head.mergeable is False
    return [
        *_facts(head),
        ("Merged by", head.merged_by.login),
        ("Mergeable", "no" if conflicts else ""),
        *_branch_facts(head),
        ("Reviews", ", ".join(f"{who or 'ghost'}: {what}" for who, what in verdicts.items())),
        ("Review requested", ", ".join(each.login for each in head.requested_reviewers)),
    ]
