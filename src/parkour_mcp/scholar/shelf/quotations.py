"""A quotation that was found word for word, kept with its source."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from datetime import date

MAX_QUOTATIONS = 500
"""Of one work."""
QUOTATION_ID = r"(?i)q:[0-9a-f]{8}"


@dataclass(frozen=True)
class KeptQuotation:
    text: str
    """As it was quoted."""
    link: str
    checked: date
    place: str = ""
    """The headings above it."""
    page: str = ""
    """As printed: `xii` or `12-13`."""
    passage: str = ""
    """The source's own words, if the quotation leaves some out or spells them otherwise."""
    cautions: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        named = f"{self.link}\n{self.text}".encode("utf-8", "replace")
        return "q:" + hashlib.blake2b(named, digest_size=4).hexdigest()


def together(*lists: tuple[KeptQuotation, ...]) -> tuple[KeptQuotation, ...]:
    """In order. Of one that was checked twice, the first stays."""
    kept: dict[tuple[str, str], KeptQuotation] = {}
    for quotation in (each for quotations in lists for each in quotations):
        kept.setdefault((quotation.link, quotation.text), quotation)
    return tuple(kept.values())
