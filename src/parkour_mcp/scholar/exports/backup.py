"""The shelf's own JSON, which `import` reads back."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from parkour_mcp.envelope import Safe, say
from parkour_mcp.errors import BadInput
from parkour_mcp.scholar.identifiers import normalise_doi
from parkour_mcp.scholar.references.text import unwrapped
from parkour_mcp.scholar.shelf.entry import Entry, label
from parkour_mcp.scholar.shelf.record import Record, to_record

FORMAT = "parkour-shelf"
VERSION = 2
_READ = ("1", "2")
_BUCKETS = ("active", "retracted")


def write(entries: Sequence[Entry]) -> str:
    """A record a line: short for a model to read, and neat in a diff."""
    buckets: dict[str, list[str]] = {name: [] for name in _BUCKETS}
    used: set[str] = set()
    for entry in entries:
        name = label(entry.work) or entry.key
        name = f"{name} {entry.key}" if name in used else name  # a page and a program share a URL
        used.add(name)
        pair = json.dumps({name: to_record(entry)}, ensure_ascii=False)
        buckets["retracted" if entry.work.retraction else "active"].append("\n  " + pair[1:-1])
    parts = (f'"{name}": {{{",".join(lines)}\n}}' for name, lines in buckets.items())
    return f'{{"format": "{FORMAT}", "version": {VERSION},\n' + ",\n".join(parts) + "}\n"


def read(text: str, now: datetime) -> list[Entry]:
    """Ours, or either form of parkour-mcp 2.4.0's. One bad record refuses it all."""
    try:
        data = json.loads(unwrapped(text), strict=False)
    except json.JSONDecodeError as error:
        place = say("line {}, column {}", error.lineno, error.colno)
        raise _refused(say("it is not valid JSON at {}", place), error.msg) from None
    except (ValueError, RecursionError):
        raise _refused(say("it is not valid JSON")) from None
    if not isinstance(data, dict):
        raise _refused(say("it is not a JSON object"))
    if data.get("format") == FORMAT and str(data.get("version")) not in _READ:
        cause = say("nothing was imported: this export was written by a newer Parkour")
        raise BadInput(cause, say("the user should upgrade Parkour"))
    buckets = {name: data[name] for name in _BUCKETS if name in data} or {"active": data}
    if not all(isinstance(records, dict) for records in buckets.values()):
        raise _refused(say("active and retracted must be objects"))
    return [
        _entry(name, record, now, bucket == "retracted")
        for bucket, records in buckets.items()
        for name, record in records.items()
    ]


def _entry(name: str, data: Any, now: datetime, retracted: bool) -> Entry:
    named = {"doi": normalise_doi(name)} | data if isinstance(data, dict) else data
    try:
        record = Record.model_validate(named)
        entry = record.entry(now, retracted)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        problem = f"{'.'.join(map(str, fault['loc'])) or 'record'}: {fault['msg']}"
    except (OverflowError, ValueError):
        problem = "added: not a usable date"
    else:
        if entry.work.doi or (not record.doi and (record.type or label(entry.work))):
            return entry
        problem = "doi: not a DOI"
    raise _refused(say("a record is invalid"), f"{name[:200]}\n{problem[:300]}")


def _refused(why: Safe, detail: str = "") -> BadInput:
    hint = say("import takes a whole JSON export; for identifiers, BibTeX or RIS, use add")
    return BadInput(say("nothing was imported: {}", why), hint, detail=detail)
