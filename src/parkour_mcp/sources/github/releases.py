"""Releases, tags and branches."""

from __future__ import annotations

from datetime import datetime

from pydantic import Field

from parkour_mcp.document import Builder, Document
from parkour_mcp.envelope import Front, ident, say
from parkour_mcp.envelope.tokens import tokens
from parkour_mcp.errors import NotFound
from parkour_mcp.net.response import Model
from parkour_mcp.sources.github import files
from parkour_mcp.sources.github.api import GitHubApi, parsed
from parkour_mcp.sources.github.commits import Parent
from parkour_mcp.sources.github.models import GitHubUser
from parkour_mcp.sources.github.targets import Target, TargetKind
from parkour_mcp.sources.github.writing import (
    count,
    day,
    fetch,
    finish,
    list_document,
    more,
    row,
    size,
)


class Asset(Model):
    name: str
    size: int = 0
    download_count: int = 0


class Release(Model):
    tag_name: str
    name: str = ""
    body: str = ""
    author: GitHubUser = Field(default_factory=GitHubUser)
    published_at: datetime | None = None
    draft: bool = False
    prerelease: bool = False
    assets: tuple[Asset, ...] = ()

    @property
    def title(self) -> str:
        if self.tag_name in self.name:
            return self.name
        return f"{self.tag_name}: {self.name}" if self.name else self.tag_name

    @property
    def stage(self) -> str:
        return "draft" if self.draft else "prerelease" if self.prerelease else ""


class _ListedRef(Model):
    name: str
    commit: Parent


async def releases(api: GitHubApi, target: Target) -> Document:
    repo, per_page = target.repo, target.per_page(10)
    response = await api.get(repo.api("releases", per_page=per_page, page=target.page))
    found = await parsed(response, list[Release])
    builder = Builder(f"Releases of {repo}")
    for each in found:
        assets = count(len(each.assets), "asset") if each.assets else ""
        line = row(each.title, day(each.published_at), each.stage, assets)
        entry = f"{line} ~{tokens(each.body)}"
        builder.heading(each.title, 2, each.tag_name, entry=entry, line=line)
        builder.text(each.body)
    whole = more(response, repo.web("releases", per_page=per_page, page=target.page + 1))
    with_assets = (ident(each.tag_name, r"[\w.+@/-]{1,80}") for each in found if each.assets)
    if tag := next(with_assets, None):
        whole += Front(hint=say("one release's assets: {}", repo.call("releases").but(ref=tag)))
    if not found:
        tags = say("a project may have only tags: {}", fetch(repo.web("tags")))
        whole += Front(note=say("no releases"), hint=tags)
    return finish(builder, Front(type=say("releases")), whole)


async def release(api: GitHubApi, target: Target) -> Document:
    repo, tag = target.repo, target.tail
    try:
        found = await api.json(repo.api("releases", f"tags/{tag}" if tag else "latest"), Release)
    except NotFound as error:
        error.front += _instead(target)
        raise
    builder = Builder(f"{repo} {found.title}")
    published = [("Published", day(found.published_at)), ("Author", found.author.login)]
    builder.fields([("Tag", found.tag_name), ("Stage", found.stage), *published])
    if found.body.strip():
        url = repo.at("blob", found.tag_name, "notes.md")
        notes = found.body.encode("utf-8", "replace")
        builder.embed(await files.convert(api, notes, url, target.query))
    if found.assets:
        builder.heading("Assets", 2)
        builder.fields([("Each is at", repo.web("releases/download", found.tag_name) + "/<name>")])
        rows = (
            row(f"- {each.name}", size(each.size), count(each.download_count, "download"))
            for each in found.assets
        )
        builder.text("\n".join(rows))
    return finish(builder, Front(type=say("release")))


def _instead(target: Target) -> Front:
    listed = Front(see_also=say("all releases, with prereleases: {}", target.repo.call("releases")))
    if not target.rest:
        return listed
    bare = fetch(target.repo.web("commit", target.tail))
    return listed + Front(see_also=say("for a tag without a release: {}", bare))


async def refs(api: GitHubApi, target: Target) -> Document:
    repo, per_page = target.repo, target.per_page(30)
    kind, name = (
        ("tags", say("tags")) if target.kind is TargetKind.TAGS else ("branches", say("branches"))
    )
    response = await api.get(repo.api(kind, per_page=per_page, page=target.page))
    rows = [row(f"- {each.name}", each.commit.sha[:10]) for each in response.json(list[_ListedRef])]
    whole = more(response, repo.web(kind, per_page=per_page, page=target.page + 1))
    return list_document(f"{kind.title()} of {repo}", rows, name, whole)
