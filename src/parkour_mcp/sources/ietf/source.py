"""The `ietf` tool, and the URLs of RFCs, drafts and subseries."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from pydantic import Field

from parkour_mcp.calls import optional
from parkour_mcp.document import Document
from parkour_mcp.envelope import OUTLINE, Front, NextCall, Reply, echo, link, say
from parkour_mcp.errors import BadInput, NotFound, UnexpectedShape
from parkour_mcp.memo import Memo
from parkour_mcp.net.probe import Probe
from parkour_mcp.net.service import Service
from parkour_mcp.net.urls import normalise
from parkour_mcp.scholar.identifiers import Identifier, Scheme, parse_identifier
from parkour_mcp.scholar.work import Work
from parkour_mcp.sources.base import Ask, Citable, Context, Handover, Loaded, Route, Source
from parkour_mcp.sources.common.papers import present
from parkour_mcp.sources.ietf import datatracker, rfcs
from parkour_mcp.sources.ietf.names import DATATRACKER, DRAFT, EDITOR, SERIES, IetfTarget, target_of
from parkour_mcp.sources.ietf.search import search
from parkour_mcp.toolspec import Arguments, Delegate, Tool

MAX_LIMIT = 50
BIBXML = Service(say("IETF BibXML"))
_RECORD_WAIT = 3.0  # for a record that only annotates a text
_DESCRIPTION = (
    "Look up an RFC (status, obsoleted-by, updated-by, errata), search RFC titles, or look up an"
    " Internet-Draft or the members of a STD, BCP or FYI. Read the text with {web_fetch_sections}"
    " and {web_fetch_incisive}."
)


class IetfArguments(Arguments):
    action: Literal["rfc", "search", "draft", "subseries"] = Field(description="What to do")
    query: str = Field(
        max_length=500, description="RFC number, URL or DOI; title words; draft-… name; BCP14"
    )
    limit: int = Field(10, description="Search results, up to 50")
    offset: int = Field(0, ge=0, description="Search results to skip")
    status: Literal["ps", "ds", "std", "bcp", "inf", "exp", "hist"] | None = Field(
        None, description="Search only this status"
    )
    wg: str | None = Field(None, description="Search only this working group, such as tls")


class Ietf(Source):
    advertised = "RFCs"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._tracker = datatracker.Datatracker(self.http)
        self._rfcs: Memo[rfcs.Rfc] = Memo(context.clock)

    def tools(self) -> Sequence[Tool[Any]]:
        return [Tool("ietf", "IETF", _DESCRIPTION, IetfArguments, self._run)]

    def probes(self) -> Sequence[Probe]:
        documents = "https://datatracker.ietf.org/api/v1/doc/document/?limit=1&format=json"
        return [
            Probe("RFC Editor", "https://www.rfc-editor.org/rfc/rfc9000.json", b'"doc_id"'),
            Probe("Datatracker", documents, b'"objects"'),
        ]

    def route(self, ask: Ask) -> Route | None:
        target = target_of(ask)
        if target is None:
            return None
        key = f"ietf:{target.name}:{target.wants_text}:{target.file}"
        return Route(key, partial(self._load, target, ask.refresh))

    async def look_up(self, identifier: Identifier) -> Work | None:
        if identifier.scheme is not Scheme.RFC:
            return None
        number = int(identifier.value)
        return (await self._rfc(number)).work(number)

    async def _load(self, target: IetfTarget, refresh: bool) -> Loaded:
        if target.name.startswith("draft-"):
            return await self._draft(target)
        kind, number = target.name[:3], int(target.name[3:])
        if kind != "rfc":
            return await self._subseries(kind.upper(), number)
        record = self._rfc(number, refresh)
        if not target.wants_text:
            return await self._rfc_record(await record, number)
        rfc = await optional(record, _RECORD_WAIT)
        if rfc is None:
            return _unchecked(target.file or f"{EDITOR}/rfc/rfc{number}.html")
        url = target.file or rfc.text_url(number)
        return _text(url, rfc.standing(), rfc.work(number))

    async def _rfc(self, number: int, refresh: bool = False) -> rfcs.Rfc:
        rfc = None if refresh else self._rfcs.get(number)
        if rfc is None:
            rfc = await rfcs.load_rfc(self.http, number)
            self._rfcs.put(number, rfc)
        return rfc

    async def _rfc_record(self, rfc: rfcs.Rfc, number: int) -> Citable:
        front = Front(api=rfcs.SERVICE.name) + rfc.standing() + rfc.ancestry()
        series = rfcs.safe_names(rfc.see_also)
        if not series and rfc.may_be_in_a_subseries(number):  # the newer format leaves them out
            names = await optional(self._tracker.subseries_of(number), _RECORD_WAIT)
            series = rfcs.safe_names(names or ())
            if names is None:
                front += Front(note=say("STD, BCP or FYI membership not checked"))
        front += Front(subseries=series[0] if series else None) + _to_text(rfc.text_url(number))
        return await present(self.context, rfc.work(number), front, fields=rfc.fields())

    async def _draft(self, target: IetfTarget) -> Citable | Handover:
        record = self._tracker.draft(target.name)
        found = await (optional(record, _RECORD_WAIT) if target.file else record)
        if found is None:
            return _unchecked(target.file)
        draft, revision = found
        if not re.fullmatch("[0-9]{2}", revision):
            raise UnexpectedShape(say("IETF Datatracker"), "The draft has no revision.")
        rfc = await optional(self._tracker.rfc_of(draft)) if draft.state == "RFC" else None
        front, work = draft.standing(revision, rfc), draft.work(revision)
        text = target.file or f"https://www.ietf.org/archive/id/{draft.name}-{revision}.txt"
        if target.wants_text:
            return _text(text, front, work)
        front = Front(api=datatracker.SERVICE.name) + front + _to_text(text)
        return await present(self.context, work, front, fields=draft.fields())

    async def _subseries(self, kind: str, number: int) -> Document:
        from parkour_mcp.sources.ietf.subseries import read_group  # loads the XML parser

        url = f"https://bib.ietf.org/public/rfc/bibxml9/reference.{kind}.{number:04}.xml"
        response = await self.http.get(url, service=BIBXML, tolerate=(404,))
        if response.status == 404:
            raise NotFound(say("there is no such subseries"), say("check the number"))
        return await self.context.workers.run(
            read_group, response.body, f"{kind}{number}", BIBXML.name
        )

    async def _run(self, given: IetfArguments) -> Reply | Delegate:
        if given.action != "search":
            return Delegate({"url": _record_url(given.action, given.query)})
        limit, group = min(max(given.limit, 1), MAX_LIMIT), (given.wg or "").strip().lower()
        again = NextCall(
            "ietf",
            action=say("search"),
            query=echo(given.query),
            limit=limit if "limit" in given.model_fields_set else None,
            status=echo(given.status) if given.status else None,
            wg=echo(group) if group else None,
        )
        filters = {"std_level": given.status, "group__acronym": group or None}
        window = range(given.offset, given.offset + limit)
        reply = await search(self._tracker, given.query, filters, window, again)
        by_number = rfcs.rfc_call(echo(given.query)) if _rfc_number(given.query) else None
        return reply.plus(Front(query=echo(given.query), see_also=by_number))


def _to_text(url: str) -> Front:
    outline = NextCall(OUTLINE, url=link(url))
    return Front(full_text=link(url), hint=say("read it by section, starting with {}", outline))


def _unchecked(url: str) -> Handover:
    warning = say("status and successors not checked: the record could not be loaded")
    return _text(url, Front(warning=warning))


def _text(url: str, front: Front, work: Work | None = None) -> Handover:
    """Not every document has an HTML form, whatever its record says."""
    stem, is_html = re.subn(r"\.html(?:\?.*)?$", "", url)
    info = Front(info=say("there is no HTML form, so this is the plain text"))
    otherwise = Handover(f"{stem}.txt", info, plain=True) if is_html else None
    return Handover(url, front, work, plain=True, otherwise=otherwise)


def _rfc_number(query: str) -> str | None:
    found = parse_identifier("RFC" + query.strip() if query.strip().isdigit() else query)
    return found.value if found and found.scheme is Scheme.RFC else None


def _record_url(action: str, query: str) -> str:
    """A name of another kind than the action says is understood all the same."""
    if number := _rfc_number(query) if action == "rfc" or not query.strip().isdigit() else None:
        return f"{EDITOR}/rfc/rfc{number}"
    name = query.strip().lower()
    if "/" in name and (target := target_of(Ask(normalise(name).partition("#")[0]))):
        name = target.name
    if series := re.fullmatch(SERIES, name):
        return f"{EDITOR}/info/{series['series']}{series['member']}"
    if draft := re.fullmatch(rf"{DRAFT}(?:\.(?:txt|html|xml))?", name):
        return f"{DATATRACKER}/doc/{draft['draft']}/"
    by_title = NextCall("ietf", action=say("search"), query=echo(query))
    raise BadInput(
        say("{} names no RFC, draft or subseries", echo(query)),
        say("write it like 9110, draft-ietf-tls-esni or BCP14; or {}", by_title),
    )
