"""The deps.dev API: its endpoints and the shapes of its replies."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from pydantic import Field

from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import NotFound
from parkour_mcp.net.client import Client
from parkour_mcp.sources.common.deps_dev import BASE, SERVICE, DepsModel, Scored, project_url
from parkour_mcp.sources.packages.names import Coordinates, segment

T = TypeVar("T")


class Key(DepsModel):
    id: str = ""
    name: str = ""
    version: str = ""

    def over(self, asked: Coordinates) -> Coordinates:
        """The service's spelling of what was asked for."""
        return replace(asked, name=self.name or asked.name, version=self.version or asked.version)


class PackageRelease(DepsModel):
    version_key: Key
    published_at: str = ""
    is_default: bool = False
    is_deprecated: bool = False
    deprecated_reason: str = ""


class PackageRecord(DepsModel):
    expects = ("versions",)
    package_key: Key
    versions: tuple[PackageRelease, ...] = ()

    @property
    def default(self) -> PackageRelease | None:
        """The newest stands in where the registry marks none."""
        return max(self.versions, key=lambda v: (v.is_default, v.published_at), default=None)


class Link(DepsModel):
    label: str = ""
    url: str = ""


class Related(DepsModel):
    project_key: Key = Field(default_factory=Key)
    relation_type: str = ""
    relation_provenance: str = ""


class Attestation(DepsModel):
    verified: bool = False
    source_repository: str = ""
    commit: str = ""


class ProjectStatus(DepsModel):
    status: str = ""
    reason: str = ""


class Version(PackageRelease):
    licenses: tuple[str, ...] = ()
    advisory_keys: tuple[Key, ...] = ()
    links: tuple[Link, ...] = ()
    related_projects: tuple[Related, ...] = ()
    attestations: tuple[Attestation, ...] = ()
    project_status: ProjectStatus = Field(default_factory=ProjectStatus)


class Advisory(DepsModel):
    advisory_key: Key
    url: str = ""
    title: str = ""
    aliases: tuple[str, ...] = ()
    cvss3_score: float = Field(0, ge=0, le=10)
    cvss3_vector: str = ""

    @property
    def score(self) -> float | None:
        """The service sends 0 without a vector for what nobody has scored."""
        return self.cvss3_score if self.cvss3_score or self.cvss3_vector else None


class DependencyNode(DepsModel):
    version_key: Key
    relation: str = ""
    bundled: bool = False
    errors: tuple[str, ...] = ()


class Edge(DepsModel):
    from_node: int = 0
    to_node: int = 0
    requirement: str = ""


class DependencyGraph(DepsModel):
    expects = ("nodes", "error")
    nodes: tuple[DependencyNode, ...] = ()
    edges: tuple[Edge, ...] = ()
    error: str = ""


class Fuzzing(DepsModel):
    line_count: int = 0
    line_cover_count: int = 0


class Project(Scored):
    project_key: Key
    description: str = ""
    homepage: str = ""
    license: str = ""
    stars_count: int | None = None
    forks_count: int | None = None
    open_issues_count: int | None = None
    oss_fuzz: Fuzzing | None = None


class DepsDev:
    def __init__(self, http: Client) -> None:
        self._http = http

    async def package(self, wanted: Coordinates) -> PackageRecord:
        cause = say("deps.dev has no such {} package", wanted.ecosystem)
        hint = say("check the name's spelling and case; a new package can take days to appear")
        return await self._get(_package_url(wanted), PackageRecord, cause, hint)

    async def version(self, wanted: Coordinates, shape: type[T], facet: str = "") -> T:
        """`facet` is `:dependencies` or `:requirements`."""
        cause = say("deps.dev has no such version of this {} package", wanted.ecosystem)
        hint = say("give one exact version; a new release can take days to appear")
        if listed := replace(wanted, version="").call(say("package")):
            hint = say("{}. The known versions: {}", hint, listed)
        url = f"{_package_url(wanted)}/versions/{segment(wanted.version)}{facet}"
        return await self._get(url, shape, cause, hint)

    async def project(self, name: str) -> Project:
        cause = say("deps.dev has no record of this repository")
        hint = say("check the name; small repositories that publish no package are often absent")
        return await self._get(project_url(name), Project, cause, hint)

    async def advisory(self, name: str) -> Advisory:
        cause = say("deps.dev has no advisory with this id")
        hint = say("give its OSV id, such as GHSA-…; osv.dev lists the ids of a CVE")
        return await self._get(f"{BASE}/advisories/{segment(name)}", Advisory, cause, hint)

    async def _get(self, url: str, shape: type[T], missing: Safe, hint: Safe) -> T:
        response = await self._http.get(url, service=SERVICE, tolerate=(404,))
        if response.status == 404:
            raise NotFound(missing, hint)
        return response.json(shape)


def _package_url(wanted: Coordinates) -> str:
    return f"{BASE}/systems/{wanted.ecosystem.value}/packages/{segment(wanted.name)}"
