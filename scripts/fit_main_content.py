"""Fit the weights of the main-content signals, and rewrite `content/weights.py`.

    uv run --with scipy scripts/fit_main_content.py FOLDER

FOLDER holds gzipped pages and `truth.json.gz`, a list of {file, url, text}, where `text` is the
page's main text. A third of the sites are left out, so that the result can be measured on them.
"""

from __future__ import annotations

import gzip
import hashlib
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np
import turbohtml
from scipy.optimize import minimize
from scipy.sparse import lil_matrix
from scipy.special import expit

from parkour_mcp.convert.html import page
from parkour_mcp.convert.html.content import landmarks, weights
from parkour_mcp.convert.html.content.boxes import survey
from parkour_mcp.convert.html.content.layout import Layout
from parkour_mcp.convert.html.content.signals import signals
from parkour_mcp.convert.html.metadata import read_metadata
from parkour_mcp.convert.html.omissions import Omissions

# A few hundred pages cannot settle a hundred weights. So each starts at what common sense says,
# is pulled back towards that, and may not change its sign.
FOR = re.compile(
    r"(in|over) .*|content|details|note|paragraph|code|table|list|heading|sentence|price|on topic"
    r"|summary|among paragraphs|heads prose|near title|(link of )?chief record|record"
)
EITHER = re.compile(r"any|other|signature|on product page|.* in listing")
SURELY_AGAINST = re.compile(
    r"<?footer>?|<?button>?|sidebar|popup|related|share|advert|profile.*|reviews|undisplayed"
    r"|contents|captioned elsewhere|said before"
)
PULL = 1.5


class Example(NamedTuple):
    signals: list[str]
    wanted: float
    weight: float


def is_held_out(url: str) -> bool:
    site = (urlsplit(url).hostname or "").removeprefix("www.")
    return int(hashlib.sha256(site.encode()).hexdigest(), 16) % 3 == 0


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def triples(tokens: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def labels(texts: list[list[str]], truth: list[str]) -> list[float]:
    """The share of each text that is main text. A word of the truth is matched only once."""
    known, joined = set(triples(truth)), f" {' '.join(truth)} "

    def share(text: list[str]) -> float:
        if len(text) < 4:
            return float(bool(text) and f" {' '.join(text)} " in joined)
        starts = (at for at, triple in enumerate(triples(text)) if triple in known)
        return len({at + step for at in starts for step in range(3)}) / len(text)

    shares = [share(text) for text in texts]
    sure = [each * min(len(text), 12) for each, text in zip(shares, texts, strict=True)]
    claims = [
        each / 12 + shares[i] * sum(sure[max(0, i - 3) : i + 4]) / 40 for i, each in enumerate(sure)
    ]
    found, left = [0.0] * len(texts), Counter(truth)
    for index in sorted(range(len(texts)), key=lambda index: -round(claims[index], 1)):
        matched = Counter(texts[index]) & left
        if (label := min(shares[index], matched.total() / max(1, len(texts[index])))) > 0.5:
            found[index] = label
            left -= matched
    return found


def examples(html: bytes, truth: list[str]) -> Iterator[Example]:
    parsed = turbohtml.parse(html, encoding="utf-8", positions=False)
    metadata, body = read_metadata(parsed), parsed.select_one("body")
    page.reveal(body)
    landmarks.drop_navigation(body, Omissions())
    landmarks.drop_furniture(body, Omissions())
    found = signals(Layout(survey(body), metadata))
    texts = [words(box.text) for box in found]
    for seen, text, label in zip(found.values(), texts, labels(texts, truth), strict=True):
        yield Example(seen, label, min(len(text) / (len(truth) + 100), 0.15))


def prior(name: str) -> float:
    if FOR.fullmatch(name):
        return 0.25
    return -1.4 if SURELY_AGAINST.fullmatch(name) else 0 if EITHER.fullmatch(name) else -0.5


def fit(rows: list[Example]) -> dict[str, int]:
    """Logistic regression."""
    names = sorted({name for row in rows for name in row.signals})
    table = lil_matrix((len(rows), len(names)))
    for index, row in enumerate(rows):
        table[index, [names.index(name) for name in row.signals]] = 1
    table = table.tocsr()
    wanted, weight = np.array([(row.wanted, row.weight) for row in rows]).T
    start = np.array([prior(name) for name in names])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = table @ values, values - start
        slope = table.T @ (weight * (expit(odds) - wanted)) + 2 * PULL * away
        return weight @ (np.logaddexp(0, odds) - wanted * odds) + PULL * away @ away, slope

    bounds = [(0 if each > 0 else None, 0 if each < 0 else None) for each in start]
    values = minimize(loss, start, jac=True, bounds=bounds).x
    return {name: round(100 * value) for value, name in sorted(zip(values, names, strict=True))}


def main(folder: Path) -> None:
    rows: list[Example] = []
    for known in json.loads(gzip.decompress((folder / "truth.json.gz").read_bytes())):
        if not is_held_out(known["url"]):
            html = gzip.decompress((folder / known["file"]).read_bytes())
            rows += examples(html, words(known["text"]))
    lines = "".join(f'    "{name}": {value},\n' for name, value in fit(rows).items() if value)
    head = '"""What each signal adds to the log-odds that a text is content, in hundredths.\n\n'
    head += 'Written by scripts/fit_main_content.py.\n"""\n\n'
    Path(weights.__file__).write_text(f"{head}WEIGHTS = {{\n{lines}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
