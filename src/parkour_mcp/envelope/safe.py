"""Values that may stand outside the fence. A plain `str` is never one of them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import Enum
from itertools import groupby
from typing import LiteralString, TypeAlias
from urllib.parse import quote

FETCH = "web_fetch_incisive"
OUTLINE = "web_fetch_sections"

MAX_LINK = 300
MAX_ECHO = 300
MAX_IDENT = 200
_MOST_RANGES = 8
_USERINFO = re.compile(r"(?<=://)[^/?#]*@")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, slots=True)
class Safe:
    """Trusted wording. Only the functions of this module build one."""

    parts: tuple[str | NextCall, ...]

    def calls(self) -> list[NextCall]:
        return [part for part in self.parts if isinstance(part, NextCall)]

    def render(self, names: Mapping[str, str]) -> str:
        return "".join(part if isinstance(part, str) else part.render(names) for part in self.parts)

    def __str__(self) -> str:
        return self.render({})


@dataclass(frozen=True, slots=True)
class _Echo(Safe):
    """A caller's argument: shortened in prose, but whole inside a call that must run."""

    whole: str


class NextCall:
    """A call that the model can make next. Arguments that are None are left out."""

    def __init__(self, tool: LiteralString, /, **arguments: Argument | None) -> None:
        self.tool = tool
        self.arguments = {name: value for name, value in arguments.items() if value is not None}

    def but(self, **arguments: Argument | None) -> NextCall:
        return NextCall(self.tool, **{**self.arguments, **arguments})

    def render(self, names: Mapping[str, str]) -> str:
        listed = (
            f"{name}={_printable(_as_json(_plain(value)))}"
            for name, value in self.arguments.items()
        )
        return f"{names.get(self.tool, self.tool)}({', '.join(listed)})"


Scalar: TypeAlias = Safe | bool | int | float | date | Enum
Value: TypeAlias = Scalar | NextCall
Argument: TypeAlias = Scalar | Sequence[Scalar] | Sequence[Mapping[str, Scalar]]


def say(template: LiteralString, *values: Value) -> Safe:
    """Our own wording, with a value at each `{}`. A test holds `template` to a literal."""
    first, *rest = template.split("{}")
    parts: list[str | NextCall] = [first]
    for value, text in zip(values, rest, strict=True):
        parts += [*as_safe(value).parts, text]
    return Safe(tuple(parts))


def joined(values: Iterable[Value], separator: LiteralString = ", ") -> Safe:
    parts: list[str | NextCall] = []
    for value in values:
        parts += [separator, *as_safe(value).parts]
    return Safe(tuple(parts[1:]))


def numbered(noun: LiteralString, numbers: Sequence[int]) -> Safe:
    """`page 3`, or `pages 1-4, 9`. The numbers are in order."""
    runs = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    spans = [[number for _, number in run] for _, run in runs]
    ranges = [say("{}-{}", span[0], span[-1]) if span[1:] else span[0] for span in spans]
    name = Safe((noun + "s" * (len(numbers) > 1),))
    if len(ranges) > _MOST_RANGES:
        return say("{} {}, among them {}", len(numbers), name, joined(ranges[:_MOST_RANGES]))
    return say("{} {}", name, joined(ranges))


def echo(argument: str) -> Safe:
    """The caller's own argument or the user's own setting; never text from outside."""
    short = argument if len(argument) <= MAX_ECHO else argument[:MAX_ECHO] + "…"
    return _Echo((_printable(_USERINFO.sub("", short)),), argument)


def ident(text: str | None, pattern: LiteralString) -> Safe | None:
    """An outside identifier, or None unless it matches a pattern too narrow for prose."""
    if text and len(text) <= MAX_IDENT and re.fullmatch(pattern, text, re.ASCII):
        return Safe((_printable(text),))
    return None


def link(url: str) -> Safe:
    """An outside URL: without credentials, percent-encoded and capped in length."""
    encoded = quote(_USERINFO.sub("", url), safe="%/:?#[]@!$&()*+,;=~", errors="replace")
    return Safe((encoded if len(encoded) <= MAX_LINK else encoded[:MAX_LINK] + "…",))


def as_safe(value: Value) -> Safe:
    if isinstance(value, Safe):
        return value
    if isinstance(value, NextCall):
        return Safe((value,))
    plain = _plain(value)
    return Safe((plain if isinstance(plain, str) else json.dumps(plain),))


def _plain(value: object) -> object:
    match value:
        case _Echo():
            return value.whole
        case Safe():
            return str(value)
        case Enum():
            return value.value
        case bool() | int() | float():
            return value
        case date():
            return value.isoformat()
        case list() | tuple():
            return [_plain(item) for item in value]
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
    raise TypeError(f"a {type(value).__name__} cannot stand outside the fence")


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _escape(char) for char in text)


def _escape(char: str) -> str:
    return "\\u007f" if char == "\x7f" else json.dumps(char)[1:-1]
