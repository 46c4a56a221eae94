"""The data in an index that is written as a script. Nothing is run."""

from __future__ import annotations

import json
import re
from typing import Any

from parkour_mcp.document import Payload

_OPENING = re.compile(r"JSON\.parse\('|[\[{]")
_SINGLE_QUOTED = re.compile(r"(?:[^'\\]++|\\.)*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:\n|(['\\]))")
_STRING_OR_KEY = re.compile(r'"(?:[^"\\]++|\\.)*+"?|(?<![\w$])([\w$]++)(?=:)')


def data_in(script: Payload) -> Any:
    """Its first object or array, be that JSON, JSON in a string, or JSON with bare keys."""
    source = script.body.decode("utf-8", "replace")
    if not (opening := _OPENING.search(source)):
        raise ValueError("no data")
    if opening[0] in "[{":
        source = source[opening.start() :]
    elif quoted := _SINGLE_QUOTED.match(source, opening.end()):
        source = _ESCAPE.sub(r"\1", quoted[0])
    decoder = json.JSONDecoder(strict=False)
    try:
        return decoder.raw_decode(source)[0]
    except ValueError:
        return decoder.raw_decode(_STRING_OR_KEY.sub(_quoted_key, source))[0]


def _quoted_key(found: re.Match[str]) -> str:
    return f'"{found[1]}"' if found[1] else found[0]
