"""Which entries a list or an export is to hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from parkour_mcp.envelope import echo, say
from parkour_mcp.errors import BadInput

_UNITS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@dataclass(frozen=True)
class Selection:
    active: bool = True
    retracted: bool = False
    confirmed_only: bool = False
    since: datetime | None = None
    quoted_only: bool = False


def parse_selection(text: str, now: datetime, all_has_retracted: bool) -> Selection:
    """In an export, `all` is too weak a word to let a retracted work into a bibliography."""
    selection = Selection()
    dated = re.search(r"(?i)\b(?:added[ _])?since[ =:]+([^\s,]+(?: [0-9]{2}:[^\s,]+)?)", text)
    if dated:
        selection = replace(selection, since=parse_time(dated[1], now))
        text = text.replace(dated[0], " ")
    for word in text.lower().replace(",", " ").replace("-", "_").split():
        if word == "with_retracted" or (word == "all" and all_has_retracted):
            selection = replace(selection, retracted=True)
        elif word == "retracted":
            selection = replace(selection, active="with" in text.lower(), retracted=True)
        elif word in ("confirmed", "confirmed_only"):
            selection = replace(selection, confirmed_only=True)
        elif word in ("quotations", "quotes", "quoted"):
            selection = replace(selection, quoted_only=True)
        elif word not in ("active", "all", "only", "with"):
            options = say("active, retracted, with_retracted, confirmed, quotations and since TIME")
            raise BadInput(say("unknown option {}", echo(word)), say("the options are {}", options))
    return selection


def parse_time(text: str, now: datetime) -> datetime:
    """A time without a zone is UTC."""
    try:
        if span := re.fullmatch(r"([0-9]{1,6})([mhdw])", text):
            return now.replace(microsecond=0) - timedelta(seconds=int(span[1]) * _UNITS[span[2]])
        time = datetime.fromisoformat(text.upper())
    except (ValueError, OverflowError):
        hint = say("write it as 2026-06-01 or 2026-06-01T14:30Z, or as an age: 30m, 2h, 3d")
        raise BadInput(say("{} is not a time", echo(text)), hint) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
