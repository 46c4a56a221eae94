"""Pages from the browser, and the rule that a follow-up call never repeats a submission."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, Safe, echo, say
from parkour_mcp.envelope.safe import Argument
from parkour_mcp.envelope.tokens import fenced_tokens
from parkour_mcp.errors import BadInput, HttpError
from parkour_mcp.net.browser import Browser, Job, Rendering
from parkour_mcp.reading.page import Request
from parkour_mcp.reading.plain import advise
from parkour_mcp.reading.select.view import View

_REMEMBERED = 10_000
_SELECTIONS = frozenset(("section", "search", "slices", "quote", "offset"))
_ELEMENTS = "--- interactive elements → selectors for actions ---"


class Renderer:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._submitted: dict[int, None] = {}

    async def render(self, request: Request, job: Job) -> Rendering:
        # A first call may search, but only the result of an earlier one has a middle.
        is_follow_up = request.midway or (request.wants_a_part and hash(job) in self._submitted)
        if job.may_submit and is_follow_up and not request.ask.refresh:
            again = NextCall(FETCH, url=echo(job.url), **arguments_for(job), refresh=True)
            raise BadInput(
                say("the result of these actions is not in the cache, and they were not run again"),
                say("if it is safe to repeat what they submit: {}", again),
            )
        try:
            return await self._browser.render(job, partial(self._remember, job))
        except HttpError as error:
            advise(error, request.ask)
            raise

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


@dataclass(frozen=True)
class RenderedView(View):
    """Keeps room for the list of elements, and suggests no call that would run the actions."""

    footer: str = ""

    def fetch(self, **arguments: Argument | None) -> NextCall:
        call = super().fetch(**arguments)
        runs_actions = "actions" in call.arguments and _SELECTIONS.isdisjoint(call.arguments)
        return call.but(offset=0) if runs_actions else call

    def outline(self, **arguments: Argument | None) -> NextCall:
        """The outline tool takes no actions. A read from the top lists the sections too."""
        return self.fetch() if "actions" in self.address.arguments else super().outline(**arguments)

    def within_budget(self, write: Callable[[int], Reply]) -> Reply:
        room = self.max_tokens - fenced_tokens(self.footer) - 3 * bool(self.footer)
        return View.within_budget(replace(self, max_tokens=room), write)

    def listing(self, elements: Sequence[str], most: int) -> RenderedView:
        """The list takes at most a third of the budget."""
        shown, room = [], self.max_tokens // 3 - fenced_tokens(_ELEMENTS)
        for line in elements[:most]:
            room -= fenced_tokens(line)
            if room < 0:
                break
            shown.append(line)
        more = say("showing {} of {}; raise max_elements or max_tokens", len(shown), len(elements))
        front = Front(elements=more if most and len(shown) < len(elements) else None)
        footer = "\n".join([_ELEMENTS, *shown]) if shown else ""
        return replace(self, front=self.front + front, footer=footer)

    def finish(self, reply: Reply) -> Reply:
        return replace(reply, body="\n\n".join(filter(None, (reply.body.rstrip(), self.footer))))
