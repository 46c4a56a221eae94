"""`doctor --online`: one small request to each free service."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from parkour_mcp.errors import ParkourError
from parkour_mcp.net.client import Client
from parkour_mcp.net.service import Credential
from parkour_mcp.settings import Settings

_SECONDS = 20
_DOI = "10.1371/journal.pone.0033693"


@dataclass(frozen=True)
class Probe:
    service: str
    url: str
    expected: bytes
    """Part of the reply that the client relies on."""
    headers: Mapping[str, str] = field(default_factory=dict)
    credential: Credential | None = None


_KEYLESS = (
    Probe("arXiv", "https://export.arxiv.org/api/query?id_list=quant-ph/0201082", b"<entry"),
    Probe(
        "doi.org",
        f"https://doi.org/{_DOI}",
        b'"title"',
        {"Accept": "application/vnd.citationstyles.csl+json"},
    ),
    Probe("Crossref", f"https://api.crossref.org/works/{_DOI}", b'"DOI"'),
    Probe("OpenAlex", f"https://api.openalex.org/works/doi:{_DOI}?select=id,doi", b'"doi"'),
    Probe(
        "PubMed",
        "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi?db=pubmed&retmode=xml&id=9500320",
        b"<PubmedArticle",
    ),
    Probe("RFC Editor", "https://www.rfc-editor.org/rfc/rfc9000.json", b'"doc_id"'),
    Probe(
        "Datatracker",
        "https://datatracker.ietf.org/api/v1/doc/document/?limit=1&format=json",
        b'"objects"',
    ),
    Probe("deps.dev", "https://api.deps.dev/v3/advisories/GHSA-crjr-9rc5-ghw8", b'"advisoryKey"'),
    Probe(
        "Wikipedia",
        "https://en.wikipedia.org/w/api.php?action=query&meta=siteinfo&format=json",
        b'"generator"',
    ),
    Probe("Hacker News", "https://hn.algolia.com/api/v1/items/17", b'"children"'),
    Probe(
        "Stack Exchange",
        "https://api.stackexchange.com/2.3/questions?site=stackoverflow&pagesize=1",
        b'"items"',
    ),
)


def probes(settings: Settings) -> list[Probe]:
    """Kagi charges for a request, and services that are switched off are left alone."""
    token = settings.key("GITHUB_TOKEN")
    github = Credential(("api.github.com",), f"Bearer {token}") if token else None
    chosen = [
        *_KEYLESS,
        Probe("GitHub", "https://api.github.com/rate_limit", b'"core"', {}, github),
    ]
    if settings.accepts_s2_terms:
        key = settings.key("S2_API_KEY")
        credential = Credential(("api.semanticscholar.org",), key, "x-api-key") if key else None
        url = f"https://api.semanticscholar.org/graph/v1/paper/DOI:{_DOI}?fields=title"
        chosen.append(Probe("Semantic Scholar", url, b'"paperId"', {}, credential))
    if not settings.key("REDDIT_CLIENT_ID") and settings.switch("PARKOUR_REDDIT_ARCHIVE", True):
        url = "https://arctic-shift.photon-reddit.com/api/posts/ids?ids=3hahrw"
        chosen.append(Probe("Reddit archive", url, b'"data"'))
    return chosen


async def fault_of(probe: Probe, http: Client) -> str | None:
    try:
        async with asyncio.timeout(_SECONDS):
            response = await http.get(
                probe.url, headers=probe.headers, credential=probe.credential, retry=False
            )
    except ParkourError as error:
        return str(error.cause)
    except TimeoutError:
        return f"no answer in {_SECONDS} s"
    return None if probe.expected in response.body else "answered, but not as expected"
