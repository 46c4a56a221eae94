"""A repository: its metadata, its README, and what is looked up beside them."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from parkour_mcp.calls import optional
from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import NotFound, ParkourError, RateLimited
from parkour_mcp.scholar.citation import byline
from parkour_mcp.scholar.identifiers import shown_doi
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Citable
from parkour_mcp.sources.common import deps_dev, untrusted_yaml
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github import files, templates
from parkour_mcp.sources.github.api import GitHubApi
from parkour_mcp.sources.github.citation import cited_work
from parkour_mcp.sources.github.models import DirectoryEntry, Repository
from parkour_mcp.sources.github.targets import RAW, Repo, Target, address
from parkour_mcp.sources.github.urls import Query
from parkour_mcp.sources.github.writing import day, fetch, finish, present, row

_SCORECARD_SECONDS = 3
_SPARE = 20  # with fewer requests left, none is spent on a hint


async def repository(api: GitHubApi, target: Target) -> Document | Citable:
    try:
        about = await api.json(target.repo.api(), Repository)
    except RateLimited as error:
        return await _readme_alone(api, target, error)
    repo, ref = Repo.parse(about.full_name) or target.repo, about.default_branch
    readme, citation, forms, score = await asyncio.gather(
        attempt(_readme(api, repo, ref, target.query)),
        optional(_citation(api, repo, ref)),
        optional(_announce_templates(api, repo, about)),
        optional(_scorecard(api, repo, about), _SCORECARD_SECONDS),
    )
    work, whole = citation or (None, Front(note=say("CITATION.cff was not checked")))
    builder = Builder(about.full_name)
    builder.fields([*_facts(about), ("Cite as", work and _cite_as(work))])
    front = Front(type=say("repository"))
    if str(repo).lower() != str(target.repo).lower():
        front += Front(note=say("the repository is now {}", repo.safe))
    if isinstance(readme, Document):
        builder.embed(readme)
    elif isinstance(readme, NotFound):
        whole += Front(note=say("it has no README"))
    else:
        front += Front(warning=say("the README was not loaded: {}", readme.cause))
    whole += score or Front(openssf_scorecard=say("not checked"))
    whole += Front(hint=say("its files: {}", repo.call("tree"))) + (forms or Front())
    document = finish(builder, front, whole)
    return Citable(document, work) if work else document


async def _readme_alone(api: GitHubApi, target: Target, limit: RateLimited) -> Document:
    readme = await attempt(_usual_readme(api, target.repo, "HEAD", target.query))
    if isinstance(readme, ParkourError):
        raise limit
    warning = say("only the README was read, because {}", limit.cause)
    return replace(
        readme, front=files.FROM_RAW + Front(warning=warning, hint=limit.hint) + readme.front
    )


def _facts(about: Repository) -> list[tuple[str, object]]:
    return [
        ("About", about.description),
        ("Status", present(about.archived and "archived", about.private and "private")),
        ("Fork of", about.parent and about.parent.full_name),
        ("Website", about.homepage),
        ("Language", about.language),
        ("Licence", about.license),
        ("Topics", ", ".join(about.topics)),
        ("Stars", f"{about.stargazers_count:,}"),
        ("Forks", f"{about.forks_count:,}"),
        ("Open issues and pull requests", about.open_issues_count),
        ("Default branch", about.default_branch),
        ("Created", day(about.created_at)),
        ("Last push", day(about.pushed_at)),
    ]


async def _usual_readme(api: GitHubApi, repo: Repo, ref: str, query: Query) -> Document:
    response = await api.raw(address(RAW, str(repo), ref, "README.md"))
    if files.may_be_link(response.body):
        raise NotFound(say("README.md is a symbolic link"))
    return await files.convert(api, response.body, repo.at("blob", ref, "README.md"), query)


async def _readme(api: GitHubApi, repo: Repo, ref: str, query: Query) -> Document:
    """Most are README.md, which costs no quota. The API knows the other names and places."""
    usual = await attempt(_usual_readme(api, repo, ref, query))
    if isinstance(usual, Document):
        return usual
    entry = await api.json(repo.api("readme"), DirectoryEntry)
    body = files.decoded(entry)
    if body is None:
        body = (await api.raw(address(RAW, str(repo), ref, entry.path))).body
    return await files.convert(api, body, repo.at("blob", ref, entry.path), query)


async def _citation(api: GitHubApi, repo: Repo, ref: str) -> tuple[Work | None, Front]:
    try:
        url = address(RAW, str(repo), ref, "CITATION.cff")
        response = await api.raw(url, untrusted_yaml.MAX_BYTES)
    except NotFound:
        return None, Front()
    (fields,) = await api.context.workers.run(untrusted_yaml.load_all, [response.body])
    if work := cited_work(fields or {}, repo.web()):
        return work, Front()
    written = fetch(repo.at("blob", ref, "CITATION.cff"))
    return None, Front(note=say("its CITATION.cff gives no usable citation: {}", written))


def _cite_as(work: Work) -> str:
    return row(work.title, byline(work), work.year, shown_doi(work.doi) or work.arxiv)


async def _announce_templates(api: GitHubApi, repo: Repo, about: Repository) -> Front:
    if not about.has_issues or about.archived or api.quota.remaining() < _SPARE:
        return Front()
    found = await templates.folder(api, repo)
    if not found and api.has_token:
        found = await templates.folder(api, templates.owners_defaults(repo))
    hint = say("before filing an issue, read its templates: {}", repo.call("issue_templates"))
    return Front(hint=hint if found else None)


async def _scorecard(api: GitHubApi, repo: Repo, about: Repository) -> Front:
    if about.private:  # its name is not for a third party
        return Front()
    url = deps_dev.project_url(f"github.com/{repo}".lower())
    http = api.context.http
    response = await http.get(url, service=deps_dev.SERVICE, tolerate=(404,), retry=False)
    card = response.json(deps_dev.Scored).scorecard if response.status != 404 else None
    return card.front() if card and card.is_scored else Front()
