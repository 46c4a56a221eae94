"""Web search on Kagi's v1 API. Each request costs money, so none is ever sent twice."""

from __future__ import annotations

import asyncio
import contextlib
import html
import json
import re
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from pydantic import AliasChoices, Field

from parkour_mcp.envelope import Front, NextCall, Reply, Safe, echo, joined, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, BadReply, NotConfigured, ParkourError, Unreachable
from parkour_mcp.memo import Memo
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential, Service
from parkour_mcp.settings import Setting
from parkour_mcp.sources.base import Context, Source
from parkour_mcp.sources.common.listing import listing
from parkour_mcp.toolspec import Arguments, Resource, Tool

ENDPOINT = "https://kagi.com/api/v1/search"
SERVICE = Service(
    say("Kagi"), limit_hint=say("a usage limit looks the same: see https://kagi.com/api/billing")
)
MAX_LIMIT = 1024
MAX_PAGE = 10
_FULL_PAGE = 10  # Kagi gives no total; a page with fewer results is taken to be the last
_KEPT_SECONDS = 600
_KEPT_SEARCHES = 32
_SNIPPET = 400

_LENSES = (
    "forums",
    "programming",
    "news 360",
    "fediverse forums",
    "usenet/archive",
    "academic",
    "pdfs",
    "kagi documentation",
)
_OPT_IN_LENSES = ("cyber security", "small web", "recipes")
# Only emphasis is stripped: `vector<int>` in a snippet is text.
_EMPHASIS = re.compile(r"</?(?:strong|b|em|i|mark)>")
_NO_CREDIT = re.compile(r"credit|balance|billing|payment|funds", re.IGNORECASE)
_NO_ACCESS = re.compile(r"access|forbidden|permission|not.allowed", re.IGNORECASE)

_DESCRIPTION = (
    "Search the web with Kagi: title, URL, date, snippet. Each new search costs the user money."
    " Read a result with {web_fetch_incisive}."
)


class SearchArguments(Arguments):
    query: str = Field(
        max_length=2000,
        description='Words; also site: filetype: intitle: inurl: "phrase" +must -not (A OR B) *',
    )
    limit: int = Field(5, description="Results to show")
    page: int | None = Field(None, ge=1, le=MAX_PAGE, description="1-10")
    workflow: Literal["search", "images", "videos", "news", "podcasts"] | None = Field(
        None, description="Kind of result"
    )
    lens_id: str | None = Field(
        None, description="forums, programming, academic… (kagi://lenses), or a lens id or URL"
    )
    region: str | None = Field(None, description="Country code: us, de, ca_fr (kagi://regions)")
    after: str | None = Field(None, description="YYYY-MM-DD, inclusive")
    before: str | None = Field(None, description="YYYY-MM-DD, inclusive")


class Properties(Model):
    paywalled: Any = False
    ai_generated: Any = False


class Result(Model):
    url: str = ""
    title: str = ""
    snippet: str = ""
    time: str = ""
    props: Properties = Field(default_factory=Properties)


class Results(Model):
    search: tuple[Result, ...] = ()
    images: tuple[Result, ...] = Field(default=(), alias="image")
    videos: tuple[Result, ...] = Field(default=(), alias="video")
    news: tuple[Result, ...] = ()
    podcasts: tuple[Result, ...] = Field(default=(), alias="podcast")
    related_search: tuple[Result, ...] = ()


class Fault(Model):
    code: str = ""
    message: str = Field("", validation_alias=AliasChoices("message", "msg"))


class Meta(Model):
    trace: str = ""


class Answer(Model):
    meta: Meta = Field(default_factory=Meta)
    data: Results | None = None
    # The specification says `error`; the service is reported to send `errors`.
    errors: tuple[Fault, ...] = Field(default=(), validation_alias=AliasChoices("errors", "error"))


class _Bought(NamedTuple):
    results: Results
    at: float


