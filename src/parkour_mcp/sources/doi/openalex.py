"""Where a legal open-access copy is, according to OpenAlex."""

from __future__ import annotations

from pydantic import Field

from parkour_mcp.envelope import say
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.net.urls import is_web
from parkour_mcp.scholar.identifiers import doi_path, normalise_doi

_OPENALEX = Service(say("OpenAlex"), cool_down=600)
_FIELDS = "best_oa_location,locations,is_retracted,ids"


class Location(Model):
    is_oa: bool = False
    pdf_url: str = ""
    landing_page_url: str = ""
    version: str = ""


class _Ids(Model):
    pmid: str = ""


class Access(Model):
    best_oa_location: Location | None = None
    locations: list[Location] = Field(default_factory=list)
    is_retracted: bool = False
    ids: _Ids | None = None

    @property
    def pmid(self) -> str:
        return self.ids.pmid.rstrip("/").rpartition("/")[2] if self.ids else ""

    def copy_at(self, landing_page: str) -> tuple[str, Location] | None:
        """A DOI's own URL would lead back to the record, so `landing_page` stands in for it."""
        best = [self.best_oa_location] if self.best_oa_location else []
        for place in (*best, *(each for each in self.locations if each.is_oa)):
            page = landing_page if normalise_doi(place.landing_page_url) else place.landing_page_url
            for url in (place.pdf_url, page):
                if is_web(url) and not normalise_doi(url):
                    return url, place
        return None


async def access(http: Client, doi: str) -> Access:
    url = "https://api.openalex.org/works/doi:" + doi_path(doi)
    response = await http.get(url, params={"select": _FIELDS}, service=_OPENALEX, tolerate=(404,))
    return Access() if response.status == 404 else response.json(Access)
