"""An RFC's record, in the RFC Editor's formats from before and after May 2026."""

from __future__ import annotations

import re
from collections.abc import Iterable

from parkour_mcp.envelope import Front, NextCall, Safe, ident, link, say
from parkour_mcp.errors import NotFound
from parkour_mcp.net.client import Client
from parkour_mcp.net.response import Model
from parkour_mcp.net.service import Service
from parkour_mcp.net.urls import is_web
from parkour_mcp.scholar.dates import loose_date
from parkour_mcp.scholar.identifiers import Scheme, parse_identifier
from parkour_mcp.scholar.work import Author, Work, WorkKind
from parkour_mcp.sources.ietf.names import EDITOR, RFC, SERIES

SERVICE = Service(say("RFC Editor"))

_MOST_RELATED = 100
_STATUS = (
    r"(?:INTERNET|PROPOSED|DRAFT) STANDARD|BEST CURRENT PRACTICE|INFORMATIONAL|EXPERIMENTAL"
    r"|HISTORIC|UNKNOWN"
)
_EDITOR_MARK = r", Ed(?:itor|\.)?$"
_BODY = r"\b(?:Board|Force|Authority|Center|Bureau|IAB|IESG|IANA|RFC Editor)\b"
_FYI_RFCS = range(1150, 4950)  # the series has closed


class Rfc(Model):
    title: str
    authors: tuple[str | None, ...] = ()
    pub_date: str = ""
    status: str = ""
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    source: str = ""
    page_count: str = ""
    format: tuple[str, ...] = ()
    draft: str = ""
    obsoletes: tuple[str, ...] = ()
    obsoleted_by: tuple[str, ...] = ()
    updates: tuple[str, ...] = ()
    updated_by: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()
    doi: str = ""
    errata_url: str = ""

    def work(self, number: int) -> Work:
        year, month, day = loose_date(self.pub_date)
        successors = ", ".join(map(str, safe_names(self.obsoleted_by, RFC) or ()))
        is_own = parse_identifier(self.doi) == (Scheme.RFC, str(number))
        return Work(
            self.title,
            WorkKind.REPORT,
            tuple(_author(name) for name in self.authors if name),
            year=year,
            month=month,
            day=day,
            venue="RFC",
            number=str(number),
            publisher="RFC Editor",
            abstract=unwrapped(self.abstract),
            url=f"{EDITOR}/info/rfc{number}",
            doi=self.doi if is_own else f"10.17487/RFC{number}",
            caveat=successors and f"obsoleted by {successors}",
            source="ietf",
        )

    def text_url(self, number: int) -> str:
        """A few early RFCs exist only as scans."""
        kinds = {kind.strip().upper() for kind in self.format}
        suffixes = (("HTML", "html"), ("TEXT", "txt"), ("ASCII", "txt"), ("PDF", "pdf"))
        suffix = next((suffix for kind, suffix in suffixes if kind in kinds), "html")
        return f"{EDITOR}/rfc/rfc{number}.{suffix}"

    def standing(self) -> Front:
        """What a reader of the text must know. An obsoleted RFC usually keeps its status."""
        successors = safe_names(self.obsoleted_by, RFC)
        front = Front(
            status=ident(self.status.strip().upper(), _STATUS),
            obsoleted_by=successors,
            updated_by=safe_names(self.updated_by, RFC),
            errata=link(self.errata_url) if is_web(self.errata_url) else None,
        )
        if "obsoleted_by" not in self.model_fields_set:
            front += Front(
                warning=say("successors not checked: the record has an unexpected shape")
            )
        if successors:
            front += Front(warning=say("this RFC is obsolete; see {}", rfc_call(successors[-1])))
        return front

    def ancestry(self) -> Front:
        return Front(
            obsoletes=safe_names(self.obsoletes, RFC), updates=safe_names(self.updates, RFC)
        )

    def fields(self) -> list[tuple[str, object]]:
        names = (name.strip() for name in self.authors if name)
        editors = (str(_author(name)) for name in names if re.search(_EDITOR_MARK, name))
        return [
            ("Edited by", ", ".join(editors)),
            ("Source", self.source.strip()),
            ("Pages", self.page_count),
            ("Draft", self.draft.strip()),
            ("Keywords", ", ".join(word.strip() for word in self.keywords if word.strip())),
        ]

    def may_be_in_a_subseries(self, number: int) -> bool:
        status = self.status.strip().upper()
        is_fyi = status == "INFORMATIONAL" and number in _FYI_RFCS
        return is_fyi or status in ("INTERNET STANDARD", "BEST CURRENT PRACTICE")


async def load_rfc(http: Client, number: int) -> Rfc:
    response = await http.get(f"{EDITOR}/rfc/rfc{number}.json", service=SERVICE, tolerate=(404,))
    hint = say("check the number, or search by title")
    if response.status == 404:
        raise NotFound(say("the RFC Editor has no RFC {}", number), hint)
    rfc = response.json(Rfc)
    if rfc.status.strip().upper() == "NOT ISSUED":
        raise NotFound(say("RFC {} was never issued", number), hint)
    return rfc


def rfc_call(name: Safe) -> NextCall:
    return NextCall("ietf", action=say("rfc"), query=name)


def safe_names(names: Iterable[str], kind: str = SERIES) -> list[Safe] | None:
    """`" RFC0020"` as `RFC20`, `STD0080` as `STD80`."""
    cleaned = (name.strip().lower() for name in names)
    short = (re.sub(r"(?<=[a-z])0+", "", n).upper() for n in cleaned if re.fullmatch(kind, n))
    found = (ident(name, r"[A-Z]{3}[0-9]{1,5}") for name in dict.fromkeys(short))
    return [name for name in found if name][:_MOST_RELATED] or None


def unwrapped(text: str) -> str:
    """Hard-wrapped paragraphs, each on one line."""
    lines = "\n".join(line.strip() for line in text.splitlines())
    return "\n\n".join(" ".join(part.split()) for part in lines.split("\n\n") if part.strip())


def _author(name: str) -> Author:
    name = re.sub(_EDITOR_MARK, "", name.strip())
    return Author(name=name) if re.search(_BODY, name) else Author.parse(name)
