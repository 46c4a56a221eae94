"""The `packages` tool, and the deps.dev URLs at which its answers are read."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import Field

from parkour_mcp.document import Document
from parkour_mcp.envelope import Front, NextCall, echo, say
from parkour_mcp.errors import BadInput
from parkour_mcp.net.probe import Probe
from parkour_mcp.sources.base import Ask, Route, Source
from parkour_mcp.sources.packages import names, releases, security
from parkour_mcp.sources.packages.api import DepsDev
from parkour_mcp.sources.packages.dependencies import dependencies_document
from parkour_mcp.sources.packages.names import Coordinates, Ecosystem
from parkour_mcp.toolspec import Arguments, Delegate, Tool

Load = Callable[[], Awaitable[Document]]

_DESCRIPTION = (
    "Look up a software package on deps.dev: versions, licence, deprecation, advisories,"
    " dependencies, and a repository's OpenSSF Scorecard (project)."
)


class PackagesArguments(Arguments):
    action: Literal["package", "version", "dependencies", "project", "advisory"] = Field(
        description="What to show"
    )
    query: str = Field(
        max_length=500,
        description="ecosystem/name[@version] with pypi, npm, cargo, go, maven (group:artifact),"
        " nuget or rubygems. project: github.com/owner/repo. advisory: GHSA-…",
    )


class Packages(Source):
    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("packages", "Packages", _DESCRIPTION, PackagesArguments, self._run)]

    def probes(self) -> Sequence[Probe]:
        url = "https://api.deps.dev/v3/advisories/GHSA-crjr-9rc5-ghw8"
        return [Probe("deps.dev", url, b'"advisoryKey"')]

    def route(self, ask: Ask) -> Route | None:
        if ask.host not in ("deps.dev", "www.deps.dev"):
            return None
        load = self._loader([unquote(part) for part in ask.path.strip("/").split("/")])
        # The site is a JavaScript application, so its plain page holds nothing.
        return load and Route(f"packages:{ask.path.rstrip('/')}", load, fallback=False)

    def _loader(self, path: list[str]) -> Load | None:
        api = DepsDev(self.http)
        if not all(part.strip(".") for part in path):
            return None
        match path:
            case ["project", forge, *rest] if forge in names.FORGES:
                project = names.project_id("/".join([names.FORGES[forge], *rest]))
                return partial(security.project_document, api, project) if project else None
            case ["advisory", "osv", name]:
                return partial(security.advisory_document, api, name)
            case [system, name, *rest] if ecosystem := Ecosystem.named(system):
                if name.startswith("@") and "/" not in name and rest:  # a scope, left unencoded
                    name, rest = f"{name}/{rest[0]}", rest[1:]
                return _package_loader(api, Coordinates(ecosystem, name), rest)
        return None

    async def _run(self, given: PackagesArguments) -> Delegate:
        if given.action == "project":
            return Delegate({"url": _project_url(given.query)})
        if given.action == "advisory":
            return Delegate({"url": _advisory_url(given.query)})
        asked, front = names.coordinates(given.query), Front()
        if given.action == "package":
            if asked.version:
                call = NextCall("packages", action=say("version"), query=echo(given.query))
                front = Front(warning=say("the version was ignored; to read it, call {}", call))
            return Delegate({"url": replace(asked, version="").url}, front)
        if not asked.version:
            package = await DepsDev(self.http).package(asked)
            asked = releases.default_release(package).version_key.over(asked)
            front = Front(note=say("no version was given, so this is the default one"))
        facet = "/dependencies" if given.action == "dependencies" else ""
        return Delegate({"url": asked.url + facet}, front)


def _package_loader(api: DepsDev, package: Coordinates, rest: list[str]) -> Load | None:
    match rest:
        case []:
            return partial(releases.package_document, api, package)
        case ["versions"] | [_, "versions"]:
            return partial(releases.versions_document, api, package)
        case [version]:
            return partial(releases.version_document, api, replace(package, version=version))
        case [version, "dependencies"]:
            return partial(dependencies_document, api, replace(package, version=version))
    return None


def _project_url(query: str) -> str:
    project = names.project_id(query)
    if project is None:
        raise BadInput(
            say("{} is not a repository on GitHub, GitLab or Bitbucket", echo(query)),
            say("write it like github.com/pallets/flask"),
        )
    host, _, path = project.partition("/")
    return f"{names.SITE}/project/{host.partition('.')[0]}/{names.segment(path)}"


def _advisory_url(query: str) -> str:
    advisory = names.advisory_id(query)
    if advisory is None:
        cause = say("{} is not an advisory id", echo(query))
        raise BadInput(cause, say("give an OSV id, such as GHSA-crjr-9rc5-ghw8"))
    return f"{names.SITE}/advisory/osv/{names.segment(advisory)}"
