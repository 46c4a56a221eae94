"""`verify` on labelled references, against a loopback stand-in for the registries.

    python -m benchmarks.references FOLDER [--style apa]

The folder has HALLMARK's `labelled.json.gz` and `catalogue.json.gz`. The stand-in is kinder than
the live registries: it holds a thousand works, in one version each, with clean records.
"""

import argparse
import asyncio
import gzip
import json
import re
import tempfile
import textwrap
import threading
from collections import Counter, defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

import httpx2

from parkour_mcp.app import App, Seams
from parkour_mcp.clock import Clock
from parkour_mcp.scholar.references import read_references
from parkour_mcp.scholar.tex import untexed
from parkour_mcp.scholar.verify import Status
from parkour_mcp.scholar.work import Author
from parkour_mcp.settings import Settings

# The entries abbreviate their venues, and registries do not.
_IN_FULL = {
    "NeurIPS": "Advances in Neural Information Processing Systems",
    "ICML": "International Conference on Machine Learning",
    "ICLR": "International Conference on Learning Representations",
    "CVPR": "2022 IEEE/CVF Conference on Computer Vision and Pattern Recognition (CVPR)",
    "AAAI": "Proceedings of the AAAI Conference on Artificial Intelligence",
    "Mach. Learn.": "Machine Learning",
    "J. Mach. Learn. Res.": "Journal of Machine Learning Research",
    "Trans. Mach. Learn. Res.": "Transactions on Machine Learning Research",
}
_SOUND = "sound"
_PASSED = (Status.FOUND, Status.NOT_CHECKED)
_WIDTH = 72


def _words(text):
    return re.findall(r"\w+", untexed(text).lower())


def _people(fields):
    names = re.sub(r" [0-9]{4}\b", "", untexed(fields["author"])).split(" and ")
    return [Author.parse(name) for name in names if name != "others"]


class Held:
    """A work of the catalogue, in the shape of each registry."""

    def __init__(self, fields):
        self.title, self.year = untexed(fields["title"]), int(fields["year"])
        self.words = set(_words(self.title))
        self.people = _people(fields)
        self.venue = _IN_FULL.get(fields.get("booktitle"), fields.get("booktitle", ""))
        doi = fields.get("doi", "").lower()
        preprint = re.fullmatch(r"10\.48550/arxiv\.(.+?)(?:v[0-9]+)?", doi)
        self.arxiv, self.doi = (preprint[1], "") if preprint else ("", doi)

    def crossref(self):
        return {
            "DOI": self.doi,
            "type": "proceedings-article",
            "title": [self.title],
            "author": [{"given": each.given, "family": each.surname} for each in self.people],
            "issued": {"date-parts": [[self.year]]},
            "container-title": [self.venue],
        }

    def atom(self):
        authors = "".join(f"<author><name>{escape(str(p))}</name></author>" for p in self.people)
        return (
            f"<entry><id>http://arxiv.org/abs/{self.arxiv}v1</id><title>{escape(self.title)}"
            f"</title><published>{self.year}-01-01</published>{authors}</entry>"
        )

    def openalex(self):
        return {
            "id": "https://openalex.org/W1",
            "is_retracted": False,
            "title": self.title,
            "type": "article" if self.venue else "preprint",
            "publication_year": self.year,
            "authorships": [{"raw_author_name": str(each)} for each in self.people],
            "primary_location": {"source": {"display_name": self.venue}},
        }


class Registries(ThreadingHTTPServer):
    """Crossref has the works with a DOI, arXiv its own, and OpenAlex all of them."""

    daemon_threads = True

    def __init__(self, works):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.works = works
        self.by_doi = {work.doi: work for work in works if work.doi}
        self.by_arxiv = {work.arxiv: work for work in works if work.arxiv}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """The client hangs up on a side look-up that it no longer needs."""

    def answer(self, host, path, query):
        match host, path:
            case "api.crossref.org", "/works":  # as live, there is always a first hit
                words = set(_words(query["query.bibliographic"]))
                ranked = sorted(self.by_doi.values(), key=lambda work: -len(work.words & words))
                return {"message": {"items": [work.crossref() for work in ranked[:5]]}}
            case "api.crossref.org", _ if work := self.by_doi.get(path.removeprefix("/works/")):
                return {"message": work.crossref()}
            case "export.arxiv.org", _:
                return self._feed(query)
            case "api.openalex.org", "/works":
                hits = _with_words(self.works, query["filter"].removeprefix("title.search:"))
                return {"meta": {"count": len(hits)}, "results": [hit.openalex() for hit in hits]}
            case "www.ebi.ac.uk", _:
                return {"hitCount": 0, "resultList": {"result": []}}
        return None

    def _feed(self, query):
        if "id_list" in query:
            hits = filter(None, map(self.by_arxiv.get, query["id_list"].split(",")))
        else:
            hits = _with_words(self.by_arxiv.values(), re.sub("ti:|AND", "", query["search_query"]))
        entries = "".join(hit.atom() for hit in hits)
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


