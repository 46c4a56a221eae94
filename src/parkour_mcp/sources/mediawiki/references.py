"""The answer of the `references` action, within its budget."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, echo, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.envelope.render import render
from parkour_mcp.envelope.tokens import tokens
from parkour_mcp.sources.mediawiki.markup.results import References

_LISTED = 1200  # characters of the labels that a page does have
Wanted = tuple[str, str]
"""`footnotes` or `citations`, and the caller's name for one."""


def answer(
    title: str,
    found: References,
    asked: Mapping[str, Sequence[str]],
    front: Front,
    again: NextCall,
    max_tokens: int,
) -> Reply:
    """`asked` has the names under `footnotes` and `citations`; `again` repeats the call."""
    entries = {("footnotes", name): each for name, each in found.footnotes.items()}
    entries |= {("citations", name): each for name, each in found.citations.items()}
    missing = [
        (kind, name) for kind in asked for name in asked[kind] if (kind, name) not in entries
    ]
    front += _about(found, asked, missing)
    on_page = _on_page(found, {kind for kind, _ in missing}, min(_LISTED, max_tokens))
    order = list(entries)

    def write(count: int) -> Reply:
        blocks = dict.fromkeys(block for each in order[:count] for block in entries[each])
        body = "\n\n".join([f"# {one_line(title)}", *blocks, *on_page])
        if not (omitted := _by_kind(order[count:])):
            return Reply(front, body)
        listed = Front(**{f"{kind}_omitted": names for kind, names in omitted.items()})
        # If not even one entry fits, the next call asks for enough room.
        needed = None if count else max_tokens + tokens("\n".join(entries[order[0]])) * 2 + 200
        rest = again.but(**omitted).but(max_tokens=needed) if needed else again.but(**omitted)
        return Reply(front + listed + Front(hint=say("the rest: {}", rest)), body)

    replies = map(write, range(len(order), 0, -1))
    return next((each for each in replies if tokens(render(each)) <= max_tokens), None) or write(0)


def _about(found: References, asked: Mapping[str, Sequence[str]], missing: list[Wanted]) -> Front:
    kinds = [kind for kind in asked if asked[kind]]
    absent = _by_kind(missing)
    front = Front(**{f"{kinds[0]}_only": True}) if len(kinds) == 1 else Front()
    front += Front(**{f"{kind}_not_found": names for kind, names in absent.items()})
    if "citations" in absent:
        front += Front(citations_available_count=len(found.keys))
    if missing:
        front += Front(hint=say("use the labels that the page has, listed at the end"))
    if found.repeated:
        front += Front(note=say("several lists on the page use one label; each note is shown"))
    return front


def _by_kind(wanted: Sequence[Wanted]) -> dict[str, list[Safe]]:
    grouped: dict[str, list[Safe]] = {}
    for kind, name in wanted:
        grouped.setdefault(kind, []).append(echo(name))
    return grouped


def _on_page(found: References, kinds: set[str], room: int) -> list[str]:
    lists = {"footnotes": _ranges(found.labels), "citations": found.keys}
    return [
        f"The page's {kind}: {one_line(', '.join(names), room) or 'none'}"
        for kind, names in lists.items()
        if kind in kinds
    ]


def _ranges(labels: Sequence[str]) -> list[str]:
    """`1, 2, 3, a` as `1-3, a`."""
    runs: list[list[str]] = []
    for label in labels:
        last = runs[-1][-1] if runs else ""
        if label.isdecimal() and last.isdecimal() and int(label) == int(last) + 1:
            runs[-1][1:] = [label]
        else:
            runs.append([label])
    return ["-".join(run) for run in runs]
