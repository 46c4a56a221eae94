"""Text that a page carries as data, for a script to show: JSON-LD and preloaded state."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from typing import NamedTuple

from turbohtml import Element

from parkour_mcp.convert.html.metadata import Metadata

_LINKED_KEYS = re.compile("articleBody|text|description")
_STATE_KEYS = re.compile(
    r"(?:article|post|raw|rendered|plain)?_?(?:body|content|text|html|markdown|description)"
    r"_?(?:html|text)?|rendered|abstract",
    re.IGNORECASE,
)
_ABOUT_OTHERS = re.compile(
    r"i18n|translations|locales?|messages|footer|cookies?|consent|related\w*|seo|reviews?"
    r"|publisher|author|itemListElement|image|video",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"""__[A-Za-z_]{2,30}["'\]]{0,2} ?= ?(JSON\.parse\()?(?=[{"])""")
_MARKUP = re.compile(r"</(?:p|div|li|h[1-6]|a|b|strong|em|span|pre)>|<br ?/?>")
_SENTENCE_END = re.compile(r"\w[.!?](?:\s|<|$)|[。！？]")
_PASSAGE = 60
_WORTHWHILE = 200
_BARE_PAGE = 300
_MOST_ASSIGNMENTS = 5


class _CarriedText(NamedTuple):
    title: str
    text: str


def missing_text(body: Element, metadata: Metadata) -> str:
    """As HTML, the text of the page's data, if the page shows less than half as much itself."""
    passages = list(_passages(metadata.linked_data, _LINKED_KEYS))
    shown = _opening(body, max(_BARE_PAGE, _length(passages) // 2))
    if len(shown) < _BARE_PAGE:
        in_state = list(_passages(list(_states(metadata.scripts)), _STATE_KEYS))
        passages = max(passages, in_state, key=_length)
    if _length(passages) < max(_WORTHWHILE, 2 * len(shown)):
        return ""
    lines = {_letters(line) for line in body.stripped_strings}
    unseen = {each.text: each for each in passages if _letters(each.text) not in lines}
    if _length(list(unseen.values())) < _WORTHWHILE:
        return ""
    titled = len(unseen) > 1
    return "".join(_as_html(each.title if titled else "", each.text) for each in unseen.values())


def _length(passages: list[_CarriedText]) -> int:
    return sum(len(re.sub(r"<[^<>]*>", "", text)) for text in {each.text for each in passages})


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)


def _opening(body: Element, length: int) -> str:
    parts = []
    for part in body.stripped_strings:
        parts.append(part)
        length -= len(part)
        if length < 0:
            break
    return " ".join(parts)


def _states(scripts: Sequence[Element]) -> Iterator[object]:
    """JSON scripts, and JSON that a script assigns to a name such as `__INITIAL_STATE__`."""
    decoder = json.JSONDecoder(strict=False)
    for script in scripts:
        source = script.text.strip()
        if script.attr("type") == "application/json":
            starts = [(0, False)]
        else:
            starts = [(found.end(), bool(found[1])) for found in _ASSIGNMENT.finditer(source)]
        for start, quoted in starts[:_MOST_ASSIGNMENTS]:
            try:
                state = decoder.raw_decode(source, start)[0]
                yield decoder.decode(state) if quoted and isinstance(state, str) else state
            except (ValueError, RecursionError):
                continue


def _passages(data: Sequence[object], keys: re.Pattern[str]) -> Iterator[_CarriedText]:
    waiting = [(item, "", "") for item in reversed(data)]
    while waiting:
        item, key, title = waiting.pop()
        if isinstance(item, str):
            if len(item) >= _PASSAGE and keys.fullmatch(key) and _SENTENCE_END.search(item):
                yield _CarriedText(title, item)
        elif isinstance(item, list):
            waiting += [(each, key, "") for each in reversed(item)]
        elif isinstance(item, dict):
            names = (item.get(name) for name in ("headline", "title", "name"))
            title = next((name for name in names if isinstance(name, str)), title)
            inner = (name for name in reversed(item) if not _ABOUT_OTHERS.fullmatch(name))
            waiting += [(item[name], name, title) for name in inner if name != "@graph"]


def _as_html(title: str, text: str) -> str:
    heading = f"<h2>{escape(unescape(title[:200]))}</h2>" if title else ""
    if not _MARKUP.search(text):
        text = unescape(text)  # JSON-LD is often escaped as if it were HTML
    if not _MARKUP.search(text):
        text = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    # JSON can spell half of a surrogate pair, which no encoding can carry.
    return f"{heading}<div>{text}</div>".encode(errors="replace").decode()
