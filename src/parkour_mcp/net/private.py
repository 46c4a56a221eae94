"""The user's private hosts: what is sent to them alone, and what is told to no other service."""

from __future__ import annotations

from urllib.parse import unquote, urldefrag, urlsplit

from parkour_mcp.envelope import Safe, echo, link, say
from parkour_mcp.net.guard import Guard, is_loopback, is_public, literal_address
from parkour_mcp.net.host_headers import FILE, HeadersFile, HostHeaders, parse_headers
from parkour_mcp.net.hosts import canonical
from parkour_mcp.net.transport import proxy_for
from parkour_mcp.net.urls import host_of, port_of
from parkour_mcp.settings import Settings, read_secret

# Endings that the public DNS does not have. Behind a proxy, the name is all that we see.
_LOCAL_ENDINGS = (
    *(".localhost", ".local", ".localdomain", ".internal", ".intranet"),
    *(".lan", ".corp", ".home", ".home.arpa"),
)


class Privacy:
    def __init__(self, guard: Guard, settings: Settings) -> None:
        self._guard = guard
        self._settings = settings
        self._file = settings.config_dir / FILE
        self._had_headers: set[str] = set()
        self._led_to: set[int] = set()

    def covers(self, url: str) -> bool:
        """A local file, a private host's address, or one to which such a host has redirected."""
        return self.covers_host(url) or hash(urldefrag(url).url) in self._led_to

    def covers_host(self, url: str) -> bool:
        host = canonical(host_of(url))
        self._read()
        if url.startswith("file:") or host in self._had_headers:
            return True
        if self._guard.knows_as_private(host) or any(e.names(host) for e in self._guard.listed):
            return True
        if address := literal_address(host):
            return not is_public(address)
        return "." not in host or host.endswith(_LOCAL_ENDINGS)

    def is_named(self, url: str) -> bool:
        """Whether the user has listed its host, or given headers for it."""
        named = (*self._guard.listed, *(each.host for each in self._read().entries))
        return any(each.matches(host_of(url), port_of(url)) for each in named)

    def note_redirect(self, source: str, target: str) -> None:
        """A private site's files are often served from a signed address at a public host."""
        if self.covers(source) and not self.covers_host(target):
            self._led_to.add(hash(urldefrag(target).url))

    def headers_for(self, url: str) -> dict[str, str]:
        entries = self._entries(url) if self._is_sealed(url) else ()
        return {name: value for each in entries for name, value in each.headers.items()}

    def blanked(self, data: bytes) -> bytes:
        """Without the headers' values, which a page or a redirect may repeat."""
        secrets = {secret for each in self._read().entries for secret in each.secrets()}
        for secret in sorted(secrets, key=len, reverse=True):
            data = data.replace(secret.encode(), b"[credential]")
        return data

    def shown(self, url: str) -> str:
        return self.blanked(url.encode(errors="replace")).decode() if self.covers(url) else url

    def how_to_sign_in(self, asked: str, reached: str = "") -> Safe:
        """A site may send its visitors elsewhere to sign in; a short link or a DOI is no site."""
        is_the_site = not reached or self.covers_host(asked) or _leads_back(reached, asked)
        url = asked if is_the_site else reached
        host, file = link(host_of(url)), echo(str(self._file))
        if self.headers_for(url):
            return say("the user should renew the token or cookie for {} in {}", host, file)
        if self._entries(url):
            return say("the headers for {} are sent only over https; use an https URL", host)
        if faults := self._read().faults:
            return say("the user should correct {}: {}", file, faults[0])
        return say(
            "if the user has access, they can put a token or cookie in {}, as an Authorization:"
            " or Cookie: line under [{}]; a private address also needs PARKOUR_PRIVATE_HOSTS",
            file,
            host,
        )

    def _entries(self, url: str) -> list[HostHeaders]:
        entries = self._read().entries
        return [each for each in entries if each.host.matches(host_of(url), port_of(url))]

    def _is_sealed(self, url: str) -> bool:
        """Whether nobody on the way can read the request."""
        if url.startswith("https:"):
            return True
        return is_loopback(host_of(url)) and not proxy_for(url, self._settings)

    def _read(self) -> HeadersFile:
        """Read at each use, so that a renewed token needs no restart."""
        found = parse_headers(read_secret(self._file))
        self._had_headers.update(each.host.name for each in found.entries)
        return found


def _leads_back(sign_in: str, site: str) -> bool:
    return host_of(site) in unquote(urlsplit(sign_in).query)
