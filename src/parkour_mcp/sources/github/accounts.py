"""A user or an organisation."""

from __future__ import annotations

from datetime import datetime

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, NextCall, ident, say
from parkour_mcp.net.response import Model
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.github.api import GitHubApi, next_page, parsed
from parkour_mcp.sources.github.models import Repository
from parkour_mcp.sources.github.search import repository_row
from parkour_mcp.sources.github.targets import API, TOOL, WEB, Target, address
from parkour_mcp.sources.github.writing import day, fetch, finish

_LISTED = 30


class Account(Model):
    login: str
    type: str = ""
    name: str = ""
    bio: str = ""
    company: str = ""
    location: str = ""
    blog: str = ""
    public_repos: int | None = None
    followers: int | None = None
    created_at: datetime | None = None


async def account(api: GitHubApi, target: Target) -> Document:
    found = await api.json(address(API, "users", target.tail), Account)
    listed = await attempt(_repositories(api, target))
    builder = Builder(f"{found.name} ({found.login})" if found.name else found.login)
    builder.fields(
        [
            ("About", found.bio),
            ("Company", found.company),
            ("Location", found.location),
            ("Website", found.blog),
            ("Public repositories", found.public_repos),
            ("Followers", found.followers),
            ("Joined", day(found.created_at)),
        ]
    )
    front = Front(type=say("organization") if found.type == "Organization" else say("user"))
    if isinstance(listed, Exception):
        return finish(
            builder,
            front + Front(warning=say("its repositories were not loaded: {}", listed.cause)),
        )
    repositories, has_more = listed
    if repositories:
        builder.heading("Repositories", 2, line="Repositories, most recently pushed first")
        builder.text("\n".join(map(repository_row, repositories)))
    return finish(builder, front, _further(target) if has_more else None)


async def _repositories(api: GitHubApi, target: Target) -> tuple[list[Repository], bool]:
    paging = {"per_page": _LISTED, "page": target.page}
    response = await api.get(address(API, "users", target.tail, "repos", sort="pushed", **paging))
    return await parsed(response, list[Repository]), bool(next_page(response))


def _further(target: Target) -> Front:
    query = ident(f"user:{target.tail} sort:stars", r"user:[\w-]+ sort:stars")
    starred = NextCall(TOOL, action=say("search_repos"), query=query)
    following = fetch(address(WEB, target.tail, page=target.page + 1))
    return Front(hint=say("the next page: {}", following), see_also=say("by stars: {}", starred))
