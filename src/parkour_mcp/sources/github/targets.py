"""What a GitHub URL asks for, and the addresses of a repository."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import LiteralString
from urllib.parse import quote, urlencode

from parkour_mcp.envelope import NextCall, Safe, ident, say

WEB = "https://github.com"
API = "https://api.github.com"
RAW = "https://raw.githubusercontent.com"
TOOL = "github"
MAX_LIMIT = 100

OWNER = r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}"
_NAME = r"(?!\.\.?$)[A-Za-z0-9_.-]{1,100}"


class TargetKind(Enum):
    REPOSITORY = auto()
    TREE = auto()
    ALL_FILES = auto()
    FILE = auto()
    BLAME = auto()
    WIKI = auto()
    DOWNLOAD = auto()
    ISSUE = auto()
    PULL = auto()
    PULL_FILES = auto()
    PULL_COMMITS = auto()
    PULL_CHECKS = auto()
    CHECKS = auto()
    CHECK = auto()
    RUNS = auto()
    RUN = auto()
    JOB = auto()
    DISCUSSIONS = auto()
    DISCUSSION = auto()
    TEMPLATES = auto()
    MILESTONE = auto()
    COMMIT = auto()
    HISTORY = auto()
    COMPARE = auto()
    RELEASES = auto()
    RELEASE = auto()
    TAGS = auto()
    BRANCHES = auto()
    SEARCH = auto()
    GIST = auto()
    ACCOUNT = auto()
    UNSERVED = auto()


def address(base: str, *path: str | int, **query: str | int | None) -> str:
    """Slashes inside a part of the path are kept as separators."""
    url = "/".join([base, *(quote(str(part), errors="replace") for part in path if part != "")])
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{url}?{urlencode(given, errors='replace')}" if given else url


@dataclass(frozen=True)
class Repo:
    owner: str = ""
    name: str = ""

    @classmethod
    def parse(cls, text: str) -> Repo | None:
        found = re.fullmatch(f"({OWNER})/({_NAME})", text.removesuffix(".git"))
        return cls(found[1], found[2]) if found else None

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def safe(self) -> Safe:
        return ident(str(self), r"[\w-]+/[\w.-]+") or say("owner/repo")

    def call(self, action: LiteralString) -> NextCall:
        return NextCall(TOOL, action=ident(action, "[a-z_]+"), query=self.safe)

    def api(self, *path: str | int, **query: str | int | None) -> str:
        return address(f"{API}/repos/{self}", *path, **query)

    def web(self, *path: str | int, **query: str | int | None) -> str:
        return address(f"{WEB}/{self}", *path, **query)

    def at(self, view: str, ref: str, path: str = "", **query: str | int | None) -> str:
        """A web URL whose ref is one segment, so that a slash in it needs no look-up."""
        return address(f"{self.web(view)}/{quote(ref, safe='', errors='replace')}", path, **query)


@dataclass(frozen=True)
class Target:
    kind: TargetKind
    repo: Repo = field(default_factory=Repo)
    rest: tuple[str, ...] = ()
    """The decoded segments that say which one: a number, a ref and a path, a tag."""
    query: Mapping[str, str] = field(default_factory=dict)

    @property
    def key(self) -> str:
        # A raw URL's token opens the file, but does not change which file it is.
        query = sorted(pair for pair in self.query.items() if pair[0] != "token")
        return f"github {self.kind.name} {str(self.repo).lower()} {self.rest} {query}"

    @property
    def tail(self) -> str:
        return "/".join(self.rest)

    @property
    def page(self) -> int:
        return self._number("page", 1)

    def per_page(self, default: int) -> int:
        return min(self._number("per_page", default), MAX_LIMIT)

    def _number(self, name: str, default: int) -> int:
        given = self.query.get(name, "")
        return int(given) if re.fullmatch("[1-9][0-9]{0,8}", given) else default
