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
        "Read a URL word for word as Markdown. Fetches from the user's device and extracts exactly"
        f" instead of summarising. {{complement}} Reads {formats}; {services} through their APIs."
        " For a part, use one of: search for a question (with scope=site if you do not know the"
        " page), section for a named part, find for all or how many, quote before citing. Outline"
        " with {web_fetch_sections}."
    )


def _listed(names: list[str]) -> str:
    *others, last = filter(None, names)
    return f"{', '.join(others)} and {last}"
