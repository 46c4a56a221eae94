"""Every format, declared once. Choosing a converter and the tools' descriptions follow from it."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, Self

_ZIP_TRAILER = 66_000
_TAR = rb".{257}ustar(?:\x0000|  \0)"
_COMPRESSED = rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ\0"


class Traits(NamedTuple):
    converter: str = ""
    """The module in `convert/` that has `convert(payload, format) -> Document`."""
    advertised: str = ""
    """Its name in the fetch tool's description."""
    subtypes: str = ""
    """Last parts of media types, without `x-`: `application/vnd.api+json` is `json`."""
    extensions: str = ""
    is_markdown: bool = False
    """Whether the Document's text is Markdown, as opposed to the file's own lines."""
    trims: bool = False
    """Whether it leaves out something that `full_page` keeps."""
    signature: Callable[[bytes], bool] | None = None
    """How a binary format is known by its content."""
    has_members: bool = False
    """Whether its sections are files, which are read in their own formats."""


def _is_pdf(body: bytes) -> bool:
    """Readers allow junk before the header; a page about PDF has no trailer to go with it."""
    if re.match(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-\d", body):
        return True
    return b"%PDF-" in body[:1024] and body[-1024:].rstrip().endswith(b"%%EOF")


def _is_image(body: bytes) -> bool:
    starts = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}|....ftypavi"
    return bool(re.match(starts, body, re.DOTALL))


def _starting(start: bytes) -> Callable[[bytes], bool]:
    return lambda body: bool(re.match(start, body, re.DOTALL))


def _zip_with(member: bytes) -> Callable[[bytes], bool]:
    entry = re.compile(rb"PK(?:\x01\x02.{42}|\x03\x04.{26})" + member, re.DOTALL | re.IGNORECASE)
    return lambda body: body.startswith(b"PK\x03\x04") and bool(entry.search(_zip_index(body)))


def _is_epub(body: bytes) -> bool:
    """Compressed scores and other containers have the first file too."""
    has_container, has_package = _zip_with(rb"META-INF/container\.xml"), rb"(?i)\.opf"
    return has_container(body) and bool(re.search(has_package, _zip_index(body)))


def _zip_index(body: bytes) -> bytes:
    """A zip's own list of members, without those of any zip inside it. All, if it is cut short."""
    end = body.rfind(b"PK\x05\x06", -_ZIP_TRAILER)
    start = int.from_bytes(body[end + 16 : end + 20], "little")
    return body[start:] if end >= 0 and start < end else body


class Format(Enum):
    """The value is the frontmatter's `content_type`. Signatures are tried in this order."""

    traits: Traits

    def __new__(cls, label: str, traits: Traits) -> Self:
        member = object.__new__(cls)
        member._value_ = label
        member.traits = traits
        return member

    HTML = "html", Traits("html.page", "HTML", "html", ".html .htm .xhtml", True, trims=True)
    PDF = "pdf", Traits("pdf", "PDF", "pdf", ".pdf", is_markdown=True, signature=_is_pdf)
    DOCX = (
        "docx",
        Traits(
            "office.docx",
            "DOCX",
            "vnd.openxmlformats-officedocument.wordprocessingml.document",
            ".docx .docm .dotx",
            is_markdown=True,
            signature=_zip_with(rb"word/document\d*\.xml"),
        ),
    )
    XLSX = (
        "xlsx",
        Traits(
            "office.xlsx",
            "XLSX",
            "vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            ".xlsx .xlsm .xltx",
            is_markdown=True,
            trims=True,
            signature=_zip_with(rb"xl/workbook\d*\.(?:xml|bin)"),
        ),
    )
    PPTX = (
        "pptx",
        Traits(
            "office.pptx",
            "PPTX",
            "vnd.openxmlformats-officedocument.presentationml.presentation",
            ".pptx .pptm .ppsx .potx",
            is_markdown=True,
            signature=_zip_with(rb"ppt/presentation\d*\.xml"),
        ),
    )
    EPUB = (
        "epub",
        Traits("epub", "EPUB", "", ".epub", True, signature=_is_epub),
    )
    ZIP = (
        "zip",
        Traits(
            "archive.contents",
            "archives",
            "zip zip-compressed java-archive",
            ".zip .whl .jar",
            signature=_starting(rb"PK(?:\x03\x04|\x05\x06)"),
            has_members=True,
        ),
    )
    TAR = (
        "tar",
        Traits("archive.contents", "", "tar", ".tar", signature=_starting(_TAR), has_members=True),
    )
    COMPRESSED = (
        "compressed",
        Traits(
            "archive.contents", "", "gzip bzip2 xz", ".gz .tgz", signature=_starting(_COMPRESSED)
        ),
    )
    COMPOUND = "binary office", Traits("office.binary", signature=_starting(rb"\xd0\xcf\x11\xe0"))
    IMAGE = "image", Traits("image", is_markdown=True, signature=_is_image)
    MARKDOWN = (
        "markdown",
        Traits(
            "markdown",
            "Markdown",
            "markdown mdx",
            ".md .markdown .mdx .mdown .mkd .rmd .qmd",
            is_markdown=True,
            trims=True,
        ),
    )
    THREAD = "thread", Traits(is_markdown=True)
    NOTEBOOK = "notebook", Traits("notebook", extensions=".ipynb", is_markdown=True)
    RST = "restructuredtext", Traits("text", "", "rst prs.fallenstein.rst", ".rst .rest")
    ASCIIDOC = "asciidoc", Traits("text", "", "asciidoc", ".adoc .asciidoc")
    TEXT = "plain text", Traits("text", "text")
    JSON = (
        "json",
        Traits("data", "JSON", "json ndjson jsonl", ".json .jsonl .ndjson .geojson .jsonld"),
    )
    XML = "xml", Traits("data", "", "xml", ".xml .xsd .svg .rss .atom")
    YAML = "yaml", Traits("data", "", "yaml", ".yaml .yml .cff")
    CSV = "csv", Traits("data", "", "csv tab-separated-values", ".csv .tsv")
    FEED = "feed", Traits("feed", "feeds", is_markdown=True)
    CODE = "code", Traits("code", "source code")

    @classmethod
    def by_signature(cls, body: bytes) -> Format | None:
        return next((e for e in cls if e.traits.signature and e.traits.signature(body)), None)

    @property
    def is_markdown(self) -> bool:
        return self.traits.is_markdown
