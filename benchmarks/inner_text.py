"""The words and numbers in which our reading of a page differs from Chromium's `innerText`.

    python -m benchmarks.inner_text --chromium /usr/bin/chromium --cache DIR FOLDER...

Each folder holds pages as `.html` or `.html.gz`. Chromium shows a page without running its
scripts, with the style sheets that lie beside it, and can reach no network.
"""

import argparse
import gzip
import hashlib
import json
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Error, Page, Route, sync_playwright

from benchmarks.harness import HTML, print_table
from parkour_mcp.convert.html.page import convert
from parkour_mcp.document import Payload
from parkour_mcp.document.words import LINK_TARGET

_ORIGIN = "http://pages.invalid"
_TEXTS = """() => {
  for (const folded of document.querySelectorAll("details")) {
    folded.removeAttribute("name");
    folded.open = true;
  }
  const main = document.querySelector("main,[role=main]") ?? document.body;
  return {body: document.body?.innerText ?? "", main: main?.innerText ?? ""};
}"""
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
# What we write that is not the page's running text: descriptions of pictures, markers, the
# language of code, the numbers of a list, and line breaks in cells.
_OURS_ALONE = re.compile(
    r"!\[[^\]\n]*\]|\[(?:frame|video|audio|embedded file|drawing|icon|choices)\b[^\]\n]*\]"
    r"|\[(?:note|readings|field):|```\w+|^[ >:]*(?:\d+\.|- \(\w+\)) |<br>",
    re.MULTILINE,
)
_EMPHASIS = re.compile(r"[*`\[\]\xad\u200b]")
_LEADING_NUMBER = re.compile(r"^ *\d{1,5}(?![\d.,])", re.MULTILINE)
_SKIPPED_LINES = 2
_EXAMPLES = 8


@dataclass
class _Tally:
    """Words and numbers of one text, and those of them that another text lacks altogether."""

    total: Counter[str] = field(default_factory=Counter)
    lacking: Counter[str] = field(default_factory=Counter)

    def add(self, text: str, other: str) -> list[str]:
        tokens, known = _tokens(text), set(_tokens(other))
        lacking = [token for token in tokens if token not in known]
        self.total.update(map(_kind, tokens))
        self.lacking.update(map(_kind, lacking))
        return lacking

    def shares(self) -> list[str]:
        kinds = ("word", "number")
        return [f"{self.lacking[kind] / max(1, self.total[kind]):.2%}" for kind in kinds]


def _kind(token: str) -> str:
    return "number" if token[0].isdigit() else "word"


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", _EMPHASIS.sub("", text)).casefold())


def _without_line_numbers(text: str) -> str:
    """We leave them out of listings on purpose."""
    found = list(_LEADING_NUMBER.finditer(text))
    in_a_run = {
        each.start()
        for pair in pairwise(found)
        if 0 < int(pair[1][0]) - int(pair[0][0]) <= _SKIPPED_LINES
        for each in pair
    }
    return _LEADING_NUMBER.sub(lambda each: "" if each.start() in in_a_run else each[0], text)


def _source(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def _reading(path: Path, full_page: bool) -> str:
    document = convert(Payload(_source(path), f"{_ORIGIN}/{path.name}", HTML, full_page))
    return LINK_TARGET.sub("]", document.text)


def _serve(page: Path, route: Route) -> None:
    url = route.request.url
    path = Path(page.anchor, unquote(urlsplit(url).path).lstrip("/"))
    if url.startswith(_ORIGIN) and path == page:
        headers = {"Content-Type": HTML, "Content-Security-Policy": "script-src 'none'"}
        route.fulfill(body=_source(page), headers=headers)
    elif url.startswith(_ORIGIN) and path.suffix == ".css" and path.is_file():
        route.fulfill(path=path)
    else:
        route.abort()


@contextmanager
def _tab(chromium: str | None) -> Iterator[Page]:
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=chromium, args=offline)
        yield browser.new_page(offline=True)


def _cached(cache: Path, page: Path) -> Path:
    return cache / f"{hashlib.sha256(_source(page)).hexdigest()[:16]}.json"


def _render(pages: list[Path], cache: Path, chromium: str | None) -> None:
    with _tab(chromium) as tab:
        for page in pages:
            tab.unroute_all()
            tab.route("**/*", partial(_serve, page))
            try:
                tab.goto(_ORIGIN + urlsplit(page.as_uri()).path)
                texts = tab.evaluate(_TEXTS)
            except Error:  # it led elsewhere, or never loaded
                texts = {"body": "", "main": ""}
            _cached(cache, page).write_text(json.dumps(texts), "utf-8")


def _compare(pages: list[Path], cache: Path, listed: bool) -> list[object]:
    added, lost, compared = _Tally(), _Tally(), 0
    for page in pages:
        shown = json.loads(_cached(cache, page).read_text("utf-8"))
        if not shown["body"].strip():
            continue
        compared += 1
        differences = {
            "not shown": added.add(
                _OURS_ALONE.sub(" ", _reading(page, full_page=False)), shown["body"]
            ),
            "not read": lost.add(
                _without_line_numbers(shown["main"]), _reading(page, full_page=True)
            ),
        }
        for name, tokens in differences.items():
            if listed and tokens:
                print(page, name, len(tokens), *list(dict.fromkeys(tokens))[:_EXAMPLES])
    return [compared, *added.shares(), *lost.shares()]


def _sample(folder: Path, size: int) -> list[Path]:
    pages = sorted(
        path.resolve() for name in ("*.html", "*.html.gz") for path in folder.rglob(name)
    )
    return sorted(random.Random(0).sample(pages, min(size, len(pages))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="keeps Chromium's texts")
    parser.add_argument("--chromium", help="its path, if it is not Playwright's own")
    parser.add_argument("--sample", type=int, default=500, help="pages from each folder")
    parser.add_argument("--list", action="store_true", help="print what differs on each page")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    rows: list[list[object]] = [
        ["", "pages", "words not shown", "numbers not shown", "words not read", "numbers not read"]
    ]
    for folder in options.folders:
        pages = _sample(folder, options.sample)
        if new := [page for page in pages if not _cached(options.cache, page).exists()]:
            _render(new, options.cache, options.chromium)
        rows.append([folder.name, *_compare(pages, options.cache, options.list)])
    print_table("Our reading against Chromium's innerText", rows)


if __name__ == "__main__":
    main()
