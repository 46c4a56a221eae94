"""Which addresses may be dialled."""

from __future__ import annotations

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from parkour_mcp.envelope import link, say
from parkour_mcp.errors import Refused, UnknownHost, Unreachable
from parkour_mcp.net.hosts import HostPattern, canonical, host_list
from parkour_mcp.settings import Settings

Address = IPv4Address | IPv6Address

LOOKUP_SECONDS = 10
MOST_ADDRESSES = 4  # of one host, that are dialled
SECONDS_BEFORE_NEXT_ADDRESS = 3.0
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not every supported Python knows that these are not public.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")))
_NUMBER = re.compile(r"0x[0-9a-f]*|\d+", re.ASCII)


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if inner := address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        if address not in _GLOBAL_UNICAST:
            return False
    special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not special


def literal_address(host: str) -> Address | None:
    """The address that a host spells, in any form that browsers accept, such as `0x7f.1`."""
    host = host.strip("[]").removesuffix(".").lower()
    try:
        if ":" in host:
            return IPv6Address(host.partition("%")[0])
        parts = host.split(".")
        if len(parts) > 4 or not all(_NUMBER.fullmatch(part) for part in parts):
            return None
        *leading, last = map(_number, parts)
        return IPv4Address(bytes(leading) + last.to_bytes(4 - len(leading), "big"))
    except (ValueError, OverflowError):
        return None


def _number(part: str) -> int:
    if part.startswith("0x"):
        return int(part[2:] or "0", 16)
    return int(part, 8 if part.startswith("0") else 10)


def is_loopback(host: str) -> bool:
    """By its spelling alone: what a name resolves to can change."""
    address = literal_address(host)
    return address.is_loopback if address else canonical(host).rpartition(".")[2] == "localhost"


async def look_up(host: str) -> list[Address]:
    async with asyncio.timeout(LOOKUP_SECONDS):
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(ip_address(str(entry[4][0]).partition("%")[0]) for entry in found))


@dataclass(frozen=True)
class Guard:
    allows: Callable[[Address], bool] | None = is_public
    """None allows every address."""
    resolver: Callable[[str], Awaitable[list[Address]]] = look_up
    listed: Sequence[HostPattern] = ()
    """The hosts that may have any address."""
    _found_private: set[str] = field(default_factory=set, init=False)

    @classmethod
    def configured(cls, settings: Settings) -> Guard:
        listed = host_list(settings.text("PARKOUR_PRIVATE_HOSTS")).values()
        return cls(None if settings.allow_private else is_public, listed=[*filter(None, listed)])

    def knows_as_private(self, host: str) -> bool:
        """Whether a look-up of this name has given an address that is not public."""
        return canonical(host) in self._found_private

    async def addresses(self, host: str, port: int) -> list[Address]:
        """The checked addresses of a host. Dial these: a second look-up could give others."""
        found = await self._resolve(host)
        if any(each.matches(host, port) for each in self.listed):
            return found
        if self.allows and not all(map(self.allows, found)):
            entry = HostPattern(canonical(host), None if port in (80, 443) else port)
            raise Refused(
                say("{} is a private, loopback or reserved address", link(host)),
                say(
                    "if this host is meant, the user can add {} to PARKOUR_PRIVATE_HOSTS"
                    " (MCP_ALLOW_PRIVATE_IPS=1 opens every private address)",
                    link(str(entry)),
                ),
            )
        return found

    async def check_for_proxy(self, host: str, port: int) -> None:
        """A proxy does its own look-up, so a name that is unknown here is left to it."""
        if self.allows:
            try:
                await self.addresses(host, port)
            except Unreachable:
                return

    async def _resolve(self, host: str) -> list[Address]:
        if literal := literal_address(host):
            return [literal]
        if is_loopback(host):
            return [IPv4Address("127.0.0.1"), IPv6Address("::1")]
        try:
            found = await self.resolver(host)
        except (OSError, UnicodeError) as error:
            is_passing = isinstance(error, TimeoutError) or error.args[:1] == (socket.EAI_AGAIN,)
            raise (Unreachable if is_passing else UnknownHost)(
                say("DNS look-up failed for {}", link(host)),
                say("check the host's spelling and the network connection"),
            ) from None
        if not all(map(is_public, found)):
            self._found_private.add(canonical(host))
        return found
