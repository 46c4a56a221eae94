"""Whether time and memory grow linearly: each kind of input at one size, and at ten times that."""

import gzip
import io
import json
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.harness import Site, peak_memory, print_table, started
from benchmarks.walk import walk

_Maker = Callable[[Site, int], tuple[str, str]]

_PROSE = "Rivers carry <em>silt</em> to the <a href='#s1'>delta</a>, where it settles. " * 6
_SILT = "Rivers carry silt to the delta, where it settles. " * 4
_BRACKISH = "The estuary is brackish."
_TARGET = f"<h2>Estuary</h2><p>{_BRACKISH}</p>"


def _page(site: Site, kind: str, size: int, html: str) -> tuple[str, str]:
    return site.add(f"/{kind}{size}", f"<h1>Rivers</h1>{html}{_TARGET}".encode()), "Estuary"


def _prose(site: Site, size: int) -> tuple[str, str]:
    sections = (
        f"<h2 id=s{n}>Part {n}</h2>" + f"<p>{n}. {_PROSE}</p>" * 11 for n in range(size // 5)
    )
    return _page(site, "prose", size, "".join(sections))


def _table(site: Site, size: int) -> tuple[str, str]:
    rows = "".join(f"<tr><td>{n}<td colspan=2>gauge {n}<td>{n % 97} cm" for n in range(size))
    return _page(site, "table", size, f"<table><tr><th>No<th>Site<th>Kind<th>Level{rows}</table>")


def _headings(site: Site, size: int) -> tuple[str, str]:
    return _page(
        site, "headings", size, "".join(f"<h2>Part {n}</h2><p>Silt.</p>" for n in range(size))
    )


def _links(site: Site, size: int) -> tuple[str, str]:
    items = "".join(f"<li><a href='/gauge/{n}'>Gauge {n}</a>" for n in range(size))
    return _page(site, "links", size, f"<ul>{items}</ul>")


def _styled(site: Site, size: int) -> tuple[str, str]:
    """Hidden labels, rules, ruby and frames, all under one parent."""
    rules = "".join(f".off{n}{{display:none}}" for n in range(size))
    items = "".join(
        f"<span class=sr-only>verse</span><span aria-hidden=true>{n}</span>"
        f"<b class=off{n}>old</b><ruby>港<rt>みなと</rt></ruby><iframe src=/{n}></iframe>"
        for n in range(size)
    )
    return _page(site, "styled", size, f"<style>{rules}</style><p>{items}</p>")


def _thread(site: Site, size: int) -> tuple[str, str]:
    """A Hacker News story in which every comment has up to four replies."""
    items = [
        {"id": size + n, "type": "comment", "author": f"user{n}", "text": _PROSE, "children": []}
        for n in range(size + 1)
    ]
    for number, item in enumerate(items[1:]):
        items[number // 4]["children"].append(item)
    items[0] |= {"type": "story", "title": "Estuary"}
    site.add(f"/api/v1/items/{size}", json.dumps(items[0]).encode(), "application/json")
    return f"https://news.ycombinator.com/item?id={size}", "Estuary"


def _zip(site: Site, kind: str, size: int, members: dict[str, str]) -> tuple[str, str]:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return site.add(f"/{kind}{size}", packed.getvalue(), "application/octet-stream"), "Estuary"


def _related(targets: list[str]) -> str:
    return "<r>" + "".join(f'<r Id="{each}" Target="{each}"/>' for each in targets) + "</r>"


def _word(site: Site, size: int) -> tuple[str, str]:
    def paragraph(text: str, style: str = "") -> str:
        return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'

    body = "".join(paragraph(f"{n} {_SILT}", "" if n % 20 else "Heading1") for n in range(size))
    body += paragraph("Estuary", "Heading1") + paragraph(_BRACKISH)
    document = f"<w:document><w:body>{body}</w:body></w:document>"
    return _zip(site, "word", size, {"word/document.xml": document})


def _workbook(site: Site, size: int) -> tuple[str, str]:
    def row(text: str, number: int) -> str:
        numbers = "".join(f"<c><v>{number * n / 8}</v></c>" for n in range(5))
        return f'<row><c t="inlineStr"><is><t>{text}</t></is></c>{numbers}</row>'

    sheets = {
        "Gauges": "".join(row(f"gauge {n}", n) for n in range(size)),
        "Estuary": row(_BRACKISH, 1),
    }
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    members = {
        f"xl/{name}": f"<s><sheetData>{rows}</sheetData></s>" for name, rows in sheets.items()
    }
    members["xl/workbook.xml"] = f"<workbook><sheets>{listed}</sheets></workbook>"
    members["xl/_rels/workbook.xml.rels"] = _related(list(sheets))
    return _zip(site, "workbook", size, members)


def _slides(site: Site, size: int) -> tuple[str, str]:
    def slide(title: str, text: str) -> str:
        shape = '<sp><nv><nvPr><ph type="{}"/></nvPr></nv><txBody><p><t>{}</t></p></txBody></sp>'
        shapes = shape.format("title", title) + shape.format("body", text)
        return f"<sld><cSld><spTree>{shapes}</spTree></cSld></sld>"

    slides = {f"s{n}": slide(f"Part {n}", _SILT) for n in range(size)}
    slides["last"] = slide("Estuary", _BRACKISH)
    listed = "".join(f'<sldId r:id="{name}"/>' for name in slides)
    members = {f"ppt/{name}": each for name, each in slides.items()}
    members["ppt/presentation.xml"] = f"<presentation><sldIdLst>{listed}</sldIdLst></presentation>"
    members["ppt/_rels/presentation.xml.rels"] = _related(list(slides))
    return _zip(site, "slides", size, members)


def _book(site: Site, size: int) -> tuple[str, str]:
    chapters = {f"c{n}": f"<h1>Part {n}</h1>" + f"<p>{_PROSE}</p>" * 10 for n in range(size)}
    chapters["last"] = _TARGET
    listed = "".join(f'<item id="{c}" href="{c}"/><itemref idref="{c}"/>' for c in chapters)
    members = {
        "META-INF/container.xml": '<rootfile full-path="a.opf"/>',
        "a.opf": f"<p>{listed}</p>",
    }
    return _zip(site, "book", size, members | chapters)


def _archive(site: Site, size: int) -> tuple[str, str]:
    members = {f"gauges/{n // 50}/{n}.txt": _SILT for n in range(size)}
    return _zip(site, "archive", size, members | {"Estuary": _BRACKISH})


def _pdf(site: Site, size: int) -> tuple[str, str]:
    """Each page has a heading, a paragraph and a ruled table."""

    def line(words: str, x: int, y: int, points: int = 10) -> str:
        return f"BT /F {points} Tf {x} {y} Td ({words}) Tj ET "

    def page(title: str, last: str) -> str:
        prose = (line(_SILT[:100], 72, 640 - 12 * n) for n in range(20))
        cells = (line(f"{r}.{c}", 75 + 80 * c, 350 - 14 * r) for r in range(12) for c in range(5))
        rules = (f"{70 + 80 * c} {346 - 14 * r} 80 14 re S " for r in range(12) for c in range(5))
        return "".join((line(title, 72, 660, 14), *prose, line(last, 72, 400), *cells, *rules))

    streams = [*(page(f"Part {n}", "Silt.") for n in range(size - 1)), page("Estuary", _BRACKISH)]
    kids = " ".join(f"{3 + n} 0 R" for n in range(size))
    font = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
    objects = (
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {size} /Kids [{kids}] /Resources << {font} >> >>",
        *(f"<< /Type /Page /Parent 2 0 R /Contents {3 + size + n} 0 R >>" for n in range(size)),
        *(f"<< /Length {len(each)} >>\nstream\n{each}\nendstream" for each in streams),
    )
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    content = f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n"
    return site.add(f"/pdf{size}", content.encode(), "application/pdf"), "Estuary"


def _repeating(name: str, unit: str, last: str, first: str = "") -> _Maker:
    """A text file of one unit, numbered where it has `{n}`."""

    def make(site: Site, size: int) -> tuple[str, str]:
        text = first + "".join(unit.replace("{n}", str(n)) for n in range(size)) + last
        return site.add(f"/{size}{name}", text.encode(), "application/octet-stream"), "Estuary"

    return make


_markdown = _repeating(
    ".md", f"## Part {{n}}\n\n- [A](a.md)\n\n> {_SILT}\n\n", "## Estuary\n\nSalt."
)
_asciidoc = _repeating(
    ".adoc", f"== Part {{n}}\n\nterm{{n}}::\n\t{_SILT}\n\n", "== Estuary\n\nSalt."
)
_commented = _repeating(".py", "    # old({n})\n", "def Estuary(): pass\n", "def f():\n    pass\n")
_definitions = _repeating(".html", f"<dt>--gauge{{n}}<dd>{_SILT}", f"</dl>{_TARGET}", "<html><dl>")
_openapi = _repeating(
    ".yaml",
    "  /gauges/{n}:\n    get:\n      $ref: '#/paths/~1gauges~1{n}'\n",
    "  /estuary:\n    get:\n      operationId: Estuary\n",
    "openapi: 3.1.0\npaths:\n",
)
_feed = _repeating(
    ".rss",
    f"<item><title>Part {{n}}</title><description>{_SILT}</description></item>",
    "<item><title>Estuary</title></item></channel></rss>",
    "<rss><channel>",
)

_json = _repeating(".json", f'"gauge {{n}}": ["{_SILT}", {{n}}],\n', '"Estuary": "salt"}', "{")
_xml = _repeating(".xml", f"<gauge{{n}}>{_SILT}</gauge{{n}}>\n", "<Estuary/></a>", "<a>\n")
_rst = _repeating(".rst", f"Part {{n}}\n=============\n\n{_SILT}\n\n", "Estuary\n=======\n\nSalt.")
_plain = _repeating(".txt", f"Part {{n}}\n----------\n\n{_SILT}\n\n", "Estuary\n-------\n\nSalt.")
_csv = _repeating(".csv", f'{{n}},"{_SILT}",4.1\n', "0,Estuary,0\n", "No,Estuary,Level\n")
_notebook = _repeating(
    ".ipynb",
    f'{{"cell_type": "markdown", "source": "## Part {{n}}\\n{_SILT}"}},',
    '{"cell_type": "markdown", "source": "## Estuary"}]}',
    '{"nbformat": 4, "cells": [',
)


def _compressed(site: Site, size: int) -> tuple[str, str]:
    url, heading = _markdown(site, size)
    body, _ = site.pages[url.removeprefix(site.base)]
    return site.add(f"/{size}.md.gz", gzip.compress(body), "application/gzip"), heading


_KINDS: dict[str, tuple[_Maker, int]] = {
    "page, kB": (_prose, 1_500),
    "table, rows": (_table, 1_000),
    "headings": (_headings, 5_000),
    "links": (_links, 5_000),
    "hidden labels": (_styled, 1_500),
    "definitions": (_definitions, 1_000),
    "Markdown, sections": (_markdown, 1_000),
    "AsciiDoc, sections": (_asciidoc, 1_000),
    "Python, commented lines": (_commented, 5_000),
    "OpenAPI, operations": (_openapi, 1_000),
    "reStructuredText, sections": (_rst, 1_000),
    "plain text, sections": (_plain, 1_000),
    "JSON, keys": (_json, 400),
    "XML, elements": (_xml, 400),
    "CSV, rows": (_csv, 5_000),
    "notebook, cells": (_notebook, 500),
    "gzip of Markdown, sections": (_compressed, 1_000),
    "feed, entries": (_feed, 500),
    "thread, comments": (_thread, 500),
    "PDF, pages": (_pdf, 30),
    "DOCX, paragraphs": (_word, 3_000),
    "XLSX, rows": (_workbook, 10_000),
    "PPTX, slides": (_slides, 200),
    "EPUB, chapters": (_book, 100),
    "zip, members": (_archive, 1_500),
}


async def run(site: Site, command: list[str], rounds: int) -> None:
    rows: list[list[object]] = [
        ["", "size", "ms", "+MiB", "size", "ms", "+MiB", "time ×", "memory ×"]
    ]
    for kind, (make, size) in _KINDS.items():
        small, large = [
            await _measure(site, command, *make(site, n), rounds) for n in (size, 10 * size)
        ]
        growth = [after / max(before, 1) for before, after in zip(small, large, strict=True)]
        rows.append([kind, size, *small, 10 * size, *large, *growth])
    print_table("Growth of a walk (linear is at most 10 ×)", rows)


async def _measure(
    site: Site, command: list[str], url: str, heading: str, rounds: int
) -> list[float]:
    if not url.startswith(site.base):
        command = [sys.executable, "-P", str(Path(__file__).with_name("replayed.py")), site.base]
    times = []
    for _ in range(rounds):
        async with started(command, site) as server:
            steps = await walk(server, url, heading)
        if steps is None:
            raise SystemExit(f"wrong answers for {url}")
        times.append(1000 * sum(steps))
    async with started(command, site) as server:
        with peak_memory() as idle:
            pass
        with peak_memory() as peak:
            await walk(server, url, heading)
    return [median(times), peak[0] - idle[0]]
