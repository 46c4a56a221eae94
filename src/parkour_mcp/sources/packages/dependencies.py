"""What a version depends on: the resolved graph, or failing that what it declares."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic import AliasChoices, Field

from parkour_mcp.document import Builder, Document, table
from parkour_mcp.envelope import Front, say
from parkour_mcp.errors import NotFound
from parkour_mcp.sources.common.attempts import attempt
from parkour_mcp.sources.common.deps_dev import DepsModel
from parkour_mcp.sources.packages.api import DependencyGraph, DependencyNode, DepsDev, Key, Version
from parkour_mcp.sources.packages.names import Coordinates, Ecosystem
from parkour_mcp.sources.packages.releases import identity

_RESOLVED = (Ecosystem.NPM, Ecosystem.CARGO, Ecosystem.MAVEN, Ecosystem.PYPI)
_PARENTS_SHOWN = 3


class Requirement(DepsModel):
    """One shape for all ecosystems, which differ mostly in their words."""

    name: str = Field("", validation_alias=AliasChoices("name", "projectName"))
    requirement: str = Field(
        "", validation_alias=AliasChoices("requirement", "versionSpecifier", "version")
    )
    kind: str = Field("", validation_alias=AliasChoices("kind", "scope"))
    condition: str = Field("", validation_alias=AliasChoices("target", "environmentMarker"))
    extras: str | tuple[str, ...] = ""
    optional: bool | str = False

    @property
    def row(self) -> tuple[str, str, str]:
        extras = self.extras if isinstance(self.extras, str) else ",".join(self.extras)
        notes = (self.kind, "optional" if self.optional in (True, "true") else "", self.condition)
        name = f"{self.name}[{extras}]" if extras else self.name
        return name, self.requirement or "any", "; ".join(filter(None, notes))


class Manifest(DepsModel):
    dependencies: tuple[Requirement, ...] | Manifest = ()
    """npm nests its lists one level deeper."""
    direct_dependencies: tuple[Requirement, ...] = ()
    runtime_dependencies: tuple[Requirement, ...] = ()
    optional_dependencies: tuple[Requirement, ...] = ()
    peer_dependencies: tuple[Requirement, ...] = ()
    dev_dependencies: tuple[Requirement, ...] = ()
    indirect_dependencies: tuple[Requirement, ...] = ()
    dependency_groups: tuple[Manifest, ...] = ()
    target_framework: str = ""
    required_python_version: str = ""
    parent: Key | None = None

    def groups(self) -> Iterator[tuple[str, Sequence[Requirement]]]:
        if isinstance(self.dependencies, Manifest):
            yield from self.dependencies.groups()
        else:
            yield self.target_framework or "Dependencies", self.dependencies
        yield "Direct", self.direct_dependencies
        yield "Runtime", self.runtime_dependencies
        yield "Optional", self.optional_dependencies
        yield "Peer", self.peer_dependencies
        yield "Development", self.dev_dependencies
        yield "Indirect", self.indirect_dependencies
        for group in self.dependency_groups:
            yield from group.groups()


async def dependencies_document(api: DepsDev, asked: Coordinates) -> Document:
    graph = DependencyGraph(nodes=())
    if asked.ecosystem in _RESOLVED:
        with contextlib.suppress(NotFound):  # it is computed hours after a release, and can fail
            graph = await api.version(asked, DependencyGraph, ":dependencies")
    if graph.nodes and not (graph.error and len(graph.nodes) == 1):
        return _resolved(graph.nodes[0].version_key.over(asked), graph)
    try:
        manifests = await api.version(asked, dict[str, Manifest | None], ":requirements")
    except NotFound:
        raise await _why_missing(api, asked, graph.error) from None
    return _declared(asked, manifests.get(asked.ecosystem.value) or Manifest(), graph.error)


async def _why_missing(api: DepsDev, asked: Coordinates, problem: str) -> NotFound:
    """The service answers 404 both for an unknown version and for one that it has not analysed."""
    version = await attempt(api.version(asked, Version))
    if isinstance(version, NotFound):
        return version
    if isinstance(version, Version):
        cause = say("deps.dev has this version, but not its dependencies or requirements")
    else:
        cause = say("deps.dev has no dependencies for this version, and may not know the version")
    hint = say("try an earlier version, or read the manifest in the package's repository")
    return NotFound(cause, hint, detail=problem, front=Front(see_also=asked.call(say("version"))))


def _resolved(subject: Coordinates, graph: DependencyGraph) -> Document:
    constraints = {edge.to_node: edge.requirement for edge in graph.edges if edge.from_node == 0}
    parents: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for edge in graph.edges:
        if 0 <= edge.from_node < len(graph.nodes):
            parents[edge.to_node][graph.nodes[edge.from_node].version_key.name] = None
    direct, transitive = [], []
    for number, node in enumerate(graph.nodes[1:], 1):
        if number in constraints or node.relation == "DIRECT":
            direct.append((*_named(node), constraints.get(number, "")))
        else:
            transitive.append((*_named(node), _few(list(parents[number]))))
    builder = Builder(f"Dependencies of {subject}")
    front = identity(subject) + Front(direct_deps=len(direct), transitive_deps=len(transitive))
    problems = [("Graph", graph.error)] if graph.error else []
    problems += [(" ".join(_named(node)), text) for node in graph.nodes for text in node.errors]
    if problems:
        front += Front(warning=say("resolving met problems, so the graph may be incomplete"))
    elif not direct and not transitive:
        front += Front(note=say("this version has no dependencies"))
    _section(builder, "Problems", ("Where", "Problem"), problems)
    _section(builder, "Direct", ("Package", "Resolved", "Requirement"), direct)
    _section(builder, "Transitive", ("Package", "Resolved", "Required by"), transitive)
    return builder.build(front)


def _declared(subject: Coordinates, manifest: Manifest, problem: str) -> Document:
    builder = Builder(f"Requirements of {subject}")
    parent = manifest.parent
    builder.fields(
        [
            ("Not resolved", problem),
            ("Python", manifest.required_python_version),
            ("Parent POM", parent and f"{parent.name} {parent.version}".strip()),
        ]
    )
    groups = list(manifest.groups())
    for title, group in groups:
        _section(builder, title, ("Package", "Requirement", "Notes"), [each.row for each in group])
    own = (group for title, group in groups if title not in ("Development", "Indirect"))
    count = len({each.name for group in own for each in group})
    scope = say("this version") if subject.ecosystem in _RESOLVED else subject.ecosystem
    info = say("deps.dev has no resolved graph for {}; these are the declared requirements", scope)
    return builder.build(identity(subject) + Front(direct_deps=count, info=info))


def _named(node: DependencyNode) -> tuple[str, str]:
    return node.version_key.name + (" (bundled)" if node.bundled else ""), node.version_key.version


def _few(names: list[str]) -> str:
    more = len(names) - _PARENTS_SHOWN
    return ", ".join(names[:_PARENTS_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _section(
    builder: Builder, title: str, header: Sequence[str], rows: Sequence[Sequence[str]]
) -> None:
    if rows:
        builder.heading(title, 2)
        builder.text(table([header, *rows]))
