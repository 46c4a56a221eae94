"""What the model is told about the fetch tools. Formats and sources name themselves."""

from __future__ import annotations

from collections.abc import Sequence

from parkour_mcp.document import Format
from parkour_mcp.sources.base import Source

OUTLINE_DESCRIPTION = (
    "Outline a URL before reading it: its headings (a thread's comments, a source file's"
    " definitions), each with its anchor and ~tokens including subsections; or its links or"
    " figures. Fetched from the user's device, exact, not summarised. {complement} Then read with"
    " {web_fetch_incisive}."
)


def read_description(sources: Sequence[Source]) -> str:
    formats = _listed([each.traits.advertised for each in Format])
    services = _listed([each.advertised for each in sources])
    return (
        "Read a URL word for word as Markdown: all of it, a section, the best passages for a"
        " search, every line with some text, or a check of a quotation. Fetches from the user's"
        f" device and extracts exactly instead of summarising. {{complement}} Reads {formats};"
        f" {services} through their APIs. Use one of section, search, find, slices, quote. For a"
        " long document, search it or start with {web_fetch_sections}."
    )


def _listed(names: list[str]) -> str:
    *others, last = filter(None, names)
    return f"{', '.join(others)} and {last}"
