"""The file in which the user gives headers, such as a token or a cookie, for named hosts."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from parkour_mcp.envelope import Safe, say
from parkour_mcp.net.hosts import HostPattern

FILE = "headers.ini"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_OURS = ("host", "connection", "content-length", "transfer-encoding", "accept-encoding")
_NO_SECRETS = ("accept", "accept-language", "origin", "referer", "user-agent")
_LEAST_SECRET = 8  # characters; blanking a cookie's `en` or `true` would corrupt the page


@dataclass(frozen=True)
class HostHeaders:
    host: HostPattern
    headers: Mapping[str, str] = field(repr=False)

    def secrets(self) -> Iterator[str]:
        """Each value, then its parts: the token after `Bearer`, and each cookie."""
        for name, value in self.headers.items():
            if name.lower() not in _NO_SECRETS:
                cookies = (each.partition("=")[2].strip('" ') for each in value.split(";"))
                parts = cookies if name.lower() == "cookie" else value.split()[-1:]
                yield from (each for each in (value, *parts) if len(each) >= _LEAST_SECRET)


class HeadersFile(NamedTuple):
    entries: tuple[HostHeaders, ...] = ()
    faults: tuple[Safe, ...] = ()
    """They give places by number, since any text of the file may be a secret."""


@lru_cache(maxsize=1)
def parse_headers(text: str) -> HeadersFile:
    parser = configparser.RawConfigParser(default_section="", inline_comment_prefixes=("#",))
    try:  # an indented line would continue the value above it
        parser.read_string("\n".join(line.strip() for line in text.splitlines()))
    except configparser.Error as error:
        return HeadersFile(faults=(_fault(error),))
    entries, faults = [], []
    for number, section in enumerate(parser.sections(), 1):
        host = HostPattern.parse(section)
        headers = {name.title(): _unquoted(value) for name, value in parser.items(section)}
        if host is None or host.wildcard:
            faults.append(say("section {} does not name one host", number))
        elif not all(_is_sendable(name, value) for name, value in headers.items()):
            faults.append(
                say("section {} has a header that is empty, not ASCII or reserved", number)
            )
        else:
            entries.append(HostHeaders(host, headers))
    entries.sort(key=lambda each: each.host.port is not None)  # so that the more exact one wins
    return HeadersFile(tuple(entries), tuple(faults))


def _fault(error: configparser.Error) -> Safe:
    if isinstance(error, configparser.MissingSectionHeaderError):
        return say("line {} stands before any [host] line", error.lineno)
    if isinstance(error, configparser.DuplicateSectionError | configparser.DuplicateOptionError):
        return say("line {} repeats a host or a header", error.lineno or 0)
    line = error.errors[0][0] if isinstance(error, configparser.ParsingError) else 0
    return say("line {} is neither [host] nor Name: value", line)


def _unquoted(value: str) -> str:
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1].strip() if is_quoted else value


def _is_sendable(name: str, value: str) -> bool:
    is_text = bool(value) and value.isascii() and value.isprintable()
    return is_text and bool(_NAME.fullmatch(name)) and name.lower() not in _OURS
