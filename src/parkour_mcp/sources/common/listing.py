"""A list of results as an answer that stays within a budget."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, say
from parkour_mcp.envelope.tokens import fenced_tokens

BUDGET = 9000  # tokens; clients warn at about 10,000


def listing(
    rows: Sequence[str],
    front: Front,
    *,
    empty: Safe,
    more: NextCall | None = None,
    title: str = "",
    skipped: int | None = None,
) -> Reply:
    """`empty` is the way forward when there are no rows; `more` fetches the next page.

    `skipped` is the number of results before these rows, where that is known.
    """
    if not rows:
        return Reply(front + Front(note=say("no results"), hint=empty))
    kept: list[str] = []
    spent = 0
    for row in rows:
        spent += fenced_tokens(row) + 2
        if kept and spent > BUDGET:
            break
        kept.append(row[: 4 * BUDGET])
    if skipped is not None:
        front += showing(skipped, len(kept))
    if omitted := len(rows) - len(kept):
        advice = say("page through the results with a limit of {} or less", len(kept))
        front += Front(results_omitted=omitted, hint=advice)
    else:
        front += more_results(more)
    separator = "\n\n" if any("\n" in row for row in kept) else "\n"
    return Reply(front, (f"# {title}\n\n" if title else "") + separator.join(kept))


def showing(skipped: int, count: int) -> Front:
    return Front(showing=say("{}-{}", skipped + 1, skipped + count) if count else None)


def more_results(call: NextCall | None) -> Front:
    return Front(hint=say("more results: {}", call) if call else None)
