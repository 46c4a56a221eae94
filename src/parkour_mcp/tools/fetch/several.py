"""One answer from several documents, which share the budget."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, Safe, Value, echo, joined, link, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.render import render
from parkour_mcp.envelope.tokens import fenced_tokens, tokens
from parkour_mcp.errors import BadInput, ParkourError
from parkour_mcp.library import Opened
from parkour_mcp.selections import OfSeveral, Pool, Sections, View, Whole, write
from parkour_mcp.tools.fetch.arguments import MAX_URLS, ReadArguments
from parkour_mcp.tools.fetch.desk import Desk
from parkour_mcp.tools.fetch.views import at_its_place

# In a search of many, only what could change a reader's trust in a hit is said of each.
_CAUTIONS = ("alert", "warning", "note", "full_text", "version", "ocr")
_LEAST_SHARE = 60


async def read_several(desk: Desk, given: ReadArguments) -> Reply:
    need, selection = given.need(), given.selection()
    call = NextCall(FETCH, url=[echo(url) for url in given.urls])
    call = call.but(full_page=given.full_page or None, requires_js=given.requires_js or None)
    several, addresses = _Several(call, given.max_tokens), {}
    for number, typed in enumerate(given.urls, 1):
        try:
            addresses[number] = desk.library.address(typed, need)
        except BadInput as error:
            several.failed(number, echo(typed), error)
    outcomes = await desk.library.open_all(list(addresses.values()), need, MAX_URLS)
    parts: dict[int, Whole | Sections] = {}
    for (number, address), opened in zip(addresses.items(), outcomes, strict=True):
        typed = given.urls[number - 1]
        if isinstance(opened, ParkourError):
            several.failed(number, echo(typed), opened)
            continue
        view = await desk.view(opened, typed, address, need, NextCall(FETCH))
        several.views[number] = replace(view, max_tokens=given.max_tokens)
        if isinstance(selection, Whole | Sections):
            parts[number] = at_its_place(given, opened, typed) or selection
    if not several.views:
        causes = dict.fromkeys(each.cause for each in outcomes if isinstance(each, ParkourError))
        cause = say("none of the {} URLs could be read", len(given.urls))
        cause = say("{}: {}", cause, *causes) if len(causes) == 1 else cause
        raise ParkourError(cause, say("see each one's cause"), front=several.front)
    if isinstance(selection, OfSeveral):
        sources = [each for each in outcomes if isinstance(each, Opened)]
        return await desk.answer_from_all(several.pool(), selection, sources)
    return await asyncio.to_thread(several.one_by_one, parts)


@dataclass
class _Several:
    """Documents by their number in the caller's list, from 1."""

    address: NextCall
    max_tokens: int
    views: dict[int, View] = field(default_factory=dict)
    front: Front = field(default_factory=Front)

    def failed(self, number: int, url: Safe, error: ParkourError) -> None:
        why = say("{}; {}", error.cause, error.hint) if error.hint else error.cause
        self.front += Front(failed=say("[{}] {}: {}", number, url, why))

    def pool(self) -> Pool:
        cautions = (
            named(view.front.only(key), view.url)
            for view in self.views.values()
            for key in _CAUTIONS
        )
        return Pool(
            list(self.views.values()),
            address=self.address,
            front=sum(cautions, Front(documents=len(self.views)) + self.front),
            max_tokens=self.max_tokens,
        )

    def one_by_one(self, selections: Mapping[int, Whole | Sections]) -> Reply:
        """What the short ones leave of their share goes to the long ones."""
        front = Front(documents=len(self.views)) + self.front
        room = self.max_tokens - tokens(render(Reply(front, ".")))
        parts: dict[int, Reply] = {}
        for number in sorted(self.views, key=lambda each: self.views[each].document.tokens):
            share = room // (len(self.views) - len(parts))
            parts[number] = self._part(number, selections[number], share)
            room -= _cost(parts[number])
        ordered = [parts[number] for number in sorted(parts)]
        front = sum((part.front for part in ordered), front)
        return Reply(front, "\n\n".join(part.body for part in ordered))

    def _part(self, number: int, selection: Whole | Sections, share: int) -> Reply:
        view = self.views[number]
        label = f"--- [{number}] {one_line(view.url)} ---"
        view = replace(view, share=max(share - fenced_tokens(label), _LEAST_SHARE))
        reply = write(view, selection.take(view))
        front = _prefixed(reply.front, say("[{}]", number))
        return Reply(front, f"{label}\n{reply.body}".rstrip())


def _cost(part: Reply) -> int:
    return tokens(render(Reply(part.front))) + fenced_tokens(part.body) + 2


def named(front: Front, url: str) -> Front:
    return _prefixed(front, say("{}:", link(url)))


def _prefixed(front: Front, prefix: Safe) -> Front:
    """The continuation is in the hint, and the address in the label."""
    kept = (entry for entry in front.entries if entry[0] not in ("next_offset", "source"))
    told = (Front(**{key: say("{} {}", prefix, _one_value(value))}) for key, value in kept)
    return sum(told, Front())


def _one_value(value: Value | Sequence[Value]) -> Value:
    return joined(value) if isinstance(value, Sequence) and not isinstance(value, Enum) else value
