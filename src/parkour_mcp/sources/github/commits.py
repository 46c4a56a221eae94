"""One commit, a history, and a comparison."""

from __future__ import annotations

import re
from datetime import datetime
from urllib.parse import quote

from pydantic import Field

from parkour_mcp.document import Builder, Document, code_block
from parkour_mcp.envelope import Front, ident, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.net.response import Model, Response
from parkour_mcp.sources.github import checks, diffs
from parkour_mcp.sources.github.api import PAGE, GitHubApi, Pages, next_page, parsed
from parkour_mcp.sources.github.diffs import ChangedFile
from parkour_mcp.sources.github.models import GitHubUser, Repository
from parkour_mcp.sources.github.refs import Place, at_place
from parkour_mcp.sources.github.targets import Target
from parkour_mcp.sources.github.writing import (
    day,
    fetch,
    finish,
    list_document,
    more,
    row,
    unloaded,
)

_MOST_COMPARED_FILES = 300
_SHORT = 10


class Signature(Model):
    name: str = ""
    date: datetime | None = None


class GitCommit(Model):
    message: str = ""
    author: Signature = Field(default_factory=Signature)


class Parent(Model):
    sha: str


class Stats(Model):
    additions: int = 0
    deletions: int = 0


class Commit(Parent):
    commit: GitCommit
    author: GitHubUser = Field(default_factory=GitHubUser)
    parents: tuple[Parent, ...] = ()
    stats: Stats | None = None
    files: tuple[ChangedFile, ...] = ()

    @property
    def subject(self) -> str:
        return self.commit.message.strip().partition("\n")[0]

    @property
    def who(self) -> str:
        return self.author.login or self.commit.author.name


class Comparison(Model):
    status: str
    ahead_by: int = 0
    behind_by: int = 0
    total_commits: int = 0
    merge_base_commit: Parent | None = None
    commits: tuple[Commit, ...] = ()
    files: tuple[ChangedFile, ...] = ()


def commit_row(each: Commit) -> str:
    name = f"- {each.sha[:_SHORT]} {one_line(each.subject, 200)}"
    return row(name, each.who, day(each.commit.author.date))


async def commit(api: GitHubApi, target: Target) -> Document:
    repo, page = target.repo, target.page
    response = await api.get(repo.api("commits", target.tail, page=page if page > 1 else None))
    found = await parsed(response, Commit)
    pages: Pages[Commit] = Pages()
    if url := next_page(response):
        pages = await api.pages(url, Commit, page + 1, diffs.MOST_FILE_PAGES - 1)
    pages.loaded.insert(0, found)
    files = [file for each in pages.loaded for file in each.files]
    checked = await checks.beside(api, target, found.sha)
    builder = Builder(found.subject or found.sha)
    stats = found.stats
    builder.fields(
        [
            ("Commit", found.sha),
            ("Author", found.who),
            ("Date", day(found.commit.author.date)),
            ("Parents", ", ".join(parent.sha[:_SHORT] for parent in found.parents)),
            ("Changes", stats and f"+{stats.additions:,} -{stats.deletions:,}"),
            checked.fact,
        ]
    )
    if message := found.commit.message.strip().partition("\n")[2].strip():
        builder.heading("Message", 2)
        builder.text(code_block(message))
    checked.write(builder)
    diffs.write_diff(builder, files)
    front = Front(type=say("commit"), from_page=page if page > 1 else None) + checked.front
    front += _unlisted_files(found)
    front += unloaded(say("files"), pages, repo.web("commit", target.tail))
    return finish(builder, front, checked.calls)


async def history(api: GitHubApi, target: Target) -> Document:
    repo = target.repo
    filters = {name: target.query.get(name) for name in ("author", "since", "until")}

    async def load(place: Place) -> Response:
        paging = {"per_page": target.per_page(30), "page": target.page}
        return await api.get(
            repo.api("commits", sha=place.parameter, path=place.path, **paging, **filters)
        )

    place, response = await at_place(api, repo, target.rest or ("HEAD",), load)
    commits = await parsed(response, list[Commit])
    query = {**target.query, "page": str(target.page + 1)}
    following = repo.at("commits", place.ref, place.path, **query)
    front = more(response, following)
    if commits and (sha := ident(commits[0].sha[:_SHORT], "[0-9a-f]+")):
        front += Front(hint=say("read one: {}", repo.call("commit").but(ref=sha)))
    title = row(f"Commits of {repo}", place.parameter, place.path)
    return list_document(title, map(commit_row, commits), say("commits"), front)


async def compare(api: GitHubApi, target: Target) -> Document:
    repo = target.repo
    *bases, head = re.split(r"\.{2,3}", target.tail, maxsplit=1)
    base = "".join(bases) or (await api.json(repo.api(), Repository)).default_branch
    span = quote(f"{base}...{head}", safe="/:", errors="replace")
    paged = f"?per_page={PAGE}&page={target.page}" if target.query else ""
    response = await api.get(f"{repo.api('compare')}/{span}{paged}")
    found = await parsed(response, Comparison)
    builder = Builder(f"{repo}: {base}...{head}")
    builder.fields(
        [
            ("Status", f"{found.status} ({found.ahead_by} ahead, {found.behind_by} behind)"),
            ("Merge base", found.merge_base_commit and found.merge_base_commit.sha),
            ("Changes", diffs.total(found.files) if found.files else ""),
        ]
    )
    if found.commits:
        builder.heading("Commits", 2)
        builder.text("\n".join(map(commit_row, found.commits)))
    diffs.write_diff(builder, found.files)
    status = ident(found.status, "ahead|behind|diverged|identical")
    front = Front(type=say("comparison"), status=status)
    if found.ahead_by and target.page == 1:
        front += _unlisted_files(found)
    if len(found.files) >= _MOST_COMPARED_FILES:
        cut = say("GitHub lists at most {} files; compare a shorter range", _MOST_COMPARED_FILES)
        front += Front(warning=cut)
    return finish(builder, front, _about(found, target, response, f"{repo.web('compare')}/{span}"))


def _unlisted_files(found: Commit | Comparison) -> Front:
    warning = say("the changed files are not shown: GitHub answered in an unexpected shape")
    return Front(warning=None if "files" in found.model_fields_set else warning)


def _about(found: Comparison, target: Target, response: Response, url: str) -> Front:
    front = Front()
    if target.query:
        front += more(response, f"{url}?page={target.page + 1}")
    elif found.total_commits and not found.commits:
        front += Front(warning=say("no commits are listed: GitHub answered in an unexpected shape"))
    elif len(found.commits) < found.total_commits:
        shown = say("{} of {} commits are listed", len(found.commits), found.total_commits)
        front += Front(warning=say("{}; page through all: {}", shown, fetch(f"{url}?page=1")))
    if ".." in target.tail and "..." not in target.tail and found.behind_by:
        front += Front(warning=say("the API compares from the merge base, as three dots do"))
    if found.status == "behind":
        front += Front(note=say("the head has nothing that the base lacks; swap the two"))
    elif found.status == "identical":
        front += Front(note=say("the two are the same commit"))
    return front
