"""Small YAML files from outside, as strings, lists and dicts. Run `load_all` in a worker."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from parkour_mcp.decoding import decode

MAX_BYTES = 256 * 1024
_MAX_DEPTH = 20
_MAX_EXPANDED = 4 * MAX_BYTES

Fields = dict[str, Any]


def load_all(files: Sequence[bytes]) -> list[Fields | None]:
    """Each file's top mapping; None for one that is invalid or past a bound."""
    return [_load(each) for each in files]


def text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def mapping(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _load(data: bytes) -> Fields | None:
    import yaml  # only the worker loads the parser

    if len(data) > MAX_BYTES:
        return None
    source = decode(data)
    try:
        if not _is_bounded(yaml.parse(source, yaml.BaseLoader)):
            return None
        # BaseLoader builds no objects, and leaves `1.10`, `NO` and impossible dates as text.
        loaded = next(yaml.load_all(source, yaml.BaseLoader), None)
    except (yaml.YAMLError, ValueError, OverflowError):  # an escape can name no character
        return None
    return loaded if isinstance(loaded, dict) else None


def _is_bounded(events: Iterable[Any]) -> bool:
    """Whether the nesting, and the size with every alias written out, are within the bounds."""
    size = 0
    named: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in events:
        match type(event).__name__:
            case "MappingStartEvent" | "SequenceStartEvent":
                opened.append((event.anchor, size))
                size += 8
            case "MappingEndEvent" | "SequenceEndEvent":
                anchor, start = opened.pop()
                named[anchor] = size - start
            case "ScalarEvent":
                named[event.anchor] = len(event.value) + 8
                size += named[event.anchor]
            case "AliasEvent":
                size += named.get(event.anchor, _MAX_EXPANDED)  # unknown, or inside itself
            case "DocumentEndEvent":
                break
        if size > _MAX_EXPANDED or len(opened) > _MAX_DEPTH:
            return False
    return True
