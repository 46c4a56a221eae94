"""Version order, by each ecosystem's own rules."""

from __future__ import annotations

import re

from parkour_mcp.sources.packages.names import Ecosystem

Part = tuple[int, str, int]
"""A qualifier: its rank (below zero comes before the release), its word and its number."""

_RELEASE: Part = (0, "", 0)
_LONGEST = 200
_START = re.compile(r"v?(?:([0-9]+)!)?([0-9]+(?:\.[0-9]+)*)?(.*)", re.DOTALL | re.IGNORECASE)
_QUALIFIER = re.compile(r"([a-z]+)[._-]?([0-9]*)|([0-9]+)")
# PEP 440 and Maven agree wherever both know a word. Maven puts unknown words last.
_RANKS = (
    (-6, ("dev",)),
    (-5, ("a", "alpha")),
    (-4, ("b", "beta")),
    (-3, ("m", "milestone")),
    (-2, ("c", "cr", "rc", "pre", "preview")),
    (-1, ("snapshot",)),
    (0, ("final", "ga", "release")),
    (1, ("", "post", "r", "rev", "sp")),
)
_UNKNOWN = 2


def order(ecosystem: Ecosystem, version: str) -> tuple[int, list[int], list[Part]]:
    """A sort key: any text has one."""
    found = _START.fullmatch(version[:_LONGEST].partition("+")[0])
    assert found
    numbers = [int(number) for number in (found[2] or "0").split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    return int(found[1] or 0), numbers, _qualifiers(ecosystem, found[3])


def _qualifiers(ecosystem: Ecosystem, tail: str) -> list[Part]:
    if ecosystem in (Ecosystem.PYPI, Ecosystem.MAVEN, Ecosystem.RUBYGEMS):
        pairs = _QUALIFIER.findall(tail.lower())
        return [*(_ranked(ecosystem, word, int(a or b or 0)) for word, a, b in pairs), _RELEASE]
    if not tail:
        return [_RELEASE]
    tail = tail.lower() if ecosystem is Ecosystem.NUGET else tail
    return [  # SemVer: numbers before words, and a shorter list first
        (-2, "", int(part)) if part.isascii() and part.isdigit() else (-1, part, 0)
        for part in tail.removeprefix("-").split(".")
    ]


def _ranked(ecosystem: Ecosystem, word: str, number: int) -> Part:
    if ecosystem is Ecosystem.RUBYGEMS:  # any word makes a prerelease
        return (-1 if word else 1), word, number
    rank = next((rank for rank, words in _RANKS if word in words), _UNKNOWN)
    return rank, word if rank == _UNKNOWN else "", number
