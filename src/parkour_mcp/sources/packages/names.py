"""How packages, projects and advisories are named, in a query and in a URL."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from urllib.parse import quote

from parkour_mcp.envelope import NextCall, Safe, echo, ident, joined, say
from parkour_mcp.errors import BadInput

SITE = "https://deps.dev"


class Ecosystem(Enum):
    PYPI = "pypi"
    NPM = "npm"
    CARGO = "cargo"
    GO = "go"
    MAVEN = "maven"
    NUGET = "nuget"
    RUBYGEMS = "rubygems"

    @classmethod
    def named(cls, name: str) -> Ecosystem | None:
        name = _ALIASES.get(name.lower(), name.lower())
        return next((each for each in cls if each.value == name), None)


_ALIASES = {"crates": "cargo", "golang": "go", "gems": "rubygems"}
FORGES = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_PROJECT = re.compile(
    r"(?:(?:git\+)?(?:https?|ssh|git)://)?(?:git@|www\.)?(github\.com|gitlab\.com|bitbucket\.org)"
    r"[/:]([\w-][\w.-]*(?:/[\w.-]+)+)(?:[/?#].*)?",
    re.ASCII | re.IGNORECASE | re.DOTALL,
)


def segment(text: str) -> str:
    return quote(text, safe="", errors="replace")


@dataclass(frozen=True)
class Coordinates:
    ecosystem: Ecosystem
    name: str
    version: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()

    @property
    def url(self) -> str:
        parts = (self.ecosystem.value, self.name, self.version)
        return "/".join([SITE, *(segment(part) for part in parts if part)])

    @property
    def safe_name(self) -> Safe | None:
        return ident(self.name, r"[@\w][\w./:+~-]{0,120}")

    @property
    def safe_version(self) -> Safe | None:
        return ident(self.version, r"[A-Za-z]{0,8}\d[\w.+!~-]{0,56}")

    def call(self, action: Safe) -> NextCall | None:
        """None if the name or version is too odd to stand outside the fence."""
        name, version = self.safe_name, self.safe_version
        if name is None or (self.version and version is None):
            return None
        query = say("{}/{}", self.ecosystem, name)
        query = say("{}@{}", query, version) if version else query
        return NextCall("packages", action=action, query=query)


def coordinates(query: str) -> Coordinates:
    system, _, rest = query.strip().partition("/")
    ecosystem = Ecosystem.named(system.strip())
    if ecosystem is None:
        raise BadInput(
            say("{} does not start with a known ecosystem", echo(query)),
            say("write ecosystem/name[@version], with one of {}", joined(Ecosystem)),
        )
    name, version = (part.strip() for part in _split(ecosystem, rest.strip()))
    if not name.strip("./@") or (version and not version.strip(".")):
        raise BadInput(
            say("{} names no package", echo(query)), say("write it like npm/@types/node@22.0.0")
        )
    if ecosystem is Ecosystem.MAVEN and ":" not in name:
        raise BadInput(
            say("a Maven name is group:artifact"), say("write it like maven/com.google.guava:guava")
        )
    if ecosystem is Ecosystem.GO and version[:1].isdigit():
        version = "v" + version
    return Coordinates(ecosystem, name, "" if version == "latest" else version)


def _split(ecosystem: Ecosystem, text: str) -> tuple[str, str]:
    """Also as each ecosystem's own files write a pinned version."""
    if (at := text.rfind("@")) > 0:  # at 0 it opens an npm scope
        return text[:at], text[at + 1 :]
    if ecosystem is Ecosystem.PYPI:
        return text.partition("==")[::2]
    if ecosystem is Ecosystem.MAVEN and text.count(":") == 2:
        return text.rpartition(":")[::2]
    return text, ""


def project_id(text: str) -> str | None:
    """`host/owner/repo`, from that or from any URL inside the repository."""
    found = _PROJECT.fullmatch(text.strip())
    if not found:
        return None
    host = found[1].lower()
    # Only GitLab nests groups; its own pages start at `/-/`.
    parts = found[2].partition("/-/")[0].split("/")[: None if host == "gitlab.com" else 2]
    return "/".join([host, *parts]).removesuffix(".git")


def advisory_id(text: str) -> str | None:
    """OSV ids are case-sensitive: upper case, but for the tail of a GHSA id."""
    found = re.fullmatch(r"([A-Za-z]{2,12})-([A-Za-z0-9:.-]{1,40})", text.strip().split("/")[-1])
    if not found:
        return None
    prefix = found[1].upper()
    return f"{prefix}-{found[2].lower() if prefix == 'GHSA' else found[2]}"