class Kagi(Source):
    declares = (
        Setting(
            "KAGI_API_KEY", "Needed by `kagi_search`. Kagi charges for each search.", secret=True
        ),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._bought: Memo[_Bought] = Memo(context.clock, _KEPT_SEARCHES)
        self._turns: Memo[asyncio.Lock] = Memo(context.clock)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("kagi_search", "KagiSearch", _DESCRIPTION, SearchArguments, self._search)]

    def resources(self) -> Sequence[Resource]:
        return [
            Resource("kagi://regions", "Kagi regions", "Values of the region argument", _regions),
            Resource("kagi://lenses", "Kagi lenses", "Values of the lens_id argument", _lenses),
        ]

    async def _search(self, given: SearchArguments) -> Reply:
        request, clock, front = _request(given), self.context.clock, Front()
        key = json.dumps(request)
        turn = self._turns.get(key) or asyncio.Lock()
        self._turns.put(key, turn)
        async with turn:  # the same search, asked for twice at once, is bought once
            if bought := self._bought.get(key):
                age = round(clock.monotonic() - bought.at)
                front = Front(cached=say("{} s ago; this call was not charged", age))
            else:
                bought = _Bought(await self._buy(request), clock.monotonic())
                self._bought.put(key, bought, _KEPT_SECONDS)
        free_for = int(bought.at + _KEPT_SECONDS - clock.monotonic())
        return _reply(given, request, bought.results, free_for).plus(front)

    async def _buy(self, request: dict[str, Any]) -> Results:
        response = await self._post(request)
        answer = Answer()
        if response.status < 300:
            answer = response.json(Answer)
        else:
            with contextlib.suppress(BadReply):
                answer = response.json(Answer)
        if response.status >= 300 or (answer.errors and answer.data is None):
            raise self._failure(response, answer)
        return answer.data or Results()

    async def _post(self, request: dict[str, Any]) -> Response:
        key = self.settings.key("KAGI_API_KEY")
        if key is None:
            advice = self.settings.how_to_set("KAGI_API_KEY")
            hint = say("the user should get one at https://kagi.com/api/keys, then {}", advice)
            raise NotConfigured(say("there is no Kagi API key"), hint)
        try:
            return await self.http.request(
                "POST",
                ENDPOINT,
                service=SERVICE,
                credential=Credential(("kagi.com",), f"Bearer {key}"),
                headers={"Content-Type": "application/json"},
                body=json.dumps(request).encode(),
                tolerate=range(400, 600),
                retry=False,
                follow=False,
            )
        except Unreachable as error:
            error.front += Front(note=say("not repeated, because it may have been charged"))
            raise

    def _failure(self, response: Response, answer: Answer) -> ParkourError:
        """The code comes before the status: a bad key can arrive as a 400."""
        said = "\n".join(one_line(f"{f.code} {f.message}", 400) for f in answer.errors[:5])
        error = self._classify(response, said)
        trace = one_line(answer.meta.trace or response.headers.get("x-kagi-trace", ""), 80)
        error.detail = (said or response.extract()) + (f"\nTrace: {trace}" if trace else "")
        return error

    def _classify(self, response: Response, said: str) -> ParkourError:
        status = response.status
        advice = self.settings.how_to_set("KAGI_API_KEY")
        bad_key = NotConfigured(
            say("Kagi rejected the API key"),
            say("the user should copy a key from https://kagi.com/api/keys, then {}", advice),
        )
        if "invalid_token" in said:
            return bad_key
        if status == 402 or (_NO_CREDIT.search(said) and not re.search(r"(?i)rate.?limit", said)):
            hint = say("the user should add credit at https://kagi.com/api/billing")
            return NotConfigured(say("the Kagi account has no API credit left"), hint)
        if status == 429:
            return self.http.pacer.cool_down(
                SERVICE, response.retry_after(self.context.clock.now())
            )
        if status == 403 or (status != 400 and _NO_ACCESS.search(said)):
            return NotConfigured(
                say("the Kagi key has no access to search from here"),
                say(
                    "the user should check its products and IP limits at https://kagi.com/api/keys"
                ),
            )
        if status == 401 or "authoriz" in said.lower():
            return bad_key
        if status == 400:
            hint = say("correct the argument that Kagi names; see kagi://regions for regions")
            return BadInput(say("Kagi rejected the search's arguments"), hint)
        if status < 400:
            return BadReply(say("Kagi did not run the search"), say("try again later"))
        return response.error()


