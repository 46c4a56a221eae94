"""Requests to the Graph API, and the shapes of its replies."""

from __future__ import annotations

import re
from typing import Any, Generic, TypeVar

from pydantic import AliasChoices, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from parkour_mcp.envelope import say
from parkour_mcp.errors import BadInput, NotConfigured, NotFound
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Credential, Service
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.base import Context
from parkour_mcp.sources.semantic_scholar.names import paper_url

T = TypeVar("T")

HOST = "api.semanticscholar.org"
NAME = say("Semantic Scholar")
INTERVAL = 1.25
_FIRST_COOL_DOWN = 5.0
_LONGEST_COOL_DOWN = 320.0
_KINDS = {
    "Conference": WorkKind.CONFERENCE_PAPER,
    "BookSection": WorkKind.CHAPTER,
    "Book": WorkKind.BOOK,
    "Dataset": WorkKind.DATASET,
}


class S2Model(Model):
    """Fields that the caller asked for and that we do not know are kept in `model_extra`."""

    model_config = ConfigDict(alias_generator=to_camel, extra="allow")


class S2Author(S2Model):
    author_id: str = ""
    name: str = ""
    affiliations: tuple[str, ...] = ()
    homepage: str = ""
    paper_count: int | None = None
    citation_count: int | None = None
    h_index: int | None = None


class ExternalIds(Model):
    doi: str = Field(default="", alias="DOI")
    arxiv: str = Field(default="", alias="ArXiv")
    pmid: str = Field(default="", alias="PubMed")
    pmcid: str = Field(default="", alias="PubMedCentral")


class S2Hit(S2Model):
    paper_id: str = ""
    title: str = ""
    authors: tuple[S2Author, ...] = ()
    year: int | None = None
    venue: str = ""
    citation_count: int | None = None
    external_ids: ExternalIds = Field(default_factory=ExternalIds)

    def work(self, **more: Any) -> Work:
        known: dict[str, Any] = {
            "authors": tuple(Author.parse(each.name) for each in self.authors),
            "year": self.year,
            "venue": self.venue,
            "url": paper_url(self.paper_id) if self.paper_id else "",
        }
        fields = known | self.external_ids.model_dump() | more
        return Work(self.title, source="semantic_scholar", **fields)


class Journal(Model):
    name: str = ""
    volume: str = ""
    pages: str = ""


class OpenAccessPdf(Model):
    url: str = ""


class S2Paper(S2Hit):
    abstract: str = ""
    publication_date: str = ""
    publication_types: tuple[str, ...] = ()
    journal: Journal = Field(default_factory=Journal)
    influential_citation_count: int | None = None
    reference_count: int | None = None
    fields_of_study: tuple[str, ...] = ()
    open_access_pdf: OpenAccessPdf = Field(default_factory=OpenAccessPdf)

    def full_work(self) -> Work:
        # A conference paper's "journal" is often arXiv, with the volume `abs/1706.03762`.
        journal = Journal() if self.journal.name.lower() == "arxiv" else self.journal
        venue = journal.name or self.venue
        kind = next((_KINDS[name] for name in _KINDS if name in self.publication_types), None)
        if self.external_ids.arxiv and venue.lower() in ("", "arxiv.org"):
            kind, venue = WorkKind.PREPRINT, "arXiv"
        day = re.fullmatch(rf"{self.year}-([0-9]{{2}})-([0-9]{{2}})", self.publication_date)
        return self.work(
            kind=kind or WorkKind.ARTICLE,
            venue=venue,
            volume=journal.volume,
            pages="".join(journal.pages.split()),
            month=int(day[1]) if day else None,
            day=int(day[2]) if day else None,
            abstract=self.abstract.strip(),
        )


class Citation(S2Model):
    paper: S2Hit = Field(
        default_factory=S2Hit, validation_alias=AliasChoices("citedPaper", "citingPaper")
    )
    is_influential: bool = False
    contexts: tuple[str, ...] = ()


class SnippetText(S2Model):
    text: str = ""
    snippet_kind: str = ""
    section: str = ""


class PassageSource(S2Model):
    corpus_id: str = ""
    title: str = ""


class Snippet(S2Model):
    snippet: SnippetText
    paper: PassageSource = Field(default_factory=PassageSource)


class Batch(Model, Generic[T]):
    total: int | None = None
    next: int | None = None
    data: list[T] | None = None
    """Absent when a search finds nothing, and null when a publisher withholds references."""

    @model_validator(mode="before")
    @classmethod
    def _is_a_list(cls, reply: Any) -> Any:
        if isinstance(reply, dict) and "data" not in reply:
            has_hits = reply.get("total") and not reply.get("offset")
            if has_hits or not reply or any(isinstance(each, list) for each in reply.values()):
                raise ValueError("data is missing")
        return reply


class GraphApi:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._cool_down = _FIRST_COOL_DOWN

    async def get(self, path: str, shape: type[T], **params: str | int | None) -> T:
        http, settings = self._context.http, self._context.settings
        key, advice = settings.key("S2_API_KEY"), settings.how_to_set("S2_API_KEY")
        shared = say(
            "callers without a key all share one pool; for a quota of their own, the user can {}",
            advice,
        )
        service = Service(NAME, INTERVAL, limit_hint=None if key else shared)
        response = await http.get(
            f"https://{HOST}/graph/v1/{path}",
            service=service,
            params=params,
            credential=Credential((HOST,), key, "x-api-key") if key else None,
            tolerate=(400, 403, 404, 429),
        )
        if response.status == 429:  # the API's licence asks for exponential back-off
            wait = response.retry_after(self._context.clock.now()) or self._cool_down
            self._cool_down = min(2 * self._cool_down, _LONGEST_COOL_DOWN)
            raise http.pacer.cool_down(service, wait)
        self._cool_down = _FIRST_COOL_DOWN
        if response.status == 403 and key:
            hint = say("idle keys expire; the user should remove it, or get another and {}", advice)
            raise NotConfigured(say("Semantic Scholar rejected the API key"), hint)
        if response.status == 400:
            cause = say("Semantic Scholar rejected the request")
            raise BadInput(cause, say("check fields and the id"), detail=response.extract())
        if response.status == 404:
            hint = say("check the id, or look for it with search or author_search")
            raise NotFound(say("Semantic Scholar has no record with this id"), hint)
        if response.status >= 400:
            raise response.error()
        return response.json(shape)
