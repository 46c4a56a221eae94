"""Hosts as a user lists them: with or without a port, a scheme or a wildcard."""

from __future__ import annotations

import re
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


class HostPattern(NamedTuple):
    name: str
    port: int | None = None
    """None stands for every port."""
    wildcard: bool = False
    """It stands for the names below `name`, and for `name` itself."""

    @classmethod
    def parse(cls, typed: str) -> HostPattern | None:
        """None if it names no host. A pasted URL stands for its host and port."""
        rest = typed.strip().strip("\"'").rpartition("://")[2]
        wildcard = rest.startswith(("*.", "."))
        rest = rest.removeprefix("*").removeprefix(".") if wildcard else rest
        if rest.count(":") > 1 and "[" not in rest:
            rest = f"[{rest}]"
        try:
            parts = urlsplit(f"//{rest}")
            name, port = canonical(parts.hostname or ""), parts.port
        except ValueError:
            return None
        is_range = re.fullmatch(r"[\d.]+/\d+", rest)  # else 10.0.0.0/8 would pass for one host
        if is_range or not (":" in name or _NAME.fullmatch(name)):
            return None
        return cls(name, port, wildcard)

    def names(self, host: str) -> bool:
        host = canonical(host)
        return host == self.name or (self.wildcard and host.endswith(f".{self.name}"))

    def matches(self, host: str, port: int) -> bool:
        return self.names(host) and self.port in (None, port)

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return ("*." if self.wildcard else "") + name + (f":{self.port}" if self.port else "")


def host_list(typed: str | None) -> dict[str, HostPattern | None]:
    """Each entry as it was typed, with what it names."""
    return {each: HostPattern.parse(each) for each in re.findall(r"[^\s,;]+", typed or "")}


def canonical(host: str) -> str:
    """One spelling for each host, whether it comes from a URL, the wire or a setting."""
    host = host.strip("[]").rstrip(".").lower()
    try:
        if ":" in host:
            return str(ip_address(host))
        return host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return host
