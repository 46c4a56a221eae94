"""The `check_draft` tool."""

from __future__ import annotations

import asyncio
import contextlib
from typing import Any

from pydantic import Field

from parkour_mcp.calls import step, time_left
from parkour_mcp.clock import DAY
from parkour_mcp.drafts import report
from parkour_mcp.drafts.checkup import Checkup
from parkour_mcp.drafts.draft import Assessment, Grade, Manuscript
from parkour_mcp.drafts.opening import Opener
from parkour_mcp.drafts.reading import MAX_DRAFT, read_draft
from parkour_mcp.envelope import Front, NextCall, Reply, echo, say
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput
from parkour_mcp.library import Library
from parkour_mcp.memo import Memo
from parkour_mcp.scholar.verify import Verifier
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.common.listing import BUDGET
from parkour_mcp.tools.paging import fitting, past_the_end, short_name
from parkour_mcp.toolspec import Arguments, Tool

TOOL = "check_draft"
_DESCRIPTION = (
    "Before handing over a text with sources: check that its links and references exist and are not"
    " retracted, and that its quotations are exact. Paraphrases are not judged."
)
_NAME = "draft:"
_DRAFTS_KEPT = 8
_WORKING_SHARE = 0.85  # of a call's time; the rest is for answering
_SOURCE_SHARE = 0.5  # of a call's time, for one source


class DraftArguments(Arguments):
    text: str = Field(max_length=MAX_DRAFT, description="Markdown, text, or LaTeX then its .bib")
    offset: int = Field(0, ge=0, description="The next_offset of a cut answer")


class CheckDraft:
    def __init__(self, context: Context, library: Library, verifier: Verifier) -> None:
        self._context = context
        self._library = library
        self._verifier = verifier
        self._checkups: Memo[Checkup] = Memo(context.clock, _DRAFTS_KEPT)

    def tool(self) -> Tool[Any]:
        return Tool(TOOL, "CheckDraft", _DESCRIPTION, DraftArguments, self._run)

    def start(self, draft: Manuscript) -> Checkup:
        opener = Opener(self._library, time_left() * _SOURCE_SHARE)
        return Checkup(draft, opener, self._verifier, self._context.http.privacy)

    async def _run(self, given: DraftArguments) -> Reply:
        name, checkup = await self._checkup(given)
        await _advance(checkup)
        again, assessments = NextCall(TOOL, text=echo(name)), checkup.assessments()
        done, total = checkup.progress
        if done == total:
            return _page(assessments, given.offset, again)
        front = Front(
            truncated=say(
                "{} of {} are not checked yet, so there may be more", total - done, total
            ),
            hint=say("continue with {}", again),
        )
        problems = report.rows([each for each in assessments if each.grade is Grade.PROBLEM])
        return Reply(
            report.counts(assessments, is_partial=True) + front, "\n".join(_fitting(problems))
        )

    async def _checkup(self, given: DraftArguments) -> tuple[str, Checkup]:
        text = given.text.strip()
        if not text:
            raise BadInput(say("text is empty"), say("give the draft itself, with its references"))
        if text.startswith(_NAME) and text.removeprefix(_NAME).isalnum():
            if checkup := self._checkups.get(text):
                return text, checkup
            raise BadInput(say("that draft is no longer remembered"), say("give its text again"))
        name = short_name(_NAME, given.text)
        checkup = self._checkups.get(name) if given.offset else None
        checkup = checkup or self.start(await self._context.workers.run(read_draft, given.text))
        self._checkups.put(name, checkup, DAY)
        return name, checkup


async def _advance(checkup: Checkup) -> None:
    """Until it is done or the deadline nears, saying each second how far it is."""
    work = asyncio.create_task(checkup.advance())
    try:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(time_left() * _WORKING_SHARE):
                while not work.done():
                    with step(say("checked {} of {}", *checkup.progress)):
                        await asyncio.wait([work], timeout=1)
            work.result()
    finally:
        work.cancel()


def _page(assessments: list[Assessment], offset: int, again: NextCall) -> Reply:
    if offset and offset >= len(assessments):
        raise past_the_end(offset, len(assessments), say("rows"), again)
    shown = _fitting(report.rows(assessments[offset:]))
    front, end = report.counts(assessments), offset + len(shown)
    if end < len(assessments):
        are_fine = assessments[end].grade is Grade.PASSED
        rest = say("all passed") if are_fine else say("not all of them passed")
        front += Front(
            truncated=say("{} more rows; {}", len(assessments) - end, rest),
            next_offset=end,
            hint=say("for them: {}", again.but(offset=end)),
        )
    return Reply(front, "\n".join(shown))


def _fitting(rows: list[str]) -> list[str]:
    return fitting(rows, lambda row: fenced_tokens(row) + 1, BUDGET)