def _request(given: SearchArguments) -> dict[str, Any]:
    """Checked before it is sent, since Kagi can charge for a filter that it misreads.

    `limit` is not sent: it only trims a page that costs the same whole.
    """
    if not given.query.strip():
        raise BadInput(say("query is empty"), say("give the words to search for"))
    region = (given.region or "").strip().lower().replace("-", "_")
    if region and not re.fullmatch(r"[a-z]{2}(?:_[a-z]{2})?", region):
        cause = say("{} is not a region code", echo(given.region or ""))
        raise BadInput(cause, say("use a two-letter country code such as gb, or leave it out"))
    after, before = _day(given.after), _day(given.before)
    if after and before and after > before:
        raise BadInput(say("after is later than before"), say("swap them, or leave one out"))
    lens = (given.lens_id or "").strip()
    spelled = re.sub("[-_]", " ", lens.lower())
    request = {
        "query": given.query.strip(),
        "page": given.page if given.page != 1 else None,
        "workflow": given.workflow if given.workflow != "search" else None,
        "lens_id": spelled if spelled in _LENSES + _OPT_IN_LENSES else lens,
        "filters": _present({"region": region, "after": after, "before": before}),
    }
    return _present(request)


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _day(text: str | None) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat() if text else ""
    except ValueError:
        cause = say("{} is not a date", echo(text or ""))
        raise BadInput(cause, say("write after and before as YYYY-MM-DD")) from None


def _reply(given: SearchArguments, request: dict[str, Any], data: Results, free_for: int) -> Reply:
    front = Front(api=SERVICE.name, query=echo(given.query))
    limit = min(max(given.limit, 1), MAX_LIMIT)
    results = getattr(data, given.workflow or "search")
    if not results and (results := data.search + data.news + data.videos + data.podcasts):
        front += Front(info=say("nothing of the kind asked for; these results are of other kinds"))
    if request.get("lens_id", _LENSES[0]) not in _LENSES:
        front += Front(note=say("Kagi silently ignores a lens that this account does not have"))
    rows = [_row(number, each) for number, each in enumerate(results[:limit], 1)]
    front += Front(hint=_more(given, len(rows), len(results), free_for))
    empty = say("use fewer or other words, or drop a filter")
    reply = listing(rows, front, empty=empty)
    if related := "; ".join(_text(each.title, 80) for each in data.related_search[:8]):
        return Reply(reply.front, f"{reply.body}\n\nRelated searches: {related}")
    return reply


def _row(number: int, result: Result) -> str:
    facts = [one_line(result.url, 2000), one_line(result.time)[:10]]
    facts += ["paywalled"] * (result.props.paywalled is True)
    facts += ["AI-generated"] * (result.props.ai_generated is True)
    lines = (
        f"{number}. {_text(result.title, 200)}",
        " · ".join(filter(None, facts)),
        _text(result.snippet, _SNIPPET),
    )
    return "\n".join(filter(None, lines))


def _text(markup: str, limit: int) -> str:
    return one_line(html.unescape(_EMPHASIS.sub("", markup)), limit)


def _more(given: SearchArguments, shown: int, held: int, free_for: int) -> Safe | None:
    """`limit` cuts a page short, so the rest of this page comes before the next."""
    values = given.model_dump(exclude_none=True)
    again = NextCall(
        "kagi_search", **{k: echo(v) if isinstance(v, str) else v for k, v in values.items()}
    )
    if shown < held:
        whole = again.but(limit=held)
        return say("all {} results of this page, free for the next {} s: {}", held, free_for, whole)
    page = given.page or 1
    if held < _FULL_PAGE or page == MAX_PAGE:
        return None
    return say("the next page is a new search, which is charged: {}", again.but(page=page + 1))


async def _regions() -> Reply:
    return Reply(
        Front(
            region=say("an ISO 3166-1 alpha-2 country code, such as us, gb, de or jp"),
            with_language=say("some countries have variants: ca_fr, be_fr, ch_fr, es_ca"),
            note=say("Kagi publishes no list; it rejects a code that it does not know, and int"),
        )
    )


async def _lenses() -> Reply:
    return Reply(
        Front(
            built_in=joined(map(echo, _LENSES)),
            enabled_per_account=joined(map(echo, _OPT_IN_LENSES)),
            shared=say("a lens's id, or its URL: https://kagi.com/lenses/<id>"),
            note=say("an unknown lens is silently ignored; lenses are reliable in web search only"),
        )
    )
