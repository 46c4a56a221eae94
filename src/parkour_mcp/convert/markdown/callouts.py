"""Note and warning boxes, as Docusaurus, Quarto, MDX components and GitHub write them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from parkour_mcp.document import Region, Role, Span

_KINDS = "note|tip|info|warning|caution|important|danger|callout|admonition"
_BORDER = re.compile(
    rf"^ *+(?:(?P<opening>:::++ *+(?:\{{\.?)?(?:callout-)?|<)(?P<kind>{_KINDS})\b(?!.*(?:</|/>))"
    rf"|(?P<other>:::++ *+\S)|(?P<closing>:::++|</(?:{_KINDS})>) *+$)"
    rf"|^> *+\[!(?P<alert>{_KINDS})\]",
    re.IGNORECASE | re.MULTILINE,
)
_QUOTATION = re.compile(r">.*(?:\n>.*)*+")


def callouts(text: str, prose: Iterable[Span]) -> Iterator[Region]:
    opened: list[re.Match[str]] = []
    quoted_to = 0
    for border in (each for span in prose for each in _BORDER.finditer(text, *span)):
        if border["alert"]:
            if border.start() >= quoted_to and (quoted := _QUOTATION.match(text, border.start())):
                quoted_to = quoted.end()
                yield Region(Role.NOTE, *quoted.span(), border["alert"].capitalize())
        elif not border["closing"]:
            opened.append(border)
        elif opened and (opening := opened.pop())["kind"]:
            yield Region(Role.NOTE, opening.start(), border.end(), opening["kind"].capitalize())
