"""Choosing a converter: by Content-Type, then by sniffing, then by extension."""

from __future__ import annotations

import importlib
import re

from parkour_mcp.convert import sniffing
from parkour_mcp.convert.code.languages import is_source
from parkour_mcp.document import Document, Format, Payload
from parkour_mcp.envelope import ident, say
from parkour_mcp.errors import Unreadable
from parkour_mcp.trace import timed

_SUBTYPES = {subtype: each for each in Format for subtype in each.traits.subtypes.split()}
_EXTENSIONS = {extension: each for each in Format for extension in each.traits.extensions.split()}
_NEVER_TEXT = (
    r"(?:image|audio|video|font|model)/.*"
    r"|application/(?:x-)?(?:zip|tar|7z.*|rtf|postscript|wasm|msword|epub.*|vnd\.(?:ms-|open|oas).*)"
)
_UNSPECIFIC = ("", "application/octet-stream", "binary/octet-stream", "text/plain")


def convert(payload: Payload) -> Document:
    with timed("convert", url=payload.url, bytes=len(payload.body)) as facts:
        chosen = choose(payload)
        facts["format"] = chosen.value
        module = importlib.import_module(f"parkour_mcp.convert.{chosen.traits.converter}")
        document: Document = module.convert(payload, chosen)
        facts.update(sections=len(document.sections), tokens=document.tokens)  # cached from now
    return document


def choose(payload: Payload) -> Format:
    """A file's signature outranks its label, since no other converter could read it."""
    if signed := Format.by_signature(payload.body):
        return signed
    opening = sniffing.opening_text(payload.body, payload.content_type)
    sniffed = sniffing.sniff(opening) if opening else None
    if not sniffed and (claimed := _claimed_binary(payload, opening)):
        return claimed  # its converter says what is wrong with it
    if opening is None:
        raise _unreadable(payload)
    if payload.as_source:
        return Format.CODE
    chosen = _declared(payload, sniffed) or _undeclared(payload, opening, sniffed)
    if chosen is Format.XML and sniffed is Format.FEED:
        return Format.FEED
    if chosen is Format.JSON and (payload.extension == ".ipynb" or sniffing.is_notebook(opening)):
        return Format.NOTEBOOK
    return chosen


def _claimed_binary(payload: Payload, opening: str | None) -> Format | None:
    """Text under such a name is a server's message, or a pointer to the real file."""
    if opening:
        return None
    by_name = _EXTENSIONS.get(payload.extension) if payload.media_type in _UNSPECIFIC else None
    claimed = _by_type(payload) or by_name
    if claimed is Format.PDF and sniffing.signature(payload.body):
        return None  # it is plainly some other file, which the error can name
    return claimed if claimed and claimed.traits.signature else None


def _by_type(payload: Payload) -> Format | None:
    if payload.media_type == "application/xhtml+xml":
        return Format.HTML
    return _SUBTYPES.get(re.split("[/+]", payload.media_type)[-1].removeprefix("x-"))


def _declared(payload: Payload, sniffed: Format | None) -> Format | None:
    declared = _if_text(_by_type(payload))
    if declared is Format.XML and not sniffed and _by_name(payload) is Format.CODE:
        return None  # servers give Rust's `.rs` an XML type
    return declared


def _if_text(format: Format | None) -> Format | None:
    return None if format and format.traits.signature else format


def _undeclared(payload: Payload, opening: str, sniffed: Format | None) -> Format:
    named = _by_name(payload)
    if named is Format.CODE and sniffed is Format.HTML and _is_untyped_reply(payload):
        return Format.HTML  # what `index.php` wrote, not what it says
    if named in (Format.MARKDOWN, Format.RST, Format.ASCIIDOC, Format.CODE):
        return named  # these may well begin with a tag or a bracket
    if re.fullmatch(_NEVER_TEXT, payload.media_type) and not (named or sniffed):
        raise _unreadable(payload)
    chosen = sniffed or named
    if not chosen and payload.extension != ".txt" and sniffing.is_html_fragment(opening):
        chosen = Format.HTML
    if chosen is Format.HTML and payload.media_type == "text/plain":
        return Format.TEXT  # the server offers the page's source
    return chosen or Format.TEXT


def _is_untyped_reply(payload: Payload) -> bool:
    return not payload.media_type and not payload.url.startswith("file:")


def _by_name(payload: Payload) -> Format | None:
    name = payload.name.lower()
    if re.fullmatch(r"llms(?:[-_][\w-]+)?\.txt|.*\.md\.txt", name):
        return Format.MARKDOWN
    if name.endswith(".rst.txt"):  # how Sphinx publishes a page's source
        return Format.RST
    known = _if_text(_EXTENSIONS.get(payload.extension))
    return known or (Format.CODE if is_source(payload.name) else None)


def _unreadable(payload: Payload) -> Unreadable:
    kind, sniffed = payload.media_type, sniffing.signature(payload.body)
    if sniffed and (kind in _UNSPECIFIC or kind.startswith("text/")):
        kind = sniffed
    name = ident(kind, r"[a-z]{1,12}/[\w.+-]{1,80}") or say("unknown")
    cause = say("binary content (type {}, {} bytes) cannot be read", name, len(payload.body))
    return Unreadable(cause, say("look for an HTML, PDF or text version"))
