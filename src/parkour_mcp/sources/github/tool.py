"""The `github` tool. Searches are answered here; all else is a URL for the reader."""

from __future__ import annotations

import re
from typing import Literal
from urllib.parse import parse_qsl, urldefrag, urlencode, urlsplit

from pydantic import Field

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.net.urls import normalise
from parkour_mcp.sources.base import Ask
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.sources.github import urls
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.quota import SEARCH_BUCKETS
from parkour_mcp.sources.github.targets import MAX_LIMIT, TOOL, Repo, TargetKind
from parkour_mcp.sources.github.writing import FROM_API
from parkour_mcp.toolspec import Arguments, Delegate

DESCRIPTION = (
    "Search and read GitHub through its API. repo gives metadata and README; pull_request gives"
    " comments, reviews, checks and the diff; search_code needs a token."
    " For one comment, file diff or definition, pass the URL to {web_fetch_sections}, then"
    " {web_fetch_incisive}."
)
_DEFAULT_LIMIT = 10
_SEARCHES = {"search_issues": "issues", "search_code": "code", "search_repos": "repositories"}
_URL = re.compile(r"(?:[a-z+]+://|git@|(?:\w+\.)?github(?:usercontent)?\.com/)", re.IGNORECASE)
_NAME = re.compile(r"/?([^/\s]+/[^/\s#@:]+)(?:([/#@:]|\s+#?)(.*))?", re.DOTALL)
_FILE = re.compile(r"(.*?)(#L[0-9]+(?:-L?[0-9]+)?)?", re.DOTALL)


class GitHubArguments(Arguments):
    action: Literal[
        "search_issues",
        "search_code",
        "search_repos",
        "repo",
        "tree",
        "issue",
        "pull_request",
        "file",
        "issue_templates",
        "commit",
        "compare",
        "releases",
    ] = Field(description="What to get")
    query: str = Field(
        max_length=2000,
        description="Searches: GitHub syntax (repo: is: label: language:). issue, pull_request:"
        " owner/repo#123. file, tree: owner/repo/path. commit: owner/repo@sha. compare:"
        " owner/repo@base...head. Others: owner/repo. Or a URL",
    )
    ref: str | None = Field(
        None, description="Branch, tag or SHA for file, tree, commit; tag or latest for releases"
    )
    limit: int = Field(_DEFAULT_LIMIT, description="Results per page, up to 100")
    page: int = Field(1, description="Page of results")

    @property
    def paging(self) -> dict[str, int]:
        return {"per_page": min(max(self.limit, 1), MAX_LIMIT), "page": max(self.page, 1)}


async def run(api: GitHubApi, given: GitHubArguments) -> Reply | Delegate:
    query = given.query.strip()
    if not query:
        raise BadInput(say("query is empty"), _form(given.action))
    if given.action in _SEARCHES:
        return await _search(api, given, query)
    if _URL.match(query):
        url = normalise(query)
        target = urls.parse(Ask(*urldefrag(url)))
        if target is None:
            raise BadInput(say("query is not a GitHub URL"), _form(given.action))
        if target.kind is not TargetKind.REPOSITORY or given.action == "repo":
            ignored = say("ref was ignored, because query is a URL") if given.ref else None
            return _at_page(url, given.page, Front(warning=ignored))
        query = str(target.repo)
    return _by_name(given, query)


def _by_name(given: GitHubArguments, query: str) -> Delegate:
    named = None if urls.climbs(query) else _NAME.fullmatch(query)
    repo = Repo.parse(named[1]) if named else None
    address = (
        _address(given, repo, named[2] or "", (named[3] or "").strip()) if named and repo else None
    )
    if not address:
        cause = say("{} cannot read the query {}", echo(given.action), echo(query))
        searched = NextCall(TOOL, action=say("search_repos"), query=echo(query))
        front = Front(see_also=None if repo else say("to find a repository: {}", searched))
        raise BadInput(cause, _form(given.action), front=front)
    takes_ref = given.action in ("file", "tree", "commit", "compare", "releases")
    ignored = say("{} takes no ref", echo(given.action)) if given.ref and not takes_ref else None
    return _at_page(address, given.page, Front(warning=ignored))


def _at_page(url: str, page: int, front: Front) -> Delegate:
    """The reading of a URL at the caller's page, if it has pages."""
    if page <= 1:
        return Delegate({"url": url}, front)
    parts = urlsplit(url)
    query = urlencode(dict(parse_qsl(parts.query)) | {"page": page})
    paged = parts._replace(query=query).geturl()
    target = urls.parse(Ask(*urldefrag(paged)))
    if target and target.page == page:
        return Delegate({"url": paged}, front)
    ignored = say("page was ignored, because this has no such pages")
    return Delegate({"url": url}, front + Front(warning=ignored))


def _address(given: GitHubArguments, repo: Repo, mark: str, rest: str) -> str | None:
    """`rest` follows the repository's name in the query, after `mark`."""
    ref = (given.ref or "").strip()
    match given.action:
        case "repo" | "issue_templates" if not rest:
            return repo.web("" if given.action == "repo" else "issues/new/choose")
        case "issue" | "pull_request":
            found = re.fullmatch(r"(?:issues/|pulls?/)?([0-9]{1,12})(#[\w-]+)?", rest)
            view = "issues" if given.action == "issue" else "pull"
            return found and repo.web(view, found[1]) + (found[2] or "")
        case "file" | "tree":
            if mark == "@":
                ref, _, rest = rest.partition("/")
            found = _FILE.fullmatch(rest.strip("/"))
            assert found
            view = "blob" if given.action == "file" and rest else "tree"
            return repo.at(view, ref or "HEAD", found[1]) + (found[2] or "")
        case "commit":
            sha = rest.removeprefix("commit/") or ref
            return repo.web("commit", sha) if sha else repo.web("commits", **given.paging)
        case "compare" if rest or ref:
            return repo.web("compare", rest.removeprefix("compare/") or ref)
        case "releases":
            tag = re.sub(r"^releases(?:/tag/|/|$)", "", rest) or ref
            if not tag:
                return repo.web("releases", **given.paging)
            return repo.web("releases", "latest" if tag == "latest" else f"tag/{tag}")
    return None


def _form(action: str) -> Safe:
    if action in _SEARCHES:
        return say("give words and qualifiers, such as: timeout repo:owner/repo")
    forms = {
        "issue": say("owner/repo#123"),
        "pull_request": say("owner/repo#123"),
        "file": say("owner/repo/path"),
        "tree": say("owner/repo/path"),
        "commit": say("owner/repo@sha"),
        "compare": say("owner/repo@base...head"),
    }
    return say("write query as {}", forms.get(action, say("owner/repo")))


async def _search(api: GitHubApi, given: GitHubArguments, query: str) -> Reply:
    # Its models would slow the start.
    from parkour_mcp.sources.github.search import GitHubSearch, search

    kind, paging = _SEARCHES[given.action], given.paging
    asked = GitHubSearch(kind, query, paging["per_page"], paging["page"])
    results = await search(api, asked)
    limit = None if asked.limit == _DEFAULT_LIMIT else asked.limit
    following = NextCall(
        TOOL, action=echo(given.action), query=echo(query), limit=limit, page=asked.page + 1
    )
    front = (
        FROM_API
        + Front(query=echo(query))
        + results.front
        + api.quota.warning(SEARCH_BUCKETS[kind])
    )
    more = following if results.has_more else None
    return listing(results.rows, front, empty=results.advice, more=more, skipped=asked.skipped)
