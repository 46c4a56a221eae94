"""Which addresses are the user's own business, and so are told to no other service."""

from __future__ import annotations

from urllib.parse import urldefrag

from parkour_mcp.net.guard import Guard, is_public, literal_address
from parkour_mcp.net.hosts import canonical
from parkour_mcp.net.urls import host_of

# Endings that the public DNS does not have. Behind a proxy, the name is all that we see.
_LOCAL_ENDINGS = (
    *(".localhost", ".local", ".localdomain", ".internal", ".intranet"),
    *(".lan", ".corp", ".home", ".home.arpa"),
)


class Privacy:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._led_to: set[int] = set()

    def covers(self, url: str) -> bool:
        """A local file, a private host's address, or one to which such a host has redirected."""
        return self.covers_host(url) or hash(urldefrag(url).url) in self._led_to

    def covers_host(self, url: str) -> bool:
        host = canonical(host_of(url))
        if address := literal_address(host):
            return not is_public(address) or self._guard.knows_as_private(host)
        by_name = "." not in host or host.endswith(_LOCAL_ENDINGS)
        return by_name or url.startswith("file:") or self._guard.knows_as_private(host)

    def note_redirect(self, source: str, target: str) -> None:
        """A private site's files are often served from a signed address at a public host."""
        if self.covers(source) and not self.covers_host(target):
            self._led_to.add(hash(urldefrag(target).url))
