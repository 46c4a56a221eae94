"""Internet-Drafts, relations between documents and title search, from the Datatracker."""

from __future__ import annotations

import re
from typing import Generic, TypeVar

from pydantic import Field

from parkour_mcp.envelope import Front, Safe, ident, say
from parkour_mcp.errors import NotFound
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.ietf.names import DATATRACKER, RFC
from parkour_mcp.sources.ietf.rfcs import rfc_call, safe_names, unwrapped

T = TypeVar("T")

SERVICE = Service(say("IETF Datatracker"), interval=1.0)
_STATE = r"Active|Expired|RFC|Replaced|Withdrawn(?: by (?:Submitter|IETF))?"


class WorkingGroup(Model):
    name: str = ""
    acronym: str = ""


class DraftAuthor(Model):
    name: str = ""
    affiliation: str = ""


class Revision(Model):
    name: str = ""
    rev: str = ""
    published: str = ""


class Draft(Model):
    name: str
    rev: str = ""
    title: str = ""
    abstract: str = ""
    pages: int | None = None
    expires: str = ""
    state: str = ""
    iesg_state: str = ""
    intended_std_level: str = ""
    stream: str = ""
    group: WorkingGroup = Field(default_factory=WorkingGroup)
    authors: tuple[DraftAuthor, ...] = ()
    rev_history: tuple[Revision, ...] = ()

    def work(self, revision: str) -> Work:
        """`time` is the last edit of the record, so the date comes from the history."""
        own = (e for e in self.rev_history if (e.name, e.rev) == (self.name, revision))
        year, month, day = loose_date(next((each.published[:10] for each in own), ""))
        return Work(
            self.title,
            WorkKind.REPORT,
            tuple(
                Author.parse(p.name, "", (p.affiliation,) * bool(p.affiliation))
                for p in self.authors
            ),
            year=year,
            month=month,
            day=day,
            venue="Internet-Draft",
            number=f"{self.name}-{revision}".removesuffix("-"),
            publisher="IETF",
            abstract=unwrapped(self.abstract),
            url=f"{DATATRACKER}/doc/{self.name}/",
            source="ietf",
        )

    def standing(self, revision: str, rfc: Safe | None) -> Front:
        front = Front(state=ident(self.state, _STATE))
        if rfc:
            front += Front(warning=say("this draft became an RFC; see {}", rfc_call(rfc)))
        elif revision != self.rev and (latest := ident(self.rev, "[0-9]{2}")):
            front += Front(warning=say("the latest revision is {}", latest))
        return front

    def fields(self) -> list[tuple[str, object]]:
        group = self.group
        return [
            ("Group", f"{group.name} ({group.acronym})" if group.acronym else group.name),
            ("Stream", self.stream),
            ("Intended status", self.intended_std_level),
            ("IESG state", self.iesg_state),
            ("Expires", "" if self.state == "RFC" else self.expires[:10]),
            ("Pages", self.pages),
        ]


class DocumentRelation(Model):
    source: str = ""
    target: str = ""


class ListedRfc(Model):
    name: str
    title: str = ""
    abstract: str = ""
    pages: int | None = None
    std_level: str = ""


class Count(Model):
    total_count: int = 0


class TrackerList(Model, Generic[T]):
    meta: Count = Field(default_factory=Count)
    objects: list[T]


class Datatracker:
    def __init__(self, http: Client) -> None:
        self._http = http

    async def draft(self, name: str) -> tuple[Draft, str]:
        """The draft, and the revision that is meant. A real name too can end in `-NN`."""
        numbered = re.fullmatch(r"(.+)-([0-9]{2})", name)
        for stem, revision in (*([numbered.groups()] if numbered else ()), (name, "")):
            url = f"{DATATRACKER}/doc/{stem}/doc.json"
            response = await self._http.get(url, service=SERVICE, tolerate=(404,))
            if response.status != 404:
                draft = response.json(Draft).model_copy(update={"name": stem})
                if not revision or not draft.rev or revision <= draft.rev:
                    return draft, revision or draft.rev
        hint = say("check the name; without its -NN it means the latest revision")
        raise NotFound(say("the Datatracker has no such draft or revision"), hint)

    async def rfc_of(self, draft: Draft) -> Safe | None:
        names = safe_names((each.name for each in draft.rev_history), RFC)
        if not names:
            found = await self._related("became_rfc", source__name=draft.name)
            names = safe_names((last_segment(each.target) for each in found), RFC)
        return names[0] if names else None

    async def subseries_of(self, number: int) -> list[str]:
        found = await self._related("contains", target__name=f"rfc{number}")
        return [last_segment(each.source) for each in found]

    async def rfcs(self, **filters: str | int | None) -> TrackerList[ListedRfc]:
        return await self._list(
            "document", TrackerList[ListedRfc], type="rfc", order_by="-id", **filters
        )

    async def _related(self, slug: str, **ends: str) -> list[DocumentRelation]:
        page = await self._list(
            "relateddocument", TrackerList[DocumentRelation], relationship__slug=slug, **ends
        )
        return page.objects

    async def _list(self, table: str, shape: type[T], **filters: str | int | None) -> T:
        url = f"{DATATRACKER}/api/v1/doc/{table}/?format=json"
        return (await self._http.get(url, service=SERVICE, params=filters)).json(shape)


def last_segment(uri: str) -> str:
    """The API gives every related value as a URI."""
    return uri.rstrip("/").rpartition("/")[2]
