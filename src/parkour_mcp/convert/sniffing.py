"""What the first bytes say about a file."""

from __future__ import annotations

import re

from parkour_mcp.decoding import decode
from parkour_mcp.document import Format

_SAMPLE = 4096
_SIGNATURES = (
    (rb"\x89PNG", "image/png"),
    (rb"\xff\xd8\xff", "image/jpeg"),
    (rb"GIF8[79]a", "image/gif"),
    (rb"RIFF....WEBP", "image/webp"),
    (rb"II\*\x00|MM\x00\*", "image/tiff"),
    (rb"\x00...ftyp", "video/mp4"),
    (rb"ID3[\x02-\x04]", "audio/mpeg"),
    (rb"\x7fELF", "application/x-executable"),
    (rb"SQLite format 3\x00", "application/vnd.sqlite3"),
    (rb"\{\\rtf1", "application/rtf"),
)
_CONTROLS = re.compile("[\x00-\x07\x0e-\x19]")
_MOST_CONTROLS = 0.02  # as a share of the characters
_PROLOG = r"(?:\s|<\?[^>]*>|<!--.*?-->)*+"
_PAGE = rf"(?is){_PROLOG}<(?:!doctype\s+html|html|head|body)[\s>]"
_FRAGMENT = (
    rf"(?is){_PROLOG}<(?:title|meta|link|script|style|h[1-6]|div|p|a|b|br|table|ul|ol|pre|main"
    r"|article|section|header|nav)[\s>]"
)
_FEED = rf"(?s){_PROLOG}(?:<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>{_PROLOG})?<(?:\w+:)?(rss|feed|RDF)[\s>]"
_JSON_TOKENS = (
    r'(?:[\s\[\]{},:]++|"(?:[^"\\\n]++|\\.?)*+(?:"|\Z)'
    r"|-?\d[\d.eE+]*+(?:(?<=[eE])-\d+)?(?!-)|true|false|null)*+"
)


def signature(body: bytes) -> str | None:
    """The media type of a file that is plainly not text."""
    return next((kind for start, kind in _SIGNATURES if re.match(start, body, re.DOTALL)), None)


def opening_text(body: bytes, content_type: str) -> str | None:
    """The start of a text, good enough to sniff, or None if it is binary."""
    text = decode(body[:_SAMPLE], content_type)
    is_binary = signature(body) or len(_CONTROLS.findall(text)) > max(1, _MOST_CONTROLS * len(text))
    return None if is_binary else text


def sniff(opening: str) -> Format | None:
    """Only what cannot be mistaken."""
    if re.match(_PAGE, opening):
        return Format.HTML
    if feed := re.match(_FEED, opening):
        return Format.FEED if feed[1] != "RDF" or "purl.org/rss/" in opening else Format.XML
    if re.match(r"\s*<\?xml\s", opening):
        return Format.XML
    if re.match(r'\s*(?:\{\s*["}]|\[)', opening) and (tokens := re.match(_JSON_TOKENS, opening)):
        cut_short = len(opening) >= _SAMPLE // 4 - 1 and len(opening) - tokens.end() < 6
        if cut_short or (tokens.end() == len(opening) and len(opening) > 1):
            return Format.JSON
    return None


def is_html_fragment(opening: str) -> bool:
    return bool(re.match(_FRAGMENT, opening))


def is_notebook(opening: str) -> bool:
    return bool(re.search(r'"(?:cell_type|nbformat)"\s*:', opening))
