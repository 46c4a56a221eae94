"""What a source is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlsplit

from parkour_mcp.clock import Clock
from parkour_mcp.convert.workers import Workers
from parkour_mcp.document import Document
from parkour_mcp.envelope import Front
from parkour_mcp.net.client import Client
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.response import Response
from parkour_mcp.net.urls import host_of
from parkour_mcp.scholar.copies import OpenCopy, TextVersion
from parkour_mcp.scholar.crossref import Crossref
from parkour_mcp.scholar.identifiers import Identifier
from parkour_mcp.scholar.matching import TitleIndex
from parkour_mcp.scholar.openalex import OpenAlex
from parkour_mcp.scholar.shelf.shelves import Shelves
from parkour_mcp.scholar.work import Work
from parkour_mcp.settings import Setting, Settings
from parkour_mcp.toolspec import Resource, Tool


@dataclass(frozen=True)
class Context:
    settings: Settings
    http: Client
    workers: Workers
    clock: Clock

    @cached_property
    def crossref(self) -> Crossref:
        """One for all sources, so that they share its queue and what it remembers."""
        return Crossref(self.http, self.clock)

    @cached_property
    def openalex(self) -> OpenAlex:
        """One for all, so that they share the day's allowance."""
        return OpenAlex(self.http, self.clock, self.settings)

    @cached_property
    def shelves(self) -> Shelves:
        return Shelves(self.settings)


@dataclass(frozen=True)
class Ask:
    """A fetch tool's request for a URL."""

    url: str
    """Valid http(s), without its fragment."""
    fragment: str = ""
    targeted: bool = False
    """Whether the call wants an outline or a part, and so the full text of a paper."""
    refresh: bool = False
    full_page: bool = False

    @cached_property
    def host(self) -> str:
        """Lower-case, without port or final dot."""
        return host_of(self.url)

    @cached_property
    def path(self) -> str:
        """Still percent-encoded."""
        return urlsplit(self.url).path

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))


@dataclass(frozen=True)
class Citable:
    """A document together with the work that it is, or is about."""

    document: Document
    work: Work
    version: TextVersion | None = None
    copies: tuple[OpenCopy, ...] | None = None
    """Unless None, the call wants the text: the first of these that can be read stands in."""


@dataclass(frozen=True)
class Handover:
    """The content is at another URL: another source's, or a plain page or file."""

    url: str
    front: Front = field(default_factory=Front)
    work: Work | None = None
    plain: bool = False
    """Fetch it as it is, without offering it to the sources."""
    otherwise: Handover | None = None
    """Where to go if a plain fetch finds nothing at `url`."""


Loaded = Document | Citable | Handover | None
"""None means "not mine after all": the URL is read as a plain page."""


@dataclass(frozen=True)
class Route:
    """A source's claim on a URL."""

    key: str
    """The result is cached under this. Start it with the source's name."""
    load: Callable[[], Awaitable[Loaded]]
    focus: str | None = None
    """The section that the URL points at, if not its fragment. "" ignores the fragment."""
    fallback: bool = True
    """Whether the plain page may be read when the API is down, limited or changed."""
    shown: str | None = None
    """The address for `source` and hints, when the typed one holds a secret."""


class Source:
    """A service. Every method has a default, so a source defines only what it offers."""

    advertised: ClassVar[str] = ""
    """How the fetch tool's description names the URLs that it reads."""
    declares: ClassVar[Sequence[Setting]] = ()
    """Its keys and switches."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.settings = context.settings
        self.http = context.http

    def tools(self) -> Sequence[Tool[Any]]:
        return ()

    def resources(self) -> Sequence[Resource]:
        return ()

    def probes(self) -> Sequence[Probe]:
        """For `doctor --online`. None for a service that charges, or is switched off."""
        return ()

    def route(self, ask: Ask) -> Route | None:
        """Claim a URL by its looks alone, without any request."""
        return None

    def notice(self, ask: Ask, response: Response) -> None:
        """Learn from a plain fetch whose site this is. `route` is then asked once more."""

    async def look_up(self, identifier: Identifier) -> Work | None:
        """The work behind an identifier, for the shelf's `add` and `verify`.

        None if the scheme is not this source's. Raise NotFound only when the service says that
        there is no such thing: that is reported as an invented citation. Any other ParkourError
        means "not checked". The caller checks for retractions and shelves.
        """
        return None

    async def prepare(self, identifiers: Sequence[Identifier]) -> None:
        """`look_up` is about to be asked for these: a slow service may fetch them in one go."""

    def title_indexes(self) -> Sequence[TitleIndex]:
        """Where a reference without an identifier can be searched for."""
        return ()

    def remark(self, url: str) -> Front:
        """What is true now of a document that may come from the cache, such as a low quota."""
        return Front()
