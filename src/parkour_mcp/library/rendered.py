"""Pages from the browser, and the rule that a follow-up call never repeats a submission."""

from __future__ import annotations

from functools import partial

from parkour_mcp.envelope import FETCH, NextCall, Safe, echo, say
from parkour_mcp.envelope.safe import Argument
from parkour_mcp.errors import BadInput, HttpError
from parkour_mcp.library.need import Request
from parkour_mcp.library.plain import advise
from parkour_mcp.net.browser import Browser, Job, Rendering
from parkour_mcp.net.private import Privacy

_REMEMBERED = 10_000


class Renderer:
    def __init__(self, browser: Browser, privacy: Privacy) -> None:
        self._privacy = privacy
        self._browser = browser
        self._submitted: dict[int, None] = {}

    async def render(self, request: Request, job: Job) -> Rendering:
        # A first call may search, but only the result of an earlier one has a middle.
        was_submitted = request.wants_a_part and hash(job) in self._submitted
        is_follow_up = request.need.is_follow_up or was_submitted
        if job.may_submit and is_follow_up and not request.ask.refresh:
            again = NextCall(FETCH, url=echo(job.url), **arguments_for(job), refresh=True)
            again = again.but(picture=True if job.shot else None)
            raise BadInput(
                say("the result of these actions is not in the cache, and they were not run again"),
                say("if it is safe to repeat what they submit: {}", again),
            )
        try:
            rendering = await self._browser.render(job, partial(self._remember, job))
        except HttpError as error:
            advise(error, request.ask, self._privacy)
            raise
        self._privacy.note_redirect(job.url, rendering.response.url)
        return rendering

    def _remember(self, job: Job) -> None:
        self._submitted[hash(job)] = None
        if len(self._submitted) > _REMEMBERED:
            del self._submitted[next(iter(self._submitted))]


def arguments_for(job: Job) -> dict[str, Argument]:
    """What a call needs besides the URL to be served from this render."""
    steps: list[dict[str, Safe]] = [
        {name: echo(value) for name, value in step.model_dump(exclude_none=True).items()}
        for step in job.steps
    ]
    return {"actions": steps} if steps else {"requires_js": True}
