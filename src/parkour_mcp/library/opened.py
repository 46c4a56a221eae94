"""What the library hands to its caller."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from parkour_mcp.document import Document
from parkour_mcp.document.indexed import Indexed
from parkour_mcp.envelope import Front
from parkour_mcp.net.browser import Job
from parkour_mcp.scholar.copies import OpenCopy, TextVersion
from parkour_mcp.scholar.work import Work


@dataclass(frozen=True)
class Opened:
    indexed: Indexed
    url: str
    """Where the content came from, without any secret that the typed address held."""
    front: Front = field(default_factory=Front)
    """The document's own, and how it was loaded."""
    focus: str = ""
    """The place that the address points at, if any."""
    work: Work | None = None
    """The citable work that a source says it is."""
    version: TextVersion | None = None
    """Which text of a paper it is, where that is known."""
    copies: Sequence[OpenCopy] | None = None
    """Of a record whose text was asked for, where that may be."""
    full_page: bool = False
    from_source: bool = False
    """Whether a source read it, through an API."""
    was_cached: bool = True
    had_secret: bool = False
    """Whether hints must use `url`, because the typed address holds a secret."""
    job: Job | None = None
    """The render that it came from."""
    elements: Sequence[str] = ()
    """A line for each of a rendered page's interactive elements."""
    screenshot: bytes = b""
    member: str = ""
    """Of a file in an archive, the `#member=…` that ends `url`."""
    is_private: bool = False
    """From a private host or a local file: nothing of it, not even `url`, goes to a service."""

    @property
    def document(self) -> Document:
        return self.indexed.document

    @property
    def is_abstract(self) -> bool:
        """Whether it lacks the work's text, so that words which are not in it may be in that."""
        return self.version is TextVersion.ABSTRACT
