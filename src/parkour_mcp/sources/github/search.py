"""Searches for issues, code and repositories, and the lists that are searches in disguise."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from parkour_mcp.document import Document, code_block
from parkour_mcp.envelope import Front, NextCall, Safe, ident, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, NotConfigured
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.listing import more_results, showing
from parkour_mcp.sources.github.api import JSON, GitHubApi, parsed
from parkour_mcp.sources.github.models import GitHubIssue, Repository, RepositoryName
from parkour_mcp.sources.github.quota import SEARCH_BUCKETS
from parkour_mcp.sources.github.targets import API, TOOL, WEB, Repo, Target, address
from parkour_mcp.sources.github.writing import count, day, fetch, list_document, more, row

_MOST_RESULTS = 1000
_URL_PAGE = 25
_WITH_FRAGMENTS = "application/vnd.github.text-match+json"


class _TextMatch(Model):
    property: str = ""
    fragment: str = ""


class _CodeHit(Model):
    path: str
    repository: RepositoryName
    text_matches: tuple[_TextMatch, ...] = ()


class _SearchReply(Model):
    total_count: int
    incomplete_results: bool = False


class _Issues(_SearchReply):
    items: tuple[GitHubIssue, ...]


class _Repositories(_SearchReply):
    items: tuple[Repository, ...]


class _Code(_SearchReply):
    items: tuple[_CodeHit, ...]


Hits = TypeVar("Hits", bound=_SearchReply)


@dataclass(frozen=True)
class GitHubSearch:
    kind: str
    terms: str
    limit: int
    page: int
    sort: str = ""
    order: str = ""

    @property
    def skipped(self) -> int:
        return (self.page - 1) * self.limit


@dataclass(frozen=True)
class GitHubResults:
    rows: Sequence[str]
    front: Front
    has_more: bool
    advice: Safe
    """What to try when there are no rows."""


async def search(api: GitHubApi, asked: GitHubSearch) -> GitHubResults:
    if asked.skipped >= _MOST_RESULTS:
        cause = say("GitHub serves only the first {} results of a search", _MOST_RESULTS)
        raise BadInput(cause, say("narrow the query, for example with created: or repo:"))
    kinds = {"issues": _issues, "repositories": _repositories, "code": _code}
    return await kinds[asked.kind](api, asked)


async def _hits(api: GitHubApi, asked: GitHubSearch, shape: type[Hits], accept: str = JSON) -> Hits:
    paging = {"per_page": asked.limit, "page": asked.page}
    url = address(
        API, "search", asked.kind, q=asked.terms, sort=asked.sort, order=asked.order, **paging
    )
    return await parsed(await api.get(url, SEARCH_BUCKETS[asked.kind], accept), shape)


def _results(
    asked: GitHubSearch, hits: _SearchReply, rows: list[str], first: NextCall | None
) -> GitHubResults:
    last = asked.skipped + len(rows)
    front = Front(
        total_results=hits.total_count,
        warning=say("the search timed out, so hits may be missing")
        if hits.incomplete_results
        else None,
        hint=say("read one: {}", first) if first else None,
    )
    advice = say("go back to page 1") if hits.total_count else say("use fewer words or qualifiers")
    return GitHubResults(
        rows, front, bool(rows) and last < min(hits.total_count, _MOST_RESULTS), advice
    )


async def _issues(api: GitHubApi, asked: GitHubSearch) -> GitHubResults:
    note = Front()
    try:
        hits = await _hits(api, asked, _Issues)
    except BadInput as error:
        # Some kinds of token must say which of the two they search.
        if "is:issue" not in error.detail or "is:issue" in asked.terms:
            raise
        hits = await _hits(api, replace(asked, terms=f"{asked.terms} is:issue"), _Issues)
        note = Front(info=say("only issues were searched; add is:pr for pull requests"))
    rows = [issue_row(each) for each in hits.items]
    results = _results(asked, hits, rows, _reading(hits.items[0]) if rows else None)
    return replace(results, front=results.front + note)


def _name(issue: GitHubIssue) -> str:
    return f"{issue.repository_url.partition('/repos/')[2]}#{issue.number}"


def _reading(issue: GitHubIssue) -> NextCall | None:
    name = ident(_name(issue), r"[\w-]+/[\w.-]+#\d+")
    action = say("pull_request") if issue.pull_request else say("issue")
    return NextCall(TOOL, action=action, query=name) if name else None


def issue_row(issue: GitHubIssue) -> str:
    return row(
        f"- {_name(issue)} {one_line(issue.title, 300)}",
        f"{'pull request' if issue.pull_request else 'issue'} {issue.full_standing}",
        issue.user.login,
        day(issue.created_at),
        issue.comments and count(issue.comments, "comment"),
        issue.labels and f"labels: {one_line(issue.label_names, 200)}",
    )


async def _repositories(api: GitHubApi, asked: GitHubSearch) -> GitHubResults:
    hits = await _hits(api, asked, _Repositories)
    first = Repo.parse(hits.items[0].full_name) if hits.items else None
    rows = [repository_row(each) for each in hits.items]
    return _results(asked, hits, rows, first.call("repo") if first else None)


def repository_row(each: Repository) -> str:
    line = row(
        f"- {each.full_name}",
        count(each.stargazers_count, "star"),
        each.language,
        each.license,
        each.pushed_at and f"pushed {day(each.pushed_at)}",
        each.fork and "fork",
        each.archived and "archived",
    )
    return f"{line}: {one_line(each.description, 300)}" if each.description else line


async def _code(api: GitHubApi, asked: GitHubSearch) -> GitHubResults:
    if not api.has_token:
        hint = say("the user should {}", api.how_to_add_token)
        raise NotConfigured(say("GitHub's code search needs a token"), hint, front=_by_name(asked))
    hits = await _hits(api, asked, _Code, _WITH_FRAGMENTS)
    names = [f"{each.repository.full_name}/{each.path}" for each in hits.items]
    rows = [
        "\n".join([f"- {one_line(name)}", *_fragments(hit)])
        for name, hit in zip(names, hits.items, strict=True)
    ]
    repo = Repo.parse(hits.items[0].repository.full_name) if rows else None
    first = fetch(repo.at("blob", "HEAD", hits.items[0].path)) if repo else None
    results = _results(asked, hits, rows, first)
    scope = say("only default branches and files under 384 kB are searched, without regexes")
    return replace(results, advice=say("{}; {}", results.advice, scope))


def _fragments(hit: _CodeHit) -> list[str]:
    found = (each for each in hit.text_matches if each.property == "content")
    return [code_block(each.fragment[:1000]) for each in found][:3]


def _by_name(asked: GitHubSearch) -> Front:
    scope = re.search(r"\brepo:(\S+)", asked.terms)
    repo = Repo.parse(scope[1]) if scope else None
    if repo is None:
        return Front()
    return Front(see_also=say("file names need no token: {}", fetch(repo.web("find", "HEAD"))))


async def search_page(api: GitHubApi, target: Target) -> Document:
    """A search or an issue list that was asked for by its URL."""
    query = target.query
    asked = GitHubSearch(
        target.tail, query["q"], _URL_PAGE, target.page, query["sort"], query["order"]
    )
    results = await search(api, asked)
    front = results.front + showing(asked.skipped, len(results.rows))
    front += Front(hint=None if results.rows else results.advice)
    if results.has_more:
        is_pull = asked.kind == "issues" and re.search(r"\bis:(?:pr|pull-request)\b", asked.terms)
        kind = "pullrequests" if is_pull else asked.kind
        following = address(
            WEB, "search", q=asked.terms, type=kind, s=asked.sort, o=asked.order, p=asked.page + 1
        )
        front += more_results(fetch(following))
    return list_document(f"Search: {asked.terms}", results.rows, say("search"), front)


async def milestone(api: GitHubApi, target: Target) -> Document:
    repo, closed = target.repo, target.query.get("closed")
    state = "closed" if closed else "open"
    paging = {"per_page": _URL_PAGE, "page": target.page}
    response = await api.get(repo.api("issues", milestone=target.tail, state=state, **paging))
    issues = await parsed(response, list[GitHubIssue])
    name = next((each.milestone.title for each in issues if each.milestone), target.tail)
    whole = more(response, repo.web("milestone", target.tail, closed=closed, page=target.page + 1))
    if not closed:
        others = fetch(repo.web("milestone", target.tail, closed=1))
        whole += Front(hint=say("the closed ones: {}", others))
    title = f"Milestone {name} of {repo}: {state}"
    return list_document(title, map(issue_row, issues), say("milestone"), whole)
