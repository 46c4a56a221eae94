"""A package and one version of it, as documents. What is wrong with it comes first."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from parkour_mcp.calls import optional
from parkour_mcp.document import Builder, Document, table
from parkour_mcp.envelope import FETCH, Front, NextCall, ident, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.sources.common.deps_dev import SERVICE
from parkour_mcp.sources.packages.api import (
    Advisory,
    DepsDev,
    PackageRecord,
    PackageRelease,
    Version,
)
from parkour_mcp.sources.packages.names import Coordinates
from parkour_mcp.sources.packages.security import severity
from parkour_mcp.sources.packages.versions import order

VERSIONS_SHOWN = 20
ADVISORIES_LOADED = 20


def identity(subject: Coordinates) -> Front:
    return Front(
        api=SERVICE.name,
        ecosystem=subject.ecosystem,
        package=subject.safe_name,
        version=subject.safe_version,
    )


def default_release(package: PackageRecord) -> PackageRelease:
    if package.default is None:
        cause = say("deps.dev lists no version of this package")
        raise NotFound(cause, say("it may have been unpublished; check its registry"))
    return package.default


async def package_document(api: DepsDev, asked: Coordinates) -> Document:
    package = await api.package(asked)
    subject, release = package.package_key.over(asked), default_release(package)
    default = release.version_key.over(subject)
    builder = Builder(str(subject))
    front = identity(subject) + Front(
        default_version=default.safe_version, versions=len(package.versions)
    )
    if not release.is_default:
        front += Front(note=say("the registry marks no default version, so this is the newest"))
    version = await optional(api.version(default, Version))
    front += _deprecation(builder, version or release)
    if version:
        front += await _advisories(builder, api, version) + _details(builder, default, version)
    else:
        front += Front(warning=say("advisories and licence not checked: the look-up failed"))
    builder.heading("Versions", 2)
    builder.text(_version_table(subject, package, VERSIONS_SHOWN))
    if len(package.versions) > VERSIONS_SHOWN:
        every = NextCall(FETCH, url=link(f"{subject.url}/versions"))
        front += Front(hint=say("the highest {} are listed; all: {}", VERSIONS_SHOWN, every))
    return builder.build(front)


async def versions_document(api: DepsDev, asked: Coordinates) -> Document:
    package = await api.package(asked)
    subject = package.package_key.over(replace(asked, version=""))
    builder = Builder(f"Versions of {subject}")
    builder.text(_version_table(subject, package))
    return builder.build(identity(subject) + Front(versions=len(package.versions)))


async def version_document(api: DepsDev, asked: Coordinates) -> Document:
    version = await api.version(asked, Version)
    subject = version.version_key.over(asked)
    builder = Builder(str(subject))
    front = identity(subject) + _deprecation(builder, version)
    front += await _advisories(builder, api, version) + _details(builder, subject, version)
    return builder.build(front)


def _deprecation(builder: Builder, release: PackageRelease) -> Front:
    front = Front()
    if release.is_deprecated:
        reason = release.deprecated_reason or "no reason given"
        builder.fields([(f"Deprecated ({release.version_key.version})", reason)])
        front += Front(warning=say("this version is deprecated"))
    if isinstance(release, Version):
        standing = release.project_status
        if standing.status.lower() not in ("", "active"):
            builder.fields([("Project status", standing.status), ("Reason", standing.reason)])
            front += Front(warning=say("the registry marks this project as no longer active"))
    return front


async def _advisories(builder: Builder, api: DepsDev, version: Version) -> Front:
    names = list(dict.fromkeys(key.id for key in version.advisory_keys if key.id))
    if "advisory_keys" not in version.model_fields_set:
        return Front(warning=say("advisories not checked: the record has an unexpected shape"))
    if not names:
        return Front(advisories=0)
    found = await asyncio.gather(*(optional(api.advisory(n)) for n in names[:ADVISORIES_LOADED]))
    loaded = {name: each for name, each in zip(names, found, strict=False) if each}
    builder.heading(f"Advisories for {version.version_key.version}", 2)
    if loaded:
        worst_first = sorted(loaded.items(), key=lambda pair: -(pair[1].score or 0))
        rows = [_advisory_row(name, each) for name, each in worst_first]
        builder.text(table([("Id", "CVSS 3", "Title", "Aliases"), *rows]))
    front = Front(advisories=len(names))
    if rest := [name for name in names if name not in loaded]:
        builder.fields([("Details not loaded", ", ".join(rest))])
        if first := ident(rest[0], r"[A-Z]{2,12}-[A-Za-z0-9-]{1,20}"):
            call = NextCall("packages", action=say("advisory"), query=first)
            front += Front(hint=say("{} lack details; read one with {}", len(rest), call))
    return front


def _advisory_row(name: str, advisory: Advisory) -> tuple[str, ...]:
    return name, severity(advisory), advisory.title, ", ".join(advisory.aliases)


def _details(builder: Builder, subject: Coordinates, version: Version) -> Front:
    repositories = [
        each
        for each in version.related_projects
        if each.relation_type == "SOURCE_REPO" and each.project_key.id
    ]
    repository = min(
        repositories, key=lambda each: "UNVERIFIED" in each.relation_provenance, default=None
    )
    name = repository.project_key.id if repository else ""
    claimed = repository and "UNVERIFIED" in repository.relation_provenance
    built = [f"{a.source_repository} {a.commit}" for a in version.attestations if a.verified]
    builder.heading(f"Version {subject.version}", 2)
    builder.fields(
        [
            ("Published", version.published_at[:10]),
            ("Licence", ", ".join(version.licenses) or "unknown"),
            ("Repository", name + (" (the package's own claim, unverified)" if claimed else "")),
            ("Verified attestation", "; ".join(dict.fromkeys(built))),
            *((each.label.replace("_", " ").capitalize(), each.url) for each in version.links),
        ]
    )
    project = ident(name, r"[a-z]+\.(?:com|org)(?:/[\w.-]{1,60}){2,4}")
    scorecard = project and NextCall("packages", action=say("project"), query=project)
    return Front(see_also=subject.call(say("dependencies"))) + Front(see_also=scorecard)


def _version_table(subject: Coordinates, package: PackageRecord, limit: int | None = None) -> str:
    releases = sorted(
        package.versions,
        key=lambda each: (order(subject.ecosystem, each.version_key.version), each.published_at),
        reverse=True,
    )
    rows = [(v.version_key.version, v.published_at[:10], _remarks(v)) for v in releases[:limit]]
    return table([("Version", "Published", "Notes"), *rows])


def _remarks(release: PackageRelease) -> str:
    deprecated = f"deprecated: {release.deprecated_reason}".removesuffix(": ")
    remarks = ["default"] * release.is_default + [deprecated] * release.is_deprecated
    return "; ".join(remarks)
