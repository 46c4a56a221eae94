"""Buying one search. Each request costs money, so none is ever sent twice."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Mapping
from typing import Any

from pydantic import AliasChoices, Field, field_validator

from parkour_mcp.envelope import Front, say
from parkour_mcp.envelope.fence import one_line
from parkour_mcp.errors import BadInput, BadReply, NotConfigured, ParkourError, Unreachable
from parkour_mcp.net.response import Model, Response
from parkour_mcp.net.service import Credential, Service
from parkour_mcp.sources.base import Context

ENDPOINT = "https://kagi.com/api/v1/search"
SERVICE = Service(
    say("Kagi"), limit_hint=say("a usage limit looks the same: see https://kagi.com/api/billing")
)
_NO_CREDIT = re.compile(r"credit|balance|billing|payment|funds", re.IGNORECASE)
_NO_ACCESS = re.compile(r"access|forbidden|permission|not.allowed", re.IGNORECASE)


class Properties(Model):
    question: Any = ""
    paywalled: Any = False
    ai_generated: Any = False


class KagiResult(Model):
    url: str = ""
    title: str = ""
    snippet: str = ""
    time: str = ""
    props: Properties = Field(default_factory=Properties)


KagiResults = Mapping[str, tuple[KagiResult, ...]]
"""By kind: `search`, `news`, `direct_answer`, `infobox` and many more."""


class _KagiFault(Model):
    code: str = ""
    message: str = Field("", validation_alias=AliasChoices("message", "msg"))


class _KagiMeta(Model):
    trace: str = ""


class _KagiStatus(Model):
    meta: _KagiMeta = Field(default_factory=_KagiMeta)
    # The specification says `error`; the service is reported to send `errors`.
    errors: tuple[_KagiFault, ...] = Field(
        default=(), validation_alias=AliasChoices("errors", "error")
    )


class _KagiData(Model):
    expects = ("data",)
    data: dict[str, tuple[KagiResult, ...]] = Field(default_factory=dict)

    @field_validator("data", mode="before")
    @classmethod
    def _without_empty_kinds(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v} if isinstance(data, dict) else data


async def buy(context: Context, request: dict[str, Any]) -> KagiResults:
    response = await _post(context, request)
    outcome = _KagiStatus()
    with contextlib.suppress(BadReply):
        outcome = response.json(_KagiStatus)
    if response.status < 300:
        try:
            results = response.json(_KagiData).data
        except BadReply:
            if not outcome.errors:
                raise
            results = {}
        if results or not outcome.errors:
            return results
    raise _failure(context, response, outcome)


async def _post(context: Context, request: dict[str, Any]) -> Response:
    key = context.settings.key("KAGI_API_KEY")
    if key is None:
        advice = context.settings.how_to_set("KAGI_API_KEY")
        hint = say("the user should get one at https://kagi.com/api/keys, then {}", advice)
        raise NotConfigured(say("there is no Kagi API key"), hint)
    try:
        return await context.http.request(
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


def _failure(context: Context, response: Response, outcome: _KagiStatus) -> ParkourError:
    """The code comes before the status: a bad key can arrive as a 400."""
    said = "\n".join(one_line(f"{f.code} {f.message}", 400) for f in outcome.errors[:5])
    error = _classify(context, response, said)
    trace = one_line(outcome.meta.trace or response.headers.get("x-kagi-trace", ""), 80)
    error.detail = (said or response.extract()) + (f"\nTrace: {trace}" if trace else "")
    return error


def _classify(context: Context, response: Response, said: str) -> ParkourError:
    status = response.status
    advice = context.settings.how_to_set("KAGI_API_KEY")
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
        return context.http.pacer.cool_down(SERVICE, response.retry_after(context.clock.now()))
    if status == 403 or (status != 400 and _NO_ACCESS.search(said)):
        return NotConfigured(
            say("the Kagi key has no access to search from here"),
            say("the user should check its products and IP limits at https://kagi.com/api/keys"),
        )
    if status == 401 or "authoriz" in said.lower():
        return bad_key
    if status == 400:
        hint = say("correct the argument that Kagi names; see kagi://regions for regions")
        return BadInput(say("Kagi rejected the search's arguments"), hint)
    if status < 400:
        return BadReply(say("Kagi did not run the search"), say("try again later"))
    return response.error()