def _with_words(works, text):
    words = set(_words(text))
    return [work for work in works if words <= work.words][:5]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        found = self.server.answer(
            self.headers["Host"], unquote(url.path), dict(parse_qsl(url.query))
        )
        body = (found if isinstance(found, str) else json.dumps(found)).encode()
        self.send_response_only(404 if found is None else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class _ToRegistries(httpx2.AsyncHTTPTransport):
    def __init__(self, port):
        super().__init__()
        self._port = port

    async def handle_async_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self._port)
        return await super().handle_async_request(
            httpx2.Request("GET", url, headers=request.headers)
        )


class _Unpaced(Clock):
    async def sleep(self, seconds):
        """The stand-in has no pace to keep."""


def _bibtex(entry, _):
    # A few of the entries are cut off inside a brace.
    values = {k: v + "}" * (v.count("{") - v.count("}")) for k, v in entry["fields"].items()}
    fields = ",\n".join(f"  {name} = {{{value}}}" for name, value in values.items())
    return f"@{entry['bibtex_type']}{{{entry['bibtex_key']},\n{fields}\n}}"


def _in_prose(entry, style):
    fields = entry["fields"]
    title, year = untexed(fields["title"]), fields["year"]
    venue = fields.get("booktitle") or fields.get("journal") or "arXiv preprint"
    people = [(p.surname, [w[0] for w in p.given.split()], str(p)) for p in _people(fields)]
    more = " et al." if fields["author"].endswith("others") else ""
    stop = "" if title.endswith("?") else "."
    if style == "apa":
        names = ", ".join(f"{family}, {'. '.join(given)}." for family, given, _ in people)
        text = f"{names}{more} ({year}). {title}{stop} {venue}."
    elif style == "ieee":
        names = ", ".join(f"{'. '.join(given)}. {family}" for family, given, _ in people)
        text = f"[1] {names}{more}, “{title},” in {venue}, {year}."
    elif style == "vancouver":
        names = ", ".join(f"{family} {''.join(given)}" for family, given, _ in people)
        text = f"1. {names}{more or '.'} {title}{stop} {venue}. {year}."
    else:
        names = ", ".join(whole for *_, whole in people)
        text = f"{names}{more or '.'} {year}. {title}{stop} In {venue}."
    doi = f" https://doi.org/{fields['doi']}" if "doi" in fields else ""
    return textwrap.fill(text + doi, _WIDTH, break_long_words=False)


async def _verdicts(entries, works, style):
    write = _bibtex if style == "bibtex" else _in_prose
    references = [read_references(write(entry, style))[0] for entry in entries]
    with Registries(works) as registries, tempfile.TemporaryDirectory() as folder:
        settings = Settings({"PARKOUR_SHELF": ":memory:"}, Path(folder), Path(folder))
        seams = Seams(_ToRegistries(registries.server_port), clock=_Unpaced())
        async with App(settings, seams=seams) as app:
            verdicts = [verdict async for verdict in app.verifier.verdicts(references)]
        registries.shutdown()
    return verdicts


def _report(entries, verdicts, works, shows_misses):
    titles, dois = {tuple(_words(w.title)) for w in works}, {w.doi or w.arxiv for w in works}
    rows = defaultdict(Counter)
    for entry, verdict in zip(entries, verdicts, strict=True):
        identifier = verdict.reference.identifier
        is_held = tuple(_words(entry["fields"]["title"])) in titles
        is_held = is_held or bool(identifier and identifier.value in dois)
        kind = entry.get("hallucination_type") or _SOUND
        rows[kind, "holds" if is_held else "lacks"][verdict.status] += 1
        if shows_misses and (verdict.status in _PASSED) != (kind == _SOUND):
            print(kind, verdict.reference.line or entry["fields"], verdict.outcome, sep="\n    ")
    shown = [status for status in Status if any(row[status] for row in rows.values())]
    print("| kind | catalogue | " + " | ".join(status.value for status in shown) + " |")
    print("|---" * (len(shown) + 2) + "|")
    for (kind, held), row in sorted(rows.items()):
        print(f"| {kind} | {held} | " + " | ".join(str(row[status]) for status in shown) + " |")
    faulty = sum((row for (kind, _), row in rows.items() if kind != _SOUND), Counter())
    for name, row in (("faulty entries", faulty), ("sound entries held", rows[_SOUND, "holds"])):
        flagged = row.total() - sum(row[status] for status in _PASSED)
        print(f"{name} flagged: {flagged} of {row.total()} ({flagged / row.total():.1%})")
    print("The stand-in is kinder than the live registries.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    styles = ("bibtex", "apa", "ieee", "vancouver", "acl")
    parser.add_argument("--style", choices=styles, default="bibtex", help="prose is wrapped too")
    parser.add_argument("--misses", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    entries, catalogue = (
        json.loads(gzip.decompress((options.folder / f"{name}.json.gz").read_bytes()))
        for name in ("labelled", "catalogue")
    )
    works = [Held(each["fields"]) for each in catalogue]
    _report(entries, asyncio.run(_verdicts(entries, works, options.style)), works, options.misses)


if __name__ == "__main__":
    main()
